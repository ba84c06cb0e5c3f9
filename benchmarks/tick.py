"""The CPU time of one person's tick over the whole room, beside one whole-body IK step in mink.

python benchmarks/tick.py [--json]
"""

import argparse
import json
import os
import platform
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import process_time
from typing import Any

from ahmss_core.contracts.track import MotionTrack

# Set before numpy loads. Idle BLAS threads spin, and their CPU time would make mink look far slower.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

import numpy as np
from mink_step import MinkFollower

import ahmss
from ahmss_core.contracts.host import LocalHost
from ahmss_core.contracts.planning import Alternatives, PhaseTiming, Requirement, Route, Task
from ahmss_core.math.arrays import Array
from ahmss_main.engine import MainEngine

RATE = 60.0
# Ticks and mink steps take turns in blocks: short enough to share the machine's load, and long
# enough that neither always finds the processor's caches cold.
BLOCK = 60


@dataclass
class Costs:
    """CPU seconds, over one run of the room."""

    ticks: list[float] = field(default_factory=list)
    start: float = 0.0
    planning: float = 0.0
    mink: float = 0.0


class TimedHost(LocalHost):
    """Adds the time that its algorithm spends in planning to `costs`."""

    costs: Costs

    @contextmanager
    def _timed(self) -> Iterator[None]:
        started = process_time()
        try:
            yield
        finally:
            self.costs.planning += process_time() - started

    def require(self, task: Task) -> Requirement:
        with self._timed():
            return super().require(task)

    def route(self, task: Task, alternatives: Alternatives) -> Route:
        with self._timed():
            return super().route(task, alternatives)

    def plan(self, task: Task, timing: PhaseTiming) -> MotionTrack:
        with self._timed():
            return super().plan(task, timing)

    def start(self, instance: int, task: Task, timing: PhaseTiming, track: MotionTrack | None) -> None:
        with self._timed():
            super().start(instance, task, timing, track)


def play_room() -> Costs:
    # It is read afresh, so that nothing worked out for a body or a room is left from the run before.
    scenario = ahmss.load("room")
    [human] = scenario.world.scene.humans.values()
    follower = MinkFollower(human.body, RATE)
    costs = TimedHost.costs = Costs()
    started = process_time()
    engine = MainEngine(scenario, RATE, TimedHost.named)
    costs.start = process_time() - started
    while engine.busy:
        postures: list[Array] = []
        while engine.busy and len(postures) < BLOCK:
            started = process_time()
            world = engine.tick()
            costs.ticks.append(process_time() - started)
            postures.append(world.people[human.id].posture)
        costs.mink += follower.follow(np.array(postures))
    for record in engine.records:
        if record.status != "done":
            raise SystemExit(f"The room did not play to its end: {record.command}: {record.reason}")
    return costs


def hardware() -> str:
    name = platform.processor()
    if shutil.which("lscpu"):
        listing = subprocess.run(["lscpu"], capture_output=True, text=True, check=False).stdout.splitlines()
        name = next((line.partition(":")[2].strip() for line in listing if "Model name" in line), name)
    return f"{name} ({platform.machine()}), {os.cpu_count()} cores, Python {platform.python_version()}"


def summarize(runs: list[Costs]) -> dict[str, Any]:
    count = sum(len(run.ticks) for run in runs)
    total, mink = sum(run.start + sum(run.ticks) for run in runs), sum(run.mink for run in runs)
    typical = np.median([run.ticks for run in runs], axis=0)  # each tick does the same work in every run
    return {
        "tick_over_mink_step": total / mink,
        "tick_us": 1e6 * total / count,
        "mink_step_us": 1e6 * mink / count,
        "median_tick_us": 1e6 * float(np.median(typical)),
        "slowest_tick_ms": 1e3 * float(typical.max()),
        "slowest_tick_at_s": (int(typical.argmax()) + 1) / RATE,
        "planning_share": sum(run.planning for run in runs) / total,
        "ticks": len(typical),
        "rate": RATE,
        "runs": len(runs),
        "hardware": hardware(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=3, help="how many times to play the room")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    play_room()  # so that imports are not counted
    summary = summarize([play_room() for _ in range(options.runs)])
    if options.json:
        print(json.dumps(summary, indent=2))
        return
    for key, value in summary.items():
        print(f"{key:22}{round(value, 2) if isinstance(value, float) else value}")


if __name__ == "__main__":
    main()
