"""This module makes the triangles of a user's file ready to draw."""

from functools import lru_cache
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ahmss_core.math.arrays import Array
from ahmss_core.scene.patches import Patch
from ahmss_core.spatial import Vec
from ahmss_export.mesh import Color, Indices, Mesh, joined_meshes, normalized, smooth_mesh

CREASE = np.cos(np.radians(40))
TEXTURE_SIDE = 1024


class Texture(NamedTuple):
    """A texture is an image, and the tint that multiplies it."""

    image: Image.Image
    tint: Array
    """The tint is in linear light."""


@lru_cache(maxsize=256)
def texture_of(patch: Patch) -> Texture | None:
    """Return a patch's base colour, if a texture alone gives it. The image is shrunk, to draw quickly."""
    if "baseColor" not in patch.arrays or (patch.arrays.get("colors", np.ones(1)) < 1.0).any():
        return None
    return Texture(_decoded(patch.arrays["baseColor"].tobytes()), patch.arrays["factors"][:4])


@lru_cache(maxsize=64)
def _decoded(content: bytes) -> Image.Image:
    image = Image.open(BytesIO(content)).convert("RGBA")
    image.thumbnail((TEXTURE_SIDE, TEXTURE_SIDE))
    return image


@lru_cache(maxsize=4096)
def patch_mesh(patch: Patch, size: Vec = (1.0, 1.0, 1.0)) -> tuple[Mesh, Indices]:
    """Return a patch as a mesh, and the index in the patch of each of its vertices.

    The mesh is smooth except along sharp edges, where vertices repeat.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    vertices, triangles = patch.arrays["vertices"] * np.array(size), patch.arrays["triangles"].astype(np.intp)
    a, b, c = vertices[triangles.T]
    facing = normalized(np.cross(b - a, c - a))
    spots = np.unique(vertices.round(6) + 0.0, axis=0, return_inverse=True)[1].ravel()[triangles]
    here = np.arange(triangles.size)
    onward = np.roll(here.reshape(-1, 3), -1, axis=1).ravel()
    start, end = spots.ravel(), spots.ravel()[onward]
    # Two triangles that share an edge run along it in opposite ways.
    edges, backward = start * len(vertices) + end, end * len(vertices) + start
    order = np.argsort(edges)
    twin = order[np.searchsorted(edges, backward, sorter=order).clip(max=len(edges) - 1)]
    gentle = (edges[twin] == backward) & (
        np.einsum("ij,ij->i", facing[here // 3], facing[twin // 3]) > CREASE
    )
    links = coo_array((np.ones(gentle.sum()), (here[gentle], onward[twin[gentle]])), shape=(len(here),) * 2)
    count, fans = connected_components(links, directed=False)
    points = np.zeros((count, 3))
    points[fans] = vertices[triangles.ravel()]
    normals = smooth_mesh(points, fans.reshape(-1, 3)).normals
    normals[np.linalg.norm(normals, axis=1) < 0.5] = 0.0, 0.0, 1.0  # of triangles with no area
    _, first, corners = np.unique(triangles.ravel() * count + fans, return_index=True, return_inverse=True)
    sources = triangles.ravel()[first]
    return Mesh(vertices[sources], normals[fans[first]], corners.reshape(-1, 3)), sources


def two_sided(mesh: Mesh) -> Mesh:
    """Return a mesh's triangles and then their backs, because a user's mesh may be open or inside out."""
    return joined_meshes([mesh, Mesh(mesh.vertices, -mesh.normals, mesh.triangles[:, ::-1])])


def palette_of(shades: NDArray[Any], most: int) -> tuple[tuple[Color, ...], Indices]:
    """Return a few colours and each triangle's index among them, for viewers that give a mesh one colour."""
    colors, places = np.unique(shades, axis=0, return_inverse=True)
    if len(colors) > most:
        few = Image.fromarray(shades[None, :, :3]).quantize(most, Image.Quantize.MAXCOVERAGE, kmeans=1)
        opacity = np.rint(shades[:, 3:] / 85).astype(np.uint8) * 85
        rounded = np.column_stack([np.asarray(few.convert("RGB"))[0], opacity])
        colors, places = np.unique(rounded, axis=0, return_inverse=True)
    return tuple(map(tuple, (colors / 255).tolist())), places.ravel()
