"""This module writes the files that RViz loads for markers of meshes.

Jazzy's RViz does not read a mesh that is embedded in a marker, so the files must be on its machine. They are
OBJ, which has the smooth normals and textures that STL lacks, and no up axis for versions to disagree on.
"""

from collections.abc import Callable, Hashable, Iterator
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ahmss_core.contracts.plan_json import dump
from ahmss_core.math.arrays import Array
from ahmss_core.scene.model import Human
from ahmss_core.scene.patches import Patch
from ahmss_core.skeleton import ALL_JOINTS, PARENT
from ahmss_core.spatial import Vec
from ahmss_export.mannequin import mannequin_of
from ahmss_export.mannequin.rigid_pieces import rigid_pieces
from ahmss_export.mesh import Color, Mesh, renumbered
from ahmss_export.patches import Texture, palette_of, patch_mesh, texture_of, two_sided
from ahmss_export.topics.figure import HumanFrames

PATCH_COLORS = 8  # each is a marker, since RViz reads no vertex colours
GAMMA = 2.2
UNTINTED = (0.0, 0.0, 0.0, 0.0)  # with this colour, RViz draws a file's own material


class MeshResource(NamedTuple):
    """A resource is a file with one material, in the frame of a shape or of a person's joint."""

    files: tuple[Path, ...]
    """The mesh comes first. One with a texture has its material and image too."""
    color: Color
    joint: str = ""


class MeshResources:
    """This class keeps one scene's meshes in a folder of its own. A file's name is a digest of its bytes.

    So no text of a scene becomes a path, and RViz, which keeps meshes by name, never shows an outdated one.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()
        self._written: set[Path] = set()
        self._known: dict[Hashable, list[MeshResource]] = {}
        self._used: set[Hashable] = set()

    def of_person(self, figure: HumanFrames) -> list[MeshResource]:
        carriers = _carriers(figure)

        def make() -> Iterator[MeshResource]:
            for joint, color, mesh in rigid_pieces(mannequin_of(figure.human), carriers):
                yield MeshResource((self._write(_obj(mesh), ".obj"),), color, joint)

        # A scene that was parsed again has new bodies, so they are compared as text.
        return self._once((dump(Human, figure.human), *carriers.values()), make)

    def of_patch(self, patch: Patch, size: Vec, opacity: float) -> list[MeshResource]:
        """Return a patch with both sides of each triangle, since RViz leaves out the backs."""

        def make() -> Iterator[MeshResource]:
            (mesh, sources), shades = patch_mesh(patch, size), patch.arrays["shades"]
            # RViz can make a texture see-through only by tinting it.
            if opacity == 1.0 and shades[:, 3].min() == 255 and (texture := texture_of(patch)):
                uv = np.tile(patch.arrays["uv"][sources], (2, 1))
                yield MeshResource(self._write_textured(two_sided(mesh), uv, texture), UNTINTED)
                return
            palette, places = palette_of(shades, PATCH_COLORS)
            for n, (red, green, blue, alpha) in enumerate(palette):
                own = two_sided(mesh._replace(triangles=mesh.triangles[places == n]))
                yield MeshResource((self._write(_obj(own), ".obj"),), (red, green, blue, min(alpha, opacity)))

        return self._once((patch, size, opacity), make)

    def delete_unused(self) -> None:
        """Delete the files that were not asked for since the last call."""
        self._known, self._used = {key: self._known[key] for key in self._used}, set()
        needed = {file for resources in self._known.values() for each in resources for file in each.files}
        for file in self._written - needed:
            file.unlink(missing_ok=True)
        self._written = needed

    def _once(self, key: Hashable, make: Callable[[], Iterator[MeshResource]]) -> list[MeshResource]:
        if key not in self._known:
            self._known[key] = list(make())
        self._used.add(key)
        return self._known[key]

    def _write_textured(self, mesh: Mesh, uv: Array, texture: Texture) -> tuple[Path, ...]:
        png = BytesIO()
        texture.image.convert("RGB").save(png, "PNG", compress_level=1)
        image = self._write(png.getvalue(), ".png")
        tint = " ".join(f"{each:.3f}" for each in texture.tint[:3] ** (1 / GAMMA))
        lines = f"newmtl own\nKa {tint}\nKd {tint}\nKs 0 0 0\nmap_Kd {image.name}\n"
        material = self._write(lines.encode(), ".mtl")
        start = f"mtllib {material.name}\nusemtl own\n".encode()
        return self._write(start + _obj(mesh, uv), ".obj"), material, image

    def _write(self, content: bytes, suffix: str) -> Path:
        file = self._folder / f"{sha256(content).hexdigest()[:20]}{suffix}"
        if file not in self._written:
            file.write_bytes(content)
            self._written.add(file)
        return file


def _carriers(figure: HumanFrames) -> dict[str, str]:
    """Return the joint that moves each joint's skin: itself if it has a frame on /tf, or else one nearby."""
    framed = [joint for joint in ALL_JOINTS if not any(hop.turn for hop in figure.way_to(joint)[1])]
    carriers: dict[str, str] = {}
    for joint in ALL_JOINTS:
        carriers[joint] = joint if joint in framed else carriers[PARENT[joint]]
    # A back that bends in one place only is best cut in its middle.
    return carriers if "spine2" in framed else carriers | {"spine2": carriers["spine3"]}


def _obj(mesh: Mesh, uv: Array | None = None) -> bytes:
    """Return a mesh as OBJ. `uv` is as glTF has it, from the top of the image."""
    used, corners = renumbered(mesh.triangles)
    corner = " %d//%d" if uv is None else " %d/%d/%d"
    tables = [
        ("v %.5f %.5f %.5f\n", mesh.vertices[used]),
        ("vn %.3f %.3f %.3f\n", mesh.normals[used]),
        *([] if uv is None else [("vt %.5f %.5f\n", uv[used] * (1, -1) + (0, 1))]),
        (f"f{corner * 3}\n", np.repeat(corners + 1, corner.count("%"), axis=1)),
    ]
    return "".join(line * len(rows) % tuple(rows.ravel().tolist()) for line, rows in tables).encode()
