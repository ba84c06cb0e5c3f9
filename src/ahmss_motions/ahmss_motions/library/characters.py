"""A performer is a stature and a hierarchy of joints, stored once for all the clips that share them."""

import json
from hashlib import sha256

from sqlalchemy import Connection, select

from ahmss_core.body.motion import AnnotatedPart, Motion
from ahmss_core.skeleton import ALL_JOINTS, PARENT
from ahmss_core.spatial import Vec
from ahmss_motions.library.schema import characters, clips, joints

_PART_FROM: dict[str, AnnotatedPart] = {
    "pelvis": "legs",
    "spine1": "trunk",
    "neck": "head",
    "left_collar": "left_arm",
    "right_collar": "right_arm",
}


def _part_of(joint: str) -> AnnotatedPart:
    return _PART_FROM.get(joint) or _part_of(PARENT[joint])


def store(connection: Connection, motion: Motion) -> int:
    """Store a motion's performer if they are new, and return their id."""
    offsets = {name: [float(each) for each in motion.offsets[name]] for name in ALL_JOINTS}
    digest = sha256(json.dumps([float(motion.stature), offsets]).encode()).hexdigest()
    known = select(characters.c.id).where(characters.c.digest == digest)
    if (id := connection.scalar(known)) is None:
        connection.execute(characters.insert(), {"digest": digest, "stature": float(motion.stature)})
        id = connection.scalar(known)
        rows = [
            {"character_id": id, "name": name, "parent": PARENT.get(name), "body_part": _part_of(name)}
            | dict(zip("xyz", offset, strict=True))
            for name, offset in offsets.items()
        ]
        connection.execute(joints.insert(), rows)
    return id


def offsets_of(connection: Connection, character: int) -> dict[str, Vec]:
    rows = connection.execute(select(joints).where(joints.c.character_id == character))
    offsets = {row.name: (row.x, row.y, row.z) for row in rows}
    return {name: offsets[name] for name in ALL_JOINTS}


def drop_if_unused(connection: Connection, character: int) -> None:
    if connection.scalar(select(clips.c.id).where(clips.c.character_id == character).limit(1)) is None:
        connection.execute(joints.delete().where(joints.c.character_id == character))
        connection.execute(characters.delete().where(characters.c.id == character))
