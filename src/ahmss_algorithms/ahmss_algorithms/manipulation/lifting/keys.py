"""This module names the few numbers that pose a whole body at a load, and makes postures from them.

Such a row of numbers is a key posture, or key. The body is square to the load, so the right arm mirrors the
left. All is in a frame on the floor under the load's resting place, with x the person's heading.
"""

import numpy as np

from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.arm_fit import FREE, arm_slots
from ahmss_algorithms.postures.feet_apart import drop_over, footprints_apart
from ahmss_core.body.model import Body
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import SLOT, SPINE
from ahmss_core.spatial import Place

# Lengths are metres and angles are radians.
AHEAD, DOWN, TILT = range(3)  # the pelvis, from where it is upright
FLEXION, COLLAR, SWIVEL = range(3, 6)  # the spine's bend, the collars' forward swing, and the elbows' turn
LOAD_X, LOAD_Z, PITCH = range(6, 9)  # the middle of the grip, and how far the hands are turned up on it
PLACE, SPREAD, STAGGER = range(9, 12)  # the x at which the person stands, and the feet about that
ARM = np.r_[12:19]  # the left arm's free angles
TRUNK, LOAD, FEET = np.r_[AHEAD:SWIVEL], np.r_[LOAD_X:PLACE], np.r_[PLACE:12]
KEY_SIZE = 19
UNITS = np.r_[0.08, 0.1, 0.25, 0.25, 0.2, 0.4, 0.08, 0.08, 0.2, 0.08, 0.05, 0.06, np.full(len(ARM), 0.35)]

SPINE_SHARES = np.array([0.38, 0.34, 0.28])
LEFT_ARM, RIGHT_ARM = arm_slots("left")[FREE], arm_slots("right")[FREE]  # where ARM is in a posture
MIRROR = np.tile([-1.0, 1.0, -1.0], 3)[FREE]  # takes the left arm's angles to the right's


def upright_key(body: Body) -> Array:
    """Return the key posture of standing at ease."""
    key = np.zeros(KEY_SIZE)
    key[ARM] = rest.standing(body)[LEFT_ARM]
    return key


def key_bounds(body: Body) -> Array:
    """Return the least and the greatest key posture."""
    bounds = np.tile((-np.inf, np.inf), (KEY_SIZE, 1))
    bounds[AHEAD], bounds[DOWN] = np.array([(-0.45, 0.3), (-0.06, 0.55)]) * body.leg
    bounds[TILT], bounds[SWIVEL], bounds[COLLAR] = (-0.05, 1.3), (-0.1, 1.4), (-0.2, 0.33)
    bounds[FLEXION] = -0.15, 0.95 * sum(body.ranges[joint][1][1] for joint in SPINE)
    bounds[SPREAD], bounds[STAGGER] = np.array([(0.0, 0.15), (0.0, 0.09)]) * body.height
    bounds[ARM] = np.column_stack([body.lower[LEFT_ARM], body.upper[LEFT_ARM]])
    return bounds.T


def load_poses(keys: Array) -> Array:
    """Return the poses (..., 7) of the middle of the load's grip, turned as the hands are."""
    half = -keys[..., PITCH] / 2
    return rotations.join(keys[..., LOAD_X], 0.0, keys[..., LOAD_Z], np.cos(half), 0.0, np.sin(half), 0.0)


def footing(body: Body, keys: Array) -> tuple[Array, Array]:
    """Return the footprints (n, 2, 3) about the person's place, and the pelvis's heights (n) over them."""
    prints = footprints_apart(body, Place(0.0, 0.0, 0.0), keys[:, SPREAD], keys[:, STAGGER])
    ankles = prints[..., :2] - keys[:, None, AHEAD, None] * (1.0, 0.0)
    return prints, rest.standing(body)[2] - keys[:, DOWN] - drop_over(body, ankles)


def posed(body: Body, keys: Array) -> Array:
    """Return the postures for keys (n, KEY_SIZE). The legs are left to the contact solve."""
    postures = np.tile(rest.standing(body), (len(keys), 1))
    postures[:, 0], postures[:, 2] = keys[:, PLACE] + keys[:, AHEAD], footing(body, keys)[1]
    postures[:, SLOT["pelvis"].start + 1] = keys[:, TILT]
    for joint, share in zip(SPINE, SPINE_SHARES, strict=True):
        postures[:, SLOT[joint].start + 1] += share * keys[:, FLEXION]
    postures[:, SLOT["left_collar"].start + 2] = -keys[:, COLLAR]
    postures[:, SLOT["right_collar"].start + 2] = keys[:, COLLAR]
    postures[:, LEFT_ARM], postures[:, RIGHT_ARM] = keys[:, ARM], keys[:, ARM] * MIRROR
    return postures


def upright_on_feet(body: Body, keys: Array) -> Array:
    """Return the postures of standing upright on the feet of some keys."""
    upright = np.tile(upright_key(body), (len(keys), 1))
    upright[:, FEET] = keys[:, FEET]
    return posed(body, upright)
