"""Starts the processes that the launch file would, and the scripts that play a user."""

import json
from pathlib import Path

from testbed import Graph, Process

from ahmss import graph as description

SCRIPTS = Path(__file__).with_name("scripts")
# Emulation is slow, and the machine may be shared.
PATIENT = {"call_timeout": "60", "plan_timeout": "120", "startup_timeout": "180"}


def start(graph: Graph, process: description.Process) -> Process:
    settings = [word for name, value in process.parameters.items() for word in ("-p", f"{name}:={value}")]
    arguments = [*process.arguments, "--ros-args", "-r", f"__ns:={process.namespace}", *settings]
    return graph.node(description.PACKAGE, process.executable, *arguments, env=process.environment)


class Script:
    """One of scripts/, whose first argument is the file for its results."""

    def __init__(self, graph: Graph, name: str, *arguments: str) -> None:
        self._out = graph.folder / f"{len(graph.processes)}-{name}.json"
        self.process = graph.script(SCRIPTS / f"{name}.py", self._out, *arguments)

    def results(self) -> dict:
        self.process.finish(timeout=600)
        return json.loads(self._out.read_text())


def assert_ends_quietly(*processes: Process) -> None:
    for process in processes:
        assert process.running, process.log
        process.interrupt()
    for process in processes:
        assert process.wait(timeout=60) == 0, process.log
        assert "Traceback" not in process.log
