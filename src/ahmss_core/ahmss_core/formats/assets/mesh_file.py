"""Gives the shapes that are drawn for a mesh, and the hidden ones that are solid for it."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ahmss_core.formats.assets.mesh_cache import cached_shapes
from ahmss_core.formats.assets.mesh_pieces import READERS, MeshRequest, Piece
from ahmss_core.formats.models.geometry_entries import ShapeEntry
from ahmss_core.formats.sources import cached_reader
from ahmss_core.formats.yaml_text.document import is_file
from ahmss_core.scene.model import Shape
from ahmss_core.scene.patches import MOST_BYTES, SIMPLIFY, Patch
from ahmss_core.spatial import Pose


def mesh_shapes(entry: ShapeEntry) -> tuple[Shape, ...]:
    """Return a mesh's shapes in its own frame, with z up. A ValueError's text follows the file's name."""
    request = MeshRequest(
        entry.polyhedron or _readable(entry.mesh or ""),
        entry.scale,
        entry.up,
        entry.rgba,
        entry.color is not None or not entry.visible,
        entry.visible,
        entry.solid,
        entry.resolution,
        entry.submesh,
        entry.centred,
    )
    return _shapes(request)


def _readable(name: str) -> Path:
    path = Path(name)
    if path.suffix.lower() not in READERS:
        raise ValueError(f"is not a mesh that can be read. Save it as one of: {', '.join(READERS)}")
    if not is_file(path):
        raise ValueError("is not there")
    if path.stat().st_size > MOST_BYTES:
        raise ValueError(f"is larger than {MOST_BYTES:,} bytes. {SIMPLIFY}")
    return path.resolve()


@cached_reader(2048)
def _shapes(request: MeshRequest) -> tuple[Shape, ...]:
    def make() -> tuple[Shape, ...]:
        from ahmss_core.formats.assets.mesh_reading import read_shapes  # it loads large libraries

        return read_shapes(request)

    return cached_shapes(request, make)


def mirrored(shape: Shape, flip_x: int, flip_y: int) -> Shape:
    """Return one of `mesh_shapes`, reflected along x, y or both."""
    if flip_x == flip_y == 1:
        return shape
    (x, y, z), (w, i, j, k) = shape.pose
    turn = w, i * flip_y, j * flip_x, k * flip_x * flip_y
    shape = replace(shape, pose=Pose((x * flip_x, y * flip_y, z), turn))
    if shape.patch is None:
        return shape
    arrays = shape.patch.arrays
    piece = Piece(arrays["vertices"], arrays["triangles"], {})
    vertices, triangles, _ = piece.transformed(np.diag([flip_x, flip_y, 1]))
    return replace(shape, patch=Patch.of(arrays | {"vertices": vertices, "triangles": triangles}))
