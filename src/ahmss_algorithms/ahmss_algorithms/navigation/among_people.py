"""Treats other people as obstacles, and finds the places to stand that depend on them."""

from collections.abc import Sequence
from itertools import pairwise
from math import dist

import numpy as np
import shapely

from ahmss_algorithms.navigation.destinations import CHEST, STANCE_ROOM, Destination
from ahmss_algorithms.navigation.floor_map import FloorMap
from ahmss_algorithms.navigation.path import arc_lengths
from ahmss_algorithms.postures.arm_fit import carrying_spheres
from ahmss_core.contracts.planning import Task
from ahmss_core.errors import ActionFailed
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.geometry.traffic import GIRTH, DynamicObstacle
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import direction, turned
from ahmss_core.spatial import Place

AT_REST_WITHIN = 1.5  # seconds; those who stop later are steered round, as they are while they walk
TALKING_DISTANCES = (1.1, 1.4)  # metres, in the order tried
ASIDE_ROOM, FURTHEST_ASIDE = 0.3, 9.0  # metres to spare beside someone's way, and to go at most
KEEPS_HEADING_WITHIN = 1.1  # metres; someone who steps no further aside does not turn
STEPS_BACK = 0.15, 0.25, 0.4  # metres
LONGEST_DETOUR = 6.0  # metres more than with nobody about
ROUTES_TRIED = 10
AROUND = direction(np.linspace(0.0, 2 * np.pi, 32, endpoint=False))


def posts(task: Task, by: float) -> Obstacles:
    """Return a post for each dynamic obstacle that has come to rest by a time, unless the person is at it."""
    here = task.person.place[:2]
    staying = [
        each
        for each in task.traffic
        if each.gone_by is None
        and each.end <= by
        and dist(each.spots[-1].tolist(), here) > each.radius + 0.15
    ]
    spots = np.array([each.spots[-1] for each in staying]).reshape(-1, 2)
    return Obstacles.posts(
        [each.id for each in staying], spots, np.array([each.radius for each in staying]), task.body.height
    )


def refuse_detour(task: Task, floor: FloorMap, stops: Sequence[Array]) -> None:
    """Raise if going round people is so much longer that one would rather ask to get by."""
    for start, end in pairwise([task.person.posture[:2], *stops]):
        allowed = arc_lengths(floor.route(start, end))[-1] - LONGEST_DETOUR
        if allowed > np.linalg.norm(end - start):
            empty = FloorMap(task.obstacles, task.body, start)
            if empty.reaches(end) and arc_lengths(empty.route(start, end))[-1] < allowed:
                raise ActionFailed("no_route", "people stand in the short way")


def goal_at_person(task: Task, floor: FloorMap, human: str) -> Destination | None:
    """Return a place that faces where someone is bound, at talking distance and in sight, if there is one."""
    if human == task.human:
        raise ActionFailed("condition", f"{human} is the one who walks. Name another place")
    bound = next(
        (each.spots[-1] for each in task.traffic if each.id == human), task.world.people[human].posture[:2]
    )
    for distance in TALKING_DISTANCES:
        spots = bound + distance * AROUND
        lines = np.insert(np.linspace(spots, bound, 12, axis=1), 2, 0.9 * task.body.height, axis=-1)
        if (
            spot := _handiest(task, floor, spots[task.obstacles.distance(lines, 0.1).min(axis=1) > 0.06])
        ) is not None:
            return Destination(spot, float(np.arctan2(*(bound - spot)[::-1])))
    return None


def goal_near(task: Task, floor: FloorMap, place: Place) -> Destination | None:
    """Return the place itself or, where that is up against something, one that is a step from it."""
    height = task.body.height
    spots = place[:2] + np.vstack([np.zeros(2), *(far * AROUND for far in STEPS_BACK)])
    roomy = floor.clearance(spots) >= STANCE_ROOM * height
    for side in task.person.holds:
        arm = carrying_spheres(task.body, side)
        centres = np.insert(spots, 2, CHEST * height, axis=1)[:, None] + turned(arm[:, :3], place.heading)
        roomy &= (task.obstacles.distance(centres) - arm[:, 3]).min(axis=1) > 0.0
    spot = spots[0] if roomy[0] else _handiest(task, floor, spots[roomy])
    return Destination(spot, place.heading) if spot is not None and floor.reaches(spot) else None


def goal_aside(task: Task, floor: FloorMap, way: DynamicObstacle) -> Destination:
    """Return a near spot that is well out of a dynamic obstacle's way."""
    x, y, heading = task.person.place
    spots = ((x, y) + np.arange(0.2, FURTHEST_ASIDE, 0.15)[:, None, None] * AROUND).reshape(-1, 2)
    line = shapely.linestrings(np.vstack([way.spots, way.spots[-1]]))
    clear = shapely.distance(line, shapely.points(spots)) > way.radius + GIRTH * task.body.height + ASIDE_ROOM
    if (spot := _handiest(task, floor, spots[clear])) is None:
        raise ActionFailed("no_room", f"there is nowhere to get out of the way of {way.id}")
    return Destination(spot, heading if np.linalg.norm(spot - (x, y)) < KEEPS_HEADING_WITHIN else None)


def _handiest(task: Task, floor: FloorMap, spots: Array) -> Array | None:
    """Return the free spot with the shortest route, of the nearest few and a sample of the rest."""
    start, spots = task.person.posture[:2], spots[shapely.contains_xy(floor.free, *spots.T)]
    nearest = spots[np.argsort(np.linalg.norm(spots - start, axis=1).round(6), kind="stable")]
    tried = np.vstack([nearest[:ROUTES_TRIED], nearest[ROUTES_TRIED :: max(len(nearest) // ROUTES_TRIED, 1)]])
    return min(tried, key=lambda spot: round(arc_lengths(floor.route(start, spot))[-1], 6), default=None)
