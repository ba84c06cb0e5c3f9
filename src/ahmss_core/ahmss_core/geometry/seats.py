"""Where a given body sits on a given seat."""

from math import sqrt
from typing import NamedTuple

from ahmss_core.body.model import Body
from ahmss_core.scene.world import World
from ahmss_core.spatial import Place, Vec, clamp, heading_of

FLESH_GIVES = 0.004  # metres that a body sinks into a seat
KNEE_SAG = 0.006  # a shank is seldom quite upright


class Seat(NamedTuple):
    pelvis: Vec
    stance: Place
    """Where to stand before sitting; the feet stay there."""


def seat_for(body: Body, world: World, thing: str, surface: str) -> Seat:
    """A person sits well back, unless the thighs slope down: then they perch, with feet down."""
    top = world.scene.things[thing].surfaces[surface]
    pose = world.pose(thing, top.part) @ top.pose
    pelvis = next(capsule for capsule in body.capsules if capsule.name == "pelvis")
    above_seat = pelvis.radius - pelvis.start[2] - FLESH_GIVES
    knee_height = body.offsets["pelvis"][2] - body.thigh
    fall = clamp(pose.position[2] + above_seat - knee_height, -0.8 * body.thigh, 0.8 * body.thigh)
    thigh_span = sqrt(body.thigh**2 - fall**2)

    # The hips go as far back as leaves the thighs on top of the front edge, and the calves before it.
    slack = above_seat + 0.008 - body.radii["left_thigh"] * body.thigh / thigh_span
    depth = min(thigh_span - 0.105 * body.height, top.size[0] - 1.25 * pelvis.radius)
    if (drop := fall + KNEE_SAG) > 0.0:
        depth = min(depth, max(slack * thigh_span / drop, 0.02))
    hips = top.size[0] / 2 - depth
    x, y, _ = pose.apply((hips + thigh_span - 0.017 * body.height, 0.0, 0.0))
    return Seat(pose.apply((hips, 0.0, above_seat)), Place(x, y, heading_of(pose.rotation)))
