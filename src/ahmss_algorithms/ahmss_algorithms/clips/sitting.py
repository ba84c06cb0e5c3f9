"""This module finds the sitting down, or the standing up, in a library motion."""

import numpy as np
from scipy.ndimage import binary_closing

from ahmss_algorithms.clips.sampling import at_times, from_rest_to_rest, sampled
from ahmss_core.body import kinematics
from ahmss_core.body.model import Body
from ahmss_core.body.motion import Excerpt
from ahmss_core.errors import ActionFailed
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import TABLE_RATE, minimum_jerk, smoothstep
from ahmss_core.math.planar import direction
from ahmss_core.skeleton import GROUPS, HEADING, SIDES, SLOT
from ahmss_motions import traits
from ahmss_motions.clip import Signal, as_posture
from ahmss_motions.contacts import eased, runs, treads

LONGEST_DESCENT, LONGEST_SETTLING, SHORTEST_DESCENT = 2.2, 1.3, 0.8  # seconds
LONGEST_GAP, SETTLED_SECONDS = 0.8, 0.3  # seconds off the seat that are ignored, and kept after settling
STANDING_SLACK, SEATED_SLACK = 0.03, 0.005  # by which an upright person may miss their straightest
TRUSTED_FALL = 0.3  # metres, from which the performer's own pace is used in full
LAP_START, LAP_LENGTH = 0.05, 0.85  # shares of the descent, over which the hands go to the lap
PACE_SECONDS = 0.12  # over which the pelvis's progress is smoothed
DESCENT = 0.39  # metres down and back, as to an ordinary chair
QUICKEST = 1.25  # seconds down to a chair; a performer gets onto a stool sooner
LEAD = (0.5, 0.05)  # seconds over which the clip gathers speed, and for which it waits before that
# The performer's hands feel for a stool that is not there, so ours keep only a share of that.
OWN_ARMS = 0.2
ARMS_BALANCING = as_posture(
    {
        "left_shoulder": (8, -36, 0),
        "right_shoulder": (-8, -36, 0),
        "left_elbow": (0, -42, -35),
        "right_elbow": (0, -42, 35),
    }
)


class SeatCapture:
    """This adapter makes the plainest sitting down in a motion read like a key-framed clip.

    Standing up is treated as sitting down, backward.
    """

    def __init__(self, body: Body, excerpt: Excerpt, *, sits: bool) -> None:
        self._order = slice(None, None, 1 if sits else -1)
        postures = sampled(excerpt.motion, body)[self._order]
        joints = kinematics.forward(body, postures, fingers=False)
        upright = rotations.rotate(joints.rotation("spine3"), (0.0, 0.0, 1.0))[:, 2]
        lifted = treads(body, joints)[..., 2].min(axis=2).sum(axis=1)
        resting = np.pad(traits.seated(body, postures, joints, TABLE_RATE), 60, mode="edge")
        found = []
        for start, stop in runs(binary_closing(resting, np.ones(round(LONGEST_GAP * TABLE_RATE)))[60:-60]):
            if start >= SHORTEST_DESCENT * TABLE_RATE / 2:
                first, last = _span(postures[:, 2], upright, start, stop)
                # The plainest is the one with least turning and stepping, and a real descent.
                cost = np.ptp(postures[first:last, HEADING]) + 4 * lifted[first:last].mean()
                found.append((cost - 4 * (postures[first, 2] - postures[last, 2]), first, start, last))
        if not found:
            what = "sits down" if sits else "stands up"
            raise ActionFailed(
                "algorithm", f"nobody {what} in the clip {excerpt.name}. Name another, or more of it"
            )
        _, first, touchdown, last = min(found)
        slowing = max(QUICKEST * TABLE_RATE / (touchdown - first), 1.0)
        own = from_rest_to_rest(*LEAD, slowing * (last - first) / TABLE_RATE) / slowing
        self._postures = postures = at_times(postures[first : last + 1], own)
        self.seconds = (len(own) - 1) / TABLE_RATE

        # The performer's own steps and turn are left out, as the feet stay where they are.
        ahead = postures[:, :2] @ direction(postures[-1, HEADING])
        landed = np.searchsorted(own, (touchdown - first) / TABLE_RATE)
        plain = minimum_jerk(np.arange(len(own)) / landed)
        for axis, course in ((0, ahead), (2, postures[:, 2])):
            postures[:, axis] = -DESCENT * _progress(course, plain)
        postures[:, 1] = postures[:, HEADING] = 0.0
        sunk = (plain - postures[:, 2] / DESCENT) / 2
        arms = np.r_[tuple(SLOT[joint] for side in SIDES for joint in GROUPS[f"{side}_arm"])]
        postures[:, arms] = OWN_ARMS * postures[:, arms] + np.outer(np.tanh(4 * sunk), ARMS_BALANCING[arms])
        self._lap = smoothstep((sunk - LAP_START) / LAP_LENGTH)

    def postures(self, shares: Array) -> Array:
        return at_times(self._postures[self._order], shares * self.seconds)

    def signal(self, name: Signal, shares: Array) -> Array:
        return at_times(self._lap[self._order] * (name == "lap"), shares * self.seconds)


def _span(heights: Array, upright: Array, start: int, stop: int) -> tuple[int, int]:
    """Return the frames at which the person last stood straight, and has straightened on the seat."""
    earliest = max(start - round(LONGEST_DESCENT * TABLE_RATE), 0)
    before = (upright + heights)[earliest : max(start - round(SHORTEST_DESCENT * TABLE_RATE), earliest) + 1]
    after = upright[start : min(stop, start + round(LONGEST_SETTLING * TABLE_RATE))]
    first = earliest + int(np.flatnonzero(before > before.max() - STANDING_SLACK)[-1])
    last = start + int(np.flatnonzero(after > after.max() - SEATED_SLACK)[0])
    return first, min(last + round(SETTLED_SECONDS * TABLE_RATE), len(heights) - 1)


def _progress(course: Array, plain: Array) -> Array:
    """Return a smooth curve that goes from 0 to 1 as a course falls.

    For a course that hardly falls, as onto a high stool, the curve gives way to `plain`.
    """
    fallen = course.max() - np.maximum.accumulate(course[::-1])[::-1]
    trust = smoothstep(fallen[-1] / TRUSTED_FALL)
    padded = np.pad(plain + trust * (fallen / (fallen[-1] or 1.0) - plain), 30, mode="edge")
    curve = eased(padded, PACE_SECONDS, TABLE_RATE)[30:-30]
    return (curve - curve[0]) / (curve[-1] - curve[0])
