"""These measures check that joints stay in their ranges, and move smoothly."""

from math import ceil

import numpy as np
from scipy.interpolate import CubicSpline

from ahmss.quality.chunk import STILL, RunChunk
from ahmss.quality.metric import Metric
from ahmss_core.body.accelerations import ACCELERATION_LIMITS, STEP
from ahmss_core.skeleton import HAND_CHANNELS, JOINTS, SIDES

SPLINE_REACH = 24  # frames, beyond which one moves a cubic spline by under 1e-13 of its own change
CHANNELS = [
    *(f"pelvis position {axis}" for axis in "xyz"),
    *(f"{joint} {axis}" for joint in JOINTS for axis in "xyz"),
    *(f"{side} hand's {channel}" for side in SIDES for channel in HAND_CHANNELS),
]


def joint_range(chunk: RunChunk) -> list[Metric]:
    """Measure how far any channel of a posture goes beyond the body's limits."""
    metric = Metric("joint_range", 0.0, "deg")
    details = [f"{channel} {way} its range" for way in ("below", "above") for channel in CHANNELS]
    for human, body in chunk.bodies.items():
        postures = chunk.postures[human]
        beyond = np.hstack([body.lower - postures, postures - body.upper])
        metric.observe(chunk.worst(beyond, chunk.frames, human, details))
    return [metric]


def frames_around(rate: float) -> int:
    """Return how many frames to each side bear on the acceleration at a frame."""
    return ceil(STEP * rate) + SPLINE_REACH


def accelerations(chunk: RunChunk) -> list[Metric]:
    """Measure peak joint accelerations, by second differences over 1/30 s.

    They are taken around every frame, so that a faster recording hides nothing between samples.
    """
    metrics = []
    times = chunk.times
    frames = np.flatnonzero((times - STEP > times[0] - STILL) & (times + STEP < times[-1] + STILL))
    for name, (limit, joints) in ACCELERATION_LIMITS.items():
        metrics.append(metric := Metric(name, limit, "m/s2"))
        for human in chunk.bodies if len(frames) else ():
            # At a multiple of 30 frames a second, this only ever gives back recorded frames.
            path = CubicSpline(times, chunk.joint_positions(human, joints))
            before, now, after = (path(times[frames] + shift) for shift in (-STEP, 0.0, STEP))
            peaks = np.linalg.norm(before - 2 * now + after, axis=-1) / STEP**2
            metric.observe(chunk.worst(peaks, frames, human, joints))
    return metrics
