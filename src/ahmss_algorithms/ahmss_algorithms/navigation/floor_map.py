"""Maps the floor for one body: where it fits, and the best way between two spots."""

from collections.abc import Collection
from copy import copy
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray

from ahmss_algorithms.navigation.free_space import FreeSpace, regions_outside
from ahmss_algorithms.navigation.outlines import covered
from ahmss_algorithms.postures.rest import shoulder_half_width
from ahmss_core.body.model import Body
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math.arrays import Array

ANKLE_DEEP = 0.02  # metres; a loose thing that is lower is stepped over, and a covering is wheeled over
ARM_ROOM = 0.066  # beside each shoulder, as a share of stature
STEP_OUT = 0.36  # metres by which a place may lie inside the margin around things
HEADROOM = 0.03  # metres
SIDEWAYS = 0.55  # the share of the margin that a step into it or out of it keeps from things
FOOT_ROOM, CHEST_ROOM = 0.05, 0.085  # metres beyond the foot's length and the chest's depth, to sidle
MODEST_DETOUR = 3.0  # metres that a person would rather walk than squeeze through somewhere
SPACING = 0.1  # metres between the spots at which a narrow way may be left for a wide one


def walking_margin(body: Body) -> float:
    """Return the metres that a body needs to either side to walk freely, and all round to turn."""
    return shoulder_half_width(body) + ARM_ROOM * body.height


def narrowest_way(body: Body) -> float:
    """Return the width, in metres, of the narrowest gap that a body can get through sideways."""
    heel, toe = (body.landmarks[f"left_{name}"].offset[0] for name in ("heel", "toe"))
    return max(body.offsets["left_foot"][0] + toe - heel + FOOT_ROOM, 2 * body.radii["chest"] + CHEST_ROOM)


