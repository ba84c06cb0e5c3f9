"""This module finds the overlaps among a chunk's solids.

MuJoCo is only posed and asked; nothing is stepped.
"""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import Literal, NamedTuple

import mujoco
import numpy as np

from ahmss.quality.chunk import Frames, RigidTrack, RunChunk
from ahmss_core.math.arrays import Array
from ahmss_core.math.rotations import to_matrix
from ahmss_core.scene.model import FLOOR, Shape
from ahmss_core.spatial import ORIGIN, Vec

KINDS = {
    "box": mujoco.mjtGeom.mjGEOM_BOX,
    "cylinder": mujoco.mjtGeom.mjGEOM_CYLINDER,
    "sphere": mujoco.mjtGeom.mjGEOM_SPHERE,
}
SMALLEST = 1e-6  # metres; MuJoCo takes no size of zero

Link = tuple[str, str]  # an object, and one of its parts


class Solid(NamedTuple):
    """A solid is a capsule on a person's joint, a shape on an object's part, or the floor."""

    kind: Literal["body", "thing", "floor"]
    owner: str
    link: str
    name: str


class OverlapRows(NamedTuple):
    """This has one row for each pair of solids that overlap in a frame.

    `pairs` (row, 2) index `solids`, and `depths` are in metres.
    """

    solids: list[Solid]
    frames: Frames
    pairs: Frames
    depths: Array


class _Stretching(NamedTuple):
    geom: str
    thing: str
    shape: Shape
    largest: Array


def _half_sizes(kind: str, extents: Array) -> Array:
    return np.maximum(extents[..., [0, 2, 2] if kind == "cylinder" else [0, 1, 2]] / 2, SMALLEST)


def _stretched(chunk: RunChunk, thing: str, shape: Shape) -> tuple[RigidTrack, Array]:
    """Return the track and the extents (frame, 3) of a shape on a part that stretches."""
    part, track = chunk.scene.things[thing].parts[shape.part], chunk.track(thing, shape.part)
    scales = np.abs([part.scale(value) for value in chunk.recording.values(thing, part.state)])
    extents = scales @ to_matrix(shape.pose.rotation) ** 2 * shape.size
    return RigidTrack(track.point(scales * shape.pose.position), track.rotations), extents


