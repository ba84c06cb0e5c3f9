"""This module models what two hands carry, as a box around the middle of their grip, with x ahead."""

from itertools import product
from math import atan2, dist, radians
from typing import NamedTuple

import numpy as np

from ahmss_algorithms.manipulation.placement import CORNERS, Bounds
from ahmss_algorithms.postures import rest
from ahmss_core.body import kinematics
from ahmss_core.body.model import Body
from ahmss_core.contracts.planning import Extent, Task
from ahmss_core.geometry import hands
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import flat
from ahmss_core.scene.model import Grip
from ahmss_core.scene.world import World
from ahmss_core.skeleton import SIDES
from ahmss_core.spatial import Pose, about_y, about_z

TILT, MOST_TILT = radians(9), radians(26)  # by which a load tips back toward the chest
BELLY_GAP = 0.045  # metres
HANDS_HIGH = 0.59  # a share of stature
OVER_TABLES = 0.82  # metres from the floor to the load's underside
BALL = 0.05  # metres; the radius of the spheres that stand for a load


class Load(NamedTuple):
    """Is the bounding box of what two hands carry. Its corners are in metres from the grip's middle."""

    grip: Grip
    low: Array
    high: Array

    @classmethod
    def of(cls, world: World, thing: str, grip: Grip) -> "Load":
        """Return the load of an object, together with whatever rides on it."""
        return cls(grip, *Bounds.of(world, thing, world.pose(thing, grip.part) @ middle_of(grip)))

    @classmethod
    def carried_by(cls, world: World, human: str) -> "Load | None":
        """Return what a person carries in both hands, or None."""
        hold, body = world.people[human].holds.get("right"), world.scene.humans[human].body
        grips = world.scene.things[hold.object].grips[hold.grip] if hold and hold.carried else ()
        if not (hold and grips and grips[0].apart):
            return None
        wrist = hold.T_wrist_part.inverse().position
        grip = min(grips, key=lambda each: dist(hands.wrist_on(body, each, "right").position, wrist))
        return cls.of(world, hold.object, grip)

    def wrists(self, body: Body) -> Array:
        """Return the wrists' poses (side, 7), from the grip's middle."""
        inward = middle_of(self.grip).inverse()
        return np.array([flat(inward @ hands.wrist_on(body, self.grip, side)) for side in SIDES])

    def points(self, spacing: float = 0.06, inset: float = 0.0) -> Array:
        """Return points (n, 3) on the four upright sides of the box, about `spacing` metres apart."""
        low, high = self.low + inset, np.maximum(self.high - inset, self.low + inset)
        axes = [
            np.linspace(a, b, max(round((b - a) / spacing), 1) + 1) for a, b in zip(low, high, strict=True)
        ]
        grid = np.array(list(product(*axes)))
        return grid[((grid[:, :2] == low[:2]) | (grid[:, :2] == high[:2])).any(axis=1)]

    def distance(self, points: Array) -> Array:
        """Return the signed distance to the box from points in its own frame. It is negative inside."""
        outside = np.abs(points - (self.low + self.high) / 2) - (self.high - self.low) / 2
        return np.linalg.norm(np.maximum(outside, 0.0), axis=-1) + np.minimum(outside.max(axis=-1), 0.0)

    def on_chest(self, body: Body) -> Pose:
        """Return the pose in which the grip's middle is carried, from spine3."""
        high = max(HANDS_HIGH * body.height, OVER_TABLES - self.low[2])
        # The higher the hands, the further it tips back toward the chest, which spares the wrists.
        turn = about_y(-min(TILT + (high - HANDS_HIGH * body.height) / body.forearm / 2, MOST_TILT))
        box = rotations.rotate(turn, (self.low + self.high) / 2 + CORNERS * (self.high - self.low))
        ahead = body.radii["waist"] + BELLY_GAP - box[:, 0].min()
        return Pose((float(ahead), 0.0, float(high - upright_chest(body)[2])), turn)

    def spheres(self, body: Body) -> Array:
        """Return spheres (n, 4) for the carried load and the hands: a place over the floor, and a radius."""
        position, turn = self.on_chest(body)
        points = np.vstack([self.points(0.12, BALL), self.wrists(body)[:, :3]])
        centres = upright_chest(body) + position + rotations.rotate(turn, points)
        return np.insert(centres, 3, BALL, axis=1)


def middle_of(grip: Grip) -> Pose:
    """Return the pose of a grip's middle in its part, with x along the fingers in plan view."""
    return Pose(grip.at, about_z(atan2(grip.fingers[1], grip.fingers[0])))


def upright_chest(body: Body) -> Array:
    """Return the position of spine3 for someone who stands at the origin."""
    return kinematics.forward(body, rest.standing(body), fingers=False).point("spine3")


def load_spheres(task: Task) -> Array | None:
    """Return the spheres of what the person carries in both hands, or None."""
    load = Load.carried_by(task.world, task.human)
    return load.spheres(task.body) if load else None


def load_extent(task: Task) -> Extent:
    """Return how far what both hands carry reaches from the pelvis."""
    spheres = load_spheres(task)
    return Extent() if spheres is None else Extent(*(spheres[:, :2].max(axis=0) + BALL).tolist())
