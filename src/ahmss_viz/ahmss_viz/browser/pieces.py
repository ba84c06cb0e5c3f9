"""This module turns an object's shapes into a few meshes.

Walls are cut low and go on as glass, and ceilings are left out, so that any camera sees in. A building of
several storeys has pieces of its own for each, so that the upper ones can be hidden.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ahmss_core.math.arrays import Array
from ahmss_core.scene.model import Shape, Thing
from ahmss_core.scene.world import World
from ahmss_core.spatial import Pose
from ahmss_export.mesh import Color, Indices, Mesh, renumbered
from ahmss_export.patches import Texture, palette_of, patch_mesh, texture_of, two_sided
from ahmss_export.scenery import is_scenery, structure_of
from ahmss_export.shapes import shape_mesh
from ahmss_viz.rendering import occlusion
from ahmss_viz.rendering.clipping import UV, Soup
from ahmss_viz.rendering.storeys import FLAT, ONE_STOREY, THICKEST_SLAB, Storeys

WALL_BASE = 0.3  # metres
GLASS = 0.07
GLASS_COLOR = 0.35, 0.38, 0.45, GLASS
UP = np.array([0.0, 0.0, 1.0])
UNMOVED = Pose()
MOST_COLORS = 24  # of a mesh with vertex colours, since each is a mesh of its own


class Piece(NamedTuple):
    """A piece is one mesh of an object, of one colour or texture, in the frame of its part."""

    part: str
    color: Color
    vertices: Array
    triangles: Indices
    textured: tuple[Texture, Mesh, Array] | None = None
    """This is its texture, its mesh with normals, and each vertex's `uv`."""
    storey: float | None = None
    """This is the height of its storey, unless it goes with its object as a whole."""

    @property
    def clear(self) -> bool:
        """Return whether light and clicks pass through it."""
        return self.color[3] <= GLASS


def pieces_in(world: World, thing: Thing, storeys: Storeys = ONE_STOREY) -> list[Piece]:
    pose = world.pose(thing.id)
    if storeys.is_structure(thing) or (is_scenery(thing) and storeys is not ONE_STOREY and not thing.moves):
        return pieces_of(thing, pose, storeys)
    elevation = pose.position[2] - storeys.holding(pose.position[2])
    return pieces_of(thing, Pose((0.0, 0.0, elevation if is_scenery(thing) else 0.0)))


def is_above(piece: Piece, of_thing: float, storey: float) -> bool:
    """Return whether a piece is on a higher storey than some other. Its object is on that `of_thing`."""
    return (of_thing if piece.storey is None else piece.storey) > storey


@lru_cache(maxsize=4096)
def pieces_of(thing: Thing, pose: Pose = UNMOVED, storeys: Storeys = ONE_STOREY) -> list[Piece]:
    """Return an object's pieces, with the untextured ones of the same part, colour and storey joined.

    Whether scenery is a wall or a ceiling depends on its `pose`.
    """
    alike: dict[tuple[str, Color, float | None], list[Piece]] = defaultdict(list)
    joined: list[Piece] = []
    for piece in _each(thing, pose, storeys):
        (joined if piece.textured else alike[piece.part, piece.color, piece.storey]).append(piece)
    for (part, color, storey), pieces in alike.items():
        starts = np.cumsum([0, *(len(each.vertices) for each in pieces[:-1])])
        triangles = [each.triangles + start for each, start in zip(pieces, starts, strict=True)]
        vertices = np.vstack([each.vertices for each in pieces])
        joined.append(Piece(part, color, vertices, np.vstack(triangles), storey=storey))
    return joined


def _each(thing: Thing, pose: Pose, storeys: Storeys) -> Iterator[Piece]:
    is_wall = occlusion.is_wall(thing) and not storeys.is_structure(thing)
    for shape in thing.drawn:
        if is_scenery(thing) and storeys is not ONE_STOREY and not shape.part:
            for storey in storeys.heights:
                yield from (
                    each._replace(storey=storey) for each in _of_storey(thing, shape, pose, storeys, storey)
                )
        elif is_scenery(thing) and np.any(structure_of(thing, shape, pose.position[2], fittings=False)):
            yield from _of_storey(thing, shape, pose, ONE_STOREY, 0.0)
        else:
            own = None if shape.part else storeys.of_shape(thing, shape, pose)
            yield from (each._replace(storey=own) for each in _whole(shape, is_wall=is_wall))


def _of_storey(thing: Thing, shape: Shape, pose: Pose, storeys: Storeys, storey: float) -> Iterator[Piece]:
    """Yield as much of a shape of the scenery as is in a storey, with its floor and the flights up."""
    elevation, next_storey = pose.position[2], storeys.over(storey)
    is_wall, is_ceiling = structure_of(thing, shape, elevation - storey, fittings=False)
    is_flight = np.zeros_like(is_wall) | storeys.on_flights(shape, pose)
    soups = [Soup.of(shape, each & ~is_flight) for each in (is_wall, ~is_wall & ~is_ceiling)]
    flights = Soup.of(shape, is_flight)
    if next_storey < np.inf:
        soups = [each.behind(UP, next_storey - THICKEST_SLAB - elevation) for each in soups]
        flights = flights.behind(UP, next_storey + FLAT - elevation)
    if storey:
        soups = [each.behind(-UP, elevation + THICKEST_SLAB - storey) for each in soups]
        flights = flights.behind(-UP, elevation - storey - FLAT)
    (walls, rest), base = soups, storey + WALL_BASE - elevation
    if len((low := rest + walls.behind(UP, base) + flights).sources):
        yield from _in_own_colors(shape, low.mesh, low.corners[..., UV].reshape(-1, 2), low.sources)
    if len((glass := walls.behind(-UP, -base).mesh).triangles):
        yield Piece(shape.part, GLASS_COLOR, glass.vertices, glass.triangles)


def _whole(shape: Shape, *, is_wall: bool) -> Iterator[Piece]:
    mesh = vertices, _, triangles = shape_mesh(shape)
    if shape.patch:
        uv = shape.patch.arrays.get("uv")
        uv = None if uv is None else uv[patch_mesh(shape.patch, shape.size)[1]]
        yield from _in_own_colors(shape, mesh, uv, np.arange(len(triangles)))
    elif is_wall and occlusion.is_tall(shape):
        if vertices[:, 2].min() < WALL_BASE:
            yield Piece(shape.part, shape.color, np.minimum(vertices, (np.inf, np.inf, WALL_BASE)), triangles)
        yield Piece(shape.part, GLASS_COLOR, np.maximum(vertices, (-np.inf, -np.inf, WALL_BASE)), triangles)
    else:
        yield Piece(shape.part, shape.color, vertices, triangles)


def _in_own_colors(shape: Shape, mesh: Mesh, uv: Array | None, sources: Indices) -> Iterator[Piece]:
    """Yield the pieces of a mesh whose triangles come from those of a shape that `sources` names."""
    if not shape.patch:
        yield Piece(shape.part, shape.color, mesh.vertices, mesh.triangles)
    elif uv is not None and (texture := texture_of(shape.patch)):
        yield Piece(shape.part, shape.color, mesh.vertices, mesh.triangles, (texture, mesh, uv))
    else:
        both = two_sided(mesh)
        colors, places = palette_of(shape.patch.arrays["shades"][sources], MOST_COLORS)
        for place, color in enumerate(colors):
            used, corners = renumbered(both.triangles[np.tile(places == place, 2)])
            yield Piece(shape.part, color, both.vertices[used], corners)
