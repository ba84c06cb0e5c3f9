"""How far the ball of a captured foot slides in half a second, to set `worst_sole_slide`'s threshold.

python benchmarks/capture_slide.py ../shared/mocap/cmu

The files are read as they are, with no retargeting or foot planting. The walks are those that the
folder's index.tsv lists with no glitches.
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from scipy.ndimage import minimum_filter1d

from ahmss.quality.feet import ON_FLOOR, SLIDE_SECONDS, recent_slides
from ahmss_motions.capture import read_take

CMU_UNIT = 0.056444  # metres
RATE = 60  # frames a second, as in the check
STRIDE_SECONDS = 2.0  # at most


def worst_slide(path: Path) -> float:
    """Return the clip's figure in cm/s."""
    take = read_take(path)
    joints = [take.names.index(f"{side}ToeBase") for side in ("Left", "Right")]
    # The first frame is an added T-pose, and y is up.
    balls = CMU_UNIT * take.positions[1 :: round(take.rate / RATE), joints][..., [2, 0, 1]]
    # A captured floor is not level, so it is taken to be the foot's lowest in the stride around.
    floor = minimum_filter1d(balls[..., 2], round(STRIDE_SECONDS * RATE), axis=0)
    slides = recent_slides(balls, balls[..., 2] - floor <= ON_FLOOR, np.arange(len(balls)) / RATE)
    return 100 * float(slides.max()) / SLIDE_SECONDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    with (folder / "index.tsv").open(encoding="utf-8", newline="") as index:
        clips = list(csv.DictReader(index, delimiter="\t"))
    walks = [folder / clip["file"] for clip in clips if clip["kind"].startswith("walk") and not clip["notes"]]
    quartiles = np.percentile([worst_slide(path) for path in walks], [0, 25, 50, 75, 100])
    print(f"The worst half second of each of {len(walks)} walks, in cm/s:")
    print("least {:.1f}, quartiles {:.1f}, {:.1f} and {:.1f}, most {:.1f}".format(*quartiles))


if __name__ == "__main__":
    main()
