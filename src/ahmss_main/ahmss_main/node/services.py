"""Serves the requests that command people and edit the world. Whatever one holds, the node goes on."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast, get_args

from rclpy.node import Node

from ahmss_core.errors import ActionFailed, AhmssError, InputError, unknown_name
from ahmss_core.runs.engine import IfBusy, Ticket
from ahmss_main.engine import MainEngine
from ahmss_msgs.srv import CancelCommand, Edit, ListActions, Remove, StartCommand
from ahmss_ros.action_messages import write_offer

LONGEST_REASON = 4000


class EngineServices:
    def __init__(self, node: Node, engine: MainEngine, changed: Callable[[], None]) -> None:
        self._node, self._engine, self.changed = node, engine, changed
        self._serve(ListActions, "list_actions", self._list_actions)
        self._serve(StartCommand, "start_command", self._start_command)
        self._serve(CancelCommand, "cancel_command", self._cancel_command)
        self._serve(Remove, "remove", self._remove)
        for edit in (engine.add_object, engine.add_human, engine.move):
            self._serve(Edit, edit.__name__, partial(self._edit, edit))

    def perform(self, request: Any) -> tuple[str, Ticket]:
        """Give the command of a StartCommand request or a Perform goal, and also return whom it went to."""
        human, if_busy = self._who(request.human), request.if_busy or "join"
        if if_busy not in get_args(IfBusy):
            raise InputError(unknown_name("if_busy,", if_busy, get_args(IfBusy)))
        ticket = self._engine.perform(human, request.command, if_busy=cast(IfBusy, if_busy))
        self._log(f"{human} is told: {request.command}")
        return human, ticket

    def cancel(self, human: str, command_id: int | None) -> list[int]:
        found = self._engine.cancel(self._who(human), command_id)
        self._log(f"{self._who(human)} is to cancel {found}")
        return found

    def _serve(self, kind: Any, name: str, answer: Callable[[Any], Any]) -> None:
        def serve(request: Any, _: object) -> Any:
            try:
                return answer(request)
            except Exception as error:
                return kind.Response(reason=reason_for(error))

        self._node.create_service(kind, name, serve)

    def _who(self, human: str) -> str:
        people = list(self._engine.world.people)
        return human or (people[0] if len(people) == 1 else "")

    def _log(self, what: str) -> None:
        self._node.get_logger().info(f"tick {self._engine.ticks + 1}: {what}")

    def _list_actions(self, request: ListActions.Request) -> ListActions.Response:
        offers = self._engine.offers(request.object or None, request.human or None)
        return ListActions.Response(success=True, offers=[*map(write_offer, offers)])

    def _start_command(self, request: StartCommand.Request) -> StartCommand.Response:
        try:
            _, (id, reason) = self.perform(request)
        except ActionFailed as refusal:
            return StartCommand.Response(reason=reason_for(refusal), code=refusal.code)
        self.changed()
        tick = self._engine.ticks + 1
        return StartCommand.Response(
            accepted=True, command_id=id, queued=bool(reason), reason=reason, tick=tick
        )

    def _cancel_command(self, request: CancelCommand.Request) -> CancelCommand.Response:
        found = self.cancel(request.human, request.command_id or None)
        self.changed()
        if request.command_id and not found:
            return CancelCommand.Response(
                reason=f"that person has no command {request.command_id} left to do"
            )
        return CancelCommand.Response(success=True, command_ids=found)

    def _edit(self, edit: Callable[[str, str], None], request: Edit.Request) -> Edit.Response:
        edit(request.id, request.entry)
        self._log(f"{edit.__name__} {request.id}")
        self.changed()
        return Edit.Response(success=True)

    def _remove(self, request: Remove.Request) -> Remove.Response:
        self._engine.remove(request.id)
        self._log(f"remove {request.id}")
        self.changed()
        return Remove.Response(success=True)


def reason_for(error: Exception) -> str:
    text = str(error) if isinstance(error, AhmssError) else f"{type(error).__name__}: {error}"
    return text[:LONGEST_REASON].encode(errors="replace").decode().replace("\0", "")
