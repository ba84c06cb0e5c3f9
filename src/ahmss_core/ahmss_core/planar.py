"""Arrays of points and poses, moved into and out of frames that only turn about the vertical."""

import numpy as np
from numpy.typing import ArrayLike

from ahmss_core import rotations
from ahmss_core.arrays import Array
from ahmss_core.spatial import Pose


def direction(angle: ArrayLike) -> Array:
    return rotations.join(np.cos(angle), np.sin(angle))


def turned(points: ArrayLike, angle: ArrayLike) -> Array:
    """Points in two or three dimensions."""
    x, y, *rest = rotations.split(points)
    c, s = np.cos(angle), np.sin(angle)
    return rotations.join(c * x - s * y, s * x + c * y, *rest)


def wrapped(angle: ArrayLike) -> Array:
    return (np.asarray(angle) + np.pi) % (2 * np.pi) - np.pi


def flat(pose: Pose) -> Array:
    """Position and rotation as seven numbers."""
    return np.array([*pose.position, *pose.rotation])


def composed(first: Array, second: Array) -> Array:
    """Of poses (..., 7)."""
    position = first[..., :3] + rotations.rotate(first[..., 3:], second[..., :3])
    return np.concatenate([position, rotations.multiply(first[..., 3:], second[..., 3:])], axis=-1)


def inverted(poses: Array) -> Array:
    back = rotations.conjugate(poses[..., 3:])
    return np.concatenate([-rotations.rotate(back, poses[..., :3]), back], axis=-1)


def seen_from(places: Array, poses: Array) -> Array:
    """World poses (..., 7) in the frames of pelvis places (..., 4)."""
    position = turned(poses[..., :3] - places[..., :3], -places[..., 3])
    return np.concatenate(
        [position, rotations.multiply(rotations.about_z(-places[..., 3]), poses[..., 3:])], -1
    )


def placed(places: Array, poses: Array) -> Array:
    """The inverse of `seen_from`."""
    return composed(np.concatenate([places[..., :3], rotations.about_z(places[..., 3])], axis=-1), poses)


def from_segment(points: Array, start: Array, end: Array) -> Array:
    """Distances to the line segments between starts and ends."""
    line = end - start
    share = np.clip(((points - start) * line).sum(axis=-1) / (line * line).sum(axis=-1), 0.0, 1.0)
    return np.linalg.norm(points - start - share[..., None] * line, axis=-1)


def capped(vectors: Array, longest: float) -> Array:
    return vectors * longest / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), longest)
