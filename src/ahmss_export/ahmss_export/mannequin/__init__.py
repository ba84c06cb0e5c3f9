"""The mannequin is a clothed figure made to measure for a body, or the person's own skin on its bones."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ahmss_core.body.looks import Looks
from ahmss_core.body.model import Body
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.scene.model import Human, Skin
from ahmss_export.mannequin import own_skin, rig
from ahmss_export.mannequin.cage import Cage
from ahmss_export.mannequin.dyeing import Surface, dyed, joined_surfaces
from ahmss_export.mannequin.garments import garments
from ahmss_export.mannequin.hand import add_hand
from ahmss_export.mannequin.head import head
from ahmss_export.mannequin.limbs import add_arm, add_leg
from ahmss_export.mannequin.outfit import MATERIALS, colors_of, looks_of
from ahmss_export.mannequin.patch import joined, welded
from ahmss_export.mannequin.shoe import shoe
from ahmss_export.mannequin.trunk import add_trunk, in_sections
from ahmss_export.mesh import Color, Indices, Mesh, joined_meshes, normalized
from ahmss_export.patches import palette_of, patch_mesh

BONES_PER_VERTEX = 4
SKIN_COLORS = 16


@dataclass(frozen=True, eq=False)
class Mannequin:
    """A mannequin is a coloured mesh, with the weights that bind it to a body's bones."""

    body: Body
    mesh: Mesh
    """The mesh is in the bind posture."""
    bones: Indices
    weights: Array
    """Each vertex has four of `rig.BONES`, and these shares of them."""
    bind_poses: tuple[Array, Array]
    """These are the bones' positions and rotations in the bind posture."""
    materials: Indices
    """Each triangle has this index in `palette`."""
    palette: tuple[Color, ...]
    shades: Array
    """This is each triangle's own colour, which a skin's palette only comes near."""
    names: tuple[str, ...] = ()
    """These say which of `outfit.MATERIALS` the palette holds, unless it is a skin's."""

    @cached_property
    def T_bone_bind(self) -> Array:
        return np.linalg.inv(rotations.to_transform(*self.bind_poses))

    def posed(self, posture: Array) -> Mesh:
        """Return the mesh in the world, by linear blend skinning as a glTF viewer does it."""
        moves = (rig.bone_matrices(self.body, posture) @ self.T_bone_bind)[:, :3]
        blended = np.einsum("vb,vbij->vij", self.weights, moves[self.bones])
        vertices, normals = (np.einsum("vij,vj->vi", blended[..., :3], each) for each in self.mesh[:2])
        return Mesh(vertices + blended[..., 3], normalized(normals), self.mesh.triangles)


@lru_cache(maxsize=128)
def mannequin_of(human: Human) -> Mannequin:
    if human.skin:
        return _in_skin(human.body, human.skin)
    body, looks = human.body, looks_of(human)
    surface, colors = _surface(body, looks), colors_of(looks)
    used, materials = np.unique(surface.materials, return_inverse=True)
    names = tuple(MATERIALS[each] for each in used)
    palette = tuple(colors[name] for name in names)
    return Mannequin(
        body,
        surface.mesh,
        *_strongest(surface.weights),
        bind_poses=rig.bone_poses(body, rig.bind_posture(body)),
        materials=materials,
        palette=palette,
        shades=np.array(palette)[materials],
        names=names,
    )


def _in_skin(body: Body, skin: Skin) -> Mannequin:
    """Return a mannequin made of a user's skin. Its vertices are those of each patch's mesh in turn."""
    made = [(*patch_mesh(each), each.arrays) for each in skin.patches]
    mesh = joined_meshes([mesh for mesh, _, _ in made])
    joints, weights = (
        np.concatenate([own[key][sources] for _, sources, own in made]) for key in ("joints", "weights")
    )
    shades = np.concatenate([own["shades"] for *_, own in made])
    palette, materials = palette_of(shades, SKIN_COLORS)
    materials = own_skin.few_to_a_joint(materials, np.array(palette), joints[mesh.triangles[:, 0], 0])
    shares = own_skin.bone_weights(skin, mesh.vertices, joints, weights)
    return Mannequin(
        body, mesh, *_strongest(shares), own_skin.bind_poses(skin), materials, palette, shades / 255
    )


def _strongest(shares: Array) -> tuple[Indices, Array]:
    bones = np.argsort(-shares, axis=1, kind="stable")[:, :BONES_PER_VERTEX]
    weights = np.take_along_axis(shares, bones, axis=1)
    weights[weights < 1e-3] = 0.0
    return np.where(weights > 0.0, bones, 0), weights / weights.sum(axis=1, keepdims=True)


def _surface(body: Body, looks: Looks) -> Surface:
    cage = Cage(body)
    armhole, leghole = add_trunk(cage, body, looks)
    add_hand(cage, body, add_arm(cage, body, armhole, looks.sleeves), "glove" if looks.gloves else "skin")
    add_leg(cage, body, leghole, looks)
    smooth, left_shoe = cage.surface(), welded(shoe(body))
    dressed = dyed(smooth, list(garments(looks, in_sections(body, smooth.points))))
    return joined_surfaces([dressed, head(body, looks), dyed(joined([left_shoe, left_shoe.mirrored()]))])
