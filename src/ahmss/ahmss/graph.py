"""The processes of the ROS graph, as plain data for the launch file and for tests.

This imports neither ROS nor numpy: `ros2 launch` runs on the system's Python, not in our venv.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from importlib.metadata import entry_points
from typing import NamedTuple

from ahmss_core.errors import InputError, unknown_name
from ahmss_ros.names import NAMESPACE
from ahmss_ros.settings import Settings

PACKAGE = "ahmss"


class Argument(NamedTuple):
    default: str
    help: str
    choices: tuple[str, ...] = ()


ARGUMENTS = {each.name: Argument(str(each.default), each.metadata["help"]) for each in fields(Settings)} | {
    "algorithms": Argument("shared", "One process for all algorithms, or one each.", ("shared", "separate")),
    "namespace": Argument(NAMESPACE, "Of every node, service and topic but /tf and /tf_static."),
    # Not taken from the environment, where SUBNET need not be the user's own choice.
    "discovery": Argument(
        "LOCALHOST",
        "Who can find the nodes, and so command them.",
        ("LOCALHOST", "SUBNET", "SYSTEM_DEFAULT"),
    ),
}


@dataclass(frozen=True)
class Process:
    executable: str
    namespace: str
    environment: dict[str, str]
    arguments: tuple[str, ...] = ()
    parameters: dict[str, str | float | bool] = field(default_factory=dict)
    essential: bool = False
    """Whether the others should end when it does."""


def describe(given: Mapping[str, str]) -> list[Process]:
    """`given` has some of ARGUMENTS, as text. Raises InputError for a mistake in them."""
    for name, value in given.items():
        if name not in ARGUMENTS:
            raise InputError(unknown_name("argument", name, ARGUMENTS))
        if ARGUMENTS[name].choices and value not in ARGUMENTS[name].choices:
            raise InputError(unknown_name(name, value, ARGUMENTS[name].choices))
    values = {name: given.get(name, argument.default) for name, argument in ARGUMENTS.items()}
    namespace = "/" + values["namespace"].strip("/")
    environment = {"ROS_AUTOMATIC_DISCOVERY_RANGE": values["discovery"]}
    installed = sorted(entry_points(group="ahmss.algorithms").names)
    groups = [tuple(installed)] if values["algorithms"] == "shared" else [(name,) for name in installed]
    return [
        Process("space_server", namespace, environment),
        *(Process("algorithms", namespace, environment, group) for group in groups),
        Process("main", namespace, environment, parameters=asdict(Settings.parse(values)), essential=True),
    ]
