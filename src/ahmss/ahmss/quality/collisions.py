"""Finds every overlap of a chunk's solids. MuJoCo is only posed and asked; nothing is stepped."""

from typing import Literal, NamedTuple

import mujoco
import numpy as np

from ahmss.quality.tracks import Course, Frames, Tracks
from ahmss_core.arrays import Array
from ahmss_core.rotations import to_matrix
from ahmss_core.scene import FLOOR, Shape
from ahmss_core.spatial import ORIGIN, Vec

KINDS = {
    "box": mujoco.mjtGeom.mjGEOM_BOX,
    "cylinder": mujoco.mjtGeom.mjGEOM_CYLINDER,
    "sphere": mujoco.mjtGeom.mjGEOM_SPHERE,
}
SMALLEST = 1e-6  # metres; MuJoCo takes no size of zero


class Solid(NamedTuple):
    """A capsule on a person's joint, a shape on an object's part, or the floor."""

    kind: Literal["body", "thing", "floor"]
    owner: str
    link: str
    name: str


class Overlaps(NamedTuple):
    """One row for each pair of solids that overlap in a frame. `pairs` (row, 2) index `solids`."""

    solids: list[Solid]
    frames: Frames
    pairs: Frames
    depths: Array


def find_overlaps(tracks: Tracks) -> Overlaps:
    """Find the overlaps in the chunk's own frames. Two solids that both stay still are left out."""
    stage = Stage(tracks)
    pairs, depths = [], []
    for frame in tracks.own:
        stage.pose(frame)
        mujoco.mj_collision(stage.model, stage.data)
        contacts = stage.data.contact
        pairs.append(contacts.geom.copy().reshape(-1, 2))
        depths.append(-contacts.dist)
    frames = np.repeat(tracks.own, [len(each) for each in depths])
    return Overlaps(stage.solids, frames, np.concatenate(pairs).astype(np.intp), np.concatenate(depths))


def _half_sizes(kind: str, extents: Array) -> Array:
    return np.maximum(extents[..., [0, 2, 2] if kind == "cylinder" else [0, 1, 2]] / 2, SMALLEST)


class Stage:
    """A MuJoCo model with a geom for each of `solids`. Whatever moves is a free body, to be posed."""

    def __init__(self, tracks: Tracks) -> None:
        builder = _Builder(tracks)
        self.model = builder.spec.compile()
        self.data = mujoco.MjData(self.model)
        self.solids = [builder.solids[int(self.model.geom(index).name)] for index in range(self.model.ngeom)]
        self._poses = np.hstack([np.empty((len(tracks.frames), 0)), *builder.moving])
        self._resized = [(self.model.geom(name).size, sizes) for name, sizes in builder.sizes.items()]

    def pose(self, frame: int) -> None:
        self.data.qpos = self._poses[frame]
        for size, sizes in self._resized:
            size[:] = sizes[frame]
        mujoco.mj_kinematics(self.model, self.data)


class _Builder:
    """Writes the specification of a stage, and notes the poses and sizes of what changes."""

    def __init__(self, tracks: Tracks) -> None:
        self._tracks = tracks
        self.spec = mujoco.MjSpec()
        self.solids: list[Solid] = []
        self.moving: list[Array] = []
        self.sizes: dict[str, Array] = {}
        self._add(
            self.spec.worldbody,
            Solid("floor", FLOOR, "", FLOOR),
            type=mujoco.mjtGeom.mjGEOM_PLANE,
            size=(0, 0, 1),
        )
        for human in tracks.bodies:
            self._add_person(human)
        for thing in tracks.scene.things:
            self._add_thing(thing)

    def _add(self, body: mujoco.MjsBody, solid: Solid, **geometry: object) -> str:
        name = str(len(self.solids))
        body.add_geom(name=name, **geometry)
        self.solids.append(solid)
        return name

    def _body(self, course: Course, *, free: bool) -> mujoco.MjsBody:
        body = self.spec.worldbody.add_body(pos=course.positions[0], quat=course.rotations[0])
        if free:
            body.add_freejoint()
            body.mass, body.inertia, body.ipos, body.explicitinertial = 1.0, np.ones(3), np.zeros(3), True
            self.moving.append(np.hstack(course))
        return body

    def _add_person(self, human: str) -> None:
        capsules = self._tracks.bodies[human].capsules
        for joint in dict.fromkeys(capsule.joint for capsule in capsules):
            body = self._body(self._tracks.joint(human, joint), free=True)
            for capsule in (each for each in capsules if each.joint == joint):
                self._add(
                    body,
                    Solid("body", human, joint, capsule.name),
                    type=mujoco.mjtGeom.mjGEOM_CAPSULE,
                    fromto=(*capsule.start, *capsule.end),
                    size=(capsule.radius, 0, 0),
                )

    def _add_thing(self, id: str) -> None:
        thing = self._tracks.scene.things[id]
        shapes = [shape for shape in thing.shapes if shape.solid]
        for part in dict.fromkeys(shape.part for shape in shapes):
            course, own = self._tracks.course(id, part), [shape for shape in shapes if shape.part == part]
            if part and thing.parts[part].joint == "stretch":
                for shape in own:
                    self._add_stretching(id, shape, course)
                continue
            body = self._body(course, free=bool(self._tracks.moving(id, part).any()))
            for shape in own:
                self._add_shape(body, id, shape, shape.pose.position, np.array(shape.size))

    def _add_stretching(self, id: str, shape: Shape, course: Course) -> None:
        """It is built at its largest, so that MuJoCo's bounds hold at every size."""
        part = self._tracks.scene.things[id].parts[shape.part]
        scales = np.abs([part.scale(value) for value in self._tracks.recording.values(id, part.state)])
        extents = scales @ to_matrix(shape.pose.rotation) ** 2 * shape.size
        body = self._body(Course(course.point(scales * shape.pose.position), course.rotations), free=True)
        name = self._add_shape(body, id, shape, ORIGIN, extents.max(axis=0))
        self.sizes[name] = _half_sizes(shape.kind, extents)

    def _add_shape(self, body: mujoco.MjsBody, id: str, shape: Shape, at: Vec, extent: Array) -> str:
        solid = Solid("thing", id, shape.part, f"{id}.{shape.name}")
        size = _half_sizes(shape.kind, extent)
        return self._add(body, solid, type=KINDS[shape.kind], size=size, pos=at, quat=shape.pose.rotation)
