"""This module says where a held thing may be set down: what would bear it, and what would be in its way.

A spot is the x, y and heading of the thing's frame in the world. Its footprint is a polygon in plan view.
"""

from functools import cached_property
from itertools import islice, product
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from ahmss_algorithms.manipulation.carrying import handy_spot, under_resting_hands
from ahmss_core.contracts.planning import Task
from ahmss_core.errors import ActionFailed
from ahmss_core.geometry.ground import Ground
from ahmss_core.geometry.obstacles import AXES, CENTRE, HALVES, HIGH, LOW, Obstacles
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import direction, turned
from ahmss_core.scene.model import FLOOR
from ahmss_core.scene.world import World
from ahmss_core.spatial import Pose, heading_of

CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
ROUND_THE_BASE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
# These are metres.
FLUSH = 0.004  # within which a solid is level with a surface
COVER = 0.0201  # what rises no more above a surface, as a rug does, is part of it
TOUCHING = 0.003  # the least that is left between a thing and its neighbours
STEADY = 0.008  # by which a thing's middle lies within what bears it
NEARBY = 0.6
FINGER_ROOMS = (0.055, 0.025)  # round a thing for one hand: with ease, and on a crowded surface
SPACING, FROM_EDGE, LEAST_FROM_EDGE = 0.1, 0.1, 0.015  # of the spots for such a thing, on a large surface
ARM_ROOM = 0.26
GRID = 1e-7  # to which outlines are rounded, since edges that almost coincide defeat floats

SPOTS = 6  # the most that are offered to one hand
MOST_TESTED = 40  # of the spots nearest to one edge
NEARNESS_WEIGHT = 0.2  # of distance from the person against distance from an edge, in choosing them
FLOOR_DISTANCES, SQUAT_ROOM = np.array([0.28, 0.55, 0.8]), 0.4  # shares of stature
FLOOR_BEARINGS = np.radians((-20, 20, -60, 60, -110, 110, 180))
NO_SPOT_ON_THE_FLOOR = "there is no free spot on the floor here. Walk to where there is room"


def corners_of(world: World, thing: str) -> Array:
    """Return the corners (n, 3) in the world of the solids of a thing, and of all that rides on it."""
    solids = Obstacles.of(world, sorted(world.with_riders(thing))).solids
    corners = solids[:, None, CENTRE] + (solids[:, None, HALVES] * CORNERS) @ solids[:, AXES].reshape(
        -1, 3, 3
    )
    return np.asarray(corners.reshape(-1, 3))


class Bounds(NamedTuple):
    """Is the box round a thing and all that rides on it, as its least and greatest corner in some frame."""

    low: Array
    high: Array

    @classmethod
    def of(cls, world: World, thing: str, frame: Pose) -> "Bounds":
        """Return the box in a frame that is given in the world."""
        return cls.around(corners_of(world, thing), frame)

    @classmethod
    def around(cls, points: Array, frame: Pose) -> "Bounds":
        """Return the box round some points (n, 3) of the world, in a frame."""
        local = (
            (points - frame.position) @ rotations.to_matrix(frame.rotation)
            if len(points)
            else np.zeros((1, 3))
        )
        return cls(local.min(axis=0), local.max(axis=0))

    @property
    def size(self) -> Array:
        return self.high - self.low

    def footprints(self, spots: Array) -> NDArray[np.object_]:
        """Return the polygon that it covers at each spot (n, 3)."""
        base = self.low[:2] + ROUND_THE_BASE * np.maximum(self.size[:2], TOUCHING)
        return np.asarray(shapely.polygons(spots[:, None, :2] + turned(base, spots[:, None, 2])))


