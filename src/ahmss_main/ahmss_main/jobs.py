"""An action on its way through planning, and the timed phases that come of it."""

from dataclasses import dataclass, field
from typing import Literal

from ahmss_core.affordance import Phase
from ahmss_core.planning import Claim, Route
from ahmss_core.recording import ActionRecord
from ahmss_core.skeleton import Side
from ahmss_main.commands import Action
from ahmss_main.control import Instance


@dataclass(eq=False)
class Job:
    """An action, and the user's record that its phases go into."""

    action: Action
    record: ActionRecord
    implied: bool = False
    tried: set[str] = field(default_factory=set)
    """What has been done to get ready, so that nothing is tried for ever."""
    claims: set[Claim] = field(default_factory=set)
    roams: bool = True
    """Once it is staged: whether it can go on wherever the legs go."""
    committed: bool = False
    """Whether it has gone too far to be broken off."""
    outcome: Literal["done", "cancelled", "again"] = "done"


@dataclass(eq=False)
class TimedPhase:
    job: Job
    phase: Phase
    side: Side | None
    start: float
    end: float
    stop: float
    """When its posture is given up: at `end`, or later if it lasts until another phase."""
    has_legs: bool
    instance: Instance | None
    in_use: tuple[str, ...]


@dataclass
class Stage:
    phases: list[TimedPhase]
    ends: dict[Job, float]
    route: Route
