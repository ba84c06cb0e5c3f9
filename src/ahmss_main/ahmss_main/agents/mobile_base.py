"""Moves a mobile base by the velocities that it is given, as far as what it touches lets it.

Odometry is no part of the world. `ahmss_export.topics.odometry` adds it up from the robot's poses.
"""

from collections.abc import Collection
from math import ceil, cos, hypot, sin

import numpy as np
import shapely

from ahmss_core.contracts.inputs import Velocity
from ahmss_core.formats.consistency.resting import CONTACT
from ahmss_core.geometry.levels import GROUND_LEVEL, floor_under
from ahmss_core.geometry.obstacles import HIGH, Obstacles
from ahmss_core.geometry.penetration import Capsules, capsule_overlaps, solid_overlaps
from ahmss_core.scene.robots import MobileBase
from ahmss_core.scene.world import World
from ahmss_core.spatial import Place, heading_of, wrap
from ahmss_main.agents.live_poses import LivePoses

STILL = Velocity(0.0, 0.0, 0.0)
LONGEST_STEP = 1 / 60  # seconds, so that it cannot pass through anything between two frames
TOUCH = 0.002  # metres that it goes into what stops it, so that the contact can be seen in the frame
HALVINGS = 8  # of a step, in the search for where it touches
BODY_REACH = 1.5  # metres from the pelvis, within which all of a person lies


class BaseDriver(LivePoses):
    """Integrates a kinematic base with limited acceleration. People judge it by its poses alone."""

    def __init__(self, id: str, base: MobileBase) -> None:
        super().__init__()
        self._id, self._base = id, base
        self._velocity, self._wanted, self._wanted_until = STILL, STILL, 0.0

    def command(self, velocity: Velocity, until: float) -> None:
        """Aim for a velocity. One beyond the limits is scaled down as a whole, which keeps its curve."""
        base, (forward, leftward, turning) = self._base, velocity
        leftward *= base.sideways
        excess = max(hypot(forward, leftward) / base.speed, abs(turning) / base.turn_rate, 1.0)
        self._wanted = Velocity(forward / excess, leftward / excess, turning / excess)
        self._wanted_until = until

    def is_under_way(self, time: float) -> bool:
        return self._velocity != STILL or self._wanted_at(time) != STILL

    def step(self, world: World, start: float, seconds: float) -> World:
        """Return the world with the base moved on from a time, and all else where it was."""
        before, self._velocity = self._velocity, self._toward(self._wanted_at(start + seconds / 2), seconds)
        motion = Velocity(*((a + b) / 2 for a, b in zip(before, self._velocity, strict=True)))
        pose = world.pose(self._id)
        place = Place(*pose.position[:2], heading_of(pose.rotation))
        if motion != STILL:
            free = _free_seconds(world, self._id, place, motion, seconds)
            if free < seconds:
                self._velocity = STILL
            place = _after(place, motion, free)
            world = world.with_pose(self._id, place.pose(pose.position[2]))
        self.add(world.time, place)
        return world

    def _wanted_at(self, time: float) -> Velocity:
        return self._wanted if time < self._wanted_until else STILL

    def _toward(self, wanted: Velocity, seconds: float) -> Velocity:
        """Return the velocity after some seconds of changing it as fast as the base can."""
        base, now = self._base, self._velocity
        change = Velocity(*(end - start for start, end in zip(now, wanted, strict=True)))
        to_drive = hypot(change.forward, change.leftward) / base.acceleration
        to_turn = abs(change.turning) / base.turn_acceleration
        if all(each * start >= 0.0 for each, start in zip(change, now, strict=True)):
            # It sets off along the curve that was asked for, which may be its only way out of a contact.
            to_drive = to_turn = max(to_drive, to_turn)
        left = [1.0 - seconds / max(each, seconds) for each in (to_drive, to_drive, to_turn)]
        return Velocity(*(end - each * share for end, each, share in zip(wanted, change, left, strict=True)))


def roll(bases: Collection[BaseDriver], world: World, until: float) -> None:
    """Move bases from the world's time to a later one. They take short steps by turns, so that they meet."""
    steps = max(ceil((until - world.time) / LONGEST_STEP - 1e-6), 1)
    seconds = (until - world.time) / steps
    for step in range(steps):
        for base in bases:
            world = base.step(world, world.time + step * seconds, seconds)


def _after(place: Place, velocity: Velocity, seconds: float) -> Place:
    """Return where a velocity in the base's own frame leads, by the midpoint method."""
    forward, leftward, turn = (each * seconds for each in velocity)
    along, across = cos(place.heading + turn / 2), sin(place.heading + turn / 2)
    x, y = place.x + forward * along - leftward * across, place.y + forward * across + leftward * along
    return Place(x, y, wrap(place.heading + turn))


def _free_seconds(world: World, id: str, place: Place, velocity: Velocity, seconds: float) -> float:
    """Return for how much of a step it can go, by bisection. It may always draw away from what it touches."""
    end, floor = _after(place, velocity, seconds), floor_under(world, id)
    if floor is not GROUND_LEVEL and not shapely.contains_xy(floor.area, end.x, end.y):
        return 0.0
    if not (at_end := _depths(world, id, end)):
        return seconds
    at_start = _depths(world, id, place)

    def presses(depths: dict[str, float]) -> bool:
        return any(depth > max(at_start.get(other, 0.0) + 1e-9, TOUCH) for other, depth in depths.items())

    if not presses(at_end):
        return seconds
    free, blocked = 0.0, seconds
    if not any(at_start.get(other, 0.0) > TOUCH / 2 for other in at_end):
        for _ in range(HALVINGS):
            middle = (free + blocked) / 2
            is_blocked = presses(_depths(world, id, _after(place, velocity, middle)))
            free, blocked = (free, middle) if is_blocked else (middle, blocked)
    return free


def _depths(world: World, id: str, place: Place) -> dict[str, float]:
    """Return how deep an object and its load would be in each person and thing that they touch at a place."""
    floor, riders = world.pose(id).position[2], world.with_riders(id) - world.carried()
    own = Obstacles.of(world.with_pose(id, place.pose(floor)), sorted(riders)).solids
    if not len(own):
        return {}
    depths: dict[str, float] = {}
    things = Obstacles.of(world, [each for each in world.things if each not in riders])
    things = things.near(own[:, : HIGH.stop], 0.0).above(floor + CONTACT)  # a rug or a sill is driven over
    if len(things.solids):
        for _, _, solid, depth in solid_overlaps(own[None], things.solids[None], 0.0).rows:
            depths[things.owners[solid]] = max(depth, depths.get(things.owners[solid], 0.0))
    reach = np.abs(own[:, : HIGH.stop].reshape(-1, 3)[:, :2] - place[:2]).max() + BODY_REACH
    for human, person in world.people.items():
        if np.abs(person.posture[:2] - place[:2]).max() < reach:
            capsules = Capsules.of(world.scene.humans[human].body, person.posture[None])
            if len(found := capsule_overlaps(capsules, own[None], 0.0).depths):
                depths[human] = float(found.max())
    return depths
