"""This module finds where to stand the camera to see a person and what they handle."""

from collections.abc import Collection
from dataclasses import replace
from math import dist, hypot

import numpy as np

from ahmss_core.body import kinematics
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import direction
from ahmss_core.scene.model import Shape
from ahmss_core.scene.world import World
from ahmss_core.skeleton import OUTWARD, SIDES, Side
from ahmss_core.spatial import Pose
from ahmss_export.shapes import shape_mesh
from ahmss_viz.rendering import occlusion
from ahmss_viz.rendering.camera import Camera, Size
from ahmss_viz.rendering.storeys import Storeys, footing_of

AZIMUTHS = np.arange(0.0, 360.0, 10.0)
ELEVATION = 17.0
VIEWING_DISTANCE = 4.0
WITHIN_REACH = 1.3  # metres from the chest, for an object to be part of the picture
MOUNTED_IN_VIEW = 2.5  # metres from the chest, within which what is on a wall will be seen
AT_FACE = 0.2  # metres
MARGIN = 0.1  # metres around what is framed
SMALL = 0.03  # square metres; a piece with no bigger face hides nothing that matters
BODY_POINTS = {"head": 2.0, "spine3": 1.0, "pelvis": 1.0, "left_knee": 0.4, "right_knee": 0.4}
BODY_POINTS |= {"left_foot": 0.3, "right_foot": 0.3}
# Degrees from straight ahead, and how poor a view of a person is from there.
POOR_VIEW = ([0, 40, 65, 90, 125, 180], [0.7, 0.1, 0.0, 0.2, 0.9, 2.5])
# The same for the cosine from the way up, on stairs.
UPSTAIRS_VIEW = ([0.0, 0.7], [0.0, 3.0])
FLOATING_VIEW = 2.5  # how poor a view is in which a lowered wall leaves what is mounted on it in mid-air
OPPOSITE_VIEW = 2.5  # how poor a view is from across the azimuth that was asked for


