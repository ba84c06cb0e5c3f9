"""Easing, smoothing, and tables of planned motion."""

from math import ceil

import numpy as np
from numpy.typing import ArrayLike

from ahmss_core.arrays import Array

TABLE_RATE = 60.0


def smoothstep(share: ArrayLike) -> Array:
    u = np.clip(share, 0.0, 1.0)
    return u * u * (3.0 - 2.0 * u)


def minimum_jerk(share: ArrayLike) -> Array:
    u = np.clip(share, 0.0, 1.0)
    return u**3 * (10.0 - 15.0 * u + 6.0 * u * u)


def time_grid(start: float, end: float) -> Array:
    """Evenly spaced times that include both ends."""
    return np.linspace(start, max(end, start + 1e-6), max(ceil((end - start) * TABLE_RATE - 1e-6), 2) + 1)


def convolved(values: Array, kernel: Array) -> Array:
    """Along the first axis, with an odd kernel scaled to sum to one. The ends are held."""
    half = len(kernel) // 2
    padded = np.concatenate(
        [np.repeat(values[:1], half, axis=0), values, np.repeat(values[-1:], half, axis=0)]
    )
    return np.lib.stride_tricks.sliding_window_view(padded, len(kernel), axis=0) @ (kernel / kernel.sum())


def smoothed(values: Array, half_width: float) -> Array:
    """A raised-cosine average that reaches `half_width` samples either way."""
    return convolved(values, np.hanning(2 * max(round(half_width), 1) + 3)[1:-1])


def smooth_ceiling(values: Array, half_width: int) -> Array:
    """A smooth curve that is nowhere below the values."""
    padded = np.pad(values, half_width, mode="edge")
    return smoothed(
        np.lib.stride_tricks.sliding_window_view(padded, 2 * half_width + 1).max(axis=1), half_width
    )


def smooth_push(pushes: Array, half_width: int) -> Array:
    """A smooth level shift (time, 2) that goes at least as far as the pushes, along each of theirs."""
    padded = np.pad(pushes, ((half_width, half_width), (0, 0)))
    strongest = np.lib.stride_tricks.sliding_window_view((padded**2).sum(axis=1), 2 * half_width + 1).argmax(
        axis=1
    )
    return smoothed(padded[np.arange(len(pushes)) + strongest], half_width)


def interpolated(times: Array, known_times: Array, rows: Array) -> Array:
    return np.stack([np.interp(times, known_times, column) for column in rows.T], axis=-1)


class Table:
    """Rows at evenly spaced times, read at any time by a Catmull-Rom spline. It holds its ends."""

    def __init__(self, times: Array, *columns: Array) -> None:
        rows = np.column_stack(columns)
        self._rows = np.vstack([2 * rows[0] - rows[1], rows, 2 * rows[-1] - rows[-2]])
        self._start, self._last = float(times[0]), len(times) - 1
        self._rate = self._last / float(times[-1] - times[0])

    def at(self, time: float) -> Array:
        position = min(max((time - self._start) * self._rate, 0.0), self._last)
        index = min(int(position), self._last - 1)
        u = position - index
        v = 1.0 - u
        weights = (-0.5 * u * v * v, v * (1 + u - 1.5 * u * u), u * (1 + v - 1.5 * v * v), -0.5 * v * u * u)
        return np.dot(weights, self._rows[index : index + 4])
