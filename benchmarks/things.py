"""Has generated things picked up and put down, with the trait `portable` and a mass and nothing else.

    python benchmarks/things.py --seeds 1000:1099

A trial passes if both actions are done, the run passes `ahmss check`, and the fingers hold in every
frame in which the thing is carried. A finger's gap is that of its capsules from the exact shape. No finger
or palm may be more than 5 mm inside. One hand holds if its thumb and another finger are within 5 mm, on
sides that face apart. Two hands hold if a finger of each is within 5 mm, but for one that is changing grip.
"""

import argparse
import json
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any, NamedTuple

import numpy as np
from rooms import seed_range
from thing_shapes import KINDS, MadeThing, made_thing

import ahmss
from ahmss_core.body import kinematics
from ahmss_core.math import rotations
from ahmss_core.runs.recording import Recording
from ahmss_core.skeleton import FINGERS, SIDES

BODIES = ("woman_p5", "woman_p50", "default", "man_p50", "woman_p95", "man_p95")
HEIGHTS = (0.45, 0.72, 0.75, 0.75, 0.9, 0.92)  # metres: a coffee table, tables and counters
NEAR = 0.005  # metres, outside or inside
ALONG_A_BONE = np.linspace(0.0, 1.0, 9)
NUDGES = np.eye(3) * 1e-4  # metres, for the surface's normal
RATE = 60


class Fingers(NamedTuple):
    """Holds the worst of all the frames in which a thing is carried. Lengths are in metres."""

    gap: float
    """The thumb and an opposing finger, or else a finger of each hand, are this far from the surface."""
    depth: float
    touching: float
    """This is the mean number of a hand's five that are within 5 mm."""


class Trial(NamedTuple):
    """Says what went wrong, if anything, and how many seconds of CPU it took to load and to play."""

    thing: str
    hold: str
    miss: str
    fingers: Fingers | None
    loading: float
    playing: float


def scenario(seed: int, thing: MadeThing, folder: Path) -> dict[str, Any]:
    """Return a room with the thing at any heading near the edge of a table, and another to put it on."""
    random = np.random.default_rng([seed, 2])
    reach = float(np.hypot(*thing.size[:2])) / 2
    heading = np.radians(random.uniform(0, 360))
    from_edge = abs(thing.size[:2] @ np.abs([np.cos(heading), np.sin(heading)])) / 2 + random.uniform(
        0.02, 0.15
    )
    spot = [round(min(from_edge, 0.4) - 0.4, 3), round(random.uniform(-1, 1) * max(0.6 - reach, 0.0), 3)]
    first, second = random.choice(HEIGHTS, 2).tolist()
    return {
        "format": 1,
        "types": {"thing": {"shapes": thing.shapes(folder), "mass": thing.mass, "traits": ["portable"]}},
        "objects": {
            "wall": {"type": "wall", "from": [0.48, -2], "to": [0.48, 2]},
            "first": {"type": "table", "at": [0, 0], "size": [0.8, 1.4, first]},
            "second": {"type": "table", "at": [-2.2, 1.6], "heading": 90, "size": [0.8, 1.2, second]},
            "thing": {
                "type": "thing",
                "rests_on": "first",
                "at": spot,
                "heading": round(np.degrees(heading) - thing.yaw),
            },
        },
        "humans": {
            "ann": {
                "body": str(random.choice(BODIES)),
                "at": [-1.6, round(random.uniform(-1, 0.3), 2)],
                "script": ["pick_up thing", "put_down thing onto=second"],
            }
        },
    }


