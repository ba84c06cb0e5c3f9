"""Feet that neither slide nor hover."""

import numpy as np

from ahmss.quality.gauge import Gauge, MeanGauge
from ahmss.quality.tracks import Mask, Tracks
from ahmss_core.math.arrays import Array
from ahmss_core.scene.model import FLOOR
from ahmss_core.skeleton import SIDES

ON_FLOOR = 0.005  # metres
SLIDE_SECONDS = 0.5
FOOT_JOINTS = [f"{side}_{joint}" for side in SIDES for joint in ("ankle", "foot")]
TREADS = [f"{side}_{point}" for side in SIDES for point in ("heel", "ball")]
SOLES = TREADS + [f"{side}_toe" for side in SIDES]


def _horizontal_speeds(points: Array, times: Array) -> Array:
    return np.linalg.norm(np.diff(points[..., :2], axis=0), axis=-1) / np.diff(times)[:, None]


def _read_mean(
    gauge: MeanGauge, tracks: Tracks, human: str, speeds: Array, counted: Mask, names: list[str]
) -> None:
    """Add the speeds that count to the person's mean. Each belongs to the later of its two frames."""
    frames = tracks.frames[1:]
    counted = counted & tracks.owns(frames)[:, None]
    if counted.any() and (fastest := tracks.worst(speeds * counted, frames, human, names)):
        fastest = fastest._replace(detail=f"{fastest.detail} at {100 * fastest.value:.1f} cm/s")
        gauge.read_samples(float(speeds[counted].sum()), int(counted.sum()), fastest)


def recent_slides(points: Array, down: Mask, times: Array) -> Array:
    """Return how far each point (frame, point) has slid on the floor in the half second up to each frame."""
    steps = np.linalg.norm(np.diff(points[..., :2], axis=0), axis=-1) * (down[1:] & down[:-1])
    so_far = np.cumsum(np.vstack([np.zeros(points.shape[1]), steps]), axis=0)
    earlier = np.column_stack([np.interp(times - SLIDE_SECONDS, times, each) for each in so_far.T])
    # Many half seconds hold the same slide. Rounding makes them equal, so that the first is named.
    return np.round(so_far - earlier, 9)


def sole_slide(tracks: Tracks) -> list[Gauge]:
    mean, worst = MeanGauge("sole_slide", 1.0, "cm/s"), Gauge("worst_sole_slide", 6.0, "cm/s")
    details = [f"{point}, in the half second before" for point in TREADS]
    for human in tracks.bodies:
        points = tracks.landmarks(human, TREADS)
        down = points[..., 2] <= ON_FLOOR
        stays_down = down[1:] & down[:-1]
        _read_mean(mean, tracks, human, _horizontal_speeds(points, tracks.times), stays_down, TREADS)
        if stays_down.any():
            speeds = recent_slides(points, down, tracks.times) / SLIDE_SECONDS
            worst.read(tracks.worst(speeds, tracks.frames, human, details))
    return [mean, worst]


def slowest_foot(tracks: Tracks) -> list[Gauge]:
    gauge = MeanGauge("slowest_foot", 3.5, "cm/s")
    for human in tracks.bodies:
        speeds = _horizontal_speeds(tracks.joint_positions(human, FOOT_JOINTS), tracks.times)
        slowest = np.eye(len(FOOT_JOINTS), dtype=bool)[speeds.argmin(axis=1)]
        _read_mean(gauge, tracks, human, speeds, slowest, FOOT_JOINTS)
    return [gauge]


def hover(tracks: Tracks) -> list[Gauge]:
    gauge = Gauge("sole_to_floor", 5.0, "mm")
    details = [f"{point} {way} the floor" for way in ("above", "below") for point in SOLES]
    for human in tracks.bodies:
        standing = np.flatnonzero([support == FLOOR for support in tracks.supports(human)])
        heights = tracks.landmarks(human, SOLES)[standing, :, 2]
        lowest = heights * np.eye(len(SOLES))[heights.argmin(axis=1)]
        gauge.read(tracks.worst(np.hstack([lowest, -lowest]), standing, human, details))
    return [gauge]
