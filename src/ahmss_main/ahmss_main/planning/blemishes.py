"""Measures the flaws of a previewed motion that are a reason to try another way, though not to refuse it."""

from collections.abc import Sequence

import numpy as np

from ahmss_core.body import kinematics
from ahmss_core.geometry import hands
from ahmss_core.geometry.penetration import MAX_DEPTH
from ahmss_core.geometry.self_contact import self_penetration
from ahmss_core.scene.world import World
from ahmss_core.spatial import Pose

BETWEEN_FRAMES = 0.003  # metres by which either flaw may be worse between the frames that are looked at
MAX_GRIP_GAP = 0.01  # metres


def blemish(frames: Sequence[World], human: str) -> float:
    """Return the metres by which the body is too deep in itself, or a hand too far off its grip, at worst."""
    body = frames[0].scene.humans[human].body
    postures = np.array([frame.people[human].posture for frame in frames])
    excess = max(self_penetration(body, postures) - MAX_DEPTH, _grip_gap(frames, human) - MAX_GRIP_GAP)
    return max(excess + BETWEEN_FRAMES, 0.0)


def _grip_gap(frames: Sequence[World], human: str) -> float:
    """Return the furthest that a hand gets from a grip that it works. What is carried follows the hand."""
    body, worst = frames[0].scene.humans[human].body, 0.0
    working = [each for each in frames if any(not hold.carried for hold in each.people[human].holds.values())]
    if not working:
        return worst
    joints = kinematics.forward(
        body, np.array([each.people[human].posture for each in working]), fingers=False
    )
    for row, frame in enumerate(working):
        for side, hold in frame.people[human].holds.items():
            x, y, z, w, i, j, k = joints.pose(f"{side}_wrist")[row].tolist()
            wrist = Pose((x, y, z), (w, i, j, k))
            gaps = (
                hands.gap_to_grip(body, grip, side, frame.pose(hold.object, grip.part).inverse() @ wrist)
                for grip in frame.scene.things[hold.object].grips[hold.grip]
            )
            worst = max(worst, min(gaps))
    return worst
