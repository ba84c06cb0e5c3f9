"""This module writes a run's ground truth as numpy arrays. docs/reference/outputs.md lists them."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from numpy.lib import format as npy
from numpy.typing import ArrayLike, NDArray

from ahmss_core.body import kinematics
from ahmss_core.geometry.ground import Ground
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.runs.recording import Recording
from ahmss_core.scene.support import SUPPORT_KINDS
from ahmss_core.skeleton import ALL_JOINTS, INDEX, PARENT, POSTURE_SIZE, SIDES
from ahmss_export import file_kinds
from ahmss_export.atomic import replacing

FORMAT = 1
SOLE = ("heel", "ball", "toe")
ON_FLOOR = 0.005  # metres
NOTHING = -1

Member = TypeVar("Member")


class Chunked(NamedTuple):
    """A chunked array has the frame as its first axis, and is worked out piece by piece as it is written."""

    frames: int
    chunks: Iterator[NDArray[Any]]


Arrays = dict[str, ArrayLike | Chunked]


def write_npz(recording: Recording, path: Path) -> list[Path]:
    arrays: Arrays = {
        "format": FORMAT,
        "rate": float(recording.rate),
        "time": recording.times,
        "actions": json.dumps([asdict(action) for action in recording.actions]),
        **_bodies(recording),
        **_objects(recording),
        **_relations(recording),
    }
    with replacing(path, file_kinds.NPZ) as draft, ZipFile(draft, "w", ZIP_DEFLATED) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                _write_array(file, array)
    return [path]


def _write_array(file: IO[bytes], array: ArrayLike | Chunked) -> None:
    if not isinstance(array, Chunked):
        npy.write_array(file, np.asarray(array))
        return
    first = next(array.chunks)
    header = npy.header_data_from_array_1_0(first) | {"shape": (array.frames, *first.shape[1:])}
    npy.write_array_header_1_0(file, header)
    for chunk in chain([first], array.chunks):
        file.write(chunk.tobytes())


def _names(names: Iterable[str]) -> NDArray[np.str_]:
    return np.array(list(names), dtype=str)


def _by_frame(
    recording: Recording,
    members: Sequence[Member],
    track: Callable[[Member, slice], ArrayLike],
    *shape: int,
    dtype: type = float,
) -> Chunked:
    """Stack the members' tracks (frame, *shape) into (frame, member, *shape), even where there are none."""
    count = len(recording.frames)

    def chunk(frames: slice) -> NDArray[Any]:
        stacked: NDArray[Any] = np.empty((len(range(count)[frames]), len(members), *shape), dtype=dtype)
        for index, member in enumerate(members):
            stacked[:, index] = track(member, frames)
        return stacked

    return Chunked(count, map(chunk, recording.chunks()))


def _without_flips(quaternions: Chunked) -> Chunked:
    def chunks() -> Iterator[Array]:
        last: list[Array] = []
        for chunk in quaternions.chunks:
            smooth = rotations.without_flips(np.concatenate([*last, chunk]))[len(last) :]
            last = [smooth[-1:]]
            yield smooth

    return Chunked(quaternions.frames, chunks())


def _bodies(recording: Recording) -> Arrays:
    bodies = {id: human.body for id, human in recording.scene.humans.items()}
    everyones = [set(body.landmarks) for body in bodies.values()]
    marks = sorted(set.intersection(*everyones)) if everyones else []
    ids, joints, count = list(bodies), recording.joints, len(ALL_JOINTS)

    def landmarks(id: str, frames: slice, names: Sequence[str] = marks) -> Array:
        posed = joints(id, frames)
        return np.stack([posed.point(*bodies[id].landmarks[name]) for name in names], axis=1)

    def contacts(id: str, frames: slice) -> NDArray[np.bool_]:
        soles = landmarks(id, frames, [f"{side}_{point}" for side in SIDES for point in SOLE])
        return (soles[..., 2] - Ground.of(recording.frames[0]).under(soles)).reshape(
            -1, len(SIDES), len(SOLE)
        ) < ON_FLOOR

    def centre_of_mass(id: str, frames: slice) -> Array:
        return kinematics.centre_of_mass(bodies[id], joints(id, frames))

    return {
        "human_names": _names(ids),
        "heights": np.array([body.height for body in bodies.values()], dtype=float),
        "masses": np.array([body.mass for body in bodies.values()], dtype=float),
        "joint_names": _names(ALL_JOINTS),
        "joint_parents": np.array([INDEX[PARENT[n]] if n in PARENT else NOTHING for n in ALL_JOINTS]),
        "joint_positions": _by_frame(recording, ids, lambda id, at: joints(id, at).positions, count, 3),
        "joint_rotations": _without_flips(
            _by_frame(recording, ids, lambda id, at: joints(id, at).rotations, count, 4)
        ),
        "landmark_names": _names(marks),
        "landmark_positions": _by_frame(recording, ids, landmarks, len(marks), 3),
        "postures": _by_frame(recording, ids, recording.postures, POSTURE_SIZE),
        "centre_of_mass": _by_frame(recording, ids, centre_of_mass, 3),
        "foot_contacts": _by_frame(recording, ids, contacts, len(SIDES), len(SOLE), dtype=bool),
    }


def _objects(recording: Recording) -> Arrays:
    things = recording.scene.things
    parts = [(id, part) for id, thing in things.items() for part in thing.parts]
    states = [(id, state) for id, thing in things.items() for state in thing.states]
    arrays: Arrays = {
        "object_names": _names(things),
        "object_types": _names(thing.type for thing in things.values()),
        "part_names": _names(map(".".join, parts)),
        "state_names": _names(map(".".join, states)),
        "state_values": _by_frame(recording, states, lambda state, at: recording.values(*state, at)),
    }
    for kind, members in (("object", [(id, "") for id in things]), ("part", parts)):
        positions = _by_frame(recording, members, lambda member, at: recording.poses(*member, at)[0], 3)
        turns = _by_frame(recording, members, lambda member, at: recording.poses(*member, at)[1], 4)
        arrays |= {f"{kind}_positions": positions, f"{kind}_rotations": _without_flips(turns)}
    return arrays


def _relations(recording: Recording) -> Arrays:
    ids = list(recording.scene.humans)
    number = {id: index for index, id in enumerate(recording.scene.things)}

    def held(id: str, frames: slice) -> list[list[int]]:
        holds = (person.holds for person in recording.people(id, frames))
        return [[number[each[side].object] if side in each else NOTHING for side in SIDES] for each in holds]

    def support(id: str, frames: slice) -> list[int]:
        return [number[person.support] for person in recording.people(id, frames)]

    def kinds(id: str, frames: slice) -> list[int]:
        return [SUPPORT_KINDS.index(kind) for kind in recording.support_kinds(id, frames)]

    return {
        "held": _by_frame(recording, ids, held, len(SIDES), dtype=int),
        "support": _by_frame(recording, ids, support, dtype=int),
        "support_kind_names": _names(SUPPORT_KINDS),
        "support_kind": _by_frame(recording, ids, kinds, dtype=int),
    }
