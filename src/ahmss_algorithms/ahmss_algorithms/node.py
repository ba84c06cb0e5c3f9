"""This lifecycle node hosts one algorithm. Any number of them may share a process."""

import sys

from lifecycle_msgs.srv import ChangeState
from rclpy.lifecycle import LifecycleNode, TransitionCallbackReturn
from rclpy.logging import get_logger
from rclpy.utilities import remove_ros_args

from ahmss_core.contracts import plan_json
from ahmss_core.contracts.algorithm import installed_algorithms
from ahmss_core.contracts.host import LocalHost
from ahmss_core.contracts.planning import Alternatives, Halt, PhaseTiming, Requirement, Route, Task
from ahmss_core.contracts.track import MotionTrack
from ahmss_core.errors import ActionFailed, InputError, unknown_name
from ahmss_core.math.threads import on_one_thread
from ahmss_core.scene.model import Scene
from ahmss_msgs.msg import Answer
from ahmss_msgs.srv import Plan, Step
from ahmss_ros import names
from ahmss_ros.calls import Callback, once_per_request
from ahmss_ros.process import ros_running, spin
from ahmss_ros.step_messages import read_query, write_answer

PLAN_METHODS = ("require", "route", "plan", "start", "halt", "stop")


class AlgorithmNode(LifecycleNode):
    """An algorithm node serves one algorithm's `plan` and `step` services.

    Services run in every lifecycle state, so each refuses work by itself unless the node is active.
    """

    def __init__(self, algorithm: str, scenes: plan_json.KnownScenes) -> None:
        # Not on configure, where an import would spend the caller's deadline and its error be swallowed.
        self._host, self._scenes, self._active = LocalHost.named(algorithm), scenes, False
        # It has no parameters, and each idle service slows every wait of the shared executor.
        super().__init__(
            names.algorithm_node(algorithm), namespace=names.NAMESPACE, start_parameter_services=False
        )
        for service in self.services:
            if service.srv_type is ChangeState:
                service.callback = _refusing_invalid_transitions(service.callback)
        self.create_service(Plan, "~/plan", once_per_request(self._plan))
        self.create_service(Step, "~/step", once_per_request(self._step))

    def on_activate(self, _: object) -> TransitionCallbackReturn:
        self._host.activate()
        self._active = True
        return TransitionCallbackReturn.SUCCESS

    def on_deactivate(self, _: object) -> TransitionCallbackReturn:
        self._active = False
        self._host.deactivate()
        return TransitionCallbackReturn.SUCCESS

    on_shutdown = on_error = on_deactivate

    def _plan(self, request: Plan.Request, response: Plan.Response) -> Plan.Response:
        """Serve one of `PLAN_METHODS`. Any failure becomes an outcome in the response."""
        try:
            if not self._active:
                response.outcome, response.reason = response.NOT_ACTIVE, f"{self.get_name()} is not active"
            elif request.method not in PLAN_METHODS:
                raise ValueError(unknown_name("method", request.method, PLAN_METHODS))
            elif request.method == "stop":
                self._host.stop(request.instance)
            elif request.method == "halt":
                halt = self._host.halt(request.instance, plan_json.load(float, request.argument))
                response.result = plan_json.dump(Halt | None, halt)
            elif scene := self._scenes.find(request.scene.id, request.scene.json):
                response.result = self._call_with_task(request, plan_json.load_task(request.task, scene))
            else:
                response.outcome, response.reason = response.UNKNOWN_SCENE, "the scene is not known"
        except ActionFailed as failure:
            response.outcome, response.code, response.reason = response.FAILED, failure.code, failure.reason
            response.in_the_way = failure.in_the_way
        except Exception as error:
            response.outcome, response.code = response.FAILED, "algorithm"
            response.reason = self._describe_fault(error)
        return response

    @on_one_thread()
    def _call_with_task(self, request: Plan.Request, task: Task) -> str:
        """Call a method that takes a task, and return its result as JSON."""
        if request.method == "require":
            return plan_json.dump(Requirement, self._host.require(task))
        if request.method == "route":
            return plan_json.dump(
                Route, self._host.route(task, plan_json.load(Alternatives, request.argument))
            )
        if request.method == "plan":
            return plan_json.dump(
                MotionTrack, self._host.plan(task, plan_json.load(PhaseTiming, request.argument))
            )
        self._host.start(request.instance, task, *plan_json.load(plan_json.TimingAndTrack, request.argument))
        return ""

    def _step(self, request: Step.Request, response: Step.Response) -> Step.Response:
        """Answer one tick's queries. If that fails, every answer carries the fault."""
        fault = f"{self.get_name()} is not active"
        if self._active:
            try:
                answers = self._host.step(request.number, [*map(read_query, request.queries)])()
                response.answers = [*map(write_answer, answers)]
                return response
            except Exception as error:
                fault = self._describe_fault(error)
        response.answers = [Answer(fault=fault)] * len(request.queries)
        return response

    def _describe_fault(self, error: Exception) -> str:
        return f"{self.get_name()} could not serve a request: {type(error).__name__}: {error}"


def _refusing_invalid_transitions(callback: Callback) -> Callback:
    """Wrap the `change_state` callback so that it refuses a transition that the state does not allow.

    Asked for one by id, rclpy raises and ends the process.
    """

    def serve(request: ChangeState.Request, response: ChangeState.Response) -> ChangeState.Response:
        try:
            return callback(request, response)
        except RuntimeError:
            response.success = False
            return response

    return serve


def serve() -> None:
    """Host the algorithms named on the command line, or all that are installed."""
    with ros_running():
        algorithms = dict.fromkeys(remove_ros_args(sys.argv)[1:] or sorted(installed_algorithms()))
        for name in algorithms:
            if name not in installed_algorithms():
                raise InputError(unknown_name("algorithm", name, installed_algorithms()))
        plan_json.prepare(Scene, Task, Alternatives, PhaseTiming, plan_json.TimingAndTrack)  # of requests
        plan_json.prepare(Requirement, Route, MotionTrack, Halt | None)  # of responses
        scenes = plan_json.KnownScenes()
        nodes = []
        for name in algorithms:
            try:
                nodes.append(AlgorithmNode(name, scenes))
            except ActionFailed as failure:  # one that cannot be loaded does not take the others with it
                get_logger("algorithms").error(failure.reason)
        for node in nodes:
            node.get_logger().info("ready")
        spin(*nodes)
