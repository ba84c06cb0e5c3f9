"""How captured walkers differ from our average walk, and how percentile bodies and seeded people do the room.

python benchmarks/manners.py [--capture CMU_FOLDER] [--bodies] [--seeds N] [--json]

A seed draws each trait of a walk from a narrower range than the captured walkers have. The target is that
every body and seed passes the check.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import numpy as np
from capture import Markers, hips, markers_of, read_markers, straight_strides
from fit_gait import BODY, WALKS, straight_walk

import ahmss
from ahmss.paths import CONFIG
from ahmss_algorithms.locomotion.style import GaitStyle


def traits(markers: Markers, rate: float) -> tuple[float, dict[str, float]]:
    """The speed in m/s at our leg's length, and what a manner varies."""
    strides = straight_strides(markers, rate)
    speed = float(np.mean([each for each, _ in strides]))
    curves = {key: np.mean([each[key] for _, each in strides], axis=0) for key in strides[0][1]}
    middle, heading = hips(markers)
    x, y, z = ((markers["left_shoulder"] + markers["right_shoulder"]) / 2 - middle).T
    return speed * BODY.leg, {
        "stride": speed * (curves["seconds"][0] / 2) ** 2,
        "arm_swing": np.ptp(curves["arm"]),
        "lean": np.median(np.degrees(np.arctan2(x * np.cos(heading) + y * np.sin(heading), z))),
        "elbow_bend": curves["elbow"].mean(),
    }


def captured_ranges(folder: Path) -> dict[str, list[float]]:
    """The least and the most among walkers, each against our walk at their speed. Angles are degrees."""
    walks = defaultdict(list)
    for name in WALKS.split():
        speed, theirs = traits(*read_markers(folder / f"{name}.bvh"))
        _, ours = traits(markers_of(straight_walk(GaitStyle(), speed)), 60.0)
        ratios = {key: theirs[key] / ours[key] for key in ("stride", "arm_swing")}
        angles = {"lean": theirs["lean"], "elbow_bend": theirs["elbow_bend"] - ours["elbow_bend"]}
        walks[name.partition("_")[0]].append({"pace": speed / 1.3} | ratios | angles)
    keys = next(iter(walks.values()))[0]
    means = {key: np.array([np.mean([walk[key] for walk in own]) for own in walks.values()]) for key in keys}
    means["lean"] -= means["lean"].mean()  # a rig's shoulders are not where ours are
    return {key: np.round([each.min(), each.max()], 2).tolist() for key, each in means.items()}


def misses(seed: int | None = None, body: str = "default") -> list[str]:
    overrides = [f"humans.instructor.body={body}", "humans.instructor.height=null"]
    report = ahmss.check(ahmss.load("room", seed, overrides))
    return [*map(str, report.broken), *(each.reason for each in report.failures)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--capture", type=Path)
    parser.add_argument("--bodies", action="store_true")
    parser.add_argument("--seeds", type=int, default=0)
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    found: dict[str, object] = {**captured_ranges(arguments.capture)} if arguments.capture else {}
    for path in sorted((CONFIG / "humans").glob("*_p*.yaml")) if arguments.bodies else ():
        found[f"misses of {path.stem}"] = misses(body=path.stem)
    found |= {f"misses of seed {seed}": misses(seed) for seed in range(arguments.seeds)}
    print(json.dumps(found) if arguments.json else "\n".join(f"{key}: {each}" for key, each in found.items()))


if __name__ == "__main__":
    main()
