"""This module estimates how a body moves at a frame, from that frame and earlier ones.

Models and baselines share it.
"""

from typing import NamedTuple

import numpy as np

from ahmss_core.math.arrays import Array
from ahmss_prediction.masses import Masses
from ahmss_prediction.track import POINTS, Track

WINDOW = 0.1
"""Derivatives are fitted to this many seconds of the past. No prediction is made from less."""
LAGS = np.array([0.1, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1.0])
ROUNDING = 1e-6  # seconds

_FIT_TIMES = np.linspace(-WINDOW, 0.0, 13)
# A parabola's slope and curvature at its last sample: Savitzky and Golay's filter, looking only back.
_DERIVATIVES = np.linalg.pinv(np.vander(_FIT_TIMES, 3, increasing=True) / (1, 1, 2))[1:]
_LEFT, _RIGHT = ([POINTS.index(f"{side}_{j}") for j in ("hip", "shoulder")] for side in ("left", "right"))


class State(NamedTuple):
    """A state holds a body's points and their derivatives, with the frame as the first axis.

    All but `origin` and `axes` are in the body's heading frame.
    """

    origin: Array
    """This is the whole body's centre of mass in the world."""
    axes: Array
    """The rows are forward, left and up in the world."""
    points: Array
    velocities: Array
    accelerations: Array
    trail: Array
    """The trail (frame, lag, group, 3) is where the centres were LAGS ago, or at the track's start."""

    def to_world(self, places: Array) -> Array:
        return places @ self.axes + self.origin[:, None]

    def from_world(self, places: Array) -> Array:
        return (places - self.origin[:, None]) @ self.axes.swapaxes(1, 2)


def usable_frames(track: Track, horizon: float = 0.0) -> Array:
    """Return the frames that have enough of a past to predict from, and `horizon` seconds after them."""
    past, future = track.times - track.times[0], track.times[-1] - track.times
    return np.flatnonzero((past >= WINDOW - ROUNDING) & (future >= horizon - ROUNDING))


def state_at(track: Track, frames: Array, masses: Masses) -> State:
    """Return the state at some frames. Derivatives come from a causal Savitzky-Golay filter."""
    now, points = track.times[frames, None], track.points[frames]
    origin = masses.centres(points)[:, 0]
    x, y, _ = (points[:, _LEFT] - points[:, _RIGHT]).sum(axis=1).T
    heading = np.arctan2(-x, y)
    cos, sin, zero = np.cos(heading), np.sin(heading), np.zeros(len(frames))
    axes = np.stack([cos, sin, zero, -sin, cos, zero, zero, zero, zero + 1], axis=1).reshape(-1, 3, 3)
    inward = axes.swapaxes(1, 2)
    recent = track.at(now + _FIT_TIMES) - points[:, None]
    velocities, accelerations = np.tensordot(_DERIVATIVES, recent, (1, 1)) @ inward
    trail = (masses.centres(track.at(now - LAGS)) - origin[:, None, None]) @ inward[:, None]
    return State(origin, axes, (points - origin[:, None]) @ inward, velocities, accelerations, trail)


def taylor(state: State, masses: Masses, horizon: float, order: int) -> Array:
    """Return the centres (frame, group, 3) in the world, by Taylor's series cut after order 0, 1 or 2."""
    terms = state.points, state.velocities * horizon, state.accelerations * horizon**2 / 2
    return state.to_world(masses.centres(np.sum(terms[: order + 1], axis=0)))
