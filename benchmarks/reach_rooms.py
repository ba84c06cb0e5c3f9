"""Do ordinary actions go better with reach tables? Plays the generated rooms in three ways.

python benchmarks/reach_rooms.py --seeds 1200:1259

The stock objects use no tables, since they cost time and have shown no clear gain here.
"""

import argparse
import shutil
from collections import Counter
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from unittest.mock import patch

import numpy as np
from rooms import misses_in, seed_range

import ahmss.api
from ahmss.paths import CONFIG
from ahmss.reach import Arms, TableSpec
from ahmss_algorithms.manipulation import stances
from ahmss_algorithms.postures.arm_fit import IMPOSSIBLE, ArmFit, fit_arm
from ahmss_algorithms.reach_tables.arm import MIRRORED_ANGLES, palm_in_wrist
from ahmss_algorithms.reach_tables.pruning import AT_EASE
from ahmss_core.body.model import Body
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import composed
from ahmss_core.skeleton import Side


def strain_by_table(body: Body, side: Side, wrists: Array, swivels: Array) -> ArmFit:
    """Return a fit with the table's cost as its strain. What the contact solve cannot hold stays out."""
    fit, arms = fit_arm(body, side, wrists, swivels), Arms(body, TableSpec(joints=7))
    angles = arms.look_up(side, composed(wrists, palm_in_wrist(body)))
    cost = AT_EASE.cost(angles * (MIRRORED_ANGLES if side == "right" else 1.0))
    return fit._replace(
        strain=np.where(fit.strain < IMPOSSIBLE, np.nan_to_num(cost, nan=IMPOSSIBLE), fit.strain)
    )


def config_with_tables(folder: Path) -> Path:
    """The stock objects, with `reach_table` wherever they have `keyframe`."""
    shutil.copytree(CONFIG, folder)
    for path in (folder / "objects").glob("*.yaml"):
        text = path.read_text(encoding="utf-8")
        path.write_text(text.replace("algorithm: keyframe", "algorithm: reach_table"), encoding="utf-8")
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=seed_range, default="1200:1259", metavar="FIRST:LAST")
    seeds = parser.parse_args().seeds
    with TemporaryDirectory() as folder:
        ways = {
            "as shipped": ExitStack,
            "tables choose hand and stance": partial(patch.object, stances, "fit_arm", strain_by_table),
            "reach_table for keyframe": partial(
                patch.object, ahmss.api, "CONFIG", config_with_tables(Path(folder, "config"))
            ),
        }
        for name, way in ways.items():
            with way():
                started, misses = process_time(), [misses_in(seed, Path(folder)) for seed in seeds]
            kinds = Counter(kind for found in misses for kind in {miss.kind for miss in found})
            seconds = (process_time() - started) / len(seeds)
            print(
                f"{name}: {misses.count([])} of {len(seeds)}, {seconds:.2f} s a room. {dict(kinds)}",
                flush=True,
            )


if __name__ == "__main__":
    main()
