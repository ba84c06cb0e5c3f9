"""Crawls among scattered furniture and falls on open floor, for each body, and checks each run.

python benchmarks/crawl_and_fall.py --seeds 0:12

The target is that every trial passes the check.
"""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

import ahmss
from ahmss_core.body import kinematics

BODIES = ("woman_p5", "default", "man_p95")
WAYS = ("forward", "back", "left", "right")
FURNITURE = ("table", "chair", "table", "crate")
RATE = 30
DESCENDING = 0.5  # m/s, from which the drop is timed


def played(objects: dict[str, Any], **person: Any) -> tuple[ahmss.Run, list[str]]:
    """Return a run, and its refusals and broken limits in words."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "scene.yaml"
        path.write_text(json.dumps({"format": 1, "humans": {"ann": person}, "objects": objects}))
        run = ahmss.run(path, rate=RATE)
    report = ahmss.check(run)
    broken = [f"{each.name} {each.value:.1f} at {each.time:.1f} s: {each.detail}" for each in report.broken]
    return run, [each.reason for each in report.failures] + broken


def crawl(seed: int) -> list[str]:
    """Crawl across four pieces of furniture to a spot, and from there to the first of them."""
    random = np.random.default_rng(seed)
    spots = random.permutation([(2.2, -0.9), (2.2, 0.9), (4.0, -0.9), (4.0, 0.9)]) + random.uniform(
        -0.15, 0.15, (4, 2)
    )
    objects = {
        f"{kind}{number}": {"type": kind, "at": spot.tolist(), "heading": random.uniform(-180, 180)}
        for number, (kind, spot) in enumerate(zip(FURNITURE, spots, strict=True))
    }
    script = [f"crawl to=5.6,{random.uniform(-1.5, 1.5):.2f}", "crawl to=table0"]
    body, heading = BODIES[seed % len(BODIES)], random.uniform(-180, 180)
    return played(objects, at=[0, 0], heading=heading, body=body, posture="on_all_fours", script=script)[1]


def fall(body: str, way: str) -> str:
    run, faults = played({}, at=[0, 0], body=body, script=[f"fall way={way}"])
    joints = run.joints("ann")
    sinking = -RATE * np.diff(joints.point("pelvis")[:, 2])
    drop = (sinking.argmax() + 1 - (sinking > DESCENDING).argmax()) / RATE
    mass = kinematics.centre_of_mass(run.scene.humans["ann"].body, joints)[:, 2]
    pull = -(mass[4:] - 2 * mass[2:-2] + mass[:-4]).min() * (RATE / 2) ** 2
    length = np.linalg.norm(joints.positions[..., :2], axis=-1).max()
    hips = f"hips {sinking.max():.1f} m/s after {drop:.2f} s"
    return f"{hips}, at most {pull:.1f} m/s2 down, {length:.2f} m long {faults}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", default="0:12")
    for seed in range(*map(int, parser.parse_args().seeds.split(":"))):
        print(f"crawl {seed}: {crawl(seed) or 'ok'}", flush=True)
    for body in BODIES:
        for way in WAYS:
            print(f"fall {way}, {body}: {fall(body, way)}", flush=True)


if __name__ == "__main__":
    main()
