"""Lays the moves and stops of one walk out in time."""

from collections.abc import Sequence

import numpy as np

from ahmss_algorithms import rest
from ahmss_algorithms.curves import time_grid
from ahmss_algorithms.reaching.escort import stations
from ahmss_algorithms.reaching.staying import arrival_at, first_contact, lead_seconds
from ahmss_algorithms.walking.balance import WEIGHT_SHIFT, pelvis_path
from ahmss_algorithms.walking.destinations import Goal
from ahmss_algorithms.walking.floor_map import FloorMap
from ahmss_algorithms.walking.footsteps import footsteps_along
from ahmss_algorithms.walking.path import arc_lengths, smooth_path
from ahmss_algorithms.walking.timing import SlowZone, escort_along, walk_along
from ahmss_algorithms.walking.visits import LEAD_IN, Visit, run_through
from ahmss_algorithms.walking.style import GaitStyle
from ahmss_core.arrays import Array
from ahmss_core.obstacles import Obstacles
from ahmss_core.planning import Arrival, Demand, Task

UNDER_WAY = 0.3  # metres walked before an action that needs no place joins in
SLOWEST_STROLL = 0.52
HAND_SPEED = 0.95  # of a hand that the body goes along with, at most
SETTLING = 0.15  # seconds from the last landing to the end of the walk
COASTING = 1.2  # seconds more for which the pelvis's path is given


