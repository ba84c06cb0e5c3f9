"""Random commands among furniture that stands too close. Actions may fail, but not go through anything.

python benchmarks/cramped_rooms.py [--seeds FIRST:LAST] [--show SEED]

A refusal is no miss. The target is that in every room nothing goes deeper into anything than the check
allows.
"""

import argparse
import random
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

import ahmss

BODIES = ("woman_p5", "woman_p50", "man_p50", "man_p95")
FIXED = ("table", "chair", "stool", "drawer", "cabinet", "shelf", "cart")
DEPTHS = ("body_into_object", "body_into_floor", "body_into_person", "thing_into_anything", "grip_distance")
HALF_WIDTH = 2.2  # metres
COMMANDS_EACH = 8


def commands(chance, others):
    def spot():
        return f"{chance.uniform(-2, 2):.2f},{chance.uniform(-2, 2):.2f}"

    return [
        *(f"{way} {thing}" for way in ("open", "close") for thing in ("drawer", "cabinet")),
        *(f"{action} {seat}" for action in ("sit", "sit", "stand_up") for seat in ("chair", "stool")),
        *("pick_up cup", "pick_up crate", "drink cup", f"push cart to={spot()}", f"walk to={spot()}") * 2,
        *(
            f"put_down {thing} onto={top}"
            for thing in ("cup", "crate")
            for top in ("table", "cart", "shelf", "floor")
        ),
        *(f"{gesture} {chance.choice([spot(), *others])}" for gesture in ("wave", "point_at", "look_at")),
        *(f"hand_over cup to={other}" for other in others),
        f"point_at {spot()} while walk to={spot()}",
    ]


def draw_room(chance):
    def place(margin):
        at = [round(chance.uniform(margin - HALF_WIDTH, HALF_WIDTH - margin), 2) for _ in "xy"]
        return {"at": at, "heading": chance.randrange(0, 360, 15)}

    corners = [[x * HALF_WIDTH, y * HALF_WIDTH] for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1))]
    objects = {f"wall{n}": {"type": "wall", "from": corners[n], "to": corners[n + 1]} for n in range(4)}
    objects |= {kind: {"type": kind} | place(0.4) for kind in (*FIXED, "crate")}
    objects["cup"] = {
        "type": "cup",
        "rests_on": chance.choice(["table", "cart", "drawer"]),
        "state": {"level": 1},
    }
    names, humans = ["ann", "bob"][: chance.choice([1, 2])], {}
    for name, seat in zip(names, ("chair", "stool"), strict=False):
        options = commands(chance, [each for each in names if each != name])
        script = [{"do": each, "on_fail": "skip"} for each in chance.sample(options, COMMANDS_EACH)]
        start = {"seated_on": seat} if chance.random() < 0.3 else place(0.4)
        humans[name] = start | {"body": chance.choice(BODIES), "script": script}
    return {"format": 1, "duration": 60, "humans": humans, "objects": objects}


def possible_room(seed, path):
    """Draws until the room can exist, and leaves it in a file."""
    chance = random.Random(seed)
    while True:
        path.write_text(yaml.safe_dump(draw_room(chance), sort_keys=False, default_flow_style=None))
        try:
            return ahmss.load(path)
        except ahmss.InputError:
            continue


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", default="0:19")
    parser.add_argument("--show", type=int, help="print one room's scenario")
    given = parser.parse_args()
    first, last = map(int, given.seeds.split(":"))
    statuses, clean = Counter(), 0
    with TemporaryDirectory() as folder:
        path = Path(folder) / "room.yaml"
        if given.show is not None:
            possible_room(given.show, path)
            print(path.read_text())
            return
        for seed in range(first, last + 1):
            run = ahmss.run(possible_room(seed, path), rate=30)
            report = ahmss.check(run)
            misses = [str(each) for each in report.broken if each.name in DEPTHS]
            misses += [each.reason for each in report.failures]
            statuses.update(each.status for each in run.actions)
            clean += not misses
            for miss in misses:
                print(f"seed {seed}: {miss}", flush=True)
    print(f"In {clean} of {last + 1 - first} rooms nothing went through anything. Actions: {dict(statuses)}")
    sys.exit(clean <= last - first)


if __name__ == "__main__":
    main()
