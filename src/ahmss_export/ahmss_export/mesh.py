"""This module holds the types of triangle meshes and colours, and simple operations on meshes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ahmss_core.math.arrays import Array

Indices = NDArray[np.intp]
Color = tuple[float, float, float, float]
"""A colour is sRGB and opacity, each from 0 to 1."""


class Mesh(NamedTuple):
    """A mesh's triangles run anticlockwise as seen from outside."""

    vertices: Array
    normals: Array
    triangles: Indices


def normalized(vectors: Array) -> Array:
    return vectors / np.maximum(np.sqrt(np.einsum("...i,...i", vectors, vectors)), 1e-12)[..., None]


def smooth_mesh(vertices: Array, triangles: Indices) -> Mesh:
    """Return a mesh in which each vertex has the area-weighted normal of the triangles around it."""
    a, b, c = vertices[triangles.T]
    areas = np.repeat(np.cross(b - a, c - a), 3, axis=0)
    sums = [np.bincount(triangles.ravel(), axis, len(vertices)) for axis in areas.T]
    return Mesh(vertices, normalized(np.stack(sums, axis=-1)), triangles)


def joined_meshes(meshes: Sequence[Mesh]) -> Mesh:
    vertices, normals, triangles = zip(*meshes, strict=True)
    starts = np.cumsum([0, *map(len, vertices[:-1])])
    shifted = [own + start for own, start in zip(triangles, starts, strict=True)]
    return Mesh(np.concatenate(vertices), np.concatenate(normals), np.concatenate(shifted))


def renumbered(triangles: Indices) -> tuple[Indices, Indices]:
    """Return the vertices that some triangles use, and the triangles as indices among those."""
    used, corners = np.unique(triangles, return_inverse=True)
    return used, corners.reshape(-1, 3)


def split_quads(quads: Indices) -> Indices:
    return quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def grid_quads(rows: int, columns: int) -> Indices:
    """Return the quads between rows of vertices, where each row closes on itself."""
    here = np.arange(rows * columns).reshape(rows, columns)
    onward = np.roll(here, -1, axis=1)
    return np.stack([here[:-1], onward[:-1], onward[1:], here[1:]], axis=-1).reshape(-1, 4)
