"""Keeps what one person has to do: the lines to come, and the executions of the line that has begun.

The executions form a stack. The line that has begun is at the bottom, and prerequisites and favours are
pushed above it. Only the top is planned.
"""

from collections.abc import Collection, Iterable
from copy import deepcopy
from dataclasses import replace

from ahmss_core.errors import ActionFailed, InputError
from ahmss_core.runs.recording import ActionRecord, Status
from ahmss_core.scene.actions import Action
from ahmss_core.scene.model import Scene
from ahmss_main.commands import binding
from ahmss_main.commands.command_queue import Line, Queue
from ahmss_main.execution.action_execution import PLAYING, UNPLANNED, ActionState, Execution, Origin, Role
from ahmss_main.execution.step_progress import StepProgress

POLL_SECONDS = 0.2  # between two looks at what an action awaits
INSTANT = 0.01  # seconds; a loop that comes round faster than this is made to pause
NEARLY_OVER = 0.3  # seconds; a line with no more left is finished, and not interrupted and done again
CANCELLED = "it was cancelled"


class Agenda:
    """Lines begin one at a time, and each is planned from the world as it is when its turn comes."""

    def __init__(self, human: str, records: list[ActionRecord], progress: StepProgress) -> None:
        self._human, self._records, self._progress = human, records, progress
        self.queue = Queue()
        self.stack: list[list[Execution]] = []
        """The line that has begun is at the bottom. Prerequisites and favours are above it."""
        self.under_way: list[Execution] = []
        """Those that are playing. An approach is only here, and not on the stack."""
        self.awaiting_plan: list[Execution] = []
        """Those whose time has come, and whose plan is still being made. Its arrival wakes the person."""
        self.last_done: Action | None = None
        """The last action that was asked for, unless that was cancelled."""
        self._began: dict[int, float] = {}  # when each command of the script last did, by its number
        self._lines: dict[int, Line] = {}  # the line that has begun and those that have joined it, by id
        self._interrupters: dict[int, Line] = {}  # the timed line that each of those is to make way for

    @property
    def is_busy(self) -> bool:
        return bool(self.stack or self.queue or self.under_way)

    @property
    def executions(self) -> list[Execution]:
        return list(dict.fromkeys([*self.under_way, *(each for group in self.stack for each in group)]))

    @property
    def unplanned(self) -> list[Execution]:
        """Those at the top of the stack that have no plan yet."""
        return [each for group in self.stack[-1:] for each in group if each.state in UNPLANNED]

    @property
    def next_actions(self) -> list[Action]:
        return self.queue.first.actions if self.queue.first else []

    def actions_after(self, executions: Collection[Execution]) -> list[Action]:
        """Return what comes straight after some executions, which may stand in for those of the next line."""
        depth = next((n for n, group in enumerate(self.stack) if set(group) & set(executions)), None)
        if depth:
            return [each.action for each in self.stack[depth - 1]]
        line = self.queue.second if depth is None else self.queue.first
        return line.actions if line else []

    @property
    def waits_for(self) -> str:
        """The person or robot in the way, or ""."""
        return next((each.blocked_by for each in self.unplanned if each.blocked_by), "")

    @property
    def yields_to(self) -> str:
        """The person or robot that is being waited for or stepped aside for, or ""."""
        return self.waits_for or next((each.clear_of.id for each in self.executions if each.clear_of), "")

    @property
    def tied_to_route(self) -> list[Execution]:
        """These are the actions under way that cannot go on if the legs go elsewhere."""
        return [each for each in self.under_way if not each.roams]

    @property
    def has_free_legs(self) -> bool:
        return all(each.roams and not each.is_stopping for each in self.under_way)

    @property
    def may_yield(self) -> bool:
        """Whether a favour can be done now. No route allows for an arm that is held out."""
        return self.has_free_legs and not any(each.action.holds_out_an_arm for each in self.under_way)

    @property
    def may_plan(self) -> bool:
        if self.stack:
            return bool(self.unplanned) and self.has_free_legs
        return bool(self.queue) and not self.under_way

    @property
    def is_stopping(self) -> bool:
        """Whether all that is under way has been broken off."""
        return all(each.is_stopping for each in self.under_way)

    @property
    def at_a_standstill(self) -> bool:
        """Whether the person has finished, or only awaits what others may bring about."""
        awaiting = not self.awaiting_plan and all(
            each.state is ActionState.AWAITING for each in self.unplanned
        )
        return not (self.under_way or self.queue.timed) and (awaiting if self.stack else not self.queue)

    @property
    def interrupted(self) -> list[Execution]:
        """Those that are to be broken off for a timed line. What has once been past stopping ends first."""
        if not self._interrupters:
            return []
        found = [each for each in self.executions if each.record.command_id in self._interrupters]
        is_too_late = any(each.has_committed or each.state is ActionState.CANCELLING for each in found)
        return [] if is_too_late else found

    def interrupt_for(self, line: Line, now: float) -> None:
        """Have the line that has begun make way for a timed one, unless it is nearly over."""
        if any(each.state not in PLAYING or each.end > now + NEARLY_OVER for each in self.executions):
            self._interrupters = dict.fromkeys(self._lines, line) | self._interrupters

    def sets_off_at(self, now: float) -> bool:
        """Tell whether a new motion is to be planned at this very moment."""
        if any(each.end > now for each in self.under_way):
            return False
        unplanned = self.unplanned
        due = [
            each.action for each in unplanned if each.state is ActionState.PENDING and each.not_before <= now
        ]
        actions = due if unplanned else self.next_actions
        return any(phase.human for each in actions for phase in each.affordance.phases)

    def next_event(self, now: float) -> float:
        """Return when something is next to be planned, or is over."""
        times = [each.end for each in self.under_way]
        if self.may_plan and not self.awaiting_plan:
            times.append(max(now, min((each.not_before for each in self.unplanned), default=now)))
        return min(times, default=float("inf"))

    def begin_line(self, scene: Scene, now: float) -> None:
        """Put the next line on the stack. The delay that all its actions share holds back all of it."""
        line, self._lines, self._interrupters = self.queue.pop(), {}, {}
        if line.step:
            now += POLL_SECONDS * (now - self._began.get(line.step.number, -1.0) < INSTANT)
            self._began[line.step.number] = now
        try:
            line, delay = without_shared_delay(line, scene)
        except InputError as error:  # the world has been edited since
            self.stack.append(self._open(line, now, error.problem))
            return
        self._lines[line.id] = line
        self.stack.append(self._open(line, now + delay))

    def executions_of(self, line: Line, now: float, mistake: str = "") -> list[Execution]:
        origin = Origin(line.step is not None, line.attempts[-1] if line.attempts else None, mistake, now)
        label, executions = line.step.label if line.step else "", []
        for action in line.actions:
            record = ActionRecord(
                self._human,
                line.text,
                action.name,
                action.subject,
                start=now,
                command_id=line.id,
                label=label,
            )
            executions.append(Execution(action, record, origin=origin, not_before=now, stuck_since=now))
        return executions

    def join(self, line: Line, executions: list[Execution]) -> None:
        """Add the executions of another line to the one that has begun."""
        self.stack[0] += executions
        self._lines[line.id] = line
        self._record(line, executions)

    def end_due(self, now: float) -> None:
        """Finish what is over, or make it pending again. Raise ActionFailed if it was not really done."""
        for each in [each for each in self.under_way if each.end <= now]:
            self.under_way.remove(each)
            if each.failure:
                raise each.failure
            if not each.is_stopping:
                if each.partner and not each.is_favour:
                    raise ActionFailed(
                        "condition", f"{each.partner.record.human} did not take {each.action.object}"
                    )
                if each.mishap:
                    raise ActionFailed("no_room", each.mishap)
            if each.state is ActionState.REPLANNING:
                each.make_pending()
            elif each.action.affordance.follows and not each.is_stopping:
                each.make_pending()
                each.not_before = now + POLL_SECONDS
            else:
                self.finish(each, now)

    def finish(self, execution: Execution, now: float) -> None:
        """Take an action off the stack, as done or cancelled."""
        cancelled, reason = execution.state is ActionState.CANCELLING, CANCELLED
        if cancelled and (interrupter := self._interrupters.get(execution.record.command_id)):
            reason = f"it was interrupted by {interrupter.text}"
            self._queue_again(execution.record.command_id, interrupter, now)
        execution.finish()
        self.stack = [
            rest for group in self.stack if (rest := [each for each in group if each is not execution])
        ]
        if execution.role is Role.REQUESTED:
            self.last_done = None if cancelled else execution.action
            execution.close_record("cancelled" if cancelled else "done", now, reason * cancelled)

    def fail(self, failure: ActionFailed, now: float) -> None:
        """Fail the line that has begun, and skip those after it: all, or as many as `on_fail` says.

        Timed lines are not skipped.
        """
        if not self.stack:
            return
        line = self.stack[0]
        for each in line:
            each.record.code = failure.code
        for each in [*line, *(each for each in self.executions if each.is_favour)]:
            each.close_record("skipped" if each.origin.skip_scope else "failed", now, failure.reason)
        self._clear()
        if scope := next(filter(None, (each.origin.skip_scope for each in line)), None):
            scope.failed = True
            self.queue.drop({each.id for each in self.queue.lines if scope in each.attempts})
        else:
            timed = {each.id for each in self.queue.lines if each.due is not None}
            self.drop_queued(self.queue.ids - timed, "skipped", "an earlier action failed", now)

    def drop_queued(self, ids: Collection[int], status: Status, reason: str, now: float) -> None:
        self._interrupters = {id: each for id, each in self._interrupters.items() if id not in ids}
        for line in self.queue.drop(ids):
            _close(self._open(line, now), status, now, reason)

    def drop_all(self, reason: str, now: float) -> None:
        _close(self.stack[0] if self.stack else [], "cancelled", now, reason)
        self._clear()
        self.drop_queued(self.queue.ids, "cancelled", reason, now)

    def wind_up(self, reason: str, now: float) -> set[int]:
        """Close every record now, and return the commands that the body has yet to break off."""
        executions = self.executions
        # The body goes on with copies, so that the user's records stay as they are closed here.
        copies = {id(each.record): deepcopy(each.record) for each in executions}
        _close((each for each in executions if each.record.status == "running"), "cancelled", now, reason)
        for each in executions:
            each.record = copies[id(each.record)]
        for line in self.queue.drop(self.queue.ids):
            if not (line.step and line.step.looped):
                _close(self._open(line, now), "cancelled", now, reason)
        return {each.record.command_id for each in executions if not each.is_favour}

    def _open(self, line: Line, now: float, mistake: str = "") -> list[Execution]:
        executions = self.executions_of(line, now, mistake)
        self._record(line, executions)
        return executions

    def _record(self, line: Line, executions: list[Execution]) -> None:
        records = [each.record for each in executions]
        self._records += records
        if line.step:
            self._progress.begin(self._human, line.step, records)

    def _queue_again(self, id: int, interrupter: Line, now: float) -> None:
        """Have what is left of a script's line follow its interrupter. A live command just ends."""
        line = self._lines[id]
        if line.step and id not in self.queue.ids:
            left = [each for each in self.stack[0] if each.record.command_id == id]
            self._progress.take_back(self._human, line.step, left)
            actions = [
                replace(each.action, delay=max(each.origin.start + each.action.delay - now, 0.0))
                for each in left
            ]
            self.queue.put_first(line._replace(actions=actions), interrupter.due or 0.0)

    def _clear(self) -> None:
        for each in self.executions:
            each.finish()
        self.stack, self.under_way, self.awaiting_plan, self._interrupters = [], [], [], {}


def without_shared_delay(line: Line, scene: Scene) -> tuple[Line, float]:
    """Return a line as it begins in a scene and the delay that all its actions had, or raise InputError."""
    actions = line.actions if line.scene is scene else binding.bind(scene, line.text)
    shared = min(action.delay for action in actions)
    actions = [replace(each, delay=each.delay - shared) for each in actions]
    return line._replace(actions=actions, scene=scene), shared


def _close(executions: Iterable[Execution], status: Status, now: float, reason: str) -> None:
    for each in executions:
        each.close_record(status, now, reason)
