"""Finds where to stand the camera to see a person and what they handle."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ahmss_core import kinematics, rotations
from ahmss_core.arrays import Array
from ahmss_core.scene import Shape
from ahmss_core.skeleton import OUTWARD, SIDES, Side
from ahmss_core.spatial import Pose, about_z
from ahmss_core.world import World
from ahmss_export.shapes import shape_mesh
from ahmss_viz import sight
from ahmss_viz.camera import Camera, Size

AZIMUTHS = np.arange(0.0, 360.0, 10.0)
ELEVATION = 17.0
VIEWING_DISTANCE = 4.0
WITHIN_REACH = 1.1  # metres from the chest, for an object to be part of the picture
SMALL = 0.03  # square metres; a piece with no bigger face hides nothing that matters
BODY_POINTS = {"head": 2.0, "spine3": 1.0, "pelvis": 1.0, "left_knee": 0.4, "right_knee": 0.4}
BODY_POINTS |= {"left_foot": 0.3, "right_foot": 0.3}
# Degrees from straight ahead, and how poor a view of a person is from there.
POOR_VIEW = ([0, 40, 65, 90, 125, 180], [0.7, 0.1, 0.0, 0.2, 0.9, 2.5])


class Subject:
    """A person at one moment, with the objects and the hand that they are using."""

    def __init__(
        self, world: World, human: str, things: Collection[str] = (), hand: Side | None = None
    ) -> None:
        self._world, self._person = world, world.people[human]
        self._body = world.scene.humans[human].body
        self._joints = kinematics.forward(self._body, self._person.posture)
        self._hands = [side for side in SIDES if side == hand or side in self._person.holds]
        used = {*things, *(hold.object for hold in self._person.holds.values())}
        self._details = self._moving_pieces(sorted(used & world.things.keys()))

    def costs(self) -> Array:
        """How poor the view is from each of AZIMUTHS."""
        hands = [self._joints.point(f"{side}_middle1") for side in self._hands]
        points = np.array([*map(self._joints.point, BODY_POINTS), *hands, *self._details])
        shares = [5.0 / len(group) for group in (hands, self._details) for _ in group]
        centre = tuple(self._joints.point("spine1"))
        eyes = np.array([Camera(centre, azimuth, ELEVATION, VIEWING_DISTANCE).eye for azimuth in AZIMUTHS])
        hidden = self._hidden(eyes[:, None], points) @ np.array([*BODY_POINTS.values(), *shares])
        # A view that only just clears an obstacle is a grazing one.
        hidden = sum(np.roll(hidden, step) * share for step, share in enumerate((1, 2, 3, 2, 1), -2)) / 9
        around = (AZIMUTHS - np.degrees(self._person.place.heading) + 180.0) % 360.0 - 180.0
        far_side = sum(np.maximum(-OUTWARD[side] * np.sin(np.radians(around)), 0.0) for side in self._hands)
        return hidden + np.interp(np.abs(around), *POOR_VIEW) + 0.15 * far_side

    def camera(self, size: Size, *, close: bool = False) -> Camera:
        """The best view of the whole person, or a `close` one from the hips up."""
        azimuth = float(AZIMUTHS[self.costs().argmin()])
        ends = ["crown", *(f"{side}_{end}" for side in SIDES for end in ("heel", "toe") if not close)]
        points = [self._joints.point(*self._body.landmarks[name]) for name in ends]
        points += [self._joints.point(f"{side}_middle3") for side in self._hands]
        points += [self._joints.point("pelvis", (-0.1, 0.0, -0.15)), *self._details]
        return fitted(np.array(points), Camera((0.0, 0.0, 0.0), azimuth, ELEVATION), size)

    def _moving_pieces(self, things: list[str]) -> list[Array]:
        """The middles of the nearby pieces that show what state the things are in."""
        chest, middles = self._joints.point("spine3"), []
        for id in things:
            shapes = self._world.scene.things[id].shapes
            for shape in (shape for shape in shapes if shape.part and not sight.is_tall(shape)):
                middle = np.array(self._world.pose(id, shape.part).apply(shape.pose.position))
                if np.linalg.norm(middle - chest) < WITHIN_REACH:
                    middles.append(middle)
        return middles

    def _hidden(self, eyes: Array, points: Array) -> Array:
        """1 where a point is hidden from an eye (eye, point). Walls are lowered, so they do not count."""
        hidden = np.zeros((len(eyes), len(points)))
        for thing in self._world.scene.things.values():
            for shape in () if sight.is_wall(thing) else thing.shapes:
                if shape.solid and shape.size[0] * shape.size[1] * shape.size[2] / min(shape.size) > SMALL:
                    hidden += sight.crossed(shape, self._world.pose(thing.id, shape.part), eyes, points)
        for id, person in self._world.people.items():
            # A person hides other people, and their own hands and what those hold.
            first = len(BODY_POINTS) if person is self._person else 0
            height = self._world.scene.humans[id].body.height
            trunk = Shape("", "box", "", Pose((0, 0, 0.1 * height)), (0.24, 0.4, 0.6 * height), (0, 0, 0, 1))
            pose = Pose(tuple(person.posture[:3]), about_z(person.place.heading))
            hidden[:, first:] += sight.crossed(trunk, pose, eyes, points[first:])
        return np.minimum(hidden, 1.0)


def overview(world: World, size: Size) -> Camera:
    """A view of everything from above."""
    around = np.array([(-1.0, -1.0, -1.0), (1.0, 1.0, 1.0)])
    points = [around + person.posture[:3] for person in world.people.values()]
    for thing in world.scene.things.values():
        for shape in thing.shapes:
            position, rotation = world.pose(thing.id, shape.part)
            points.append(position + rotations.rotate(rotation, shape_mesh(shape).vertices))
    return fitted(np.concatenate(points or [np.eye(3)]), Camera((0.0, 0.0, 0.0), elevation=35.0), size)


def fitted(points: Array, camera: Camera, size: Size) -> Camera:
    """Move a camera, without turning it, until the points fill most of the picture."""
    local = points @ camera.axes.T
    middle = (local.min(axis=0) + local.max(axis=0)) / 2
    right, down, ahead = (local - middle).T
    half_height = np.maximum(np.abs(down), np.abs(right) * size[1] / size[0]) * 1.06 + 0.1
    distance = np.max(half_height / np.tan(np.radians(camera.field_of_view) / 2) - ahead)
    return replace(camera, target=tuple(middle @ camera.axes), distance=float(distance))
