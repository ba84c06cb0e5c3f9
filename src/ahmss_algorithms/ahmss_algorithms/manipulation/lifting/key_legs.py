"""This module solves both legs of many key postures at once: it is `legs.plant` in closed form.

A vector in a plane is a complex number, so dividing by a unit one takes it into that one's frame. From above
it is x + iy. In side view it is z + ix, whose angle is a turn about y. A bone's slope is its z axis there.
Arrays end in the axes (side, key).
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ahmss_algorithms.postures.feet_apart import LEFT_AND_RIGHT
from ahmss_core.body.model import Body
from ahmss_core.body.solve import legs
from ahmss_core.math.arrays import Array

OUTWARD = LEFT_AND_RIGHT[:, None]
ORIGIN, X_AXIS, Z_AXIS = range(3)  # of a bone


class LegAngles(NamedTuple):
    """Holds the angles of the legs that may come to the end of their range, in radians."""

    hip_roll: Array
    hip_pitch: Array
    ankle_roll: Array
    ankle_twist: Array
    knee: Array
    toes: Array


# Each of those is a joint's turn about one axis.
JOINT_AXES = ("hip", 0), ("hip", 1), ("ankle", 0), ("ankle", 2), ("knee", 1), ("foot", 1)


class Legs(NamedTuple):
    """Holds both legs in some key postures."""

    bones: Array
    """These (joint, 3, 3, side, key) are each bone's origin, x axis and z axis."""
    angles: LegAngles
    short: Array
    """The hip must sink this many metres for each leg to reach, though its heel is as high as it may go."""


def solve_legs(body: Body, footprints: Array, pelvis: Array, pelvis_slope: Array, place: Array) -> Legs:
    """Return the legs from a pelvis in side view (key) to footprints (key, side, 3) about the x `place`.

    The knees part in a squat, and the heels rise where they must.
    """
    (print_x, print_y, yaws), (foot_ahead, _, foot_up) = footprints.T, body.offsets["left_foot"]
    hip_y, hip_height = OUTWARD * body.offsets["left_hip"][1], pelvis.real - body.ball_height

    # From above: each knee bends in a plane, which is splayed from the way that its foot faces.
    splay = _splay(body, yaws, hip_height)
    foot_heading, knee_heading = np.exp(1j * yaws), np.exp(1j * (yaws - splay))
    ball = place + print_x + 1j * print_y + foot_ahead * foot_heading
    ball_to_hip = pelvis.imag + 1j * hip_y - ball
    heel_rise, short = _heel_rises(body, ball_to_hip / knee_heading, hip_height)

    # From the front: that plane rolls about its level line, until it holds both the ankle and the hip.
    foot = np.exp(1j * heel_rise)
    ball_to_ankle = complex(-foot_up, -foot_ahead) * foot
    ankle_to_hip = (ball_to_hip - ball_to_ankle.imag * foot_heading) / knee_heading
    from_the_front = hip_height - ball_to_ankle.real - 1j * ankle_to_hip.imag
    height_in_plane = np.abs(from_the_front)
    roll = from_the_front / height_in_plane

    # In that plane: the shank and the thigh make a triangle with the line from the ankle to the hip.
    shank, thigh = _shank_and_thigh(body, height_in_plane + 1j * ankle_to_hip.real)

    level = np.ones_like(foot)
    bones = _bones_turned(
        slopes=np.array([thigh, shank, foot, level]),
        rolls=np.array([roll, roll, level, level]),
        headings=np.array([knee_heading, knee_heading, foot_heading, foot_heading]),
    )
    hip, knee, ankle, toes = bones
    hip[ORIGIN, 0], hip[ORIGIN, 1], hip[ORIGIN, 2] = pelvis.imag, hip_y, pelvis.real
    knee[ORIGIN] = hip[ORIGIN] - body.thigh * hip[Z_AXIS]
    ankle[ORIGIN] = knee[ORIGIN] - body.shank * knee[Z_AXIS]
    toes[ORIGIN] = ankle[ORIGIN] + foot_ahead * ankle[X_AXIS] + foot_up * ankle[Z_AXIS]

    angles = LegAngles(
        *_hip_swing(hip[Z_AXIS], pelvis_slope),
        *_ankle_roll_and_twist(np.angle(roll), splay, shank, foot),
        knee=np.angle(shank / thigh),
        toes=-heel_rise,
    )
    return Legs(bones, angles, short)


