"""Three crowds that must all arrive, and generated rooms in which six people run errands.

python benchmarks/crowds.py --seeds 0:19

The target is that everyone arrives, every action is done, and each run passes the check.
"""

import argparse
import json
from math import cos, dist, pi, sin
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from make_examples import loaded
from rooms import seed_range

import ahmss

Spot = tuple[float, float]
Crowd = tuple[dict, list[tuple[Spot, Spot]]]
"""Objects, and each person's start and goal."""
PEOPLE = 6


def _wall(start: Spot, end: Spot) -> dict:
    return {"type": "wall", "from": start, "to": end}


def circle() -> Crowd:
    spots = [(4 * cos(2 * pi * number / 10), 4 * sin(2 * pi * number / 10)) for number in range(10)]
    return {}, [((x, y), (-x, -y)) for x, y in spots]


def narrow_gap() -> Crowd:
    walls = {"left": _wall((0, 0.55), (0, 40)), "right": _wall((0, -0.55), (0, -40))}
    return walls, [((-3, 0), (3, 0)), ((3, 0), (-3, 0))]


def one_door() -> Crowd:
    objects = {"wall": _wall((0, -40), (0, 40)), "door": {"type": "door", "at": [0, 0], "state": {"open": 1}}}
    spots = [(2 + 1.1 * (number // 5), 1.1 * (number % 5 - 2)) for number in range(20)]
    return objects, [((-x, y), (7.8 - x, y)) for x, y in spots]


def errands(seed: int) -> dict:
    """Two rooms of 5 by 8 m with a door between. Each person opens it, and then walks, waits or waves."""
    random = np.random.default_rng(seed)

    def spot() -> Spot:
        return round(random.choice([-1, 1]) * random.uniform(1.3, 4.4), 2), round(
            random.uniform(-3.4, 1.3), 2
        )

    def errand(number: int) -> str:
        walk = "walk to={},{} speed={:.1f}".format(*spot(), random.uniform(0.9, 1.4))
        others = [
            f"wait seconds={random.uniform(0, 3):.1f}",
            "walk to=table",
            f"wave p{(number + 1) % PEOPLE}",
        ]
        return str(random.choice([walk] * 4 + others))

    starts: list[Spot] = []
    while len(starts) < PEOPLE:
        starts += [each for each in [spot()] if all(dist(each, other) > 0.8 for other in starts)]
    lasts = [["pick_up cup", "hand_over cup to=p1"], ["sit chair"], ["sit other_chair"], [], [], []]
    humans = {
        f"p{number}": {
            "at": start,
            "heading": random.uniform(0, 360),
            "height": round(random.uniform(1.55, 1.9), 2),
            "script": ["open door", *(errand(number) for _ in range(3)), *lasts[number]],
        }
        for number, start in enumerate(starts)
    }
    corners = [(-5, -4), (5, -4), (5, 4), (-5, 4)]
    objects = {
        f"wall{number}": _wall(corners[number - 1], corner) for number, corner in enumerate(corners)
    } | {
        "middle": _wall((0, -4), (0, 4)),
        "door": {"type": "door", "at": [0, 0], "state": {"open": int(random.random() < 0.5)}},
        "table": {"type": "table", "at": [-3, 2.6]},
        "cup": {"type": "cup", "rests_on": "table"},
        "chair": {"type": "chair", "at": [4, 3], "heading": 180},
        "other_chair": {"type": "chair", "at": [4, 2.2], "heading": 180},
    }
    return {"humans": humans, "objects": objects}


def outcome(scenario: dict) -> dict:
    with TemporaryDirectory() as folder:
        run = ahmss.run(loaded(scenario, Path(folder)), rate=30)
    report = ahmss.check(run)
    return {
        "seconds": round(max(each.end for each in run.actions), 1),
        "failed": [f"{each.human}, {each.command}: {each.reason}" for each in report.failures],
        "broken": [
            f"{each.name} {each.value:.1f} at {each.time:.1f} s, {each.detail}" for each in report.broken
        ],
    }


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "--seeds", type=seed_range, default="0:19", metavar="FIRST:LAST", help="both included"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object instead")
    options = parser.parse_args(arguments)

    scenarios = {}
    for crowd in (circle, narrow_gap, one_door):
        objects, ways = crowd()
        humans = {
            f"p{n}": {"at": start, "script": ["walk to={:.3f},{:.3f}".format(*goal)]}
            for n, (start, goal) in enumerate(ways)
        }
        scenarios[crowd.__name__] = {"humans": humans, "objects": objects}
    scenarios |= {f"seed {seed}": errands(seed) for seed in options.seeds}
    outcomes = {}
    for name, scenario in scenarios.items():
        outcomes[name] = each = outcome(scenario)
        if not options.json:
            print(f"{name}: {each['seconds']} s", *each["failed"], *each["broken"], sep="\n    ", flush=True)
    rooms = [outcomes[f"seed {seed}"] for seed in options.seeds]
    done, clean = (
        sum(not each["failed"] for each in rooms),
        sum(not each["failed"] + each["broken"] for each in rooms),
    )
    summary = {"rooms": len(rooms), "all_done": done, "within_limits": clean, "outcomes": outcomes}
    print(
        json.dumps(summary, indent=2)
        if options.json
        else f"Of {len(rooms)} rooms, every action is done in {done}, and the check passes in {clean}."
    )


if __name__ == "__main__":
    main()
