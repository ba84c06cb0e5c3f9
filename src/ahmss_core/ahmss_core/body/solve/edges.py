"""Lifts an elbow until its forearm lies over a table's edge, rather than through it."""

from math import acos, atan2, hypot

from ahmss_core.body.model import Body
from ahmss_core.skeleton import OUTWARD, Side
from ahmss_core.spatial import Pose, Quat, Vec, about, clamp, cross, dot, multiply, rotate, scale, sub, unit

GIVES = 0.006  # metres that a forearm sinks in
SETTING_IN = 0.04  # metres of the wrist, past the edge and up to the top, over which the lift sets in
HIGHEST = 0.2  # the cosine of the most swivel from the lowest elbow
OUTWARD_BY = 0.3  # radians of lift, by which an elbow that was turned inward has come round
ROUNDS = 2


def lifted_over(body: Body, side: Side, edge: Pose, shoulder: Vec, line: Vec, upper_arm: Quat) -> Quat:
    """Return an upper arm's rotation, swivelled outward about the `line` to the wrist as far as it must.

    `edge` is on the table's top at its edge, with x pointing in over it.
    """
    radius, inward, axis = body.radii["left_forearm"], rotate(edge.rotation, (1.0, 0.0, 0.0)), unit(line)
    level = edge.position[2] + radius - GIVES - shoulder[2]
    start = dot(sub(shoulder, edge.position), inward) + radius
    past, level_span = start + dot(line, inward), hypot(axis[0], axis[1])
    share = clamp(past / SETTING_IN, 0.0, 1.0) * clamp((line[2] - level) / SETTING_IN + 1.25, 0.0, 1.0)
    if not share or level_span < 1e-3:
        return upper_arm
    down = unit(sub(scale(axis, axis[2]), (0.0, 0.0, 1.0)))
    out = scale(cross(axis, down), OUTWARD[side])
    for _ in range(ROUNDS):
        elbow = rotate(upper_arm, (0.0, 0.0, -body.upper_arm))
        # The lowest elbow from which a straight forearm passes over the edge. The elbow itself is thicker.
        lowest = line[2] - max(line[2] - level, 0.0) * max((past - start - dot(elbow, inward)) / past, 1.0)
        lowest += (body.radii["left_upper_arm"] - radius) * clamp(
            (start + dot(elbow, inward)) / radius, 0.0, 1.0
        )
        below, aside = dot(elbow, down), dot(elbow, out)
        fall = (dot(elbow, axis) * axis[2] - lowest) / (hypot(below, aside) * level_span + 1e-9)
        needed, swivel = acos(clamp(fall, HIGHEST, 1.0)), atan2(aside, below)
        lift = max(needed - max(swivel, 0.0), 0.0) - min(swivel, 0.0) * min(needed / OUTWARD_BY, 1.0)
        upper_arm = multiply(about(axis, OUTWARD[side] * lift * share), upper_arm)
    return upper_arm
