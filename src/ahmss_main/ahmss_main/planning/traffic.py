"""Turns routes into discs that move over the floor, and finds where those meet."""

from collections.abc import Sequence
from dataclasses import replace
from math import hypot
from typing import NamedTuple

import numpy as np

from ahmss_core.contracts.planning import Extent, Route, StateCurves
from ahmss_core.geometry.footprints import footprint_radius
from ahmss_core.geometry.levels import floor_under, level_of_person
from ahmss_core.geometry.low_bodies import discs_over
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.geometry.traffic import GIRTH, LOOK_SECONDS, DynamicObstacle, floor_of, floors_along, meeting
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import direction, turned
from ahmss_core.scene import needs
from ahmss_core.scene.member_ref import MemberRef
from ahmss_core.scene.support import LOW_KINDS
from ahmss_core.scene.world import World

ARM_REACH = 0.4  # metres beyond the disc of someone who holds out an arm
CARRYING_REACH = 0.1  # and of someone who holds something
STRAYED = 0.15  # metres from a route's end, beyond which the body went where it liked
KNEES = 0.09  # ahead of a seated pelvis, as a share of stature
SITTING_GIRTH = 0.155  # likewise, the radius of someone who sits down or rises, whose arms do not swing
BOW = 0.17  # likewise, how far their disc goes ahead with the head, halfway up
LEAST_RISE = 0.1  # metres
HAND_RADIUS = 0.2  # metres around a wrist that reaches
DELAY_STEP = 0.3  # seconds
SWEEP_STATES = 8
SWEEP_HEIGHT = 0.8  # metres, at which a moving part is looked for
SWEEP_ROOM = 0.85  # of a person's radius


class Clash(NamedTuple):
    """Says whom a route would meet."""

    other: DynamicObstacle
    delay: float | None
    """The seconds after which the route would be clear, or None if someone has to move first."""


def obstacle_along(world: World, human: str, route: Route | None) -> DynamicObstacle:
    """Return the disc of a person and their load that follows a route, from the world's time on."""
    person, height, now = world.people[human], world.scene.humans[human].body.height, world.time
    times, places, heights = np.array([now]), np.array([person.place]), np.zeros(1)
    if route and route.end > now and len(route.root.times) > 1:
        times = np.arange(max(now - 0.3, route.root.times[0]), route.end + 0.5, LOOK_SECONDS)
        root = route.root.at(times)
        places, heights = root.ground_places, root.positions[:, 2]
    elif route and np.linalg.norm(route.root.places[-1, :2] - places[0, :2]) < STRAYED:
        places = route.root.ground_places[-1:]  # the sway of someone who stands would depend on the rate
    low = [person.posture] * person.is_down
    low += [route.rest] if route and route.end > now and route.support.kind in LOW_KINDS else []
    if low:
        middle, span, radius = discs_over(world.scene.humans[human].body, np.array(low))
        spots, spans = places[:, :2] + turned(middle, places[:, 2]), turned(span, places[:, 2])
        floors, spans = _floors(world, human, route), np.column_stack([times, spans])
        return DynamicObstacle(human, times, spots, radius, person=True, floors=floors, spans=spans)
    seated = route.support.is_seated if route else not needs.is_afoot(world, human)
    spots = (
        places[:, :2]
        + seated * KNEES * height * direction(places[:, 2]) * np.linspace(1, 0, len(times))[::-1, None]
    )
    ahead, aside = route.extent if route else Extent()
    if ahead:  # one disc round the person and the load
        spots += (ahead - KNEES * height) / 2 * direction(places[:, 2])
    on_the_spot = route and len(times) > 1 and not route.footsteps.sides
    if route and on_the_spot and (span := np.ptp(route.root.positions[:, 2])) > LEAST_RISE:
        risen = (heights - route.root.positions[:, 2].min()) / span
        spots += BOW * height * np.sqrt(np.abs(4 * risen * (1 - risen)))[:, None] * direction(places[:, 2])
    radius = max(
        (SITTING_GIRTH if on_the_spot else GIRTH) * height, hypot((ahead + KNEES * height) / 2, aside)
    )
    return DynamicObstacle(human, times, spots, radius, person=True, floors=_floors(world, human, route))


