"""This module takes a seated person's arm from the lap round whatever is over it, such as a table's edge."""

import numpy as np

from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.arm_fit import arm_slots
from ahmss_core.body import kinematics
from ahmss_core.body.model import Body
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import from_segment
from ahmss_core.skeleton import OUTWARD, Side

# A detour is three offsets to the arm's angles: early in the rise, late in it, and once the arm is up.
# These are their ranges for a left arm, in degrees: the shoulder's out, back and twist, and the elbow's bend.
LEAST = np.radians([[0, 0, -50, 0, -90], [0, -60, -50, 0, -90], [0, -40, 0, 0, 0]])
MOST = np.radians([[90, 120, 90, 0, 40], [90, 120, 90, 0, 40], [0, 0, 0, 0, 0]])
PRIOR_COSTS = np.array(
    [[1e-4], [1e-4], [1e-3]]
)  # squared metres of penetration that a squared radian is worth
CLEARANCE, SEARCH_RADIUS = 0.015, 0.1  # metres to keep from obstacles, and within which they are measured
TRUNK_ROOM = 0.075  # share of stature to keep from the spine, which leaves room for the thumb
RISES = np.linspace(0.05, 1.0, 20)  # shares of the rise, at which the arm is tested
ROUNDS, SAMPLES, ELITE = 14, 48, 6


def detoured(lap: Array, raised: Array, side: Side, detour: Array, rise: Array) -> Array:
    """Return postures (..., rise, size) from `lap` at 0 to `raised` at 1, along a cubic Bézier curve."""
    weights = np.column_stack([3 * rise * (1 - rise) ** 2, 3 * rise**2 * (1 - rise), rise**3])
    offsets = np.zeros((*detour.shape[:-2], len(rise), len(lap)))
    offsets[..., arm_slots(side)[:5]] = weights @ detour * (OUTWARD[side], 1.0, OUTWARD[side], 1.0, 1.0)
    return lap + rise[:, None] * (raised - lap) + offsets


def find_detour(body: Body, lap: Array, raised: Array, side: Side, obstacles: Obstacles) -> Array | None:
    """Return the detour (3, 5) of least penetration, or None if the direct way is clear.

    Both postures are placed in the world. The search is by the cross-entropy method, with a fixed seed.
    """

    hip, knee = (kinematics.forward(body, lap).point(f"{side}_{joint}") for joint in ("hip", "knee"))

    def penetrations(detours: Array, *, with_body: bool = True) -> Array:
        postures = np.clip(detoured(lap, raised, side, detours, RISES), body.lower, body.upper)
        joints = kinematics.forward(body, postures, fingers=False)
        tip = joints.point(f"{side}_wrist", (0.0, 0.0, -rest.HAND_LENGTH * body.height))
        elbow, wrist = joints.point(f"{side}_elbow"), joints.point(f"{side}_wrist")
        points = np.concatenate([np.linspace(elbow, wrist, 4), np.linspace(wrist, tip, 4)[1:]])
        from_spine = np.linalg.norm((points - joints.point("spine2"))[..., :2], axis=-1)
        from_thigh = from_segment(points, hip, knee)
        own = np.minimum(from_spine - TRUNK_ROOM * body.height, from_thigh - body.radii["left_thigh"])
        gaps = np.minimum(obstacles.distance(points, SEARCH_RADIUS) - CLEARANCE, own if with_body else np.inf)
        return (np.maximum(body.radii["left_forearm"] - gaps, 0.0).max(axis=0) ** 2).sum(axis=-1)

    if not penetrations(np.zeros_like(LEAST), with_body=False):
        return None
    random, best, spread = np.random.default_rng(0), (LEAST + MOST)[None] / 2, (MOST - LEAST) / 2
    for _ in range(ROUNDS):
        tries = np.r_[
            best, random.normal(best.mean(axis=0), spread, (SAMPLES, *LEAST.shape)).clip(LEAST, MOST)
        ]
        best = tries[np.argsort(penetrations(tries) + (PRIOR_COSTS * tries**2).sum(axis=(1, 2)))[:ELITE]]
        spread = (spread + best.std(axis=0)) / 2
    return best[0]