class FloorMap:
    """Holds the configuration space of a body as a disc, at two sizes.

    The `solid` outlines are grown by the `margin` for a body that walks freely, and by the `least_margin` for
    one that sidles. The second is mapped only once the first falls short.
    """

    def __init__(self, obstacles: Obstacles, body: Body, start: Array, people: Collection[str] = ()) -> None:
        """Map what can be got to from `start`. Obstacles that are `people` get a wide berth."""
        self.margin = walking_margin(body)
        self.least_margin = narrowest_way(body) / 2
        is_person = np.isin(obstacles.owners, list(people))
        self.things, self._people = obstacles.selected(~is_person), obstacles.selected(is_person)
        self._start = start[:2]
        self.solid = covered(obstacles, ANKLE_DEEP, body.height + HEADROOM)
        shapely.prepare(self.solid)
        self._regions = regions_outside(self.solid.buffer(self.margin, quad_segs=2))
        self._wide = self._wide_around(self._start)

    def for_half_width(self, half_width: float) -> "FloorMap":
        """Return the map with another `least_margin`. With the `margin`, nobody sidles on it."""
        other = copy(self)
        other.least_margin = half_width
        for cached in ("free", "_starts_wide", "_narrow"):
            vars(other).pop(cached, None)
        return other

    @cached_property
    def free(self) -> shapely.Geometry:
        """This is all the floor with room to walk freely that can be got to, if only by sidling."""
        inside = shapely.contains(self._narrow.polygon, shapely.point_on_surface(self._regions))
        free = shapely.multipolygons(self._regions[inside]) if inside.any() else self._wide.polygon
        shapely.prepare(free)
        return free

    def reaches(self, spots: Array, within: float = STEP_OUT) -> NDArray[np.bool_]:
        """Return whether each spot (..., 2) can be got to. It may lie `within` metres inside the margin."""
        flat = spots[..., :2].reshape(-1, 2)
        near = self._wide.reaches(flat, within) & self._starts_wide
        if not near.all():
            near[~near] = self._narrow.reaches(flat[~near], within - self.margin + self.least_margin)
        return near.reshape(spots.shape[:-1])

    def clearance(self, spots: Array, up_to: float | None = None) -> Array:
        """Return each spot's distance from things. With `up_to`, it is quicker, and exact only below that."""
        solid, flat = self.solid, spots[..., :2].reshape(-1, 2)
        if up_to is not None:
            solid = shapely.clip_by_rect(solid, *(flat.min(axis=0) - up_to), *(flat.max(axis=0) + up_to))
        return np.nan_to_num(shapely.distance(solid, shapely.points(spots[..., :2])), nan=1e3)

    def route(self, start: Array, goal: Array) -> Array:
        """Return the corners (n, 2) of the best way between two spots that the map `reaches`.

        It goes through a narrow place only where there is no wide way round, or that is much longer.
        """
        ends = np.array([start[:2], goal[:2]])
        wide = self._wide.route(*ends) if self._wide.reaches(ends, STEP_OUT).all() else None
        if wide is not None and _length(wide) < _length(ends) + MODEST_DETOUR:
            return wide
        if not self._narrow.reaches(ends, STEP_OUT).all():
            return self._wide.route(*ends) if wide is None else wide
        narrow = self._narrow.route(*ends)
        return (
            wide
            if wide is not None and _length(wide) < _length(narrow) + MODEST_DETOUR
            else self._widened(narrow)
        )

    def squeezes(self, path: Array) -> bool:
        """Return whether a path (n, 2) goes through a narrow place, apart from a step out at either end."""
        ends = path[[0, -1]]
        middle = path[np.linalg.norm(path[:, None] - ends, axis=-1).min(axis=1) > STEP_OUT]
        if not len(middle) or self.clearance(middle, self.margin).min() > self.margin:
            return False
        is_wide = self._wide.reaches(ends, STEP_OUT).all()
        return not (is_wide and _length(self._wide.route(*ends)) < _length(path) + STEP_OUT)

    def edges_near(self, points: Array, distance: float) -> tuple[NDArray[np.intp], Array]:
        """Return pairs of a point's index and a side (2, 2) of a thing that may be within that distance."""
        edges, tree = self._edges
        point, edge = tree.query(shapely.box(*(points - distance).T, *(points + distance).T))
        return point, edges[edge]

    def _widened(self, narrow: Array) -> Array:
        """Return a way with each part that has a modest detour over free floor replaced by that."""
        spots = shapely.get_coordinates(shapely.segmentize(shapely.linestrings(narrow), SPACING))
        way, done = [], 0
        inside = np.array([shapely.contains_xy(each, *spots.T) for each in self._regions])
        while (ahead := np.flatnonzero(inside[:, done:].any(axis=0))).size:
            first = done + ahead[0]
            own, space = inside[inside[:, first].argmax()], self._wide_around(spots[first])
            exits = np.flatnonzero(own & ~np.r_[own[1:], False])
            for last in exits[exits >= first][::-1]:
                around = space.route(spots[first], spots[last])
                if _length(around) < _length(spots[first : last + 1]) + MODEST_DETOUR:
                    break
            way += [spots[done:first], around]
            done = last + 1
        return np.vstack([*way, spots[done:]])

    def _wide_around(self, spot: Array) -> FreeSpace:
        return FreeSpace(self.solid, self._regions, spot, SIDEWAYS * self.margin)

    @cached_property
    def _starts_wide(self) -> bool:
        """Someone who starts deep in a narrow place may be nearest to free floor that they cannot get to."""
        return bool(
            self._wide.reaches(self._start[None], STEP_OUT)[0]
            or self._narrow.polygon.intersects(self._wide.polygon)
        )

    @cached_property
    def _narrow(self) -> FreeSpace:
        grown = self.solid.buffer(self.least_margin, quad_segs=3)
        if len(self._people.owners):
            grown |= covered(self._people, 0.0, np.inf).buffer(self.margin, quad_segs=2)
        return FreeSpace(self.solid, regions_outside(grown), self._start, 0.95 * self.least_margin)

    @cached_property
    def _edges(self) -> tuple[Array, shapely.STRtree]:
        rings = shapely.get_rings(shapely.get_parts(self.solid.simplify(2e-3)))
        spots, ring = shapely.get_coordinates(rings, return_index=True)
        edges = np.stack([spots[:-1], spots[1:]], axis=1)[ring[:-1] == ring[1:]]
        return edges, shapely.STRtree(shapely.linestrings(edges))


def _length(corners: Array) -> float:
    return float(np.linalg.norm(np.diff(corners, axis=0), axis=1).sum())
