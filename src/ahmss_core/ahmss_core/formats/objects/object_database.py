"""The object database finds a type's file, and works it out for one object's parameters."""

import os.path
from collections.abc import Callable, Mapping, Sequence
from math import isfinite
from pathlib import Path
from typing import Any

from ahmss_core.complaints import NO_RANDOM_VALUES, is_random, valid_keys
from ahmss_core.errors import InputError, unknown_name
from ahmss_core.formats.models.object_file import ObjectFile, ShapeEntry, TypeHeader, TypeParameter, Versioned
from ahmss_core.formats.models.scenario_file import ObjectEntry
from ahmss_core.formats.objects.extending import extended, with_default_affordances
from ahmss_core.formats.yaml_text.document import Document, is_file, path_from
from ahmss_core.formats.yaml_text.expressions import Calculator
from ahmss_core.scene.conditions import RELATIONS
from ahmss_core.scene.model import FLOOR, SCAN

SUFFIXES = (".yml", ".yaml")
USUAL_FOLDER = "objects"
PERSON_FILE = "person.yaml"  # beside the folder of the stock types
MAX_EXTENSIONS = 16

Locate = Callable[..., str]


class ObjectType:
    """Holds one type's file, laid over the `base` that it extends."""

    def __init__(self, name: str, own: Document, base: "ObjectType | None" = None) -> None:
        self.name, self.base = name, base
        under = base.document if base else None
        if isinstance(own.data, dict) and "urdf" in own.data:
            under = _on_urdf(own, under)
        if under:
            own.parse(Versioned)
        document = extended(under, own) if under else own
        self.document: Document = document
        # A misspelt `parameters` or `let` would otherwise show as an unknown name in a sum.
        for key in document.data if isinstance(document.data, dict) else ():
            if key not in valid_keys(ObjectFile):
                raise document.error(unknown_name("key", key, [*valid_keys(ObjectFile), "extends"]), key)
        self.header = document.parse(TypeHeader)
        for name, parameter in self.header.parameters.items():
            if name in ObjectEntry.model_fields:
                raise document.error(f"every object has '{name}'. Choose another name", "parameters", name)
            if parameter.default is not None:
                _numbers_at(name, parameter, parameter.default, document.where("parameters", name, "default"))

    @property
    def file_keys(self) -> list[str]:
        """Return the keys by which an object of this type names a file."""
        return ["file"] if "occupancy" in self.document.data else []

    def work_out(self, given: dict[str, Any], where: Locate) -> ObjectFile:
        """Return the file with its sums worked out. `where(key)` locates a `given` parameter."""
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
        meshes = {
            name: self._found(name, each) for name, each in file.shapes.items() if each.mesh is not None
        }
        return file.model_copy(update={"shapes": file.shapes | meshes})

    def _found(self, name: str, entry: ShapeEntry) -> ShapeEntry:
        """Return a shape with its mesh's whole path. The mesh is read now, so that a mistake has a line."""
        from ahmss_core.formats.assets.mesh_file import mesh_shapes  # it loads trimesh

        path = self.document.file_named("shapes", name, "mesh")
        entry = entry.model_copy(update={"mesh": str(path.absolute())})
        try:
            mesh_shapes(entry)
        except ValueError as error:
            raise self.document.error(f"the mesh {path} {error}", "shapes", name, "mesh") from None
        return entry


def own_folders(scenario: Document, given: Sequence[str] | None) -> list[Path]:
    """Return a scenario's `object_folders`; or without that key, the usual one beside it."""
    if given is None:
        return [scenario.path.parent / USUAL_FOLDER]
    folders = [scenario.file_named("object_folders", index) for index in range(len(given))]
    for index, folder in enumerate(folders):
        if not os.path.isdir(folder):  # noqa: PTH112 (Path's may raise)
            raise scenario.error(f"there is no folder {folder}", "object_folders", index)
    return folders


class ObjectDatabase:
    """Finds types among those that a scenario has `written`, and then in several folders.

    The first of a name is used. The last folder is that of the stock types.
    """

    def __init__(self, folders: Sequence[Path], written: Mapping[str, Document] | None = None) -> None:
        self._written = written or {}
        self._person_file = folders[-1].parent / PERSON_FILE
        self._sources: dict[str, list[Path | str]] = {name: [name] for name in self._written}
        for path in (path for folder in folders for path in sorted(folder.glob("*"))):
            if path.suffix.lower() in SUFFIXES and not path.name.startswith("."):
                self._sources.setdefault(path.stem, []).append(path)
        self._types: dict[Path | str, ObjectType] = {}

    @property
    def names(self) -> list[str]:
        return list(self._sources)

    def named(self, name: str) -> ObjectType:
        return self.find(name, Path(), "")

    def find(self, name: str, beside: Path, where: str, heirs: tuple[Path | str, ...] = ()) -> ObjectType:
        """Return a type by its name, or by the path of its file from the folder `beside`.

        `heirs` extend it. They are passed over, so that a type can extend the stock one of its own name.
        """
        if name.lower().endswith(SUFFIXES):
            if not is_file(path := path_from(beside, name)):
                raise InputError(f"there is no file {path}", where)
            sources: list[Path | str] = [path]
        elif name in self._sources:
            sources = self._sources[name]
        else:
            problem = unknown_name("type", name, self._sources)
            advice = f"give its file: `type: FILE.yaml`, or put it in a folder `{USUAL_FOLDER}` beside this"
            raise InputError(f"{problem} For a type of your own, {advice}", where)
        source = next((each for each in sources if each not in heirs), None)
        if source is None or len(heirs) > MAX_EXTENSIONS:
            raise InputError(f"'{name}' extends itself, or more than {MAX_EXTENSIONS} types in a row", where)
        if source not in self._types:
            self._types[source] = self._read(source, heirs)
        return self._types[source]

    def _read(self, source: Path | str, heirs: tuple[Path | str, ...]) -> ObjectType:
        own = (Document.read(source) if isinstance(source, Path) else self._written[source]).with_includes()
        name, base = source.stem if isinstance(source, Path) else source, None
        if isinstance(own.data, dict) and "extends" in own.data:
            base = self.find(
                str(own.data["extends"]), own.path.parent, own.where("extends"), (*heirs, source)
            )
        if name == FLOOR and base is None:
            # The floor is in every scene, so it offers what a person does with no object.
            own = with_default_affordances(own, Document.read(self._person_file).with_includes())
        return ObjectType(name, own, base)


def _on_urdf(own: Document, base: Document | None) -> Document:
    from ahmss_core.formats.assets.urdf_file import read_urdf

    if base and "urdf" in base.data:
        raise own.error("the type that this extends has a URDF already, and a type has only one", "urdf")
    if not is_file(path := own.file_named("urdf")):
        raise own.error(f"there is no file {path}", "urdf")
    return extended(base, read_urdf(path)) if base else read_urdf(path)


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
    if file.enclosure and file.enclosure.part not in ("", *parts):
        raise document.error(unknown_name("part", file.enclosure.part, parts), "enclosure", "part")
    for name, grips in file.grips.items():
        for frame in (each.frame for each in grips if each.frame and each.frame not in file.frames):
            raise document.error(unknown_name("frame", frame, file.frames), "grips", name, "frame")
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