class RestingPlace:
    """Holds one surface as it is now, for a thing of some bounds that is to be set down on it."""

    def __init__(self, world: World, thing: str, bounds: Bounds, bearer: str, name: str) -> None:
        self.world, self.thing, self.bounds, self.bearer = world, thing, bounds, bearer
        if bearer in world.with_riders(thing):
            raise ActionFailed(
                "condition", f"{thing} cannot be put on itself or its load. Name another surface"
            )
        self.surface = world.scene.things[bearer].surfaces[name]
        self.top = world.pose(bearer, self.surface.part) @ self.surface.pose
        self.height, self.heading = self.top.position[2], heading_of(self.top.rotation)
        corners = np.insert((ROUND_THE_BASE - 0.5) * self.surface.size, 2, 0.0, axis=1)
        self._corners = self.top.position + rotations.rotate(self.top.rotation, corners)
        others = Obstacles.of(world).without(bearer) + Obstacles.of(world, [bearer])  # which may be a rug
        everything = others.without(*world.with_riders(thing))
        self._obstacles = everything.near(self._corners, NEARBY + bounds.size.max())
        portable = [bool(world.scene.things[id].while_held) and id != bearer for id in self._obstacles.owners]
        self._is_loose = np.array(portable, dtype=bool)

    def in_world(self, local: Array) -> Array:
        """Return the world's x and y of places (..., 2) in the surface's frame."""
        return self.top.position[:2] + turned(local, self.heading)

    def gaps(self, spots: Array, bounds: Bounds | None = None, *, to_bearer: bool = True) -> Array:
        """Return how far the thing would be from its neighbours at each spot, and from the bearer's sides."""
        owners, outlines = self.neighbours
        kept = outlines if to_bearer else outlines[owners != self.bearer]
        return np.nan_to_num(
            shapely.distance(shapely.geometrycollections(kept), (bounds or self.bounds).footprints(spots)),
            nan=np.inf,
        )

    def bears(self, spots: Array) -> NDArray[np.bool_]:
        """Tell at which spots the thing would stand firm, with its middle well within what it rests on."""
        if self.bearer == FLOOR:
            return np.ones(len(spots), dtype=bool)
        middle = (self.bounds.low + self.bounds.high)[:2] / 2
        middles = shapely.points(spots[:, :2] + turned(middle, spots[:, 2]))
        margin = min(STEADY, self.bounds.size[:2].min() / 4)
        borne = np.asarray(shapely.covers(shapely.buffer(self._solid, -margin), middles))
        # Any other may yet bridge a gap, as a crate does on the rim of another.
        contact = shapely.intersection(self.bounds.footprints(spots[~borne]), self._solid, grid_size=GRID)
        borne[~borne] = shapely.covers(shapely.buffer(shapely.convex_hull(contact), -margin), middles[~borne])
        return borne

    def fits(self, spots: Array) -> NDArray[np.bool_]:
        """Tell at which spots the thing would be borne, and touch nothing else."""
        free = self.gaps(spots) > TOUCHING
        free[free] = self.bears(spots[free])
        return free

    def heights(self, spots: Array) -> Array:
        """Return the height of the thing's underside at each spot. On the floor, that may be a rug's."""
        if self.bearer != FLOOR:
            return np.full(len(spots), self.height)
        coverings = Ground.of(self.world).coverings
        over = shapely.intersects(self.bounds.footprints(spots)[:, None], coverings.outlines(-np.inf, np.inf))
        return np.where(over, coverings.solids[:, HIGH][:, 2], 0.0).max(axis=1, initial=self.height)

    def refusal_at(self, at: tuple[float, float], spots: Array) -> ActionFailed:
        """Return why the thing fits at none of some spots, which are all the ways to have it `at` one."""
        x, y = at
        where = f"{self.thing} cannot stand at {x:g},{y:g}"
        if not (borne := self.bears(spots)).any():
            (left, near, _), (right, far, _) = self._corners.min(axis=0), self._corners.max(axis=0)
            beyond = self.surface.overhang(*self.top.inverse().apply((x, y, self.height))[:2])
            cause = f"that is {beyond:.2f} m off {self.bearer}" if beyond > 0 else "too little would bear it"
            spans = f"x from {left:.2f} to {right:.2f} and y from {near:.2f} to {far:.2f}"
            inside = f"{self.bounds.size[:2].max() / 2:.2f} m inside the edges of"
            return ActionFailed(
                "no_room", f"{where}: {cause}. Name a spot {inside} {self.bearer}, which has {spans}"
            )
        owners, outlines = self.neighbours
        gaps = shapely.distance(self.bounds.footprints(spots[borne])[:, None], outlines)
        nearest = str(owners[gaps.max(axis=0).argmin()])
        advice = "Name another spot" + f", or move {nearest}" * (nearest != self.bearer)
        return ActionFailed("no_room", f"{where}: {nearest} is in the way. {advice}", in_the_way=nearest)

    def refusal(self) -> ActionFailed:
        """Return why the thing fits nowhere on the surface: what is on it, or its own size or shape."""
        if self.bearer == FLOOR:
            return ActionFailed("no_room", NO_SPOT_ON_THE_FLOOR)
        depth, width, height = self.bounds.size.tolist()
        full = f"there is no free spot on {self.bearer} for {self.thing}"
        size = f"{depth:.2f} by {width:.2f} m and {height:.2f} m high"
        owners, outlines = self.neighbours
        on_it = set(owners[shapely.intersects(shapely.Polygon(self._corners), outlines)].tolist())
        loose = sorted(id for id in on_it - {self.bearer} if self.world.scene.things[id].while_held)
        spots = self._survey[self.bears(self._survey)]
        fixed = shapely.geometrycollections(outlines[~np.isin(owners, loose)])
        if not len(spots):
            cause = f"which is {size}: too little would bear it. Name another surface"
        elif loose and not shapely.intersects(fixed, self.bounds.footprints(spots)).all():
            cause = f"which is {size}. Take {' or '.join(loose[:3])} off it"
        else:
            names = " and ".join(sorted(on_it - set(loose))[:3]) or self.bearer
            cause = f"which is {size}: it would touch {names}. Name another surface"
        return ActionFailed("no_room", f"{full}, {cause}")

    def grid(self, insets: Array | float, spacing: float) -> Array:
        """Return spots in rows along the surface's sides, that keep some metres from each pair of edges."""
        halves = np.maximum(np.array(self.surface.size) / 2 - insets, 0.0)
        axes = [np.linspace(-half, half, int(2 * half / spacing) + 1 + (half > 0)) for half in halves]
        return np.insert(self.in_world(np.array(list(product(*axes)))), 2, self.heading, axis=1)

    @property
    def has_room(self) -> bool:
        return bool(self.fits(self._survey).any())

    @cached_property
    def _survey(self) -> Array:
        """These spots cover the surface, with the thing along either of its sides."""
        spots = self.grid(self.bounds.size[:2].min() / 2, max(SPACING / 2, max(self.surface.size) / 20))
        return np.vstack([spots, spots + np.array([0.0, 0.0, np.pi / 2])])

    @cached_property
    def neighbours(self) -> tuple[Array, Array]:
        """These are the owners and the outlines of the solids that rise beside where the thing would be."""
        bottoms, tops = (self._obstacles.solids[:, ends][:, 2] - self.height for ends in (LOW, HIGH))
        beside = (tops > np.where(self._is_loose, FLUSH, COVER)) & (bottoms < self.bounds.size[2])
        some = self._obstacles.selected(beside)
        return some.owners, some.outlines(-np.inf, np.inf)

    @cached_property
    def _solid(self) -> shapely.Geometry:
        """This is the part of the surface that has something solid just under it."""
        level = self._obstacles.outlines(self.height - FLUSH, self.height + FLUSH)
        solid = shapely.union_all(level[shapely.area(level) > 0.0], grid_size=GRID).buffer(0.0)
        return shapely.intersection(solid, shapely.Polygon(self._corners[:, :2]), grid_size=GRID).buffer(0.0)


