"""This module divides the objects of a run into pieces, each of which moves as one or never moves."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.runs.recording import Recording
from ahmss_core.scene.model import Shape, Thing
from ahmss_core.scene.world import ROUNDING, World
from ahmss_core.spatial import Pose
from ahmss_export.gazebo.figures import Figure, joined_figures, shape_figure


class RigidPiece(NamedTuple):
    """A piece is an object or a part whose joint moves, with the parts on it whose joints do not."""

    name: str
    figure: Figure | None
    solids: list[Shape]
    """These and the figure are in the piece's frame."""
    positions: Array
    turns: Array
    """The piece has these positions (frame, 3) and rotations (frame, 4) in the world."""

    @property
    def is_still(self) -> bool:
        return not (_varies(self.positions) or _varies(rotations.to_matrix(self.turns)))


class _Mounting(NamedTuple):
    """This says which piece a part belongs to, by the part that leads it, and where in that it is."""

    leader: str
    pose: Pose
    matrix: Array
    """This is the pose together with what stretches the part."""


def rigid_pieces(recording: Recording) -> Iterator[RigidPiece]:
    """Yield the pieces of every object, except for a user's own robot and what never leaves it."""
    for thing in recording.scene.things.values():
        if recording.measured(thing.id, partial(_is_on_users_robot, thing=thing.id)).all():
            continue
        mountings = _mountings(recording, thing)
        figures: dict[str, list[Figure]] = defaultdict(list)
        solids: dict[str, list[Shape]] = defaultdict(list)
        for shape in thing.shapes:
            leader, pose, matrix = mountings[shape.part]
            if not np.linalg.det(matrix):  # it is stretched to nothing
                continue
            if shape.visible:
                figures[leader].append(shape_figure(shape).transformed(matrix))
            if shape.solid and shape.kind != "mesh":
                solids[leader].append(replace(shape, pose=pose @ shape.pose))
        for leader in figures | solids:
            name = f"{thing.id}.{leader}" if leader else thing.id
            figure = joined_figures(figures[leader]) if figures[leader] else None
            yield RigidPiece(name, figure, solids[leader], *recording.poses(thing.id, leader))


def _is_on_users_robot(world: World, thing: str) -> bool:
    return not world.scene.live_robots.isdisjoint(world.with_carriers(thing))


def _mountings(recording: Recording, thing: Thing) -> dict[str, _Mounting]:
    """Gazebo cannot animate a scale, so a part that stretches stays as it is in the first frame."""
    mountings = {"": _Mounting("", Pose(), np.eye(4))}
    for name, part in thing.parts.items():
        values = recording.values(thing.id, part.state)
        if part.joint != "stretch" and _varies(values):
            mountings[name] = _Mounting(name, Pose(), np.eye(4))
            continue
        parent, pose = mountings[part.parent], part.pose(float(values[0]))
        matrix = rotations.to_transform(*pose) * (*part.scale(float(values[0])), 1.0)
        mountings[name] = _Mounting(parent.leader, parent.pose @ pose, parent.matrix @ matrix)
    return mountings


def _varies(values: Array) -> bool:
    return bool(np.ptp(values, axis=0).max() > ROUNDING)
