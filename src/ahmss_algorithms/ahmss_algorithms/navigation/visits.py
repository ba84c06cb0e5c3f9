"""Chooses where each base constraint is met on a walk: in passing if it allows that, else at a stop."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ahmss_algorithms.manipulation.base_path import base_paths, is_long, waypoint_indices
from ahmss_algorithms.manipulation.in_place import LEFT_HAND_COST
from ahmss_algorithms.manipulation.solved_stances import Footwork, StanceSolver
from ahmss_algorithms.manipulation.stances import ReachEvaluator, Stance
from ahmss_algorithms.navigation.destinations import Destination, blocked
from ahmss_algorithms.navigation.floor_map import FloorMap
from ahmss_algorithms.navigation.path import arc_lengths, run_through
from ahmss_algorithms.postures.arm_fit import IMPOSSIBLE
from ahmss_core.contracts.planning import Alternatives, BaseConstraint, Task
from ahmss_core.errors import ActionFailed
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import wrapped

# Walking and turning, in the units of strain.
PER_METRE, PER_RADIAN = 1.2, 0.6
ROUTES_TRIED, TRACKS_TRIED = 6, 14
MOST_PAIRS = 10_000  # of a place and an option; a refusal would otherwise take seconds
DIFFERENT = 0.09  # metres or radians between two places that are both worth a try
FAR_SIDE = 3.0  # metres further to walk
EASY, EASY_WAY = 9.0, 25.0  # costs of a stance and of a base path, above which a better one is solved for
WITHOUT_A_STEP = 0.3  # the share of stature that a hand may travel, for a person to try standing still first
PASSES_TRIED, STOP_COST = 5, 6.0  # plans; and the strain that a needless stop counts as
LONGEST_WAY_BACK = 1.1  # metres round the thing that was moved
DETOUR_WEIGHT = 1.5  # of a metre round things, against one in a straight line
WAY_BACK_WEIGHT = 3.0  # of a metre back round the thing that was moved


class Visit(NamedTuple):
    """Says at what stance one base constraint is met, and whether in passing. The cost is in strain."""

    constraint: BaseConstraint
    stance: Stance
    passing: bool
    cost: float
    evaluator: ReachEvaluator


class VisitPlanner:
    """Ranks the stances for a base constraint by their strain and by the walk that they need."""

    def __init__(self, task: Task, obstacles: Obstacles, floor: FloorMap) -> None:
        self._task, self._obstacles, self._floor = task, obstacles, floor
        # For each way that things may be left, the parts of the floor that are mapped. Both hands need them.
        self._floors_after: dict[frozenset[tuple[str, float]], list[FloorMap]] = {}

    def choose(
        self, constraint: BaseConstraint, start: Array, goal: Destination | None, *, passing: bool
    ) -> list[Visit]:
        """Return the best few visits, from a place and on the way to any goal. Raise if there are none."""
        long = is_long(constraint.wrist_constraints[0])
        evaluator = ReachEvaluator(
            self._task, constraint, "passing" if passing and not long else "standing", self._obstacles
        )
        if long:
            following = ReachEvaluator(self._task, constraint, "following", self._obstacles)
            stances, pelvises = self._along(evaluator, following, start), np.zeros((0, 3))
            standing, evaluator = evaluator, following
        else:
            pelvises, options = evaluator.candidates()
            near = self._floor.reaches(pelvises)
            bias = self._rough_cost(start, pelvises[near][:, [0, 1, 3]], goal)
            stances = evaluator.stances(pelvises[near], options[near], bias)
            if (
                not passing
                and len(constraint.wrist_constraints) == 1
                and min((each.cost for each in stances), default=np.inf) > EASY
            ):
                stances += self._solver(evaluator, "still").stances(start, self._floor.reaches)
            if not (stances or passing):  # a place may still do with another option than it was made for
                some = _few_enough(evaluator, len(bias))
                stances = evaluator.stances(pelvises[near][some], None, bias[some])
        if passing:
            stances = [
                stance for stance in stances if self._floor.reaches(run_through(stance.places[0])).all()
            ]
        if not stances:
            raise self._refusal(evaluator, pelvises, long=long, passing=passing)
        visits = self._ranked(evaluator, stances, start, goal, passing=passing)
        return [
            each._replace(evaluator=standing) if long and each.stance.is_solved else each for each in visits
        ]

    def _solver(self, evaluator: ReachEvaluator, footwork: Footwork) -> StanceSolver:
        return StanceSolver(evaluator, self._task.world, footwork, evaluator.obstacles)

    def _along(self, standing: ReachEvaluator, following: ReachEvaluator, start: Array) -> list[Stance]:
        """Return stances for a hand's long way, from the cheapest kinds of search that find an easy one."""
        constraint, world = standing.constraint, self._task.world
        options = self._handy(constraint, start)

        def solved(footwork: Footwork) -> list[Stance]:
            found = self._solver(standing, footwork).stances(start, self._floor.reaches, np.array(options))
            return [
                replace(
                    each,
                    cost=each.cost + 2 * self._rough_cost(start, each.places[:1], None)[0] / len(each.places),
                )
                for each in found
            ]

        searches = [
            partial(base_paths, following, world, partial(self._approach, start), options),
            partial(solved, "still"),
            partial(solved, "stepping"),
        ]
        wrists = constraint.wrist_constraints[0].wrists[0, :, :2]
        if np.linalg.norm(np.ptp(wrists, axis=0)) < WITHOUT_A_STEP * self._task.body.height:
            searches.insert(0, searches.pop(1))
        stances: list[Stance] = []
        for search in searches:
            stances += self._with_way_back(search(), constraint, start)
            if min((each.cost for each in stances), default=np.inf) < EASY_WAY:
                break
        return stances

    def _ranked(
        self,
        evaluator: ReachEvaluator,
        stances: list[Stance],
        start: Array,
        goal: Destination | None,
        *,
        passing: bool,
    ) -> list[Visit]:
        """Return visits to the few distinct stances of least rough cost, in order of their whole cost."""
        rough = np.array([stance.cost for stance in stances])
        rough += self._rough_cost(start, np.array([stance.places[0] for stance in stances]), goal)
        visits: list[Visit] = []
        for index in np.argsort(rough, kind="stable"):
            stance = stances[index]
            if len(visits) == ROUTES_TRIED:
                break
            if all(np.abs(stance.places - visit.stance.places).max() > DIFFERENT for visit in visits):
                cost = stance.cost + self._cost(start, stance, goal, passing)
                visits.append(Visit(evaluator.constraint, stance, passing, cost, evaluator))
        return sorted(visits, key=lambda visit: visit.cost)

    def _approach(self, start: Array, places: Array) -> Array:
        """Return the rough cost of getting to each place, which is IMPOSSIBLE where the floor has no way."""
        return np.where(self._floor.reaches(places), self._rough_cost(start, places, None), IMPOSSIBLE)

    def _handy(self, constraint: BaseConstraint, start: Array) -> list[int]:
        """Return the first wrist constraint's options, but for those on the far side of a wall."""
        wrists = constraint.wrist_constraints[0].wrists[:, 0]
        spots = (wrists[:, :3] + rotations.rotate(wrists[:, 3:], (0.0, 0.0, 0.25)))[:, :2]
        lengths = np.full(len(spots), np.inf)
        for index in np.flatnonzero(self._floor.reaches(spots)):
            lengths[index] = arc_lengths(self._floor.route(start, spots[index]))[-1]
        near = lengths <= lengths.min() + FAR_SIDE
        # An option that points out of a corner is as handy as its neighbours on the same grip.
        return np.flatnonzero(
            np.linalg.norm(spots[:, None] - spots[near], axis=-1).min(axis=1) < 0.3
        ).tolist()

    def _with_way_back(self, stances: list[Stance], constraint: BaseConstraint, start: Array) -> list[Stance]:
        """Return the stances that leave nobody behind a door they opened, or shut out by one they closed."""
        world = self._task.world
        wrist_constraint = constraint.wrist_constraints[0]
        left = wrist_constraint.states[waypoint_indices(wrist_constraint)[-1]]
        after = Obstacles.of(world.with_values(left))
        middle = np.array(world.pose(constraint.object).position[:2])
        floors = self._floors_after.setdefault(frozenset(left.items()), [])
        kept: list[Stance] = []
        for stance in sorted(stances, key=lambda each: each.cost):
            if len(kept) == TRACKS_TRIED:
                break
            last = stance.places[-1, :2]
            floor = next((each for each in floors if each.reaches(last)), None)
            if floor is None:
                floors.append(floor := FloorMap(after, self._task.body, last))
            if not floor.reaches(last):
                continue
            if floor.clearance(middle) < floor.margin / 2:  # no way through has been opened
                if floor.clearance(start) < floor.margin / 2 or not self._shuts_out(floor, last, start[:2]):
                    kept.append(stance)
            elif floor.reaches(middle, within=0.8):
                back = arc_lengths(floor.route(last, middle))[-1] - np.linalg.norm(middle - last)
                if back < LONGEST_WAY_BACK:
                    kept.append(replace(stance, cost=stance.cost + WAY_BACK_WEIGHT * PER_METRE * back))
        return kept

    def _shuts_out(self, after: FloorMap, last: Array, start: Array) -> bool:
        """Return whether the way from `last` back to `start` is gone, or much longer, on floor `after`."""
        if not after.reaches(start):
            return True
        now, then = (arc_lengths(floor.route(last, start))[-1] for floor in (self._floor, after))
        return bool(then > now + LONGEST_WAY_BACK)

    def _refusal(
        self, evaluator: ReachEvaluator, pelvises: Array, *, long: bool, passing: bool
    ) -> ActionFailed:
        """Return the failure that best explains why no stance was found."""
        name = evaluator.constraint.object
        cramped = ActionFailed(
            "no_room", f"there is no room to go along with {name} as it moves. Clear its sweep"
        )
        if passing or (long and not len(pelvises)):
            return cramped
        if not len(pelvises):
            return evaluator.refusal()

        def usable(floor: FloorMap) -> Array | None:
            near = pelvises[floor.reaches(pelvises)]
            found = near if long else served(near)
            return found[0] if len(found) else None

        def served(places: Array) -> list[Array]:
            return [each.places[0] for each in evaluator.stances(places[_few_enough(evaluator, len(places))])]

        if long or served(pelvises):
            return blocked(self._task, name, usable, cramped if long else None)
        return evaluator.refusal()

    @staticmethod
    def _rough_cost(start: Array, places: Array, goal: Destination | None) -> Array:
        """Return the cost of walking and turning by way of each place, as if nothing were in the way."""
        cost = np.zeros(len(places))
        for hop in [places[:, :2] - start[:2], *([goal.spot - places[:, :2]] if goal else [])]:
            length, bearing = np.linalg.norm(hop, axis=1), np.arctan2(hop[:, 1], hop[:, 0])
            cost += PER_METRE * length + PER_RADIAN * np.abs(wrapped(bearing - places[:, 2])) * np.minimum(
                length, 1.0
            )
        near = np.maximum(1.0 - np.linalg.norm(places[:, :2] - start[:2], axis=1), 0.0)
        return cost + PER_RADIAN * near * np.abs(wrapped(places[:, 2] - start[2]))

    def _cost(self, start: Array, stance: Stance, goal: Destination | None, passing: bool) -> float:
        """Return the rough cost, with what going round things adds."""
        place = stance.places[0]
        way_in, way_out = run_through(place) if passing else (place[:2], stance.places[-1, :2])
        hops = [(start[:2], way_in), *([(way_out, goal.spot)] if goal else [])]
        around = sum(arc_lengths(self._floor.route(a, b))[-1] - np.linalg.norm(b - a) for a, b in hops)
        return float(self._rough_cost(start, place[None], goal)[0] + DETOUR_WEIGHT * PER_METRE * around)


