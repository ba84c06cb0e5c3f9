"""This module builds a glTF document from arrays that are given in our axes."""

from collections.abc import Mapping
from math import atan, pi
from typing import Any

import numpy as np
import pygltflib as gltf
from numpy.typing import NDArray

from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.colors import linear_light
from ahmss_core.scene.cameras import Light, Lighting, Pinhole
from ahmss_core.scene.patches import TEXTURES, Patch
from ahmss_export import y_up
from ahmss_export.mesh import Color, Indices, Mesh, renumbered

COMPONENTS = {"<f4": gltf.FLOAT, "<u2": gltf.UNSIGNED_SHORT, "<u4": gltf.UNSIGNED_INT}
KINDS = {(): gltf.SCALAR, (2,): gltf.VEC2, (3,): gltf.VEC3, (4,): gltf.VEC4, (4, 4): gltf.MAT4}
STILL = 1e-9
LIGHTS = "KHR_lights_punctual"
FULL_LIGHT = pi  # lux, in which a white surface has the luminance of 1 that viewers show as white
FULLY_LIT = 2.0  # metres from a point or a spot, at which it gives that light
SPOT_CORE = 0.8  # the share of a spot's cone that is at full strength


class GltfDocument:
    """A document has one scene, and one animation whose keys are at `times`.

    The methods `node` and `material` return the index of what they add.
    """

    def __init__(self, times: Array) -> None:
        self._animation = gltf.Animation(name="run")
        self._file = gltf.GLTF2(
            asset=gltf.Asset(generator="AHMSS"), scene=0, scenes=[gltf.Scene()], animations=[self._animation]
        )
        self._blob = bytearray()
        self._materials: dict[tuple[Color, bool], int] = {}
        self._textures: dict[bytes, int] = {}
        self._seconds = times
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
            used, corners = renumbered(mesh.triangles[materials == material])
            attributes = self._attributes({name: values[used] for name, values in arrays.items()})
            indices = self._accessor(corners.ravel(), gltf.ELEMENT_ARRAY_BUFFER)
            primitives.append(gltf.Primitive(attributes=attributes, indices=indices, material=material))
        self._add_primitives(node, primitives)

    def patch(
        self, node: int, patch: Patch, mesh: Mesh, sources: Indices, glows: bool, **skinning: NDArray[Any]
    ) -> None:
        """Add a user's triangles to a node, as their file had them. `sources` are the patch's vertices."""
        arrays = {"POSITION": y_up.vectors(mesh.vertices), "NORMAL": y_up.vectors(mesh.normals), **skinning}
        for name, key in (("COLOR_0", "colors"), ("TEXCOORD_0", "uv")):
            if key in patch.arrays:
                arrays[name] = patch.arrays[key][sources]
        primitive = gltf.Primitive(
            attributes=self._attributes(arrays),
            indices=self._accessor(mesh.triangles.ravel(), gltf.ELEMENT_ARRAY_BUFFER),
            material=_append(self._file.materials, self._own_material(patch.arrays, glows)),
        )
        self._add_primitives(node, [primitive])

    def camera(self, node: int, name: str, pinhole: Pinhole) -> None:
        """Give a node a camera, which looks along our y."""
        width, height = pinhole.pixels
        lens = gltf.Perspective(
            aspectRatio=width / height,
            yfov=2 * atan(height / 2 / pinhole.matrix[1, 1]),
            znear=pinhole.near,
            zfar=pinhole.far,
        )
        extras = {"pixels": [width, height], "rate": pinhole.rate}
        camera = gltf.Camera(name=name, type="perspective", perspective=lens, extras=extras)
        self._file.nodes[node].camera = _append(self._file.cameras, camera)

    def light(self, node: int, light: Light, intensities: Array) -> None:
        """Give a node a light, which shines along our y and has an intensity at every frame.

        Plain glTF cannot animate a light, so it has its first intensity, and its extras list the changes.
        """
        values = FULL_LIGHT * intensities * (1.0 if light.kind == "sun" else FULLY_LIT**2)
        lights = self._file.extensions.setdefault(LIGHTS, {"lights": []})["lights"]
        entry: dict[str, Any] = {
            "name": f"light.{len(lights) + 1}",
            "type": "directional" if light.kind == "sun" else light.kind,
            "color": linear_light(light.color).tolist(),
            "intensity": float(values[0]),
        }
        if light.kind == "spot":
            entry["spot"] = {"innerConeAngle": SPOT_CORE * light.angle / 2, "outerConeAngle": light.angle / 2}
        if len(changes := np.flatnonzero(np.diff(values)) + 1):
            entry["extras"] = {
                "times": self._seconds[changes].tolist(),
                "intensities": values[changes].tolist(),
            }
        self._file.extensionsUsed = [LIGHTS]
        self._file.nodes[node].extensions = {LIGHTS: {"light": _append(lights, entry)}}

    def lighting(self, lighting: Lighting) -> None:
        """Note the ambient light and the background, for which glTF has no place, in the scene's extras."""
        self._file.scenes[0].extras = {
            "ambient": linear_light(lighting.ambient).tolist(),
            "background": linear_light(lighting.background).tolist(),
        }

    def _add_primitives(self, node: int, primitives: list[Any]) -> None:
        owner = self._file.nodes[node]
        if owner.mesh is None:
            owner.mesh = _append(self._file.meshes, gltf.Mesh(name=owner.name, primitives=[]))
        self._file.meshes[owner.mesh].primitives += primitives

    def _own_material(self, arrays: Mapping[str, NDArray[Any]], glows: bool) -> Any:
        factors = arrays["factors"].tolist()
        metalness, roughness, cutoff = factors[7:]
        surface = gltf.PbrMetallicRoughness(
            baseColorFactor=factors[:4], metallicFactor=metalness, roughnessFactor=roughness
        )
        material = gltf.Material(
            pbrMetallicRoughness=surface,
            emissiveFactor=factors[:3] if glows else factors[4:7],
            alphaMode=gltf.MASK
            if cutoff
            else gltf.BLEND
            if arrays["shades"][:, 3].min() < 255
            else gltf.OPAQUE,
            alphaCutoff=cutoff or None,
            doubleSided=True,
        )
        for name in (name for name in TEXTURES if name in arrays):
            owner = surface if hasattr(surface, f"{name}Texture") else material
            setattr(owner, f"{name}Texture", gltf.TextureInfo(index=self._texture(arrays[name].tobytes())))
        return material

    def _texture(self, content: bytes) -> int:
        if content not in self._textures:
            kind = "image/png" if content.startswith(b"\x89PNG") else "image/jpeg"
            image = _append(self._file.images, gltf.Image(bufferView=self._view(content), mimeType=kind))
            self._textures[content] = _append(self._file.textures, gltf.Texture(source=image))
        return self._textures[content]

    def _view(self, content: bytes, target: int | None = None) -> int:
        view = gltf.BufferView(buffer=0, byteOffset=len(self._blob), byteLength=len(content), target=target)
        self._blob += content + bytes(-len(content) % 4)
        return _append(self._file.bufferViews, view)

    def skin(self, node: int, bones: list[int], T_bone_bind: Array) -> None:
        by_column = y_up.transforms(T_bone_bind).swapaxes(-1, -2)
        skin = gltf.Skin(joints=bones, skeleton=bones[0], inverseBindMatrices=self._accessor(by_column))
        self._file.nodes[node].skin = _append(self._file.skins, skin)

    def glb_pieces(self) -> list[bytes]:
        """Return the file's content, left in pieces because joining them would copy it."""
        self._file.buffers = [gltf.Buffer(byteLength=len(self._blob))]
        self._file.set_binary_blob(self._blob)
        return self._file.save_to_bytes()

    def _attributes(self, arrays: Mapping[str, NDArray[Any]]) -> Any:
        indices = {
            k: self._accessor(v, gltf.ARRAY_BUFFER, bounded=k == "POSITION") for k, v in arrays.items()
        }
        return gltf.Attributes(**indices)

    def _accessor(self, values: NDArray[Any], target: int | None = None, *, bounded: bool = False) -> int:
        packed = values.astype(
            "<f4" if values.dtype.kind == "f" else "<u2" if values.max() < 0xFFFF else "<u4"
        )
        accessor = gltf.Accessor(
            bufferView=self._view(packed.tobytes(), target),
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
