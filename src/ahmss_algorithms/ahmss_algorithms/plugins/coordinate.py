"""Walks through an object without stopping, with the speed and the upper body that examples suggest.

A path is laid through the `through` frames. Along it, the features are the shortest vectors from the torso
and each arm to the object. The nearest rows of the examples give the speed, the upper body's angles and how
far a part has moved. The hand's timing and the trunk's bend are then optimized for reach and clearance.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from ahmss_algorithms.coordination import features, passage, targets
from ahmss_algorithms.coordination.crowding import WalkSamples, crowding
from ahmss_algorithms.coordination.examples import Examples
from ahmss_algorithms.coordination.handling import HandFitter
from ahmss_algorithms.coordination.regression import Regression
from ahmss_algorithms.locomotion.balance import pelvis_path, setting_off
from ahmss_algorithms.locomotion.body_clearance import HARMLESS, StepPlanner
from ahmss_algorithms.locomotion.feet import foot_path
from ahmss_algorithms.locomotion.itinerary import COASTING, SETTLING
from ahmss_algorithms.locomotion.legs import leg_spheres
from ahmss_algorithms.manipulation.load_drop import drops_of
from ahmss_algorithms.manipulation.stances import PENETRATION_COST
from ahmss_algorithms.manipulation.targets import look_up
from ahmss_algorithms.navigation.among_people import round_people
from ahmss_algorithms.navigation.floor_map import FloorMap
from ahmss_algorithms.navigation.path import arc_lengths
from ahmss_algorithms.navigation.path_timing import SlowZone, walk_along
from ahmss_algorithms.navigation.refusals import blocked, check_room
from ahmss_algorithms.plugins.walk import Walk, WalkSettings
from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.surroundings import Surroundings
from ahmss_core.contracts.planning import (
    Alternatives,
    BaseConstraint,
    Footsteps,
    Halt,
    PhaseTiming,
    Route,
    Task,
    TimeWarp,
)
from ahmss_core.contracts.track import MotionTrack
from ahmss_core.errors import ActionFailed
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import TABLE_RATE, smoothed, time_grid
from ahmss_core.scene.references import FrameName
from ahmss_core.skeleton import Side
from ahmss_core.spatial import heading_of

SLOWEST = 0.5  # m/s; the examples may have stopped, but this walk does not
SLOWINGS = (1.0, 0.87, 0.75, 0.64)  # of the speed near the object. Each also puts the feet elsewhere
ACCEPTABLE = 0.03  # metres of penetration, of which 2 cm is the room that is aimed for
ASIDES = (0.0, 0.07, 0.21)  # metres by which the way through may be moved, to suit the hand
TURNED, STOPPING = 0.3, 0.9  # radians of the shoulders from the path; seconds
EVERY = 3  # rows of the table from one sample to the next
FADE_DISTANCE = 0.4  # metres at either end of the walk, over which the targets fade
TARGET_SECONDS = 0.25  # either way, over which the targets are smoothed


class CoordinateSettings(WalkSettings):
    """Adds the examples, the frames to pass through, and how many neighbours the regression takes."""

    examples: Examples
    """This is a file that `ahmss learn` wrote, given as `{include: FILE}`."""
    through: tuple[FrameName, ...] = Field(min_length=1)
    """They are in order along the first one's x axis. The walk takes them either way."""
    neighbours: Annotated[int, Field(ge=1, le=100)] = 8
    """This many of the nearest rows of the examples are averaged."""


class PassCandidate(NamedTuple):
    """Holds one way to pass, with its cost and its penetration in metres."""

    cost: float
    penetration: float
    route: Route


