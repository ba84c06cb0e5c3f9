"""Writes each person's motion as a BVH file."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from ahmss_core import kinematics, rotations, spatial
from ahmss_core.arrays import Array
from ahmss_core.body import Body
from ahmss_core.errors import InputError
from ahmss_core.recording import Recording
from ahmss_core.skeleton import INDEX, OUTWARD, PARENT, POSITION, SIDES
from ahmss_export import y_up
from ahmss_export.atomic import replacing
from ahmss_export.euler import smooth_angles

CENTIMETRES = 100.0
ROOT = "pelvis"
FACING_Z = np.array([[0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]])  # left, up and forward
LONGEST_ID = 40  # characters of an id that go into a file's name


def write_bvh(recording: Recording, path: Path) -> list[Path]:
    """One person is written to `path`, and each of several to NAME_ID.bvh beside it."""
    humans = recording.scene.humans
    if not humans:
        raise InputError("a BVH file holds one person's motion, and this run has no people", str(path))
    paths = [path] if len(humans) == 1 else [path.with_stem(f"{path.stem}_{n}") for n in _safe(list(humans))]
    with ExitStack() as drafts:
        for human, own in zip(humans.values(), paths, strict=True):
            draft = drafts.enter_context(replacing(own))
            _write(draft, human.body, recording.postures(human.id), recording.rate)
    return paths


def _safe(ids: list[str]) -> list[str]:
    """Names that any file system takes, and that differ even where it ignores case."""
    names: dict[str, str] = {}
    for id in ids:
        name = re.sub(r"[^\w-]", "_", id)[:LONGEST_ID]
        while name.casefold() in names:
            name += "_"
        names[name.casefold()] = name
    return list(names.values())


def _write(path: Path, body: Body, postures: Array, rate: float) -> None:
    local = rotations.to_matrix(kinematics.local_rotations(postures))
    orders, columns = {}, [CENTIMETRES * y_up.vectors(postures[:, POSITION])]
    for joint in _depth_first(ROOT):
        above = _rest_axes(PARENT[joint]) if joint in PARENT else y_up.TURN
        orders[joint], angles = smooth_angles(above @ local[:, INDEX[joint]] @ _rest_axes(joint).T)
        columns.append(angles)
    motion = ["MOTION", f"Frames: {len(postures)}", f"Frame Time: {1 / rate:.10f}"]
    header = "\n".join(["HIERARCHY", *_hierarchy(body, ROOT, orders), *motion])
    # Adding zero turns -0.0 into 0.0.
    np.savetxt(path, np.hstack(columns).round(4) + 0.0, fmt="%.4f", header=header, comments="")


def _children(joint: str) -> list[str]:
    return [child for child, parent in PARENT.items() if parent == joint]


def _depth_first(joint: str) -> list[str]:
    return [joint, *(below for child in _children(joint) for below in _depth_first(child))]


def _rest_axes(joint: str) -> Array:
    """From a joint's own frame to the file's T-pose, where the arms are raised and the face is to +Z."""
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
