"""How the cost of walking people grows with their number, with the objects about them, and with time.

python benchmarks/scaling.py [--only people|objects|time] [--json]

People walk without pause across each other's ways, in a hall with 36 square metres for each. Time is CPU
time, with planning. Memory is that of the Python objects and arrays which the run adds, so it leaves out what
shapely holds. The target is that ten times the people cost at most 11 times as much.
"""

import argparse
import gc
import json
import os
import sys
from collections import Counter
from itertools import pairwise
from math import ceil, dist, sqrt
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

import numpy as np
from make_examples import loaded
from planning_clock import PlanningClock

import ahmss
from ahmss_core.runs.engine import Engine

RATE = 30.0
PLOT = 6.0  # metres; the hall has a square of floor this wide for each person
ROAM = 7.0  # metres either way from the middle of that square, so that neighbours' ways cross
SHORTEST_WALK = 5.0
STOPS = 4
SECONDS = 30
MINUTES = 1, 10, 30, 60
ERRANDS = {
    "objects": {
        "table": {"type": "table", "at": [0, 0]},
        "cup": {"type": "cup", "rests_on": "table"},
    },
    "humans": {
        "ann": {
            "at": [3, 0],
            "script": [
                {
                    "repeat": "forever",
                    "steps": ["pick_up cup", "walk to=5,2", "put_down cup onto=table", "walk to=4,-3"],
                }
            ],
        },
        # He fills the records within the first ten minutes.
        "bob": {"at": [-4, 0], "script": [{"repeat": "forever", "steps": ["wait seconds=0.5"]}]},
    },
}


def hall(people: int, objects: int = 0, plots: int = 0) -> dict:
    """Each person goes round four spots for ever. Stools stand about on `plots` squares of floor."""
    random, across = np.random.default_rng(0), ceil(sqrt(plots or people))
    taken: list[tuple[float, float]] = []

    def free_spot(low: Any, high: Any, apart_from: list[tuple[float, float]]) -> tuple[float, float]:
        while True:
            x, y = random.uniform(low, high, 2).round(2).tolist()
            if all(dist((x, y), each) > 1.2 for each in taken) and all(
                dist((x, y), each) > SHORTEST_WALK for each in apart_from
            ):
                taken.append((x, y))
                return x, y

    humans, side = {}, ceil(sqrt(people))
    for number in range(people):
        middle, spots = PLOT * (np.array(divmod(number, side)) + 0.5), []
        for _ in range(STOPS):
            spots.append(free_spot(middle - ROAM, middle + ROAM, spots[:1] + spots[-1:]))
        walks = ["walk to={},{}".format(*to) for _, to in pairwise([*spots, spots[0]])]
        humans[f"p{number}"] = {
            "at": spots[0],
            "heading": round(random.uniform(0, 360)),
            "height": round(random.uniform(1.55, 1.9), 2),
            "script": [{"repeat": "forever", "steps": walks}],
        }
    things = {
        f"stool{number}": {"type": "stool", "at": free_spot(0.0, PLOT * across, [])}
        for number in range(objects)
    }
    return {"objects": things, "humans": humans}


def started(scenario: dict) -> Engine:
    with TemporaryDirectory() as folder:
        return ahmss.start(loaded(scenario, Path(folder)), rate=RATE)


def held_megabytes() -> float:
    """Of all Python objects and arrays that are alive, with every cache. Tracing would slow the run."""
    gc.collect()
    waiting, seen, total = gc.get_objects(), set(), 0
    while waiting:
        each = waiting.pop()
        if id(each) not in seen and each is not seen and each is not waiting:
            seen.add(id(each))
            total += sys.getsizeof(each)
            waiting += [each.base] if type(each) is np.ndarray else gc.get_referents(each)
    return total / 1e6


def play(engine: Engine, until: float) -> np.ndarray:
    """Returns the CPU seconds of each tick (tick, 2): outside planning, and inside."""
    clock, ticks = PlanningClock(), []
    with clock.counting():
        while engine.world.time < until:
            ticks.append(clock.tick(engine))
    if failed := [each for each in engine.records if each.status not in ("running", "done")]:
        raise SystemExit(f"{failed[0].human}: {failed[0].command}: {failed[0].reason}")
    return np.array(ticks)


def cost_of(scenario: dict) -> dict[str, float]:
    before, engine = held_megabytes(), started(scenario)
    ticks = play(engine, SECONDS)
    time_in: Counter[str] = Counter()
    for phase in (phase for record in engine.records for phase in record.phases):
        time_in[phase.human_algorithm] += max(min(phase.end, SECONDS) - phase.start, 0.0)
    return {
        "cpu_over_scene_time": ticks.sum() / SECONDS,
        "first_tick_ms": ticks[0].sum() * 1000,  # in which everyone plans
        "mean_tick_without_planning_ms": ticks[:, 0].mean() * 1000,
        "median_tick_without_planning_ms": np.median(ticks[:, 0]) * 1000,
        "slowest_later_tick_without_planning_ms": ticks[1:, 0].max() * 1000,
        "megabytes": held_megabytes() - before,
        "walks": len(engine.records),
        "share_of_time_walking": time_in["walk"] / SECONDS / len(engine.world.people),
    }


def tenfold(few: dict, many: dict) -> dict[str, Any]:
    small, large = cost_of(few), cost_of(many)
    return {
        "few": small,
        "many": large,
        "time_ratio": large["cpu_over_scene_time"] / small["cpu_over_scene_time"],
        "memory_ratio": large["megabytes"] / small["megabytes"],
    }


def over_an_hour() -> dict[str, Any]:
    before, engine = held_megabytes(), started(ERRANDS)
    seconds, megabytes, total = {}, {}, 0.0
    for minutes in MINUTES:
        while engine.world.time < 60 * minutes:  # in pieces, or a failure's record would be dropped unseen
            total += play(engine, round(engine.world.time) + 10).sum()
        seconds[minutes], megabytes[minutes] = total, held_megabytes() - before
    return {
        "cpu_seconds_by_minute": seconds,
        "megabytes_by_minute": megabytes,
        "time_ratio": seconds[10] / seconds[1],
        "memory_ratio": megabytes[10] / megabytes[1],
        "megabytes_gained_after_ten_minutes": megabytes[60] - megabytes[10],
    }


PARTS = {
    "people": lambda: tenfold(hall(25), hall(250)),
    "objects": lambda: tenfold(hall(10, 50, plots=25), hall(10, 500, plots=250)),
    "time": over_an_hour,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", choices=PARTS, help="one part, in place of all")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args()
    for scenario in (hall(4, 4), ERRANDS):  # so that imports are not counted
        play(started(scenario), 10)
    results = {name: part() for name, part in PARTS.items() if options.only in (None, name)}
    if options.json:
        print(json.dumps(results, indent=2))
        return
    for name, figures in json.loads(
        json.dumps(results), parse_float=lambda text: round(float(text), 3)
    ).items():
        print(name, *(f"  {key:40}{value}" for key, value in figures.items()), sep="\n")


if __name__ == "__main__":
    main()
