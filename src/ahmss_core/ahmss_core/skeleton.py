"""Names the joints, and lays out a posture.

A posture is one flat array: the pelvis position, three angles for each of the 22 joints, and six
finger channels for each hand. With all angles zero the body faces +x, arms down, palms to the thighs.

A joint's angles are its swing about x and y and its twist about z, in radians. They can be averaged
and held to anatomical ranges directly, and have no gimbal lock inside those ranges. The pelvis's
third angle is the heading: it applies after the tilt, and is never wrapped.
"""

from typing import Literal

import numpy as np

from ahmss_core.math.arrays import Array

Side = Literal["left", "right"]
SIDES: tuple[Side, Side] = ("left", "right")
OTHER: dict[Side, Side] = {"left": "right", "right": "left"}
OUTWARD: dict[Side, float] = {"left": 1.0, "right": -1.0}  # the sign of y on that side

SPINE = ("spine1", "spine2", "spine3")
LEG = ("hip", "knee", "ankle", "foot")
ARM = ("collar", "shoulder", "elbow", "wrist")
FINGERS = ("thumb", "index", "middle", "ring", "pinky")


def _chain(root: str, names: list[str]) -> dict[str, str]:
    return dict(zip(names, [root, *names[:-1]], strict=True))


def sided(side: Side, names: tuple[str, ...]) -> list[str]:
    return [f"{side}_{name}" for name in names]


JOINTS = (  # in SMPL's order
    *("pelvis", "left_hip", "right_hip", "spine1", "left_knee", "right_knee", "spine2"),
    *("left_ankle", "right_ankle", "spine3", "left_foot", "right_foot", "neck"),
    *("left_collar", "right_collar", "head", "left_shoulder", "right_shoulder"),
    *("left_elbow", "right_elbow", "left_wrist", "right_wrist"),
)
FINGER_JOINTS = tuple(f"{side}_{finger}{n}" for side in SIDES for finger in FINGERS for n in (1, 2, 3))
ALL_JOINTS = JOINTS + FINGER_JOINTS
INDEX = {name: index for index, name in enumerate(ALL_JOINTS)}

PARENT = _chain("pelvis", [*SPINE, "neck", "head"])
for _side in SIDES:
    PARENT |= _chain("pelvis", sided(_side, LEG)) | _chain("spine3", sided(_side, ARM))
    for _finger in FINGERS:
        PARENT |= _chain(f"{_side}_wrist", [f"{_side}_{_finger}{n}" for n in (1, 2, 3)])

POSITION = slice(0, 3)
HEADING = 5
ANGLES = slice(3, 3 + 3 * len(JOINTS))
# Each runs from 0 to 1: how far the thumb opposes the palm, then the curl of each finger.
HAND_CHANNELS = ("oppose", *FINGERS)
POSTURE_SIZE = ANGLES.stop + 2 * len(HAND_CHANNELS)

SLOT = {name: slice(3 + 3 * index, 6 + 3 * index) for index, name in enumerate(JOINTS)}
SLOT["left_fingers"] = slice(ANGLES.stop, ANGLES.stop + len(HAND_CHANNELS))
SLOT["right_fingers"] = slice(SLOT["left_fingers"].stop, POSTURE_SIZE)

GROUPS: dict[str, list[str]] = {
    "all": list(SLOT),
    "spine": list(SPINE),
    "legs": sided("left", LEG) + sided("right", LEG),
    **{f"{side}_arm": sided(side, (*ARM, "fingers")) for side in SIDES},
}


def mirror_name(name: str) -> str:
    side, _, rest = name.partition("_")
    return f"{OTHER[side]}_{rest}" if side in SIDES else name


_MIRROR_ORDER = np.r_[POSITION, *(SLOT[mirror_name(name)] for name in SLOT)]
_MIRROR_SIGN = np.r_[1, -1, 1, np.tile([-1, 1, -1], len(JOINTS)), np.ones(2 * len(HAND_CHANNELS))]


def mirrored(postures: Array) -> Array:
    """Reflect postures in the plane y = 0."""
    return postures[..., _MIRROR_ORDER] * _MIRROR_SIGN
