"""Has people take a full cup from a table as they walk by, and measures how far they bend and slow down.

    python benchmarks/passing.py [--seeds 0:39] [--tables 0.72:0.9] [--body default] [--each]

A seed picks the table's height, the cup's place, the side, the speed and, unless one is named, the body.

The target is that nobody stops, and that every run passes the check.
"""

import argparse
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import yaml
from rooms import seed_range

import ahmss
from ahmss_core.math.arrays import Array
from ahmss_core.runs.recording import Recording
from ahmss_core.skeleton import SIDES

BODIES: dict[str, dict[str, Any]] = {
    **{name: {"body": name} for name in ("woman_p5", "woman_p50", "default", "man_p50", "man_p95")},
    "short": {"height": 1.35},
    "tall": {"height": 2.05},
    "stout": {"mass": 120},
}
TABLE_DEPTH, TABLE_LENGTH = 0.8, 1.2  # metres
CUP_FROM_EDGE = 0.06, 0.2  # metres
SPEEDS = 0.8, 1.6  # m/s
STOPPED = 0.2  # m/s of the pelvis


class Pass(NamedTuple):
    """Holds the worst of each figure from the start of the reach to the end of the lift."""

    lean: float
    """The line from the hips to the shoulders is this many degrees from vertical, in any direction."""
    pelvis_drop: float
    """The pelvis is this many metres lower than at the start."""
    least_speed: float
    faults: list[str]

    @property
    def stops(self) -> bool:
        return self.least_speed < STOPPED


def scenario(
    body: str, table: float, from_edge: float, along: float, side: int, speed: float
) -> dict[str, Any]:
    """Return a walk along x, with a table to its left (`side` 1) or right (-1)."""
    edge = 0.35
    person = BODIES[body] | {
        "at": [-2.5, 0],
        "script": [f"pick_up cup while walk to=2.5,0 speed={speed:.2f}"],
    }
    size, middle = [TABLE_LENGTH, TABLE_DEPTH, table], [0, side * (edge + TABLE_DEPTH / 2)]
    cup = {
        "type": "cup",
        "rests_on": "table",
        "at": [along, side * (edge + from_edge)],
        "state": {"level": 1},
    }
    objects = {"table": {"type": "table", "at": middle, "size": size}, "cup": cup}
    return {"format": 1, "humans": {"person": person}, "objects": objects}


def measure(run: Recording, human: str) -> Pass:
    """Return the figures of the first `pick_up` in a run."""
    report, joints = ahmss.check(run), run.joints(human)
    faults = [each.reason for each in report.failures] + [each.name for each in report.broken]
    action = next(each for each in run.actions if each.action == "pick_up")
    rows = (run.times >= action.start) & (run.times <= action.end)

    def middle(joint: str) -> Array:
        return np.mean([joints.point(f"{side}_{joint}") for side in SIDES], axis=0)

    hips = middle("hip")
    trunk = (middle("shoulder") - hips)[rows]
    lean = np.degrees(np.arctan2(np.hypot(trunk[:, 0], trunk[:, 1]), trunk[:, 2]))
    speeds = np.linalg.norm(np.gradient(hips[:, :2], run.times, axis=0), axis=1)
    return Pass(lean.max(), hips[0, 2] - hips[rows, 2].min(), speeds[rows].min(), faults)


def played(described: dict[str, Any]) -> Recording:
    with TemporaryDirectory() as folder:
        path = Path(folder, "passing.yaml")
        path.write_text(yaml.safe_dump(described), encoding="utf-8")
        return ahmss.run(path)


def drawn(
    seed: int, tables: tuple[float, float], body: str | None
) -> tuple[str, float, float, float, int, float]:
    """Return the arguments of `scenario` for a seed."""
    random = Random(seed)
    anyone, side = random.choice(list(BODIES)), random.choice((-1, 1))
    table, from_edge, along, speed = (
        round(random.uniform(*ends), 3) for ends in (tables, CUP_FROM_EDGE, (-0.5, 0.5), SPEEDS)
    )
    return body or anyone, table, from_edge, along, side, speed


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=seed_range, default="0:39", metavar="FIRST:LAST")
    parser.add_argument("--tables", default="0.65:0.95", metavar="LOW:HIGH", help="heights in metres")
    parser.add_argument("--body", choices=BODIES)
    parser.add_argument("--each", action="store_true", help="print every pass")
    options = parser.parse_args(arguments)
    low, high = map(float, options.tables.split(":"))

    passes = []
    for seed in options.seeds:
        case = drawn(seed, (low, high), options.body)
        passes.append(found := measure(played(scenario(*case)), "person"))
        if options.each or found.stops or found.faults:
            figures = f"{found.lean:.0f} deg, {100 * found.pelvis_drop:.0f} cm, {found.least_speed:.2f} m/s"
            print(f"seed {seed} {case}: {figures}", *found.faults)
    for name, values in (
        ("lean, deg", [each.lean for each in passes]),
        ("pelvis drop, cm", [100 * each.pelvis_drop for each in passes]),
    ):
        print(f"{name}: median {np.median(values):.1f}, most {max(values):.1f}")
    stops, faulty = sum(each.stops for each in passes), sum(bool(each.faults) for each in passes)
    print(f"Of {len(passes)} people, {stops} stop, and {faulty} fail the check.")


if __name__ == "__main__":
    main()
