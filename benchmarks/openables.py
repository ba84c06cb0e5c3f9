"""Opens and shuts each part of generated furniture, or of a URDF, with `traits: [openable]` alone.

    python benchmarks/openables.py [--seed 0] [--count 27] [--kind NAME] [--urdf FILE] [--together]

A part passes if both actions are done, it has really opened and shut, and the run passes the check.
"""

import argparse
import json
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from math import cos, degrees, pi, sin
from pathlib import Path
from typing import Any

import numpy as np
from openable_furniture import KINDS, write_urdf

import ahmss
from ahmss_core.geometry.grasping.point_cloud import cloud_of
from ahmss_core.geometry.penetration import Capsules
from ahmss_core.math.rotations import rotate
from ahmss_core.runs.recording import Recording
from ahmss_core.skeleton import FINGERS

BODIES = ("woman_p5", "woman_p50", "man_p50", "man_p95")
LEAST_OPEN = {"hinge": np.radians(60), "slider": 0.2}  # radians and metres
URDF_LIFTS = (0.0, 0.1, 0.0, 0.75)  # metres: on the floor, on a plinth, and on a wall


def scenario(
    urdf: Path, rng: np.random.Generator, *, lift: float = 0.0, yaw: float = 0.0, is_doorway: bool = False
) -> dict[str, Any]:
    """Return a scenario with no script. The furniture faces x, and someone starts a few steps before it."""
    bearing = rng.uniform(-1.2, 1.2) + pi * (is_doorway and rng.random() < 0.5)
    away, heading = rng.uniform(1.4, 2.4), rng.uniform(0, 360)
    person = {
        "at": [away * cos(bearing), away * sin(bearing)],
        "heading": heading,
        "body": str(rng.choice(BODIES)),
    }
    place = {"attached_to": "floor", "offset": [0, 0, lift], "rpy": [0, 0, -degrees(yaw)]}
    objects = {"it": {"type": "it"} | (place if lift else {"at": [0, 0], "heading": -degrees(yaw)})}
    if is_doorway:
        objects["wall"] = {"type": "wall", "from": [0, -4], "to": [0, 4]}
    types = {"it": {"urdf": str(urdf), "traits": ["openable"]}}
    return {"format": 1, "types": types, "objects": objects, "humans": {"ann": person}}


def play(folder: Path, content: dict[str, Any], script: Sequence[str]) -> Recording:
    content["humans"]["ann"]["script"] = [{"do": each, "on_fail": "skip"} for each in script]
    (path := folder / "scene.yaml").write_text(json.dumps(content, indent=1))
    return ahmss.run(path, rate=60)


def faults_by_part(run: Recording) -> dict[str, list[str]]:
    """Return what went wrong with each part that a command names."""
    faults: dict[str, list[str]] = {}
    broken, parts = ahmss.check(run).broken, run.scene.things["it"].parts
    for record in run.actions:
        name = record.command.rpartition("=")[2]
        own, part = faults.setdefault(name, []), parts[name]
        values = run.values("it", part.state)
        travel = abs(part.travel(values[run.times <= record.end][-1]) - part.travel(values[0]))
        if record.status != "done":
            own.append(f"{record.action}: {record.reason}")
        elif travel < LEAST_OPEN[part.joint] if record.action == "open" else travel > 0.02:
            own.append(f"{record.action} left it at {travel:.2f}")
        during = (each for each in broken if record.start <= each.time <= record.end + 0.1)
        own += [f"{record.action}: {each.name} {each.value:.2f}, {each.detail}" for each in during]
    return faults


