"""Serves the Perform action: a command, with feedback, cancel and a typed failure."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from typing import Any, TypeAlias

from action_msgs.msg import GoalStatus
from rclpy.action import ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.node import Node

from ahmss_core.errors import ActionFailed, InputError
from ahmss_core.runs.recording import ActionRecord
from ahmss_main.node.services import EngineServices, reason_for
from ahmss_main.watching import Progress, progress
from ahmss_msgs.action import Perform
from ahmss_ros.action_messages import write_record

FEEDBACK_SECONDS = 0.1  # of scene time
Result: TypeAlias = Perform.Result


class _DeferringServer(ActionServer):
    """A goal that is marked as executing runs no callback. The tick loop works on it, and ends it."""

    def notify_execute(self, goal_handle: ServerGoalHandle, execute_callback: Any) -> None:
        if execute_callback:
            super().notify_execute(goal_handle, execute_callback)


@dataclass
class _Goal:
    handle: ServerGoalHandle
    human: str
    records: dict[int, ActionRecord] = field(default_factory=dict)
    told: Progress | None = None
    told_at: float = -inf


class PerformServer:
    """Every goal is accepted, since a rejection could give no reason."""

    def __init__(self, node: Node, services: EngineServices) -> None:
        self._services = services
        self._goals: dict[int, _Goal] = {}
        self._server = _DeferringServer(
            node,
            Perform,
            "perform",
            Result,
            handle_accepted_callback=self._begin,
            cancel_callback=self._cancel,
        )

    def update(self, changed: Sequence[tuple[int, ActionRecord]], now: float) -> None:
        for index, record in changed:
            if record.command_id in self._goals:
                self._goals[record.command_id].records[index] = record
        for id, goal in list(self._goals.items()):
            records = list(goal.records.values())
            if records and all(each.status != "running" for each in records):
                self._end(self._goals.pop(id).handle, _result(goal.records))
                continue
            if records and goal.handle.status == GoalStatus.STATUS_ACCEPTED:
                goal.handle.execute()
            state, last = progress(records, now), goal.told or Progress()
            if not goal.told or state[:2] != last[:2] or abs(now - goal.told_at) >= FEEDBACK_SECONDS:
                goal.told, goal.told_at = state._replace(share=max(state.share, last.share)), now
                feedback = Perform.Feedback(
                    command_id=id, action=state.action, phase=state.phase, progress=float(goal.told.share)
                )
                goal.handle.publish_feedback(feedback)

    def _begin(self, handle: ServerGoalHandle) -> None:
        try:
            human, ticket = self._services.perform(handle.request)
        except Exception as error:
            failure = Result.BUSY if isinstance(error, ActionFailed) else Result.BAD_COMMAND
            self._end(handle, Result(failure=failure, reason=reason_for(error)))
        else:
            self._goals[ticket.command_id] = _Goal(handle, human)
            self._services.changed()

    def _cancel(self, handle: ServerGoalHandle) -> CancelResponse:
        """The goal ends on a later `update`, by when it counts as cancelling."""
        for id, goal in self._goals.items():
            if goal.handle == handle:
                with suppress(InputError):
                    self._services.cancel(goal.human, id)
                    return CancelResponse.ACCEPT
        return CancelResponse.REJECT

    def _end(self, handle: ServerGoalHandle, result: Result) -> None:
        def conclude(_: ServerGoalHandle) -> Result:
            if handle.status == GoalStatus.STATUS_ACCEPTED:
                handle.execute()
            if result.failure == Result.NONE:
                handle.succeed()
            elif result.failure == Result.CANCELLED and handle.is_cancel_requested:
                handle.canceled()
            else:
                handle.abort()
            return result

        self._server.notify_execute(handle, conclude)


def _result(records: dict[int, ActionRecord]) -> Result:
    result = Result(records=[write_record(index, record) for index, record in records.items()])
    for record in sorted(records.values(), key=lambda each: each.status == "failed"):
        if record.status != "done":
            result.failure = getattr(Result, (record.code or record.status).upper(), Result.ALGORITHM)
            result.reason = record.reason
    return result
