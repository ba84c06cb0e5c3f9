"""This module bends the legs of many postures at once, to put the feet on their courses."""

import numpy as np

from ahmss_core.body import kinematics
from ahmss_core.body.model import Body
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import smooth_ceiling
from ahmss_core.math.planar import wrapped
from ahmss_core.skeleton import SIDES, SLOT, SPINE, Side
from ahmss_motions import feet
from ahmss_motions.contacts import eased, runs

STRAIGHT = 0.9999  # of the leg's length
MOST_LIST = np.radians(4)
EASING_SECONDS = 0.12
PUSHING_OFF, SLACK = np.radians(20), 0.004  # the foot's pitch, and metres of leg
RANGE_ROUNDS = 4
MARGIN = np.radians(1.5)


def knee_axes(joints: kinematics.Joints, side: Side) -> Array:
    return rotations.rotate(joints.rotation(f"{side}_hip"), (0.0, 1.0, 0.0))


def bend(body: Body, postures: Array, side: Side, course: Array, axes: Array) -> None:
    """Set one leg by two-bone inverse kinematics.

    Its knee turns about an axis as near to `axes` as can be.
    """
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
    room = np.maximum(course[:, 2] - body.ball_height, 0.0) / body.landmarks["left_toe"].offset[0]
    past = wrapped(course[:, feet.PITCH]) - room * np.maximum(room, 1.0) ** 2
    postures[:, SLOT[f"{side}_foot"]] = np.outer(-np.maximum(past, 0.0), (0.0, 1.0, 0.0))


def _lines(body: Body, postures: Array, courses: Array) -> Array:
    """Return the vector from each ankle to its hip. `courses` is (frame, side, 6)."""
    sockets = np.array([body.offsets[f"{side}_hip"] for side in SIDES])
    hips = postures[:, None, :3] + rotations.rotate(kinematics.pelvis_rotations(postures)[:, None], sockets)
    return hips - feet.ankles(body, courses)


def left_behind(body: Body, postures: Array, free: Array, fixed: Array, down: Array) -> Array:
    """Return where (frame, side) a foot that pushes off would hold its leg back. A real one rolls on."""
    own, held = (np.linalg.norm(_lines(body, postures, each), axis=-1) for each in (free, fixed))
    pulled = (held > np.minimum(own + 3 * SLACK, body.leg - SLACK)) & (
        wrapped(fixed[..., feet.PITCH]) > PUSHING_OFF
    )
    late = np.zeros_like(down)
    for foot in (0, 1):
        for start, stop in runs(down[:, foot] & down[:, 1 - foot]):
            if stop < len(down) and not down[stop, foot]:
                late[start:stop, foot] = np.logical_and.accumulate(pulled[start:stop, foot][::-1])[::-1]
    return late


def keep_knees(body: Body, postures: Array, courses: Array, down: Array, rate: float) -> None:
    """Raise and list the pelvis so that two standing knees bend as they did. A millimetre shows in one."""
    knees = postures[:, [SLOT[f"{side}_knee"].start + 1 for side in SIDES]]
    wanted = np.sqrt(body.thigh**2 + body.shank**2 + 2 * body.thigh * body.shank * np.cos(knees))
    lines = _lines(body, postures, courses)
    short = (wanted - np.linalg.norm(lines, axis=-1)) * rotations.unit(lines)[..., 2]
    short = eased(short * down.all(axis=1, keepdims=True), 0.15, rate)
    listing = np.clip((short[:, 0] - short[:, 1]) / (2 * body.offsets["left_hip"][1]), -MOST_LIST, MOST_LIST)
    postures[:, 2] += short.mean(axis=1)
    postures[:, SLOT["pelvis"].start] += listing
    postures[:, SLOT["spine1"].start] -= listing


def sink_to_reach(body: Body, postures: Array, courses: Array, down: Array, rate: float) -> None:
    """Lower the pelvis where a foot on the floor would be out of reach."""
    x, y, z = rotations.split(_lines(body, postures, courses))
    over = z - np.sqrt(np.maximum((STRAIGHT * body.leg) ** 2 - x * x - y * y, 0.1 * body.leg**2))
    needed = np.maximum(over * down, 0.0).max(axis=1)
    postures[:, 2] -= _covering(needed, rate)


def ease_hips_and_knees(body: Body, postures: Array, down: Array, rate: float) -> bool:
    """Rise and roll the pelvis where a knee or a hip is bent past its range. Return whether any was."""
    knees, hips = ([SLOT[f"{side}_{joint}"].start + 1 for side in SIDES] for joint in ("knee", "hip"))
    folded = np.maximum((postures[:, knees] - body.upper[knees] + MARGIN) * down, 0.0).max(axis=1)
    flexed = np.maximum((body.lower[hips] + MARGIN - postures[:, hips]) * down, 0.0).max(axis=1)
    trailing = np.maximum(
        (postures[:, hips] - body.upper[hips] + MARGIN) * (flexed[:, None] == 0.0), 0.0
    ).max(axis=1)
    postures[:, 2] += _covering(folded, rate) * body.thigh
    roll = _covering(flexed, rate) - _covering(trailing, rate)
    postures[:, SLOT["pelvis"].start + 1] -= roll
    for joint in SPINE:
        postures[:, SLOT[joint].start + 1] += roll / len(SPINE)
    return bool(max(folded.max(), flexed.max(), trailing.max()) > MARGIN / 2)


def _covering(needed: Array, rate: float) -> Array:
    return smooth_ceiling(needed, max(round(EASING_SECONDS * rate), 1))


def bend_within_range(body: Body, postures: Array, side: Side, course: Array, axes: Array) -> None:
    """Set a leg as `bend` does, but raise the heel and swivel the knee to keep the ankle in its range."""
    ankle, hip = SLOT[f"{side}_ankle"], SLOT[f"{side}_hip"]
    for _ in range(RANGE_ROUNDS):
        bend(body, postures, side, course, axes)
        angles = postures[:, ankle]
        past = angles - np.clip(angles, body.lower[ankle] + MARGIN, body.upper[ankle] - MARGIN)
        twist = postures[:, hip][:, 2]
        twisted = twist - np.clip(twist, body.lower[hip][2] + MARGIN, body.upper[hip][2] - MARGIN)
        course = feet.rocked(body, course, -np.minimum(past[:, 1], 0.0))
        line = rotations.unit(postures[:, :3] - course[:, :3])
        axes = rotations.rotate(rotations.from_rotation_vector(line * (past[:, 2] - twisted)[:, None]), axes)
    bend(body, postures, side, course, axes)
