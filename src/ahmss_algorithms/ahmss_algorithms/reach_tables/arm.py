"""A table is made for a left arm, in the chest's frame, on a body scaled to one stature.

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
TRUNK_TOP = 0.15  # metres above the chest's origin
MIRRORED_ANGLES = np.array([-1.0, -1.0, -1.0, 1.0, -1.0, 1.0, -1.0, -1.0, 1.0])
MIRRORED_POSE = np.array([1.0, -1.0, 1.0, 1.0, -1.0, 1.0, -1.0])


def columns(side: Side) -> NDArray[np.intp]:
    """Return the indices of the nine angles in a posture."""
    return np.array([SLOT[f"{side}_{joint}"].start + n for joint, axes in CHANNELS.items() for n in axes])


def for_side(side: Side, angles: Array) -> Array:
    """Convert a table's angles to that side's, or that side's to a table's."""
    return angles * MIRRORED_ANGLES if side == "right" else angles


def palm_in_wrist(body: Body) -> Array:
    """Return the palm's pose in the wrist's frame. It has the wrist's axes."""
    return np.array([0.0, 0.0, PALM_ALONG * body.offsets["left_middle1"][2], 1.0, 0.0, 0.0, 0.0])


class Bones(NamedTuple):
    """Bones hold the positions of an arm's joints in the chest's frame, in metres."""

    shoulder: Array
    elbow: Array
    wrist: Array
    forearm: Array
    """This is the forearm's rotation before it twists."""


@dataclass(frozen=True)
class Arm:
    """An arm holds the bone offsets and joint ranges that a table is made for.

    Bodies of the same proportions have equal arms, and so share their tables.
    """

    offsets: tuple[Vec, ...]
    """These are the offsets of the collar, shoulder, elbow, wrist and palm, in metres."""
    lower: tuple[float, ...]
    upper: tuple[float, ...]

    @classmethod
    def of(cls, body: Body, joints: int = 9) -> "Arm":
        """Return a body's arm, scaled to STATURE. With seven joints, the collar is locked."""
        sizes = np.array([*(body.offsets[f"left_{joint}"] for joint in CHANNELS), palm_in_wrist(body)[:3]])
        limits = np.array([body.lower, body.upper])[:, columns("left")]
        limits[:, COLLAR] *= joints == 9
        offsets = (sizes * STATURE / body.height).round(9) + 0.0
        return cls(tuple(map(tuple, offsets.tolist())), *map(tuple, (limits + 0.0).tolist()))

    def bones(self, angles: Array) -> Bones:
        """Return the forward kinematics of the first six angles."""
        collar = rotations.from_swing_twist(angles[..., [0, 0, 1]] * (1.0, 0.0, 1.0))
        upper_arm = rotations.multiply(collar, rotations.from_swing_twist(angles[..., 2:5]))
        forearm = rotations.multiply(upper_arm, rotations.about_y(angles[..., BEND]))
        shoulder = self.offsets[0] + rotations.rotate(collar, self.offsets[1])
        elbow = shoulder + rotations.rotate(upper_arm, self.offsets[2])
        return Bones(shoulder, elbow, elbow + rotations.rotate(forearm, self.offsets[3]), forearm)

    def palms(self, angles: Array) -> Array:
        """Return the palm's poses (..., 7) for angles (..., 9)."""
        bones = self.bones(angles)
        hand = rotations.multiply(bones.forearm, hand_on_forearm(angles[..., LOWER]))
        return np.concatenate([bones.wrist + rotations.rotate(hand, self.offsets[4]), hand], axis=-1)


def hand_on_forearm(lower: Array) -> Array:
    """Return the hand's rotation on the untwisted forearm, for the last three angles."""
    swing = rotations.from_swing_twist(lower[..., [1, 2, 0]] * (1.0, 1.0, 0.0))
    return rotations.multiply(rotations.about_z(lower[..., 0]), swing)


def clear_of_trunk(bones: Bones) -> NDArray[np.bool_]:
    """Return whether the elbow and forearm stay outside the trunk, taken as an elliptic cylinder."""
    points = np.stack([bones.elbow, (bones.elbow + bones.wrist) / 2, bones.wrist])
    inside = (((points[..., :2] / TRUNK) ** 2).sum(axis=-1) < 1.0) & (points[..., 2] < TRUNK_TOP)
    return ~inside.any(axis=0)
