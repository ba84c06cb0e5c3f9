"""Two-bone legs. Each knee points the way that its foot does."""

from collections.abc import Sequence
from math import acos, asin, atan2, cos, hypot, sin, sqrt

from ahmss_core.body import Body
from ahmss_core.goals import FootGoal
from ahmss_core.skeleton import SIDES, SLOT, Side
from ahmss_core.solve.trunk import pelvis_pose
from ahmss_core.spatial import (
    Pose,
    Vec,
    about_y,
    about_z,
    clamp,
    conjugate,
    multiply,
    to_swing_twist,
)

STRAIGHT = 0.9995  # of the leg's length
HEEL_ROUNDS = 6


def plant(body: Body, angles: list[float], feet: Sequence[FootGoal]) -> None:
    """Set both legs. The pelvis sinks if a foot would otherwise be out of reach."""
    pelvis = pelvis_pose(angles)
    balls = [_ball_from_hip(body, pelvis, side, foot) for side, foot in zip(SIDES, feet, strict=True)]
    sink = 0.0
    for ball, foot in zip(balls, feet, strict=True):
        x, y, z = _ankle(body, ball, foot.pitch)
        sink = max(sink, -z - sqrt(max((STRAIGHT * body.leg) ** 2 - x * x - y * y, 0.1 * body.leg**2)))
    angles[2] -= sink
    for side, (x, y, z), foot in zip(SIDES, balls, feet, strict=True):
        _leg(body, angles, pelvis, side, (x, y, z + sink), foot)


def _ball_from_hip(body: Body, pelvis: Pose, side: Side, foot: FootGoal) -> Vec:
    """In axes that turn with the foot."""
    hip = pelvis.apply(body.offsets[f"{side}_hip"])
    x, y, c, s = foot.ball[0] - hip[0], foot.ball[1] - hip[1], cos(foot.yaw), sin(foot.yaw)
    return c * x + s * y, c * y - s * x, foot.ball[2] - hip[2]


def _ankle(body: Body, ball: Vec, pitch: float) -> Vec:
    ahead, _, up = body.offsets["left_foot"]
    c, s = cos(pitch), sin(pitch)
    return ball[0] - c * ahead - s * up, ball[1], ball[2] + s * ahead - c * up


def _leg(body: Body, angles: list[float], pelvis: Pose, side: Side, ball: Vec, foot: FootGoal) -> None:
    thigh, shank, pitch = body.thigh, body.shank, foot.pitch
    most_flexed = body.ranges[f"{side}_ankle"][0][1]
    for rounds_left in range(HEEL_ROUNDS, -1, -1):
        x, y, z = _ankle(body, ball, pitch)
        length = hypot(x, y, z)
        reach = clamp(length, 0.1, body.leg)
        at_hip = acos(min((thigh**2 + reach**2 - shank**2) / (2 * thigh * reach), 1.0))
        at_ankle = acos(min((shank**2 + reach**2 - thigh**2) / (2 * shank * reach), 1.0))
        swing = -asin(x / length)
        # Past the ankle's range the heel comes up, as it does in a squat.
        excess = most_flexed + 0.01 - (pitch - swing - at_ankle)
        if excess < 1e-4 or not rounds_left:
            break
        pitch += 0.9 * excess
    roll = atan2(y, -z)
    rolled = (cos(roll / 2), sin(roll / 2), 0.0, 0.0)
    in_pelvis = multiply(multiply(conjugate(pelvis.rotation), about_z(foot.yaw)), rolled)
    angles[SLOT[f"{side}_hip"]] = to_swing_twist(multiply(in_pelvis, about_y(swing - at_hip)))
    angles[SLOT[f"{side}_knee"]] = 0.0, at_hip + at_ankle, 0.0
    lower_leg = multiply(rolled, about_y(swing + at_ankle))
    angles[SLOT[f"{side}_ankle"]] = to_swing_twist(multiply(conjugate(lower_leg), about_y(pitch)))
    angles[SLOT[f"{side}_foot"]] = 0.0, foot.toe_pitch - pitch, 0.0
