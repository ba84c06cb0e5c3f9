"""This module writes each person's motion as a BVH file."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from ahmss_core import spatial
from ahmss_core.body import kinematics
from ahmss_core.body.model import Body
from ahmss_core.errors import InputError
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.runs.recording import Recording
from ahmss_core.scene.model import Human
from ahmss_core.skeleton import INDEX, OUTWARD, PARENT, POSITION, SIDES
from ahmss_export import file_kinds, y_up
from ahmss_export.atomic import replacing
from ahmss_export.euler import smooth_angles
from ahmss_export.overwriting import Companion, Output, check_outputs

CENTIMETRES = 100.0
ROOT = "pelvis"
FACING_Z = np.array([[0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]])  # left, up and forward
LONGEST_ID = 40  # characters of an id that go into a file's name


def write_bvh(recording: Recording, path: Path) -> list[Path]:
    """Write one person to `path`, or each of several to NAME_ID.bvh beside it. Return the paths."""
    humans = recording.scene.humans
    if not humans:
        raise InputError("a BVH file holds one person's motion, and this run has no people", str(path))
    outputs = bvh_outputs(path, list(humans))
    check_outputs(outputs)
    paths = [output.path for output in outputs]
    with ExitStack() as drafts:
        for human, own in zip(humans.values(), paths, strict=True):
            draft = drafts.enter_context(replacing(own))
            _write(draft, recording, human)
    return paths


def bvh_outputs(path: Path, humans: list[str]) -> list[Output | Companion]:
    """Return the output file of each of these people."""
    if len(humans) == 1:
        return [Output(path, file_kinds.BVH)]
    paths = (path.with_stem(f"{path.stem}_{name}") for name in _safe(humans))
    return [Companion(each, path, file_kinds.BVH.matches) for each in paths]


def _safe(ids: list[str]) -> list[str]:
    """Return names that any file system takes, and that differ even where it ignores case."""
    names: dict[str, str] = {}
    for id in ids:
        name = re.sub(r"[^\w-]", "_", id)[:LONGEST_ID]
        while name.casefold() in names:
            name += "_"
        names[name.casefold()] = name
    return list(names.values())


def _write(path: Path, recording: Recording, human: Human) -> None:
    # A joint's order of turns depends on its whole motion, so no row can be written before the end.
    local = recording.derived(human.id, kinematics.local_rotations)
    table = np.empty((len(local), 1 + len(INDEX), 3))
    table[:, 0] = CENTIMETRES * y_up.vectors(recording.derived(human.id, lambda each: each[:, POSITION]))
    orders = {}
    for column, joint in enumerate(_depth_first(ROOT), 1):
        above = _rest_axes(PARENT[joint]) if joint in PARENT else y_up.TURN
        matrices = above @ rotations.to_matrix(local[:, INDEX[joint]]) @ _rest_axes(joint).T
        orders[joint], table[:, column] = smooth_angles(matrices)
    table.round(4, out=table)
    table += 0.0  # which turns -0.0 into 0.0
    motion = ["MOTION", f"Frames: {len(table)}", f"Frame Time: {1 / recording.rate:.10f}"]
    header = "\n".join(["HIERARCHY", *_hierarchy(human.body, ROOT, orders), *motion])
    np.savetxt(path, table.reshape(len(table), -1), fmt="%.4f", header=header, comments="")


def _children(joint: str) -> list[str]:
    return [child for child, parent in PARENT.items() if parent == joint]


def _depth_first(joint: str) -> list[str]:
    return [joint, *(below for child in _children(joint) for below in _depth_first(child))]


def _rest_axes(joint: str) -> Array:
    """Return the rotation from a joint's own frame to the file's T-pose, which faces +Z."""
    for side in SIDES:
        if joint == f"{side}_shoulder":
            return FACING_Z @ rotations.to_matrix(spatial.about((1.0, 0.0, 0.0), OUTWARD[side] * np.pi / 2))
    return _rest_axes(PARENT[joint]) if joint in PARENT else FACING_Z


def _hierarchy(body: Body, joint: str, orders: dict[str, str]) -> Iterator[str]:
    turns = " ".join(f"{axis}rotation" for axis in orders[joint])
    if joint == ROOT:
        lines = [_offset(ROOT, spatial.ORIGIN), f"CHANNELS 6 Xposition Yposition Zposition {turns}"]
    else:
        lines = [_offset(PARENT[joint], body.offsets[joint]), f"CHANNELS 3 {turns}"]
    for child in _children(joint):
        lines += _hierarchy(body, child, orders)
    if not _children(joint):
        ends = (mark for name, mark in body.landmarks.items() if name.endswith(("crown", "toe", "tip")))
        lines += _block("End Site", [_offset(*next(end for end in ends if end.joint == joint))])
    yield from _block(f"{'ROOT' if joint == ROOT else 'JOINT'} {joint}", lines)


def _block(title: str, lines: list[str]) -> list[str]:
    return [title, "{", *(f"  {line}" for line in lines), "}"]


def _offset(joint: str, offset: spatial.Vec) -> str:
    return "OFFSET " + " ".join(f"{value:z.4f}" for value in CENTIMETRES * _rest_axes(joint) @ offset)
