"""A motion as markers alone, at one size and rate, so that capture and synthesis are measured alike."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from capture import Markers, hips
from numpy.typing import NDArray
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d

from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import SIDES

RATE = 60
LEG = 0.845  # metres from hip to ankle, for a stature of 1.72 m
NOISE_SECONDS = 0.025
SWING_SPEED, LEAST_TRAVEL = 0.12, 0.04  # anything less is marker noise or a rocking foot


class Span(NamedTuple):
    """Frames, both included."""

    first: int
    last: int

    @property
    def rows(self) -> slice:
        return slice(self.first, self.last + 1)

    @property
    def seconds(self) -> float:
        return (self.last - self.first) / RATE


class Step(NamedTuple):
    swing: Span
    travel: float
    length: float
    """Between the ankles as it lands."""
    lift: float
    """Of the ball of the foot."""
    speed: float


def runs(mask: NDArray[np.bool_]) -> list[Span]:
    edges = np.flatnonzero(np.diff(np.r_[0, mask, 0])).tolist()
    return [Span(first, end - 1) for first, end in zip(edges[::2], edges[1::2], strict=True)]


def rate_of(signal: Array) -> Array:
    return np.gradient(signal, axis=0) * RATE


def smooth(signal: Array, seconds: float) -> Array:
    return gaussian_filter1d(signal, seconds * RATE, axis=0, mode="nearest")


def level_length(vectors: Array) -> Array:
    return np.linalg.norm(vectors[..., :2], axis=-1)


@dataclass(frozen=True, eq=False)
class Track:
    """Metres and degrees, at RATE frames a second."""

    points: Markers

    @classmethod
    def of(cls, markers: Markers, rate: float) -> Self:
        given = np.arange(len(markers["head"])) / rate
        wanted = np.arange(0.0, given[-1], 1 / RATE)
        return cls(
            {
                name: smooth(LEG * CubicSpline(given, at)(wanted), NOISE_SECONDS)
                for name, at in markers.items()
            }
        )

    def __len__(self) -> int:
        return len(self.pelvis)

    def middle(self, joint: str) -> Array:
        return (self.points[f"left_{joint}"] + self.points[f"right_{joint}"]) / 2

    @cached_property
    def pelvis(self) -> Array:
        return self.middle("hip")

    @cached_property
    def heading(self) -> Array:
        return np.degrees(hips(self.points)[1])

    @cached_property
    def speed(self) -> Array:
        """Without most of the surge within each step."""
        return level_length(smooth(rate_of(self.pelvis), 0.15))

    @cached_property
    def standing_height(self) -> float:
        return float(np.percentile(self.pelvis[:, 2], 95))

    @cached_property
    def lean(self) -> Array:
        """Forward from this person's own upright, since rigs put the shoulders in different places."""
        trunk = self.middle("shoulder") - self.pelvis
        lean = np.degrees(np.arctan2(self.ahead_and_left(trunk)[0], trunk[:, 2]))
        return lean - np.percentile(lean[self.pelvis[:, 2] > self.standing_height - 0.04], 25)

    @cached_property
    def drinking_side(self) -> str:
        return max(SIDES, key=lambda side: self.points[f"{side}_wrist"][:, 2].max())

    @cached_property
    def steps(self) -> list[Step]:
        """In order of landing."""
        apart = level_length(self.points["left_ankle"] - self.points["right_ankle"])
        steps = []
        for side in SIDES:
            ball = self.points[f"{side}_foot"]
            foot = (ball + self.points[f"{side}_ankle"]) / 2
            speed = level_length(rate_of(foot))
            for swing in runs(speed > SWING_SPEED):
                travel = float(level_length(foot[swing.last] - foot[swing.first]))
                if travel > LEAST_TRAVEL and swing.first > 0 and swing.last < len(self) - 1:
                    # A captured floor is not quite level, so each swing gets its own.
                    floor = ball[max(swing.first - 6, 0) : swing.last + 7, 2].min()
                    lift = ball[swing.rows, 2].max() - floor
                    steps.append(Step(swing, travel, apart[swing.last], lift, speed[swing.rows].max()))
        return sorted(steps, key=lambda step: step.swing.last)

    def steps_in(self, span: Span) -> list[Step]:
        return [step for step in self.steps if span.first <= sum(step.swing) / 2 <= span.last]

    def ahead_and_left(self, vectors: Array) -> tuple[Array, Array]:
        """A vector for each frame, as the pelvis sees it."""
        c, s = np.cos(np.radians(self.heading)), np.sin(np.radians(self.heading))
        return c * vectors[:, 0] + s * vectors[:, 1], c * vectors[:, 1] - s * vectors[:, 0]
