"""This module finds the centres of mass and momenta of a body and its parts, from joint positions alone.

Each segment becomes a few particles on the line between two joints, with its mass, its centre and its
inertia across that line. Positions cannot show a limb's spin about its own length, so that is left out.
"""

from typing import NamedTuple, Self

import numpy as np

from ahmss_core.body import kinematics
from ahmss_core.body.model import Body, Segment
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import POSTURE_SIZE, SIDES
from ahmss_prediction.track import POINTS, Track

GROUPS = ("body", "head", "thorax", "left_arm", "right_arm", "left_leg", "right_leg")
_POINT = dict(zip(POINTS, np.eye(len(POINTS)), strict=True))
_HIPS, _SHOULDERS = ((_POINT[f"left_{name}"] + _POINT[f"right_{name}"]) / 2 for name in ("hip", "shoulder"))
_ACROSS = {name: _POINT[f"left_{name}"] - _POINT[f"right_{name}"] for name in ("hip", "shoulder")}
_LIMBS = {
    "upper_arm": ("arm", "shoulder", "elbow"),
    "forearm": ("arm", "elbow", "wrist"),
    "hand": ("arm", "elbow", "wrist"),
    "thigh": ("leg", "hip", "knee"),
    "shank": ("leg", "knee", "ankle"),
    "foot": ("leg", "knee", "ankle"),
}


class _Line(NamedTuple):
    """A line says where a segment lies, as weights of the points."""

    group: str
    start: Array
    end: Array
    across: Array | None = None


_LINES = {
    "head": _Line("head", _SHOULDERS, _POINT["head"]),
    "upper_trunk": _Line("thorax", _HIPS, _SHOULDERS, _ACROSS["shoulder"]),
    "middle_trunk": _Line("thorax", _HIPS, _SHOULDERS, _ACROSS["shoulder"] + _ACROSS["hip"]),
    "lower_trunk": _Line("thorax", _HIPS, _SHOULDERS, _ACROSS["hip"]),
} | {
    f"{side}_{name}": _Line(f"{side}_{limb}", _POINT[f"{side}_{start}"], _POINT[f"{side}_{end}"])
    for side in SIDES
    for name, (limb, start, end) in _LIMBS.items()
}


class Masses(NamedTuple):
    """This mass model maps points (..., point, 3) to values (..., group, 3), in the order of GROUPS."""

    kilograms: Array
    shares: Array
    """The shares (group, point) are each point's weight in a group's centre."""
    spreads: Array
    """The spreads (group, point, point) are the second moments of a group's mass about its centre."""

    @classmethod
    def of(cls, body: Body) -> Self:
        rest = np.zeros((1, POSTURE_SIZE))
        joints, points = kinematics.forward(body, rest), Track.of_postures(body, rest, 1.0).points[0]
        particles = [
            (_LINES[name].group, *particle)
            for name, part in body.segments.items()
            for particle in _particles(part, _LINES[name], points, joints.point(part.joint, part.centre)[0])
        ]
        mass = np.array([[kg * (group in ("body", own)) for own, kg, _ in particles] for group in GROUPS])
        places = np.array([place for *_, place in particles])
        shares = mass @ places / mass.sum(axis=1, keepdims=True)
        arms = places - shares[:, None]
        return cls(mass.sum(axis=1), shares, np.einsum("gn,gnj,gnk->gjk", mass, arms, arms))

    def centres(self, points: Array) -> Array:
        return self.shares @ points

    def momenta(self, velocities: Array) -> Array:
        """Return linear momenta in kg m/s. Accelerations give their rates of change."""
        return self.kilograms[:, None] * self.centres(velocities)

    def angular_momenta(self, points: Array, velocities: Array) -> Array:
        """Return them about each group's own centre, in kg m²/s. Accelerations give their rates of change."""
        moments = points.swapaxes(-1, -2)[..., None, :, :] @ (self.spreads @ velocities[..., None, :, :])
        return moments[..., [1, 2, 0], [2, 0, 1]] - moments[..., [2, 0, 1], [1, 2, 0]]


def _particles(segment: Segment, line: _Line, points: Array, centre: Array) -> list[tuple[float, Array]]:
    """Return the masses and places of a segment's particles. The trunk's have a second pair, for twist."""
    along = line.end - line.start
    bone = along @ points
    middle = line.start + along * ((centre - line.start @ points) @ bone) / (bone @ bone)
    _, pitch, twist = segment.inertia
    pairs = [(along, pitch)] if line.across is None else [(along, pitch), (line.across, twist)]
    mass = segment.mass / (2 * len(pairs))
    return [
        (mass, middle + sign * axis * np.sqrt(inertia / (2 * mass)) / np.linalg.norm(axis @ points))
        for axis, inertia in pairs
        for sign in (-1, 1)
    ]
