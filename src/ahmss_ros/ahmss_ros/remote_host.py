"""This module reaches an algorithm that runs in a lifecycle node."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from time import monotonic
from typing import Any

from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState, GetState
from rclpy.client import Client

from ahmss_core.body.goals import Fault
from ahmss_core.contracts import plan_json
from ahmss_core.contracts.host import Answer, Query
from ahmss_core.contracts.planning import Alternatives, Halt, PhaseTiming, Requirement, Route, Task
from ahmss_core.contracts.track import MotionTrack
from ahmss_core.errors import ActionFailed
from ahmss_msgs.msg import Scene
from ahmss_msgs.srv import Plan, Step
from ahmss_ros.calls import Call, Caller, NoResponse
from ahmss_ros.names import algorithm_node
from ahmss_ros.settings import MainSettings
from ahmss_ros.step_messages import read_answer, write_query

# The transitions that lead from each state to a fresh `active`. A node that is active already
# holds the instances of a main node that has gone, or that had given it up.
WAYS_TO_ACTIVE = {
    "unconfigured": ("configure", "activate"),
    "inactive": ("activate",),
    "active": ("deactivate", "activate"),
}


class RemoteHost:
    """A remote host implements Host by service calls to an algorithm's node."""

    def __init__(self, algorithm: str, caller: Caller, settings: MainSettings) -> None:
        self._algorithm, self._caller, self._settings = algorithm, caller, settings
        self._node = node = algorithm_node(algorithm)
        self._get_state = caller.client(GetState, f"{node}/get_state")
        self._change_state = caller.client(ChangeState, f"{node}/change_state")
        self._plan = caller.client(Plan, f"{node}/plan")
        self._step = caller.client(Step, f"{node}/step")
        self._numbers = count(1)
        self._silence = ""
        self._ask_again_at = 0.0

    @property
    def ready(self) -> bool:
        clients = (self._get_state, self._change_state, self._plan, self._step)
        return all(client.service_is_ready() for client in clients)

    def activate(self) -> None:
        self._ask_again_at = 0.0
        state = self._state()
        # A repeated request is refused though the first one worked, so only the state can tell.
        confirmed = [self._transition(label) for label in WAYS_TO_ACTIVE.get(state, ())]
        if not (confirmed and confirmed[-1]) and (state := self._state()) != "active":
            raise ActionFailed("algorithm", f"{self._node} is {state} and will not activate. Restart it")

    def deactivate(self) -> None:
        with suppress(ActionFailed):
            self._transition("deactivate")

    def require(self, task: Task) -> Requirement:
        return plan_json.load(Requirement, self._planned("require", task))

    def route(self, task: Task, alternatives: Alternatives) -> Route:
        return plan_json.load(Route, self._planned("route", task, plan_json.dump(Alternatives, alternatives)))

    def plan(self, task: Task, timing: PhaseTiming) -> MotionTrack:
        return plan_json.load(MotionTrack, self._planned("plan", task, plan_json.dump(PhaseTiming, timing)))

    def start(self, instance: int, task: Task, timing: PhaseTiming, track: MotionTrack | None) -> None:
        self._planned("start", task, plan_json.dump(plan_json.TimingAndTrack, (timing, track)), instance)

    def halt(self, instance: int, time: float) -> Halt | None:
        fields = {"method": "halt", "instance": instance, "argument": plan_json.dump(float, time)}
        return plan_json.load(Halt | None, _result(self._ask_plan(self._settings.plan_timeout, **fields)))

    def stop(self, instance: int) -> None:
        with suppress(ActionFailed):
            self._ask_plan(self._settings.call_timeout, method="stop", instance=instance)

    def step(self, request: int, queries: Sequence[Query]) -> Callable[[], list[Answer]]:
        message = Step.Request(caller=self._caller.id, number=request, queries=[*map(write_query, queries)])
        response = self._send(self._step, message, self._settings.call_timeout)

        def answers() -> list[Answer]:
            try:
                return [read_answer(answer) for _, answer in zip(queries, response().answers, strict=True)]
            except ActionFailed as failure:
                return [Fault(failure.reason)] * len(queries)
            except ValueError as error:
                return [Fault(f"{self._node} gave a malformed answer: {error}")] * len(queries)

        return answers

    def _state(self) -> str:
        return self._send(
            self._get_state, GetState.Request(), self._settings.call_timeout
        )().current_state.label

    def _transition(self, label: str) -> bool:
        request = ChangeState.Request(transition=Transition(label=label))
        return self._send(self._change_state, request, self._settings.call_timeout)().success

    def _planned(self, method: str, task: Task, argument: str = "", instance: int = 0) -> str:
        """Call a planning method and return its JSON.

        Activate the node or send the scene if it needs that.
        """
        scene, seconds = plan_json.dump_scene(task.world.scene), self._settings.plan_timeout
        fields = {"method": method, "instance": instance, "argument": argument}
        fields |= {"task": plan_json.dump_task(task), "scene": Scene(id=scene.id)}
        response = self._ask_plan(seconds, **fields)
        if response.outcome == Plan.Response.NOT_ACTIVE:  # restarted, or deactivated by someone else
            self.activate()
            response = self._ask_plan(seconds, **fields)
        if response.outcome == Plan.Response.UNKNOWN_SCENE:
            response = self._ask_plan(seconds, **fields | {"scene": Scene(**scene._asdict())})
        return _result(response)

    def _ask_plan(self, seconds: float, **fields: Any) -> Plan.Response:
        request = Plan.Request(caller=self._caller.id, number=next(self._numbers), **fields)
        return self._send(self._plan, request, seconds)()

    def _send(self, client: Client, request: Any, seconds: float) -> Callable[[], Any]:
        """Send a request, and return a function that waits for the response or raises ActionFailed.

        Abandoning an action takes several more calls. After one deadline they fail at once for a while.
        """
        call = Call(self._caller, client, request, seconds) if monotonic() >= self._ask_again_at else None

        def response() -> Any:
            if call:
                try:
                    return call.wait()
                except NoResponse as error:
                    self._silence = f"{error}. Start the node of '{self._algorithm}', or raise the time-out"
                    self._ask_again_at = monotonic() + self._settings.call_timeout
                    self._caller.logger.error(self._silence)
            raise ActionFailed("algorithm", self._silence)

        return response


def _result(response: Plan.Response) -> str:
    if response.outcome != Plan.Response.DONE:
        raise ActionFailed(response.code or "algorithm", response.reason, response.in_the_way)
    return response.result
