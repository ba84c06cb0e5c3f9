"""The floor as one body sees it: where it fits, and the shortest way between two spots."""

from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.sparse.csgraph import dijkstra

from ahmss_algorithms.rest import shoulder_half_width
from ahmss_core.arrays import Array
from ahmss_core.body import Body
from ahmss_core.obstacles import Obstacles

WORLD = shapely.box(-2e4, -2e4, 2e4, 2e4)
ANKLE_DEEP = 0.02  # what is lower than this can be walked over
ARM_ROOM = 0.066  # beside each shoulder, as a share of stature
STEP_OUT = 0.36  # how far a place may lie inside the margin around things


def merged(outlines: Array) -> shapely.Geometry:
    """On a fixed grid, since edges that almost coincide can defeat floating point."""
    return shapely.set_precision(shapely.union_all(outlines, grid_size=1e-7), 0.0)


class FloorMap:
    def __init__(self, obstacles: Obstacles, body: Body, start: Array) -> None:
        """Covers the part of the floor that can be walked to from `start`."""
        self.margin = shoulder_half_width(body) + ARM_ROOM * body.height
        self.solid = merged(obstacles.outlines(ANKLE_DEEP, body.height + 0.03))
        regions = shapely.get_parts(WORLD - self.solid.buffer(self.margin, quad_segs=2))
        shapely.prepare(self.solid)
        exit_ = shapely.points(self._way_out(start[:2], shapely.multipolygons(regions)))
        self.free = regions[shapely.distance(regions, exit_).argmin()]
        self._loose = self.free.buffer(1e-3, join_style="mitre")
        shapely.prepare([self.free, self._loose])

    def reaches(self, spots: Array, within: float = STEP_OUT) -> NDArray[np.bool_]:
        points = shapely.points(spots[..., :2].reshape(-1, 2))
        near = shapely.dwithin(self.free, points, within)
        near[near] = self._passable(shapely.shortest_line(points[near], self.free))
        return near.reshape(spots.shape[:-1])

    def clearance(self, spots: Array) -> Array:
        return np.nan_to_num(shapely.distance(self.solid, shapely.points(spots[..., :2])), nan=1e3)

    def route(self, start: Array, goal: Array) -> Array:
        """The corners (n, 2) of the shortest way between two spots that the map `reaches`."""
        ends = np.array([self._way_out(spot[:2], self.free) for spot in (start, goal)])
        if self._sees(ends[:1], ends[1:])[0]:
            return np.array([start[:2], *ends, goal[:2]])
        corners, graph = self._graph
        graph = np.pad(graph, (0, 2))
        for row, end in zip((-2, -1), ends, strict=True):
            seen = self._sees(np.broadcast_to(end, corners.shape), corners)
            graph[row, :-2] = np.where(seen, np.linalg.norm(corners - end, axis=1) + 1e-6, 0.0)
        _, before = dijkstra(graph, directed=False, indices=len(corners), return_predecessors=True)
        nodes, way = np.vstack([corners, ends]), [len(corners) + 1]
        while way[-1] != len(corners):
            way.append(before[way[-1]])
        return np.array([start[:2], *nodes[way[::-1]], goal[:2]])

    def edges_near(self, points: Array, distance: float) -> Array:
        """(edge, 2, 2): the sides of things, within a distance of the points' bounding box."""
        edges = self._edges
        low, high = points.min(axis=0) - distance, points.max(axis=0) + distance
        return edges[((edges.max(axis=1) > low) & (edges.min(axis=1) < high)).all(axis=1)]

    def _passable(self, lines: NDArray[np.object_]) -> NDArray[np.bool_]:
        """For lines within the margin around things: whether they keep as clear as a body sideways."""
        at_start = shapely.distance(self.solid, shapely.get_point(lines, 0))
        return ~(shapely.distance(self.solid, lines) < np.minimum(at_start - 0.01, 0.55 * self.margin))

    def _way_out(self, spot: Array, free: shapely.Geometry) -> Array:
        """The nearest free spot that can be got to in a straight line."""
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

    def _sees(self, starts: Array, ends: Array) -> NDArray[np.bool_]:
        return shapely.covers(self._loose, shapely.linestrings(np.stack([starts, ends], axis=1)))

    @cached_property
    def _edges(self) -> Array:
        rings = [
            shapely.get_coordinates(ring)
            for ring in shapely.get_rings(shapely.get_parts(self.solid.simplify(2e-3)))
        ]
        return np.concatenate(
            [np.zeros((0, 2, 2)), *(np.stack([ring[:-1], ring[1:]], axis=1) for ring in rings)]
        )

    @cached_property
    def _graph(self) -> tuple[Array, Array]:
        """The corners that a way can bend round, and the lengths of the clear tangents between them."""
        rings = shapely.get_rings(shapely.geometry.polygon.orient(self.free))
        loops = [shapely.get_coordinates(ring)[:-1] for ring in rings]
        corners = np.concatenate(loops)
        behind, ahead = (
            np.concatenate([np.roll(loop, by, axis=0) - loop for loop in loops]) for by in (1, -1)
        )
        jutting = _cross(behind, ahead) > 0
        corners, behind, ahead = corners[jutting], behind[jutting], ahead[jutting]
        lines = corners[None] - corners[:, None]
        grazes = _cross(lines, behind[:, None]) * _cross(lines, ahead[:, None]) > -1e-9
        first, second = np.nonzero(np.triu(grazes & grazes.T, 1))
        clear = self._sees(corners[first], corners[second])
        graph = np.zeros(grazes.shape)
        graph[first[clear], second[clear]] = np.linalg.norm(lines[first[clear], second[clear]], axis=1) + 1e-6
        return corners, graph


def _cross(a: Array, b: Array) -> Array:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
