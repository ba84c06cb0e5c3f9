"""A clip is stored as a row that joins a performer, frames and annotations under a name."""

from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection, select

from ahmss_core.body.motion import Motion
from ahmss_core.errors import InputError, unknown_name
from ahmss_core.skeleton import ALL_JOINTS, POSTURE_SIZE
from ahmss_motions.library import characters, frames, names, schema
from ahmss_motions.library.schema import clips

ORIGINS = ("captured", "synthesized", "key-framed", "imported")
MAX_FRAMES = 1_000_000
NEAREST = 5


@dataclass(frozen=True)
class Entry:
    """An entry is what a library says of a clip without reading its frames."""

    name: str
    origin: str
    source: str
    """The clip came from this file or scenario."""
    rate: float
    frames: int
    stature: float

    @property
    def seconds(self) -> float:
        return (self.frames - 1) / self.rate


class Stored(NamedTuple):
    """A stored clip is an entry, with the ids of its row and of its performer's."""

    id: int
    character: int
    entry: Entry


_STORED = select(clips, schema.characters.c.stature).join(schema.characters)


def _stored(row: Any) -> Stored:
    entry = Entry(row.name, row.origin, row.source, row.rate, row.frames, row.stature)
    return Stored(row.id, row.character_id, entry)


def entries(connection: Connection) -> list[Entry]:
    return [_stored(row).entry for row in connection.execute(_STORED.order_by(clips.c.name))]


def look_up(connection: Connection, name: str) -> Stored | None:
    name = names.composed(name)
    if not names.is_usable(name):  # a server would take "walk " for "walk"
        return None
    row = connection.execute(_STORED.where(clips.c.name == name)).first()
    return None if row is None else _stored(row)


def find(connection: Connection, name: str, library: str) -> Stored:
    if found := look_up(connection, name):
        return found
    known = {each.casefold(): each for each in connection.scalars(select(clips.c.name).order_by("name"))}
    nearest = get_close_matches(name[: schema.MAX_NAME].casefold(), known, n=NEAREST, cutoff=0.4)
    if nearest:
        hint = f"The nearest names are: {', '.join(known[each] for each in nearest)}"
    elif known:
        hint = "`ahmss motions list` shows what it has"
    else:
        hint = "It is empty; `ahmss motions import FILE` adds a clip"
    raise InputError(f"there is no clip {name!r} in the library {library}. {hint}")


def check_origin(origin: str) -> None:
    if origin not in ORIGINS:
        raise InputError(unknown_name("origin", origin, ORIGINS))


def check_motion(motion: Motion) -> None:
    shape = np.shape(motion.postures)
    if shape[1:] != (POSTURE_SIZE,) or not 1 <= shape[0] <= MAX_FRAMES:
        raise InputError(f"a clip has 1 to {MAX_FRAMES} frames of {POSTURE_SIZE} channels, not {shape}")
    if missing := [name for name in ALL_JOINTS if np.shape(motion.offsets.get(name, ())) != (3,)]:
        raise InputError(f"the performer has no offset for {missing[0]}")
    if not (0 < motion.rate < np.inf and 0 < motion.stature < np.inf):
        raise InputError("a clip's rate and its performer's stature must be positive and finite")
    if not (np.isfinite(motion.postures).all() and np.isfinite(list(motion.offsets.values())).all()):
        raise InputError("a clip's postures and offsets must be finite")


def replaced(connection: Connection, name: str, replace: bool) -> Stored | None:
    """Return the clip that a new one of this name would replace. Raise InputError if it may not."""
    old = look_up(connection, name)
    if old and not replace:
        raise InputError(f"the library has a clip '{name}' already. Give another --name, or --replace")
    return old


def write(connection: Connection, name: str, motion: Motion, origin: str, source: str, replace: bool) -> int:
    """Store a clip and return its id. One that is replaced keeps its id, and the user's own annotations."""
    old = replaced(connection, name, replace)
    row = {"name": name, "rate": float(motion.rate), "frames": len(motion.postures)}
    row |= {"character_id": characters.store(connection, motion), "origin": origin, "source": source}
    if old:
        id = old.id
        _clear(connection, id, schema.annotations.c.computed)
        connection.execute(clips.update().where(clips.c.id == id).values(row))
        characters.drop_if_unused(connection, old.character)
    else:
        id = connection.execute(clips.insert(), row).lastrowid
    frames.write(connection, id, motion.postures)
    return id


def read(connection: Connection, clip: Stored, first: int, last: int) -> Motion:
    postures = frames.read(connection, clip.id, first, last)
    offsets = characters.offsets_of(connection, clip.character)
    return Motion(clip.entry.rate, postures, clip.entry.stature, offsets)


def remove(connection: Connection, clip: Stored) -> None:
    _clear(connection, clip.id)
    connection.execute(clips.delete().where(clips.c.id == clip.id))
    characters.drop_if_unused(connection, clip.character)


def _clear(connection: Connection, id: int, *only: Any) -> None:
    connection.execute(schema.frames.delete().where(schema.frames.c.clip_id == id))
    connection.execute(schema.annotations.delete().where(schema.annotations.c.clip_id == id, *only))
