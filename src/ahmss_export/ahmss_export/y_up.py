"""This module converts our z-up axes to those of glTF and BVH: our x, y, z are their x, -z, y."""

import numpy as np
from numpy.typing import ArrayLike

from ahmss_core.math.arrays import Array

TURN = np.array([[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, -1.0, 0.0]])


def vectors(z_up: ArrayLike) -> Array:
    return np.asarray(z_up) @ TURN.T


def scales(z_up: ArrayLike) -> Array:
    return np.abs(vectors(z_up))


def quaternions_xyzw(z_up_wxyz: Array) -> Array:
    return np.concatenate([vectors(z_up_wxyz[..., 1:]), z_up_wxyz[..., :1]], axis=-1)


def transforms(z_up: Array) -> Array:
    turn = np.eye(4)
    turn[:3, :3] = TURN
    return turn @ z_up @ turn.T
