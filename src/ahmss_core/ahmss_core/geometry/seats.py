"""Finds where a given body sits on a given seat."""

from math import sqrt
from typing import NamedTuple

from ahmss_core.body.model import Body
from ahmss_core.scene.world import World
from ahmss_core.spatial import Place, Vec, clamp, heading_of

FLESH_GIVES = 0.004  # metres that a body sinks into a seat
KNEE_SAG = 0.006  # metres; a shank is seldom quite upright
MOST_SLOPE = 0.8  # the sine of a thigh's angle to the level
THIGH_GIVES, LEAST_DEPTH = 0.008, 0.02  # metres: into the seat's front edge, and of the hips behind it
KNEE_OVERHANG, FEET_BEHIND_KNEES = 0.105, 0.017  # shares of stature
BEHIND_HIPS = 1.25  # radii of the pelvis, to the seat's back edge


class Seat(NamedTuple):
    """Holds the world position of a seated pelvis, and the stance that goes with it."""

    pelvis: Vec
    stance: Place
    """The person stands here before sitting, and the feet stay here."""


def seat_for(body: Body, world: World, thing: str, surface: str) -> Seat:
    """Return a place well back on a seat, or a perch with the feet down where the thighs slope."""
    top = world.scene.things[thing].surfaces[surface]
    pose = world.pose(thing, top.part) @ top.pose
    pelvis = next(capsule for capsule in body.capsules if capsule.name == "pelvis")
    above_seat = pelvis.radius - pelvis.start[2] - FLESH_GIVES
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
    return Seat(pose.apply((hips, 0.0, above_seat)), Place(x, y, heading_of(pose.rotation)))
