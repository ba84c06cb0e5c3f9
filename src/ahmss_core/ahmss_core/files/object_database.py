"""The object database: finds a type's file, and works it out for one object's parameters."""

from collections.abc import Callable, Sequence
from math import isfinite
from pathlib import Path
from typing import Any

from ahmss_core.errors import InputError, unknown_name
from ahmss_core.files.document import Document, Keys
from ahmss_core.files.expressions import Calculator
from ahmss_core.files.object_file import Header, ObjectFile, TypeParameter

Locate = Callable[..., str]


class ObjectDatabase:
    """Types from several folders. Where two have the same name, the earlier folder's is used."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self.paths = {path.stem: path for folder in reversed(folders) for path in folder.glob("*.yaml")}
        self._read: dict[str, tuple[Document, Header, Any]] = {}

    def header(self, type_name: str) -> Header:
        return self._type(type_name)[1]

    def work_out(self, type_name: str, given: dict[str, Any], where: Locate) -> ObjectFile:
        """`where(key)` locates one of the `given` parameters in the user's file."""
        document, header, data = self._type(type_name)
        names: dict[str, float] = {}
        for name, parameter in header.parameters.items():
            try:
                names |= _numbers(name, parameter, given.get(name, parameter.default))
            except ValueError as error:
                raise InputError(str(error), where(name)) from None
        calculate = Calculator(names)
        for section in ("let", "require"):
            for key, text in getattr(header, section).items():
                try:
                    if section == "let":
                        names[key] = calculate(text)
                    elif not calculate(key):
                        raise InputError(text, where())
                except ValueError as error:
                    raise document.error(str(error), section, key) from None
        file = document.parse(ObjectFile, data, calculate)
        _check_names(file, document)
        return file

    def _type(self, name: str) -> tuple[Document, Header, Any]:
        if name not in self._read:
            document = Document.read(self.paths[name])
            self._read[name] = document, document.parse(Header), _completed(document, document.data, ())
        return self._read[name]


def _completed(document: Document, data: Any, keys: Keys) -> Any:
    """Put the file in place of each `{include: PATH}`, and note where each algorithm is named."""
    if isinstance(data, list):
        return [_completed(document, item, (*keys, index)) for index, item in enumerate(data)]
    if not isinstance(data, dict):
        return data
    if list(data) == ["include"]:
        path = document.path.parent / str(data["include"])
        if not path.is_file():
            raise document.error(f"there is no file {path}", *keys, "include")
        return Document.read(path).data
    located = {"where": document.where(*keys)} if "algorithm" in data else {}
    return {key: _completed(document, value, (*keys, key)) for key, value in data.items()} | located


def _numbers(name: str, parameter: TypeParameter, value: Any) -> dict[str, float]:
    if value is None:
        raise ValueError(f"'{name}' is missing")
    if parameter.choices:
        if not isinstance(value, str) or value not in parameter.choices:
            raise ValueError(unknown_name(name, value, parameter.choices))
        return {name: parameter.choices[value]}
    names = parameter.names or (name,)
    try:
        texts = value if parameter.names and isinstance(value, list) else [value]
        numbers = {each: float(text) for each, text in zip(names, texts, strict=True)}
    except (TypeError, ValueError):
        form = f"[{', '.join(names)}], as numbers" if parameter.names else "a number"
        raise ValueError(f"'{name}' should be {form}") from None
    low, high = parameter.range
    for each, number in numbers.items():
        if not (isfinite(number) and low <= number <= high):
            raise ValueError(f"{each} must be from {low:g} to {high:g}, not {number:g}. Lengths are metres")
    return numbers


def _check_names(file: ObjectFile, document: Document) -> None:
    parts: list[str] = []
    for name, part in file.parts.items():
        if part.part and part.part not in parts:
            raise document.error(unknown_name("earlier part", part.part, parts), "parts", name)
        if part.state not in file.state:
            raise document.error(unknown_name("state", part.state, file.state), "parts", name, "state")
        parts.append(name)
    for section in ("shapes", "frames", "grips", "surfaces"):
        for name, entries in getattr(file, section).items():
            for entry in entries if isinstance(entries, list) else [entries]:
                if entry.part and entry.part not in parts:
                    raise document.error(unknown_name("part", entry.part, parts), section, name, "part")
    if file.vessel:
        drink = file.affordances.get(file.vessel.drink)
        for key, kind, valid in (
            ("content", "state", list(file.state)),
            ("rim", "frame", list(file.frames)),
            ("drink", "affordance", list(file.affordances)),
            ("at_mouth", "phase", [phase.name for phase in drink.phases] if drink else []),
        ):
            if (name := getattr(file.vessel, key)) not in valid:
                raise document.error(unknown_name(kind, name, valid), "vessel", key)