class Coordinate(Walk):
    """Tries passes with no hand and with each, at several speeds, and takes one that keeps clear."""

    Settings = CoordinateSettings
    redirects = False

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._settings = CoordinateSettings.model_validate(task.settings)

    @cached_property
    def _regression(self) -> Regression:
        task, settings = self.task, self._settings
        fixed = features.fixed_pieces(task.world, task.object)
        return Regression(task.body, settings.examples.table(), settings.neighbours, fixed)

    def route(self, alternatives: Alternatives) -> Route:
        task, tried = self.task, []
        for constraint in (
            each for each in alternatives[0] if each.wrist_constraints and each.object != task.object
        ):
            raise ActionFailed(
                "conflict",
                f"{constraint.object} cannot be reached on the way through {task.object}. "
                "Give it its own line",
            )
        for attempt in self._attempts(alternatives):
            tried.append(attempt)
            if attempt.penetration < HARMLESS:
                break
        best = min(tried, key=lambda each: (each.penetration >= HARMLESS, each.cost))
        if best.penetration > ACCEPTABLE:
            raise ActionFailed(
                "no_room",
                f"the body does not fit through {task.object} as the examples do it. Make more room",
            )
        return best.route

    def halt(self, track: MotionTrack, time: float, timing: PhaseTiming) -> Halt | None:
        """Stop as a walk does, but someone who has turned to fit through first goes on to face ahead."""
        assert timing.route
        route, hand = timing.route, _hand(timing.route)
        if hand and 0.0 < route.changes[0].times[0] - time < 1.5 * STOPPING:
            return None  # they would run into what they are about to move
        turns = self._targets(route.root.places, hand)[:, [targets.HIPS, targets.TWIST]].sum(axis=1)
        turned = route.root.times[(np.abs(turns) > TURNED) & (route.root.times > time)]
        caught = hand is None and len(turned) and turned[0] < time + STOPPING
        return super().halt(track, float(turned[-1]) if caught else time, timing)

    def _pelvis(self, route: Route, start: Array, steps: Footsteps, times: Array) -> Array:
        pelvis = super()._pelvis(route, start, steps, times)
        pelvis[:, 2] += self._targets(pelvis, _hand(route))[:, targets.HIPS]
        return pelvis

    def _added(self, route: Route) -> Array:
        return targets.as_offsets(self.task.body, self._targets(route.root.places, _hand(route)))

    def _targets(self, places: Array, hand: Side | None) -> Array:
        """Return the examples' targets at each place. They fade in as the walk starts, and out as it ends."""
        rows, gone = self._regression.along(places[:, :2], hand), arc_lengths(places)
        ease = np.minimum(np.minimum(gone, gone[-1] - gone) / FADE_DISTANCE, 1.0)[:, None]
        rows[:, targets.HIPS :] = smoothed(rows[:, targets.HIPS :] * ease, TARGET_SECONDS * TABLE_RATE)
        return rows

    def _attempts(self, alternatives: Alternatives) -> Iterator[PassCandidate]:
        """Yield passes: first with no hand, in case the way is clear, then with each, ever more slowly."""
        task, obstacles = self.task, self.task.obstacles
        own = [
            next((each for each in constraints if each.wrist_constraints), None)
            for constraints in alternatives
        ]
        states = [tuple(each.wrist_constraints[0].states[-1].items()) if each else () for each in own]
        path_for = cache(self._path)  # both hands mostly leave the object the same
        path, heading = path_for(states[0], 0.0)
        loose = [[each for each in constraints if not each.wrist_constraints] for constraints in alternatives]
        for slowing in SLOWINGS[: 1 if own[0] else None]:
            route, penetration, walking = self._walk(path, heading, None, slowing, loose[0])
            penetration = max(penetration, crowding(task, walking, None, Surroundings(task.world, obstacles)))
            yield PassCandidate(PENETRATION_COST * penetration, penetration, route)
        handlers = {
            choice: HandFitter(task, constraint, obstacles)
            for choice, constraint in enumerate(own)
            if constraint
        }

        @cache
        def attempt(choice: int, aside: float, slowing: float) -> PassCandidate:
            handler = handlers[choice]
            way = path_for(states[choice], aside)[0] if aside else path
            route, penetration, walking = self._walk(way, heading, handler.side, slowing, loose[choice])
            handled = handler.fit(walking)
            route = replace(
                route,
                choice=choice,
                time_warps=(*route.time_warps, handled.time_warp),
                changes=(handled.change,),
            )
            return PassCandidate(
                handled.cost + PENETRATION_COST * penetration, max(penetration, handled.penetration), route
            )

        ways: list[tuple[int, float]] = []
        for aside in ASIDES if handlers else ():
            ways += [(choice, aside) for choice in handlers]
            ways.sort(key=lambda way: attempt(*way, SLOWINGS[0]).cost)
            if attempt(*ways[0], SLOWINGS[0]).penetration < HARMLESS:
                break
        yield from (attempt(*way, slowing) for way in ways[:2] for slowing in SLOWINGS)

    def _path(self, states: tuple[tuple[str, float], ...], aside: float) -> tuple[Array, float | None]:
        """Return the path (n, 2) and the heading at its end. The hand leaves the object in `states`."""
        task, world = self.task, self.task.world
        poses = [world.frame(*look_up(world, name, "frames")) for name in self._settings.through]
        start = np.array(rest.place_over(task.body, rest.footprints_of(task.body, task.person)))
        spots, heading = passage.in_order(
            np.array([each.position[:2] for each in poses]), heading_of(poses[0].rotation), start
        )
        spots = passage.moved_aside(spots, heading, aside, self._regression.obstacles, task.body.height)
        entrance, before = (passage.way_in(spots, heading, start), FloorMap(task.obstacles, task.body, start))
        if not before.reaches(entrance):
            raise blocked(task, task.object, lambda floor: entrance if floor.reaches(entrance) else None)
        before = round_people(task, before, start, entrance)
        moved = world.with_values(dict(states))
        after = FloorMap(
            Obstacles.of(moved).without(*task.ignored), task.body, passage.way_out(spots, heading)
        )
        self._on_own_level(f"the way through {task.object} cannot go on")
        try:
            goal = self._level_walk.goal(after, ())
        except ActionFailed as failure:  # to clear that first would take the person through too soon
            raise ActionFailed(failure.code, failure.reason) from None
        if goal is None:
            x, y = passage.run_out(after, spots, heading).tolist()
            check_room(task, (x, y), f"beyond {task.object}", task.object)
        return passage.passage(before, after, start, spots, heading, goal), goal.heading if goal else None

    def _walk(
        self,
        path: Array,
        heading: float | None,
        hand: Side | None,
        slowing: float,
        loose: Sequence[BaseConstraint],
    ) -> tuple[Route, float, WalkSamples]:
        """Return a route at the examples' speeds, its penetration, and samples of it.

        The walk avoids the rest of the room, but knows nothing of the object.
        """
        task, body, now = self.task, self.task.body, self.task.world.time
        speed = self._speed
        along, shares = arc_lengths(path), self._regression.along(path, hand)[:, targets.SPEED]
        speeds = np.maximum(shares * speed, min(SLOWEST, speed)) * (slowing + (1 - slowing) * shares**4)
        zones = [SlowZone(*each) for each in zip(along[:-1], along[1:], speeds[1:], strict=True)]
        start = rest.footprints_of(body, task.person)
        move = walk_along(
            body.leg, path, rest.place_over(body, start).heading, heading, speed, task.pace, zones
        )
        room = Surroundings(task.world, task.obstacles.without(task.object))
        step_rows, penetration = StepPlanner(body, self.style, task.pace).plan_steps(
            move, start, room, drops_of(task)
        )
        steps = setting_off(body, step_rows, now)
        end = float(steps.landing_times[-1]) + SETTLING
        times = time_grid(now, end + COASTING)
        pelvis = pelvis_path(body, self.style, start, steps, times)
        rows = self._targets(pelvis, hand)
        pelvis[:, 2] += rows[:, targets.HIPS]
        feet = [
            foot_path(body, self.style, foot, start, steps, times[::EVERY], pelvis[::EVERY])
            for foot in (0, 1)
        ]
        walking = WalkSamples(
            times[::EVERY], pelvis[::EVERY], *leg_spheres(body, pelvis[::EVERY], feet), rows[::EVERY]
        )
        time_warps = tuple(TimeWarp.starting_at(each.earliest) for each in loose)
        return (
            replace(self._walking_route(times, pelvis, steps, end), time_warps=time_warps),
            penetration,
            walking,
        )


def _hand(route: Route) -> Side | None:
    """Return the hand that works on a route, if one does."""
    return next((side for time_warp in route.time_warps for side in time_warp.wrists), None)
