"""The peaks of captured runs, which set the check's thresholds for a run.

python benchmarks/capture_run_limits.py ../shared

The folder holds mocap/ and more_mocap/. Each clip is scaled to a stature of about 1.72 m, and is not
smoothed. A threshold is the peak that nine clips in ten keep within.
"""

import argparse
from pathlib import Path

import numpy as np
from capture import Markers, clip_path, hips, read_markers
from marker_runs import is_down
from marker_track import LEG, RATE
from scipy.interpolate import CubicSpline

from ahmss.quality.feet import seconds_aloft
from ahmss.quality.posture import second_differences
from ahmss_core.body.motion_limits import ACCELERATING, FOOT_JOINTS, STEP
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import SIDES

CLIPS = (
    *("02_03", "09_01", "09_02", "09_03", "16_08", "16_35", "16_36", "16_41", "16_43", "16_45", "16_57"),
    *(f"127_{number:02}" for number in (4, 5, 6, 15, 16, 17, 19)),
    *(f"C{number:02}" for number in (1, 2, 3, 4, 5, 11, 12, 13, 14, 15, 16, 17, 22)),
)
MARGIN = 0.1  # seconds that are left out at each end
LIMBS = ("hip", "knee", "ankle"), ("shoulder", "elbow", "wrist")


def peaks(markers: Markers, rate: float) -> dict[str, float]:
    markers = markers | {"pelvis": hips(markers)[0]}
    times = np.arange(len(markers["head"])) / rate
    at = np.arange(MARGIN, times[-1] - MARGIN, 1 / RATE)

    def points(names: list[str]) -> Array:
        return LEG * np.stack([markers[name] for name in names], axis=1)

    found = {
        f"{part} acceleration, m/s2": second_differences(points(joints), times, at).max()
        for part, joints in ACCELERATING.items()
    }
    heights = CubicSpline(times, points(FOOT_JOINTS))(at)[..., 2]
    flying = ~is_down(heights)
    flying[0] = False
    found["flight, s"] = seconds_aloft(flying, at).max()
    limbs = np.array([points([f"{side}_{joint}" for joint in limb]) for side in SIDES for limb in LIMBS])
    upper, lower = np.moveaxis(np.diff(limbs, axis=2), 2, 0)
    bends = np.degrees(np.arctan2(np.linalg.norm(np.cross(upper, lower), axis=-1), (upper * lower).sum(-1)))
    bend = CubicSpline(times, bends.T)
    found["joint speed, deg/s"] = np.abs(bend(at) - bend(at - STEP)).max() / STEP
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("shared", type=Path)
    mocap = parser.parse_args().shared / "mocap"
    clips = [peaks(*read_markers(clip_path(mocap, clip))) for clip in CLIPS]
    print(f"{f'The peaks of {len(clips)} runs':30}{'least':>8}{'median':>8}{'9 in 10':>8}{'most':>8}")
    for name in clips[0]:
        figures = np.percentile([clip[name] for clip in clips], (0, 50, 90, 100))
        print(f"{name:30}" + "".join(f"{each:8.4g}" for each in figures))


if __name__ == "__main__":
    main()
