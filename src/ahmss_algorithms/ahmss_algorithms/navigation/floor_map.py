"""Maps the floor for one body: where it fits, and the shortest way between two spots."""

from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray

from ahmss_algorithms.navigation.outlines import covered
from ahmss_algorithms.navigation.visibility_graph import VisibilityGraph
from ahmss_algorithms.postures.rest import shoulder_half_width
from ahmss_core.body.model import Body
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math.arrays import Array

WORLD = shapely.box(-2e4, -2e4, 2e4, 2e4)
ANKLE_DEEP = 0.02  # metres; what is lower can be walked over
ARM_ROOM = 0.066  # beside each shoulder, as a share of stature
STEP_OUT = 0.36  # metres by which a place may lie inside the margin around things
HEADROOM = 0.03  # metres
SIDEWAYS = 0.55  # the share of the margin that a body needs when it goes sideways


class FloorMap:
    """Holds the configuration space of a body as a disc: the `solid` outlines, grown by its `margin`."""

    def __init__(self, obstacles: Obstacles, body: Body, start: Array) -> None:
        """Map as `free` the part of the floor that can be walked to from `start`."""
        self.margin = shoulder_half_width(body) + ARM_ROOM * body.height
        self.solid = covered(obstacles, ANKLE_DEEP, body.height + HEADROOM)
        regions = shapely.get_parts(WORLD - self.solid.buffer(self.margin, quad_segs=2))
        shapely.prepare(self.solid)
        exit_ = shapely.points(self._way_out(start[:2], shapely.multipolygons(regions)))
        self.free = regions[shapely.distance(regions, exit_).argmin()]
        shapely.prepare(self.free)

    def reaches(self, spots: Array, within: float = STEP_OUT) -> NDArray[np.bool_]:
        """Return whether each spot (..., 2) is free, or a straight step of `within` from free floor."""
        points = shapely.points(spots[..., :2].reshape(-1, 2))
        near = shapely.dwithin(self.free, points, within)
        near[near] = self._passable(shapely.shortest_line(points[near], self.free))
        return near.reshape(spots.shape[:-1])

    def clearance(self, spots: Array, up_to: float | None = None) -> Array:
        """Return each spot's distance from things. With `up_to`, it is quicker, and exact only below that."""
        solid, flat = self.solid, spots[..., :2].reshape(-1, 2)
        if up_to is not None:
            solid = shapely.clip_by_rect(solid, *(flat.min(axis=0) - up_to), *(flat.max(axis=0) + up_to))
        return np.nan_to_num(shapely.distance(solid, shapely.points(spots[..., :2])), nan=1e3)

    def route(self, start: Array, goal: Array) -> Array:
        """Return the corners (n, 2) of the shortest way between two spots that the map `reaches`."""
        ends = np.array([self._way_out(spot[:2], self.free) for spot in (start, goal)])
        return np.array([start[:2], *self._graph.shortest_way(*ends), goal[:2]])

    def edges_near(self, points: Array, distance: float) -> tuple[NDArray[np.intp], Array]:
        """Return pairs of a point's index and a side (2, 2) of a thing that may be within that distance."""
        edges, tree = self._edges
        point, edge = tree.query(shapely.box(*(points - distance).T, *(points + distance).T))
        return point, edges[edge]

    def _passable(self, lines: NDArray[np.object_]) -> NDArray[np.bool_]:
        """Return whether each line within the margin keeps as clear of things as a body sideways."""
        at_start = shapely.distance(self.solid, shapely.get_point(lines, 0))
        return ~(shapely.distance(self.solid, lines) < np.minimum(at_start - 0.01, SIDEWAYS * self.margin))

    def _way_out(self, spot: Array, free: shapely.Geometry) -> Array:
        """Return the nearest free spot that can be got to in a straight line."""
        point = shapely.points(spot[None])
        line = shapely.shortest_line(point, free)
        if not self._passable(line)[0]:
            rim = shapely.segmentize(
                shapely.intersection(shapely.boundary(free), shapely.buffer(point[0], 2.0)), 0.05
            )
            lines = shapely.shortest_line(point, shapely.points(shapely.get_coordinates(rim)))
            lines = lines[self._passable(lines)]
            line = lines[[shapely.length(lines).argmin()]] if len(lines) else line
        return shapely.get_coordinates(line)[1]

    @cached_property
    def _edges(self) -> tuple[Array, shapely.STRtree]:
        rings = shapely.get_rings(shapely.get_parts(self.solid.simplify(2e-3)))
        spots, ring = shapely.get_coordinates(rings, return_index=True)
        edges = np.stack([spots[:-1], spots[1:]], axis=1)[ring[:-1] == ring[1:]]
        return edges, shapely.STRtree(shapely.linestrings(edges))

    @cached_property
    def _graph(self) -> VisibilityGraph:
        return VisibilityGraph(self.free)
