"""This module gives a scenario its room from a file: a Gazebo world, a mesh or an occupancy map."""

import os.path
from itertools import count
from pathlib import Path

from ahmss_core.errors import InputError
from ahmss_core.formats.assets.mesh_pieces import READERS
from ahmss_core.formats.objects.object_database import SUFFIXES
from ahmss_core.formats.scenarios.draft import Draft
from ahmss_core.formats.yaml_text.document import Document, is_file, path_from

GAZEBO_SUFFIXES = (".world", ".sdf")
MESH_ID, MAP_ID = "room", "map"


def is_world(path: Path) -> bool:
    """Tell whether a path is that of a room rather than of a scenario."""
    if path.suffix.lower() in SUFFIXES and is_file(path):
        data = Document.read(path).data
        return isinstance(data, dict) and "image" in data and "format" not in data
    return path.suffix.lower() in (*GAZEBO_SUFFIXES, *READERS)


def with_world(draft: Draft, folder: Path, name: str, models: str = "") -> Draft:
    """Return the draft with the room that a file holds. A Gazebo world replaces the one that it had.

    `name` and `models`, which is a folder of Gazebo models, are paths from `folder`.
    """
    if not name:
        raise InputError("give the path of a Gazebo world, a mesh or an occupancy map")
    path = path_from(folder, name)
    if os.path.isdir(path):  # noqa: PTH112 (Path's may raise)
        raise InputError(f"{path} is a folder. Name a file")
    if not is_file(path):
        raise InputError(f"there is no file {path}")
    if not is_world(path):
        kinds = f"a Gazebo world ({', '.join(GAZEBO_SUFFIXES)}), a mesh ({', '.join(READERS)})"
        raise InputError(f"the file {path.name} is not {kinds} or the YAML file of an occupancy map")
    file = _named_in(draft, folder, name)
    if path.suffix.lower() in GAZEBO_SUFFIXES:
        entry = {"file": file, "models": [_named_in(draft, folder, models)]} if models else file
        return draft.with_value(("world",), entry)
    if models:
        raise InputError("only a Gazebo world has a folder of models. Leave that empty")
    if path.suffix.lower() in SUFFIXES:
        return draft.with_value(("objects", _free(draft, MAP_ID)), {"type": "map", "file": file})
    id = _free(draft, MESH_ID)
    draft = draft.with_value(("types", id), {"shapes": {"all": {"mesh": file}}})
    return draft.with_value(("objects", id), {"type": id, "at": [0, 0]})


def _named_in(draft: Draft, folder: Path, name: str) -> str:
    """Return a path as the draft must write it. One that was given in full stays so."""
    if Path(name).is_absolute() or name.startswith("~") or folder == draft.path.parent:
        return name
    return os.path.relpath(folder.resolve() / name, draft.path.parent.resolve())


def _free(draft: Draft, stem: str) -> str:
    taken = {id for section in ("objects", "humans", "types") for id in draft.drawn(section) or ()}
    return next(id for number in count(1) if (id := stem if number == 1 else f"{stem}_{number}") not in taken)
