"""Bends the legs of many postures at once, to put the feet on their courses."""

import numpy as np

from ahmss_core import kinematics, rotations
from ahmss_core.arrays import Array
from ahmss_core.body import Body
from ahmss_core.planar import wrapped
from ahmss_core.skeleton import SIDES, SLOT, Side
from ahmss_motions import feet
from ahmss_motions.contacts import eased

STRAIGHT = 0.9995  # of the leg's length
RANGE_ROUNDS = 4
MARGIN = np.radians(1.5)


def knee_axes(joints: kinematics.Joints, side: Side) -> Array:
    return rotations.rotate(joints.rotation(f"{side}_hip"), (0.0, 1.0, 0.0))


def bend(body: Body, postures: Array, side: Side, course: Array, axes: Array) -> None:
    """Set one leg. Its knee turns about an axis as near to `axes` as can be."""
    pelvis = kinematics.pelvis_rotations(postures)
    line = postures[:, :3] + rotations.rotate(pelvis, body.offsets[f"{side}_hip"]) - feet.ankles(body, course)
    reach = np.clip(np.linalg.norm(line, axis=1), 0.05, body.leg)
    at_hip, at_ankle = (
        np.arccos(np.clip((near**2 + reach**2 - far**2) / (2 * near * reach), -1.0, 1.0))
        for near, far in ((body.thigh, body.shank), (body.shank, body.thigh))
    )
    plane = rotations.from_axes(z=line, y=axes)
    thigh, shank = (rotations.multiply(plane, rotations.about_y(angle)) for angle in (-at_hip, at_ankle))
    for name, above, own in (
        ("hip", pelvis, thigh),
        ("knee", thigh, shank),
        ("ankle", shank, feet.sole_turns(course)),
    ):
        postures[:, SLOT[f"{side}_{name}"]] = rotations.to_swing_twist(
            rotations.multiply(rotations.conjugate(above), own)
        )
    # Toes lie on the floor while they can reach it.
    room = np.clip((course[:, 2] - body.ball_height) / body.landmarks["left_toe"].offset[0], 0.0, 1.0)
    pitch = np.maximum(wrapped(course[:, feet.PITCH]), 0.0)
    postures[:, SLOT[f"{side}_foot"]] = np.outer(-pitch * (1.0 - room) ** 2, (0.0, 1.0, 0.0))


def sink_to_reach(body: Body, postures: Array, courses: Array, down: Array, rate: float) -> None:
    """Lower the pelvis where a foot on the floor would be out of reach. `courses` is (frame, side, 6)."""
    sockets = np.array([body.offsets[f"{side}_hip"] for side in SIDES])
    hips = postures[:, None, :3] + rotations.rotate(kinematics.pelvis_rotations(postures)[:, None], sockets)
    x, y, z = rotations.split(hips - feet.ankles(body, courses))
    over = z - np.sqrt(np.maximum((STRAIGHT * body.leg) ** 2 - x * x - y * y, 0.1 * body.leg**2))
    needed = np.maximum(over * down, 0.0).max(axis=1)
    postures[:, 2] -= _covering(needed, rate)


def _covering(needed: Array, rate: float) -> Array:
    """A smooth curve that is hardly anywhere below the values."""
    curve = needed
    for _ in range(4):
        curve = np.maximum(eased(curve, 0.05, rate), needed)
    return np.maximum(eased(curve, 0.015, rate), needed)


def bend_within_range(body: Body, postures: Array, side: Side, course: Array, axes: Array) -> None:
    """As `bend`, but the heel rises and the knee swivels rather than take the ankle out of its range."""
    course, ankle, hip = course.copy(), SLOT[f"{side}_ankle"], SLOT[f"{side}_hip"]
    for _ in range(RANGE_ROUNDS):
        bend(body, postures, side, course, axes)
        angles = postures[:, ankle]
        past = angles - np.clip(angles, body.lower[ankle] + MARGIN, body.upper[ankle] - MARGIN)
        twist = postures[:, hip][:, 2]
        twisted = twist - np.clip(twist, body.lower[hip][2] + MARGIN, body.upper[hip][2] - MARGIN)
        course[:, feet.PITCH] -= np.minimum(past[:, 1], 0.0)
        line = rotations.unit(postures[:, :3] - course[:, :3])
        axes = rotations.rotate(rotations.from_rotation_vector(line * (past[:, 2] - twisted)[:, None]), axes)
    bend(body, postures, side, course, axes)
