"""Walks to any place and heading, around obstacles, meeting other actions' base constraints on the way."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import ClassVar

import numpy as np

from ahmss_algorithms.locomotion.algorithm import GaitAlgorithm
from ahmss_algorithms.locomotion.balance import WEIGHT_SHIFT, pelvis_path
from ahmss_algorithms.locomotion.body_clearance import HARMLESS
from ahmss_algorithms.locomotion.departure import Departure, taking_over
from ahmss_algorithms.locomotion.flights.carriage import (
    carriage_on_flights,
    still_raising,
    with_arms_on_flights,
)
from ahmss_algorithms.locomotion.flights.climbs import climbs_to_place, climbs_to_work
from ahmss_algorithms.locomotion.flights.halting import is_on_a_flight, off_the_flight, stopping_on_a_level
from ahmss_algorithms.locomotion.flights.journey import Journey
from ahmss_algorithms.locomotion.flights.relief import Relief
from ahmss_algorithms.locomotion.generator import GaitRequest
from ahmss_algorithms.locomotion.itinerary import COASTING, SETTLING, Itinerary
from ahmss_algorithms.locomotion.last_steps import ending_on
from ahmss_algorithms.locomotion.level_walk import LevelWalk, past_people
from ahmss_algorithms.locomotion.sidling import (
    ended_after,
    swung_back_by,
    upper_body_offsets,
    with_swung_forearms,
)
from ahmss_algorithms.locomotion.step_rows import as_footsteps, as_rows
from ahmss_algorithms.locomotion.stopping import cut_short
from ahmss_algorithms.locomotion.terrain import over_ground
from ahmss_algorithms.manipulation.burden import walking_speed
from ahmss_algorithms.manipulation.loads import load_extent
from ahmss_algorithms.navigation.among_people import (
    slow_traffic,
)
from ahmss_algorithms.navigation.ladder_ways import first_ladder
from ahmss_algorithms.navigation.level_ways import Climb, place_on_own_level
from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.surroundings import Surroundings
from ahmss_core.contracts.level_frames import LevelTask
from ahmss_core.contracts.planning import (
    Alternatives,
    Footsteps,
    Halt,
    PhaseTiming,
    Requirement,
    RootTrajectory,
    Route,
    Task,
)
from ahmss_core.contracts.track import MotionTrack
from ahmss_core.errors import ActionFailed
from ahmss_core.file_model import FileModel
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import TABLE_RATE, interpolated, smoothed, time_grid
from ahmss_core.scene.references import Argument, Spot

FASTEST, FASTEST_FOR_LEGS = 2.0, 2.25  # m/s, and leg lengths a second; beyond them a person would run
TRUNK_SECONDS = 0.2  # either way, over which the trunk poses of other actions are smoothed


class WalkSettings(FileModel):
    """Says where to walk, at what speed in m/s, and with what last heading in degrees."""

    to: Spot | str | None = None
    """If this is left out, the walk ends where the last base constraint is met."""
    speed: float = 1.3
    """This is in m/s."""
    heading: float | None = None
    """The person ends with this heading, in degrees."""
    keep_pace: bool = False
    """If true, a walk to a person who is on the move takes the speed that stays behind them."""
    climbs_by: str | None = None
    """This action of the same object takes a `ladder` `to` its other end. It comes first where it must."""


class Walk(GaitAlgorithm):
    """Chooses a path and footsteps in `route`, and has them posed and repaired in `plan`."""

    Settings: ClassVar[type[WalkSettings]] = WalkSettings
    redirects = True

    def require(self) -> Requirement:
        settings = self.Settings.model_validate(self.task.settings)
        if settings.climbs_by and settings.to and (way := first_ladder(self.task, settings.to)):
            ladder: dict[str, Argument] = {"ladder": way.flight.object, "to": way.way_off}
            return Requirement(("legs",), first=settings.climbs_by, first_arguments=ladder)
        return Requirement(("legs",), can_take_care=True)

    def route(self, alternatives: Alternatives) -> Route:
        """Return the shortest route or, if slow traffic holds that up, a quicker one round the traffic."""
        task = self.task
        if task.under_way and is_on_a_flight(task.under_way.route.footsteps, task.world.time):
            raise ActionFailed("no_room", "the walk cannot change its course on a flight")
        to = self.Settings.model_validate(task.settings).to
        if to is not None and (climbs := climbs_to_place(self._level_walk, to, alternatives)):
            return self._route_over(climbs, alternatives)
        try:
            route = past_people(task, task.obstacles, partial(self._route_among, alternatives))
        except ActionFailed:
            if to is None and (climbs := climbs_to_work(self._level_walk, alternatives)):
                return self._route_over(climbs, alternatives)
            raise
        if (
            task.traffic
            and not task.clear_of
            and (slow := slow_traffic(task, task.obstacles, route, self._speed))
        ):
            with suppress(ActionFailed):
                other = past_people(task, slow[0], partial(self._route_among, alternatives))
                return other if other.end < slow[1] else route
        return route

    @cached_property
    def _departure(self) -> Departure:
        return Departure.of(self.task)

    @cached_property
    def _speed(self) -> float:
        unladen = self.Settings.model_validate(self.task.settings).speed * self.task.pace
        return min(unladen, self._top_speed) * walking_speed(self.burdens)

    @property
    def _top_speed(self) -> float:
        return min(FASTEST, FASTEST_FOR_LEGS * self.task.body.leg)

    @cached_property
    def _level_walk(self) -> LevelWalk:
        settings = self.Settings.model_validate(self.task.settings)
        to = settings.to
        return LevelWalk(
            task=self.task,
            style=self.style,
            departure=self._departure,
            speed=self._speed,
            to=(to[0], to[1]) if isinstance(to, tuple) else to,
            heading=settings.heading,
            catching_up=self._top_speed if settings.keep_pace else None,
        )

    def _on_own_level(self, refusal: str) -> tuple[float, float] | str | None:
        return place_on_own_level(self.task, self.Settings.model_validate(self.task.settings).to, refusal)

    def _route_over(self, climbs: list[Climb], alternatives: Alternatives) -> Route:
        journey = Journey(self._level_walk, climbs, alternatives)
        steps, end = journey.footsteps, journey.last_landing + SETTLING
        times = time_grid(self._departure.since, end + COASTING)
        pelvis = pelvis_path(self.task.body, self.style, self._departure.start, steps, times)
        return self._meeting(
            self._walking_route(times, pelvis, steps, end), alternatives, journey.choice, journey
        )

    def _route_among(self, alternatives: Alternatives, at_stops: Obstacles, obstacles: Obstacles) -> Route:
        """Return the best route on one level. The path avoids `obstacles`, and stances avoid `at_stops`."""
        choice, itinerary = self._level_walk.laid_out(alternatives, at_stops, obstacles)
        route = self._walking_route(*itinerary.pelvis(), itinerary.footsteps, itinerary.end)
        for ground in (each.ground_pose for each in alternatives[choice]):
            route = (
                self._ending_on(route, np.array(ground.footprints)) if ground and ground.footprints else route
            )
        return self._meeting(route, alternatives, choice, itinerary)

    def _meeting(
        self, route: Route, alternatives: Alternatives, choice: int, plan: Itinerary | Journey
    ) -> Route:
        """Return a route with the time warps for an alternative, and all else that its plan has found."""
        if self.task.under_way and not (
            plan.penetration < HARMLESS and self._departure.is_kept_by(route.footsteps)
        ):
            raise ActionFailed("no_room", "there is no room to change course without a stop")
        time_warps = tuple(plan.time_warps[constraint] for constraint in alternatives[choice])
        changes, extent = tuple(plan.changes), load_extent(self.task)
        route = replace(route, sidling=plan.sidling, end=max(route.end, swung_back_by(plan.sidling)))
        return replace(route, choice=choice, time_warps=time_warps, changes=changes, extent=extent)

    def _ending_on(self, route: Route, footprints: Array) -> Route:
        """Return a route whose last steps land on some footprints (2, 3), rather than at ease."""
        body, now, start = self.task.body, self.task.world.time, self._departure.start
        steps = as_footsteps(body, ending_on(start, as_rows(route.footsteps), footprints, now + WEIGHT_SHIFT))
        end = (
            max(route.end, float(steps.landing_times.max(initial=0.0)) + SETTLING)
            if steps.sides
            else route.end
        )
        times = time_grid(self._departure.since, end + COASTING)
        return self._walking_route(times, self._pelvis(route, start, steps, times), steps, end)

    def _walking_route(self, times: Array, pelvis: Array, steps: Footsteps, end: float) -> Route:
        """Return the route for a pelvis path (time, 3) and its footsteps. It has no time warps yet."""
        body, start = self.task.body, self._departure.start
        root, steps = self._raised(steps, times, pelvis)
        return Route(root=root, rest=rest.standing(body), end=end, footsteps=steps, footprints=start)

    def _raised(self, steps: Footsteps, times: Array, pelvis: Array) -> tuple[RootTrajectory, Footsteps]:
        """Return the root along a pelvis path (time, 3), and its steps, at their heights."""
        if relief := self._relief(steps):
            return relief.under(times, pelvis)
        return over_ground(self.task.body, self.ground, self._departure.start, steps, times, pelvis)

    def _relief(self, steps: Footsteps) -> Relief | None:
        task = self.task
        return (
            Relief(task, self._departure.start, steps)
            if steps.footing and isinstance(task, LevelTask)
            else None
        )

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        assert timing.route
        route, added = timing.route, self._added(timing.route)
        if route.footsteps.footing:
            added = added + carriage_on_flights(self.task, route.root, route.footsteps)
        if not len(route.sidling.times):
            return self._track(self.task, timing, added)
        track = self._track(self.task, timing, added + upper_body_offsets(route.sidling, route.root.times))
        return with_swung_forearms(self.task.body, track, route.sidling)

    def halt(self, track: MotionTrack, time: float, timing: PhaseTiming) -> Halt | None:
        assert timing.route
        body, route = self.task.body, timing.route
        start = self._departure.start
        asked, has_flights = time, route.footsteps.footing is not None
        time, sidling = ended_after(route.sidling, off_the_flight(route.footsteps, time))
        steps = stopping_on_a_level(body, route.footsteps, self._steps_until(route, time))
        end = max(time, steps.landing_times.max(initial=0.0) + SETTLING, swung_back_by(sidling))
        times = np.arange(route.root.times[0], end + COASTING, route.root.times[1] - route.root.times[0])
        root, steps = self._raised(steps, times, self._pelvis(route, start, steps, times))
        route = replace(route, root=root, end=end, footsteps=steps, sidling=sidling)
        halted = self.plan(replace(timing, end=end, route=route))
        return Halt(route, still_raising(self.task, halted, track, asked) if has_flights else halted)

    def _steps_until(self, route: Route, time: float) -> Array:
        """Return the rows of a route's steps that stop soonest after a time."""
        return cut_short(self.task.body, self._departure.start, as_rows(route.footsteps), time)

    def _track(self, task: Task, timing: PhaseTiming, added: Array | float) -> MotionTrack:
        """Return the posed and repaired walk along the timing's route, with offsets added to its postures."""
        assert timing.route
        route, times = timing.route, timing.route.root.times
        trunk_poses = np.zeros((len(times), 4))
        for time_warp in route.time_warps:
            trunk_poses += smoothed(
                interpolated(times, time_warp.scene_times, time_warp.trunk_poses.rows),
                TRUNK_SECONDS * TABLE_RATE,
            )
        request = GaitRequest(
            body=task.body,
            style=self.style,
            root=route.root,
            start=self._departure.start,
            footsteps=route.footsteps,
            trunk_poses=trunk_poses,
            offsets=added,
        )
        relief = self._relief(route.footsteps)
        around = Surroundings(task.world, relief.obstacles if relief else task.obstacles, route.changes)
        track = self.gait_track(request, around, timing.start, timing.end, relief)
        track = with_arms_on_flights(task, route, track, relief) if relief else track
        if task.under_way and task.under_way.route.footsteps.footing:
            track = still_raising(task, track, task.under_way.track, track.start)
        return taking_over(track, task.under_way.track) if task.under_way else track

    def _pelvis(self, route: Route, start: Array, steps: Footsteps, times: Array) -> Array:
        """Return the pelvis's path over the steps that take the place of a route's own."""
        return pelvis_path(self.task.body, self.style, start, steps, times)

    def _added(self, route: Route) -> Array | float:
        """Return what is added to the postures at each of the route's times."""
        return 0.0
