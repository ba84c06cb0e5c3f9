"""This module turns each joint of the body into a chain of hinges, since URDF has no ball joint.

Angles follow from the posture in closed form, so they keep no state and never jump.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import product
from math import asin, atan2, cos, hypot, radians, sin
from typing import NamedTuple

import numpy as np

from ahmss_core.body.kinematics import finger_rotations
from ahmss_core.body.model import Body
from ahmss_core.skeleton import FINGER_JOINTS, HAND_CHANNELS, JOINTS, SIDES
from ahmss_core.spatial import Vec, from_swing_twist

AXES: dict[str, Vec] = {"x": (1.0, 0.0, 0.0), "y": (0.0, 1.0, 0.0), "z": (0.0, 0.0, 1.0)}
# A joint whose range stays within these keeps clear of the lock of three hinges, and of their wrap.
MOST_ACROSS, MOST_SWING = radians(60), radians(170)
SAMPLES = 33
BETWEEN_SAMPLES = radians(0.25)  # widens a limit that is found by sampling

Angles = Callable[[list[float]], tuple[float, ...]]


class Chain(NamedTuple):
    """A chain is the hinges from a joint's parent to the joint. Each axis is carried by the earlier ones."""

    joint: str
    axes: str
    limits: tuple[tuple[float, float], ...]
    angles: Angles
    """This gives the hinges' angles from a body joint's swing and twist, or a finger joint's quaternion."""

    @property
    def hinges(self) -> list[str]:
        """Return the hinges' names. A repeated axis has a name of its own, and always the same angle."""
        return [f"{self.joint}_{axis}{'2' * (axis in self.axes[:n])}" for n, axis in enumerate(self.axes)]


@lru_cache(maxsize=256)
def chains_of(body: Body) -> tuple[Chain, ...]:
    """Return a body's chains in the order of ALL_JOINTS, without the pelvis."""
    return (*(_body_chain(joint, *body.ranges[joint]) for joint in JOINTS[1:]), *_finger_chains())


def _body_chain(joint: str, lower: list[float], upper: list[float]) -> Chain:
    free = [n for n in range(3) if lower[n] or upper[n]]
    if free[:2] != [0, 1]:  # a swing about one axis and a twist are two hinges as they stand
        limits = tuple((lower[n], upper[n]) for n in free)
        return Chain(joint, "".join("xyz"[n] for n in free), limits, lambda a: tuple(a[n] for n in free))
    reach = [max(-lower[n], upper[n]) for n in (0, 1)]
    wide = int(reach[1] > reach[0])
    outer, inner = "xy"[wide], "xy"[1 - wide]
    if reach[1 - wide] <= MOST_ACROSS and hypot(*reach) <= MOST_SWING:
        axes, angles = f"{outer}{inner}z", _three_hinges(wide)
    else:
        axes, angles = f"{outer}{inner}{outer}z", _four_hinges(wide)
    # Clear of a lock, each angle has its extremes on the rim of the range.
    xs, ys = (np.linspace(lower[n], upper[n], SAMPLES).tolist() for n in (0, 1))
    rim = [*product(xs, (ys[0], ys[-1])), *product((xs[0], xs[-1]), ys)]
    values = zip(*(angles([x, y, z]) for x, y in rim for z in (lower[2], upper[2])), strict=True)
    return Chain(
        joint, axes, tuple((min(v) - BETWEEN_SAMPLES, max(v) + BETWEEN_SAMPLES) for v in values), angles
    )


def _three_hinges(wide: int) -> Angles:
    def angles(posture: list[float]) -> tuple[float, ...]:
        w, p, q, _ = from_swing_twist(posture[wide], posture[1 - wide], 0.0)
        outer, inner = atan2(2 * w * p, 2 * w * w - 1), asin(2 * w * q)
        # The first two hinges twist the bone as well, which the third takes back.
        twisted = 2 * atan2(sin(outer / 2) * sin(inner / 2), cos(outer / 2) * cos(inner / 2))
        return outer, inner, posture[2] + (twisted if wide else -twisted)

    return angles


def _four_hinges(wide: int) -> Angles:
    """Return the function for four hinges' angles, since any three lock somewhere in a shoulder's range.

    With the outer turn split in equal halves, before and after the inner one, the bone swings without
    twisting, and the only lock is half a turn about the inner axis.
    """

    def angles(posture: list[float]) -> tuple[float, ...]:
        w, p, q, _ = from_swing_twist(posture[wide], posture[1 - wide], 0.0)
        half = atan2(p, w)
        return half, 2 * atan2(q, hypot(w, p)), half, posture[2]

    return angles


@lru_cache(maxsize=1)
def _finger_chains() -> tuple[Chain, ...]:
    corners = np.array(list(product((0.0, 1.0), repeat=len(HAND_CHANNELS))))
    turns = np.concatenate([finger_rotations(corners, side) for side in SIDES], axis=1)
    return tuple(_finger_chain(joint, turns[:, n].tolist()) for n, joint in enumerate(FINGER_JOINTS))


def _finger_chain(joint: str, extremes: list[list[float]]) -> Chain:
    axes = "zy" if joint.endswith("thumb1") else "y" if "thumb" in joint else "x"
    places = ["wxyz".index(axis) for axis in axes]

    def angles(turn: list[float]) -> tuple[float, ...]:
        return tuple([2 * atan2(turn[n], turn[0]) for n in places])

    limits = tuple((min(v), max(v)) for v in zip(*map(angles, extremes), strict=True))
    return Chain(joint, axes, limits, angles)
