"""What `ros2 run ahmss NAME` starts. Each imports its node only after Ctrl-C has been made quiet."""

import signal


def main() -> None:
    _end_at_once_on_interrupt()
    from ahmss.api import ScenarioLibrary, load
    from ahmss_main.node import serve

    serve(load, ScenarioLibrary)


def space_server() -> None:
    _end_at_once_on_interrupt()
    from ahmss_space_server.node import serve

    serve()


def algorithms() -> None:
    _end_at_once_on_interrupt()
    from ahmss_algorithms.node import serve

    serve()


def _end_at_once_on_interrupt() -> None:
    """Until ROS is up there is nothing to clean, and an interrupted import would print a traceback."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
