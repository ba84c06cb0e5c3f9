"""Behaviours decide what people do unasked. Entry points in `ahmss.behaviors` supply them."""

from collections.abc import Callable
from functools import cache
from importlib.metadata import entry_points
from operator import attrgetter

from ahmss_core.contracts.plans import AgentStatus, Favour, Outcome, PlanningContext
from ahmss_core.geometry.traffic import DynamicObstacle
from ahmss_core.scene.actions import Action
from ahmss_core.scene.world import World

ENTRY_POINT_GROUP = "ahmss.behaviors"


class Behavior:
    """Overrides one or more of these pure functions. Of the installed ones, the first to answer is taken."""

    def prepare(self, world: World, human: str, action: Action) -> Action | None:
        """Return an action that a person does first, to be ready for another."""
        return None

    def plan_together(
        self, context: PlanningContext, plan_alone: Callable[[PlanningContext], Outcome]
    ) -> Outcome | None:
        """Plan a line in which another person has a part. `plan_alone` plans for any one person."""
        return None

    def make_way(
        self, world: World, agent: AgentStatus, way: DynamicObstacle, *, returning: bool
    ) -> tuple[Favour, ...] | None:
        """Return what a person does to clear someone's way: nothing if not yet, and None if they cannot."""
        return None


class InstalledBehaviors(Behavior):
    """Asks each installed behaviour, in the order of their names."""

    def __init__(self) -> None:
        points = sorted(set(entry_points(group=ENTRY_POINT_GROUP)), key=attrgetter("name"))
        self._behaviors: list[Behavior] = [point.load()() for point in points]

    def prepare(self, world: World, human: str, action: Action) -> Action | None:
        return next(filter(None, (each.prepare(world, human, action) for each in self._behaviors)), None)

    def plan_together(
        self, context: PlanningContext, plan_alone: Callable[[PlanningContext], Outcome]
    ) -> Outcome | None:
        return next(filter(None, (each.plan_together(context, plan_alone) for each in self._behaviors)), None)

    def make_way(
        self, world: World, agent: AgentStatus, way: DynamicObstacle, *, returning: bool
    ) -> tuple[Favour, ...] | None:
        answers = (each.make_way(world, agent, way, returning=returning) for each in self._behaviors)
        return next((each for each in answers if each is not None), None)


@cache
def behaviors() -> Behavior:
    """Return all installed behaviours as one."""
    return InstalledBehaviors()
