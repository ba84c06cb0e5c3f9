"""An object type is a stack of files. From the bottom: its traits, what it extends, its URDF, its own.

Traits look at the shapes, which depend on the parameters. So the stack is made twice for each object: once
for the geometry alone, and then whole, on top of what the traits have made of that.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial, reduce
from pathlib import Path
from typing import Any, NamedTuple

from ahmss_core.complaints import valid_keys
from ahmss_core.errors import InputError, unknown_name
from ahmss_core.formats.models.object_file import ObjectFile, traits_by_name
from ahmss_core.formats.models.scenario_file import ObjectEntry
from ahmss_core.formats.models.type_header import ModelFiles, TypeHeader, Versioned
from ahmss_core.formats.objects.extending import extended
from ahmss_core.formats.objects.kept_findings import findings
from ahmss_core.formats.objects.member_names import check_names
from ahmss_core.formats.objects.named_meshes import with_meshes_read
from ahmss_core.formats.objects.things import pose_of
from ahmss_core.formats.objects.type_parameters import Locate, calculator_for, numbers_of
from ahmss_core.formats.yaml_text.document import Document, is_file
from ahmss_core.formats.yaml_text.expressions import Calculator
from ahmss_core.formats.yaml_text.rewriting import as_read

GEOMETRY_KEYS = ("format", "traits", "mass", "state", "parts", "shapes", "frames")
FOUND_SECTIONS = ("grips", "surfaces")  # an entry of these may change only a part of what a trait finds
ENTRY_KEYS = (
    "traits",
    "mass",
    "frames",
    "grips",
    "surfaces",
    "stances",
    "enclosures",
    "vessel",
    "lights",
    "affordances",
)
"""One object of a scenario may give these for itself alone, unless its type has a parameter of that name."""


class WorkedOut(NamedTuple):
    """Holds a type as it is for some values of its parameters."""

    document: Document
    """This is the whole stack as one file."""
    file: ObjectFile
    found: dict[str, Any]
    """The traits found these entries from the shapes, and no file has changed them."""
    below: Sequence[Document]
    """These layers lie under the type's own file."""


class ObjectType:
    """Holds one type's file, laid over the `base` that it extends."""

    def __init__(self, name: str, own: Document, base: "ObjectType | None", traits_folder: Path) -> None:
        self.name, self._traits_folder = name, traits_folder
        self.shared = self
        """This is the type without what one object has added to it."""
        self._layers: list[Document] = [
            *(base._layers if base else ()),
            *_urdf_of(own, base),
            *_sdf_of(own, base),
        ]
        if self._layers:
            own.parse(Versioned)
        self._layers.append(_with_traits_by_name(own))
        self._has_traits = any(isinstance(each.data, dict) and "traits" in each.data for each in self._layers)
        self.written = written = reduce(partial(extended, base_is_whole=not self._has_traits), self._layers)
        """This is what the files say themselves, without what their traits give."""
        # A misspelt `parameters` or `let` would otherwise show as an unknown name in a sum.
        for key in written.data if isinstance(written.data, dict) else ():
            if key not in valid_keys(ObjectFile):
                raise written.error(unknown_name("key", key, [*valid_keys(ObjectFile), "extends"]), key)
        self.header = written.parse(TypeHeader)
        for name, parameter in self.header.parameters.items():
            if name in ObjectEntry.model_fields:
                raise written.error(f"every object has '{name}'. Choose another name", "parameters", name)
            if parameter.default is not None:
                numbers_of(name, parameter, parameter.default, written.where("parameters", name, "default"))
        self._worked_out: dict[tuple[float, ...], WorkedOut] = {}

    @cached_property
    def document(self) -> Document:
        """Return the whole type as one file, with what its traits give at the default parameters."""
        with suppress(InputError):  # a parameter has no default, or only other values will do
            return self.work_out({}, self.written.where).document
        return self.written

    @property
    def file_keys(self) -> list[str]:
        """Return the keys by which an object of this type names a file."""
        return ["file"] if "occupancy" in self.written.data else []

    @property
    def entry_keys(self) -> list[str]:
        """Return the keys by which one object adds to this type."""
        return [key for key in ENTRY_KEYS if key not in self.header.parameters]

    def for_entry(self, entry: Document) -> "ObjectType":
        """Return the type of one object, whose entry in a scenario may add traits and the like."""
        added = {key: entry.data[key] for key in self.entry_keys if entry.data.get(key) is not None}
        if not added:
            return self
        own = replace(entry, data={"format": self.header.format} | added)
        type_ = ObjectType(self.name, own, self, self._traits_folder)
        type_.shared = self
        return type_

    def work_out(self, given: dict[str, Any], where: Locate) -> WorkedOut:
        """Return the type with its sums worked out. `where(key)` locates a `given` parameter."""
        calculate = calculator_for(self.written, self.header, given, where)
        if (key := tuple(calculate.names.values())) not in self._worked_out:
            self._worked_out[key] = self._with_traits(calculate)
        return self._worked_out[key]

    def for_parameters_of(self, entry: dict[str, Any]) -> WorkedOut:
        """Return the type as it was worked out for a scenario's entry, which is known to be right."""
        return self.work_out(as_read(entry), self.written.where)

    def _with_traits(self, calculate: Calculator) -> WorkedOut:
        if not self._has_traits:
            return WorkedOut(self.written, _parsed(self.written, calculate), {}, self._layers[:-1])
        geometry = _parsed(self._geometry(calculate), calculate)
        under, over, found = findings(geometry, self.written, self._traits_folder)
        whole = reduce(extended, [*under, *self._layers, *over])
        kept = _not_overridden(found, self.written.data)
        return WorkedOut(whole, _parsed(whole, calculate), kept, [*under, *self._layers[:-1]])

    def _geometry(self, calculate: Calculator) -> Document:
        """Return what traits look at: the shapes, and the grips and surfaces that the files give in full."""
        written = self.written

        def is_whole(section: str, name: str) -> bool:
            with suppress(InputError):
                alone = {"format": self.header.format, section: {name: written.data[section][name]}}
                return bool(written.parse(ObjectFile, alone, calculate))
            return False

        data = {key: written.data[key] for key in GEOMETRY_KEYS if key in written.data}
        for section in FOUND_SECTIONS:
            if isinstance(entries := written.data.get(section), dict):
                data[section] = {name: each for name, each in entries.items() if is_whole(section, name)}
        return replace(written, data=data)


