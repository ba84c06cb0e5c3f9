"""Chooses where each demand is met on a walk: in passing if it allows that, else at a stop."""

from typing import NamedTuple

import numpy as np

from ahmss_algorithms.planar import direction, wrapped
from ahmss_algorithms.reaching.escort import escorts, is_long
from ahmss_algorithms.reaching.stances import Reacher, Stance
from ahmss_algorithms.walking.destinations import Goal, blocked
from ahmss_algorithms.walking.floor_map import FloorMap
from ahmss_algorithms.walking.path import RUN_UP, arc_lengths
from ahmss_core.arrays import Array
from ahmss_core.errors import ActionFailed
from ahmss_core.obstacles import Obstacles
from ahmss_core.planning import Demand, Task

# Walking and turning, in the units of strain.
PER_METRE, PER_RADIAN = 1.2, 0.6
LEAD_IN = RUN_UP + 0.2
ROUTES_TRIED = 8


class Visit(NamedTuple):
    demand: Demand
    stance: Stance
    passing: bool
    cost: float


def run_through(place: Array) -> Array:
    """The two ends of the straight stretch through a place that is passed."""
    return place[:2] + LEAD_IN * np.array([[-1.0], [1.0]]) * direction(place[2])


class VisitPlanner:
    def __init__(self, task: Task, obstacles: Obstacles, floor: FloorMap) -> None:
        self._task, self._obstacles, self._floor = task, obstacles, floor

    def choose(self, demand: Demand, start: Array, goal: Goal | None, *, passing: bool) -> Visit:
        """From a place, on the way to a goal if there is one."""
        long = is_long(demand.touches[0])
        reacher = Reacher(self._task, demand, "moving" if passing or long else "standing", self._obstacles)
        if long:
            stances = escorts(reacher, self._task.world)
            pelvises = np.array([stance.places[0] for stance in stances]).reshape(-1, 3)
            stances = [stance for stance in stances if self._floor.reaches(stance.places[0])]
        else:
            pelvises, options = reacher.candidates()
            near = self._floor.reaches(pelvises)
            bias = self._rough_cost(start, pelvises[near][:, [0, 1, 3]], goal)
            stances = reacher.stances(pelvises[near], options[near], bias) if near.any() else []
        if passing:
            stances = [
                stance for stance in stances if self._floor.reaches(run_through(stance.places[0])).all()
            ]
        if not stances:
            raise self._refusal(reacher, pelvises, long=long, passing=passing)

        rough = np.array([stance.cost for stance in stances])
        rough += self._rough_cost(start, np.array([stance.places[0] for stance in stances]), goal)
        visits: list[Visit] = []
        for index in np.argsort(rough, kind="stable")[:ROUTES_TRIED]:
            if visits and rough[index] > min(visit.cost for visit in visits):
                break
            stance = stances[index]
            visits.append(
                Visit(demand, stance, passing, stance.cost + self._cost(start, stance, goal, passing))
            )
        return min(visits, key=lambda visit: visit.cost)

    def _refusal(self, reacher: Reacher, pelvises: Array, *, long: bool, passing: bool) -> ActionFailed:
        name = reacher.demand.object
        if passing or (long and not len(pelvises)):
            return ActionFailed(
                "no_room", f"there is no room to go along with {name} as it moves. Clear its sweep"
            )
        if not len(pelvises):
            return reacher.refusal(pelvises)

        def usable(floor: FloorMap) -> Array | None:
            near = pelvises[floor.reaches(pelvises)]
            found = near if long or not len(near) else [each.places[0] for each in reacher.stances(near[::3])]
            return found[0] if len(found) else None

        if long or reacher.stances(pelvises[::3]):
            return blocked(self._task, name, usable)
        return reacher.refusal(pelvises)

    @staticmethod
    def _rough_cost(start: Array, places: Array, goal: Goal | None) -> Array:
        """As if nothing were in the way."""
        cost = np.zeros(len(places))
        for hop in [places[:, :2] - start[:2], *([goal.spot - places[:, :2]] if goal else [])]:
            length, bearing = np.linalg.norm(hop, axis=1), np.arctan2(hop[:, 1], hop[:, 0])
            cost += PER_METRE * length + PER_RADIAN * np.abs(wrapped(bearing - places[:, 2])) * np.minimum(
                length, 1.0
            )
        near = np.maximum(1.0 - np.linalg.norm(places[:, :2] - start[:2], axis=1), 0.0)
        return cost + PER_RADIAN * near * np.abs(wrapped(places[:, 2] - start[2]))

    def _cost(self, start: Array, stance: Stance, goal: Goal | None, passing: bool) -> float:
        """The rough cost, and what going round things adds."""
        place = stance.places[0]
        way_in, way_out = run_through(place) if passing else (place[:2], stance.places[-1, :2])
        hops = [(start[:2], way_in), *([(way_out, goal.spot)] if goal else [])]
        around = sum(arc_lengths(self._floor.route(a, b))[-1] - np.linalg.norm(b - a) for a, b in hops)
        return float(self._rough_cost(start, place[None], goal)[0] + 1.5 * PER_METRE * around)