class CollisionModel:
    """This is a MuJoCo model with a geom for each of `solids`. Whatever moves is a free body, to be posed.

    A crowd's model is slow to build, so it serves later chunks for as long as it `fits` them. Parts that are
    `already_free` stay so, which keeps a thing that moves now and then from causing a new model each time.
    """

    def __init__(self, chunk: RunChunk, already_free: Collection[Link] = ()) -> None:
        self.free = set(already_free)
        self._fixed: list[Link] = []
        self._tracks: list[Callable[[RunChunk], RigidTrack]] = []  # of the free bodies, in order
        self._stretching: list[_Stretching] = []
        self._spec, self._added = mujoco.MjSpec(), list[Solid]()
        floor = Solid("floor", FLOOR, "", FLOOR)
        self._add(self._spec.worldbody, floor, type=mujoco.mjtGeom.mjGEOM_PLANE, size=(0, 0, 1))
        for human in chunk.bodies:
            self._add_person(chunk, human)
        for thing in chunk.scene.things:
            self._add_thing(chunk, thing)
        self.model = self._spec.compile()
        self.data = mujoco.MjData(self.model)
        self.solids = [self._added[int(self.model.geom(index).name)] for index in range(self.model.ngeom)]

    def fits(self, chunk: RunChunk) -> bool:
        """Return whether all that is fixed stays still in a later chunk, and nothing outgrows its bounds."""
        return not any(chunk.moving(*link).any() for link in self._fixed) and all(
            (_stretched(chunk, each.thing, each.shape)[1] <= each.largest).all() for each in self._stretching
        )

    def posed(self, chunk: RunChunk) -> Iterator[int]:
        """Pose the model for each of the chunk's own frames in turn, and yield the frame."""
        tracks = (array for track in self._tracks for array in track(chunk))
        poses = np.hstack([np.empty((len(chunk.frames), 0)), *tracks])
        resized = [
            (self.model.geom(geom).size, _half_sizes(shape.kind, _stretched(chunk, thing, shape)[1]))
            for geom, thing, shape, _ in self._stretching
        ]
        for frame in chunk.own:
            self.data.qpos = poses[frame]
            for size, sizes in resized:
                size[:] = sizes[frame]
            mujoco.mj_kinematics(self.model, self.data)
            yield frame

    def overlaps(self, chunk: RunChunk) -> OverlapRows:
        """Find the overlaps in the chunk's own frames. Two solids that are both fixed are left out."""
        pairs, depths = [], []
        for _ in self.posed(chunk):
            mujoco.mj_collision(self.model, self.data)
            contacts = self.data.contact
            pairs.append(contacts.geom.copy().reshape(-1, 2))
            depths.append(-contacts.dist)
        frames = np.repeat(chunk.own, [len(each) for each in depths])
        return OverlapRows(self.solids, frames, np.concatenate(pairs).astype(np.intp), np.concatenate(depths))

    def _add(self, body: mujoco.MjsBody, solid: Solid, **geometry: object) -> str:
        name = str(len(self._added))
        body.add_geom(name=name, **geometry)
        self._added.append(solid)
        return name

    def _free_body(self, track: Callable[[RunChunk], RigidTrack]) -> mujoco.MjsBody:
        body = self._spec.worldbody.add_body()
        body.add_freejoint()
        body.mass, body.inertia, body.ipos, body.explicitinertial = 1.0, np.ones(3), np.zeros(3), True
        self._tracks.append(track)
        return body

    def _add_person(self, chunk: RunChunk, human: str) -> None:
        capsules = chunk.bodies[human].capsules
        for joint in dict.fromkeys(capsule.joint for capsule in capsules):
            body = self._free_body(partial(RunChunk.joint, human=human, name=joint))
            for capsule in (each for each in capsules if each.joint == joint):
                self._add(
                    body,
                    Solid("body", human, joint, capsule.name),
                    type=mujoco.mjtGeom.mjGEOM_CAPSULE,
                    fromto=(*capsule.start, *capsule.end),
                    size=(capsule.radius, 0, 0),
                )

    def _add_thing(self, chunk: RunChunk, id: str) -> None:
        thing = chunk.scene.things[id]
        shapes = [shape for shape in thing.shapes if shape.solid]
        for part in dict.fromkeys(shape.part for shape in shapes):
            own = [shape for shape in shapes if shape.part == part]
            if part and thing.parts[part].joint == "stretch":
                for shape in own:
                    self._add_stretching(chunk, id, shape)
                continue
            if (id, part) in self.free or chunk.moving(id, part).any():
                self.free.add((id, part))
                body = self._free_body(partial(RunChunk.track, thing=id, part=part))
            else:
                self._fixed.append((id, part))
                position, rotation = chunk.recording.frames[0].pose(id, part)
                body = self._spec.worldbody.add_body(pos=position, quat=rotation)
            for shape in own:
                self._add_shape(body, id, shape, shape.pose.position, np.array(shape.size))

    def _add_stretching(self, chunk: RunChunk, id: str, shape: Shape) -> None:
        """Add a shape that stretches, at its largest, so that MuJoCo's bounds hold at every size."""
        largest = _stretched(chunk, id, shape)[1].max(axis=0)
        body = self._free_body(lambda later: _stretched(later, id, shape)[0])
        geom = self._add_shape(body, id, shape, ORIGIN, largest)
        self._stretching.append(_Stretching(geom, id, shape, largest))

    def _add_shape(self, body: mujoco.MjsBody, id: str, shape: Shape, at: Vec, extent: Array) -> str:
        solid = Solid("thing", id, shape.part, f"{id}.{shape.name}")
        size = _half_sizes(shape.kind, extent)
        return self._add(body, solid, type=KINDS[shape.kind], size=size, pos=at, quat=shape.pose.rotation)
