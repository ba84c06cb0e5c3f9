"""Two-bone legs. Each knee points nearly the way that its foot does, unless a goal says otherwise."""

from collections.abc import Sequence
from math import acos, asin, atan2, cos, hypot, radians, sin, sqrt, tanh

from ahmss_core.body import Body
from ahmss_core.goals import FootGoal, LegGoal
from ahmss_core.skeleton import HEADING, OUTWARD, SIDES, SLOT, Side
from ahmss_core.solve.trunk import pelvis_pose
from ahmss_core.spatial import (
    Pose,
    Vec,
    about_y,
    about_z,
    between,
    clamp,
    conjugate,
    multiply,
    rotate,
    sub,
    to_swing_twist,
    wrap,
)

STRAIGHT = 0.999  # of the leg's length
HEEL_ROUNDS, TIPTOE_ROUNDS = 8, 4
HIGHEST_HEEL = radians(38)
MOST_SPLAY = radians(12)  # of a foot from its knee; it spares the hip in a turn
SPLAY_GAIN = 1.6


def _corners(body: Body, length: float) -> tuple[float, float]:
    """Of the triangle of thigh and shank, at the hip and at the ankle."""
    thigh, shank, reach = body.thigh, body.shank, clamp(length, 0.1, body.leg)
    return (
        acos(min((thigh**2 + reach**2 - shank**2) / (2 * thigh * reach), 1.0)),
        acos(min((shank**2 + reach**2 - thigh**2) / (2 * shank * reach), 1.0)),
    )


class _Leg:
    """Works in the plane of the knee, from the hip."""

    def __init__(self, body: Body, pelvis: Pose, heading: float, side: Side, foot: FootGoal) -> None:
        self.body, self.side, self.foot, self.pitch = body, side, foot, foot.pitch
        hip = pelvis.apply(body.offsets[f"{side}_hip"])
        # The knees part in a squat, and make room for the trunk.
        squat = clamp(2.2 * (0.85 - (hip[2] - foot.ball[2]) / body.leg), 0.0, 1.0)
        self.splay = MOST_SPLAY * tanh(SPLAY_GAIN * wrap(foot.yaw - heading) - 3.0 * OUTWARD[side] * squat**2)
        x, y = foot.ball[0] - hip[0], foot.ball[1] - hip[1]
        c, s = cos(foot.yaw - self.splay), sin(foot.yaw - self.splay)
        self.ball = c * x + s * y, c * y - s * x, foot.ball[2] - hip[2]

    def ankle(self, pitch: float, sink: float) -> Vec:
        ahead, _, up = self.body.offsets["left_foot"]
        c, s, (x, y, z) = cos(pitch), sin(pitch), self.ball
        if self.foot.pitch < 0.0:  # a foot on its heel comes down about the heel
            z -= (ahead - self.body.landmarks["left_heel"].offset[0]) * (min(s, 0.0) - sin(self.foot.pitch))
        back = c * ahead + s * up
        return x - back * cos(self.splay), y - back * sin(self.splay), z + sink + s * ahead - c * up

    def overstretch(self) -> float:
        """How far the hip must come down for the foot to be reached."""
        x, y, z = self.ankle(self.pitch, 0.0)
        return -z - sqrt(max((STRAIGHT * self.body.leg) ** 2 - x * x - y * y, 0.1 * self.body.leg**2))

    def stretch(self) -> float:
        """Go up on the toes for a foot that is out of reach under or behind the hip. Return what is left."""
        short = self.overstretch()
        if short > 0.0:
            willing = clamp((0.34 - self.ball[0] / self.body.leg) / 0.12, 0.0, 1.0) * clamp(
                1.0 + self.pitch / 0.1, 0.0, 1.0
            )
            most = max(self.pitch, self.pitch + willing * (HIGHEST_HEEL - self.pitch))
            for _ in range(TIPTOE_ROUNDS):
                self.pitch = min(self.pitch + max(short, 0.0) / self.body.offsets["left_foot"][0], most)
                short = self.overstretch()
        return short

    def solve(self, angles: list[float], pelvis: Pose, sink: float) -> None:
        body, side, foot = self.body, self.side, self.foot
        pitch = self.pitch
        most_flexed = body.ranges[f"{side}_ankle"][0][1] + 0.002
        for _ in range(HEEL_ROUNDS):
            x, y, z = self.ankle(pitch, sink)
            length = hypot(x, y, z)
            at_hip, at_ankle = _corners(body, length)
            swing, roll = -asin(x / length), atan2(y, -z)
            rolled = (cos(roll / 2), sin(roll / 2), 0.0, 0.0)
            lower_leg = multiply(rolled, about_y(swing + at_ankle))
            ankle = to_swing_twist(
                multiply(conjugate(lower_leg), multiply(about_z(self.splay), about_y(pitch)))
            )
            angles[SLOT[f"{side}_foot"]] = 0.0, foot.toe_pitch - pitch, 0.0
            if ankle[1] > most_flexed - 1e-3:
                break
            pitch += most_flexed - ankle[1]  # past the ankle's range the heel comes up, as in a squat
        plane = multiply(multiply(conjugate(pelvis.rotation), about_z(foot.yaw - self.splay)), rolled)
        angles[SLOT[f"{side}_hip"]] = to_swing_twist(multiply(plane, about_y(swing - at_hip)))
        angles[SLOT[f"{side}_knee"]] = 0.0, at_hip + at_ankle, 0.0
        angles[SLOT[f"{side}_ankle"]] = ankle


def plant(body: Body, angles: list[float], feet: Sequence[FootGoal]) -> None:
    """Set both legs. The pelvis sinks if a foot would otherwise be out of reach."""
    pelvis = pelvis_pose(angles)
    legs = [_Leg(body, pelvis, angles[HEADING], side, foot) for side, foot in zip(SIDES, feet, strict=True)]
    sink = max(0.0, legs[0].stretch(), legs[1].stretch())
    angles[2] -= sink
    for leg in legs:
        leg.solve(angles, pelvis, sink)


def place(body: Body, angles: list[float], side: Side, goal: LegGoal) -> None:
    pelvis = pelvis_pose(angles)
    line = sub(pelvis.apply(body.offsets[f"{side}_hip"]), goal.ankle.position)
    swing = between((0.0, 0.0, 1.0), line)
    x, y, _ = rotate(conjugate(swing), goal.knee_axis)
    plane, (at_hip, at_ankle) = multiply(swing, about_z(atan2(-x, y))), _corners(body, hypot(*line))
    thigh, shank = multiply(plane, about_y(-at_hip)), multiply(plane, about_y(at_ankle))
    angles[SLOT[f"{side}_hip"]] = to_swing_twist(multiply(conjugate(pelvis.rotation), thigh))
    angles[SLOT[f"{side}_knee"]] = 0.0, at_hip + at_ankle, 0.0
    angles[SLOT[f"{side}_ankle"]] = to_swing_twist(multiply(conjugate(shank), goal.ankle.rotation))
