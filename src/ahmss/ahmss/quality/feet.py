"""Feet that neither slide nor hover."""

import numpy as np

from ahmss.quality.gauge import Gauge, Mask
from ahmss.quality.tracks import Tracks
from ahmss_core.arrays import Array
from ahmss_core.scene import FLOOR
from ahmss_core.skeleton import SIDES

ON_FLOOR = 0.005  # metres
FOOT_JOINTS = [f"{side}_{joint}" for side in SIDES for joint in ("ankle", "foot")]
TREADS = [f"{side}_{point}" for side in SIDES for point in ("heel", "ball")]
SOLES = TREADS + [f"{side}_toe" for side in SIDES]


def _horizontal_speeds(points: Array, times: Array) -> Array:
    return np.linalg.norm(np.diff(points[..., :2], axis=0), axis=-1) / np.diff(times)[:, None]


def _read_mean(gauge: Gauge, human: str, speeds: Array, counted: Mask, names: list[str]) -> None:
    """The value is the mean of the speeds that count. The frame named is that of the fastest."""
    if counted.any():
        pair, point = divmod(int((speeds * counted).argmax()), len(names))
        detail = f"{names[point]} at {100 * speeds[pair, point]:.1f} cm/s"
        gauge.read(speeds[counted].mean(), pair + 1, human, detail)


def sole_slide(tracks: Tracks) -> list[Gauge]:
    gauge = Gauge("sole_slide", 1.0, "cm/s")
    for human in tracks.bodies:
        points = tracks.landmarks(human, TREADS)
        down = points[..., 2] <= ON_FLOOR
        _read_mean(gauge, human, _horizontal_speeds(points, tracks.times), down[1:] & down[:-1], TREADS)
    return [gauge]


def slowest_foot(tracks: Tracks) -> list[Gauge]:
    gauge = Gauge("slowest_foot", 3.5, "cm/s")
    for human in tracks.bodies:
        speeds = _horizontal_speeds(tracks.joint_positions(human, FOOT_JOINTS), tracks.times)
        _read_mean(
            gauge, human, speeds, np.eye(len(FOOT_JOINTS), dtype=bool)[speeds.argmin(axis=1)], FOOT_JOINTS
        )
    return [gauge]


def hover(tracks: Tracks) -> list[Gauge]:
    gauge = Gauge("sole_to_floor", 5.0, "mm")
    details = [f"{point} {way} the floor" for way in ("above", "below") for point in SOLES]
    for human in tracks.bodies:
        standing = np.flatnonzero([support == FLOOR for support in tracks.supports(human)])
        heights = tracks.landmarks(human, SOLES)[standing, :, 2]
        lowest = heights * np.eye(len(SOLES))[heights.argmin(axis=1)]
        gauge.read_worst(np.hstack([lowest, -lowest]), standing, human, details)
    return [gauge]
