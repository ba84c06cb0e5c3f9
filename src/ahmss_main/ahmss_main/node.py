"""The main node: the engine, with its algorithms and its world on the graph."""

from collections.abc import Callable
from copy import deepcopy
from time import monotonic

from rclpy.node import Node
from std_srvs.srv import Trigger

from ahmss_core.algorithm import installed_algorithms
from ahmss_core.errors import InputError
from ahmss_core.files.scenario import Scenario
from ahmss_core.motion import MotionSource
from ahmss_core.recording import ActionRecord
from ahmss_main.engine import MainEngine
from ahmss_msgs import msg
from ahmss_msgs.srv import ListActions, StartCommand
from ahmss_ros import names, qos
from ahmss_ros.action_messages import write_offer, write_record
from ahmss_ros.calls import Caller
from ahmss_ros.process import declare_settings, executor_for, ros_running, spin_once
from ahmss_ros.remote_host import RemoteHost
from ahmss_ros.space_link import SpaceLink

RECORDS_KEPT = 1000
# While time stands still the frame is sent again this often, for late joiners and a restarted server.
REPEAT_SECONDS = 1.0


class MainNode:
    """Services are served between ticks only, so a command takes effect on a tick that can be named."""

    def __init__(self, load: Callable[[str], Scenario], library: Callable[[Scenario], MotionSource]) -> None:
        self._node = node = Node(names.MAIN, namespace=names.NAMESPACE)
        self._settings = settings = declare_settings(node)
        scenario = load(settings.scenario)
        self._records = RecordPublisher(node)
        self._caller = Caller(node)
        self._space = SpaceLink(self._caller, settings)
        # Clients are made now, so that discovery is over by the time an action calls for one.
        self._hosts = {name: RemoteHost(name, self._caller, settings) for name in installed_algorithms()}
        if not self._caller.wait_until(lambda: not self._missing(), settings.startup_timeout):
            node.get_logger().warning(f"going on without {', '.join(self._missing())}")
        self._engine = MainEngine(scenario, settings.rate, self._host, library(scenario))
        self._started, self._tick = settings.autostart, 0
        node.create_service(ListActions, "list_actions", self._list_actions)
        node.create_service(StartCommand, "start_command", self._start_command)
        node.create_service(Trigger, "start", self._start)
        self._executor = executor_for(node)

    def run(self) -> None:
        period = 0.0 if self._settings.lockstep else 1.0 / self._settings.rate
        self._hand_over()
        self._node.get_logger().info("ready")
        due = monotonic()
        while True:
            spin_once(self._executor, max(due - monotonic(), 0.0) if self._ticking else REPEAT_SECONDS)
            if not self._ticking:
                self._hand_over()
            elif monotonic() >= due:
                self._engine.tick()
                self._tick += 1
                self._hand_over()
                # After a slow tick scene time slips, so that the motion does not race to catch up.
                due = max(due + period, monotonic())

    @property
    def _ticking(self) -> bool:
        return self._started and (self._engine.busy or not self._settings.lockstep)

    def _missing(self) -> list[str]:
        links: dict[str, RemoteHost | SpaceLink] = {names.SPACE_SERVER: self._space}
        links |= {names.algorithm_node(name): host for name, host in self._hosts.items()}
        return [name for name, link in links.items() if not link.ready]

    def _host(self, algorithm: str) -> RemoteHost:
        return self._hosts.get(algorithm) or RemoteHost(algorithm, self._caller, self._settings)

    def _hand_over(self) -> None:
        self._records.publish(self._engine.records)
        stamp = self._node.get_clock().now().to_msg()
        self._space.put(self._engine.world, stamp, tick=self._tick, busy=self._engine.busy)

    def _list_actions(self, request: ListActions.Request, _: object) -> ListActions.Response:
        try:
            offers = self._engine.offers(request.object or None)
        except InputError as error:
            return ListActions.Response(reason=str(error))
        return ListActions.Response(success=True, offers=[*map(write_offer, offers)])

    def _start_command(self, request: StartCommand.Request, _: object) -> StartCommand.Response:
        people = list(self._engine.world.people)
        human = request.human or (people[0] if len(people) == 1 else "")
        try:
            self._engine.perform(human, request.command)
        except InputError as error:
            return StartCommand.Response(reason=str(error))
        self._node.get_logger().info(f"tick {self._tick + 1}: {human} is told: {request.command}")
        return StartCommand.Response(accepted=True, tick=self._tick + 1)

    def _start(self, *_: object) -> Trigger.Response:
        message, self._started = "it had started already" if self._started else "", True
        return Trigger.Response(success=True, message=message)


class RecordPublisher:
    """Publishes each action record when it is new or has changed, and logs how it ends."""

    def __init__(self, node: Node) -> None:
        self._topic = node.create_publisher(msg.ActionRecord, "actions", qos.latched(RECORDS_KEPT))
        self._logger = node.get_logger()
        self._seen = 0
        self._running: dict[int, ActionRecord] = {}

    def publish(self, records: list[ActionRecord]) -> None:
        for index in [*self._running, *range(self._seen, len(records))]:
            record = records[index]
            if record == self._running.get(index):
                continue
            self._topic.publish(write_record(index, record))
            if record.status == "running":
                self._running[index] = deepcopy(record)
            else:
                self._running.pop(index, None)
                what = f"{record.human}: {record.action} {record.object}"
                self._logger.info(f"{record.end:.2f} s, {what}: {record.status}. {record.reason}".strip())
        self._seen = len(records)


def serve(load: Callable[[str], Scenario], library: Callable[[Scenario], MotionSource]) -> None:
    """`load` reads the scenario that the parameter names, and `library` opens its motions."""
    with ros_running():
        MainNode(load, library).run()
