"""Reads a glb, obj or stl into the shapes that are drawn, and the hidden boxes that are solid for them."""

from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import trimesh

from ahmss_core.formats.assets.materials import Material, looks
from ahmss_core.formats.assets.obj_text import plain_obj
from ahmss_core.formats.models.object_file import ShapeEntry
from ahmss_core.formats.sources import cached_reader, note_source
from ahmss_core.formats.yaml_text.document import is_file
from ahmss_core.geometry.mesh_boxes import boxes_over
from ahmss_core.math.arrays import Array
from ahmss_core.math.colors import to_linear
from ahmss_core.scene.model import Shape
from ahmss_core.scene.patches import MOST_BYTES, MOST_TRIANGLES, SIMPLIFY, TEXTURES, Patch
from ahmss_core.spatial import Pose

USUAL_UP = {".glb": "y", ".obj": "y", ".stl": "z"}
TO_Z_UP = {"y": np.array([(1.0, 0, 0), (0, 0, -1), (0, 1, 0)]), "z": np.eye(3)}
MOST_PATCHES = 2000
SMALLEST, USUAL_LARGEST, LARGEST = 0.002, 15.0, 300.0  # metres
FLAT, FARTHEST = 1e-6, 1e12  # the second in the file's own unit

Piece = tuple[Array, Array, dict[str, Array]]
"""Vertices, triangles and looks."""


class _Beside(trimesh.resolvers.FilePathResolver):
    """Finds the materials, textures and buffers that a mesh names, and notes them as sources."""

    def get(self, name: str) -> Any:
        for tried in (name.strip(), name.strip().lstrip("/"), Path(name).name):
            note_source(Path(self.parent, tried))
        return super().get(name)


def mesh_shapes(entry: ShapeEntry) -> tuple[Shape, ...]:
    """Return a mesh's shapes in its own frame, with z up. A ValueError's text follows the file's name."""
    path = Path(entry.mesh or "")
    if path.suffix.lower() not in USUAL_UP:
        raise ValueError(f"is not a mesh that can be read. Save it as one of: {', '.join(USUAL_UP)}")
    if not is_file(path):
        raise ValueError("is not there")
    if path.stat().st_size > MOST_BYTES:
        raise ValueError(f"is larger than {MOST_BYTES:,} bytes. {SIMPLIFY}")
    return _shapes(
        path.resolve(),
        entry.scale,
        entry.up or USUAL_UP[path.suffix.lower()],
        (entry.rgba, "color" in entry.model_fields_set),
        entry.visible,
        entry.solid,
        entry.resolution,
    )


@cached_reader(256)
def _shapes(
    path: Path,
    scale: tuple[float, ...] | None,
    up: str,
    paint: tuple[tuple[float, ...], bool],
    visible: bool,
    solid: bool,
    resolution: float | None,
) -> tuple[Shape, ...]:
    matrix = np.diag(np.broadcast_to(scale or 1.0, 3)) @ TO_Z_UP[up]
    pieces = [_moved(piece, matrix) for piece in _read(path, *paint)]
    corners = np.concatenate([vertices[triangles] for vertices, triangles, _ in pieces])
    longest = np.ptp(corners, axis=(0, 1)).max()
    if longest > (LARGEST if scale else USUAL_LARGEST):
        raise ValueError(
            f"would be {longest:g} m across. For a file in millimetres give `scale: 0.001`, for centimetres "
            f"`scale: 0.01`, and for metres `scale: 1`. The most is {LARGEST:g} m"
        )
    if longest < SMALLEST:
        raise ValueError(f"would be only {longest * 1000:.2g} mm across. Check its `scale`")
    shapes = [_drawn(*piece) for piece in pieces if visible]
    for x, y, z, *size in boxes_over(corners, resolution)[0].tolist() if solid else ():
        shapes.append(Shape("", "box", "", Pose((x, y, z)), tuple(size), (0, 0, 0, 0), visible=False))
    return tuple(shapes)


def mirrored(shape: Shape, flip_x: int, flip_y: int) -> Shape:
    """Return one of `mesh_shapes`, reflected along x, y or both."""
    x, y, z = shape.pose.position
    shape = replace(shape, pose=Pose((x * flip_x, y * flip_y, z)))
    if shape.patch is None or flip_x == flip_y == 1:
        return shape
    arrays = shape.patch.arrays
    vertices, triangles, _ = _moved(
        (arrays["vertices"], arrays["triangles"], {}), np.diag([flip_x, flip_y, 1])
    )
    return replace(shape, patch=Patch.of(arrays | {"vertices": vertices, "triangles": triangles}))


def _moved(piece: Piece, matrix: Array) -> Piece:
    vertices, triangles, arrays = piece
    return vertices @ matrix.T, triangles[:, :: -1 if np.linalg.det(matrix) < 0 else 1], arrays


def _drawn(vertices: Array, triangles: Array, arrays: dict[str, Array]) -> Shape:
    low, high = vertices[triangles].min(axis=(0, 1)), vertices[triangles].max(axis=(0, 1))
    centre, size = (low + high) / 2, np.maximum(high - low, FLAT)
    patch = Patch.of(arrays | {"vertices": (vertices - centre) / size, "triangles": triangles})
    color = tuple((arrays["shades"].mean(axis=0) / 255).tolist())
    return Shape(
        "", "mesh", "", Pose(tuple(centre.tolist())), tuple(size.tolist()), color, False, patch=patch
    )


