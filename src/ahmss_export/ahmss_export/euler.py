"""This module finds Euler angles that change smoothly."""

import warnings

import numpy as np
from scipy.spatial.transform import Rotation

from ahmss_core.math.arrays import Array

ORDERS = ("YXZ", "ZXY", "XZY", "YZX", "ZYX", "XYZ")
CLEAR_OF_LOCK = np.sin(np.radians(50))


def smooth_angles(matrices: Array) -> tuple[str, Array]:
    """Return an order of moving axes, and the degrees (frame, 3) about them, for rotations (frame, 3, 3).

    Every order locks somewhere in a shoulder's range, so this takes the one that the motion keeps clear of.
    """

    def nearness_to_lock(order: str) -> float:
        middle_sines = matrices[:, "XYZ".index(order[0]), "XYZ".index(order[2])]
        return max(float(np.abs(middle_sines).max()), CLEAR_OF_LOCK)

    order = min(ORDERS, key=nearness_to_lock)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Gimbal lock")  # the angles still give the right rotation
        angles = Rotation.from_matrix(matrices).as_euler(order, degrees=True)
    # Each rotation has a second set of angles. Changing sets carries a curve through 90 degrees.
    twins = angles * (1.0, -1.0, 1.0) + 180.0
    changes = _distance(twins[1:], angles[:-1]) < _distance(angles[1:], angles[:-1])
    use_twin = np.cumsum(np.r_[False, changes]) % 2 == 1
    return order, np.unwrap(np.where(use_twin[:, None], twins, angles), period=360.0, axis=0)


def _distance(a: Array, b: Array) -> Array:
    return np.abs((a - b + 180.0) % 360.0 - 180.0).sum(axis=-1)
