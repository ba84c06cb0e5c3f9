"""Keeps an arm that has nothing to do clear of the thighs and of things: out, in, up or back."""

import numpy as np

from ahmss_algorithms import rest
from ahmss_algorithms.curves import TABLE_RATE, smooth_ceiling, smoothed
from ahmss_algorithms.reaching.arm_fit import arm_slots
from ahmss_algorithms.surroundings import Surroundings
from ahmss_core import kinematics, rotations
from ahmss_core.arrays import Array
from ahmss_core.body import Body
from ahmss_core.skeleton import OUTWARD, SIDES, Side

GAP = 0.022
EVERY = 4  # rows of the table between two looks
EASE_SECONDS = 0.27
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
        (0.35, 0.0, 0, 14, 0, 6),
        (0.5, 0.0, 1, 20, 0, -30),
        (0.45, 0.2, 0, 0, -6, -32),
        (0.7, 0.0, 2, 10, -8, -68),
        (0.6, 0.0, -5, -16, -34, -28),
        (0.9, 0.0, -3, -12, -52, -70),
        (1.2, 0.0, -3, -2, -30, -112),
    ]
)


def give_way(body: Body, times: Array, postures: Array, knees: Array, surroundings: Surroundings) -> None:
    """Change the arms of standing postures in place. `knees` is (time, side, 3)."""
    rows = np.arange(0, len(times), EVERY)
    joints = kinematics.forward(body, postures[rows], fingers=False)
    for index, side in enumerate(SIDES):
        slots = arm_slots(side)[:6]
        easy, swing = rest.standing(body)[slots], postures[:, slots] - rest.standing(body)[slots]
        extras = np.zeros((len(WAYS), 6))
        extras[:, [0, 1, 2, 4]] = np.radians(WAYS[:, 2:]) * (OUTWARD[side], 1, OUTWARD[side], 1)
        scene = body, side, times[rows], joints, knees[rows, index], surroundings
        trouble = _depths(*scene, np.arange(len(rows)), (easy + swing[rows])[:, None])[:, 0] > 0.0
        if not trouble.any():
            continue
        window = round(EASE_SECONDS * TABLE_RATE / EVERY)
        near = np.flatnonzero(_widened(trouble, 3 * window))
        costs = np.tile(WAYS[:, 0], (len(rows), 1))
        costs[near] += 60.0 * _depths(*scene, near, easy + swing[rows[near], None] * WAYS[:, 1:2] + extras)
        # A way must be clear for as long as the arm takes to ease into it and out again.
        chosen = np.eye(len(WAYS))[_cheapest_sequence(_widened(costs, window))]
        shares = smoothed(np.repeat(chosen, EVERY, axis=0)[: len(times)], EASE_SECONDS * TABLE_RATE)
        angles = easy + swing * (shares @ WAYS[:, 1:2]) + shares @ extras
        # Between two ways the hand may still brush the thigh; bending the elbow lifts it off.
        brushing = np.maximum(_depths(*scene, np.arange(len(rows)), angles[rows, None])[:, 0] - GAP / 2, 0.0)
        angles[:, 4] -= smooth_ceiling(
            np.repeat(np.minimum(9.0 * brushing, 0.5), EVERY)[: len(times)], 3 * EVERY
        )
        postures[:, slots] = angles


def _widened(values: Array, reach: int) -> Array:
    padded = np.pad(values, [(reach, reach)] + [(0, 0)] * (values.ndim - 1), mode="edge")
    return np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1, axis=0).max(axis=-1)


def _cheapest_sequence(costs: Array) -> list[int]:
    switching = SWITCH_COST * np.linalg.norm(WAYS[:, None, 2:] - WAYS[:, 2:], axis=-1) / 10.0
    total, before = costs[0], []
    for row in costs[1:]:
        options = total[:, None] + switching
        before.append(options.argmin(axis=0))
        total = options.min(axis=0) + row
    sequence = [int(total.argmin())]
    for choices in reversed(before):
        sequence.append(int(choices[sequence[-1]]))
    return sequence[::-1]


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
            (0.0, 0.0, -0.33 * wrist, 0.019),
            (0.0, 0.0, -0.67 * wrist, 0.018),
            (0.0, 0.0, -wrist - 0.01, 0.016),
            (0.0, 0.004 * inward, -wrist - 0.05, 0.018),
            (0.022, 0.022 * inward, -wrist - 0.06, 0.007),
            (-0.004, 0.028 * inward, -wrist - 0.088, 0.012),
        ]
    )
    points = elbow[:, :, None] + rotations.rotate(fore[:, :, None], spheres[:, :3])
    gaps = surroundings.gaps(times[rows], points, 0.1)
    hip, waist = (joints.point(name)[rows, None, None] for name in (f"{side}_hip", "spine2"))
    for start, end, radius in (
        (hip, knees[rows, None, None], body.radii["left_thigh"]),
        ((hip + joints.point("pelvis")[rows, None, None]) / 2, waist, body.radii["pelvis"] - 0.008),
    ):
        share = np.clip(
            ((points - start) * (end - start)).sum(axis=-1) / ((end - start) ** 2).sum(axis=-1), 0.0, 1.0
        )
        gaps = np.minimum(
            gaps,
            np.linalg.norm(points - start - share[..., None] * (end - start), axis=-1) - radius + GAP / 3,
        )
    return np.maximum(GAP + spheres[:, 3] - gaps, 0.0).max(axis=-1)