def _not_overridden(found: dict[str, Any], written: dict[str, Any]) -> dict[str, Any]:
    kept = {key: each for key, each in found.items() if key not in written}
    for key in (key for key in found if isinstance(written.get(key), dict) and isinstance(found[key], dict)):
        kept[key] = {name: each for name, each in found[key].items() if name not in written[key]}
    return {key: each for key, each in kept.items() if each}


def _with_traits_by_name(own: Document) -> Document:
    """Return a file with its traits as a mapping, so that they add to those of its base."""
    if isinstance(own.data, dict) and own.data.get("traits") is not None:
        return replace(own, data=own.data | {"traits": traits_by_name(own.data["traits"])})
    return own


def _urdf_of(own: Document, base: ObjectType | None) -> Sequence[Document]:
    if not (isinstance(own.data, dict) and "urdf" in own.data and (urdf := own.parse(ModelFiles).urdf)):
        return ()
    from ahmss_core.formats.assets.urdf_file import read_urdf

    if base and "urdf" in base.written.data:
        raise own.error("the type that this extends has a URDF already, and a type has only one", "urdf")
    keys = ("urdf",) if isinstance(own.data["urdf"], str) else ("urdf", "file")
    if not is_file(path := own.file_named(*keys)):
        raise own.error(f"there is no file {path}", *keys)
    return [read_urdf(path, pose_of(urdf.at, urdf.rpy), urdf.scale)]


def _sdf_of(own: Document, base: ObjectType | None) -> Sequence[Document]:
    if not (isinstance(own.data, dict) and "sdf" in own.data and own.parse(ModelFiles).sdf):
        return ()
    from ahmss_core.formats.sdf.world_file import read_model

    if "urdf" in own.data or (base and base.written.data.keys() & {"urdf", "sdf"}):
        raise own.error("a type has only one URDF or SDF, counting the type that it extends", "sdf")
    return [read_model(own.file_named("sdf"), own.where("sdf"))]


def _parsed(document: Document, calculate: Calculator) -> ObjectFile:
    file = document.parse(ObjectFile, context=calculate)
    check_names(file, document)
    return with_meshes_read(file, document)
