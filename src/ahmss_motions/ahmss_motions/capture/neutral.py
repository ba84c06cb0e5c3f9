"""This module finds how each of a rig's joints is turned when its person stands straight."""

from typing import NamedTuple

import numpy as np

from ahmss_core.errors import InputError
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import SIDES
from ahmss_motions.capture.rig import LIMBS, Rig
from ahmss_motions.capture.survey import DIRECTIONS, between_sides, leg_length
from ahmss_motions.capture.take import Take

UPRIGHT = np.cos(np.radians(32))
MOST_UPRIGHT = 0.03  # frames within this of the best are averaged
CLEARLY_AHEAD = 0.08  # leg lengths


class Neutral(NamedTuple):
    """This is a rig's neutral pose, with a line for the report on where it came from."""

    axes: Array
    """These rotations (joint, 4) go from forward, left and up into each joint's own frame."""
    pose: Array | None
    """These positions (joint, 3) are along forward, left and up, or None if the axes are an average."""
    report: str


def find_neutral(take: Take, rig: Rig, first: tuple[Array, Array], added: bool, given: str | None) -> Neutral:
    """Return the neutral pose from the offsets, the first frame, or else the most upright frames.

    `first` has the positions and rotations of the file's first frame, which may have been `added`.
    """
    poses = {"offsets": (take.rest, np.array([1.0, 0.0, 0.0, 0.0])), "first-frame": first}
    for source in [given] if given else list(poses)[: 1 + added]:
        if source in poses:
            positions, turns = poses[source]
            if (facing := _facing(positions, rig)) is not None:
                pose = rotations.rotate(rotations.conjugate(facing), positions)
                axes = rotations.multiply(rotations.conjugate(turns), facing)
                return Neutral(
                    np.broadcast_to(axes, (len(pose), 4)), pose, f"{_kind(pose, rig)}, from the {source}"
                )
            if given:
                raise InputError(f"the pose of the {given} is not a person standing. Try --rest motion")
    return Neutral(_averaged(take, rig), None, "none in the file; from the most upright frames of the motion")


def is_mirrored(take: Take, rig: Rig) -> bool:
    """Return whether the axes are left-handed, which shows in toes and knees that point backward."""
    leg = leg_length(take, rig)
    at_rest = _ahead(take.rest[None], rig) / leg if _facing(take.rest, rig) is not None else 0.0
    return (
        at_rest if abs(at_rest) > CLEARLY_AHEAD else _ahead(take.positions, rig) / leg
    ) < -CLEARLY_AHEAD / 4


def _ahead(points: Array, rig: Rig) -> float:
    """Return how far the toes and knees stand out in front of the legs, on average."""
    total, left = 0.0, _line(points, rig, "right_hip", "left_hip")
    for side in SIDES:
        hip, knee, ankle = (points[:, rig.joints[f"{side}_{role}"]] for role in LIMBS["leg"])
        toes = points[:, rig.joints.get(f"{side}_foot", rig.joints[f"{side}_ankle"])] - ankle
        forward = np.cross(left, rotations.unit(hip - ankle))
        total += float((forward * (toes + 2 * knee - hip - ankle)).sum(axis=1).mean())
    return total / 2


def _line(positions: Array, rig: Rig, start: str, end: str) -> Array:
    return rotations.unit(positions[..., rig.joints[end], :] - positions[..., rig.joints[start], :])


def _trunk(positions: Array, rig: Rig) -> Array:
    return rotations.unit(between_sides(positions, rig, "shoulder") - between_sides(positions, rig, "hip"))


def _straightness(positions: Array, rig: Rig, up: Array) -> Array:
    """Return the cosines of trunk, thighs and shanks to the vertical, along the last axis."""
    bones = [
        (f"{side}_{a}", f"{side}_{b}") for side in SIDES for a, b in (("knee", "hip"), ("ankle", "knee"))
    ]
    return np.stack([_trunk(positions, rig), *(_line(positions, rig, *bone) for bone in bones)], axis=-2) @ up


def _facing(positions: Array, rig: Rig) -> Array | None:
    """Return the way that a pose faces, or None if it is not a person standing straight."""
    up = DIRECTIONS[(DIRECTIONS @ _trunk(positions, rig)).argmax()]
    hips, shoulders = (_line(positions, rig, f"right_{each}", f"left_{each}") for each in ("hip", "shoulder"))
    arms = sum(_line(positions, rig, f"{side}_shoulder", f"{side}_elbow") for side in SIDES)
    even = hips @ shoulders > UPRIGHT and abs(hips @ up) < 0.3 and abs(arms @ hips) < 0.5
    if not even or _straightness(positions, rig, up).min() < UPRIGHT:
        return None
    square = DIRECTIONS[(DIRECTIONS @ hips).argmax()]
    return rotations.from_axes(z=up, y=square if square @ hips > 0.97 else hips)


def _kind(pose: Array, rig: Rig) -> str:
    drop = -_line(pose, rig, "left_shoulder", "left_elbow")[2]
    return "T-pose" if drop < 0.35 else "A-pose" if drop < 0.92 else "arms down"


def _averaged(take: Take, rig: Rig) -> Array:
    straightness = _straightness(take.positions, rig, DIRECTIONS[2]) @ (0.6, 0.1, 0.1, 0.1, 0.1)
    chosen = straightness >= straightness.max() - MOST_UPRIGHT
    points = take.positions[chosen]
    left = sum(_line(points, rig, f"right_{each}", f"left_{each}") for each in ("hip", "shoulder"))
    facing = rotations.from_axes(z=_trunk(points, rig), y=left)
    return rotations.mean(rotations.multiply(rotations.conjugate(take.rotations[chosen]), facing[:, None]))
