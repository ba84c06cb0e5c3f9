"""This module finds how our joints are turned in a rig's rest pose, from the places of its joints alone."""

import numpy as np

from ahmss_core.body.model import Body
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import ALL_JOINTS, FINGERS, PARENT, SIDES, Side
from ahmss_motions.capture.survey import DIRECTIONS

UNTURNED = np.array([1.0, 0.0, 0.0, 0.0])
AHEAD, LEFT, UP = np.eye(3)
UPRIGHT, SQUARE = np.cos(np.radians(25)), np.cos(np.radians(10))
BENT = np.sin(np.radians(25))  # from here on, the bend of a limb shows the axis of its hinge

Places = dict[str, Array]


def middle(at: Places, joint: str) -> Array:
    return (at[f"left_{joint}"] + at[f"right_{joint}"]) / 2


def facing(at: Places) -> Array:
    """Return the rotation from forward, left and up into the file's axes, snapped to an axis if near one."""

    def snapped(line: Array, within: float) -> Array:
        nearest = DIRECTIONS[(DIRECTIONS @ line).argmax()]
        return nearest if nearest @ rotations.unit(line) > within else line

    up, left = middle(at, "shoulder") - middle(at, "hip"), at["left_hip"] - at["right_hip"]
    return rotations.from_axes(z=snapped(up, UPRIGHT), y=snapped(left, SQUARE))


def turns_at(at: Places, body: Body) -> dict[str, Array]:
    """Return each of our joints' world rotations in the rest pose.

    `at` has the rig's places for those of our joints that it has, and `SIDE_palm`, facing +x with z up.
    """
    turns = dict.fromkeys(ALL_JOINTS, UNTURNED)
    for side in SIDES:
        own = {name.removeprefix(f"{side}_"): place for name, place in at.items() if name.startswith(side)}
        found = _leg(own) | _arm(own)
        turns |= {f"{side}_{name}": turn for name, turn in found.items()}
        for finger in FINGERS:
            _add_finger(turns, at, body, side, finger)
    return turns


def _limb(top: Array, hinge: Array, end: Array, way: float) -> tuple[Array, Array]:
    upper, lower = rotations.unit(top - hinge), rotations.unit(hinge - end)
    axis = way * np.cross(upper, lower)
    first = (
        rotations.from_axes(z=upper, y=axis) if np.linalg.norm(axis) > BENT else rotations.between(UP, upper)
    )
    return first, rotations.multiply(rotations.between(upper, lower), first)


def _leg(at: Places) -> dict[str, Array]:
    hip, knee = _limb(at["hip"], at["knee"], at["ankle"], 1.0)
    ankle = knee
    if rotations.rotate(knee, UP)[2] > UPRIGHT:  # it stands, so the sole is level
        x, y, _ = at["foot"] - at["ankle"] if "foot" in at else AHEAD
        ankle = rotations.about_z(np.arctan2(y, x)) if x > abs(y) else UNTURNED
    return {"hip": hip, "knee": knee, "ankle": ankle, "foot": ankle}


def _arm(at: Places) -> dict[str, Array]:
    shoulder, elbow = _limb(at["shoulder"], at["elbow"], at["wrist"], -1.0)
    along, across = at["wrist"] - at["palm"], rotations.rotate(elbow, LEFT)
    for first, last in (("index1", "pinky1"), ("index1", "ring1"), ("thumb2", "palm")):
        if first in at and last in at:
            across = np.cross(along, at[first] - at[last])
            break
    wrist = rotations.from_axes(z=along, y=across)
    straight = rotations.multiply(rotations.between(along, at["elbow"] - at["wrist"]), wrist)
    return {"shoulder": shoulder, "elbow": straight, "wrist": wrist}  # our forearm twists at the elbow


def _add_finger(turns: dict[str, Array], at: Places, body: Body, side: Side, finger: str) -> None:
    for number in (1, 2, 3):
        name, onward = f"{side}_{finger}{number}", f"{side}_{finger}{number + 1}"
        turns[name] = above = turns[PARENT[name]]
        if onward in at:
            bone = body.offsets.get(onward) or body.landmarks[f"{side}_{finger}_tip"].offset
            swing = rotations.between(rotations.rotate(above, bone), at[onward] - at[name])
            turns[name] = rotations.multiply(swing, above)
