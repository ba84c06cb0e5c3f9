"""The world as the frames of /tf, without ROS, so that a node and a bag can agree.

An object's frame is named by its id, and lies in the root frame. Its parts and a person's joints
are `ID/NAME`.
"""

from functools import lru_cache
from typing import NamedTuple

from ahmss_core.kinematics import local_rotations
from ahmss_core.ros_names import ROOT_FRAME, ros_name
from ahmss_core.scene import FLOOR
from ahmss_core.skeleton import ALL_JOINTS, PARENT, POSITION
from ahmss_core.spatial import Pose
from ahmss_core.world import World


class Transform(NamedTuple):
    parent: str
    child: str
    pose: Pose
    """Of the child, in the parent."""


@lru_cache(maxsize=16384)
def frame_name(id: str, member: str = "") -> str:
    """Of an object, one of its parts, or a person's joint."""
    return f"{ros_name(id)}/{ros_name(member)}" if member else ros_name(id)


def static_transforms(world: World) -> list[Transform]:
    """Only the floor can never be moved or removed, and /tf_static cannot take a frame back."""
    return _of_thing(world, FLOOR)


def moving_transforms(world: World) -> list[Transform]:
    people = [each for id in world.people for each in _of_person(world, id)]
    return people + [each for id in world.things if id != FLOOR for each in _of_thing(world, id)]


def _of_thing(world: World, id: str) -> list[Transform]:
    values = world.things[id].values
    parts = [
        Transform(frame_name(id, part.parent), frame_name(id, name), part.pose(values[part.state]))
        for name, part in world.scene.things[id].parts.items()
    ]
    return [Transform(ROOT_FRAME, frame_name(id), world.pose(id)), *parts]


def _of_person(world: World, id: str) -> list[Transform]:
    posture, offsets = world.people[id].posture, world.scene.humans[id].body.offsets
    transforms = []
    for joint, rotation in zip(ALL_JOINTS, local_rotations(posture).tolist(), strict=True):
        if joint in PARENT:
            parent, position = frame_name(id, PARENT[joint]), offsets[joint]
        else:
            parent, position = ROOT_FRAME, tuple(posture[POSITION].tolist())
        transforms.append(Transform(parent, frame_name(id, joint), Pose(position, tuple(rotation))))
    return transforms
