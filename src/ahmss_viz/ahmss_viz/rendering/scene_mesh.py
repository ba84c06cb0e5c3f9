"""This module turns a world into coloured triangles, lowering or fading what would hide the target."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.colors import to_linear
from ahmss_core.scene.model import Thing
from ahmss_core.scene.patches import Patch
from ahmss_core.scene.world import World
from ahmss_core.spatial import Vec
from ahmss_export.mannequin import mannequin_of
from ahmss_export.mesh import Mesh, joined_meshes
from ahmss_export.patches import Texture, patch_mesh, texture_of, two_sided
from ahmss_export.shapes import shape_mesh
from ahmss_export.shells import Overlay
from ahmss_viz.rendering import occlusion
from ahmss_viz.rendering.camera import Camera

LOWERED_WALL = 0.1  # metres
GHOST_OPACITY = 0.22
WALL_GLOW = 0.42  # stands in for the light that bounces round a room
# Across and up from the target: roughly a person's outline.
OUTLINE = np.stack(np.meshgrid(np.linspace(-0.25, 0.25, 21), [-0.3, 0.3]), axis=-1).reshape(-1, 2)


class Paint(NamedTuple):
    """A paint is a texture on a run of triangles, with `uv` (triangle, corner, 2)."""

    first: int
    uv: Array
    texture: Texture


class SceneMesh(NamedTuple):
    """This is one mesh in world coordinates, with each triangle's linear RGBA colour and lighting."""

    mesh: Mesh
    colors: Array
    glows: Array
    casts_shadow: NDArray[np.bool_]
    paints: tuple[Paint, ...] = ()


def scene_mesh_of(world: World, camera: Camera, *, gradual: bool, overlays: Sequence[Overlay]) -> SceneMesh:
    """Return the objects, people and overlays as one mesh, as this camera is to see them."""
    pieces = [
        piece for thing in world.scene.things.values() for piece in _pieces(world, thing, camera, gradual)
    ]
    for id, person in world.people.items():
        figure = mannequin_of(world.scene.humans[id])
        mesh, colors = figure.posed(person.posture), to_linear(figure.shades)
        paints: tuple[Paint, ...] = ()
        if skin := world.scene.humans[id].skin:
            mesh, colors, paints = two_sided(mesh), np.tile(colors, (2, 1)), _paints(skin.patches)
        pieces.append(_piece(mesh, colors, glows=0.0, casts_shadow=True)._replace(paints=paints))
    for _, mesh, color in overlays:
        pieces.append(_piece(mesh, to_linear(np.array(color)), glows=0.0, casts_shadow=False))
    return _joined(pieces)


def _piece(mesh: Mesh, colors: Array, *, glows: float, casts_shadow: bool) -> SceneMesh:
    count = len(mesh.triangles)
    flags = np.full(count, glows), np.full(count, casts_shadow)
    return SceneMesh(mesh, np.broadcast_to(colors, (count, 4)), *flags)


def _pieces(world: World, thing: Thing, camera: Camera, gradual: bool) -> Iterator[SceneMesh]:
    """Yield a mesh for each drawn shape of an object, lowered or faded if it hides the target."""

    def settled(share: float) -> float:
        return share if gradual else round(share)

    wall, building = occlusion.is_wall(thing), occlusion.is_building(thing)
    lowered = settled(occlusion.wall_in_the_way(thing, world.pose(thing.id), camera)) if wall else 0.0
    subject = camera.target + OUTLINE @ camera.axes[:2]
    for part in dict.fromkeys(shape.part for shape in thing.drawn):
        pose = world.pose(thing.id, part)
        stretch, origin = placement(world, thing, part)
        if np.linalg.det(stretch) <= 0.0:
            continue
        turn = rotations.to_matrix(pose.rotation).T
        for shape in (shape for shape in thing.drawn if shape.part == part):
            vertices, normals, triangles = two_sided(shape_mesh(shape)) if shape.patch else shape_mesh(shape)
            vertices = vertices @ stretch.T + origin
            color = (
                np.tile(shape.patch.arrays["shades"] / 255, (2, 1)) if shape.patch else np.array(shape.color)
            )
            if building:
                lowered = settled(occlusion.in_front(vertices, camera))
            if lowered:
                top = vertices[:, 2].max() * (1.0 - lowered) + LOWERED_WALL * lowered
                if vertices[:, 2].min() >= top:
                    continue
                vertices[:, 2] = np.minimum(vertices[:, 2], top)
            elif not wall and shape.size[2] > occlusion.TALL:
                boxes = [each for each in thing.shapes if each.part == part and not each.visible]
                solids = boxes if shape.patch and boxes else [shape]
                crossed = [occlusion.crossed(each, pose, camera.eye, subject) for each in solids]
                fade = settled(float(np.interp(np.max(crossed, 0).mean(), [0.3, 0.7], [0, 1])))
                color[..., 3] *= 1.0 - (1.0 - GHOST_OPACITY) * fade
            mesh = Mesh(vertices, normals @ turn, triangles)
            yield _piece(
                mesh,
                to_linear(color),
                glows=max(shape.glows, WALL_GLOW * wall),
                casts_shadow=shape.solid and not wall,
            )._replace(paints=_paints((shape.patch,), shape.size) if shape.patch else ())


@lru_cache(maxsize=4096)
def _paints(patches: tuple[Patch, ...], size: Vec = (1.0, 1.0, 1.0)) -> tuple[Paint, ...]:
    """Return the textures of the patches' meshes, as they are once joined and then made two-sided."""
    paints, first = [], 0
    for way, patch in product((1, -1), patches):
        mesh, sources = patch_mesh(patch, size)
        if texture := texture_of(patch):
            paints.append(Paint(first, patch.arrays["uv"][sources[mesh.triangles[:, ::way]]], texture))
        first += len(mesh.triangles)
    return tuple(paints)


def placement(world: World, thing: Thing, part: str) -> tuple[Array, Array]:
    """Return the matrix and origin that put a part in the world.

    As in glTF, it stretches with the parts above.
    """
    if not part:
        pose = world.pose(thing.id)
        return rotations.to_matrix(pose.rotation), np.array(pose.position)
    joint = thing.parts[part]
    value = world.things[thing.id].values[joint.state]
    (matrix, origin), pose = placement(world, thing, joint.parent), joint.pose(value)
    return matrix @ rotations.to_matrix(pose.rotation) * joint.scale(value), origin + matrix @ pose.position


def _joined(pieces: list[SceneMesh]) -> SceneMesh:
    nothing = Mesh(np.zeros((0, 3)), np.zeros((0, 3)), np.zeros((0, 3), dtype=np.intp))
    pieces = [_piece(nothing, np.zeros(4), glows=0.0, casts_shadow=False), *pieces]
    meshes, colors, glows, casts_shadow, paints = zip(*pieces, strict=True)
    starts = np.cumsum([0, *map(len, colors[:-1])]).tolist()
    moved = (
        each._replace(first=start + each.first)
        for own, start in zip(paints, starts, strict=True)
        for each in own
    )
    return SceneMesh(
        joined_meshes(meshes),
        np.concatenate(colors),
        np.concatenate(glows),
        np.concatenate(casts_shadow),
        tuple(moved),
    )
