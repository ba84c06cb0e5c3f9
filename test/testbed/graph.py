"""The processes of one test, on a DDS domain of their own."""

import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from testbed.bed import Bed
from testbed.domain import private_domain
from testbed.errors import BedError
from testbed.process import Process
from testbed.shared_memory import tidy_shared_memory

GRACE_SECONDS = 10

Word = str | Path
Settings = Mapping[str, str] | None


class Graph:
    """Starts processes in `folder`, where their logs go too, and ends them when its `with` block does.

    Every starting method takes `env`, which is added to the bed's environment for that process.
    """

    def __init__(self, bed: Bed, folder: Path) -> None:
        self.bed = bed
        self.folder = folder
        self.processes: list[Process] = []
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        self.domain_id = self._cleanup.enter_context(private_domain())
        self._cleanup.enter_context(tidy_shared_memory())
        return self

    def __exit__(self, *_: object) -> None:
        with self._cleanup:
            for process in self.processes:
                process.interrupt()
            deadline = time.monotonic() + GRACE_SECONDS
            for process in self.processes:
                with suppress(BedError):
                    process.wait(timeout=max(0, deadline - time.monotonic()))

    def node(self, package: str, executable: str, *args: Word, env: Settings = None) -> Process:
        """Start an installed executable, as `ros2 run` does."""
        return self.start(self.bed.executable(package, executable), *args, name=executable, env=env)

    def script(self, path: Word, *args: Word, env: Settings = None) -> Process:
        return self.start(self.bed.python, Path(path).resolve(), *args, name=Path(path).stem, env=env)

    def module(self, module: str, *args: Word, env: Settings = None) -> Process:
        return self.start(self.bed.python, "-m", module, *args, name=module, env=env)

    def start(self, *command: Word, name: str | None = None, env: Settings = None) -> Process:
        """Start any command, such as `ros2`, or one of the above behind `ip netns exec`."""
        own = {"ROS_DOMAIN_ID": str(self.domain_id), "ROS_HOME": str(self.folder / "ros")}
        log_file = self.folder / f"{len(self.processes)}-{name or Path(command[0]).name}.log"
        process = Process(command, env={**self.bed.env, **own, **(env or {})}, log_file=log_file)
        self._cleanup.callback(process.kill)
        self.processes.append(process)
        return process

    def logs(self) -> str:
        return "\n".join(f"--- {process.name} ---\n{process.log}" for process in self.processes)
