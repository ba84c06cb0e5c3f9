"""Key frames are interpolated by spherical cubics (squad) for rotations, and by plain cubics for the rest.

Keys may be unevenly spaced. Curves pass through every key with no jump in velocity, and start and end
at rest.
"""

import numpy as np
from numpy.typing import NDArray

from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import ANGLES, HEADING, JOINTS


def _spans(key_times: Array, times: Array) -> tuple[NDArray[np.intp], Array]:
    """Return, for each time, the key before it and the share of the way to the next."""
    index = np.clip(np.searchsorted(key_times, times, side="right") - 1, 0, len(key_times) - 2)
    return index, np.clip((times - key_times[index]) / np.diff(key_times)[index], 0.0, 1.0)


def _column(values: Array, like: Array) -> Array:
    return values.reshape(-1, *[1] * (like.ndim - 1))


def _velocities(steps: Array, gaps: Array) -> Array:
    """Return the velocity at each key. It is zero where a curve turns back, so that it never overshoots."""
    before, after = (steps / gaps)[:-1], (steps / gaps)[1:]
    product = before * after
    inner = 2.0 * np.maximum(product, 0.0) / np.where(product > 0.0, before + after, 1.0)
    return np.concatenate([np.zeros_like(steps[:1]), inner, np.zeros_like(steps[:1])])


def cubic(key_times: Array, keys: Array, times: Array) -> Array:
    """Return keys interpolated by a monotone cubic Hermite spline."""
    if len(key_times) == 1:
        return np.repeat(keys, len(times), axis=0)
    gaps = _column(np.diff(key_times), keys)
    velocities = _velocities(np.diff(keys, axis=0), gaps)
    index, share = _spans(key_times, times)
    u = _column(share, keys)
    bend = (velocities[index] * (1 - u) - velocities[index + 1] * u) * gaps[index]
    return keys[index] + (keys[index + 1] - keys[index]) * u * u * (3 - 2 * u) + bend * u * (1 - u)


def squad(key_times: Array, keys: Array, times: Array) -> Array:
    """Return quaternions (key, ..., 4) interpolated by Shoemake's slerp of slerps."""
    if len(key_times) == 1:
        return np.repeat(keys, len(times), axis=0)
    steps = rotations.to_rotation_vector(rotations.multiply(rotations.conjugate(keys[:-1]), keys[1:]))
    gaps = _column(np.diff(key_times), steps)
    velocities = _velocities(steps, gaps)
    leaving = rotations.multiply(
        keys[:-1], rotations.from_rotation_vector((velocities[:-1] * gaps - steps) / 2)
    )
    arriving = rotations.multiply(
        keys[1:], rotations.from_rotation_vector((steps - velocities[1:] * gaps) / 2)
    )
    index, share = _spans(key_times, times)
    u = _column(share, keys[..., 0])
    chord = rotations.multiply(keys[index], rotations.from_rotation_vector(steps[index] * u[..., None]))
    return rotations.slerp(chord, rotations.slerp(leaving[index], arriving[index], u), 2 * u * (1 - u))


def postures_between(key_times: Array, keys: Array, times: Array) -> Array:
    """Return postures between keys: joints by squad, and position, heading and fingers by cubics."""
    postures = cubic(key_times, keys, times)
    angles = keys[:, ANGLES].reshape(len(keys), len(JOINTS), 3).copy()
    angles[:, 0, 2] = 0.0
    moving = np.flatnonzero(np.ptp(angles, axis=0).any(axis=-1))
    if len(moving):
        headings = postures[:, HEADING].copy()
        turned = rotations.to_swing_twist(
            squad(key_times, rotations.from_swing_twist(angles[:, moving]), times)
        )
        postures[:, ANGLES.start + 3 * moving[:, None] + np.arange(3)] = turned
        postures[:, HEADING] = headings
    return postures
