"""This plug-in repeats a stroke about a hand's keys, as in stirring, sawing, rubbing or shaking."""

from dataclasses import replace
from math import ceil
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from ahmss_algorithms.manipulation.pose_generator import HandTarget
from ahmss_algorithms.manipulation.targets import acting_side, room_for_stroke
from ahmss_algorithms.plugins.keyframe import Keyframe, KeyframeSettings
from ahmss_core.contracts.planning import PhaseTiming, Task
from ahmss_core.file_model import FileModel
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import smoothstep, time_grid
from ahmss_core.math.planar import composed, inverted
from ahmss_core.math.random_streams import stream
from ahmss_core.skeleton import OUTWARD, mirrored
from ahmss_core.spatial import ORIGIN, Vec
from ahmss_motions.clip import JointAngles, as_posture
from ahmss_motions.interpolation import cubic

SWELLING = 0.7  # of a cycle, over which the stroke grows at the start and dies away at the end
TAP_SECONDS, TAP_LIFT = 0.26, 0.22  # how long a finger is up before it strikes, and the curl that it loses
TAP_SPREAD = 0.55  # the standard deviation of the logarithm of the time between two taps
TAP_SHARES = 0.12, 0.34, 0.26, 0.18, 0.1  # of the taps, from the thumb to the little finger

Period = Annotated[float, Field(ge=0.15, le=60)]
Variation = Annotated[float, Field(ge=0, le=0.5)]


class LoopPoint(FileModel):
    """Says how far a stroke takes what is put from its key, with the same words as a key has."""

    shift: Vec = ORIGIN
    """This is in metres ahead, inward across the body, and up."""
    turn: float = 0.0
    """The fingers point further inward by this many degrees."""
    dip: float = 0.0
    """They point further down by this many degrees."""
    roll: float = 0.0
    """The hand rolls about them by this many degrees."""
    joints: JointAngles = Field(default={})
    """These angles are added to the posture."""


class StrokeSettings(KeyframeSettings):
    """Holds the settings of a `stroke` phase."""

    loop: tuple[LoopPoint, ...] = Field(min_length=2, max_length=64)
    """A smooth closed curve goes through these, evenly in time. Two go to and fro; four can go round."""
    period: Period
    """One cycle takes about this many seconds, at a pace of 1."""
    variation: Variation = 0.15
    """Each cycle is up to this share quicker or slower, and up to this share smaller."""
    taps: Annotated[float, Field(ge=0, le=12)] = 0.0
    """The fingers of a `bare` hand lift and strike about this many times a second, unevenly."""

    @model_validator(mode="after")
    def _has_a_place_to_work(self) -> Self:
        if self.keys[0].grip or not self.keys[0].work:
            raise ValueError("a stroke's keys `put` something, or a `bare` hand, `at` a place")
        if self.taps and not self.keys[0].bare:
            raise ValueError("`taps` has no effect without a `bare` hand")
        return self


class Stroke(Keyframe):
    """Lays a cyclic stroke over the keys. It starts and ends on them, so `keyframe` can fade it."""

    Settings = StrokeSettings
    _settings: StrokeSettings

    def varied(self, target: HandTarget, work: Array, timing: PhaseTiming) -> HandTarget:
        settings = self._settings
        times = time_grid(timing.start, timing.end) - timing.start
        cycles, sizes = rhythm(self.task, settings.period, settings.variation, times)
        sizes *= room_for_stroke(self.task, settings.keys[0])
        points = np.array([(*each.shift, each.roll, each.dip, each.turn) for each in settings.loop])
        inward = -OUTWARD[acting_side(self.task)]
        moves = closed_curve(points, cycles) * sizes[:, None] * (1, inward, 1, inward, 1, inward)
        strokes = np.hstack([moves[:, :3], rotations.from_rotation_vector(np.radians(moves[:, 3:]))])
        if any(each.joints for each in settings.loop):
            postures = np.array([as_posture(each.joints) for each in settings.loop])
            sway = closed_curve(mirrored(postures) if self.task.side == "left" else postures, cycles)
            target = replace(target, extra=target.extra + sway * sizes[:, None])
        wrists = composed(composed(work, strokes), composed(inverted(work), target.wrists))
        if settings.taps and target.carries is None:
            target = replace(target, fingers=np.maximum(target.fingers - self._finger_lifts(times), 0.0))
        return replace(target, wrists=wrists)

    def _finger_lifts(self, times: Array) -> Array:
        """Return the curl (time, 6) that tapping takes off the fingers. Each hand has a rhythm of its own."""
        task, rate = self.task, self._settings.taps * self.task.pace
        draws = stream(0, "taps", task.human, task.object, acting_side(task))
        lifts, start = np.zeros((len(times), 1 + len(TAP_SHARES))), 0.0
        while (start := start + draws.lognormal(-(TAP_SPREAD**2) / 2, TAP_SPREAD) / rate) < (
            times[-1] - TAP_SECONDS
        ):
            rows = slice(*times.searchsorted((start, start + TAP_SECONDS)))
            lift = lifts[rows, 1 + draws.choice(len(TAP_SHARES), p=TAP_SHARES)]
            lift[:] = np.maximum(lift, TAP_LIFT * np.sin(np.pi * (times[rows] - start) / TAP_SECONDS) ** 2)
        return lifts


def rhythm(task: Task, period: float, variation: float, times: Array) -> tuple[Array, Array]:
    """Return the cycles that have passed and the stroke's size, at seconds into the phase.

    They are drawn for the person and the object, so two hands that work together keep in step.
    """
    period /= task.pace
    count = ceil(times[-1] / period / (1.0 - variation)) + 3
    draws = stream(0, "stroke", task.human, task.object).uniform(-1.0, 1.0, (count, 2))
    ends = np.cumsum(period * (1.0 + variation * draws[:, 0]))
    ends -= ends[1]  # the spline is at rest at its first key
    sizes = cubic(ends, 1.0 - variation * abs(draws[:, 1]), times)
    swelling = smoothstep(np.minimum(times, times[-1] - times) / (SWELLING * period))
    return cubic(ends, np.arange(count) - 1.0, times), sizes * swelling


def closed_curve(points: Array, cycles: Array) -> Array:
    """Return the trigonometric interpolation of evenly spread points (point, n), at some counts of cycles."""
    harmonics = np.fft.fftfreq(len(points), 1.0 / len(points))
    return (np.exp(2j * np.pi * np.outer(cycles, harmonics)) @ np.fft.fft(points, axis=0)).real / len(points)