def robot_obstacle(world: World, id: str, times: Array, spots: Array) -> DynamicObstacle:
    """Return the disc of a robot that is at some spots at some times, on the floor that it is on."""
    is_aloft = id in world.scene.grippers
    floors = floor_of(floor_under(world, id).height if is_aloft else world.pose(id).position[2])
    return DynamicObstacle(id, times, spots, footprint_radius(world, id), floors=floors)


def lane_of(other: DynamicObstacle, world: World) -> DynamicObstacle:
    """Return a way to keep out of. A live robot's is doubled in length, or one would back along it."""
    if other.id not in world.scene.live_robots:
        return other
    times, spots = (np.r_[each, each[-1:] + (each[-1:] - each[:1])] for each in (other.times, other.spots))
    return replace(other, times=times, spots=spots)


def _floors(world: World, human: str, route: Route | None) -> Array | None:
    """Return how high a person's floor is from the world's time on, as their feet tell if they step."""
    if not (route and route.end > world.time and route.footsteps.sides):
        return floor_of(level_of_person(world, human).height)
    body, steps = world.scene.humans[human].body, route.footsteps
    return floors_along(steps.landing_times, steps.ankles[:, 2] - body.offsets["pelvis"][2] + body.leg)


def hands_of(own: DynamicObstacle, route: Route | None, now: float) -> list[DynamicObstacle]:
    """Return a disc for each hand that has yet to come back from a reach. Otherwise it is at the body."""
    found = []
    for time_warp in route.time_warps if route else ():
        if route and time_warp.wrists and (moments := time_warp.scene_times)[-1] > now:
            times = np.arange(max(now, route.root.times[0]), max(moments[-1], route.end) + 0.2, LOOK_SECONDS)
            out = np.interp(times, moments[[0, 1, -3, -1]], (0.0, 1.0, 1.0, 0.0))[:, None]
            body = route.root.at(times).positions[:, :2]
            for wrist in time_warp.wrists.values():
                spots = body + (wrist[:2] - body) * out
                found.append(
                    replace(own, times=times, spots=spots, radius=HAND_RADIUS, gone_by=None, spans=None)
                )
    return found


def first_clash(own: DynamicObstacle, others: Sequence[DynamicObstacle], now: float) -> Clash | None:
    def met(delay: float) -> DynamicObstacle | None:
        late = own.later(delay)
        return next((each for each in others if meeting(late, each, now) is not None), None)

    if (first := met(0.0)) is None:
        return None
    all_still = max(max(each.end for each in others) - now, 0.0)
    delays = (np.arange(1, all_still / DELAY_STEP + 3) * DELAY_STEP).tolist()
    if stayer := met(delays[-1]):
        return Clash(stayer, None)
    return Clash(first, next(each for each in delays if not met(each)))


def swept(world: World, changes: Sequence[StateCurves], obstacle: DynamicObstacle) -> bool:
    """Tell whether something that a hand is to move would hit someone, or be left in their way."""
    if obstacle.spans is not None:
        return any(swept(world, changes, each) for each in obstacle.discs)
    for change in changes:
        things = {MemberRef.parse(name).object for name in change.names}
        edges = np.linspace(change.times[0], change.times[-1], SWEEP_STATES)
        times = np.arange(
            max(edges[0] - 0.5, world.time),
            max(edges[-1] + 0.5, obstacle.end, world.time + 0.2),
            LOOK_SECONDS,
        )
        states = np.searchsorted(edges, times).clip(max=len(edges) - 1)
        points = np.column_stack([obstacle.at(times), obstacle.floor_at(times) + SWEEP_HEIGHT])
        near = Obstacles.of(world, things).distance(points, 2.0) < 2.0
        for state in np.unique(states[near]):
            values = {
                name: float(np.interp(edges[state], change.times, each))
                for name, each in zip(change.names, change.values.T, strict=True)
            }
            parts = Obstacles.of_parts(world.with_values(values), things, moving=True)
            if parts.distance(points[near & (states == state)]).min() < SWEEP_ROOM * obstacle.radius:
                return True
    return False
