"""The CPU time of one person's tick over the whole room, beside one whole-body IK step in mink.

python benchmarks/tick.py [--json]

mink has the same 22 joints, and follows the pelvis, wrists and ankles of the same motion. Planning is the
time inside the planner and in making the tracks of lasting phases. The targets are a third of mink's step
without planning, and one step with it.
"""

import argparse
import json
import os
import platform
import shutil
import subprocess
from dataclasses import dataclass, field
from time import process_time
from typing import Any

# Set before numpy loads. Idle BLAS threads spin, and their CPU time would make mink look far slower.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

import numpy as np
from mink_step import MinkFollower
from planning_clock import PlanningClock

import ahmss
from ahmss_core.math.arrays import Array
from ahmss_main.engine import MainEngine

RATE = 60.0
# Ticks and mink steps take turns in blocks: short enough to share the machine's load, and long
# enough that neither always finds the processor's caches cold.
BLOCK = 60


@dataclass
class Costs:
    """CPU seconds, over one run of the room."""

    ticks: list[tuple[float, float]] = field(default_factory=list)
    """Each has the time outside planning, and that inside."""
    start: float = 0.0
    mink: float = 0.0


def play_room() -> Costs:
    # It is read afresh, so that nothing worked out for a body or a room is left from the run before.
    scenario = ahmss.load("room")
    [human] = scenario.world.scene.humans.values()
    follower = MinkFollower(human.body, RATE)
    costs, clock, started = Costs(), PlanningClock(), process_time()
    engine = MainEngine(scenario, RATE)
    costs.start = process_time() - started
    with clock.counting():
        while engine.busy:
            postures: list[Array] = []
            while engine.busy and len(postures) < BLOCK:
                costs.ticks.append(clock.tick(engine))
                postures.append(engine.world.people[human.id].posture)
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
    ticks = np.array([run.ticks for run in runs])  # each tick does the same work in every run
    count, (stepping, planning) = ticks[..., 0].size, ticks.sum(axis=(0, 1))
    total, mink = stepping + planning + sum(run.start for run in runs), sum(run.mink for run in runs)
    typical = np.median(ticks.sum(axis=2), axis=0)
    return {
        "tick_without_planning_over_mink_step": stepping / mink,
        "tick_without_planning_us": 1e6 * stepping / count,
        "tick_over_mink_step": total / mink,
        "tick_us": 1e6 * total / count,
        "mink_step_us": 1e6 * mink / count,
        "slowest_tick_ms": 1e3 * float(typical.max()),
        "slowest_tick_at_s": (int(typical.argmax()) + 1) / RATE,
        "planning_share": planning / total,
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
        print(f"{key:38}{round(value, 3) if isinstance(value, float) else value}")


if __name__ == "__main__":
    main()
