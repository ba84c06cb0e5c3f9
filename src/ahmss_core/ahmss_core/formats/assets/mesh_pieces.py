"""Defines the pieces into which every kind of mesh file is read, and their limits."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ahmss_core.formats.models.geometry_entries import PolyhedronEntry
from ahmss_core.math.arrays import Array
from ahmss_core.scene.patches import MOST_TRIANGLES, SIMPLIFY

READERS = {
    ".glb": "trimesh_files",
    ".gltf": "trimesh_files",
    ".dae": "collada_file",
    ".obj": "trimesh_files",
    ".stl": "trimesh_files",
}
MOST_PIECES = 2000
FARTHEST = 1e12  # in the file's own unit


class MeshRequest(NamedTuple):
    """Holds all that an object file says of how a mesh is to be read."""

    source: Path | PolyhedronEntry
    scale: tuple[float, ...] | None
    up: str | None
    color: tuple[float, ...]
    painted: bool
    """If true, the colour takes the place of the file's own."""
    visible: bool
    solid: bool
    resolution: float | None
    submesh: str = ""
    centred: bool = False


class Piece(NamedTuple):
    """Holds the triangles of one material, and the arrays of a Patch that say how they look."""

    vertices: Array
    triangles: Array
    looks: dict[str, Array]

    def transformed(self, matrix: Array) -> "Piece":
        """Return it under a 3 by 3 or a 4 by 4 matrix. Its faces still look outward after a reflection."""
        linear, shift = matrix[:3, :3], matrix[:3, 3] if len(matrix) == 4 else 0.0
        triangles = self.triangles[:, :: -1 if np.linalg.det(linear) < 0 else 1]
        return Piece(self.vertices @ linear.T + shift, triangles, self.looks)


class MeshContent(NamedTuple):
    """Holds what a mesh file has, and what it says of its axes and its unit."""

    pieces: list[Piece]
    up: str
    unit: float = 1.0
    """Its unit is this many metres."""
    names: Sequence[Collection[str]] = ()
    """Each piece belongs to the nodes of these names."""


def refuse_too_many(triangles: int, pieces: int) -> None:
    if triangles > MOST_TRIANGLES or pieces > MOST_PIECES:
        limits = f"{MOST_TRIANGLES:,} in {MOST_PIECES:,} are the most"
        raise ValueError(f"has {triangles:,} triangles in {pieces:,} pieces, and {limits}. {SIMPLIFY}")


def refuse_broken(vertices: Array, triangles: Array, matrix: Array) -> None:
    is_whole = vertices.shape[1:] == (3,) and triangles.min() >= 0 and triangles.max() < len(vertices)
    if not (is_whole and (np.abs(vertices) < FARTHEST).all() and (np.abs(matrix) < FARTHEST).all()):
        raise ValueError("is broken: a corner of a triangle is missing, or is not a number")
