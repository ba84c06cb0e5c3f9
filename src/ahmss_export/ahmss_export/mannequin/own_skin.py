"""This module puts a user's skin onto the mannequin's bones."""

import numpy as np

from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.scene.model import Skin
from ahmss_core.skeleton import ALL_JOINTS, FINGER_JOINTS, INDEX, PARENT, SIDES
from ahmss_export.mannequin import rig
from ahmss_export.mesh import Indices

# A limb's joint, the next one, and the helper that spreads its twist along the bone.
TWISTING = [("shoulder", "elbow", "biceps"), ("elbow", "wrist", "ulna")]
COLORS_A_JOINT = 2


def bind_poses(skin: Skin) -> tuple[Array, Array]:
    """Return the positions and rotations of `rig.BONES` in the skin's rest pose."""
    helpers = []
    for joint, swing, twist in rig.HELPERS.values():
        above = skin.rotations[INDEX[PARENT[joint]]]
        local = rotations.multiply(rotations.conjugate(above), skin.rotations[INDEX[joint]])
        angles = rotations.to_swing_twist(local) * (swing, swing, twist)
        helpers.append(rotations.multiply(above, rotations.from_swing_twist(angles)))
    return skin.positions[[INDEX[rig.JOINT_OF[name]] for name in rig.BONES]], np.vstack(
        [skin.rotations, helpers]
    )


def bone_weights(skin: Skin, vertices: Array, joints: Indices, weights: Array) -> Array:
    """Return weights (vertex, bone) that share each arm bone's vertices with its twist helper.

    Our arms twist at one end, which would wring a skin that has only one bone for each.
    """
    shares = np.zeros((len(vertices), len(rig.BONES)))
    np.put_along_axis(shares, joints, weights, axis=1)
    for side in SIDES:
        for names in TWISTING:
            top, end, helper = (rig.BONES.index(f"{side}_{name}") for name in names)
            bone = skin.positions[end] - skin.positions[top]
            along = ((vertices - skin.positions[top]) @ bone / (bone @ bone)).clip(0.0, 1.0)
            shares[:, helper] = shares[:, top] * (1.0 - along)
            shares[:, top] *= along
    return shares


def few_to_a_joint(materials: Indices, palette: Array, joints: Indices) -> Indices:
    """Give each triangle the nearest of its joint's commonest colours. The head keeps all, and a hand one.

    In a browser each colour is a mesh, whose bones are sent on every frame.
    """
    wrists = [INDEX[f"{name.partition('_')[0]}_wrist"] for name in FINGER_JOINTS]
    regions = np.r_[np.arange(len(ALL_JOINTS) - len(wrists)), wrists][joints]
    gaps, materials = np.linalg.norm(palette[:, None] - palette, axis=2), materials.copy()
    for region in set(regions.tolist()) - {INDEX["head"]}:
        own = regions == region
        colors, counts = np.unique(materials[own], return_counts=True)
        kept = colors[np.argsort(-counts, kind="stable")[: 1 if region in wrists else COLORS_A_JOINT]]
        materials[own] = kept[gaps[:, kept].argmin(axis=1)][materials[own]]
    return materials
