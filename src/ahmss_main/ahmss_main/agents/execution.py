"""An action on its way through planning, and the timed phases that come of it."""

from dataclasses import dataclass, field
from typing import Literal

from ahmss_core.contracts.planning import BodyPart, Route
from ahmss_core.errors import ActionFailed
from ahmss_core.formats.scenarios.steps import SkipScope
from ahmss_core.geometry.traffic import DynamicObstacle
from ahmss_core.math.arrays import Array
from ahmss_core.runs.recording import ActionRecord
from ahmss_core.scene.actions import Action
from ahmss_core.scene.affordance import Phase
from ahmss_core.skeleton import Side
from ahmss_main.animation.control import Instance


class MustWait(ActionFailed):
    """It cannot be planned yet, because of someone else."""

    def __init__(self, whom: str, until: float, *, patient: bool = False) -> None:
        super().__init__("conflict", f"{whom} comes first")
        self.whom, self.until, self.patient = whom, until, patient


@dataclass(eq=False)
class Job:
    """An action, and the user's record that its phases go into."""

    action: Action
    record: ActionRecord
    implied: bool = False
    tried: set[str] = field(default_factory=set)
    """What has been done to get ready, so that nothing is tried for ever."""
    claims: set[BodyPart] = field(default_factory=set)
    roams: bool = True
    """Once it is staged: whether it can go on wherever the legs go."""
    committed: bool = False
    """Whether it has gone too far to be broken off."""
    outcome: Literal["done", "cancelled", "again"] = "done"
    not_before: float = 0.0
    """When it is next to be planned."""
    waits_for: str = ""
    """Who was in its way when that was last tried."""
    stuck_since: float = 0.0
    awaits: bool = False
    """Whether it is held back by a step or a condition."""
    scripted: bool = False
    """Whether the scenario gave it. If not, whoever did may yet bring about what it waits for."""
    attempt: SkipScope | None = None
    """What is skipped if it fails. None if that is the rest of the script."""
    rounds: dict[str, int] = field(default_factory=dict)
    """For each step in a loop that it waits for, which time round."""
    mistake: str = ""
    """Why its command no longer fits the scene."""
    mishap: str = ""
    """What it went through as it was improvised. It then plays on, and fails at its end."""
    claimed: bool = False
    trusted: set[str] = field(default_factory=set)
    """Those who were once counted on to leave in time."""
    obliging: bool = False
    """Whether it is for someone else's sake. It then has no record that the user sees."""
    clear_of: DynamicObstacle | None = None
    partner: "Job | None" = None
    turns_asked: int = 0
    changes_asked: int = 0
    """How often its partner has been asked to turn round, and to change hands."""
    asked: int = 0
    """How often someone has stepped aside for it."""

    @classmethod
    def unasked(cls, human: str, action: Action) -> "Job":
        return cls(action, ActionRecord(human, "", action.name, action.object), implied=True, obliging=True)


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
    wrist: Array | None = None
    """Where its hand ends, if that is fixed in the world."""
    improvised: bool = False


@dataclass
class Stage:
    phases: list[TimedPhase]
    ends: dict[Job, float]
    route: Route
