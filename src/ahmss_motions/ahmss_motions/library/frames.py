"""Frames are stored as doubles: the pelvis's position, 22 quaternions and the finger channels."""

import numpy as np
from sqlalchemy import Connection, select

from ahmss_core.body import kinematics
from ahmss_core.errors import InputError
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import ANGLES, JOINTS, POSITION, POSTURE_SIZE
from ahmss_motions.library.schema import frames

CHUNK = 256  # frames a row: 211 kB, well within a server's packet
DOUBLE = np.dtype("<f8")
QUATERNIONS = slice(3, 3 + 4 * len(JOINTS))
WIDTH = QUATERNIONS.stop + POSTURE_SIZE - ANGLES.stop


def write(connection: Connection, clip: int, postures: Array) -> None:
    for chunk, first in enumerate(range(0, len(postures), CHUNK)):
        some = postures[first : first + CHUNK]
        turns = kinematics.local_rotations(some, fingers=False).reshape(len(some), -1)
        data = np.hstack([some[:, POSITION], turns, some[:, ANGLES.stop :]]).astype(DOUBLE).tobytes()
        connection.execute(frames.insert(), {"clip_id": clip, "chunk": chunk, "data": data})


def read(connection: Connection, clip: int, first: int, last: int) -> Array:
    """Return the postures from one frame to another, both included."""
    wanted = frames.c.clip_id == clip, frames.c.chunk.between(first // CHUNK, last // CHUNK)
    data = b"".join(connection.scalars(select(frames.c.data).where(*wanted).order_by(frames.c.chunk)))
    skipped, count = first % CHUNK, last - first + 1
    if len(data) < (skipped + count) * WIDTH * DOUBLE.itemsize:
        raise InputError("the library has lost some of this clip's frames. Import it again with --replace")
    table = np.frombuffer(data, DOUBLE, (skipped + count) * WIDTH).reshape(-1, WIDTH)[skipped:]
    turns = table[:, QUATERNIONS].reshape(count, len(JOINTS), 4)
    return kinematics.postures_from(table[:, POSITION], turns, table[:, QUATERNIONS.stop :])
