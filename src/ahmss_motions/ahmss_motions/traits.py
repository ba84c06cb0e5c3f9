"""This module measures what can be told about a motion without an expert."""

from typing import NamedTuple

import numpy as np

from ahmss_core.body import kinematics
from ahmss_core.body.model import Body
from ahmss_core.body.motion import BODY_PARTS, AnnotatedPart, Motion
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import direction
from ahmss_core.skeleton import HEADING, SIDES, Side
from ahmss_motions.contacts import Mask, eased, find_contacts, runs, speeds, treads
from ahmss_motions.fitting import scaled

TRAVELLING = 0.3  # m/s
FLIGHT_SECONDS, FLIGHT_HEIGHT = 0.03, 0.02
# A part is in use if it is this far from hanging easy, for this long or for a third of the clip.
IN_USE_SECONDS = 0.6
HAND_RAISED = 0.33  # arm lengths
HEAD_TURNED, TRUNK_BENT = np.radians(28), np.radians(28)
# The first kind that takes its share of the time names the clip.
SHARES = {"crawling": 0.3, "lying": 0.3, "sitting": 0.15, "running": 0.3, "jumping": 0.08, "walking": 0.3}


class Traits(NamedTuple):
    """Traits are a motion's length, speed, foot contacts, body parts in use, and kind of locomotion."""

    seconds: float
    speed: float
    """This is the pelvis's mean speed over the floor, in m/s."""
    contacts: dict[Side, list[tuple[float, float]]]
    parts: tuple[AnnotatedPart, ...]
    locomotion: str


def measure(motion: Motion, body: Body) -> Traits:
    postures, rate = scaled(motion, body), motion.rate
    joints = kinematics.forward(body, postures, fingers=False)
    down = find_contacts(body, joints, rate).down
    speed = speeds(eased(postures[:, :2], 0.3, rate), rate)
    kinds = _kinds(body, postures, joints, speed, rate)
    locomotion = next((kind for kind, share in SHARES.items() if kinds[kind].mean() >= share), "standing")

    used = {
        part: beyond.sum() >= min(IN_USE_SECONDS * rate, len(beyond) / 3)
        for part, beyond in _uses(body, joints).items()
    }
    used["legs"] |= locomotion != "standing"
    contacts = {
        side: [(start / rate, (stop - 1) / rate) for start, stop in runs(down[:, foot]) if stop > start + 1]
        for foot, side in enumerate(SIDES)
    }
    parts = tuple(part for part in BODY_PARTS if used[part])
    return Traits(motion.seconds, float(speed.mean()), contacts, parts, locomotion)


def seated(body: Body, postures: Array, joints: kinematics.Joints, rate: float) -> Mask:
    """Return the frames where the hips are low and at rest behind the feet, so that a seat must bear them."""
    ankles = (joints.point("left_ankle") + joints.point("right_ankle")) / 2
    weight = kinematics.centre_of_mass(body, joints)
    behind = ((ankles - weight)[:, :2] * direction(postures[:, HEADING])).sum(axis=1)
    thighs = np.max([rotations.rotate(joints.rotation(f"{s}_hip"), (0, 0, 1))[:, 2] for s in SIDES], axis=0)
    return (behind > 0.03) & (thighs < 0.85) & (speeds(eased(postures[:, :3], 0.08, rate), rate) < 0.12)


def _kinds(
    body: Body, postures: Array, joints: kinematics.Joints, speed: Array, rate: float
) -> dict[str, Mask]:
    heights = treads(body, joints)[..., 2].min(axis=2)
    aloft = (heights.min(axis=1) > FLIGHT_HEIGHT) & (postures[:, 2] > 0.75 * body.leg)
    kinds = {kind: np.zeros(len(postures), dtype=bool) for kind in SHARES}
    for start, stop in runs(aloft):
        if FLIGHT_SECONDS <= (stop - start) / rate < 1.2:
            strides = speed[start] > 1.5 and np.ptp(postures[start:stop, 2]) < 0.15
            around = slice(max(start - round(0.3 * rate), 0), stop + round(0.3 * rate))
            kinds["running" if strides else "jumping"][around] |= (
                strides or heights[start:stop].min(axis=1).max() > 0.05
            )
    kinds["running"] |= speed > 2.3
    low = joints.point("neck")[:, 2] < 0.45 * body.height
    kinds["crawling"] = low & (speed > TRAVELLING / 3) & (postures[:, 2] < 0.7 * body.leg)
    kinds["lying"] = joints.point("neck")[:, 2] < 0.2 * body.height
    kinds["sitting"] = seated(body, postures, joints, rate)
    kinds["walking"] = speed > TRAVELLING
    return kinds


def _uses(body: Body, joints: kinematics.Joints) -> dict[AnnotatedPart, Mask]:
    chest, hips = joints.rotation("spine3"), joints.point("pelvis")[:, 2]
    up = rotations.rotate(chest, (0.0, 0.0, 1.0))
    twist = rotations.angle_between(joints.rotation("pelvis"), chest)
    uses: dict[AnnotatedPart, Mask] = {
        "head": rotations.angle_between(chest, joints.rotation("head")) > HEAD_TURNED,
        "trunk": (up[:, 2] < np.cos(TRUNK_BENT)) | (twist > 1.3 * TRUNK_BENT),
        "legs": (hips < 0.88 * body.offsets["pelvis"][2])
        | (treads(body, joints)[..., 2].min(axis=2).max(axis=1) > 0.15),
    }
    for side, part in zip(SIDES, BODY_PARTS[2:4], strict=True):
        arm = joints.point(f"{side}_wrist") - joints.point(f"{side}_shoulder")
        uses[part] = arm[:, 2] / body.arm > HAND_RAISED - 1.0
    return uses
