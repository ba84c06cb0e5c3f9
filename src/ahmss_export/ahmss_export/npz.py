"""Writes a run's ground truth as numpy arrays. docs/exports.md lists them."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ahmss_core import kinematics, rotations
from ahmss_core.recording import Recording
from ahmss_core.skeleton import ALL_JOINTS, INDEX, PARENT, POSTURE_SIZE, SIDES
from ahmss_export.atomic import replacing

FORMAT = 1
SOLE = ("heel", "ball", "toe")
ON_FLOOR = 0.005  # metres
NOTHING = -1

Arrays = dict[str, Any]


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
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, **arrays)
    return [path]


def _names(names: Iterable[str]) -> NDArray[np.str_]:
    return np.array(list(names), dtype=str)


def _by_frame(recording: Recording, tracks: Sequence[ArrayLike], *shape: int, dtype: type = float) -> Any:
    """Stack tracks (frame, *shape) into (frame, track, *shape), even where there are none."""
    stacked: NDArray[Any] = np.array(tracks, dtype=dtype).reshape(len(tracks), len(recording.frames), *shape)
    return np.ascontiguousarray(stacked.swapaxes(0, 1))


def _bodies(recording: Recording) -> Arrays:
    humans = recording.scene.humans
    posed = [(human.body, recording.joints(id)) for id, human in humans.items()]
    everyones = [set(body.landmarks) for body, _ in posed]
    marks = sorted(set.intersection(*everyones)) if everyones else []
    landmarks = [np.stack([at.point(*body.landmarks[n]) for n in marks], axis=1) for body, at in posed]
    soles = [marks.index(f"{side}_{point}") for side in SIDES for point in SOLE if marks]
    count = len(ALL_JOINTS)
    return {
        "human_names": _names(humans),
        "heights": np.array([body.height for body, _ in posed], dtype=float),
        "masses": np.array([body.mass for body, _ in posed], dtype=float),
        "joint_names": _names(ALL_JOINTS),
        "joint_parents": np.array([INDEX[PARENT[n]] if n in PARENT else NOTHING for n in ALL_JOINTS]),
        "joint_positions": _by_frame(recording, [at.positions for _, at in posed], count, 3),
        "joint_rotations": rotations.without_flips(
            _by_frame(recording, [at.rotations for _, at in posed], count, 4)
        ),
        "landmark_names": _names(marks),
        "landmark_positions": _by_frame(recording, landmarks, len(marks), 3),
        "postures": _by_frame(recording, [recording.postures(id) for id in humans], POSTURE_SIZE),
        "centre_of_mass": _by_frame(recording, [kinematics.centre_of_mass(*each) for each in posed], 3),
        "foot_contacts": _by_frame(
            recording, [at[:, soles, 2] < ON_FLOOR for at in landmarks], len(SIDES), len(SOLE), dtype=bool
        ),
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
        "state_values": _by_frame(recording, [recording.values(*state) for state in states]),
    }
    for kind, members in (("object", [(id, "") for id in things]), ("part", parts)):
        poses = [recording.poses(*member) for member in members]
        arrays[f"{kind}_positions"] = _by_frame(recording, [at for at, _ in poses], 3)
        arrays[f"{kind}_rotations"] = rotations.without_flips(_by_frame(recording, [q for _, q in poses], 4))
    return arrays


def _relations(recording: Recording) -> Arrays:
    number = {id: index for index, id in enumerate(recording.scene.things)}
    lives = [[frame.people[id] for frame in recording.frames] for id in recording.scene.humans]
    held = [
        [[number[one.holds[side].object] if side in one.holds else NOTHING for side in SIDES] for one in life]
        for life in lives
    ]
    return {
        "held": _by_frame(recording, held, len(SIDES), dtype=int),
        "support": _by_frame(recording, [[number[one.support] for one in life] for life in lives], dtype=int),
    }
