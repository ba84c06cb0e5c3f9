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
    between,
    clamp,
    conjugate,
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
EASY_REACH = 0.95  # of the upper arm; the trunk helps beyond it
EASE = 0.04  # metres over which that help sets in
MARGIN = radians(1.5)
BESIDE_TRUNK = radians(15)  # of the shoulder's forward swing
SWIVEL_ROUNDS = 3
SWIVEL_DAMPING = 0.15
NUDGE = 1e-3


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
        self.firmness = 0.0
        for goal in own:
            pose = goal.pose
            if goal.anchor == "chest":
                pose = Pose(chain.chest.position, about_z(heading_of(chain.chest.rotation))) @ pose
            elif goal.anchor == "head":
                pose = chain.head(body, angles) @ pose
            elif goal.anchor == "posture":
                pose = self._wrist(self.shoulder) @ pose
            self.target = Pose(
                lerp(self.target.position, pose.position, goal.weight),
                nlerp(self.target.rotation, pose.rotation, goal.weight),
            )
            self.pinned += ((goal.anchor == "world") * goal.firmness - self.pinned) * goal.weight
            self.firmness += (goal.firmness - self.firmness) * goal.weight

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
        shoulder, (x, y, twist) = self._swivelled(upper_arm, unit(line), bend)
        set_within_limits(body, angles, f"{side}_shoulder", shoulder)
        set_within_limits(body, angles, f"{side}_elbow", (0.0, -bend, twist))
        set_within_limits(body, angles, f"{side}_wrist", (x, y, 0.0))
        return self._wrist(child(body, angles, self.collar, f"{side}_shoulder"))

    def _wrist(self, shoulder: Pose) -> Pose:
        elbow = child(self.body, self.angles, shoulder, f"{self.side}_elbow")
        return child(self.body, self.angles, elbow, f"{self.side}_wrist")

    def _past_wrist_range(self, forearm: Vec) -> float:
        low, high = self.body.ranges[f"{self.side}_wrist"]
        sideways = _sideways(forearm)
        return sideways - clamp(sideways, low[1] + MARGIN, high[1] - MARGIN)

    def _swivelled(self, upper_arm: Quat, axis: Vec, bend: float) -> tuple[Vec, Vec]:
        """Turn the elbow about the line to the wrist until the joints are in range, or as near as may be.

        Returns the shoulder's angles, and the wrist's two with the forearm's twist.
        """
        into_collar, into_hand, flexed = (
            conjugate(self.collar.rotation),
            conjugate(self.target.rotation),
            about_y(-bend),
        )
        shoulder, elbow, wrist = (
            self.body.ranges[f"{self.side}_{name}"] for name in ("shoulder", "elbow", "wrist")
        )
        low, high = ([*shoulder[end], *wrist[end][:2], elbow[end][2]] for end in (0, 1))

        def angles_for(turn: Quat) -> tuple[float, ...]:
            # The forearm twists first and the wrist swings after: a swing and twist, read from the hand.
            x, y, twist = to_swing_twist(multiply(into_hand, multiply(turn, flexed)))
            return *to_swing_twist(multiply(into_collar, turn)), -x, -y, -twist

        now = angles_for(upper_arm)
        # An arm that hangs beside the trunk cannot go in across it as a raised one can.
        inward = clamp(-now[1] - BESIDE_TRUNK, 0.0, 0.7)
        low[0], high[0] = (-inward, high[0]) if self.side == "left" else (low[0], inward)
        for _ in range(SWIVEL_ROUNDS):
            excess = [
                each - clamp(each, a + MARGIN, b - MARGIN) for each, a, b in zip(now, low, high, strict=True)
            ]
            if not any(excess):
                break
            nudged = angles_for(multiply(about(axis, NUDGE), upper_arm))
            slopes = [(after - before) / NUDGE for before, after in zip(now, nudged, strict=True)]
            pull = sum(each * slope for each, slope in zip(excess, slopes, strict=True))
            # A joint's say in the step's size sets in gradually, so the step never jumps.
            size = sum(
                min(abs(each) / MARGIN, 1.0) * slope**2 for each, slope in zip(excess, slopes, strict=True)
            )
            upper_arm = multiply(
                about(axis, clamp(-pull / (size + SWIVEL_DAMPING), -0.25, 0.25) * self.firmness), upper_arm
            )
            now = angles_for(upper_arm)
        return (now[0], now[1], now[2]), (now[3], now[4], now[5])
