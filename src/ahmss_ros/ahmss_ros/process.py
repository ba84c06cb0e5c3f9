"""The life of a process that holds nodes."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields

import rclpy
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node

from ahmss_core.errors import InputError
from ahmss_ros.settings import Settings

LONGEST_WAIT = 0.5


@contextmanager
def ros_running() -> Iterator[None]:
    """Ends quietly on Ctrl-C or SIGTERM, and with status 2 on an InputError."""
    # rclpy shuts the context down on the signal, and then calls this. Under `ros2 launch` the
    # signal may come twice, and Python's own handler would raise in the middle of cleaning up.
    signal.signal(signal.SIGINT, lambda *_: None)
    rclpy.init()
    try:
        yield
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except Exception:
        if rclpy.ok():  # once it is not, whichever call was under way raises an error of its own
            raise
    finally:
        rclpy.try_shutdown()
        signal.signal(signal.SIGINT, signal.SIG_IGN)


def executor_for(*nodes: Node) -> SingleThreadedExecutor:
    executor = SingleThreadedExecutor()
    for node in nodes:
        executor.add_node(node)
    return executor


def spin(*nodes: Node) -> None:
    """No wait is endless: a signal may wake the executor just before the context ends, and not again."""
    executor = executor_for(*nodes)
    while rclpy.ok():
        executor.spin_once(LONGEST_WAIT)


def declare_settings(node: Node) -> Settings:
    """As read-only parameters. They are typed dynamically, so that `rate:=30` need not be `30.0`."""
    given = {}
    for each in fields(Settings):
        about = ParameterDescriptor(description=each.metadata["help"], read_only=True, dynamic_typing=True)
        given[each.name] = node.declare_parameter(each.name, each.default, about).value
    return Settings.parse(given)