class HandSpots(NamedTuple):
    """Holds the poses (n, 7) at which one hand may stand a thing, and the turns (n, turn) that fit each."""

    poses: Array
    fitting: NDArray[np.bool_]


def spots_for_one_hand(
    task: Task, place: RestingPlace, at: tuple[float, float] | None, turns: Array
) -> HandSpots:
    """Return a few spots to choose from, or just the one `at`. The thing may stand at `turns` from each."""

    def each_turn(spot: Array) -> Array:
        return spot + np.outer(turns, (0.0, 0.0, 1.0))

    if at is not None:
        spots = np.array([(*at, place.heading)])
        if not place.fits(each_turn(spots[0])).any():
            raise place.refusal_at(at, each_turn(spots[0]))
    elif place.bearer == FLOOR:
        spots = _with_room_to_squat(task)
    else:
        spots = _near_the_edges(task, place, turns)
    poses = np.column_stack([spots[:, :2], place.heights(spots), rotations.about_z(spots[:, 2])])
    return HandSpots(poses, np.array([place.fits(each_turn(spot)) for spot in spots]))


def _with_room_to_squat(task: Task) -> Array:
    """Return the first few spots on the floor: the nearest, from ahead of the person to behind."""
    (x, y, heading), height = task.person.place, task.body.height
    around = (x, y) + height * FLOOR_DISTANCES[:, None, None] * direction(heading + FLOOR_BEARINGS)
    spots, obstacles = np.insert(around.reshape(-1, 2), 2, 0.0, axis=1), Obstacles.of(task.world)
    column = spots[:, None] + np.linspace((0.0, 0.0, 0.02), (0.0, 0.0, 0.6 * height), 8)
    room = obstacles.distance(column, height).min(axis=1)
    spots = spots[room > (SQUAT_ROOM * height if room.max() > SQUAT_ROOM * height else ARM_ROOM)]
    if not len(spots):
        raise ActionFailed("no_room", NO_SPOT_ON_THE_FLOOR)
    return spots[: SPOTS // 2] + np.array([0.0, 0.0, heading])


def _near_the_edges(task: Task, place: RestingPlace, turns: Array) -> Array:
    """Return a few spots with room for the fingers: near the person, and near each edge.

    A small surface, such as a tray, is used right up to its edges, which leaves its middle for later things.
    """
    half = place.bounds.size[:2].min() / 2
    insets = np.maximum(np.minimum(np.array(place.surface.size) / 8, FROM_EDGE), half + LEAST_FROM_EDGE)
    for finger_room, spacing in zip(FINGER_ROOMS, (SPACING, SPACING / 3), strict=True):
        spots = place.grid(insets, max(spacing, max(place.surface.size) / 100))
        if picks := _picks(task, place, spots, turns, finger_room):
            return spots[picks]
    raise place.refusal()


def _picks(task: Task, place: RestingPlace, spots: Array, turns: Array, finger_room: float) -> list[int]:
    """Return the indices of the usable spots that are nearest to the person, and to each edge."""
    owners, outlines = place.neighbours
    half, points = place.bounds.size[:2].min() / 2, shapely.points(spots[:, :2])
    wanted = half + np.where(owners == place.bearer, TOUCHING, finger_room)
    free = np.ones(len(spots), dtype=bool)
    free[shapely.STRtree(points).query(outlines, "dwithin", wanted)[1]] = False
    free[free] = place.bears(spots[free])
    # The bearer's own posts and sides would be in the arm's way, and so would the thing where a hand rests.
    above = np.insert(spots[:, :2], 2, place.height + ARM_ROOM, axis=1)
    open_ = Obstacles.of(task.world, [place.bearer]).distance(above, ARM_ROOM) > ARM_ROOM - 0.01
    open_ &= ~under_resting_hands(task, spots[:, :2], half)
    usable = np.flatnonzero(free & (open_ | ~(free & open_).any()))

    def has_room(index: int) -> bool:
        tried = spots[index] + np.outer(turns, (0.0, 0.0, 1.0))
        return bool((place.fits(tried) & (place.gaps(tried, to_bearer=False) > finger_room / 2)).any())

    handy = handy_spot(task)
    away = np.linalg.norm(spots[usable, :2] - (task.person.posture[:2] if handy is None else handy), axis=1)
    local = turned(spots[usable, :2], -place.heading)
    rankings = [
        (away, 2 if handy is None else SPOTS - 1),
        *((NEARNESS_WEIGHT * away + sign * along, 1) for along in local.T for sign in (1, -1)),
    ]
    picks: list[int] = []
    for costs, count in rankings:
        ranked = usable[np.argsort(costs, kind="stable")[:MOST_TESTED]].tolist()
        picks += islice(filter(has_room, ranked), count)
    return list(dict.fromkeys(picks))[:SPOTS]
