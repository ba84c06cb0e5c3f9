"""The skin is moved by the body's joints, and by helper bones that turn part of the way with them.

Linear skinning pinches where it blends two bones that differ by much. With a helper between them, a
bent knee stays round, and a forearm's twist spreads along its length.
"""

from typing import NamedTuple

import numpy as np

from ahmss_core.body import kinematics
from ahmss_core.body.model import Body
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import ALL_JOINTS, INDEX, OUTWARD, PARENT, POSTURE_SIZE, SIDES, SLOT

BIND_ABDUCTION = np.radians(35.0)


class Helper(NamedTuple):
    """A helper is a bone at the same place as `joint`, with these shares of its swing and twist."""

    joint: str
    swing: float
    twist: float


HELPERS = {
    f"{side}_{name}": Helper(f"{side}_{joint}", swing, twist)
    for side in SIDES
    for name, joint, swing, twist in [
        ("buttock", "hip", 0.5, 0.3),
        ("kneecap", "knee", 0.5, 0.0),
        ("deltoid", "shoulder", 0.5, 0.15),
        ("biceps", "shoulder", 1.0, 0.4),
        ("olecranon", "elbow", 0.5, 0.0),
        ("ulna", "elbow", 1.0, 0.1),
    ]
}
BONES = (*ALL_JOINTS, *HELPERS)
JOINT_OF = {name: HELPERS[name].joint if name in HELPERS else name for name in BONES}


def local_rotations(postures: Array) -> Array:
    """Return each bone's rotation (..., bone, 4) in the parent of its joint."""
    angles = [postures[..., SLOT[joint]] * (swing, swing, twist) for joint, swing, twist in HELPERS.values()]
    helpers = rotations.from_swing_twist(np.stack(angles, axis=-2))
    return np.concatenate([kinematics.local_rotations(postures), helpers], axis=-2)


def bone_poses(body: Body, posture: Array) -> tuple[Array, Array]:
    """Return the bones' positions (..., bone, 3) and rotations (..., bone, 4) in the world."""
    positions, turned = kinematics.forward(body, posture)
    above = turned.take([INDEX[PARENT[helper.joint]] for helper in HELPERS.values()], axis=-2)
    helpers = rotations.multiply(above, local_rotations(posture)[..., len(ALL_JOINTS) :, :])
    joints = [INDEX[JOINT_OF[name]] for name in BONES]
    return positions.take(joints, axis=-2), np.concatenate([turned, helpers], axis=-2)


def bone_matrices(body: Body, posture: Array) -> Array:
    """Return each bone's T_world_bone, as (bone, 4, 4)."""
    return rotations.to_transform(*bone_poses(body, posture))


def bind_posture(body: Body) -> Array:
    """Return the posture in which the figure is modelled: at the origin, with its arms a little out."""
    posture = np.zeros(POSTURE_SIZE)
    posture[2] = body.offsets["pelvis"][2]
    for side in SIDES:
        posture[SLOT[f"{side}_shoulder"].start] = OUTWARD[side] * BIND_ABDUCTION
    return posture
