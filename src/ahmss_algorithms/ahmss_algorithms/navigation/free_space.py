"""Holds the part of the floor that a disc can get to, and finds the shortest ways within it."""

from functools import cached_property
from itertools import product

import numpy as np
import shapely
from numpy.typing import NDArray

from ahmss_algorithms.navigation.visibility_graph import VisibilityGraph
from ahmss_core.math.arrays import Array

WORLD = shapely.box(-2e4, -2e4, 2e4, 2e4)
FURTHEST_WAY_OUT = 2.0  # metres
LONGEST_SLOT = 0.45  # metres to its further end, within which a slot is left by either


def regions_outside(grown: shapely.Geometry) -> NDArray[np.object_]:
    """Return the connected parts of the floor that some grown outlines leave."""
    return np.asarray(shapely.get_parts(WORLD - grown))


class FreeSpace:
    """Is the one of some regions that a spot lies in, or can be left for by a straight step."""

    def __init__(self, solid: shapely.Geometry, regions: NDArray[np.object_], start: Array, least: float):
        """A step between a region and a spot outside it must keep `least` metres from what is `solid`."""
        self._solid, self._least = solid, least
        exit_ = shapely.points(self._way_out(start[:2], shapely.multipolygons(regions)))
        self.polygon = regions[shapely.distance(regions, exit_).argmin()]
        shapely.prepare(self.polygon)

    def reaches(self, spots: Array, within: float) -> NDArray[np.bool_]:
        """Return whether each spot (n, 2) is in it, or a straight step of `within` from it."""
        near = shapely.contains_xy(self.polygon, *spots.T)
        if not near.all():
            points = shapely.points(spots[outside := ~near])
            close = shapely.dwithin(self.polygon, points, within)
            close[close] = self._passable(shapely.shortest_line(points[close], self.polygon))
            near[outside] = close
        return np.asarray(near)

    def route(self, start: Array, goal: Array) -> Array:
        """Return the corners (n, 2) of the shortest way between two spots that it `reaches`."""
        ways = (
            np.array([start[:2], *self._graph.shortest_way(*ends), goal[:2]])
            for ends in product(self._ways_out(start[:2]), self._ways_out(goal[:2]))
        )
        return min(ways, key=lambda each: shapely.linestrings(each).length)

    def _ways_out(self, spot: Array) -> list[Array]:
        """Return the nearest free spot and, from a slot that is open at both ends, that at the other end."""
        nearest = self._way_out(spot, self.polygon)
        if np.allclose(nearest, spot):
            return [nearest]
        other = shapely.get_coordinates(
            shapely.shortest_line(shapely.points(2 * spot - nearest), self.polygon)
        )[1]
        line = shapely.linestrings([[spot, other]])
        is_opposite = (other - spot) @ (nearest - spot) < 0.0 and line[0].length < LONGEST_SLOT
        return [nearest, other] if is_opposite and self._passable(line)[0] else [nearest]

    def _passable(self, lines: NDArray[np.object_]) -> NDArray[np.bool_]:
        at_start = shapely.distance(self._solid, shapely.get_point(lines, 0))
        return ~(shapely.distance(self._solid, lines) < np.minimum(at_start - 0.01, self._least))

    def _way_out(self, spot: Array, free: shapely.Geometry) -> Array:
        """Return the nearest free spot that can be got to in a straight line."""
        point = shapely.points(spot[None])
        line = shapely.shortest_line(point, free)
        if not self._passable(line)[0]:
            near = shapely.intersection(shapely.boundary(free), shapely.buffer(point[0], FURTHEST_WAY_OUT))
            rim = shapely.get_coordinates(shapely.segmentize(near, 0.05))
            lines = shapely.shortest_line(point, shapely.points(rim))
            lines = lines[self._passable(lines)]
            line = lines[[shapely.length(lines).argmin()]] if len(lines) else line
        return shapely.get_coordinates(line)[1]

    @cached_property
    def _graph(self) -> VisibilityGraph:
        return VisibilityGraph(self.polygon)
