"""This module gives a spec what only cameras need: materials, users' meshes, and people's skins."""

from collections.abc import Iterator
from math import inf
from typing import Any

import mujoco
import numpy as np

from ahmss_core.math.arrays import Array
from ahmss_core.math.colors import to_srgb
from ahmss_core.scene.model import Human, Shape
from ahmss_export.mannequin import mannequin_of, rig
from ahmss_export.mesh import Color, Indices, renumbered
from ahmss_export.patches import Texture, palette_of, patch_mesh, texture_of, two_sided
from ahmss_export.shapes import shape_mesh

MOST_COLORS = 8  # of a mesh with no texture, as each takes a geom
LEAST_AREA = 1e-9  # square metres; MuJoCo refuses a mesh with none
SPECULAR = 0.1


class Materials:
    """This adds each material and each texture to a spec once."""

    def __init__(self, spec: mujoco.MjSpec) -> None:
        self._spec = spec
        self._materials: dict[tuple[Color, bool, str], str] = {}
        self._textures: dict[bytes, str] = {}

    def of(self, color: Color, *, glows: bool = False, texture: str = "") -> str:
        key = color, glows, texture
        if key not in self._materials:
            name = self._materials[key] = f"material{len(self._materials)}"
            added = self._spec.add_material(name=name, rgba=color, emission=float(glows), specular=SPECULAR)
            added.textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = texture
        return self._materials[key]

    def textured(self, texture: Texture, *, glows: bool) -> str:
        pixels, (width, height) = texture.image.convert("RGB").tobytes(), texture.image.size
        if pixels not in self._textures:
            name = self._textures[pixels] = f"texture{len(self._textures)}"
            kind = mujoco.mjtTexture.mjTEXTURE_2D
            self._spec.add_texture(name=name, type=kind, width=width, height=height, nchannel=3).data = pixels
        return self.of(tuple(to_srgb(texture.tint).tolist()), glows=glows, texture=self._textures[pixels])


def add_meshes(
    spec: mujoco.MjSpec, materials: Materials, name: str, shape: Shape, longest_edge: float = inf
) -> Iterator[dict[str, Any]]:
    """Add a mesh for each material of a shape, and yield what its geom must say."""
    mesh = two_sided(shape_mesh(shape)) if shape.patch else shape_mesh(shape)
    columns, places = [mesh.vertices, mesh.normals], np.zeros(len(mesh.triangles), dtype=np.intp)
    if not shape.patch:
        names = [materials.of(shape.color, glows=shape.glows)]
    elif "uv" in shape.patch.arrays and (texture := texture_of(shape.patch)):
        names = [materials.textured(texture, glows=shape.glows)]
        columns.append(np.tile(shape.patch.arrays["uv"][patch_mesh(shape.patch, shape.size)[1]], (2, 1)))
    else:
        colors, places = palette_of(shape.patch.arrays["shades"], MOST_COLORS)
        names, places = [materials.of(color, glows=shape.glows) for color in colors], np.tile(places, 2)
    for place, material in enumerate(names):
        used, faces = renumbered(mesh.triangles[places == place])
        a, b, c = mesh.vertices[used][faces.T]
        if np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2 < LEAST_AREA:
            continue
        rows, faces = _subdivided(np.hstack(columns)[used], faces, longest_edge)
        added = spec.add_mesh(
            name=f"{name}/{place}",
            uservert=rows[:, :3].ravel(),
            usernormal=rows[:, 3:6].ravel(),
            usertexcoord=rows[:, 6:].ravel(),
            userface=faces.ravel(),
            inertia=mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL,  # it may have no volume
        )
        yield {"type": mujoco.mjtGeom.mjGEOM_MESH, "meshname": added.name, "material": material}


def add_skins(spec: mujoco.MjSpec, materials: Materials, human: Human) -> None:
    """Add a skin for each of a person's colours and textures, on the bodies of their bones."""
    figure = mannequin_of(human)
    mesh = two_sided(figure.mesh) if human.skin else figure.mesh
    names, places, uv = _skin_materials(materials, human)
    places = np.resize(places, len(mesh.triangles))
    positions, turns = figure.bind_poses
    for place in np.unique(places):
        used, faces = renumbered(mesh.triangles[places == place])
        sources = used % len(figure.bones)
        weights = np.zeros((len(used), len(rig.BONES)))
        np.add.at(weights, (np.arange(len(used))[:, None], figure.bones[sources]), figure.weights[sources])
        bones = np.flatnonzero(weights.any(axis=0))
        spec.add_skin(
            name=f"{human.id}/{place}",
            material=names[place],
            vert=mesh.vertices[used].ravel(),
            texcoord=uv[sources].ravel() if place >= len(figure.palette) else [],
            face=faces.ravel(),
            bodyname=[f"{human.id}/{rig.BONES[bone]}" for bone in bones],
            bindpos=positions[bones].ravel(),
            bindquat=turns[bones].ravel(),
            vertid=[np.flatnonzero(shares).tolist() for shares in weights.T[bones]],
            vertweight=[shares[shares > 0.0].tolist() for shares in weights.T[bones]],
        )


def _skin_materials(materials: Materials, human: Human) -> tuple[list[str], Indices, Array]:
    """Return a person's colours and then textures, each triangle's index among them, and each vertex's uv."""
    figure = mannequin_of(human)
    names, places = [materials.of(color) for color in figure.palette], figure.materials.copy()
    uv, vertex, triangle = np.zeros((len(figure.bones), 2)), 0, 0
    for patch in human.skin.patches if human.skin else ():
        mesh, sources = patch_mesh(patch)
        if "uv" in patch.arrays and (texture := texture_of(patch)):
            uv[vertex : vertex + len(sources)] = patch.arrays["uv"][sources]
            places[triangle : triangle + len(mesh.triangles)] = len(names)
            names.append(materials.textured(texture, glows=False))
        vertex, triangle = vertex + len(sources), triangle + len(mesh.triangles)
    return names, places, uv


def _subdivided(rows: Array, triangles: Indices, longest_edge: float) -> tuple[Array, Indices]:
    """Bisect each triangle's longest edge until none is too long. A vertex's row begins with its position.

    An edge is cut alike from both of its sides, so no crack opens.
    """
    finished = []
    while len(triangles):
        corners = rows[triangles, :3]
        lengths = np.linalg.norm(corners - np.roll(corners, -1, axis=1), axis=2)
        is_long = lengths.max(axis=1) > longest_edge
        finished.append(triangles[~is_long])
        longest_first = (lengths[is_long].argmax(axis=1)[:, None] + np.arange(3)) % 3
        a, b, c = np.take_along_axis(triangles[is_long], longest_first, axis=1).T
        edges, numbers = np.unique(np.sort(np.c_[a, b], axis=1), axis=0, return_inverse=True)
        middles = len(rows) + numbers.ravel()
        rows = np.vstack([rows, rows[edges].mean(axis=1)])
        triangles = np.vstack([np.c_[a, middles, c], np.c_[middles, b, c]])
    return rows, np.vstack(finished)