def measure_fingers(run: Recording, thing: MadeThing, id: str = "thing", human: str = "ann") -> Fingers:
    """Measure a person's hands against a thing's exact shape, in every frame in which they carry it."""
    body, gap, depth, touching = run.scene.humans[human].body, 0.0, 0.0, []
    capsules = {each.name: each for each in body.capsules}
    for side in SIDES:
        frames = [
            each for each in run.frames if (hold := each.people[human].holds.get(side)) and hold.object == id
        ]
        if not frames:
            continue
        joints = kinematics.forward(body, np.array([each.people[human].posture for each in frames]))
        at, turns = (
            np.array(each)[:, None] for each in zip(*(each.pose(id) for each in frames), strict=True)
        )
        names = [f"{finger}{bone}" for finger in FINGERS for bone in (1, 2, 3)] + ["palm", "palm_edge"]
        own = [capsules[f"{side}_{name}"] for name in names]
        starts, ends = (np.stack([joints.point(c.joint, c[end]) for c in own], axis=1) for end in (2, 3))
        points = starts[:, :, None] + (ends - starts)[:, :, None] * ALONG_A_BONE[:, None]
        points = rotations.rotate(rotations.conjugate(turns[:, None]), points - at[:, None])
        gaps = thing.distance(points) - np.array([each.radius for each in own])[:, None]
        depth = max(depth, -gaps.min())
        gaps[:, 0] = np.inf  # the thumb's first bone is within the hand
        gaps, points = (
            gaps[:, :-2].reshape(len(frames), len(FINGERS), -1),
            points[:, :-2].reshape(len(frames), -1, 3),
        )
        touching += (gaps.min(axis=2) < NEAR).sum(axis=1).tolist()
        if any(each.apart for each in run.scene.things[id].grips[frames[0].people[human].holds[side].grip]):
            gap = max(gap, gaps[:, 1:].min(axis=(1, 2)).max())
            continue
        normals = thing.distance(points[:, :, None] + NUDGES) - thing.distance(points)[..., None]
        normals = normals.reshape(*gaps.shape, 3)
        thumbs = normals[np.arange(len(frames)), 0, gaps[:, 0].argmin(axis=1)]
        opposes = np.einsum("nfsi,ni->nfs", normals[:, 1:], thumbs) < 0.0
        gap = max(
            gap, gaps[:, 0].min(axis=1).max(), np.where(opposes, gaps[:, 1:], np.inf).min(axis=(1, 2)).max()
        )
    return Fingers(float(gap), float(depth), float(np.mean(touching)))


def play(seed: int) -> Trial:
    thing = made_thing(seed)
    size = " x ".join(f"{each * 100:.0f}" for each in thing.size)
    words = f"{thing.name} ({'mesh' if thing.is_mesh else 'primitives'}, {size} cm, {thing.mass:g} kg)"
    with TemporaryDirectory() as folder:
        file = Path(folder, "thing.yaml")
        file.write_text(json.dumps(scenario(seed, thing, Path(folder))), encoding="utf-8")
        started = process_time()
        try:
            loaded = ahmss.load(file)
        except ahmss.InputError as error:
            return Trial(words, "none", error.problem, None, process_time() - started, 0.0)
        loading = process_time() - started
        run = ahmss.run(loaded, rate=RATE)
        playing = process_time() - started - loading
    (grips,) = run.scene.things["thing"].grips.values()
    hold = "two hands" if grips[0].apart else " and ".join(sorted({each.style for each in grips}))
    if undone := [f"{each.command}: {each.reason}" for each in run.actions if each.status != "done"]:
        return Trial(words, hold, undone[0], None, loading, playing)
    misses = [
        f"{each.name} is {each.value:.1f} {each.unit} at {each.time or 0:.1f} s: {each.detail}"
        for each in ahmss.check(run).broken
    ]
    fingers = measure_fingers(run, thing)
    misses += [f"a finger that holds is {fingers.gap * 1000:.1f} mm off"] * (fingers.gap > NEAR)
    misses += [f"the hand is {fingers.depth * 1000:.1f} mm inside"] * (fingers.depth > NEAR)
    return Trial(words, hold, "; ".join(misses), fingers, loading, playing)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kinds", nargs="*", help=f"some of {', '.join(KINDS)}; by default, all")
    parser.add_argument(
        "--seeds", type=seed_range, default="0:99", metavar="FIRST:LAST", help="both included"
    )
    parser.add_argument("--jobs", type=int, default=1, help="trials to play at once")
    options = parser.parse_args(arguments)

    seeds = [each for each in options.seeds if KINDS[each % len(KINDS)] in (options.kinds or KINDS)]
    trials = []
    with ProcessPoolExecutor(options.jobs) as pool:
        for seed, trial in zip(seeds, pool.map(play, seeds), strict=True):
            trials.append(trial)
            if trial.miss:
                print(f"{seed}: {trial.thing}, {trial.hold}: {trial.miss}", flush=True)
    print(f"{sum(not each.miss for each in trials)} of {len(trials)} objects pass.")
    print("Held by:", ", ".join(f"{hold} {count}" for hold, count in Counter(t.hold for t in trials).items()))
    if measured := [each.fingers for each in trials if each.fingers]:
        gaps, depths, touching = np.transpose(measured) * np.array([[1000], [1000], [1]])
        for name, values in (("gap of a finger that holds", gaps), ("depth of a hand", depths)):
            print(f"Worst {name} in a trial: median {np.median(values):.1f} mm, most {values.max():.1f} mm.")
        print(f"Of a hand's five fingers, {touching.mean():.1f} are within 5 mm on average.")
    for name, seconds in (("load", [t.loading for t in trials]), ("play", [t.playing for t in trials])):
        print(f"CPU to {name}: median {np.median(seconds):.2f} s, most {max(seconds):.2f} s.")


if __name__ == "__main__":
    main()
