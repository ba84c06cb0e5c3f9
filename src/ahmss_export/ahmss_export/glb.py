"""This module writes a run as one animated glTF binary.

The file is in metres with y up. It has one animation with a key at every frame, and these nodes:

- A person is a root node named by their id, with a skinned mesh and the 52 joints below it. Six helper bones
  a side (`buttock`, `kneecap`, `deltoid`, `biceps`, `olecranon`, `ulna`) keep the skin round.
- An object is a root node named by its id, with its parts below it. Its `extras` have its `type`, and
  `worn_on` if it is worn. A `stretch` part is animated by its scale, which is zero while it is hidden.
- A shape is `ID.SHAPE`, and its `extras.solid` is false for water and light. A user's mesh has a node for
  each material, and its hidden solids are left out. `floor.slab` lies under everything.
- A camera is `ID.camera`, with `pixels` and `rate` in the camera's `extras`.
- A light is `ID.light.N`, by KHR_lights_punctual. An intensity of 1 is pi lux, at 2 m from a point or a spot.
  It stays as it starts, and its `extras` list the `times` and `intensities` of any changes.

The scene's `extras` have the `ambient` and `background` colours, in linear light.
"""

from collections.abc import Sequence
from math import pi
from pathlib import Path

import numpy as np

from ahmss_core.runs.recording import Recording
from ahmss_core.scene.model import FLOOR, Human, Thing
from ahmss_core.skeleton import PARENT, POSITION
from ahmss_core.spatial import Pose, about
from ahmss_export import file_kinds
from ahmss_export.atomic import replacing
from ahmss_export.gltf_document import GltfDocument
from ahmss_export.mannequin import mannequin_of, rig
from ahmss_export.patches import patch_mesh
from ahmss_export.scenery import floor_slab
from ahmss_export.shapes import shape_mesh
from ahmss_export.shells import Overlay

# Our cameras and lights point along x. glTF's point along its -Z, which is our y.
Y_ALONG_X = Pose(rotation=about((0.0, 0.0, 1.0), -pi / 2))


def write_glb(recording: Recording, path: Path, overlays: Sequence[Overlay] = ()) -> list[Path]:
    document = GltfDocument(recording.times)
    document.lighting(recording.scene.lighting)
    for human in recording.scene.humans.values():
        _add_human(document, recording, human)
    for thing in recording.scene.things.values():
        _add_thing(document, recording, thing)
    for name, mesh, color in overlays:
        materials = np.full(len(mesh.triangles), document.material(name, color))
        document.mesh(document.node(name, extras={"solid": False}), mesh, materials)
    with replacing(path, file_kinds.GLB) as draft, draft.open("wb") as file:
        file.writelines(document.glb_pieces())
    return [path]


def _add_human(document: GltfDocument, recording: Recording, human: Human) -> None:
    figure, local = mannequin_of(human), recording.derived(human.id, rig.local_rotations)
    # The skin is on the person's own node, because glTF wants skinned meshes at the root.
    root = document.node(human.id)
    bones: dict[str, int] = {}
    for name, turns in zip(rig.BONES, local.swapaxes(0, 1), strict=True):
        joint = rig.JOINT_OF[name]
        node = bones[name] = document.node(name, bones[PARENT[joint]] if joint in PARENT else root)
        if joint in PARENT:
            document.move(node, "translation", np.array([human.body.offsets[joint]]))
        else:
            pelvis = recording.derived(human.id, lambda postures: postures[:, POSITION])
            document.move(node, "translation", pelvis, even_if_still=True)
        document.move(node, "rotation", turns, even_if_still=True)
    if human.skin:
        own = slice(0, 0)
        for patch in human.skin.patches:
            mesh, sources = patch_mesh(patch)
            own = slice(own.stop, own.stop + len(sources))
            document.patch(
                root, patch, mesh, sources, False, JOINTS_0=figure.bones[own], WEIGHTS_0=figure.weights[own]
            )
    else:
        materials = np.array(
            [document.material(*each) for each in zip(figure.names, figure.palette, strict=True)]
        )
        document.mesh(
            root, figure.mesh, materials[figure.materials], JOINTS_0=figure.bones, WEIGHTS_0=figure.weights
        )
    document.skin(root, list(bones.values()), figure.T_bone_bind)


def _add_thing(document: GltfDocument, recording: Recording, thing: Thing) -> None:
    # What a thing rests on changes during a run and a node's parent cannot, so all move in the world.
    worn = {"worn_on": f"{thing.worn.human}.{thing.worn.mount}"} if thing.worn else {}
    nodes = {"": document.node(thing.id, extras={"type": thing.type, **worn})}
    positions, turns = recording.poses(thing.id)
    # An animation must have a channel, even where nothing moves.
    document.move(nodes[""], "translation", positions, even_if_still=not recording.scene.humans)
    document.move(nodes[""], "rotation", turns)
    for name, part in thing.parts.items():
        node = nodes[name] = document.node(name, nodes[part.parent])
        values, frames = np.unique(recording.values(thing.id, part.state), return_inverse=True)
        tracks = zip(*((*part.pose(value), part.scale(value)) for value in values.tolist()), strict=True)
        for path, track in zip(("translation", "rotation", "scale"), tracks, strict=True):
            document.move(node, path, np.array(track)[frames])
    _add_optics(document, recording, thing, nodes)
    for shape in [*thing.drawn, *([floor_slab(recording)] if thing.id == FLOOR else [])]:
        name, mesh = f"{thing.id}.{shape.name}", shape_mesh(shape)
        node = document.node(name, nodes[shape.part], extras={"solid": shape.solid})
        if shape.patch:
            document.patch(node, shape.patch, mesh, patch_mesh(shape.patch, shape.size)[1], shape.glows)
            continue
        material = document.material(name, shape.color, glows=shape.glows)
        document.mesh(node, mesh, np.full(len(mesh.triangles), material))


def _add_optics(document: GltfDocument, recording: Recording, thing: Thing, nodes: dict[str, int]) -> None:
    """Add an object's camera and lights below the `nodes` of its parts."""

    def pointing(name: str, part: str, pose: Pose) -> int:
        while part and thing.parts[part].joint == "stretch":  # whose node's scale is for its shapes alone
            part, pose = thing.parts[part].parent, thing.parts[part].origin @ pose
        node = document.node(f"{thing.id}.{name}", nodes[part])
        for path, value in zip(("translation", "rotation"), pose @ Y_ALONG_X, strict=True):
            document.move(node, path, np.array([value]))
        return node

    if camera := thing.camera:
        document.camera(pointing("camera", camera.part, camera.pose), thing.id, camera)
    for number, light in enumerate(thing.lights, 1):
        shares = recording.values(thing.id, light.state) if light.state else np.ones(1)
        document.light(pointing(f"light.{number}", light.part, light.pose), light, light.intensity * shares)
