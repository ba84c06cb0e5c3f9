"""This module makes an actor of a person, or of a piece of an object.

Gazebo draws an actor only while the space within a metre of its origin is in view, and it replaces the root
bone's position by the waypoints. So waypoints keep the origin near the middle, the root bone never moves, and
the one bone on it has the rest of the motion.
"""

from typing import NamedTuple

import numpy as np

from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.runs.recording import Recording
from ahmss_core.scene.model import Human
from ahmss_core.skeleton import PARENT, POSITION
from ahmss_export.gazebo.figures import Figure, person_figure
from ahmss_export.gazebo.rigid_pieces import RigidPiece
from ahmss_export.gazebo.tracks import Keys, Waypoints, keys_of, waypoints_along
from ahmss_export.mannequin import mannequin_of, rig
from ahmss_export.mesh import Indices

ROOT = "origin"
HOLD = 3  # milliseconds for which the last frame lasts. Gazebo hangs on a script that takes no time


class Bone(NamedTuple):
    """A bone has a place in the figure as that is modelled, and keys that move it."""

    name: str
    parent: str
    T_figure_bone: Array
    keys: Keys


class Actor(NamedTuple):
    """An actor is a figure that bones move, with the waypoints of its origin."""

    name: str
    figure: Figure
    bones: list[Bone]
    """The root comes first, and parents come before their children."""
    influences: Indices
    weights: Array
    """Each vertex has these indices in `bones`, and these shares of them."""
    waypoints: Waypoints


def person_actor(recording: Recording, human: Human) -> Actor:
    mannequin, times = mannequin_of(human), _milliseconds(recording.times)
    pelvis = _held(recording.derived(human.id, lambda postures: postures[:, POSITION]))
    turns = _held(recording.derived(human.id, rig.local_rotations))
    waypoints, bind = waypoints_along(times, pelvis), rotations.to_transform(*mannequin.bind_poses)
    parents = {name: PARENT.get(rig.JOINT_OF[name], ROOT) for name in rig.BONES}
    # Each bone moves the vertices that it has a share of, and those of the bones that hang from it.
    moved = {
        name: ((mannequin.bones == index) & (mannequin.weights > 0.0)).any(axis=1)
        for index, name in enumerate(rig.BONES)
    }
    for name in reversed(rig.BONES[1:]):
        moved[parents[name]] |= moved[name]
    bones = [_root(times)]
    for index, (name, parent) in enumerate(parents.items()):
        offset = np.array(human.body.offsets[rig.JOINT_OF[name]])
        positions = pelvis - waypoints.at(times) if parent == ROOT else offset
        reach = rotations.length(mannequin.mesh.vertices[moved[name]] - bind[index, :3, 3]).max(initial=0.0)
        bones.append(Bone(name, parent, bind[index], keys_of(times, positions, turns[:, index], reach)))
    return Actor(human.id, person_figure(human), bones, mannequin.bones + 1, mannequin.weights, waypoints)


def piece_actor(piece: RigidPiece, figure: Figure, seconds: Array) -> Actor:
    times, vertices, turns = _milliseconds(seconds), figure.mesh.vertices, _held(piece.turns)
    bind = np.eye(4)
    bind[:3, 3] = middle = (vertices.min(axis=0) + vertices.max(axis=0)) / 2
    path = _held(piece.positions) + rotations.rotate(turns, middle)
    waypoints = waypoints_along(times, path)
    keys = keys_of(times, path - waypoints.at(times), turns, rotations.length(vertices - middle).max())
    bones, whole = [_root(times), Bone("body", ROOT, bind, keys)], np.ones((len(vertices), 1))
    return Actor(piece.name, figure, bones, whole.astype(np.intp), whole, waypoints)


def _root(times: Indices) -> Bone:
    return Bone(ROOT, "", np.eye(4), Keys(times[[0, -1]], np.array([np.eye(4)] * 2)))


def _milliseconds(seconds: Array) -> Indices:
    """Return the times of the frames, and then that of the end."""
    times = np.rint(1000 * (seconds - seconds[0])).astype(np.intp)
    return np.append(times, times[-1] + HOLD)


def _held(frames: Array) -> Array:
    return np.concatenate([frames, frames[-1:]])
