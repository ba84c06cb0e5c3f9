"""This module connects to a running graph, and imports ROS only then."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ahmss_core.errors import InputError
from ahmss_ros.names import NAMESPACE

if TYPE_CHECKING:
    from ahmss_ros.engine import GraphEngine


@contextmanager
def connect(namespace: str = NAMESPACE, *, timeout: float = 30.0) -> Iterator["GraphEngine"]:
    """Yield the engine of the graph in that namespace. A call raises NoAnswer after `timeout` seconds."""
    try:
        from ahmss_ros.engine import connected_to
    except ImportError as error:
        raise InputError(
            f"a graph is reached through ROS 2 ({error}). Source ROS and this project's "
            "install/setup.bash first, as in docs/ros.md"
        ) from error
    with connected_to(namespace, timeout) as engine:
        yield engine
