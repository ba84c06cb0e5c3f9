"""How far is a real pose estimator from our labels, on varied pictures of the gallery?

python benchmarks/pose_estimator.py [--pictures 200] [--seed 0] [--out FOLDER] [--cache FOLDER] [--json]

The estimator is mediapipe's, which the first run installs in an environment of its own. With --out, the
data set is kept there and used again, and worst.png beside it shows the pictures with the lowest OKS.

OKS is COCO's, with the area of the visible mask. There is no target. This shows whether a model that was
trained elsewhere reads our pictures; none has been trained on them. Our hips and ankles are joint centres and
our ears are the drawn ears, which mediapipe places up to 4 cm away, so expect such a difference when mixing
data sets.
"""

import argparse
import json
import os
import subprocess
import sys
import venv
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from keypoint_errors import Case, figures_of, table_of, worst_cases

import ahmss
from ahmss.labels.keypoints import KEYPOINTS

MEDIAPIPE = "mediapipe==0.10.14"  # later wheels have no model inside
PICTURE_RATE = 0.4  # a second
PICTURES_A_RUN = 8  # of the gallery's 8 s, by its two cameras
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ahmss"


def estimator_python(cache: Path) -> Path:
    """Return the Python of mediapipe's environment, which is made if it is not whole."""
    folder = cache / MEDIAPIPE.replace("==", "-")
    python, mark = folder / "bin/python", folder / "installed"
    if not mark.exists():
        venv.create(folder, with_pip=True, symlinks=True)
        install = [
            python,
            "-m",
            "pip",
            "install",
            "--quiet",
            "--no-compile",
            "--only-binary",
            ":all:",
            MEDIAPIPE,
        ]
        if subprocess.run(install, stdout=sys.stderr, env=_own_environment(), check=False).returncode:
            sys.exit(f"{MEDIAPIPE} could not be installed. It has wheels for Python 3.9 to 3.12")
        mark.touch()
    return python


def _own_environment() -> dict[str, str]:
    """Return the variables without PYTHONPATH, by which a sourced ROS would bring in its own numpy."""
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def estimate(python: Path, pictures: list[Path]) -> list[list[list[float]] | None]:
    request = json.dumps({"pictures": list(map(str, pictures)), "keypoints": KEYPOINTS})
    command = [python, Path(__file__).with_name("mediapipe_pose.py")]
    ran = subprocess.run(
        command, input=request, capture_output=True, text=True, env=_own_environment(), check=False
    )
    if ran.returncode:
        sys.exit(f"mediapipe failed:\n{ran.stderr}")
    return json.loads(ran.stdout)


def cases_of(folder: Path, images: list[dict[str, Any]], coco: dict[str, Any], python: Path) -> list[Case]:
    """Return a case for each picture that shows the person."""
    people = {each["image_id"]: each for each in coco["annotations"] if each["num_keypoints"]}
    shown = [image for image in images if image["id"] in people]
    cases = []
    for image, found in zip(
        shown, estimate(python, [folder / each["file_name"] for each in shown]), strict=True
    ):
        person = people[image["id"]]
        frame = json.loads((folder / image["frames_file"]).read_bytes().splitlines()[image["frame"]])
        camera = frame["cameras"][image["camera"]]
        cases.append(
            Case(
                picture=folder / image["file_name"],
                labels=np.reshape(person["keypoints"], (-1, 3)),
                # mediapipe measures from the picture's corner, and we from the middle of that pixel.
                estimate=np.multiply(found, (image["width"], image["height"])) - 0.5 if found else None,
                box=person["bbox"],
                area=person["area"],
                projection=np.array(camera["K"]) @ np.array(camera["T_camera_world"])[:3],
                points=np.array(frame["people"][person["instance"]]["keypoints"]),
                posture=frame["people"][person["instance"]]["posture"],
            )
        )
    return cases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pictures", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--out", type=Path)
    parser.add_argument("--cache", type=Path, default=CACHE)
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    python = estimator_python(arguments.cache)
    seeds = range(arguments.seed, arguments.seed + ceil(arguments.pictures / PICTURES_A_RUN))
    with TemporaryDirectory() as scratch:
        out = arguments.out or Path(scratch)
        folder = out / "set"
        manifest = ahmss.generate(
            "gallery",
            folder,
            len(seeds),
            seed=seeds[0],
            formats=["coco"],
            rate=2,
            picture_rate=PICTURE_RATE,
            workers=arguments.workers,
        )
        runs = [run for run in manifest.runs if run.seed in seeds]
        coco, starts = (
            json.loads((folder / "coco.json").read_bytes()),
            tuple(f"{run.folder}/" for run in runs),
        )
        images = [each for each in coco["images"] if each["file_name"].startswith(starts)][
            : arguments.pictures
        ]
        cases = cases_of(folder, images, coco, python)
        if arguments.out:
            worst_cases(cases).save(out / "worst.png")
    found = {"failed_runs": sum(run.status != "done" for run in runs), "pictures": len(images)} | figures_of(
        cases
    )
    print(json.dumps(found) if arguments.json else table_of(found))


if __name__ == "__main__":
    main()