def _splay(body: Body, yaws: Array, hip_height: Array) -> Array:
    """Return the angle from each knee's plane to its foot."""
    squat = (legs.SQUAT_GAIN * (legs.SQUAT_HEIGHT - hip_height / body.leg)).clip(0.0, 1.0)
    return np.asarray(
        legs.MOST_SPLAY * np.tanh(legs.SPLAY_GAIN * yaws - legs.SQUAT_SPLAY * OUTWARD * squat**2)
    )


def _shank_and_thigh(body: Body, ankle_to_hip: Array) -> tuple[Array, Array]:
    """Return their slopes, with the knee ahead of the line."""
    length = np.abs(ankle_to_hip)
    shank = ankle_to_hip / length * np.exp(1j * _angle_opposite(body.thigh, body.shank, length))
    knee_to_hip = ankle_to_hip - body.shank * shank
    return shank, knee_to_hip / np.abs(knee_to_hip)


def _bones_turned(slopes: Array, rolls: Array, headings: Array) -> Array:
    """Return `Legs.bones` with no origins yet. Each is sloped about y, rolled about x, and then headed."""
    in_side_view = np.stack([1j * slopes, slopes], axis=1)  # the x axis is a quarter turn on from the z axis
    ahead, up, rolls = in_side_view.imag, in_side_view.real, rolls[:, None]
    from_above = (ahead - 1j * up * rolls.imag) * headings[:, None]
    bones = np.zeros((len(slopes), 3, 3, *slopes.shape[1:]))
    axes = bones[:, X_AXIS:]
    axes[:, :, 0], axes[:, :, 1], axes[:, :, 2] = from_above.real, from_above.imag, up * rolls.real
    return bones


def _hip_swing(thigh_axis: Array, pelvis_slope: Array) -> tuple[Array, Array]:
    """Return the x and y of the rotation vector that takes the pelvis's z axis straight to the thigh's."""
    ahead, aside, up = thigh_axis
    in_pelvis = (up + 1j * ahead) / pelvis_slope
    # It lies along the cross product of the two, whose length is the sine of its angle.
    cross_x, cross_y, angle = -aside, in_pelvis.imag, np.arccos(in_pelvis.real.clip(-1.0, 1.0))
    scale = angle / np.maximum(np.hypot(cross_x, cross_y), 1e-9)
    return cross_x * scale, cross_y * scale


def _ankle_roll_and_twist(roll: Array, splay: Array, shank: Array, foot: Array) -> tuple[Array, Array]:
    """Return the ankle's turns about x and z, which undo the roll of the knee's plane and add the splay.

    Both are small, so they add as a vector. The joint has it in the frame halfway from the shank to the foot.
    """
    turn, halfway = splay - 1j * roll, np.sqrt(shank * foot)
    in_joint = turn / halfway
    return in_joint.imag, in_joint.real


def _heel_rises(body: Body, hips: Array, heights: Array) -> tuple[Array, Array]:
    """Return the feet's pitches and `Legs.short`, for hips at an x + iy and a height from the toes."""
    line = np.hypot(heights, hips.imag) + 1j * hips.real
    length, slope, (ankle, knee) = np.abs(line), np.angle(line), _from_the_ball(body)
    # The foot is one side of a triangle: with a straight leg, or with the shank at the ankle's limit.
    to_reach = slope - _angle_opposite(legs.STRAIGHT * body.leg, abs(ankle), length) - np.angle(ankle)
    to_bend = slope + _angle_opposite(body.thigh, abs(knee), length) - np.angle(knee)
    most = legs.HIGHEST_HEEL * ((legs.TIPTOE_AHEAD + hips.real / body.leg) / legs.TIPTOE_FADE).clip(0.0, 1.0)
    on_tiptoe = ankle * np.exp(1j * most)
    level = (hips.real - on_tiptoe.imag) ** 2 + hips.imag**2
    highest = on_tiptoe.real + np.sqrt(np.maximum((legs.STRAIGHT * body.leg) ** 2 - level, 0.0))
    return np.maximum(np.minimum(to_reach, most), to_bend).clip(min=0.0), heights - highest


@lru_cache(maxsize=256)
def _from_the_ball(body: Body) -> tuple[complex, complex]:
    """Return the ankle and the knee in side view, over a flat foot with the shank as far ahead as it goes."""
    ahead, _, up = body.offsets["left_foot"]
    ankle = complex(-up, -ahead)
    return ankle, ankle + body.shank * np.exp(-1j * body.ranges["left_ankle"][0][1])


def _angle_opposite(side: float, second: float, thirds: Array) -> Array:
    """Return a triangle's angle that is opposite one side, by the law of cosines."""
    cosines = (second**2 - side**2 + thirds**2) / (2.0 * second * thirds)
    return np.asarray(np.arccos(cosines.clip(-1.0, 1.0)))
