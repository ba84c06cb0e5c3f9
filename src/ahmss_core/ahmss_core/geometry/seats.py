"""Finds where a given body sits on a given seat, and whether that seat can be moved."""

from dataclasses import replace
from math import sqrt
from typing import NamedTuple

import numpy as np

from ahmss_core.body.model import Body
from ahmss_core.geometry.ground import Ground
from ahmss_core.geometry.obstacles import HIGH, HIGHEST_COVERING, LOW, Obstacles
from ahmss_core.scene.world import World
from ahmss_core.spatial import Place, Pose, Vec, add, clamp, heading_of, rotate

FLESH_GIVES = 0.004  # metres that a body sinks into a seat
KNEE_SAG = 0.006  # metres; a shank is seldom quite upright
MOST_SLOPE = 0.8  # the sine of a thigh's angle to the level
THIGH_GIVES, LEAST_DEPTH = 0.008, 0.02  # metres: into the seat's front edge, and of the hips behind it
KNEE_OVERHANG, FEET_BEHIND_KNEES = 0.105, 0.017  # shares of stature
FEET_AHEAD = 0.2  # metres from a seat's front edge to about the middle of the feet
BEHIND_HIPS = 1.25  # radii of the pelvis, to the seat's back edge
LARGEST_MOVABLE = 0.75  # metres across; a sofa stays put


class Seat(NamedTuple):
    """Holds the world position of a seated pelvis, and the stance that goes with it."""

    pelvis: Vec
    stance: Place
    """The person stands here before sitting, and the feet stay here."""
    ground: float = 0.0
    """The ground under the feet is this many metres high."""


def seat_for(body: Body, world: World, thing: str, surface: str) -> Seat:
    """Return a place well back on a seat, or a perch with the feet down where the thighs slope."""
    top = world.scene.things[thing].surfaces[surface]
    pose = world.pose(thing, top.part) @ top.pose
    pelvis = next(capsule for capsule in body.capsules if capsule.name == "pelvis")
    above_seat = pelvis.radius - pelvis.start[2] - FLESH_GIVES
    ground = float(Ground.of(world).heights(pose.apply((top.size[0] / 2 + FEET_AHEAD, 0.0, 0.0))))
    # A rug is left out, since the feet may slip off its edge and the place must stay as the seat slides.
    knee_height = body.offsets["pelvis"][2] - body.thigh
    most_fall = MOST_SLOPE * body.thigh
    fall = clamp(pose.position[2] + above_seat - knee_height, -most_fall, most_fall)
    thigh_span = sqrt(body.thigh**2 - fall**2)

    # The hips go as far back as leaves the thighs on top of the front edge, and the calves before it.
    slack = above_seat + THIGH_GIVES - body.radii["left_thigh"] * body.thigh / thigh_span
    depth = min(thigh_span - KNEE_OVERHANG * body.height, top.size[0] - BEHIND_HIPS * pelvis.radius)
    if (drop := fall + KNEE_SAG) > 0.0:
        depth = min(depth, max(slack * thigh_span / drop, LEAST_DEPTH))
    hips = top.size[0] / 2 - depth
    x, y, _ = pose.apply((hips + thigh_span - FEET_BEHIND_KNEES * body.height, 0.0, 0.0))
    return Seat(pose.apply((hips, 0.0, above_seat)), Place(x, y, heading_of(pose.rotation)), ground)


def seat_under(world: World, human: str) -> Seat | None:
    """Return a person's place on the surface that their support's lasting phase names, if it names one."""
    support = world.scene.things[world.people[human].support]
    use = support.while_supporting.human if support.while_supporting else None
    names = [name for name in support.surfaces if use and f"$self.{name}" in use.settings.values()]
    return seat_for(world.scene.humans[human].body, world, support.id, names[0]) if names else None


def can_be_moved(world: World, thing: str, grip: str) -> bool:
    """Tell whether a seat is small, stands loose on the ground, and has a grip on one of its shapes."""
    state, (held, *_) = world.things[thing], world.scene.things[thing].grips[grip]
    is_mounted = state.parent and state.parent not in Obstacles.underfoot(world).owners
    if is_mounted or world.pose(thing).position[2] > HIGHEST_COVERING:
        return False
    own = Obstacles.of(world.with_thing(thing, replace(state, pose=Pose(), parent="")), [thing])
    across = (own.solids[:, HIGH].max(axis=0, initial=0.0) - own.solids[:, LOW].min(axis=0, initial=0.0))[:2]
    return bool(across.max() < LARGEST_MOVABLE and own.distance(np.array(held.at)) < held.radius)


def with_seat_moved(world: World, thing: str, heading: float, distance: float) -> World:
    """Return the world with a seat some metres further along a heading."""
    position, rotation = world.pose(thing)
    shift = rotate(Place(0.0, 0.0, heading).pose().rotation, (distance, 0.0, 0.0))
    return world.with_world_pose(thing, Pose(add(position, shift), rotation)) if distance else world