def _few_enough(evaluator: ReachEvaluator, places: int) -> slice:
    """Return a slice that thins out places which are each to be tried with every option and trunk pose."""
    pairs = places * len(evaluator.constraint.wrist_constraints[0].wrists)
    return slice(None, None, max(pairs // MOST_PAIRS | 1, 3))


def plans(
    planner: VisitPlanner, alternatives: Alternatives, start: Array, goal: Destination | None
) -> Iterator[tuple[float, int, list[Visit]]]:
    """Yield the cost, alternative and visits of each plan, best first. Raise if there are none.

    Whatever can be done in passing, with either hand, comes before any plan that stops for it.
    """

    def choices(constraint: BaseConstraint, here: Array, may_pass: bool) -> list[Visit]:
        return planner.choose(constraint, here, goal, passing=may_pass and constraint.max_speed > 0)

    def completed(first: Visit, constraints: list[BaseConstraint], may_pass: bool) -> list[Visit]:
        visits = [first]
        for constraint in constraints:
            visits.append(choices(constraint, visits[-1].stance.places[-1], may_pass)[0])
        return visits

    failures, some = [], False
    passable = goal is not None and any(each.max_speed and each.wrist_constraints for each in alternatives[0])
    for may_pass in (True, False) if passable else (False,):
        found = []
        for choice, constraints in enumerate(alternatives):
            placed = [constraint for constraint in constraints if constraint.wrist_constraints]
            try:
                ways = (
                    [completed(each, placed[1:], may_pass) for each in choices(placed[0], start, may_pass)]
                    if placed
                    else [[]]
                )
            except ActionFailed as failure:
                failures += [] if may_pass else [failure]
                continue
            extra = LEFT_HAND_COST * choice + STOP_COST * (passable and not may_pass)
            found += [(extra + sum(visit.cost for visit in visits), choice, visits) for visits in ways]
        some = some or bool(found)
        yield from sorted(found, key=lambda each: each[0])[: PASSES_TRIED if may_pass else None]
    if not some:
        raise failures[0]