class ShotSubject:
    """A subject is a person at one moment, with the objects and the hand that they are using."""

    def __init__(
        self, world: World, human: str, things: Collection[str] = (), hand: Side | None = None
    ) -> None:
        self._world, self._person = world, world.people[human]
        self._body = world.scene.humans[human].body
        self._joints = kinematics.forward(self._body, self._person.posture)
        self._hands = [side for side in SIDES if side == hand or side in self._person.holds]
        used = {*things, *(hold.object for hold in self._person.holds.values())}
        self._pieces = self._moving_pieces(sorted(used & world.things.keys()))
        self._details = [np.array(at.position) for shape, at in self._pieces if not occlusion.is_tall(shape)]

    @property
    def hand_at_face(self) -> bool:
        mouth = self._joints.point(*self._body.landmarks["mouth"])
        return any(np.linalg.norm(self._joints.point(f"{s}_middle1") - mouth) < AT_FACE for s in self._hands)

    def costs(self) -> Array:
        """Return how poor the view is from each of AZIMUTHS."""
        hands = [self._joints.point(f"{side}_middle1") for side in self._hands]
        nose = self._joints.point(*self._body.landmarks["nose"])
        points = np.array([*map(self._joints.point, BODY_POINTS), nose, *hands, *self._details])
        shares = [5.0 / len(group) for group in (hands, self._details) for _ in group]
        centre = tuple(self._joints.point("spine1"))
        cameras = [Camera(centre, azimuth, ELEVATION, VIEWING_DISTANCE) for azimuth in AZIMUTHS]
        eyes = np.array([camera.eye for camera in cameras])
        hidden = self._hidden(eyes[:, None], points) @ np.array([*BODY_POINTS.values(), 1.0, *shares])
        # A view that only just clears an obstacle is a grazing one.
        hidden = sum(np.roll(hidden, step) * share for step, share in enumerate((1, 2, 3, 2, 1), -2)) / 9
        around = (AZIMUTHS - np.degrees(self._person.place.heading) + 180.0) % 360.0 - 180.0
        far_side = sum(np.maximum(-OUTWARD[side] * np.sin(np.radians(around)), 0.0) for side in self._hands)
        # A working hand is best seen from its own side, unless its arm would then cover the face.
        far_side *= -0.6 if self.hand_at_face else 0.15
        return (
            hidden
            + np.interp(np.abs(around), *POOR_VIEW)
            + far_side
            + self._edge_on()
            + self._from_upstairs()
            + self._floating(cameras)
        )

    def camera(self, size: Size, *, close: bool = False, toward: float | None = None) -> Camera:
        """Return the best view of the whole person, or a `close` one from the hips up.

        Azimuths near `toward` are preferred.
        """
        away = 0.0 if toward is None else OPPOSITE_VIEW * (1 - np.cos(np.radians(AZIMUTHS - toward))) / 2
        azimuth = float(AZIMUTHS[(self.costs() + away).argmin()])
        ends = ["crown", *(f"{side}_{end}" for side in SIDES for end in ("heel", "toe") if not close)]
        points = [self._joints.point(*self._body.landmarks[name]) for name in ends]
        points += [self._joints.point(f"{side}_middle3") for side in self._hands]
        points += [self._joints.point("pelvis", (-0.1, 0.0, -0.15)), *self._details]
        camera = Camera(
            (0.0, 0.0, 0.0), azimuth, ELEVATION, footing=float(self._joints.positions[:, 2].min())
        )
        return fitted(np.array(points), camera, size)

    def _moving_pieces(self, things: list[str]) -> list[tuple[Shape, Pose]]:
        """Return the nearby shapes that show the objects' states, each with its pose in the world."""
        world, chest = self._world, self._joints.point("spine3")
        shapes = [(id, shape) for id in things for shape in world.scene.things[id].shapes if shape.part]
        pieces = [(shape, world.pose(id, shape.part) @ shape.pose) for id, shape in shapes]
        return [(shape, at) for shape, at in pieces if np.linalg.norm(chest - at.position) < WITHIN_REACH]

    def _edge_on(self) -> Array:
        """Return a cost of up to 1.5 for each azimuth from which a panel, such as a door, is only a line."""
        costs = np.zeros(len(AZIMUTHS))
        for shape, at in self._pieces:
            if _largest_face(shape) > SMALL:
                x, y, z = rotations.to_matrix(at.rotation)[:, np.argmin(shape.size)]
                facing = np.abs(x * np.cos(np.radians(AZIMUTHS)) + y * np.sin(np.radians(AZIMUTHS))) + abs(z)
                costs = np.maximum(costs, np.interp(facing, [0.0, 0.5], [1.5, 0.0]))
        return costs

    def _from_upstairs(self) -> Array:
        """Return a cost for each azimuth from which the steps ahead hide someone on stairs."""
        lowest = self._joints.positions[self._joints.positions[:, 2].argmin()]
        if (way_up := Storeys.of(self._world).way_up_at(lowest)) is None:
            return np.zeros(len(AZIMUTHS))
        return np.interp(direction(np.radians(AZIMUTHS)) @ way_up, *UPSTAIRS_VIEW)

    def _floating(self, cameras: list[Camera]) -> Array:
        """Return a cost for each camera that has a wall lowered on which something nearby is mounted."""
        world, chest = self._world, self._joints.point("spine3")
        walls = {id for id, thing in world.scene.things.items() if occlusion.is_wall(thing)}
        bearers = {
            thing.parent
            for id, thing in world.things.items()
            if thing.parent in walls and dist(world.pose(id).position, chest) < MOUNTED_IN_VIEW
        }
        lowered = [
            [occlusion.wall_in_the_way(world.scene.things[id], world.pose(id), camera) for camera in cameras]
            for id in bearers
        ]
        return FLOATING_VIEW * np.max([[0.0] * len(cameras), *lowered], axis=0)

    def _hidden(self, eyes: Array, points: Array) -> Array:
        """Return an array (eye, point) with 1 where a point is hidden.

        Walls are lowered, so they do not count.
        """
        hidden = np.zeros((len(eyes), len(points)))
        for thing in self._world.scene.things.values():
            for shape in () if occlusion.is_wall(thing) else thing.shapes:
                if shape.solid and _largest_face(shape) > SMALL:
                    pose = self._world.pose(thing.id, shape.part)
                    away = dist(pose.apply(shape.pose.position), points[0]) - hypot(*shape.size) / 2
                    if away < VIEWING_DISTANCE + WITHIN_REACH:
                        hidden += occlusion.crossed(shape, pose, eyes, points)
        for id, person in self._world.people.items():
            # The first points lie inside the subject, so only other people can hide them.
            first = len(BODY_POINTS) if person is self._person else 0
            body = self._world.scene.humans[id].body
            hidden[:, first:] += occlusion.behind_body(body, person.posture, eyes, points[first:])
        return np.minimum(hidden, 1.0)


def _largest_face(shape: Shape) -> float:
    _, width, length = sorted(shape.size)
    return width * length


def overview(world: World, size: Size) -> Camera:
    """Return a view of everything from above, up to the highest storey that anyone is on."""
    around = np.array([(-1.0, -1.0, -1.0), (1.0, 1.0, 1.0)])
    points = [around + person.posture[:3] for person in world.people.values()]
    for thing in world.scene.things.values():
        for shape in thing.shapes:
            position, rotation = world.pose(thing.id, shape.part)
            points.append(position + rotations.rotate(rotation, shape_mesh(shape).vertices))
    highest = max((footing_of(world, id) for id in world.people), default=Storeys.of(world).heights[-1])
    camera = Camera((0.0, 0.0, 0.0), azimuth=-125.0, elevation=36.0, footing=highest)
    return fitted(np.concatenate(points or [np.eye(3)]), camera, size)


def fitted(points: Array, camera: Camera, size: Size) -> Camera:
    """Move a camera, without turning it, until the points fill most of the picture."""
    right, down, ahead = (points @ camera.axes.T).T
    rise = np.tan(np.radians(camera.field_of_view) / 2) / 1.06
    across = [(right, rise * size[0] / size[1]), (down, rise)]
    # Each pair of the picture's edges is a wedge, which is slid up to the points from both sides.
    wedges = [(np.min(at + slope * ahead), np.max(at - slope * ahead), slope) for at, slope in across]
    eye_depth = min((low - high - 2 * MARGIN) / (2 * slope) for low, high, slope in wedges)
    middle = np.array([*((low + high) / 2 for low, high, _ in wedges), (ahead.min() + ahead.max()) / 2])
    return replace(camera, target=tuple(middle @ camera.axes), distance=float(middle[2] - eye_depth))
