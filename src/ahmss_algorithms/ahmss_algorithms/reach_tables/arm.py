"""The arm that a table is made for: a left one, in the chest's frame, on a body scaled to one stature.

Its nine angles are the collar's lift and forward swing, the shoulder's three, the elbow's bend, the
forearm's twist and the wrist's two. A pose is seven numbers: a position, then w, x, y, z.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ahmss_core.body.model import Body
from ahmss_core.body.trackers import PALM_ALONG
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import SLOT, Side
from ahmss_core.spatial import Vec

STATURE = 1.72
CHANNELS = {"collar": (0, 2), "shoulder": (0, 1, 2), "elbow": (1, 2), "wrist": (0, 1)}
COLLAR, UPPER, LOWER, BEND = slice(0, 2), slice(0, 6), slice(6, 9), 5
TRUNK = np.array([0.11, 0.15])  # half depth and half width that the elbow and forearm keep out of
MIRRORED_ANGLES = np.array([-1.0, -1.0, -1.0, 1.0, -1.0, 1.0, -1.0, -1.0, 1.0])
MIRRORED_POSE = np.array([1.0, -1.0, 1.0, 1.0, -1.0, 1.0, -1.0])


def columns(side: Side) -> NDArray[np.intp]:
    """Where the nine angles are in a posture."""
    return np.array([SLOT[f"{side}_{joint}"].start + n for joint, axes in CHANNELS.items() for n in axes])


def for_side(side: Side, angles: Array) -> Array:
    """A table's angles as that side's, or that side's as a table's."""
    return angles * MIRRORED_ANGLES if side == "right" else angles


def palm_in_wrist(body: Body) -> Array:
    """The palm's pose. It has the wrist's axes."""
    return np.array([0.0, 0.0, PALM_ALONG * body.offsets["left_middle1"][2], 1.0, 0.0, 0.0, 0.0])


class Bones(NamedTuple):
    shoulder: Array
    elbow: Array
    wrist: Array
    forearm: Array
    """Its rotation, before it twists."""


@dataclass(frozen=True)
class Arm:
    """Bodies of the same proportions have equal arms, and so share their tables."""

    offsets: tuple[Vec, ...]
    """Of the collar, shoulder, elbow, wrist and palm."""
    lower: tuple[float, ...]
    upper: tuple[float, ...]

    @classmethod
    def of(cls, body: Body, joints: int = 9) -> "Arm":
        sizes = np.array([*(body.offsets[f"left_{joint}"] for joint in CHANNELS), palm_in_wrist(body)[:3]])
        limits = np.array([body.lower, body.upper])[:, columns("left")]
        limits[:, COLLAR] *= joints == 9
        offsets = (sizes * STATURE / body.height).round(9) + 0.0
        return cls(tuple(map(tuple, offsets.tolist())), *map(tuple, (limits + 0.0).tolist()))

    def bones(self, angles: Array) -> Bones:
        """From the first six angles."""
        collar = rotations.from_swing_twist(angles[..., [0, 0, 1]] * (1.0, 0.0, 1.0))
        upper_arm = rotations.multiply(collar, rotations.from_swing_twist(angles[..., 2:5]))
        forearm = rotations.multiply(upper_arm, rotations.about_y(angles[..., BEND]))
        shoulder = self.offsets[0] + rotations.rotate(collar, self.offsets[1])
        elbow = shoulder + rotations.rotate(upper_arm, self.offsets[2])
        return Bones(shoulder, elbow, elbow + rotations.rotate(forearm, self.offsets[3]), forearm)

    def palms(self, angles: Array) -> Array:
        bones = self.bones(angles)
        hand = rotations.multiply(bones.forearm, hand_on_forearm(angles[..., LOWER]))
        return np.concatenate([bones.wrist + rotations.rotate(hand, self.offsets[4]), hand], axis=-1)


def hand_on_forearm(lower: Array) -> Array:
    swing = rotations.from_swing_twist(lower[..., [1, 2, 0]] * (1.0, 1.0, 0.0))
    return rotations.multiply(rotations.about_z(lower[..., 0]), swing)


def clear_of_trunk(bones: Bones) -> NDArray[np.bool_]:
    points = np.stack([bones.elbow, (bones.elbow + bones.wrist) / 2, bones.wrist])
    inside = (((points[..., :2] / TRUNK) ** 2).sum(axis=-1) < 1.0) & (points[..., 2] < 0.15)
    return ~inside.any(axis=0)
