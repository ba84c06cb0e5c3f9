"""Writes a rigged glb as another program would: the mannequin of some body, on that program's skeleton."""

from io import BytesIO

import numpy as np
import pygltflib as gltf
from made_rigs import AXES, joints_of, standing_posture
from PIL import Image
from scipy.spatial.transform import Rotation

from ahmss_core.body import kinematics
from ahmss_core.scene.model import Human
from ahmss_core.skeleton import PARENT, SLOT, mirror_name
from ahmss_export.mannequin import mannequin_of, rig

RED, BLUE = (220, 30, 30), (30, 30, 220)


def posture_of(body, **degrees):
    """The angles are the left side's, and are mirrored."""
    posture = standing_posture(body)
    for joint, angles in degrees.items():
        posture[SLOT[f"left_{joint}"]] = np.radians(angles)
        posture[SLOT[mirror_name(f"left_{joint}")]] = np.radians(angles) * (-1, 1, -1)
    return posture


def rigged(style, body, posture):
    """Its texture is red above the hips and blue below. Each bone has axes of its own."""
    figure, pose, joints = (
        mannequin_of(Human("model", body)),
        kinematics.forward(body, posture),
        joints_of(style),
    )
    names, axes = list(joints), AXES[style.up]
    file = gltf.GLTF2(scene=0, scenes=[gltf.Scene(nodes=[0, len(names)])])
    blob = bytearray()

    def view(content):
        file.bufferViews.append(gltf.BufferView(buffer=0, byteOffset=len(blob), byteLength=len(content)))
        blob.extend(content + bytes(-len(content) % 4))
        return len(file.bufferViews) - 1

    def accessor(values, kind, form="<f4"):
        component = {"<f4": gltf.FLOAT, "<u2": gltf.UNSIGNED_SHORT}[form]
        content = view(values.astype(form).tobytes())
        file.accessors.append(
            gltf.Accessor(bufferView=content, componentType=component, count=len(values), type=kind)
        )
        return len(file.accessors) - 1

    poses = np.tile(np.eye(4), (len(names), 1, 1))
    poses[:, :3, :3] = Rotation.from_rotvec(np.random.default_rng(1).normal(size=(len(names), 3))).as_matrix()
    for index, (name, (parent, ends)) in enumerate(joints.items()):
        place = np.zeros(3) if ends == ["floor"] else 0.6 * pose.point(ends[0]) + 0.4 * pose.point(ends[-1])
        poses[index, :3, 3] = axes.apply(place) / style.metres
        local = np.linalg.inv(poses[names.index(parent)]) @ poses[index] if parent else poses[index]
        turn = Rotation.from_matrix(local[:3, :3]).as_quat().tolist()
        children = [names.index(each) for each in names if joints[each][0] == name]
        file.nodes.append(
            gltf.Node(name=name, translation=local[:3, 3].tolist(), rotation=turn, children=children)
        )

    def bearer(joint):
        found = [index for index, (_, ends) in enumerate(joints.values()) if ends == [joint]]
        return found[0] if found else bearer(PARENT[joint])

    mesh, picture = figure.posed(posture), BytesIO()
    Image.fromarray(np.array([[RED], [BLUE]], dtype=np.uint8)).save(picture, "PNG")
    low = figure.mesh.vertices[:, 2] < body.offsets["pelvis"][2] - 0.2
    attributes = gltf.Attributes(
        POSITION=accessor(axes.apply(mesh.vertices) / style.metres, "VEC3"),
        TEXCOORD_0=accessor(np.column_stack([np.full(len(low), 0.5), 0.25 + 0.5 * low]), "VEC2"),
        JOINTS_0=accessor(
            np.array([bearer(rig.JOINT_OF[n]) for n in rig.BONES])[figure.bones], "VEC4", "<u2"
        ),
        WEIGHTS_0=accessor(figure.weights, "VEC4"),
    )
    corners = accessor(mesh.triangles.ravel(), "SCALAR", "<u2")
    file.meshes = [gltf.Mesh(primitives=[gltf.Primitive(attributes=attributes, indices=corners, material=0)])]
    surface = gltf.PbrMetallicRoughness(baseColorTexture=gltf.TextureInfo(index=0))
    file.materials, file.textures = [gltf.Material(pbrMetallicRoughness=surface)], [gltf.Texture(source=0)]
    file.images = [gltf.Image(bufferView=view(picture.getvalue()), mimeType="image/png")]
    binds = accessor(np.linalg.inv(poses).swapaxes(1, 2), "MAT4")
    file.skins = [gltf.Skin(joints=list(range(len(names))), inverseBindMatrices=binds)]
    file.nodes.append(gltf.Node(name="figure", mesh=0, skin=0))
    file.buffers = [gltf.Buffer(byteLength=len(blob))]
    file.set_binary_blob(bytes(blob))
    return file
