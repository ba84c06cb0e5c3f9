"""Finds the shortest way within a polygon, by A* along the tangents between its corners."""

from functools import cached_property
from heapq import heappop, heappush

import numpy as np
import shapely
from numpy.typing import NDArray

from ahmss_core.math.arrays import Array

FIRST_DETOUR, WIDENING = 1.5, 2.5  # metres, and the factor by which it grows until there is a way
HOP = 1e-6  # of two ways that are as long, the one with fewer corners wins


class VisibilityGraph:
    """Is a lazy visibility graph: sight is slow to test, so only lines that could be on the way are tried."""

    def __init__(self, free: shapely.Polygon) -> None:
        self._free, self._loose = free, free.buffer(1e-3, join_style="mitre")
        shapely.prepare(self._loose)

    def shortest_way(self, start: Array, goal: Array) -> Array:
        """Return the corners (n, 2) with both ends, from an ellipse that grows until it holds a way."""
        if self._sees(start, goal[None])[0]:
            return np.array([start, goal])
        ends = np.zeros((3, 2), dtype=complex)
        ends[0] = complex(*start), complex(*goal)
        corners = np.hstack([ends, self._jutting])
        through = np.abs(corners[0] - ends[0, 0]) + np.abs(corners[0] - ends[0, 1])
        detour = FIRST_DETOUR
        while detour < WIDENING * self._free.length:
            if way := self._search(corners[:, through < through[0] + detour], through[0] + detour):
                return _as_spots(np.array(way))
            detour *= WIDENING
        raise ValueError("there is no way between two spots of one floor")

    def _search(self, corners: NDArray[np.complex128], longest: float) -> list[complex] | None:
        """Return the way from the first corner to the second by A*, or None if none is short enough."""
        at, behind, ahead = corners
        spots, left = _as_spots(at), np.abs(at - at[1])
        behind, ahead = behind.conj(), ahead.conj()
        best, before = longest - left, np.zeros(len(at), dtype=int)
        best[0], queue = 0.0, [(0.0, 0.0, 0)]
        while queue:
            _, walked, here = heappop(queue)
            if here == 1:
                way = [1]
                while way[-1]:
                    way.append(before[way[-1]])
                return at[way[::-1]].tolist()
            if walked > best[here]:
                continue
            lines = at - at[here]
            totals = np.abs(lines) + (walked + HOP)
            grazes = (lines * behind[here]).imag * (lines * ahead[here]).imag > -1e-9
            found = np.flatnonzero(grazes & (totals < best))
            lines = lines[found]
            found = found[(lines * behind[found]).imag * (lines * ahead[found]).imag > -1e-9]
            if len(found):
                for there in found[self._sees(spots[here], spots[found])].tolist():
                    best[there], before[there] = totals[there], here
                    heappush(queue, (totals[there] + left[there], totals[there], there))
        return None

    def _sees(self, start: Array, ends: Array) -> NDArray[np.bool_]:
        lines = np.empty((len(ends), 2, 2))
        lines[:, 0], lines[:, 1] = start, ends
        return shapely.contains_properly(self._loose, shapely.linestrings(lines))

    @cached_property
    def _jutting(self) -> NDArray[np.complex128]:
        """These are the corners to turn round, and the edges behind and ahead (3, corner), as x + iy."""
        rings = shapely.get_rings(shapely.geometry.polygon.orient(self._free))
        spots, ring = shapely.get_coordinates(rings, return_index=True)
        at, same = spots @ (1.0, 1j), ring[1:] == ring[:-1]
        ahead, ring = np.diff(at)[same], ring[1:][same]
        previous = np.arange(len(ring)) - 1
        previous[np.diff(ring, prepend=-1) > 0] = np.flatnonzero(np.diff(ring, append=len(rings)))
        behind = -ahead[previous]
        return np.array([at[:-1][same], behind, ahead])[:, (behind.conj() * ahead).imag > 0]


def _as_spots(points: NDArray[np.complex128]) -> Array:
    return np.column_stack([points.real, points.imag])
