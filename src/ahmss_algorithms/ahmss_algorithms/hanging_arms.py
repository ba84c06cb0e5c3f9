"""Keeps an arm that has nothing to do clear of the thighs and of things: out, in, up or back."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ahmss_algorithms import rest
from ahmss_algorithms.reaching.arm_fit import arm_slots
from ahmss_algorithms.sequences import cheapest_sequence
from ahmss_algorithms.surroundings import Surroundings
from ahmss_core import kinematics, rotations
from ahmss_core.arrays import Array
from ahmss_core.body import Body
from ahmss_core.curves import TABLE_RATE, smoothed
from ahmss_core.planar import from_segment
from ahmss_core.skeleton import OUTWARD, SIDES, Side

GAP = 0.027
EVERY = 3  # rows of the table between two looks
SWITCH_COST = 0.35
# What a left arm can do: its cost, how much of its swing it keeps, degrees added to the shoulder's
# three angles, and degrees added to the elbow's.
WAYS = np.array(
    [
        (0.0, 1.0, 0, 0, 0, 0),
        (0.1, 1.0, 4, 0, 0, 0),
        (0.2, 1.0, 8, 0, 3, -4),
        (0.35, 0.8, 13, 0, 6, -8),
        (0.6, 0.6, 19, 0, 8, -12),
        (0.2, 0.0, -2, 0, 0, 0),
        (0.35, 0.0, 2, 16, 0, 6),
        (0.5, 0.0, 1, 20, 0, -30),
        (0.45, 0.2, 0, 0, -6, -32),
        (0.7, 0.0, 2, 10, -8, -68),
        (0.6, 0.0, -5, -16, -34, -28),
        (0.9, 0.0, -3, -12, -52, -70),
        (1.2, 0.0, -3, -2, -30, -112),
    ]
)
# Between two of those the hand may still brush something. These are then added.
TOUCH_UPS = np.array(
    [
        (0.0, 1.0, 0, 0, 0, 0),
        (0.1, 1.0, 4, 0, 0, 0),
        (0.25, 1.0, 9, 0, 0, -5),
        (0.2, 1.0, 2, 0, 6, -22),
        (0.4, 1.0, 3, -6, 6, -42),
        (0.4, 1.0, 0, -18, 0, -22),
        (0.25, 1.0, 0, 14, 0, 0),
        (0.3, 1.0, -4, -8, -24, -12),
    ]
)


def give_way(
    body: Body,
    times: Array,
    postures: Array,
    knees: Array,
    surroundings: Surroundings,
    sides: Sequence[Side] = SIDES,
) -> None:
    """Change the arms of standing postures in place. `knees` is (time, side, 3), for those sides."""
    rows = np.arange(0, len(times), EVERY)
    joints = kinematics.forward(body, postures[rows], fingers=False)
    for index, side in enumerate(sides):
        slots = arm_slots(side)[:6]
        easy = rest.standing(body)[slots]
        depths = partial(_depths, body, side, times[rows], joints, knees[rows, index], surroundings)
        for ways, seconds, slack in (
            (WAYS, 0.27, 0.0),
            (TOUCH_UPS, 0.2, 0.6 * GAP),
            (TOUCH_UPS, 0.15, 0.85 * GAP),
        ):
            swing, window = postures[:, slots] - easy, round(seconds * TABLE_RATE / EVERY)
            trouble = depths(np.arange(len(rows)), postures[rows, None][..., slots])[:, 0] > slack
            if not trouble.any():
                break
            extras = np.zeros((len(ways), 6))
            extras[:, [0, 1, 2, 4]] = np.radians(ways[:, 2:]) * (OUTWARD[side], 1, OUTWARD[side], 1)
            near = np.flatnonzero(_widened(trouble, 3 * window))
            deep = depths(near, easy + swing[rows[near], None] * ways[:, 1:2] + extras)
            costs = np.tile(ways[:, 0], (len(rows), 1))
            costs[near] += 40.0 * np.maximum(deep - slack, 0.0) + 200.0 * np.maximum(deep - GAP, 0.0)
            # A way must be clear for as long as the arm takes to ease into it and out again.
            switching = SWITCH_COST * np.linalg.norm(ways[:, None, 2:] - ways[:, 2:], axis=-1) / 10.0
            chosen = np.eye(len(ways))[cheapest_sequence(_widened(costs, window), switching)]
            shares = smoothed(np.repeat(chosen, EVERY, axis=0)[: len(times)], seconds * TABLE_RATE)
            postures[:, slots] = easy + swing * (shares @ ways[:, 1:2]) + shares @ extras


def _widened(values: Array, reach: int) -> Array:
    padded = np.pad(values, [(reach, reach)] + [(0, 0)] * (values.ndim - 1), mode="edge")
    return np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1, axis=0).max(axis=-1)


def _depths(
    body: Body,
    side: Side,
    times: Array,
    joints: kinematics.Joints,
    knees: Array,
    surroundings: Surroundings,
    rows: Array,
    angles: Array,
) -> Array:
    """How far (row, way) the arm comes within GAP of anything, with angles (row, way, 6)."""
    upper = rotations.multiply(
        joints.rotation(f"{side}_collar")[rows, None], rotations.from_swing_twist(angles[..., :3])
    )
    fore = rotations.multiply(upper, rotations.from_swing_twist(angles[..., 3:]))
    elbow = joints.point(f"{side}_shoulder")[rows, None] + rotations.rotate(
        upper, (0.0, 0.0, -body.upper_arm)
    )
    inward, height, wrist = -OUTWARD[side], body.height, body.forearm / body.height
    spheres = height * np.array(
        [
            (0.0, 0.0, 0.0, 0.023),
            *((0.0, 0.0, -share * wrist, 0.019) for share in (0.2, 0.4, 0.6, 0.8)),
            (0.0, 0.0, -wrist - 0.03, 0.016),
            (0.0, 0.0, -wrist - 0.01, 0.016),
            (0.0, 0.004 * inward, -wrist - 0.05, 0.018),
            (0.022, 0.022 * inward, -wrist - 0.06, 0.007),
            (-0.004, 0.028 * inward, -wrist - 0.088, 0.012),
        ]
    )
    points = elbow[:, :, None] + rotations.rotate(fore[:, :, None], spheres[:, :3])
    gaps = surroundings.gaps(times[rows], points, 0.1)
    biceps = (2 * elbow + joints.point(f"{side}_shoulder")[rows, None]) / 3
    gaps[..., 0] = np.minimum(gaps[..., 0], surroundings.gaps(times[rows], biceps, 0.1))
    hip, waist = (joints.point(name)[rows, None, None] for name in (f"{side}_hip", "spine2"))
    for start, end, radius in (
        (hip, knees[rows, None, None], body.radii["left_thigh"]),
        (knees[rows, None, None], knees[rows, None, None] * (1.0, 1.0, 0.5), body.radii["left_shank"]),
        ((hip + joints.point("pelvis")[rows, None, None]) / 2, waist, body.radii["pelvis"] - 0.008),
    ):
        gaps = np.minimum(gaps, from_segment(points, start, end) - radius + GAP / 2.5)
    return np.maximum(GAP + spheres[:, 3] - gaps, 0.0).max(axis=-1)
