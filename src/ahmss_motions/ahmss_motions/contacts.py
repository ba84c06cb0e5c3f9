"""This module detects when each foot bears on the floor, from the motion alone."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import (
    binary_closing,
    binary_opening,
    gaussian_filter1d,
    maximum_filter1d,
    minimum_filter1d,
)

from ahmss_core.body.kinematics import Joints
from ahmss_core.body.model import Body
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import SIDES

Mask = NDArray[np.bool_]

STILL = 0.2  # m/s; a foot that is faster is moving, if the body is not
PER_BODY_SPEED = 0.22
SKATING = 0.55  # m/s; up to this, the foot that must be bearing the weight counts as still
ON_FLOOR, MOST_DRIFT = 0.03, 0.3
LONGEST_FLIGHT = 0.7  # seconds
SHORTEST = 0.045  # seconds on or off the floor
TRUNK_DEPTH = 0.08  # metres from the spine to the floor, at least
ON_EDGE = np.radians(55)  # a foot that is rolled further is lying on its side


class FootContacts(NamedTuple):
    """Foot contacts say when each foot is down, and where the floor is."""

    down: Mask
    """This mask has the shape (frame, side)."""
    floor: Array
    """This is the floor's height on each frame, which drifts a little in capture."""


def eased(values: Array, seconds: float, rate: float) -> Array:
    """Smooth values along the first axis by a Gaussian of `seconds`, keeping the slope at the ends."""
    reach = int(3 * seconds * rate + 1)
    padded = np.pad(values, [(reach, reach)] + [(0, 0)] * (values.ndim - 1), "reflect", reflect_type="odd")
    return gaussian_filter1d(padded, seconds * rate, axis=0)[reach:-reach]


def speeds(points: Array, rate: float) -> Array:
    if len(points) < 2:
        return np.zeros(points.shape[:-1])
    return np.linalg.norm(np.gradient(eased(points, 0.02, rate), axis=0), axis=-1) * rate


def runs(mask: Mask) -> list[tuple[int, int]]:
    """Return the first frame of each true stretch, and the frame after its last."""
    edges = np.flatnonzero(np.diff(np.r_[False, mask, False])).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def treads(body: Body, joints: Joints) -> Array:
    """Return the positions of heels and balls, as (frame, side, heel or ball, 3)."""
    marks = [[joints.point(*body.landmarks[f"{side}_{each}"]) for each in ("heel", "ball")] for side in SIDES]
    return np.moveaxis(np.array(marks), 2, 0)


def under_trunk(joints: Joints) -> Array:
    """Return the height of the underside of the trunk and head on each frame."""
    return np.min([joints.point(name)[:, 2] for name in ("pelvis", "spine3", "head")], axis=0) - TRUNK_DEPTH


def _floor(heights: Array, slow: Mask, standing: Mask, rate: float) -> Array:
    """Return the floor's height on each frame, from where the lower foot rests or rebounds.

    Above the usual level, only a stretched leg shows that.
    """
    lowest = heights.min(axis=1)
    resting = np.where(slow, heights, np.inf).min(axis=1) < lowest + ON_FLOOR
    span = round(LONGEST_FLIGHT * rate) | 1
    resting |= (lowest == minimum_filter1d(lowest, span)) & ~maximum_filter1d(resting, span)
    level = np.percentile(lowest[resting], 10, method="lower")
    known = np.flatnonzero(resting & (np.abs(lowest - level) < np.where(standing, MOST_DRIFT, ON_FLOOR)))
    return gaussian_filter1d(
        np.interp(np.arange(len(lowest)), known, lowest[known]), 0.1 * rate, mode="nearest"
    )


def find_contacts(body: Body, joints: Joints, rate: float) -> FootContacts:
    """Return the foot contacts of a motion, by thresholds on each foot's speed, height and roll."""
    points = treads(body, joints)
    heights = points[..., 2].min(axis=2)
    lifted = points[..., 2] > heights[..., None] + 0.04
    speed = np.where(lifted, np.inf, speeds(points, rate)).min(axis=2)
    hurry = eased(speeds(joints.point("pelvis")[:, :2], rate), 0.15, rate)[:, None] * PER_BODY_SPEED
    bearing = (speed == speed.min(axis=1, keepdims=True)) & (
        heights < heights.min(axis=1, keepdims=True) + 0.01
    )
    slow = speed < hurry + np.where(bearing, SKATING, STILL)

    standing = joints.point("pelvis")[:, 2] - heights.min(axis=1) > 0.93 * body.leg
    floor = _floor(heights, slow, standing, rate)
    floor = np.minimum(floor, under_trunk(joints))  # someone who lies may never put a foot down
    rolls = np.stack(
        [rotations.rotate(joints.rotation(f"{s}_ankle"), (0, 1, 0))[:, 2] for s in SIDES], axis=1
    )
    down = slow & (heights < floor[:, None] + ON_FLOOR) & (np.abs(rolls) < np.sin(ON_EDGE))
    width = max(round(SHORTEST * rate), 1)
    span, padded = np.ones((width, 1), dtype=bool), np.pad(down, ((2 * width,) * 2, (0, 0)), mode="edge")
    return FootContacts(binary_opening(binary_closing(padded, span), span)[2 * width : -2 * width], floor)
