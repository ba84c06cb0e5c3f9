"""Makes the shipped examples in config/examples. None of them is capture.

Those of the door are runs of our own planned `open`. Those of the gap are a straight walk of ours, with a
turn of the shoulders and a slowing that are key-framed here.
"""

import json
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import ahmss
from ahmss.learning import example_from_run, write_examples
from ahmss.paths import CONFIG
from ahmss_algorithms.coordination.examples import Example, rows_of
from ahmss_core.math.curves import interpolated, smoothstep
from ahmss_core.skeleton import HEADING, SLOT, SPINE

DOOR_ANGLES, DOOR_WIDTHS, SPEED = (-40, 0, 40), (0.8, 1.0, 1.2), 1.3
APPROACH = 3.0
# By width: degrees that the hips and the spine turn, and the share of the speed that is kept.
GAP_KEYS = {
    0.4: (30, 44, 0.5),
    0.5: (24, 42, 0.58),
    0.62: (12, 28, 0.75),
    0.76: (2, 8, 0.92),
    1.0: (0, 0, 1.0),
}
RATE = 30


def doorway(angle: float, width: float, script: str, hinge: str = "right", **person: float) -> dict:
    """A door in a wall along y, and someone who faces it from an angle to its axis."""
    at = -APPROACH * np.cos(np.radians(angle)), -APPROACH * np.sin(np.radians(angle))
    objects = {
        "wall": {"type": "wall", "from": [0, -6], "to": [0, 6]},
        "door": {"type": "door", "at": [0, 0], "width": width, "hinge": hinge},
    }
    return {
        "humans": {"walker": {"at": at, "heading": angle, "script": [script], **person}},
        "objects": objects,
    }


def loaded(scenario: dict, folder: Path) -> "ahmss.api.Scenario":
    (folder / "scene.yaml").write_text(json.dumps({"format": 1, **scenario}))
    return ahmss.load(folder / "scene.yaml", object_folders=[folder])


def door_examples(folder: Path) -> list[Example]:
    examples = []
    for angle, width in product(DOOR_ANGLES, DOOR_WIDTHS):
        script = f"open door hand=right while walk to={width + 3},0 speed={SPEED}"
        run = ahmss.run(loaded(doorway(angle, width, script), folder), rate=RATE)
        assert run.succeeded, run.actions
        examples.append(
            example_from_run(run, "door", f"our planned opening, {width} m wide, from {angle} degrees")
        )
    return examples


def gap_examples(folder: Path) -> list[Example]:
    run = ahmss.run(
        loaded({"humans": {"walker": {"at": [-4, 0], "script": ["walk to=4,0"]}}}, folder), rate=RATE
    )
    walk, examples = run.postures("walker"), []
    for width, (hips, spine, kept) in GAP_KEYS.items():
        within = smoothstep((1.25 - np.abs(walk[:, 0])) / 0.75)
        postures = walk.copy()
        postures[:, HEADING] += np.radians(hips) * within
        for joint, share in zip((*SPINE, "neck", "head"), (0.22, 0.38, 0.4, -0.45, -0.55), strict=True):
            postures[:, SLOT[joint].stop - 1] += (
                np.radians(spine if joint in SPINE else 0.85 * (hips + spine)) * share * within
            )
        times = np.cumsum(1.0 / (1.0 + (kept - 1.0) * within))
        postures = interpolated(np.arange(times[0], times[-1]), times, postures)
        world = loaded({"objects": {"gap": {"type": "gap", "at": [0, 0], "width": width}}}, folder).world
        rows = rows_of(
            run.scene.humans["walker"].body, postures, RATE, world, "gap", np.zeros(len(postures)), None
        )
        examples.append(
            Example(
                origin="key-framed", source=f"our walk with the shoulders turned, {width} m wide", rows=rows
            )
        )
    return examples


def main() -> None:
    with TemporaryDirectory() as folder:
        for name, make in (("door", door_examples), ("gap", gap_examples)):
            write_examples(make(Path(folder)), CONFIG / "examples" / f"{name}.yaml")


if __name__ == "__main__":
    main()
