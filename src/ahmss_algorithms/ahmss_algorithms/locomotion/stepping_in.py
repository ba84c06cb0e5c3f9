"""Makes the few brisk steps by which someone gets into a slot from beside it, as between chair and table."""

import numpy as np

from ahmss_algorithms.navigation.destinations import Destination
from ahmss_algorithms.navigation.floor_map import FloorMap
from ahmss_algorithms.navigation.path import arc_lengths
from ahmss_algorithms.navigation.path_timing import Move, eased
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import direction, turned, wrapped

FURTHEST = 1.2  # metres
MOST_TURN = np.radians(100)
BEHIND = 0.15  # metres behind a spot, where there is no room if it can only be come at from the side
SPEED, GET_GOING = 1.0, 0.35  # m/s, and seconds either way over which that changes
LATE_ASIDE = 7.0  # the higher this exponent, the further ahead the steps go before they go aside
WIDE = 0.14  # metres by which the curve first aims away from the slot, so that the inner knee gets past
CLOSEST = 0.6  # the share of the least margin by which a corner is cut, before the steps are cleared of it
SHARES = np.linspace(0.0, 1.0, 21)[:, None]


def step_in(floor: FloorMap, here: Array, goal: Destination, pace: float) -> Move | None:
    """Return a move that curves ahead and then aside, or None unless the goal is such a slot."""
    if goal.heading is None:
        return None
    ahead, aside = turned(goal.spot - here[:2], -goal.heading)
    turn, behind = float(wrapped(goal.heading - here[2])), goal.spot - BEHIND * direction(goal.heading)
    if ahead < 0.0 or abs(aside) < floor.least_margin or np.hypot(ahead, aside) > FURTHEST:
        return None
    if abs(turn) > MOST_TURN or floor.clearance(behind) > floor.least_margin:
        return None
    corner = here[:2] + turned((ahead, -np.copysign(WIDE, aside)), goal.heading)
    spots = corner + (here[:2] - corner) * (1.0 - SHARES) ** 2 + (goal.spot - corner) * SHARES**LATE_ASIDE
    if floor.clearance(spots, floor.margin).min() < CLOSEST * floor.least_margin:
        return None
    places = np.hstack([spots, here[2] + turn * SHARES])
    return eased(places, np.diff(arc_lengths(spots)) / (SPEED * pace), GET_GOING)
