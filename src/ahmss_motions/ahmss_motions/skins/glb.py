"""This module reads a rigged glb as a viewer shows it with no animation playing."""

import struct
import warnings
from base64 import b64decode
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pygltflib as gltf
from scipy.spatial.transform import Rotation

from ahmss_core.formats.assets.materials import Material, looks
from ahmss_core.formats.sources import note_source
from ahmss_core.math.arrays import Array
from ahmss_core.scene.patches import MOST_BYTES, MOST_TRIANGLES, SIMPLIFY, TEXTURES
from ahmss_motions.capture.take import MAX_DEPTH, MAX_JOINTS, Take

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
HARMLESS = ("KHR_materials_", "KHR_lights_", "KHR_mesh_quantization")


class SkinnedPiece(NamedTuple):
    """A skinned piece is one primitive of a figure, in its rest pose."""

    vertices: Array
    triangles: Array
    joints: Array
    weights: Array
    """Each vertex has some `joints` of the skeleton, and these shares of them."""
    looks: dict[str, Array]


class RiggedFigure(NamedTuple):
    """A rigged figure is a skeleton, as a take of one frame, and the pieces that it moves."""

    skeleton: Take
    pieces: list[SkinnedPiece]


class _Refused(ValueError):
    pass


def read_figure(path: Path) -> RiggedFigure:
    """Return the figure in a glb file, or raise a ValueError whose text follows the file's name."""
    if path.stat().st_size > MOST_BYTES:
        raise ValueError(f"is larger than {MOST_BYTES:,} bytes. {SIMPLIFY}")
    try:
        with warnings.catch_warnings(action="ignore"):
            return _Reader(gltf.GLTF2.load_from_bytes(note_source(path).read_bytes())).figure()
    except _Refused:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, OSError, RecursionError, struct.error):
        raise ValueError("cannot be read. It is cut short or broken, or is no .glb file") from None