def finger_gaps(run: Recording) -> list[float]:
    """Return the metres between the fingers and what is drawn of the part, halfway through each move.

    That is for the second nearest finger, since it takes two to hold. A negative gap is a depth.
    """
    body, thing, gaps = run.scene.humans["ann"].body, run.scene.things["it"], []
    moves = (each for record in run.actions for each in record.phases if each.name in ("swing", "slide"))
    for world in (run.frames[round((each.start + each.end) / 2 * run.rate)] for each in moves):
        ((side, hold),) = world.people["ann"].holds.items()
        leaf = thing.parts[thing.grips[hold.grip][0].part].parent
        cloud, T_leaf_world = cloud_of(thing.contour(leaf).shapes), world.pose("it", leaf).inverse()
        (starts,), (ends,), radii = Capsules.in_frames([world], "ann")
        points = rotate(T_leaf_world.rotation, np.linspace(starts, ends, 5)) + T_leaf_world.position
        by_capsule = cloud.distance(points, 1.0).min(axis=0) - radii
        names = np.array([each.name for each in body.capsules])
        gaps.append(
            sorted(by_capsule[np.char.startswith(names, f"{side}_{each}")].min() for each in FINGERS)[1]
        )
    return gaps


def script_for(parts: Sequence[str], rng: np.random.Generator, *, together: bool) -> list[str]:
    """Return commands for the parts in a random order: each opened and shut, or all opened first."""
    opened, shut = (
        [f"{action} it part={each}" for each in rng.permutation(parts)] for action in ("open", "close")
    )
    return (
        opened + shut
        if together
        else [line for each in opened for line in (each, each.replace("open", "close", 1))]
    )


def trial(folder: Path, seed: int, kind: str, *, together: bool = False) -> Recording:
    """Play one piece of a kind of generated furniture, or the URDF at that path."""
    rng = np.random.default_rng(seed)
    if kind in KINDS:
        furniture = KINDS[kind](rng)
        yaw = 0.0 if furniture.is_doorway else float(rng.choice([0, pi / 2, pi, rng.uniform(-pi, pi)]))
        urdf, parts = write_urdf(furniture, rng, folder / f"{kind}{seed}.urdf", yaw), list(furniture.leaves)
        content = scenario(urdf, rng, lift=furniture.lift, yaw=yaw, is_doorway=furniture.is_doorway)
    else:
        content = scenario(Path(kind).absolute(), rng, lift=URDF_LIFTS[seed % len(URDF_LIFTS)])
        thing = play(folder, content, []).scene.things["it"]
        parts = [each.case.names[0] for each in thing.actions["open"].values() if each.case]
        if "attached_to" in (entry := content["objects"]["it"]) and "model_origin" not in thing.frames:
            entry["offset"][2] -= min(
                each.pose.position[2] - each.size[2] / 2 for each in thing.shapes if not each.part
            )
    return play(folder, content, script_for(parts, rng, together=together))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--seed", type=int, default=0, help="the first; each round of the kinds takes the next"
    )
    parser.add_argument("--count", type=int, default=3 * len(KINDS))
    parser.add_argument("--kind", action="append", choices=KINDS)
    parser.add_argument("--urdf", action="append", help="in place of generated furniture")
    parser.add_argument("--together", action="store_true", help="open all parts before shutting any")
    options = parser.parse_args()
    kinds, tried, passed = options.urdf or options.kind or list(KINDS), Counter[str](), Counter[str]()
    began, gaps = time.process_time(), list[float]()
    with tempfile.TemporaryDirectory() as folder:
        for number in range(options.count):
            seed, kind = options.seed + number // len(kinds), kinds[number % len(kinds)]
            run = trial(Path(folder), seed, kind, together=options.together)
            gaps += finger_gaps(run)
            for part, faults in faults_by_part(run).items():
                tried[kind] += 1
                passed[kind] += not faults
                for fault in faults:
                    print(f"{Path(kind).stem}, seed {seed}, {part}: {fault}", flush=True)
    for kind, count in tried.items():
        print(f"{Path(kind).stem:20} {passed[kind]} of {count}")
    print(
        "gap of the fingers, mm: least {:.0f}, median {:.0f}, greatest {:.0f}".format(
            *1000 * np.percentile(gaps, [0, 50, 100])
        )
    )
    print(f"{passed.total()} of {tried.total()} parts, in {time.process_time() - began:.0f} s of CPU")


if __name__ == "__main__":
    main()
