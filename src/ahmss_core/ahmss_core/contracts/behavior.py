"""Behaviours decide what people do unasked. Entry points in `ahmss.behaviors` supply them."""

from collections.abc import Callable
from functools import cache
from importlib.metadata import entry_points
from operator import attrgetter
from typing import TypeVar

from ahmss_core.contracts.plans import AgentStatus, Favour, Outcome, PlanningContext
from ahmss_core.errors import ActionFailed
from ahmss_core.geometry.traffic import DynamicObstacle
from ahmss_core.scene.actions import Action
from ahmss_core.scene.world import World

ENTRY_POINT_GROUP = "ahmss.behaviors"
PlanAlone = Callable[[PlanningContext], Outcome]
_Answer = TypeVar("_Answer")


class Behavior:
    """Overrides one or more of these pure functions. Of the installed ones, the first to answer is taken."""

    def prepare(self, world: World, human: str, action: Action) -> Action | None:
        """Return an action that a person does first, to be ready for another."""
        return None

    def plan_together(self, context: PlanningContext, plan_alone: PlanAlone) -> Outcome | None:
        """Plan a line in which another person has a part. `plan_alone` plans for any one person."""
        return None

    def make_way(
        self, world: World, agent: AgentStatus, way: DynamicObstacle, *, returning: bool
    ) -> tuple[Favour, ...] | None:
        """Return what a person does to clear someone's way: nothing if not yet, and None if they cannot."""
        return None


class InstalledBehaviors(Behavior):
    """Asks each installed behaviour, in the order of their names. One that breaks raises ActionFailed."""

    def __init__(self) -> None:
        self._points = sorted(set(entry_points(group=ENTRY_POINT_GROUP)), key=attrgetter("name"))
        self._load = cache(lambda point: point.load()())

    def prepare(self, world: World, human: str, action: Action) -> Action | None:
        return self._first_answer(lambda each: each.prepare(world, human, action))

    def plan_together(self, context: PlanningContext, plan_alone: PlanAlone) -> Outcome | None:
        return self._first_answer(lambda each: each.plan_together(context, plan_alone))

    def make_way(
        self, world: World, agent: AgentStatus, way: DynamicObstacle, *, returning: bool
    ) -> tuple[Favour, ...] | None:
        return self._first_answer(lambda each: each.make_way(world, agent, way, returning=returning))

    def _first_answer(self, ask: Callable[[Behavior], _Answer | None]) -> _Answer | None:
        for point in self._points:
            try:
                answer = ask(self._load(point))
            except ActionFailed:
                raise
            except Exception as error:
                problem = f"the behaviour '{point.name}' raised {type(error).__name__}: {error}"
                raise ActionFailed("algorithm", problem) from error
            if answer is not None:
                return answer
        return None


@cache
def behaviors() -> Behavior:
    """Return all installed behaviours as one."""
    return InstalledBehaviors()
