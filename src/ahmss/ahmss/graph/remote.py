"""This module connects to a running graph, and imports ROS only then."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ahmss_core.errors import InputError
from ahmss_ros.names import NAMESPACE

if TYPE_CHECKING:
    from ahmss_core.runs.frame_stream import Frame
    from ahmss_ros.engine import GraphEngine


@contextmanager
def connect(namespace: str = NAMESPACE, *, timeout: float = 30.0) -> Iterator["GraphEngine"]:
    """Yield the engine of the graph in that namespace. A call raises NoAnswer after `timeout` seconds."""
    with _needing_ros():
        from ahmss_ros.engine import connected_to
    with connected_to(namespace, timeout) as engine:
        yield engine


def listen(namespace: str, timeout: float, is_over: Callable[[], bool]) -> Iterator["Frame"]:
    """Return every frame that the graph in that namespace publishes, until `is_over`."""
    with _needing_ros():
        from ahmss_ros import listening
    return listening.listen(namespace, timeout, is_over)


@contextmanager
def _needing_ros() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise InputError(
            f"a graph is reached through ROS 2 ({error}). Source ROS and this project's "
            "install/setup.bash first, as in docs/reference/ros.md"
        ) from error
