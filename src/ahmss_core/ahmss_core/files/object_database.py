"""The object database: finds a type's file, and works it out for one object's parameters."""

from collections.abc import Callable, Sequence
from math import isfinite
from pathlib import Path
from typing import Any

from ahmss_core.conditions import RELATIONS
from ahmss_core.errors import InputError, unknown_name
from ahmss_core.files.complaints import NO_RANDOM_VALUES, is_random, valid_keys
from ahmss_core.files.document import Document, is_file
from ahmss_core.files.expressions import Calculator
from ahmss_core.files.object_file import Header, ObjectFile, TypeParameter
from ahmss_core.files.scenario_file import ObjectEntry
from ahmss_core.scene import SCAN

SUFFIXES = (".yml", ".yaml")

Locate = Callable[..., str]


class ObjectType:
    """One type's file."""

    def __init__(self, path: Path) -> None:
        self.name = path.stem
        self.document = document = Document.read(path).with_includes()
        # A misspelt `parameters` or `let` would otherwise show as an unknown name in a sum.
        for key in document.data if isinstance(document.data, dict) else ():
            if key not in valid_keys(ObjectFile):
                raise document.error(unknown_name("key", key, valid_keys(ObjectFile)), key)
        self.header = document.parse(Header)
        for name, parameter in self.header.parameters.items():
            if name in ObjectEntry.model_fields:
                raise document.error(f"every object has '{name}'. Choose another name", "parameters", name)
            if parameter.default is not None:
                _numbers_at(name, parameter, parameter.default, document.where("parameters", name, "default"))

    @property
    def file_keys(self) -> list[str]:
        """The keys by which an object of this type names a file."""
        return ["file"] if "occupancy" in self.document.data else []

    def work_out(self, given: dict[str, Any], where: Locate) -> ObjectFile:
        """`where(key)` locates one of the `given` parameters in the user's file."""
        names: dict[str, float] = {}
        for name, parameter in self.header.parameters.items():
            names |= _numbers_at(name, parameter, given.get(name, parameter.default), where(name))
        calculate = Calculator(names)
        for section in ("let", "require"):
            for key, text in getattr(self.header, section).items():
                try:
                    if section == "let":
                        names[key] = calculate(text)
                    elif not calculate(key):
                        raise InputError(text, where())
                except ValueError as error:
                    raise self.document.error(str(error), section, key) from None
        file = self.document.parse(ObjectFile, context=calculate)
        _check_names(file, self.document)
        return file


class ObjectDatabase:
    """Types from several folders. Where two have the same name, the earlier folder's is used."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._paths = {
            path.stem: path
            for folder in reversed(folders)
            for path in sorted(folder.glob("*"))
            if path.suffix.lower() in SUFFIXES
        }
        self._types: dict[Path, ObjectType] = {}

    @property
    def names(self) -> list[str]:
        return list(self._paths)

    def find(self, name: str, beside: Path, where: str) -> ObjectType:
        """`name` is a type's, or the path of its file from the folder `beside`."""
        if name.lower().endswith(SUFFIXES):
            path = beside / name
            if not is_file(path):
                raise InputError(f"there is no file {path}", where)
        elif name in self._paths:
            path = self._paths[name]
        else:
            problem = unknown_name("type", name, self._paths)
            raise InputError(f"{problem} For a type of your own, give its file: `type: FILE.yaml`", where)
        if path not in self._types:
            self._types[path] = ObjectType(path)
        return self._types[path]


def _numbers_at(name: str, parameter: TypeParameter, value: Any, where: str) -> dict[str, float]:
    try:
        return _numbers(name, parameter, value)
    except ValueError as error:
        raise InputError(str(error), where) from None


def _numbers(name: str, parameter: TypeParameter, value: Any) -> dict[str, float]:
    if value is None:
        raise ValueError(f"'{name}' is missing")
    if any(map(is_random, value if isinstance(value, list) else [value])):
        raise ValueError(f"'{name}': {NO_RANDOM_VALUES}")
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
    for name in file.state.keys() & set(RELATIONS):
        raise document.error(f"every object has '{name}'. Choose another name", "state", name)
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
    if file.scanner and file.scanner.part not in ("", *parts):
        raise document.error(unknown_name("part", file.scanner.part, parts), "scanner", "part")
    if file.scanner and SCAN in parts:
        raise document.error(f"'{SCAN}' is the scanner's frame. Choose another name", "parts", SCAN)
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