class Itinerary:
    def __init__(self, task: Task, style: GaitStyle, floor: FloorMap, speed: float) -> None:
        self._task, self._style, self._floor, self._speed = task, style, floor, speed
        self._start = self._footprints = rest.footprints_of(task.body, task.person)
        self.steps = np.zeros((0, 6))
        self._free = task.world.time  # from when the legs may move again
        self._moved: dict[str, float] = {}  # what earlier stops have changed
        self.arrivals: dict[Demand, Arrival] = {}

    @property
    def place(self) -> Array:
        return np.array(rest.place_over(self._task.body, self._footprints))

    @property
    def end(self) -> float:
        return float(self.steps[-1, 2]) + SETTLING if len(self.steps) else self._task.world.time

    def pelvis(self) -> tuple[Array, Array]:
        times = time_grid(self._task.world.time, self.end + COASTING)
        return times, pelvis_path(self._task.body, self._style, self._start, self.steps, times)

    def go(self, goal: Goal, passed: Sequence[Visit], meanwhile: Sequence[Demand] = ()) -> None:
        """Walk to a goal, meeting some demands in passing and others anywhere on the way."""
        task, here = self._task, self.place
        path, distances = self._path(goal, passed)
        length = arc_lengths(path)[-1]
        zones = [
            SlowZone(at - 0.55, at + 0.65, visit.demand.max_speed)
            for at, visit in zip(distances, passed, strict=True)
        ]
        joins = []
        for demand in meanwhile:
            late = max(demand.earliest - self._free - 0.7, 0.0) * 0.8 * self._speed
            join = max(UNDER_WAY, late)
            speed = min(max((length - join - UNDER_WAY) / demand.seconds, SLOWEST_STROLL), demand.max_speed)
            zones.append(SlowZone(join - 0.15, join + speed * demand.seconds + 0.15, speed))
            joins.append(join)
        move = walk_along(path, here[2], goal.heading, self._speed, task.pace, zones)
        steps = footsteps_along(task.body, self._style, move, self._footprints, task.pace)
        shift = self._soonest(steps)

        along = arc_lengths(move.places)
        for visit, distance in zip(passed, distances, strict=True):
            due = visit.demand.earliest + lead_seconds(visit.demand, visit.stance) + 0.1
            shift = max(shift, due - float(np.interp(distance, along, move.times)))
        self._take(steps, shift)
        times, pelvis = self.pelvis() if passed else (np.zeros(0), np.zeros(0))
        for visit, distance in zip(passed, distances, strict=True):
            about = np.abs(times - shift - np.interp(distance, along, move.times)) < 0.5
            abreast = np.linalg.norm(pelvis[about, :2] - visit.stance.places[0, :2], axis=1).argmin()
            self.arrivals[visit.demand] = arrival_at(visit.demand, visit.stance, float(times[about][abreast]))
        for demand, join in zip(meanwhile, joins, strict=True):
            undelayed = demand.earliest == task.world.time and length > 2 * join
            start = (
                max(shift + float(np.interp(join, along, move.times)), demand.earliest)
                if undelayed
                else demand.earliest
            )
            self.arrivals[demand] = Arrival(np.zeros(1), np.array([start]))

    def stop_for(self, visit: Visit, passed: Sequence[Visit]) -> None:
        """Walk to a visit's stance, and stay or go along with the hand until it is over."""
        demand, stance = visit.demand, visit.stance
        self.go(Goal(stance.places[0, :2], stance.places[0, 2]), passed)
        lean, _, _, squat = stance.bends[0]
        arrival = arrival_at(demand, stance, max(self.end - 0.15 + 0.6 * lean + 1.5 * squat, self._free))
        if len(stance.places) > 1:
            arrival = self._escort(visit, arrival)
        self.arrivals[demand] = arrival
        self._free = max(self._free, arrival.scene_time(demand.seconds) - WEIGHT_SHIFT)

    def _escort(self, visit: Visit, unstretched: Arrival) -> Arrival:
        task, touch, stance = self._task, visit.demand.touches[0], visit.stance
        moments = stations(touch)
        wrists = touch.wrists[stance.options[touch.key], moments, :3]
        least = np.linalg.norm(np.diff(wrists, axis=0), axis=1) / (HAND_SPEED * task.pace)
        places = stance.places.copy()
        places[:, 2] += 2 * np.pi * round((self.place[2] - places[0, 2]) / (2 * np.pi))
        move, passes = escort_along(places, least, task.pace)
        steps = footsteps_along(task.body, self._style, move, self._footprints, task.pace)
        shift = max(self._soonest(steps), unstretched.scene_time(touch.times[moments[0]]))
        self._take(steps, shift)
        contact = first_contact(visit.demand)
        action_times = np.r_[0.0, contact - 1e-6, touch.times[moments]]
        scene_times = np.r_[
            unstretched.scene_time(0.0), unstretched.scene_time(contact - 1e-6), shift + passes
        ]
        self._moved |= touch.states[moments[-1]]
        return Arrival(action_times, scene_times, stance.options, stance.bends[np.r_[0, 0, : len(moments)]])

    def _path(self, goal: Goal, passed: Sequence[Visit]) -> tuple[Array, list[float]]:
        """The curve to walk, and how far along it each visit is."""
        here, passes = self.place, []
        if self._moved:
            self._floor = FloorMap(
                Obstacles.of(self._task.world.with_values(self._moved)), self._task.body, here
            )
        corners = here[None, :2]
        for visit in passed:
            way_in, way_out = run_through(visit.stance.places[0])
            corners = np.vstack([corners, self._floor.route(corners[-1], way_in), way_out])
            passes.append((arc_lengths(corners)[-1] - LEAD_IN, visit.stance.places[0]))
        corners = np.vstack([corners, self._floor.route(corners[-1], goal.spot)])
        path = smooth_path(self._floor, corners, here[2], goal.heading, passes)
        shares = np.linspace(0.0, arc_lengths(corners)[-1], len(path))
        return path, [float(np.interp(distance, shares, arc_lengths(path))) for distance, _ in passes]

    def _soonest(self, steps: Array) -> float:
        """The scene time of a move's time zero, if it starts as soon as it can."""
        return self._free + WEIGHT_SHIFT - (float(steps[0, 1]) if len(steps) else 0.0)

    def _take(self, steps: Array, shift: float) -> None:
        self.steps = np.vstack([self.steps, steps + np.array([0.0, shift, shift, 0.0, 0.0, 0.0])])
        self._footprints = self._footprints.copy()
        for step in steps:
            self._footprints[int(step[0])] = step[3:]
        self._free = max(self._free, self.end - SETTLING)
