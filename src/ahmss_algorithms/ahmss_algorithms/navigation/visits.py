"""Chooses where each base constraint is met on a walk: in passing if it allows that, else at a stop."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from ahmss_algorithms.manipulation.base_path import base_paths, is_long
from ahmss_algorithms.manipulation.hand_room import hand_costs
from ahmss_algorithms.manipulation.in_place import LEFT_HAND_COST
from ahmss_algorithms.manipulation.reach_refusal import explain
from ahmss_algorithms.manipulation.solved_stances import Footwork, StanceSolver
from ahmss_algorithms.manipulation.stances import FINE_GRAIN, ReachEvaluator, Stance
from ahmss_algorithms.navigation.destinations import Destination
from ahmss_algorithms.navigation.floor_map import FloorMap
from ahmss_algorithms.navigation.path import arc_lengths, run_through
from ahmss_algorithms.navigation.refusals import blocked
from ahmss_algorithms.navigation.way_back import WayBack
from ahmss_algorithms.postures.arm_fit import IMPOSSIBLE
from ahmss_core.contracts.planning import Alternatives, BaseConstraint, Task, WristConstraint
from ahmss_core.errors import ActionFailed
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import wrapped

# Walking and turning, in the units of strain.
PER_METRE, PER_RADIAN = 1.2, 0.6
ROUTES_TRIED = 6
BEFORE_NEXT_SEARCH = 6  # plans that are offered
BATCHES = 250, 1200  # the table's places are tried in the order of a lower bound, up to these at a time
MOST_PAIRS = 10_000  # of a place and an option; a refusal would otherwise take seconds
DIFFERENT = 0.09  # metres or radians between two places that are both worth a try
FAR_SIDE = 3.0  # metres further to walk
EASY, EASY_WAY = 9.0, 14.0  # costs of a stance and of a base path, above which a better one is solved for
IDEAL = 2.2  # the cost of a stance and of all but the straight walk to it
WITHOUT_A_STEP = 0.3  # the share of stature that a hand may travel, for a person to try standing still first
PASSES_TRIED, STOP_COST = 5, 6.0  # plans; and the strain that a needless stop counts as
DETOUR_WEIGHT = 1.5  # of a metre round things, against one in a straight line


class Visit(NamedTuple):
    """Says at what stance one base constraint is met, and whether in passing. The cost is in strain."""

    constraint: BaseConstraint
    stance: Stance
    passing: bool
    cost: float
    evaluator: ReachEvaluator

    @property
    def is_easy(self) -> bool:
        """Whether it is good enough to try before any further search."""
        return self.stance.is_solved or self.stance.cost < (
            EASY if len(self.stance.places) == 1 else EASY_WAY
        )

    def is_ideal(self, start: Array) -> bool:
        """Return whether it is so easy, and so directly got to, that the other hand need not be tried."""
        straight = PER_METRE * float(np.linalg.norm(self.stance.places[0, :2] - start[:2]))
        return len(self.stance.places) == 1 and self.cost - straight < IDEAL


Found = tuple[ReachEvaluator, list[Stance]]
"""A search gives its stances, and the evaluator that they are to be validated with."""
RankedPlan = tuple[float, int, list[Visit]]


class VisitPlanner:
    """Ranks the stances for a base constraint by their strain and by the walk that they need."""

    def __init__(self, task: Task, obstacles: Obstacles, floor: FloorMap) -> None:
        self._task, self._obstacles, self._floor = task, obstacles, floor
        self._way_back = WayBack(task, floor)

    def searches(
        self, constraint: BaseConstraint, start: Array, goal: Destination | None, *, passing: bool
    ) -> Iterator[list[Visit]]:
        """Yield the best few visits of each kind of search in turn, from a place and on the way to any goal.

        The tables come before the solver, since they are quicker. A short pull is first tried without a step.
        """
        task, first = self._task, constraint.wrist_constraints[0]
        long = is_long(first)
        evaluator = ReachEvaluator(
            task, constraint, "passing" if passing and not long else "standing", self._obstacles
        )
        searches: list[Callable[[], Found]]
        if long:
            roomy = hand_costs(task, first, self._obstacles) < IMPOSSIBLE
            if not (options := [each for each in self._handy(constraint, start) if roomy[each]]):
                return
            still = partial(self._solved, evaluator, "still", start, options)
            stepping = partial(self._solved, evaluator, "stepping", start, options)
            walking = partial(self._base_paths, constraint, start, options)
            is_near = (
                np.linalg.norm(np.ptp(first.wrists[0, :, :2], axis=0)) < WITHOUT_A_STEP * task.body.height
            )
            searches = [still, walking, stepping] if is_near else [walking, stepping, still]
        else:
            searches = [partial(self._from_table, evaluator, start, goal)]
            if not passing:
                alone = len(constraint.wrist_constraints) == 1
                searches.append(
                    partial(self._solved, evaluator, "still", start)
                    if alone
                    else partial(self._any_option, evaluator)
                )
        for search in searches:
            used, stances = search()
            if long:
                stances = self._way_back.among(stances, constraint, start)
            if passing:
                stances = [each for each in stances if self._floor.reaches(run_through(each.places[0])).all()]
            yield self._ranked(used, stances, start, goal, passing=passing) if stances else []

    def _from_table(self, evaluator: ReachEvaluator, start: Array, goal: Destination | None) -> Found:
        pelvises, options = evaluator.candidates()
        bias = self._rough_cost(start, pelvises[:, [0, 1, 3]], goal)
        wrists = evaluator.constraint.wrist_constraints[0].wrists[options, 0]
        least = evaluator.easiest(pelvises, wrists, FINE_GRAIN)[1] if len(pelvises) else bias
        least += evaluator.option_costs(evaluator.constraint.wrist_constraints[0], pelvises, options)
        ranked = np.argsort(least + bias, kind="stable")[: np.count_nonzero(least < IMPOSSIBLE)]
        stances: list[Stance] = []
        for rows in np.split(ranked, BATCHES):
            near = rows[self._floor.reaches(pelvises[rows])]
            stances += evaluator.stances(pelvises[near], options[near], bias[near])
            # What is left is no easier than this, and the solver is better at what is hard.
            if len(stances) >= ROUTES_TRIED or (stances and least[rows].min(initial=np.inf) > EASY):
                break
        return evaluator, stances

    def _any_option(self, evaluator: ReachEvaluator) -> Found:
        """Try some of the table's places with every option, and not only the one that each was made for."""
        pelvises, _ = evaluator.candidates()
        pelvises = pelvises[self._floor.reaches(pelvises)]
        pairs = len(pelvises) * len(evaluator.constraint.wrist_constraints[0].wrists)
        return evaluator, evaluator.stances(pelvises[:: max(pairs // MOST_PAIRS | 1, 3)])

    def _base_paths(self, constraint: BaseConstraint, start: Array, options: list[int]) -> Found:
        evaluator = ReachEvaluator(self._task, constraint, "following", self._obstacles)
        return evaluator, base_paths(evaluator, self._task.world, partial(self._approach, start), options)

    def _solved(
        self, evaluator: ReachEvaluator, footwork: Footwork, start: Array, options: list[int] | None = None
    ) -> Found:
        solver = StanceSolver(evaluator, self._task.world, footwork, evaluator.obstacles)
        return evaluator, solver.stances(start, self._floor.reaches, options)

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
        spots = _spots_behind(constraint.wrist_constraints[0])
        lengths = np.full(len(spots), np.inf)
        for index in np.flatnonzero(self._floor.reaches(spots)):
            lengths[index] = arc_lengths(self._floor.route(start, spots[index]))[-1]
        near = lengths <= lengths.min() + FAR_SIDE
        # An option that points out of a corner is as handy as its neighbours on the same grip.
        return np.flatnonzero(
            np.linalg.norm(spots[:, None] - spots[near], axis=-1).min(axis=1) < 0.3
        ).tolist()

    def refusal(self, constraint: BaseConstraint, start: Array) -> ActionFailed:
        """Return the failure that explains why no search found a stance."""
        evaluator, world = (
            ReachEvaluator(self._task, constraint, "standing", self._obstacles),
            self._task.world,
        )
        if constraint.rejected:  # the first way's own failure is the one that is reported
            return ActionFailed("no_room", f"there is no other way to get at {constraint.object}")
        first = constraint.wrist_constraints[0]
        if (
            is_long(first) and self._floor.reaches(_spots_behind(first)).any()
        ):  # it is not the way there that binds
            anywhere = []
        elif len(constraint.wrist_constraints) > 1:
            pelvises, options = evaluator.candidates()
            anywhere = evaluator.stances(pelvises, options)
        else:
            footwork: Footwork = "stepping" if is_long(first) else "still"
            solver = StanceSolver(evaluator, world, footwork, evaluator.obstacles)
            anywhere = solver.stances(start, lambda places: ~self._floor.reaches(places))
        cause = explain(self._task, evaluator, start, self._floor.reaches)
        if not anywhere:
            return cause
        places = np.array([each.places[0] for each in anywhere])
        return blocked(
            self._task,
            constraint.object,
            lambda floor: next(iter(places[floor.reaches(places)]), None),
            cause,
        )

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


def _spots_behind(constraint: WristConstraint) -> Array:
    """Return the spot (option, 2) under the elbow, as each option of a wrist constraint first has it."""
    wrists = constraint.wrists[:, 0]
    return (wrists[:, :3] + rotations.rotate(wrists[:, 3:], (0.0, 0.0, 0.25)))[:, :2]


def plans(
    planner: VisitPlanner, alternatives: Alternatives, start: Array, goal: Destination | None
) -> Iterator[RankedPlan]:
    """Yield the cost, alternative and visits of each plan, best first. Raise if there are none.

    Whatever can be done in passing, with either hand, comes before any plan that stops for it.
    """

    def completed(
        visits: list[Visit], constraints: list[BaseConstraint], may_pass: bool
    ) -> list[Visit] | None:
        for constraint in constraints:
            here, passing = visits[-1].stance.places[-1], may_pass and constraint.max_speed > 0
            found = next(filter(None, planner.searches(constraint, here, goal, passing=passing)), None)
            if not found:
                unmet.append((constraint, here))
                return None
            visits = [*visits, found[0]]
        return visits

    def ways(choice: int, may_pass: bool) -> Iterator[list[RankedPlan]]:
        """Yield an alternative's plans from each kind of search for its first constraint."""
        extra = LEFT_HAND_COST * choice + STOP_COST * (passable and not may_pass)
        placed = [constraint for constraint in alternatives[choice] if constraint.wrist_constraints]
        if not placed:
            yield [(extra, choice, [])]
            return
        for firsts in planner.searches(placed[0], start, goal, passing=may_pass and placed[0].max_speed > 0):
            whole = takewhile(bool, (completed([each], placed[1:], may_pass) for each in firsts))
            yield [
                (extra + sum(visit.cost for visit in visits), choice, visits) for visits in whole if visits
            ]
        unmet.append((placed[0], start))

    some = False
    passable = goal is not None and any(each.max_speed and each.wrist_constraints for each in alternatives[0])
    for may_pass in (True, False) if passable else (False,):
        unmet: list[tuple[BaseConstraint, Array]] = []
        pool: list[RankedPlan] = []
        searches = [ways(choice, may_pass) for choice in range(len(alternatives))]
        while searches:  # each alternative's first kind of search, then each one's second, and so on
            for search in list(searches):
                if (found := next(search, None)) is None:
                    searches.remove(search)
                    continue
                pool, some = sorted(pool + found, key=lambda each: each[0]), some or bool(found)
                if pool and not goal and all(visit.is_ideal(start) for visit in pool[0][2]):
                    yield pool.pop(0)
            if pool and all(visit.is_easy for visit in pool[0][2]) and not may_pass:
                yield from pool[:BEFORE_NEXT_SEARCH]
                del pool[:BEFORE_NEXT_SEARCH]
        yield from pool[: PASSES_TRIED if may_pass else None]
    if not some:
        raise planner.refusal(*unmet[0])
