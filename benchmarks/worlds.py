"""How long a Gazebo world takes to load, and how well people walk through flats that are one mesh.

python benchmarks/worlds.py [--json] [--flats N] [--first SEED] [SCENARIO]

Without a scenario, the AWS small house is loaded from ../shared. Times are CPU seconds.

The flats are modelled in several ways, from thick closed walls to a rough scan. The target is that every walk
through a doorway passes the check.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import process_time

import numpy as np

import ahmss
from ahmss_core.geometry.obstacles import Obstacles

sys.path[:0] = [str(Path(__file__).parents[1] / each) for each in ("test", "test/assets")]
import made_meshes  # noqa: E402
import made_rooms  # noqa: E402
from shared_data import SHARED  # noqa: E402

HOUSE = f"""
format: 1
world: {SHARED}/worlds/small_house/worlds/small_house.world
objects:
  KitchenTable_01_001: {{traits: [surface]}}
  ChairA_01_002: {{traits: [seat]}}
  SofaC_01_001: {{traits: [seat]}}
  SeasoningBox_01_001: {{traits: [portable]}}
"""
TIMED_LOAD = """
import sys, time
from ahmss import load
for _ in range(2):
    start = time.process_time()
    load(sys.argv[1])
    print(time.process_time() - start)
"""
REPEATS = 3


def loading(scenario: Path, folder: Path) -> dict[str, float]:
    """Return the median times of `ahmss.load` in a new process, without and with the cache, and once more."""

    def timed(path: Path, cache: str) -> list[float]:
        environment = os.environ | {"AHMSS_MESHES": str(folder / cache)}
        printed = subprocess.check_output([sys.executable, "-c", TIMED_LOAD, path], env=environment)
        return [float(each) for each in printed.split()]

    (empty := folder / "empty.yaml").write_text("format: 1")
    cold, cached, nothing = (
        [timed(path, f"cache{number}") for number in range(REPEATS)] for path in (scenario, scenario, empty)
    )
    rows = {
        "cold_s": (cold, 0),
        "cached_s": (cached, 0),
        "again_s": (cached, 1),
        "empty_scenario_s": (nothing, 0),
    }
    return {name: round(median(each[column] for each in times), 2) for name, (times, column) in rows.items()}


def flat(seed: int, folder: Path) -> tuple[bool, int, float]:
    """Return whether a walk through a flat's doorway passes, its solids, and the doorway's error."""
    chance = np.random.default_rng(seed)
    make = list(made_rooms.ROOMS.values())[seed % len(made_rooms.ROOMS)]
    degrees, lift = chance.uniform(0, 360), chance.uniform(-1.3, 0.3)
    made_meshes.saved(made_rooms.turned(make(), degrees, lift), folder / f"{seed}.glb")
    spots = chance.uniform(0, 1, 2) * 2.5 + (-3.3, 0.8) + 1j * chance.uniform(-1.2, 1.9, 2)
    start, end, doorway = np.append(spots, 1j * made_rooms.DOOR_Y) * np.exp(1j * np.radians(degrees))
    path = made_meshes.scenario_with(folder, f"mesh: {seed}.glb")
    script = f"['walk to={end.real:.2f},{end.imag:.2f}']"
    path.write_text(
        path.read_text() + f"humans: {{ann: {{at: [{start.real:.2f}, {start.imag:.2f}], script: {script}}}}}"
    )
    run = ahmss.run(path, rate=30)
    solids = Obstacles.of(run.frames[0], ["own"])
    width = 2 * float(solids.distance(np.array([doorway.real, doorway.imag, 1.0])))
    return run.succeeded and ahmss.check(run).passed, len(solids.solids), abs(width - made_rooms.DOOR)


def flats(seeds: range, folder: Path) -> dict[str, float]:
    start = process_time()
    passed, solids, errors = zip(*(flat(seed, folder) for seed in seeds), strict=True)
    return {
        "flats": len(seeds),
        "passed": sum(passed),
        "median_solids": median(solids),
        "most_solids": max(solids),
        "worst_doorway_mm": round(1000 * max(errors), 1),
        "each_s": round((process_time() - start) / len(seeds), 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", nargs="?", type=Path)
    parser.add_argument("--flats", type=int, default=35)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["AHMSS_MESHES"] = str(folder / "cache")
        (folder / "house.yaml").write_text(HOUSE)
        rows = {
            "loading": loading(options.scenario or folder / "house.yaml", folder),
            "one mesh": flats(range(options.first, options.first + options.flats), folder),
        }
    print(
        json.dumps(rows, indent=2)
        if options.json
        else "\n".join(f"{name}: {row}" for name, row in rows.items())
    )


if __name__ == "__main__":
    main()
