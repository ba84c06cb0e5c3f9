"""Builds a glTF document from arrays that are given in our axes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pygltflib as gltf
from numpy.typing import NDArray

from ahmss_core import rotations
from ahmss_core.arrays import Array
from ahmss_export import y_up
from ahmss_export.mesh import Color, Mesh, linear_light

COMPONENTS = {"<f4": gltf.FLOAT, "<u2": gltf.UNSIGNED_SHORT}
KINDS = {(): gltf.SCALAR, (3,): gltf.VEC3, (4,): gltf.VEC4, (4, 4): gltf.MAT4}
STILL = 1e-9


class GltfDocument:
    """One scene with one animation, whose keys are at `times`. Methods return the index of what they add."""

    def __init__(self, times: Array) -> None:
        self._animation = gltf.Animation(name="run")
        self._file = gltf.GLTF2(
            asset=gltf.Asset(generator="AHMSS"), scene=0, scenes=[gltf.Scene()], animations=[self._animation]
        )
        self._blob = bytearray()
        self._materials: dict[tuple[Color, bool], int] = {}
        self._times = self._accessor(times, bounded=True)

    def node(self, name: str, parent: int | None = None, **fields: Any) -> int:
        index = _append(self._file.nodes, gltf.Node(name=name, **fields))
        (self._file.scenes[0].nodes if parent is None else self._file.nodes[parent].children).append(index)
        return index

    def move(self, node: int, path: str, track: Array, *, even_if_still: bool = False) -> None:
        """Set a node's translation, rotation or scale at every frame. It rests at the first."""
        if path == "rotation":
            unit = track / np.linalg.norm(track, axis=-1, keepdims=True)
            values = y_up.quaternions_xyzw(rotations.without_flips(unit))
        else:
            values = y_up.scales(track) if path == "scale" else y_up.vectors(track)
        setattr(self._file.nodes[node], path, values[0].tolist())
        if even_if_still or np.ptp(values, axis=0).max() > STILL:
            keys = gltf.AnimationSampler(input=self._times, output=self._accessor(values))
            target = gltf.AnimationChannelTarget(node=node, path=path)
            sampler = _append(self._animation.samplers, keys)
            self._animation.channels.append(gltf.AnimationChannel(sampler=sampler, target=target))

    def material(self, name: str, color: Color, *, glows: bool = False) -> int:
        if (color, glows) not in self._materials:
            light, black = linear_light(color[:3]).tolist(), [0.0, 0.0, 0.0]
            surface = gltf.PbrMetallicRoughness(
                baseColorFactor=[*(black if glows else light), color[3]],
                metallicFactor=0.0,
                roughnessFactor=0.75,
            )
            material = gltf.Material(
                name=name,
                pbrMetallicRoughness=surface,
                emissiveFactor=light if glows else black,
                alphaMode=gltf.BLEND if color[3] < 1.0 else gltf.OPAQUE,
                alphaCutoff=None,
            )
            self._materials[color, glows] = _append(self._file.materials, material)
        return self._materials[color, glows]

    def mesh(self, node: int, mesh: Mesh, materials: NDArray[np.intp], **skinning: NDArray[Any]) -> None:
        """Give a node a mesh, with a material for each triangle. `skinning` is JOINTS_0 and WEIGHTS_0."""
        arrays = {"POSITION": y_up.vectors(mesh.vertices), "NORMAL": y_up.vectors(mesh.normals), **skinning}
        primitives = []
        for material in np.unique(materials).tolist():
            used, corners = np.unique(mesh.triangles[materials == material].ravel(), return_inverse=True)
            attributes = self._attributes({name: values[used] for name, values in arrays.items()})
            indices = self._accessor(corners, gltf.ELEMENT_ARRAY_BUFFER)
            primitives.append(gltf.Primitive(attributes=attributes, indices=indices, material=material))
        owner = self._file.nodes[node]
        owner.mesh = _append(self._file.meshes, gltf.Mesh(name=owner.name, primitives=primitives))

    def skin(self, node: int, bones: list[int], T_bone_bind: Array) -> None:
        by_column = y_up.transforms(T_bone_bind).swapaxes(-1, -2)
        skin = gltf.Skin(joints=bones, skeleton=bones[0], inverseBindMatrices=self._accessor(by_column))
        self._file.nodes[node].skin = _append(self._file.skins, skin)

    def to_glb(self) -> bytes:
        self._file.buffers = [gltf.Buffer(byteLength=len(self._blob))]
        self._file.set_binary_blob(bytes(self._blob))
        return b"".join(self._file.save_to_bytes())

    def _attributes(self, arrays: Mapping[str, NDArray[Any]]) -> Any:
        indices = {
            k: self._accessor(v, gltf.ARRAY_BUFFER, bounded=k == "POSITION") for k, v in arrays.items()
        }
        return gltf.Attributes(**indices)

    def _accessor(self, values: NDArray[Any], target: int | None = None, *, bounded: bool = False) -> int:
        packed = values.astype("<f4" if values.dtype.kind == "f" else "<u2")
        view = gltf.BufferView(buffer=0, byteOffset=len(self._blob), byteLength=packed.nbytes, target=target)
        self._blob += packed.tobytes() + bytes(-packed.nbytes % 4)
        accessor = gltf.Accessor(
            bufferView=_append(self._file.bufferViews, view),
            componentType=COMPONENTS[packed.dtype.str],
            count=len(packed),
            type=KINDS[packed.shape[1:]],
        )
        if bounded:
            rows = packed.reshape(len(packed), -1)
            accessor.min, accessor.max = rows.min(axis=0).tolist(), rows.max(axis=0).tolist()
        return _append(self._file.accessors, accessor)


def _append(items: list[Any], item: object) -> int:
    items.append(item)
    return len(items) - 1
