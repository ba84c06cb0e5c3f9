"""Arm angles for many wrist poses at once, and how much each strains the arm."""

from typing import NamedTuple

import numpy as np

from ahmss_algorithms.rest import shoulder_half_width
from ahmss_core import rotations
from ahmss_core.arrays import Array
from ahmss_core.body import Body
from ahmss_core.skeleton import OUTWARD, SLOT, Side

IMPOSSIBLE = 1e3
NEAREST, FARTHEST = 0.3, 0.965  # shares of the arm's length
# The nine angles of shoulder, elbow and wrist: where each is at ease, and how far it goes for one
# unit of strain. Left arm, in degrees.
EASY = np.radians([10, -20, -15, 0, -65, -20, 12, 3, 0])
RANGE = np.radians([38, 85, 60, 1, 65, 90, 42, 36, 1])
MARGIN = np.radians([4, 4, 5, 0, 0, 4, 8, 3, 0])
# Strain climbs steeply this near the end of a range.
TIGHT = np.radians([15, 15, 18, 0, 0, 18, 22, 11, 0]) + 1e-9
_MIRROR_POSE = np.array([1, -1, 1, 1, -1, 1, -1])
_MIRROR_ANGLES = np.tile([-1, 1, -1], 3)


class ArmFit(NamedTuple):
    strain: Array
    """IMPOSSIBLE or more where a joint would be at the end of its range."""
    angles: Array
    """(..., 9): shoulder, elbow and wrist."""
    elbow: Array
    """In the chest's frame."""


def arm_slots(side: Side) -> Array:
    return np.r_[SLOT[f"{side}_shoulder"], SLOT[f"{side}_elbow"], SLOT[f"{side}_wrist"]]


def shoulder_in_chest(body: Body, side: Side) -> Array:
    height = body.offsets["left_collar"][2] + body.offsets["left_shoulder"][2]
    return np.array([0.0, OUTWARD[side] * shoulder_half_width(body), height])


def fit_arm(body: Body, side: Side, wrists: Array, swivels: Array) -> ArmFit:
    """For wrist poses (n, 7) in the chest's frame, the best of some turns of the elbow out from lowest."""
    if side == "right":
        strain, angles, elbow = fit_arm(body, "left", wrists * _MIRROR_POSE, swivels)
        return ArmFit(strain, angles * _MIRROR_ANGLES, elbow * _MIRROR_POSE[:3])
    upper, fore, shoulder = body.upper_arm, body.forearm, shoulder_in_chest(body, side)
    line = wrists[:, None, :3] - shoulder
    length = np.maximum(np.linalg.norm(line, axis=-1), 1e-6)
    reach = np.clip(length, NEAREST * body.arm, FARTHEST * body.arm)
    bend = np.arccos((reach**2 - upper**2 - fore**2) / (2 * upper * fore))
    lift = np.arccos((upper**2 + reach**2 - fore**2) / (2 * upper * reach))

    # Aim an arm that points ahead, elbow down, along the line by the shortest turn; then swivel it.
    x, y, z = rotations.split(line / length[..., None])
    aim = rotations.join(1.0 + x, 0.0, -z, y) / np.sqrt(2.0 + 2.0 * x + 1e-12)[..., None]
    swivel = rotations.join(np.cos(swivels / 2), np.sin(swivels / 2), 0.0, 0.0)
    upper_arm = rotations.multiply(rotations.multiply(aim, swivel), rotations.about_y(lift - np.pi / 2))
    forearm = rotations.multiply(upper_arm, rotations.about_y(-bend))
    hand = -rotations.to_swing_twist(rotations.multiply(rotations.conjugate(wrists[:, None, 3:]), forearm))
    rest = rotations.join(0.0, -bend, hand[..., 2], hand[..., 0], hand[..., 1], 0.0)
    angles = np.concatenate([rotations.to_swing_twist(upper_arm), rest], axis=-1)

    slots = arm_slots(side)
    beyond = np.abs(angles - np.clip(angles, body.lower[slots] + MARGIN, body.upper[slots] - MARGIN)).sum(
        axis=-1
    )
    tight = np.maximum(1.0 - np.minimum(angles - body.lower[slots], body.upper[slots] - angles) / TIGHT, 0.0)
    tight = 2.5 * (np.minimum(tight, 1.0) ** 2) @ (TIGHT > 1e-6)
    elbow = shoulder + rotations.rotate(upper_arm, (0.0, 0.0, -upper))
    # The elbow and forearm must stay outside the trunk.
    trunk = body.radii["chest"] + body.radii["left_forearm"]
    for point in (elbow, (elbow + wrists[:, None, :3]) / 2):
        inside = trunk - np.hypot(point[..., 0], np.maximum(np.abs(point[..., 1]) - 0.22 * shoulder[1], 0.0))
        beyond += 4.0 * np.maximum(inside - 0.004, 0.0) * (point[..., 2] < shoulder[2])
    beyond += 4.0 * np.abs(length - reach)
    strain = (((angles - EASY) / RANGE) ** 2).sum(axis=-1) + tight + IMPOSSIBLE * ((beyond > 0) + beyond)
    best = np.arange(len(wrists)), strain.argmin(axis=1)
    return ArmFit(strain[best], angles[best], elbow[best])
