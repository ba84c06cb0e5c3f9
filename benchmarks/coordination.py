"""Walks through doors at angles, speeds and widths that the examples do not have, and counts the good passes.

python benchmarks/coordination.py --seeds 0:99 --jobs 2

A pass is good if it passes the check, does not fall back on `open`, and never drops below 0.2 m/s. The
baseline is one fixed example in place of the regression. Our examples are much alike, so expect little
difference between the two.
"""

import argparse
import json
import shutil
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from make_examples import DOOR_ANGLES, DOOR_WIDTHS, SPEED, doorway, loaded
from rooms import seed_range

import ahmss
from ahmss.learning import write_examples
from ahmss.paths import CONFIG
from ahmss_algorithms.coordination.examples import Examples
from ahmss_core.formats.yaml_text.document import Document
from ahmss_core.runs.recording import Recording

STOPPED = 0.2  # m/s of the pelvis toward the far side, over a quarter of a second
WINDOW = 0.25


class Case(NamedTuple):
    angle: float
    speed: float
    width: float
    hinge: str
    height: float


class Outcome(NamedTuple):
    misses: list[str]
    slowest: float = 0.0


def case_of(seed: int, *, heights: bool = False) -> Case:
    random = np.random.default_rng(seed)

    def unseen(low: float, high: float, seen: tuple[float, ...], margin: float) -> float:
        values = random.uniform(low, high, 100).round(2)
        return float(next(each for each in values if np.abs(each - np.array(seen)).min() >= margin))

    angle, speed = unseen(-60, 60, DOOR_ANGLES, 5), unseen(0.9, 1.6, (SPEED,), 0.05)
    width, hinge = unseen(0.74, 1.26, DOOR_WIDTHS, 0.03), str(random.choice(["left", "right"]))
    return Case(angle, speed, width, hinge, round(random.uniform(1.55, 1.9), 2) if heights else 1.72)


def use_one_example(folder: Path) -> None:
    """Put a door in the folder that knows only the middle example, and takes a single row of it at a time."""
    shutil.copytree(CONFIG / "clips", folder / "clips")
    examples = Document.read(CONFIG / "examples" / "door.yaml").parse(Examples).examples
    write_examples([examples[len(examples) // 2]], folder / "one_example.yml")
    door = (CONFIG / "objects" / "door.yaml").read_text()
    door = door.replace("{include: ../examples/door.yaml}", "{include: one_example.yml}, neighbours: 1")
    (folder / "door.yaml").write_text(door.replace("../clips", "clips"))


def play(case: Case, *, one_example: bool = False) -> Recording:
    script = f"pass_through door to={case.width + 2.5},0 speed={case.speed}"
    with TemporaryDirectory() as folder:
        if one_example:
            use_one_example(Path(folder))
        return ahmss.run(
            loaded(doorway(case.angle, case.width, script, case.hinge, height=case.height), Path(folder))
        )


def judge(run: Recording) -> Outcome:
    """A pass that falls back on opening the door first, or that stops, is a miss too."""
    (action,), report = run.actions, ahmss.check(run)
    if report.failures:
        return Outcome([action.reason])
    if any(phase.implied for phase in action.phases):
        return Outcome(["opened the door first"])
    phases, frames = {phase.name: phase for phase in action.phases}, round(WINDOW * run.rate)
    during = (run.times >= phases["grasp"].start - WINDOW) & (run.times <= phases["release"].start + WINDOW)
    onward = run.postures(action.human)[during, 0]
    slowest = float((onward[frames:] - onward[:-frames]).min() / WINDOW)
    misses = [f"{each.name} {each.value:.1f} at {each.time} s, {each.detail}" for each in report.broken]
    return Outcome(misses + [f"slowed to {slowest:.2f} m/s"] * (slowest < STOPPED), slowest)


def outcome_of(case: Case, *, one_example: bool) -> Outcome:
    return judge(play(case, one_example=one_example))


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "--seeds", type=seed_range, default="0:99", metavar="FIRST:LAST", help="both included"
    )
    parser.add_argument("--heights", action="store_true", help="vary the person too, from 1.55 to 1.90 m")
    parser.add_argument("--jobs", type=int, default=1, help="passes to play at once")
    parser.add_argument("--json", action="store_true", help="print one JSON object instead")
    options = parser.parse_args(arguments)

    cases, figures = [case_of(seed, heights=options.heights) for seed in options.seeds], {}
    with ProcessPoolExecutor(options.jobs) as pool:
        for prefix, name in (("", "the regression"), ("fixed_example_", "one fixed example")):
            outcomes = list(pool.map(partial(outcome_of, one_example=bool(prefix)), cases))
            speeds = [each.slowest for each in outcomes if not each.misses]
            slowest = float(np.median(speeds)) if speeds else None
            figures |= {f"{prefix}success_rate": len(speeds) / len(cases), f"{prefix}slowest_m_s": slowest}
            if not options.json:
                for seed, case, outcome in zip(options.seeds, cases, outcomes, strict=True):
                    for miss in outcome.misses:
                        print(f"seed {seed}, {case}: {miss}")
                print(f"With {name}, {len(speeds)} of {len(cases)} passes are good.")
                print(f"They slow to {slowest or 0:.2f} m/s (median).", flush=True)
    if options.json:
        print(json.dumps({"passes": len(cases), **figures}, indent=2))


if __name__ == "__main__":
    main()
