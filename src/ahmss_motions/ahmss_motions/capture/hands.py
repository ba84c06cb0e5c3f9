"""This module retargets the palms and fingers of a take."""

import re

import numpy as np

from ahmss_core.body.kinematics import FULL_CURL
from ahmss_core.geometry.hands import SHAPES
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import FINGERS, HAND_CHANNELS, OUTWARD, Side
from ahmss_motions.capture.names import hint, without_shared_prefix
from ahmss_motions.capture.neutral import Neutral
from ahmss_motions.capture.rig import Rig
from ahmss_motions.capture.take import Take

EASY_TWIST = np.radians(25)  # of a forearm, palm backward
STILL_FINGERS = 0.02
Fingers = dict[str, list[int]]
"""This lists each finger's joints, from its knuckle to its tip."""


def fingers_of(take: Take, wrist: int) -> Fingers:
    found: Fingers = {}
    names = without_shared_prefix(take.names)
    matches = {joint: re.search(r"finger[-_ ]?([0-5])", names[joint].lower()) for joint in take.below(wrist)}
    numbers = {joint: int(match[1]) for joint, match in matches.items() if match}
    thumb = 1 if 5 in numbers.values() else 0  # MakeHuman counts from one, and Biped from zero
    for joint in matches:
        role = next(iter(hint(names[joint]).roles), "")
        if role == "finger" and joint in numbers:
            role = FINGERS[max(numbers[joint] - thumb, 0)]
        if role in FINGERS or not names[joint]:
            for name, chain in found.items():
                role = name if take.parents[joint] == chain[-1] else role
            if role in FINGERS:
                found.setdefault(role, []).append(joint)
    for chain in found.values():
        if len(chain) > 4 and take.distance(wrist, chain[0]) < take.distance(*chain[:2]):
            del chain[0]  # it lies in the palm
    return found


def palm_rotations(take: Take, rig: Rig, neutral: Neutral, side: Side, forearm: Array) -> Array:
    """Return the world rotations of our wrist. `forearm` has those of our elbow, with no twist."""
    hand, fingers = rig.hands[side], fingers_of(take, rig.joints[f"{side}_wrist"])
    back = rotations.conjugate(take.rotations[:, hand])

    def seen(vectors: Array) -> Array:
        return rotations.rotate(back, vectors).mean(axis=0)

    knuckles = {name: chain[0] for name, chain in fingers.items() if name != "thumb"}
    if neutral.pose is None:
        usual = rotations.multiply(forearm, rotations.about_z(-OUTWARD[side] * EASY_TWIST))
        z, y = (seen(rotations.rotate(usual, axis)) for axis in ((0.0, 0.0, 1.0), (0.0, 1.0, 0.0)))
        tips = list(knuckles.values()) or take.below(hand)[:1]
        along = seen(take.positions[:, hand] - take.positions[:, tips].mean(axis=1)) if tips else z
        z = along if rotations.unit(along) @ rotations.unit(z) > 0.5 else z
    else:  # the wrist is straight, and the arm was raised from the side with no twist
        line = neutral.pose[rig.joints[f"{side}_elbow"]] - neutral.pose[rig.joints[f"{side}_wrist"]]
        raised = rotations.multiply(neutral.axes[hand], rotations.between((0.0, 0.0, 1.0), line))
        z, y = rotations.rotate(raised, [(0.0, 0.0, 1.0), (0.0, 1.0, 0.0)])
    if "index" in knuckles and "pinky" in knuckles:
        across = np.cross(
            z, seen(take.positions[:, knuckles["index"]] - take.positions[:, knuckles["pinky"]])
        )
        y = across if across.any() else y
    return rotations.multiply(take.rotations[:, hand], rotations.from_axes(z=z, y=y))


def finger_channels(take: Take, rig: Rig, side: Side, palm: Array) -> Array:
    """Return our finger channels (frame, 6). A finger that the take lacks, or never moves, is relaxed."""
    channels = np.tile(SHAPES["relaxed"], (len(palm), 1))
    for name, chain in fingers_of(take, rig.joints[f"{side}_wrist"]).items():
        if name != "thumb" and len(chain) >= 4:
            bones = np.diff(take.positions[:, chain[:3]], axis=1)
            _, y, z = rotations.split(rotations.rotate(rotations.conjugate(palm)[:, None], bones))
            angles = np.unwrap(np.arctan2(-OUTWARD[side] * y, -z), axis=1)
            curl = np.clip(angles[:, 1] / FULL_CURL[:2].sum(), 0.0, 1.0)
            if np.ptp(curl) > STILL_FINGERS or curl[0] > 0.3:
                channels[:, HAND_CHANNELS.index(name)] = curl
    # Thumbs are rigged in too many ways to read, so ours closes along with the index finger.
    closing = np.clip(
        (channels[:, 2] - SHAPES["relaxed"][2]) / (SHAPES["fist"][2] - SHAPES["relaxed"][2]), -0.3, 1.0
    )
    channels[:, :2] += np.outer(closing, (SHAPES["fist"] - SHAPES["relaxed"])[:2])
    return channels
