"""Ends a walk with the feet where the work that follows wants them."""

import numpy as np

from ahmss_algorithms.locomotion.step_rows import FOOT, FOOTPRINT, LANDING
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import direction, wrapped

NEAR_ENOUGH = 0.008, 0.03  # metres and radians within which a foot that takes no step is left where it is
MOST_LENGTHENED = 0.1  # metres; a foot that would stride further ahead of the other takes one more step
BOTH_DOWN, SWING = 0.12, 0.34  # seconds before a step on the spot, and of that step


def ending_on(start: Array, steps: Array, wanted: Array, earliest: float) -> Array:
    """Return rows of steps from footprints `start`, with each foot's last one on its `wanted` footprint.

    A foot that had no step to take gets one, which lifts no sooner than `earliest`.
    """
    steps, misses, last = steps.copy(), wanted - start, len(steps) - 1
    for foot in np.argsort(-np.linalg.norm(misses[:, :2], axis=1).round(3), kind="stable").tolist():
        own = np.flatnonzero(steps[:, FOOT] == foot)
        x, y, yaw = steps[own[-1], FOOTPRINT] if len(own) else start[foot]
        turn = float(wrapped(wanted[foot, 2] - yaw))
        footprint = np.r_[wanted[foot, :2], yaw + turn]
        further = (footprint[:2] - (x, y)) @ direction(yaw)
        if len(own) and (further < MOST_LENGTHENED or own[-1] == last):
            steps[own[-1], FOOTPRINT] = footprint
        elif np.hypot(*(footprint[:2] - (x, y))) > NEAR_ENOUGH[0] or abs(turn) > NEAR_ENOUGH[1]:
            lift = steps[-1, LANDING] + BOTH_DOWN if len(steps) else earliest
            steps = np.vstack([steps, np.r_[foot, lift, lift + SWING, footprint]])
    return steps
