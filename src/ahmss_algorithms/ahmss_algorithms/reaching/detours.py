"""The arc that takes a hand, and what it carries, around things on its way to or from a target."""

from itertools import product

import numpy as np

from ahmss_core import rotations
from ahmss_core.arrays import Array
from ahmss_core.body import Body
from ahmss_core.obstacles import Obstacles
from ahmss_core.skeleton import OUTWARD, Side

GAP = 0.045
# Metres up, back along the fingers, and off the palm.
ARCS = np.array(list(product((0.0, 0.04, 0.09, 0.15, 0.22, 0.3), (0.0, 0.05, 0.12, 0.2), (0.0, 0.04))))
EASY_ARC = {False: (0.04, 0.05, 0.04), True: (0.04, 0.0, 0.0)}  # by whether the hand is full


def hand_probes(body: Body, side: Side, *, full: bool) -> Array:
    """Points of the wrist's frame that stand for the hand, and for something about as big as a cup."""
    inward = -OUTWARD[side]
    points = [(0.0, 0.0, 0.03), (0.0, 0.0, 0.0), (0.0, 0.0, -0.05), (0.0, 0.012 * inward, -0.09)]
    if full:
        points += [
            (0.028, 0.03 * inward, -0.058),
            (-0.033, 0.03 * inward, -0.034),
            (-0.025, 0.03 * inward, -0.06),
        ]
    else:
        points += [(0.01, 0.04 * inward, -0.035)]
    return np.array(points) * body.height


def bump(weights: Array) -> Array:
    return 4.0 * weights * (1.0 - weights)


def best_arc(
    body: Body, side: Side, path: Array, weights: Array, obstacles: Obstacles, *, full: bool
) -> Array:
    """The world offset, at its fullest, for a wrist path (time, 7) that goes with the fade's weights."""
    at_target = path[weights.argmax(), 3:]
    back = rotations.rotate(at_target, (0.0, 0.0, 1.0)) * (1.0, 1.0, 0.0)
    axes = np.array([(0.0, 0.0, 1.0), back, rotations.rotate(at_target, (0.0, OUTWARD[side], 0.0))])
    arcs = ARCS @ axes
    points = path[:, None, :3] + rotations.rotate(path[:, None, 3:], hand_probes(body, side, full=full))
    gaps = obstacles.distance(points + (arcs[:, None] * bump(weights)[:, None])[:, :, None], 0.1)
    # Near either end the hand may be as close to things as it is at that end.
    ends = gaps[0, [weights.argmin(), weights.argmax()]]
    wanted = np.minimum(
        GAP, np.minimum(ends[0] + 0.12 * weights[:, None], ends[1] + 0.12 * (1 - weights)[:, None])
    )
    shortfall = np.maximum(wanted - gaps, 0.0).max(axis=(1, 2))
    return arcs[(25.0 * shortfall + np.linalg.norm(ARCS - EASY_ARC[full], axis=1)).argmin()]
