"""A clothed, skinned figure, made to measure for a body."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ahmss_core.arrays import Array
from ahmss_core.body import Body
from ahmss_core.scene import Human
from ahmss_export.mannequin import rig
from ahmss_export.mannequin.cage import Cage
from ahmss_export.mannequin.hand import add_hand
from ahmss_export.mannequin.head import head
from ahmss_export.mannequin.limbs import add_arm, add_leg
from ahmss_export.mannequin.outfit import outfit_of
from ahmss_export.mannequin.patch import Patch, joined, welded
from ahmss_export.mannequin.shoe import shoe
from ahmss_export.mannequin.trunk import add_trunk
from ahmss_export.mesh import Color, Indices, Mesh, normalized, smooth_mesh, split_quads

BONES_PER_VERTEX = 4


@dataclass(frozen=True, eq=False)
class Mannequin:
    body: Body
    mesh: Mesh
    """In the bind posture."""
    bones: Indices
    weights: Array
    """For each vertex, four of `rig.BONES` and their shares."""
    T_bone_bind: Array
    materials: Indices
    """For each triangle, its place in `outfit.MATERIALS` and in `palette`."""
    palette: tuple[Color, ...]

    def posed(self, posture: Array) -> Mesh:
        """In the world, skinned as a glTF viewer does it."""
        moves = (rig.bone_matrices(self.body, posture) @ self.T_bone_bind)[:, :3]
        blended = np.einsum("vb,vbij->vij", self.weights, moves[self.bones])
        vertices, normals = (np.einsum("vij,vj->vi", blended[..., :3], each) for each in self.mesh[:2])
        return Mesh(vertices + blended[..., 3], normalized(normals), self.mesh.triangles)


@lru_cache(maxsize=128)
def mannequin_of(human: Human) -> Mannequin:
    body, outfit = human.body, outfit_of(human.id)
    surface = _surface(body, long_sleeves=outfit.long_sleeves)
    triangles = split_quads(surface.quads)
    whole = (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)  # a quad at a pole is one triangle
    bones = np.argsort(-surface.weights, axis=1, kind="stable")[:, :BONES_PER_VERTEX]
    weights = np.take_along_axis(surface.weights, bones, axis=1)
    weights[weights < 1e-3] = 0.0
    return Mannequin(
        body=body,
        mesh=smooth_mesh(surface.points, triangles[whole]),
        bones=np.where(weights > 0.0, bones, 0),
        weights=weights / weights.sum(axis=1, keepdims=True),
        T_bone_bind=np.linalg.inv(rig.bone_matrices(body, rig.bind_posture(body))).astype(float),
        materials=np.repeat(surface.materials, 2)[whole],
        palette=outfit.colors,
    )


def _surface(body: Body, *, long_sleeves: bool) -> Patch:
    cage = Cage(body)
    armhole, leghole = add_trunk(cage, body)
    add_hand(cage, body, add_arm(cage, body, armhole, long_sleeve=long_sleeves))
    add_leg(cage, body, leghole)
    left_shoe = welded(shoe(body))
    return joined([cage.surface(), welded(head(body)), left_shoe, left_shoe.mirrored()])
