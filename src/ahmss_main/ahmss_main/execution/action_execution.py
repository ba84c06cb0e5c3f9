"""The life of one action, as a state machine. Every change of state is a method of Execution.

AWAITING, BLOCKED <--> PENDING --> RUNNING <--> UNINTERRUPTIBLE
                          ^           |  |            |
                          |           |  +------------+--> FINISHED
                     REPLANNING <-----+--> CANCELLING ------^
"""

from dataclasses import dataclass, field
from enum import Enum, auto

from ahmss_core.contracts.plans import Favour, Intent, Negotiation, PlannedAction
from ahmss_core.errors import ActionFailed
from ahmss_core.formats.scenarios.steps import SkipScope
from ahmss_core.geometry.traffic import DynamicObstacle
from ahmss_core.runs.recording import STOPPING, YIELDING, ActionRecord, PhaseRecord, Status
from ahmss_core.scene.actions import Action
from ahmss_core.spatial import Pose


class ActionState(Enum):
    PENDING = auto()
    """It is to be planned once its time has come, and whatever it needs first has been done."""
    AWAITING = auto()
    """It is held back by a step of someone's script, a condition, or a person whom it follows."""
    BLOCKED = auto()
    """It could not be planned, because a person or a robot is in the way."""
    RUNNING = auto()
    """Its plan is playing, and can still be broken off."""
    UNINTERRUPTIBLE = auto()
    """It has gone too far to be broken off, as when a hand is moving a door."""
    REPLANNING = auto()
    """The body is coming to a stop, after which it is planned again."""
    CANCELLING = auto()
    """The body is coming to a stop, after which it is over."""
    FINISHED = auto()
    """It is done, failed, skipped or cancelled, as its record says."""


UNPLANNED = {ActionState.PENDING, ActionState.AWAITING, ActionState.BLOCKED}
PLAYING = {ActionState.RUNNING, ActionState.UNINTERRUPTIBLE}
BROKEN_OFF = {ActionState.REPLANNING, ActionState.CANCELLING}
# Beside these, any state may go to FINISHED, since a line fails as a whole.
TRANSITIONS: dict[ActionState, set[ActionState]] = {
    **{state: {*UNPLANNED, ActionState.RUNNING, ActionState.CANCELLING} for state in UNPLANNED},
    ActionState.RUNNING: {ActionState.UNINTERRUPTIBLE, *BROKEN_OFF, ActionState.PENDING},
    ActionState.UNINTERRUPTIBLE: {ActionState.RUNNING, ActionState.PENDING},
    ActionState.REPLANNING: {ActionState.PENDING},
    ActionState.CANCELLING: set(),
    ActionState.FINISHED: set(),
}


class Role(Enum):
    REQUESTED = auto()
    """A script or a command names it."""
    IMPLIED = auto()
    """Another action needs it first, and its phases go into that one's record."""
    FAVOUR = auto()
    """It is for someone else's sake, and has no record that the user sees."""


@dataclass(frozen=True)
class Origin:
    """Says what an action's line means for it."""

    is_scripted: bool = False
    """Whether the scenario gave it. If not, whoever did may yet bring about what it waits for."""
    skip_scope: SkipScope | None = None
    """What is skipped if it fails. None means the rest of the script."""
    mistake: str = ""
    """Why its command no longer fits the scene."""
    start: float = 0.0
    """The scene time from which its `delay` counts."""


