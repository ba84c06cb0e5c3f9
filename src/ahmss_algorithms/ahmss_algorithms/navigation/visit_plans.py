"""Ranks the ways to meet all of a line's base constraints, over its alternatives and the kinds of search."""

from collections.abc import Iterator
from itertools import takewhile

from ahmss_algorithms.manipulation.in_place import LEFT_HAND_COST
from ahmss_algorithms.navigation.destinations import Destination
from ahmss_algorithms.navigation.visits import Visit, VisitPlanner
from ahmss_core.contracts.planning import Alternatives, BaseConstraint
from ahmss_core.math.arrays import Array

BEFORE_NEXT_SEARCH = 6  # plans that are offered
PASSES_TRIED, STOP_COST = 5, 6.0  # plans; and the strain that a needless stop counts as
RankedPlan = tuple[float, int, list[Visit]]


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
