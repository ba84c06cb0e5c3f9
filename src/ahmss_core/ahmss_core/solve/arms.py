"""Two-bone arms. The elbow stays as near to the blended posture as the wrist's range allows."""

from collections.abc import Sequence
from math import acos, atan2, cos, hypot, radians, sin, sqrt

from ahmss_core.body import Body
from ahmss_core.goals import HandGoal
from ahmss_core.skeleton import Side
from ahmss_core.solve.trunk import Chain, Pull, child, set_within_limits
from ahmss_core.spatial import (
    Pose,
    Quat,
    Vec,
    about,
    about_y,
    about_z,
    add,
    between,
    clamp,
    conjugate,
    cross,
    dot,
    heading_of,
    lerp,
    multiply,
    nlerp,
    rotate,
    scale,
    sub,
    to_swing_twist,
    unit,
)

LEAST_BEND = radians(6)
EASY_REACH = 0.975  # of the upper arm; the trunk helps beyond it
EASE = 0.02  # metres over which that help sets in
WRIST_MARGIN = radians(1.5)
SWIVEL_ROUNDS = 3
SWIVEL_DAMPING = 0.05


def _sideways(forearm: Vec) -> float:
    """The wrist's bend toward the little finger, from the forearm's direction in the hand's frame."""
    x, y, z = forearm
    sine = hypot(x, y)
    return x * atan2(sine, -z) / sine if sine else 0.0


class Reach:
    """One arm, and the wrist pose that its goals add up to."""

    def __init__(
        self, body: Body, angles: list[float], chain: Chain, side: Side, goals: Sequence[HandGoal]
    ) -> None:
        self.body, self.angles, self.side = body, angles, side
        self.collar = child(body, angles, chain.chest, f"{side}_collar")
        self.shoulder = child(body, angles, self.collar, f"{side}_shoulder")
        own = [goal for goal in goals if goal.side == side]
        while len(own) > 1 and any(goal.weight >= 1.0 for goal in own[1:]):
            del own[0]
        self.target = self._wrist(self.shoulder) if own[0].weight < 1.0 else Pose()
        self.pinned = 0.0  # how far the wrist is fixed to the world, where only the trunk can help it
        for goal in own:
            pose = goal.pose
            if goal.anchor == "chest":
                pose = Pose(chain.chest.position, about_z(heading_of(chain.chest.rotation))) @ pose
            elif goal.anchor == "head":
                pose = chain.head(body, angles) @ pose
            self.target = Pose(
                add(lerp(self.target.position, pose.position, goal.weight), goal.detour),
                nlerp(self.target.rotation, pose.rotation, goal.weight),
            )
            self.pinned += ((goal.anchor == "world") - self.pinned) * goal.weight

    def shortfall(self) -> Pull | None:
        """How the shoulder must move to get within an upper arm of a place that the elbow can be."""
        if not self.pinned:
            return None
        wrist, hand = self.target
        x, y, z = rotate(conjugate(hand), unit(sub(wrist, self.shoulder.position)))
        if excess := self._past_wrist_range((x, y, z)):
            allowed = x * (1.0 - excess / _sideways((x, y, z)))
            rest = sqrt((1.0 - allowed * allowed) / max(1.0 - x * x, 1e-9))
            x, y, z = allowed, y * rest, z * rest
        elbow = sub(wrist, scale(rotate(hand, (x, y, z)), self.body.forearm))
        gap = sub(elbow, self.shoulder.position)
        short = hypot(*gap) - EASY_REACH * self.body.upper_arm
        if short <= 0.0:
            return None
        eased = short * short / (2 * EASE) if short < EASE else short - EASE / 2
        return Pull(self.shoulder.position, scale(unit(gap), min(eased, 0.15) * self.pinned**4))

    def solve(self) -> Pose:
        """Set the shoulder, elbow and wrist. Return the wrist pose that they give."""
        body, angles, side = self.body, self.angles, self.side
        upper, fore = body.upper_arm, body.forearm
        line = sub(self.target.position, self.shoulder.position)
        bend = acos(clamp((dot(line, line) - upper**2 - fore**2) / (2 * upper * fore), -1.0, 1.0))
        bend = clamp(bend, LEAST_BEND, -body.ranges[f"{side}_elbow"][0][1])
        unturned = rotate(self.shoulder.rotation, (fore * sin(bend), 0.0, -upper - fore * cos(bend)))
        upper_arm = multiply(between(unturned, line), self.shoulder.rotation)
        upper_arm = self._swivel(upper_arm, unit(line), bend)

        in_collar = multiply(conjugate(self.collar.rotation), upper_arm)
        set_within_limits(body, angles, f"{side}_shoulder", to_swing_twist(in_collar))
        shoulder = child(body, angles, self.collar, f"{side}_shoulder")
        hand = multiply(conjugate(multiply(shoulder.rotation, about_y(-bend))), self.target.rotation)
        # The forearm twists first and the wrist swings after: a swing and twist, read from the hand.
        x, y, twist = to_swing_twist(conjugate(hand))
        set_within_limits(body, angles, f"{side}_elbow", (0.0, -bend, -twist))
        set_within_limits(body, angles, f"{side}_wrist", (-x, -y, 0.0))
        return self._wrist(shoulder)

    def _wrist(self, shoulder: Pose) -> Pose:
        elbow = child(self.body, self.angles, shoulder, f"{self.side}_elbow")
        return child(self.body, self.angles, elbow, f"{self.side}_wrist")

    def _past_wrist_range(self, forearm: Vec) -> float:
        low, high = self.body.ranges[f"{self.side}_wrist"]
        sideways = _sideways(forearm)
        return sideways - clamp(sideways, low[1] + WRIST_MARGIN, high[1] - WRIST_MARGIN)

    def _swivel(self, upper_arm: Quat, axis: Vec, bend: float) -> Quat:
        """Turn the elbow about the line to the wrist until the wrist is within its sideways range."""
        into_hand = conjugate(self.target.rotation)
        for _ in range(SWIVEL_ROUNDS):
            forearm = rotate(upper_arm, (sin(bend), 0.0, -cos(bend)))
            excess = self._past_wrist_range(rotate(into_hand, forearm))
            if not excess:
                break
            slope = rotate(into_hand, cross(axis, forearm))[0]
            swivel = clamp(-excess * slope / (slope * slope + SWIVEL_DAMPING), -0.3, 0.3)
            upper_arm = multiply(about(axis, swivel), upper_arm)
        return upper_arm
