"""When each foot bears on the floor, judged from the motion alone."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import binary_closing, binary_opening, gaussian_filter1d

from ahmss_core.arrays import Array
from ahmss_core.body import Body
from ahmss_core.kinematics import Joints
from ahmss_core.skeleton import SIDES

Mask = NDArray[np.bool_]

STILL = 0.2  # m/s; a foot that is faster is moving, if the body is not
PER_BODY_SPEED = 0.22
SKATING = 0.55  # m/s; up to this, the foot that must be bearing the weight counts as still
NEAR_FLOOR, ON_FLOOR = 0.1, 0.03
SHORTEST = 0.045  # seconds on or off the floor


class Contacts(NamedTuple):
    down: Mask
    """(frame, side)."""
    floor: Array
    """Its height on each frame. That drifts a little in capture."""


def eased(values: Array, seconds: float, rate: float) -> Array:
    """A Gaussian average along the first axis, which keeps a slope at the ends."""
    reach = int(3 * seconds * rate + 1)
    padded = np.pad(values, [(reach, reach)] + [(0, 0)] * (values.ndim - 1), "reflect", reflect_type="odd")
    return gaussian_filter1d(padded, seconds * rate, axis=0)[reach:-reach]


def speeds(points: Array, rate: float) -> Array:
    if len(points) < 2:
        return np.zeros(points.shape[:-1])
    return np.linalg.norm(np.gradient(eased(points, 0.02, rate), axis=0), axis=-1) * rate


def runs(mask: Mask) -> list[tuple[int, int]]:
    """Where each stretch starts, and the frame after it."""
    edges = np.flatnonzero(np.diff(np.r_[False, mask, False])).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def treads(body: Body, joints: Joints) -> Array:
    """(frame, side, heel or ball, 3)."""
    marks = [[joints.point(*body.landmarks[f"{side}_{each}"]) for each in ("heel", "ball")] for side in SIDES]
    return np.moveaxis(np.array(marks), 2, 0)


def find_contacts(body: Body, joints: Joints, rate: float) -> Contacts:
    points = treads(body, joints)
    heights = points[..., 2].min(axis=2)
    lifted = points[..., 2] > heights[..., None] + 0.04
    speed = np.where(lifted, np.inf, speeds(points, rate)).min(axis=2)
    hurry = eased(speeds(joints.point("pelvis")[:, :2], rate), 0.15, rate)[:, None] * PER_BODY_SPEED
    bearing = (speed == speed.min(axis=1, keepdims=True)) & (
        heights < heights.min(axis=1, keepdims=True) + 0.01
    )
    slow = speed < hurry + np.where(bearing, SKATING, STILL)

    lowest = np.where(slow, heights, np.inf).min(axis=1)
    level = np.percentile(lowest[slow.any(axis=1)] if slow.any() else heights.min(axis=1), 10)
    known = np.flatnonzero(np.abs(lowest - level) < NEAR_FLOOR)
    floor = (
        np.interp(np.arange(len(points)), known, lowest[known]) if len(known) else np.full(len(points), level)
    )
    floor = gaussian_filter1d(floor, 0.1 * rate, mode="nearest")
    down = slow & (heights < floor[:, None] + ON_FLOOR)
    width = max(round(SHORTEST * rate), 1)
    span, padded = np.ones((width, 1), dtype=bool), np.pad(down, ((2 * width,) * 2, (0, 0)), mode="edge")
    return Contacts(binary_opening(binary_closing(padded, span), span)[2 * width : -2 * width], floor)
