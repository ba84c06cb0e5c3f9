"""The spine: where it puts the chest and head, and how it leans to help a hand."""

from collections.abc import Sequence
from typing import NamedTuple

from ahmss_core.body import Body
from ahmss_core.skeleton import SLOT, SPINE
from ahmss_core.spatial import (
    ORIGIN,
    Pose,
    Quat,
    Vec,
    about_z,
    add,
    clamp,
    conjugate,
    cross,
    dot,
    from_swing_twist,
    multiply,
    rotate,
    scale,
    sub,
    unit,
)

DAMPING = 0.012  # m²; keeps the lean small when it can hardly move the shoulder the right way
SPINE_SHARES = (0.45, 0.33, 0.22)


class Pull(NamedTuple):
    """A shoulder, and the way that it needs to move."""

    shoulder: Vec
    move: Vec


def turn(angles: list[float], joint: str) -> Quat:
    return from_swing_twist(*angles[SLOT[joint]])


def child(body: Body, angles: list[float], parent: Pose, joint: str) -> Pose:
    return Pose(parent.apply(body.offsets[joint]), multiply(parent.rotation, turn(angles, joint)))


def pelvis_pose(angles: list[float]) -> Pose:
    x, y, z, roll, pitch, heading = angles[:6]
    return Pose((x, y, z), multiply(about_z(heading), from_swing_twist(roll, pitch, 0.0)))


class Chain(NamedTuple):
    waist: Pose
    chest: Pose

    @classmethod
    def of(cls, body: Body, angles: list[float]) -> "Chain":
        waist = child(body, angles, pelvis_pose(angles), "spine1")
        return cls(waist, child(body, angles, child(body, angles, waist, "spine2"), "spine3"))

    def head(self, body: Body, angles: list[float]) -> Pose:
        return child(body, angles, child(body, angles, self.chest, "neck"), "head")


def set_within_limits(body: Body, angles: list[float], joint: str, values: Vec) -> None:
    low, high = body.ranges[joint]
    angles[SLOT[joint]] = map(clamp, values, low, high)


def lean(body: Body, angles: list[float], chain: Chain, pulls: Sequence[Pull]) -> None:
    """Bend the spine by one damped least-squares step toward each pull."""
    pivot = add(scale(chain.waist.position, 0.6), scale(chain.chest.position, 0.4))
    bend = ORIGIN
    for shoulder, move in pulls:
        axis = cross(sub(shoulder, pivot), unit(move))
        bend = add(bend, scale(axis, dot(move, unit(move)) / (dot(axis, axis) + DAMPING)))
    bend = rotate(conjugate(chain.waist.rotation), bend)
    for joint, share in zip(SPINE, SPINE_SHARES, strict=True):
        x, y, z = angles[SLOT[joint]]
        set_within_limits(body, angles, joint, add((x, y, z), scale(bend, share)))
