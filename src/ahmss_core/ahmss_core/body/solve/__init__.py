"""The contact solve puts feet and hands on their goals after the blend, within the joint limits.

It is analytic inverse kinematics. It works on a posture held as a list of floats, for speed.
"""

from collections.abc import Sequence

import numpy as np

from ahmss_core.body.goals import FootGoal, HandGoal, LegGoal
from ahmss_core.body.model import Body
from ahmss_core.body.solve import arms, legs, trunk
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import POSTURE_SIZE, SIDES, Side
from ahmss_core.spatial import Pose

LEAN_ROUNDS = 3


def restore_contacts(
    body: Body,
    posture: Array,
    feet: Sequence[FootGoal],
    hands: Sequence[HandGoal],
    posed: Sequence[LegGoal] = (),
) -> tuple[Array, dict[Side, Pose]]:
    """Return the solved posture, and the world pose of each wrist that had a goal."""
    angles: list[float] = np.minimum(np.maximum(posture, body.lower), body.upper).tolist()
    if feet:
        legs.plant(body, angles, feet)
    for side, goal in zip(SIDES, posed, strict=False):
        legs.place(body, angles, side, goal)
    wrists: dict[Side, Pose] = {}
    if hands:
        sides = sorted({goal.side for goal in hands if goal.anchor != "edge"})
        for rounds_left in range(LEAN_ROUNDS, -1, -1):
            chain = trunk.SpineChain.of(body, angles)
            reaches = [arms.ArmSolver(body, angles, chain, side, hands) for side in sides]
            pulls = [pull for reach in reaches if (pull := reach.shortfall())]
            if not (pulls and rounds_left):
                break
            trunk.lean(body, angles, chain, pulls)
        wrists = {reach.side: reach.solve() for reach in reaches}
    solved = np.fromiter(angles, float, POSTURE_SIZE)
    return np.minimum(np.maximum(solved, body.lower), body.upper), wrists