@dataclass(eq=False)
class Execution:
    """Holds one action from the moment that its line begins until it is over."""

    action: Action
    record: ActionRecord
    role: Role = Role.REQUESTED
    origin: Origin = Origin()
    state: ActionState = ActionState.PENDING

    # These matter until it is planned.
    not_before: float = 0.0
    blocked_by: str = ""
    stuck_since: float = 0.0
    """Since when nothing has changed for it, while it is awaiting or blocked."""
    tried: frozenset[str] = frozenset()
    negotiation: Negotiation = field(default_factory=Negotiation)
    clear_of: DynamicObstacle | None = None
    near_way: frozenset[str] = frozenset()
    """The people of a crowd whom an earlier try came near, and whom the next must know of."""
    clashes: int = 0
    """How many plans in a row the traffic has spoilt while they were being made."""

    # These matter once it has been.
    planned: PlannedAction | None = None
    end: float = 0.0
    partner: "Execution | None" = None
    """The other person's part in it, until the object has changed hands."""
    counts_on: dict[str, Pose] = field(default_factory=dict)
    """Where its plan takes the robots to stand that bear what it handles."""
    failure: ActionFailed | None = None
    """Why it was given up. It fails once the body has come to a stop."""
    has_committed: bool = False
    """Whether it has ever been past stopping, so that it could not simply be begun again."""
    mishap: str = ""
    """What it went through as it was improvised. It then plays on, and fails at its end."""

    @classmethod
    def of_favour(cls, favour: Favour) -> "Execution":
        record = ActionRecord(favour.human, "", favour.action.name, favour.action.object)
        return cls(favour.action, record, Role.FAVOUR, clear_of=favour.clear_of)

    @property
    def intent(self) -> Intent:
        return Intent(self.action, self.tried, self.is_favour, self.clear_of)

    @property
    def is_favour(self) -> bool:
        return self.role is Role.FAVOUR

    @property
    def is_live_command(self) -> bool:
        return self.role is Role.REQUESTED and not self.origin.is_scripted

    @property
    def is_stopping(self) -> bool:
        return self.state in BROKEN_OFF

    @property
    def roams(self) -> bool:
        """Whether it can go on wherever the legs go."""
        return self.planned is None or self.planned.roams

    def await_event(self, phase: str, now: float, until: float) -> None:
        """Look again at a time whether what it waits for has come. The wait is recorded as a phase."""
        self._go(ActionState.AWAITING)
        self._wait(phase, now, until)

    def block(self, by: str, now: float, until: float) -> None:
        self._go(ActionState.BLOCKED)
        self.blocked_by = by
        self._wait(YIELDING, now, until)

    def make_pending(self) -> None:
        """Have it planned when its turn next comes."""
        self._go(ActionState.PENDING)

    def run(self, planned: PlannedAction) -> None:
        self._go(ActionState.RUNNING)
        self.planned, self.end = planned, planned.end

    def prolong(self, wait: PhaseRecord, seconds: float) -> None:
        """Lengthen a wait, which goes into the record if it is new, and have all that follows come later."""
        phases = self.record.phases
        later = [each for each in phases if each.start >= wait.end and each is not wait]
        if not any(each is wait for each in phases):
            phases.insert(len(phases) - len(later), wait)
        for each in later:
            each.start, each.end = each.start + seconds, each.end + seconds
        wait.end, self.end = wait.end + seconds, self.end + seconds

    def forbid_interruption(self) -> None:
        if self.state is ActionState.RUNNING:
            self._go(ActionState.UNINTERRUPTIBLE)
            self.has_committed = True

    def allow_interruption(self) -> None:
        """Let it be broken off again, as only its legs' phase is left."""
        if self.state is ActionState.UNINTERRUPTIBLE:
            self._go(ActionState.RUNNING)

    def break_off(self, now: float, at_rest: float, *, cancelled: bool) -> None:
        """Note that the body is coming to a stop, which it reaches at the time `at_rest`."""
        self._go(ActionState.CANCELLING if cancelled else ActionState.REPLANNING)
        self.end, self.partner = at_rest, None
        self._cut_phases(now)
        if self.record.phases and at_rest > now and not self.is_favour:
            self.record.phases.append(PhaseRecord(STOPPING, now, at_rest, implied=True))

    def finish(self) -> None:
        self.state = ActionState.FINISHED

    def close_record(self, status: Status, now: float, reason: str = "") -> None:
        record = self.record
        record.status, record.reason, record.start, record.end = status, reason, min(record.start, now), now
        if status != "done":
            self._cut_phases(now)

    def _go(self, state: ActionState) -> None:
        assert state in TRANSITIONS[self.state], f"{self.action.name} cannot go from {self.state} to {state}"
        self.state, self.blocked_by = state, ""

    def _wait(self, name: str, now: float, until: float) -> None:
        self.not_before, phases = float(until), self.record.phases
        if not (phases and phases[-1].name == name and not phases[-1].human_algorithm):
            phases.append(PhaseRecord(name, now, now, implied=name == YIELDING))
        phases[-1].end = self.not_before

    def _cut_phases(self, now: float) -> None:
        self.record.phases = [phase for phase in self.record.phases if phase.start < now]
        for phase in self.record.phases:
            phase.end = min(phase.end, now)
