"""This module starts, spins and ends a process that holds nodes."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import TypeVar

import rclpy
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.executors import SingleThreadedExecutor
from rclpy.logging import get_logger
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from ahmss_core.errors import InputError
from ahmss_ros.network import OUR_RANGE, RANGE, confined, discovery_range
from ahmss_ros.settings import NodeSettings

LONGEST_WAIT = 0.5
LONGEST_EXIT = 30  # seconds
ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_signals_received: list[int] = []
Settings = TypeVar("Settings", bound=NodeSettings)


class Interrupted(BaseException):
    """This exception unwinds to `ros_running`, past the guards that turn errors into failed actions."""


@contextmanager
def ros_running() -> Iterator[None]:
    """Run a process's last block with ROS started.

    End quietly on Ctrl-C or SIGTERM, and with status 2 on an InputError.
    """
    # rclpy's own handlers end the context from another thread, under whichever call is running.
    # Ours only take note, and so a second signal, which `ros2 launch` may send, does no harm.
    for number in ENDING_SIGNALS:
        signal.signal(number, lambda received, _: _signals_received.append(received))
    try:
        with confined():
            rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        if os.environ[RANGE] == "SUBNET" != discovery_range(os.environ) and OUR_RANGE not in os.environ:
            get_logger("ahmss").info(f"discovery stays on this machine. For more, set {OUR_RANGE}=SUBNET")
        yield
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except Interrupted:
        pass
    finally:
        # DDS may wait for ever on a killed peer, with Python's lock held. Only the kernel can end that.
        signal.alarm(LONGEST_EXIT)
        rclpy.try_shutdown()
        for number in ENDING_SIGNALS:
            signal.signal(number, signal.SIG_IGN)


def executor_for(*nodes: Node) -> SingleThreadedExecutor:
    executor = SingleThreadedExecutor()
    for node in nodes:
        executor.add_node(node)
    return executor


def spin_once(executor: SingleThreadedExecutor, seconds: float) -> None:
    """Run one callback, or raise Interrupted if a signal has come.

    Every wait goes through here, and has an end, so that a signal is soon noticed.
    """
    if _signals_received:
        raise Interrupted
    executor.spin_once(seconds)


def spin(*nodes: Node) -> None:
    executor = executor_for(*nodes)
    while True:
        spin_once(executor, LONGEST_WAIT)


def declare_settings(node: Node, kind: type[Settings]) -> Settings:
    """Declare settings as read-only parameters, and return their values.

    They are typed dynamically, so that `rate:=30` need not be `30.0`.
    """
    given = {}
    for each in fields(kind):
        about = ParameterDescriptor(description=each.metadata["help"], read_only=True, dynamic_typing=True)
        if not node.has_parameter(each.name):  # every node has use_sim_time
            node.declare_parameter(each.name, each.default, about)
        value = node.get_parameter(each.name).value
        given[each.name] = value.tolist() if hasattr(value, "tolist") else value
    return kind.parse(given)
