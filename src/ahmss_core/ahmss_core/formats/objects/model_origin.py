"""Stands a URDF or a mesh on its lowest point, and finds the frames by which objects are mounted.

Whatever places, drives or carries an object takes its origin to be at its underside. So a model that reaches
below its origin is raised within the object, and the frame MODEL_ORIGIN keeps where that origin went.
"""

from typing import Any

import numpy as np

from ahmss_core.errors import unknown_name
from ahmss_core.file_model import as_word
from ahmss_core.formats.models.object_file import ObjectFile
from ahmss_core.formats.models.place_entries import PosedEntry
from ahmss_core.formats.models.scenario_file import ObjectEntry
from ahmss_core.formats.objects.things import build_thing, pose_of
from ahmss_core.formats.yaml_text.document import Document
from ahmss_core.geometry.floor_level import room_floor
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.scene.member_ref import MemberRef
from ahmss_core.scene.model import Frame, Scene, Shape, Thing
from ahmss_core.scene.world import ThingState, World
from ahmss_core.spatial import ORIGIN, Pose

MODEL_ORIGIN = "model_origin"
LEAST_DEPTH = 0.001  # metres; less is the rounding of an exporter
# A model of a room has its floor slab below the origin, where it belongs.
LEAST_ROOM_SIDE, THICKEST_SLAB = 2.5, 0.5  # metres
HIGHEST_GROUND_FLOOR = 1.5  # metres; a room that is higher up is an upper storey
SLAB_TOLERANCE = 0.02  # metres between the top of a slab and the floor


def standing(document: Document, id: str, entry: ObjectEntry, file: ObjectFile) -> ObjectFile:
    """Return the object's file with none of its URDF or meshes below z = 0, unless it is fixed to a mount."""
    is_fixed_to_mount = entry.attached_to is not None and not file.while_held
    if is_fixed_to_mount or (file.gripper and entry.frame) or not (depth := depth_below_origin(file)):
        return file
    file = _raised_by(depth, file)
    # Where the id is the followed frame, we publish the object's parts and markers below that frame.
    if entry.frame == id and id in file.frames and (height := file.frames[id].at[2]) >= LEAST_DEPTH:
        problem = f"the link {id} is {height:.3g} m up, and the object's own tf frame is on the floor"
        raise document.error(f"{problem}. Give the object another id than its frame", "objects", id, "frame")
    return file


def _raised_by(depth: float, file: ObjectFile) -> ObjectFile:
    def raised(entry: Any) -> Any:
        if entry is None or entry.part or getattr(entry, "frame", ""):
            return entry  # it goes with its part or frame
        x, y, z = entry.at
        return entry.model_copy(update={"at": (x, y, z + depth)})

    changes: dict[str, Any] = {
        section: {name: raised(entry) for name, entry in getattr(file, section).items()}
        for section in ("parts", "shapes", "frames", "surfaces", "enclosures", "lights")
    }
    changes["frames"][MODEL_ORIGIN] = raised(PosedEntry())
    changes["grips"] = {name: [raised(each) for each in grips] for name, grips in file.grips.items()}
    changes |= {section: raised(getattr(file, section)) for section in ("enclosure", "scanner", "camera")}
    return file.model_copy(update=changes)


def depth_below_origin(file: ObjectFile) -> float:
    """Return how far the file's URDF or meshes reach below z = 0, unless they are meant to.

    For a room it is the depth of its floor, which is negative where that lies above zero.
    """
    models = {
        name: entry
        for name, entry in file.shapes.items()
        if file.urdf or file.sdf or (entry.mesh and entry.at[2] >= 0)
    }
    if not models or file.placement or MODEL_ORIGIN in file.frames:
        return 0.0
    thing = build_thing("", "", file.model_copy(update={"shapes": models}))
    T_object_part = {"": Pose()}
    for name, part in thing.parts.items():
        T_object_part[name] = T_object_part[part.parent] @ part.pose(file.state[part.state])
    alone = World(Scene({"": thing}, {}), 0.0, {}, {"": ThingState(Pose(), dict(file.state))})
    level = room_floor(Obstacles.of(alone, [""]))
    is_lifted = file.urdf.at[2] > 0 if file.urdf else any(entry.at[2] > 0 for entry in models.values())
    if level is not None and level <= (0.0 if is_lifted else HIGHEST_GROUND_FLOOR):
        return -level if abs(level) > 2 * LEAST_DEPTH else 0.0
    shapes = thing.drawn or thing.shapes
    extents = np.array([extent_of(each, T_object_part[each.part] @ each.pose) for each in shapes])
    depth = -float(extents[:, 0, 2].min())
    return depth if depth >= LEAST_DEPTH and not (depth <= THICKEST_SLAB and has_floor_slab(thing)) else 0.0


def extent_of(shape: Shape, pose: Pose) -> Array:
    """Return the lowest and the highest x, y and z of a shape at a pose."""
    turn, halves = rotations.to_matrix(pose.rotation), np.array(shape.size) / 2
    if shape.patch:
        arrays = shape.patch.arrays
        corners = (arrays["vertices"][arrays["triangles"].ravel()] * shape.size) @ turn.T
        return np.array([corners.min(axis=0), corners.max(axis=0)]) + pose.position
    if shape.kind == "sphere":
        reach = halves
    elif shape.kind == "cylinder":
        reach = halves[0] * np.hypot(turn[:, 0], turn[:, 1]) + halves[2] * np.abs(turn[:, 2])
    else:
        reach = np.abs(turn) @ halves
    return np.array([-reach, reach]) + pose.position


def has_floor_slab(thing: Thing) -> bool:
    """Tell whether the solids whose tops are at z = 0 spread as wide as a room."""
    extents = [extent_of(each, each.pose) for each in thing.shapes if each.solid and not each.part]
    slabs = np.array([each for each in extents if abs(each[1, 2]) <= SLAB_TOLERANCE])
    return len(slabs) > 0 and bool(np.ptp(slabs, axis=(0, 1))[:2].min() >= LEAST_ROOM_SIDE)


def mounts_of(bearer: Thing) -> dict[str, Frame]:
    """Return the frames that `attached_to` can name on an object."""
    mounts = bearer.frames | {part: Frame(part, Pose()) for part in bearer.parts}
    if MODEL_ORIGIN in bearer.frames:  # in SDF a link's frame need not be at the joint that moves it
        mounts |= {link: frame for link, frame in bearer.frames.items() if frame.part == link}
    return mounts


def mounted(document: Document, id: str, entry: ObjectEntry, file: ObjectFile, world: World) -> ThingState:
    """Put the model's origin at its offset from a part or frame of its bearer, or from that one's origin."""
    parent, name = MemberRef.parse(entry.attached_to or "")
    mounts = mounts_of(world.scene.things[parent])
    name = as_word(name)  # so that a link can be named as its file spells it
    if name and name not in mounts:
        raise document.error(unknown_name("part", name, mounts), "objects", id, "attached_to")
    mount = mounts.get(name or MODEL_ORIGIN, Frame("", Pose()))
    pose = mount.pose @ pose_of(entry.offset or ORIGIN, entry.rpy or ORIGIN)
    if origin := file.frames.get(MODEL_ORIGIN):
        pose = pose @ pose_of(origin.at, origin.rpy).inverse()
    return ThingState(pose, {}, parent, mount.part)
