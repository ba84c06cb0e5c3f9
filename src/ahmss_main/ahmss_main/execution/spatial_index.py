"""Finds the people near a place through a spatial hash of their ways, however large the crowd is.

The hash changes only at events and looks, so it gives the same answers at any rate.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count, product
from math import dist, floor, inf
from typing import NamedTuple

import numpy as np

from ahmss_core.geometry.traffic import Bounds
from ahmss_core.math.arrays import Array

CELL = 3.0  # metres
FURTHEST = 1e9  # metres; a box without bounds is cut off here
Cell = tuple[int, int]


class _Way(NamedTuple):
    rank: int
    times: Array
    spots: Array
    cells: set[Cell]

    def spots_from(self, time: float) -> Array:
        """Return the last spot that has been reached by a time, and all that are to come."""
        return self.spots[max(self.times.searchsorted(time, "right") - 1, 0) :]


class SpatialIndex:
    """Holds a way for each id: timed spots on the floor, the last of which is kept for ever.

    Distances are to those spots, and not to the lines between them.
    """

    def __init__(self) -> None:
        self._ways: dict[str, _Way] = {}
        self._cells: defaultdict[Cell, set[str]] = defaultdict(set)
        self._ranks = count()

    def put(self, id: str, times: Array, spots: Array) -> None:
        """Set or replace a way. `spots` has the shape (time, 2)."""
        rank = self._ways[id].rank if id in self._ways else next(self._ranks)
        self.remove(id)
        cells = {(x, y) for x, y in (spots // CELL).astype(int).tolist()}
        self._ways[id] = _Way(rank, times, spots, cells)
        for cell in cells:
            self._cells[cell].add(id)

    def remove(self, id: str) -> None:
        for cell in self._ways.pop(id).cells if id in self._ways else ():
            self._cells[cell].remove(id)
            if not self._cells[cell]:
                del self._cells[cell]

    def spot(self, id: str, time: float) -> tuple[float, float]:
        x, y = self._ways[id].spots_from(time)[0].tolist()
        return x, y

    def near(self, bounds: Bounds, metres: float, now: float) -> list[str]:
        """Return those who are or will be within some metres of a box, in the order of their first `put`."""
        low, high = np.array(bounds).reshape(2, 2)

        def comes_near(id: str) -> bool:
            spots = self._ways[id].spots_from(now)
            outside = spots - np.minimum(np.maximum(spots, low), high)
            return bool(np.hypot(*outside.T).min() <= metres)

        return self._in_order(filter(comes_near, self._passing(bounds, metres)))

    def nearest(self, id: str, most: int, now: float) -> list[str]:
        """Return the others who are nearest to someone at a time, with the nearest first."""
        here, metres = self.spot(id, now), CELL
        while True:
            others = self._in_order(self._passing((*here, *here), metres) - {id})
            apart = {other: dist(self.spot(other, now), here) for other in others}
            sure = inf if len(others) == len(self._ways) - 1 else metres
            found = sorted((other for other in others if apart[other] <= sure), key=apart.__getitem__)
            if len(found) >= most or sure == inf:
                return found[:most]
            metres *= 2

    def _passing(self, bounds: Bounds, metres: float) -> set[str]:
        """Return those whose way, at any time, enters a cell within some metres of a box."""
        across, along = (
            range(floor(max(low - metres, -FURTHEST) / CELL), floor(min(high + metres, FURTHEST) / CELL) + 1)
            for low, high in (bounds[::2], bounds[1::2])
        )
        cells: Iterable[Cell] = (
            product(across, along)
            if len(across) * len(along) < len(self._cells)
            else ((x, y) for x, y in self._cells if x in across and y in along)
        )
        return set().union(*(self._cells.get(cell, ()) for cell in cells))

    def _in_order(self, ids: Iterable[str]) -> list[str]:
        return sorted(ids, key=lambda id: self._ways[id].rank)
