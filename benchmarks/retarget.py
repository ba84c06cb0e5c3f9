"""Imports every BVH and AMC file under a folder, and measures how well our body follows each.

A limb's error is the mean angle between its bone in the file and on our body. Slide is the mean speed of
a heel or ball while it is on the floor.

It fails if a file is refused, or if any limb is more than 5 degrees off.
"""

import argparse
import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ahmss.paths import stock_body
from ahmss_core.body import kinematics
from ahmss_core.body.model import Body
from ahmss_core.body.motion import Motion
from ahmss_core.errors import InputError
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import SIDES
from ahmss_motions.capture import Imported, ImportOptions, import_capture, read_take, survey
from ahmss_motions.contacts import treads

BONES = {
    f"{side}_{bone}": (f"{side}_{start}", f"{side}_{end}")
    for side in SIDES
    for bone, start, end in (
        ("thigh", "hip", "knee"),
        ("shank", "knee", "ankle"),
        ("upper_arm", "shoulder", "elbow"),
        ("forearm", "elbow", "wrist"),
    )
}
LIMIT_DEGREES = 5.0
TOUCHING = 0.005  # metres


def capture_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in (".bvh", ".amc"))


def direction_errors(motion: Motion, source: Mapping[str, Array]) -> dict[str, float]:
    """Degrees by bone. `source` has positions (frame, 3) by our joints' names, along our axes."""
    ours = kinematics.forward(stock_body(motion.stature), motion.postures, fingers=False)
    errors = {}
    for bone, (start, end) in BONES.items():
        lines = (
            rotations.unit(ours.point(end) - ours.point(start)),
            rotations.unit(source[end] - source[start]),
        )
        errors[bone] = float(np.degrees(np.arccos(np.clip(np.multiply(*lines).sum(axis=1), -1, 1))).mean())
    return errors


def sole_slide(body: Body, postures: Array, rate: float) -> float:
    """Centimetres a second."""
    points = treads(body, kinematics.forward(body, postures, fingers=False))
    touching = np.maximum(points[1:, ..., 2], points[:-1, ..., 2]) <= TOUCHING
    speeds = np.linalg.norm(np.diff(points[..., :2], axis=0), axis=-1) * rate
    return 100 * float(speeds[touching].sum() / max(touching.sum(), 1))


def source_points(path: Path, imported: Imported) -> dict[str, Array]:
    take = survey.upright(read_take(path), imported.report["up"], 1.0)
    points = (survey.unmirrored(take) if "axes" in imported.report else take).positions[imported.frames]
    found = {}
    for start, end in BONES.values():
        found[start] = points[:, first := take.names.index(imported.joints[start])]
        name = imported.joints[end].replace("End Site", "")
        found[end] = points[:, next(joint for joint in take.below(first) if take.names[joint] == name)]
    return found


def measure_file(path: Path) -> dict[str, float]:
    imported = import_capture(path, stock_body, ImportOptions())
    motion = imported.motion
    errors = list(direction_errors(motion, source_points(path, imported)).values())
    return {
        "mean_limb_degrees": float(np.mean(errors)),
        "worst_limb_degrees": max(errors),
        "slide_cm_per_s": sole_slide(stock_body(motion.stature), motion.postures, motion.rate),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args()
    files, refused = {}, []
    for path in capture_files(options.folder):
        try:
            files[str(path.relative_to(options.folder))] = measure_file(path)
        except InputError as error:
            refused.append(str(error))
    if not files:
        parser.error("\n".join([f"no BVH or AMC file under {options.folder} imports", *refused]))
    figures = {}
    for figure in next(iter(files.values())):
        worst, name = max((each[figure], name) for name, each in files.items())
        mean = float(np.mean([each[figure] for each in files.values()]))
        figures[figure] = {"mean": mean, "worst": worst, "file": name}
    if options.json:
        print(json.dumps({"figures": figures, "files": files, "refused": refused}, indent=2))
    else:
        print(f"{len(files)} files imported, {len(refused)} refused", *refused, sep="\n")
        print(f"{'':20} mean  worst")
        for figure, each in figures.items():
            print("{:19} {mean:5.2f} {worst:6.2f}  {file}".format(figure, **each))
    if refused or figures["worst_limb_degrees"]["worst"] > LIMIT_DEGREES:
        raise SystemExit(f"Every file must import, with every limb within {LIMIT_DEGREES:g} degrees")


if __name__ == "__main__":
    main()
