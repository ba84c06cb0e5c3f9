"""These measures find feet that slide or hover.

The threshold of `worst_sole_slide` is the median of 25 captured walks, rounded down.
benchmarks/capture_slide.py finds it.
"""

import numpy as np

from ahmss.quality.chunk import Mask, RunChunk
from ahmss.quality.contacts import off_the_feet
from ahmss.quality.metric import MeanMetric, Metric
from ahmss.quality.own_limits import frames_under, frames_with_flight
from ahmss.quality.sliding import SLIDE_SECONDS, recent_sums
from ahmss_core.body.motion_limits import FOOT_JOINTS, OWN_LIMITS
from ahmss_core.geometry.ground import Ground
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import SIDES

ON_FLOOR = 0.005  # metres
LONGEST_FLIGHT = 0.5  # seconds that are looked back over
EDGE_BEARS = 0.04  # metres from the sole's centre line, within which the edge of a rug may be what bears it
TREADS = [f"{side}_{point}" for side in SIDES for point in ("heel", "ball")]
SOLES = TREADS + [f"{side}_toe" for side in SIDES]


def _horizontal_speeds(points: Array, times: Array) -> Array:
    return np.linalg.norm(np.diff(points[..., :2], axis=0), axis=-1) / np.diff(times)[:, None]


def _observe_mean(
    metric: MeanMetric, chunk: RunChunk, human: str, speeds: Array, counted: Mask, names: list[str]
) -> None:
    """Add the speeds that count to the person's mean. Each belongs to the later of its two frames."""
    frames = chunk.frames[1:]
    counted = counted & chunk.owns(frames)[:, None]
    if counted.any() and (fastest := chunk.worst(speeds * counted, frames, human, names)):
        fastest = fastest._replace(detail=f"{fastest.detail} at {100 * fastest.value:.1f} cm/s")
        metric.observe_samples(float(speeds[counted].sum()), int(counted.sum()), fastest)


def recent_slides(points: Array, down: Mask, times: Array) -> Array:
    """Return how far each point (frame, point) has slid on the floor in the half second up to each frame."""
    steps = np.linalg.norm(np.diff(points[..., :2], axis=0), axis=-1) * (down[1:] & down[:-1])
    return recent_sums(steps, times)


def sole_slide(chunk: RunChunk) -> list[Metric]:
    """Measure how fast heels and balls slide while on the floor: the mean, and the worst half second."""
    mean, worst = MeanMetric("sole_slide", 1.0, "cm/s"), Metric("worst_sole_slide", 6.0, "cm/s")
    details = [f"{point}, in the half second before" for point in TREADS]
    for human in chunk.bodies:
        points = chunk.landmarks(human, TREADS)
        down = points[..., 2] - chunk.ground.under(points) <= ON_FLOOR
        stays_down = down[1:] & down[:-1]
        _observe_mean(mean, chunk, human, _horizontal_speeds(points, chunk.times), stays_down, TREADS)
        if stays_down.any():
            speeds = recent_slides(points, down, chunk.times) / SLIDE_SECONDS
            worst.observe(chunk.worst(speeds, chunk.frames, human, details))
    return [mean, worst]


def slowest_foot(chunk: RunChunk) -> list[Metric]:
    """Measure the mean horizontal speed of whichever foot joint is slowest in each frame."""
    metric = MeanMetric("slowest_foot", 3.5, "cm/s")
    for human in chunk.bodies:
        speeds = _horizontal_speeds(chunk.joint_positions(human, FOOT_JOINTS), chunk.times)
        slowest = np.eye(len(FOOT_JOINTS), dtype=bool)[speeds.argmin(axis=1)]
        if (flying := frames_with_flight(chunk, human)).any():
            flying &= _aloft(chunk, human)
            slowest[flying[1:] | flying[:-1]] = False
        slowest[off_the_feet(chunk, human)[1:]] = False
        _observe_mean(metric, chunk, human, speeds, slowest, FOOT_JOINTS)
    return [metric]


def hover(chunk: RunChunk) -> list[Metric]:
    """Measure how far the lowest point of the soles is above or below the ground, while they bear all."""
    metric = Metric("sole_to_floor", 5.0, "mm")
    details = [f"{point} {way} the floor" for way in ("above", "below") for point in SOLES]
    for human in chunk.bodies:
        on_feet = np.isin(chunk.support_kinds(human), ("standing", "crouching", "climbing"))
        standing = np.flatnonzero(on_feet & ~off_the_feet(chunk, human))
        points = chunk.landmarks(human, SOLES)[standing]
        above, below = clearances(chunk.ground, points), points[..., 2] - chunk.ground.under(points)
        above, below = (each * np.eye(len(SOLES))[each.argmin(axis=1)] for each in (above, below))
        above[frames_with_flight(chunk, human)[standing]] = 0.0
        metric.observe(chunk.worst(np.hstack([above, -below]), standing, human, details))
    return [metric]


def flight(chunk: RunChunk) -> list[Metric]:
    """Measure for how long both feet are off the ground, in each kind of motion that allows it."""
    metrics = []
    for kind, limits in OWN_LIMITS.items():
        if limits.flight:
            metrics.append(metric := Metric(f"{kind}_flight", limits.flight, "s", is_occasional=True))
            for human in chunk.bodies:
                if (frames := np.flatnonzero(frames_under(chunk, human, kind))).size:
                    seconds = seconds_aloft(_aloft(chunk, human), chunk.times)
                    metric.observe(chunk.worst(seconds[frames], frames, human, ["both feet in the air"]))
    return metrics


def seconds_aloft(flying: Mask, times: Array) -> Array:
    """Return the seconds since a foot was last down, at each frame, up to LONGEST_FLIGHT."""
    last_down = np.maximum.accumulate(np.where(flying, -np.inf, times))
    return np.minimum(times - last_down, LONGEST_FLIGHT).round(9)


def _aloft(chunk: RunChunk, human: str) -> Mask:
    """Return a mask of the frames in which both feet are off the ground."""
    return np.asarray(clearances(chunk.ground, chunk.landmarks(human, SOLES)).min(axis=1) > ON_FLOOR)


def clearances(ground: Ground, points: Array) -> Array:
    """Return the least height over the ground of the sole around each of the SOLES (frame, point, 3).

    A sill may lie under the arch, so the sole is looked at all along, each part by the point at its end.
    """
    balls = points[:, [SOLES.index(f"{name.partition('_')[0]}_ball") for name in SOLES]]
    along = np.linspace(points, balls, 10, endpoint=False)
    return np.asarray((along[..., 2] - ground.under(along, EDGE_BEARS)).min(axis=0))
