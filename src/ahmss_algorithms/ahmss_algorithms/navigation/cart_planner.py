"""Plans the path of someone with a cart in front, by hybrid A* over arcs and straights."""

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count, product

import numpy as np

from ahmss_algorithms.navigation.floor_map import FloorMap
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import turned

HOP = 0.25  # metres
TIGHTEST = 0.8  # the radius of the person's own path
CELL = np.array([0.14, 0.14, np.pi / 12])  # the search visits each such cell of x, y and heading once
BACKWARD, TURNING, CHANGE, REVERSAL = 2.5, 0.25, 0.08, 1.5  # costs, in metres forward
EAGER = 1.5  # over 1, it gives up the very shortest way for a quicker search
MOST_HOPS = 6000  # cells visited before the search gives up
CUSHION = 0.15  # metres from things, within which a hop costs more

LENGTHS, CURVATURES = np.array(list(product((HOP, -HOP), (0.0, 0.5, -0.5, 1.0, -1.0)))).T
_TURNS = LENGTHS * CURVATURES / TIGHTEST
HOPS = np.column_stack([LENGTHS * np.cos(_TURNS / 2), LENGTHS * np.sin(_TURNS / 2), _TURNS])
CUSHION_COST = 3.0  # metres forward, for each metre within the cushion


def plan_cart_path(
    floor: FloorMap, start: Array, discs: Array, remaining: Callable[[Array], Array]
) -> Array | None:
    """Return places (n, 3) from `start` to one where `remaining` is zero, or None if none are found.

    `discs` (n, 3) are the x, y and radius of circles that cover person and cart, seen from the person.
    `remaining` is the heuristic: the metres left to go from each of some places.
    """

    def gaps(places: Array) -> Array:
        spots = places[:, None, :2] + turned(discs[:, :2], places[:, None, 2])
        return floor.clearance(spots) - discs[:, 2]

    least = np.minimum(gaps(start[None]) - 1e-3, 0.03)  # it may start nearer to things than it would go
    order, seen = count(), set[tuple[float, ...]]()
    frontier: list[tuple[float, int, float, int, tuple[Array, ...]]] = [(0.0, next(order), 0.0, 0, (start,))]
    while frontier and len(seen) < MOST_HOPS:
        estimate, _, cost, last, way = heappop(frontier)
        here = way[-1]
        if estimate == cost and len(way) > 1:
            return np.array(way)
        if (cell := tuple(np.floor(np.r_[here[:2], here[2] % (2 * np.pi)] / CELL).tolist())) in seen:
            continue
        seen.add(cell)
        places = here + np.column_stack([turned(HOPS[:, :2], here[2]), HOPS[:, 2]])
        room = gaps(places)
        costs = cost + HOP * (np.where(LENGTHS > 0, 1.0, BACKWARD) + TURNING * np.abs(CURVATURES))
        costs += CHANGE * np.abs(CURVATURES - CURVATURES[last]) + REVERSAL * (LENGTHS[last] != LENGTHS) * (
            len(way) > 1
        )
        costs += CUSHION_COST * np.maximum(CUSHION - room.min(axis=1), 0.0)
        totals = costs + EAGER * remaining(places)
        for hop in np.flatnonzero((room > least).all(axis=1)).tolist():
            heappush(frontier, (totals[hop], next(order), costs[hop], hop, (*way, places[hop])))
    return None