class _Reader:
    def __init__(self, file: Any) -> None:
        self.file, self.blob = file, file.binary_blob()
        for name in (name for name in file.extensionsRequired if not name.startswith(HARMLESS)):
            raise _Refused(f"needs {name}. Export it without that, and without compression")
        if not file.skins:
            raise _Refused("has no skeleton. Export it with its armature and skinning")
        self.lineages: dict[int, list[int]] = {}
        self.poses: dict[int, Array] = {}
        for root in file.scenes[file.scene or 0].nodes:
            self._visit(root, [], np.eye(4))
        bones = {node for skin in file.skins for joint in skin.joints for node in self.lineages[joint]}
        if len(bones) > MAX_JOINTS:
            raise _Refused(f"has more than {MAX_JOINTS} joints")
        self.joint_of = {node: n for n, node in enumerate(node for node in self.poses if node in bones)}

    def _visit(self, index: int, above: list[int], T_world_parent: Array) -> None:
        if index in self.poses or len(above) > MAX_DEPTH:
            raise _Refused(f"has nodes that are not a tree of at most {MAX_DEPTH} levels")
        node, local = self.file.nodes[index], np.eye(4)
        local[:3, :3] = Rotation.from_quat(node.rotation or (0, 0, 0, 1)).as_matrix() * (node.scale or 1.0)
        local[:3, 3] = node.translation or 0.0
        self.poses[index] = T_world_parent @ (np.reshape(node.matrix, (4, 4)).T if node.matrix else local)
        self.lineages[index] = [*above, index]
        for child in node.children:
            self._visit(child, self.lineages[index], self.poses[index])

    def figure(self) -> RiggedFigure:
        nodes, joints = self.file.nodes, set().union(*(skin.joints for skin in self.file.skins))
        drawn = [
            (index, primitive)
            for index, lineage in self.lineages.items()
            if nodes[index].mesh is not None and (nodes[index].skin is not None or joints & set(lineage))
            for primitive in self.file.meshes[nodes[index].mesh].primitives
            if primitive.mode in (None, gltf.TRIANGLES)
        ]
        listed = (each.attributes.POSITION if each.indices is None else each.indices for _, each in drawn)
        if not 0 < (count := sum(self.file.accessors[each].count for each in listed) // 3) <= MOST_TRIANGLES:
            problem = f"has {count:,} triangles on its skeleton, and 1 to {MOST_TRIANGLES:,} are needed"
            raise _Refused(f"{problem}. {SIMPLIFY}" if count else problem)
        pieces = [self._piece(*each) for each in drawn]
        rest = np.array([self.poses[node][:3, 3] for node in self.joint_of])
        if not all(np.isfinite(each).all() for each in (rest, *(piece.vertices for piece in pieces))):
            raise _Refused("is broken: a joint or a vertex is not a number")
        names = [nodes[node].name or "" for node in self.joint_of]
        parents = [self.joint_of.get([-1, *self.lineages[node]][-2], -1) for node in self.joint_of]
        unturned = np.tile((1.0, 0.0, 0.0, 0.0), (1, len(rest), 1))
        return RiggedFigure(Take(names, parents, rest, rest[None], unturned, 1.0), pieces)

    def _piece(self, index: int, primitive: Any) -> SkinnedPiece:
        given, skin = primitive.attributes, self.file.nodes[index].skin
        points = np.insert(self._values(given.POSITION).astype(float), 3, 1.0, axis=1)
        corners = np.arange(len(points)) if primitive.indices is None else self._values(primitive.indices)
        used, triangles = np.unique(corners, return_inverse=True)
        points, triangles = points[used], triangles.reshape(-1, 3)
        if skin is None:  # as a hat or an eye may be
            bearer = next(self.joint_of[node] for node in self.lineages[index][::-1] if node in self.joint_of)
            joints, weights = np.full((len(points), 1), bearer), np.ones((len(points), 1))
            points = points @ self.poses[index].T
        else:
            joints, weights, points = self._skinned(self.file.skins[skin], given, used, points)
        uv, colors = (None if n is None else self._values(n)[used] for n in (given.TEXCOORD_0, given.COLOR_0))
        try:
            arrays = looks(self._material(primitive.material), triangles, uv, colors)
        except (OSError, ValueError) as error:
            raise _Refused(f"has a texture that cannot be read: {error}") from None
        return SkinnedPiece(points[:, :3], triangles, joints, weights, arrays)

    def _skinned(self, skin: Any, given: Any, used: Array, points: Array) -> tuple[Array, Array, Array]:
        sets = [n for n in range(2) if getattr(given, f"JOINTS_{n}", None) is not None]
        joints, weights = (
            np.hstack([self._values(getattr(given, f"{kind}_{n}"))[used] for n in sets])
            for kind in ("JOINTS", "WEIGHTS")
        )
        weights[:, 0] += ~weights.any(axis=1)
        weights = weights / weights.sum(axis=1, keepdims=True)
        moves = np.array([self.poses[node] for node in skin.joints])
        if skin.inverseBindMatrices is not None:
            moves = moves @ self._values(skin.inverseBindMatrices).reshape(-1, 4, 4)[: len(moves)].swapaxes(
                1, 2
            )
        posed = np.einsum("vb,vbij,vj->vi", weights, moves[joints], points)
        return np.array([self.joint_of[node] for node in skin.joints])[joints], weights, posed

    def _values(self, index: int) -> Array:
        accessor = self.file.accessors[index]
        if accessor.sparse:
            raise _Refused("has a sparse accessor outside its shape keys. Export it without")
        kind, width = np.dtype(COMPONENTS[accessor.componentType]), WIDTHS[accessor.type]
        stride = self.file.bufferViews[accessor.bufferView].byteStride or kind.itemsize * width
        content, start = self._bytes(accessor.bufferView), accessor.byteOffset or 0
        values: Array = np.ndarray((accessor.count, width), kind, content, start, (stride, kind.itemsize))
        return values / np.iinfo(kind).max if accessor.normalized else values

    def _bytes(self, index: int) -> bytes:
        view = self.file.bufferViews[index]
        return self.blob[view.byteOffset or 0 :][: view.byteLength]

    def _material(self, index: int | None) -> Material:
        if index is None:
            return Material((1.0,) * 4, {})
        given = self.file.materials[index]
        surface, textures = given.pbrMetallicRoughness or gltf.PbrMetallicRoughness(), {}
        for name in TEXTURES:
            use = getattr(surface, f"{name}Texture", None) or getattr(given, f"{name}Texture", None)
            if use and not use.texCoord:
                image = self.file.images[self.file.textures[use.index].source]
                if image.uri and not image.uri.startswith("data:"):
                    raise ValueError(f"{image.uri} is a file of its own. Pack it into the glb")
                textures[name] = (
                    b64decode(image.uri.partition(",")[2]) if image.uri else self._bytes(image.bufferView)
                )
        return Material(
            tuple(surface.baseColorFactor or (1.0,) * 4),
            textures,
            tuple(given.emissiveFactor or (0.0,) * 3),
            surface.metallicFactor,
            surface.roughnessFactor,
            given.alphaMode or gltf.OPAQUE,
            given.alphaCutoff or 0.5,
        )
