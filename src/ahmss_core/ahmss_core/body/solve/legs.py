"""Solves two-bone inverse kinematics for the legs.

Each knee points nearly the way that its foot does, unless a goal says otherwise.
"""

from collections.abc import Sequence
from math import asin, atan2, cos, hypot, radians, sin, sqrt, tanh

from ahmss_core.body.goals import FootGoal, LegGoal
from ahmss_core.body.model import Body
from ahmss_core.body.solve.trunk import pelvis_frame
from ahmss_core.skeleton import HEADING, LEG, OUTWARD, SIDES, SLOT, Side, sided
from ahmss_core.spatial import (
    Pose,
    Quat,
    about_y,
    about_z,
    between,
    clamp,
    conjugate,
    from_swing_twist,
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
DEEPLY_BENT, HIP_MARGIN = radians(80), radians(2)
# A squat sets in as the hip comes down past a share of the leg's length, and turns the knees out.
SQUAT_HEIGHT, SQUAT_GAIN, SQUAT_SPLAY = 0.85, 2.2, 3.0
# A heel may rise if its ball is less far ahead of the hip than this, in leg lengths, and not toes up.
TIPTOE_AHEAD, TIPTOE_FADE, TOES_UP = 0.34, 0.12, 0.1  # the last is in radians
JOINTS = {side: sided(side, LEG) for side in SIDES}
SLOTS = {side: [SLOT[name] for name in names] for side, names in JOINTS.items()}


def _triangle_angles(body: Body, length: float) -> tuple[float, float]:
    """Return the angles at the hip and the ankle of the triangle of thigh, shank and a length."""
    thigh, shank, reach = body.thigh, body.shank, clamp(length, 0.1, body.leg)
    along = (thigh * thigh + reach * reach - shank * shank) / (2.0 * reach)
    square = thigh * thigh - along * along
    out = sqrt(square) if square > 0.0 else 0.0
    return atan2(out, along), atan2(out, reach - along)


class _Leg:
    """Solves one leg in the plane of its knee, with the hip as the origin."""

    __slots__ = ("ankle", "ball", "body", "foot", "pitch", "plane", "side", "splay")

    def __init__(
        self, body: Body, angles: list[float], tilt: Quat, side: Side, foot: FootGoal, share: float = 1.0
    ) -> None:
        """Place the foot in the knee's plane. `share` scales the splay of the knee."""
        (x, y, z), yaw, self.pitch, _ = foot
        self.body, self.side, self.foot = body, side, foot
        x, y, heading = x - angles[0], y - angles[1], angles[HEADING]
        hip_x, hip_y, hip_z = rotate(tilt, body.offsets[JOINTS[side][0]])
        z -= angles[2] + hip_z
        # The knees part in a squat, and make room for the trunk.
        squat = clamp(SQUAT_GAIN * (SQUAT_HEIGHT + z / body.leg), 0.0, 1.0)
        turn = SPLAY_GAIN * wrap(yaw - heading) - SQUAT_SPLAY * OUTWARD[side] * squat * squat
        self.splay = share * MOST_SPLAY * tanh(turn)
        self.plane = yaw - self.splay - heading
        c, s = cos(heading), sin(heading)
        x, y = c * x + s * y - hip_x, c * y - s * x - hip_y
        c, s = cos(self.plane), sin(self.plane)
        self.ball = c * x + s * y, c * y - s * x, z

    def _tip(self, pitch: float) -> float:
        """Pitch the foot. Return how far the hip must then come down for the ankle to be reached."""
        body, (x, y, z), c, s = self.body, self.ball, cos(pitch), sin(pitch)
        ahead, _, up = body.offsets["left_foot"]
        # A foot on its heel comes down about the heel, for as long as its toes are in the air.
        if pitch != self.foot.pitch < 0.0 and (toes := self.foot.toe_pitch) < 0.0:
            fall = min(sin(toes + pitch - self.foot.pitch), 0.0) - sin(toes)
            z -= (ahead - body.landmarks["left_heel"].offset[0]) * fall
        back, leg = c * ahead + s * up, body.leg
        x, y, z = x - back * cos(self.splay), y - back * sin(self.splay), z + s * ahead - c * up
        self.pitch, self.ankle = pitch, (x, y, z)
        square, least = STRAIGHT * STRAIGHT * leg * leg - x * x - y * y, 0.1 * leg * leg
        return -z - sqrt(square if square > least else least)

    def stretch(self) -> float:
        """Go up on the toes for a foot that is out of reach under or behind the hip. Return what is left."""
        short = self._tip(self.pitch)
        if short > 0.0:
            willing = clamp((TIPTOE_AHEAD - self.ball[0] / self.body.leg) / TIPTOE_FADE, 0.0, 1.0)
            willing *= clamp(1.0 + self.pitch / TOES_UP, 0.0, 1.0)
            most = max(self.pitch, self.pitch + willing * (HIGHEST_HEEL - self.pitch))
            for _ in range(TIPTOE_ROUNDS):
                short = self._tip(min(self.pitch + max(short, 0.0) / self.body.offsets["left_foot"][0], most))
        return short

    def solve(self, angles: list[float], untilt: Quat, sink: float) -> None:
        """Set the leg's angles. The products of turns about single axes are written out, for speed."""
        body, (hip, knee, ankle, toes) = self.body, SLOTS[self.side]
        most_flexed = body.ranges[JOINTS[self.side][2]][0][1] + 0.002
        splay_c, splay_s = cos(0.5 * self.splay), sin(0.5 * self.splay)
        for _ in range(HEEL_ROUNDS):
            (x, y, z), pitch = self.ankle, self.pitch
            length = hypot(x, y, z + sink)
            at_hip, at_ankle = _triangle_angles(body, length)
            swing, half_roll = -asin(x / length), 0.5 * atan2(y, -z - sink)
            roll_c, roll_s = cos(half_roll), sin(half_roll)
            # Back from the shank's slope about y and the roll about x; then the splay, and the pitch.
            w, x, y, z = roll_c * splay_c, -roll_s * splay_c, roll_s * splay_s, roll_c * splay_s
            apart, together = 0.5 * (pitch - swing - at_ankle), 0.5 * (pitch + swing + at_ankle)
            c, s, a, b = cos(apart), sin(apart), cos(together), sin(together)
            flexed = to_swing_twist((w * c - y * s, x * a - z * b, y * c + w * s, z * a + x * b))
            if flexed[1] > most_flexed - 1e-3:
                break
            self._tip(pitch + most_flexed - flexed[1])  # past the ankle's range the heel comes up
        # Into the knee's plane about z; then the roll, and the thigh's slope.
        c, s = cos(0.5 * self.plane), sin(0.5 * self.plane)
        w, x, y, z = c * roll_c, c * roll_s, s * roll_s, s * roll_c
        c, s = cos(0.5 * (swing - at_hip)), sin(0.5 * (swing - at_hip))
        thigh = w * c - y * s, x * c - z * s, y * c + w * s, z * c + x * s
        angles[hip] = to_swing_twist(multiply(untilt, thigh))
        angles[knee] = 0.0, at_hip + at_ankle, 0.0
        angles[ankle] = flexed
        angles[toes] = 0.0, self.foot.toe_pitch - pitch, 0.0


def plant(body: Body, angles: list[float], feet: Sequence[FootGoal]) -> None:
    """Set both legs. The pelvis sinks if a foot would otherwise be out of reach."""
    tilt = from_swing_twist(angles[3], angles[4], 0.0)
    left, right = _Leg(body, angles, tilt, "left", feet[0]), _Leg(body, angles, tilt, "right", feet[1])
    sink, untilt = max(0.0, left.stretch(), right.stretch()), conjugate(tilt)
    angles[2] -= sink
    for leg in (left, right):
        leg.solve(angles, untilt, sink)
        _, flexion, twist = angles[SLOTS[leg.side][0]]
        # A hip that is deeply bent runs out of twist, and its foot would slide. So the knee comes in.
        if flexion < -DEEPLY_BENT and abs(twist) > (most := body.ranges["left_hip"][1][2] - HIP_MARGIN):
            closer = _Leg(body, angles, tilt, leg.side, leg.foot, (most / twist) ** 2)
            closer.stretch()
            closer.solve(angles, untilt, sink)


def place(body: Body, angles: list[float], side: Side, goal: LegGoal) -> None:
    """Set one leg's hip, knee and ankle to meet a goal, with the pelvis left where it is."""
    pelvis = Pose(*pelvis_frame(angles))
    line = sub(pelvis.apply(body.offsets[f"{side}_hip"]), goal.ankle.position)
    swing = between((0.0, 0.0, 1.0), line)
    x, y, _ = rotate(conjugate(swing), goal.knee_axis)
    plane, (at_hip, at_ankle) = multiply(swing, about_z(atan2(-x, y))), _triangle_angles(body, hypot(*line))
    thigh, shank = multiply(plane, about_y(-at_hip)), multiply(plane, about_y(at_ankle))
    angles[SLOT[f"{side}_hip"]] = to_swing_twist(multiply(conjugate(pelvis.rotation), thigh))
    angles[SLOT[f"{side}_knee"]] = 0.0, at_hip + at_ankle, 0.0
    angles[SLOT[f"{side}_ankle"]] = to_swing_twist(multiply(conjugate(shank), goal.ankle.rotation))