def _read(path: Path, color: tuple[float, ...], painted: bool) -> list[Piece]:
    plain = Material(tuple(to_linear(np.array(color))), {})
    content = _content(note_source(path))
    try:
        with np.errstate(all="ignore"):
            scene = trimesh.load_scene(content, path.suffix.lower()[1:], _Beside(str(path)), process=False)
            placed = list(_placed(scene))
    except Exception:  # trimesh's readers raise whatever a broken file happens to cause
        raise ValueError(f"cannot be read. It is cut short, or is no {path.suffix} file") from None
    if (count := sum(len(mesh.faces) for _, mesh in placed)) > MOST_TRIANGLES or len(placed) > MOST_PATCHES:
        limits = f"{MOST_TRIANGLES:,} in {MOST_PATCHES:,} are the most"
        raise ValueError(f"has {count:,} triangles in {len(placed):,} pieces, and {limits}. {SIMPLIFY}")
    pieces = []
    for matrix, mesh in placed:
        vertices, triangles = np.asarray(mesh.vertices), np.asarray(mesh.faces)
        whole = vertices.shape[1:] == (3,) and triangles.min() >= 0 and triangles.max() < len(vertices)
        if not (whole and (np.abs(vertices) < FARTHEST).all() and (np.abs(matrix) < FARTHEST).all()):
            raise ValueError("is broken: a corner of a triangle is missing, or is not a number")
        try:
            piece = None if painted else _in_own_colors(mesh, plain, linear=path.suffix.lower() == ".glb")
        except Exception as error:  # trimesh passes on whatever a broken material holds
            raise ValueError(f"has colours that cannot be read ({error}). Give it a `color`") from None
        if piece is None:
            vertices, merged = np.unique(vertices, axis=0, return_inverse=True)
            piece = vertices, merged.ravel()[triangles], looks(plain, triangles, None, None)
        vertices, triangles, arrays = _moved(piece, matrix[:3, :3])
        pieces.append((vertices + matrix[:3, 3], triangles, arrays))
    if not any(mesh.area > 0 for _, mesh in placed):
        raise ValueError("has no triangles. It is empty, cut short or compressed, or holds only points")
    return pieces


def _content(path: Path) -> BytesIO:
    try:
        if path.suffix.lower() == ".obj":  # only names can be other than ASCII
            return BytesIO(plain_obj(path.read_text(encoding="utf-8-sig", errors="replace")).encode())
        return BytesIO(path.read_bytes())
    except OSError as error:
        raise ValueError(f"cannot be read: {error.strerror}") from None


def _placed(scene: Any) -> Iterator[tuple[Array, Any]]:
    for node in sorted(scene.graph.nodes_geometry, key=lambda node: scene.graph[node][1]):
        matrix, name = scene.graph[node]
        if isinstance(mesh := scene.geometry[name], trimesh.Trimesh) and len(mesh.faces):
            yield matrix, mesh


def _in_own_colors(mesh: Any, plain: Material, *, linear: bool) -> Piece | None:
    def light(values: Array) -> Array:
        return values / 255 if linear else to_linear(values / 255)

    vertices, triangles, visual = np.asarray(mesh.vertices), np.asarray(mesh.faces), mesh.visual
    if visual.kind == "vertex":
        white = plain._replace(color=(1.0,) * 4)
        return vertices, triangles, looks(white, triangles, None, light(visual.vertex_colors))
    given = getattr(visual, "material", None)
    image = getattr(given, "image", None)
    if given is None or (image is not None and image.format is None):  # trimesh's own stand-in
        return None
    pbr = given if linear else given.to_pbr()
    images = {name: getattr(pbr, f"{name}Texture") for name in TEXTURES}
    tint = pbr.baseColorFactor if linear or image is None else None
    material = Material((1.0,) * 4 if tint is None else tuple(light(tint)), {})
    material = material._replace(textures={name: _encoded(each) for name, each in images.items() if each})
    if linear:
        material = material._replace(
            emission=(0.0,) * 3 if pbr.emissiveFactor is None else tuple(pbr.emissiveFactor),
            metalness=1.0 if pbr.metallicFactor is None else pbr.metallicFactor,
            roughness=1.0 if pbr.roughnessFactor is None else pbr.roughnessFactor,
            alpha_mode=pbr.alphaMode or "OPAQUE",
            alpha_cutoff=pbr.alphaCutoff or 0.5,
        )
    uv = None if visual.uv is None else np.nan_to_num(visual.uv * (1, -1) + (0, 1))
    colors = visual.vertex_attributes.get("color")
    if colors is not None and colors.dtype.kind == "u":
        colors = colors / np.iinfo(colors.dtype).max
    return vertices, triangles, looks(material, triangles, uv, colors)


def _encoded(image: Any) -> bytes:
    file = BytesIO()
    if image.format == "JPEG":
        image.save(file, "JPEG", quality="keep")
    else:
        image.save(file, "PNG", compress_level=2)
    return file.getvalue()
