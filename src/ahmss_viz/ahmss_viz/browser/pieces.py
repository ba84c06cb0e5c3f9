"""This module turns an object's shapes into a few meshes.

Walls are cut low and go on as glass, so that any camera sees in.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ahmss_core.math.arrays import Array
from ahmss_core.scene.model import Thing
from ahmss_export.mesh import Color, Indices, Mesh
from ahmss_export.patches import Texture, palette_of, patch_mesh, texture_of, two_sided
from ahmss_export.shapes import shape_mesh
from ahmss_viz.rendering import occlusion

WALL_BASE = 0.3  # metres
GLASS = 0.07
MOST_COLORS = 24  # of a mesh with vertex colours, since each is a mesh of its own


class Piece(NamedTuple):
    """A piece is one mesh of an object, of one colour or texture, in the frame of its part."""

    part: str
    color: Color
    vertices: Array
    triangles: Indices
    textured: tuple[Texture, Mesh, Array] | None = None
    """This is its texture, its mesh with normals, and each vertex's `uv`."""

    @property
    def clear(self) -> bool:
        """Return whether light and clicks pass through it."""
        return self.color[3] <= GLASS


@lru_cache(maxsize=4096)
def pieces_of(thing: Thing) -> list[Piece]:
    """Return an object's pieces, with the untextured ones of the same part and colour joined."""
    alike: dict[tuple[str, Color], list[Piece]] = defaultdict(list)
    joined: list[Piece] = []
    for piece in _each(thing):
        (joined if piece.textured else alike[piece.part, piece.color]).append(piece)
    for (part, color), pieces in alike.items():
        starts = np.cumsum([0, *(len(each.vertices) for each in pieces[:-1])])
        triangles = [each.triangles + start for each, start in zip(pieces, starts, strict=True)]
        joined.append(Piece(part, color, np.vstack([each.vertices for each in pieces]), np.vstack(triangles)))
    return joined


def _each(thing: Thing) -> Iterator[Piece]:
    wall = occlusion.is_wall(thing)
    for shape in thing.drawn:
        vertices, _, triangles = shape_mesh(shape)
        if shape.patch and (texture := texture_of(shape.patch)):
            uv = shape.patch.arrays["uv"][patch_mesh(shape.patch, shape.size)[1]]
            yield Piece(shape.part, shape.color, vertices, triangles, (texture, shape_mesh(shape), uv))
            continue
        if shape.patch:
            both = two_sided(shape_mesh(shape))
            colors, places = palette_of(shape.patch.arrays["shades"], MOST_COLORS)
            for place, color in enumerate(colors):
                used, corners = np.unique(both.triangles[np.tile(places == place, 2)], return_inverse=True)
                yield Piece(shape.part, color, both.vertices[used], corners.reshape(-1, 3))
            continue
        if not (wall and occlusion.is_tall(shape)):
            yield Piece(shape.part, shape.color, vertices, triangles)
            continue
        cut = (np.inf, np.inf, WALL_BASE)
        if vertices[:, 2].min() < WALL_BASE:
            yield Piece(shape.part, shape.color, np.minimum(vertices, cut), triangles)
        above = np.maximum(vertices, (-np.inf, -np.inf, WALL_BASE))
        yield Piece(shape.part, (0.35, 0.38, 0.45, GLASS), above, triangles)
