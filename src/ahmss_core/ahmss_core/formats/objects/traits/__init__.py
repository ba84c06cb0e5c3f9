"""A trait gives an object the usual affordances, and finds what they need from its shapes.

Each trait is a module here, with a model `Options` and a function `knowledge(subject, options)`. What it says
of affordances is YAML, in config/traits.

To add one, write its module and its YAML, and put its name in `TRAITS`. `switch` is a short example. Nothing
after loading knows of traits: a grip that was found is like one that was written.
"""

from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from ahmss_core.errors import unknown_name
from ahmss_core.formats.models.object_file import ObjectFile
from ahmss_core.formats.objects.traits.subject import Subject, as_written
from ahmss_core.formats.yaml_text.document import Document

TRAITS = (
    "portable",
    "surface",
    "seat",
    "bed",
    "openable",
    "vessel",
    "food",
    "switch",
    "screwable",
    "cuttable",
    "writable",
    "washable",
    "washbasin",
    "gripper",
)


def module_of(trait: str) -> ModuleType:
    """Return the module of one of TRAITS. Its docstring tells users what the trait is for."""
    return import_module(f"{__name__}.{trait}")


def knowledge_from_traits(
    geometry: ObjectFile, written: Document, folder: Path
) -> tuple[list[Document], list[Document], dict[str, Any]]:
    """Return the files that lie under a type's own, those that lie over them, and the found entries.

    `geometry` is the type's shapes, worked out, and `written` is all that its files say.
    """
    layers: list[Document] = []
    over: list[Document] = []
    found: dict[str, Any] = {}
    for name, options in geometry.traits.items():
        if name not in TRAITS:
            raise written.error(unknown_name("trait", name, TRAITS), "traits", name)
        trait = module_of(name)
        subject = Subject(name, geometry, written, folder)
        knowledge = trait.knowledge(subject, subject.options(trait.Options, options or {}))
        entries = as_written(knowledge.found)
        layers.append(Document(written.path, entries, {(): subject.where}))
        layers += map(subject.leaving_to_the_file, knowledge.files)
        if parts := as_written(dict(knowledge.parts)):
            over.append(Document(written.path, {"parts": parts}, {(): subject.where}))
            entries = {"parts": parts} | entries
        for key, value in entries.items():
            found[key] = found.get(key, {}) | value if isinstance(value, dict) else value
    return layers, over, found
