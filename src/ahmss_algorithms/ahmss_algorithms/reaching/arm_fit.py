"""Arm angles for many wrist poses at once, and how much each strains the arm."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ahmss_algorithms.rest import CARRYING_SWIVEL, carrying_wrist, shoulder_half_width
from ahmss_core import rotations
from ahmss_core.arrays import Array
from ahmss_core.body import Body
from ahmss_core.skeleton import OUTWARD, SLOT, Side

IMPOSSIBLE = 1e3
NEAREST, FARTHEST = 0.3, 0.965  # shares of the arm's length
# The nine angles of shoulder, elbow and wrist: where each is at ease, and how far it goes for one
# unit of strain. Left arm, in degrees.
EASY = np.radians([10, -20, -15, 0, -65, -20, 12, 3, 0])
RANGE = np.radians([38, 85, 60, 1, 75, 90, 42, 40, 1])
MARGIN = np.radians([4, 4, 5, 0, 0, 4, 8, 3, 0])
# Strain climbs steeply this near the end of a range.
TIGHT = np.radians([15, 15, 18, 0, 0, 18, 22, 9, 0])
FINE_SWIVELS = np.radians(np.arange(-5.0, 76.0, 5.0))


class ArmFit(NamedTuple):
    strain: Array
    """IMPOSSIBLE or more where a joint would be at the end of its range."""
    angles: Array
    """(..., 9): shoulder, elbow and wrist."""
    elbow: Array
    """In the chest's frame."""
    swivel: Array


def arm_slots(side: Side) -> Array:
    return np.r_[SLOT[f"{side}_shoulder"], SLOT[f"{side}_elbow"], SLOT[f"{side}_wrist"]]


def shoulder_in_chest(body: Body, side: Side) -> Array:
    height = body.offsets["left_collar"][2] + body.offsets["left_shoulder"][2]
    return np.array([0.0, OUTWARD[side] * shoulder_half_width(body), height])


def arm_to(body: Body, side: Side, wrists: Array, swivels: Array) -> tuple[Array, Array, Array]:
    """The upper arm's rotation, the elbow's bend and the elbow, for wrist positions in the chest's frame.

    A swivel turns the elbow outward from its lowest.
    """
    upper, fore, shoulder = body.upper_arm, body.forearm, shoulder_in_chest(body, side)
    length = np.maximum(np.linalg.norm(wrists - shoulder, axis=-1), 1e-6)
    reach = np.clip(length, 0.25 * body.arm, 0.998 * body.arm)
    bend = np.arccos((reach**2 - upper**2 - fore**2) / (2 * upper * fore))
    lift = np.arccos((upper**2 + reach**2 - fore**2) / (2 * upper * reach))
    # Aim an arm that points ahead, elbow down, along the line by the shortest turn; then swivel it.
    x, y, z = rotations.split((wrists - shoulder) / length[..., None])
    aim = rotations.join(1.0 + x, 0.0, -z, y) / np.sqrt(2.0 + 2.0 * x + 1e-12)[..., None]
    swivel = rotations.join(np.cos(swivels / 2), OUTWARD[side] * np.sin(swivels / 2), 0.0, 0.0)
    turn = rotations.multiply(rotations.multiply(aim, swivel), rotations.about_y(lift - np.pi / 2))
    return turn, np.broadcast_to(bend, turn.shape[:-1]), shoulder + rotations.rotate(turn, (0.0, 0.0, -upper))


def carrying_spheres(body: Body, side: Side) -> Array:
    """(sphere, 4): place from spine3 and radius, for an arm that carries something as big as a cup."""
    wrist = carrying_wrist(body, side)
    elbow = arm_to(body, side, wrist, np.array(CARRYING_SWIVEL))[2]
    load = wrist + np.array([0.05, -0.022 * OUTWARD[side], -0.008]) * body.height
    centres = [(elbow + shoulder_in_chest(body, side)) / 2, elbow, (elbow + wrist) / 2, wrist, load]
    return np.column_stack([centres, [*[body.radii["left_upper_arm"]] * 2, 0.033, 0.033, 0.07]])


def into_trunk(body: Body, elbows: Array, wrists: Array) -> Array:
    """How deep the elbow or forearm lies in the trunk. Both are in the chest's frame."""
    depths = []
    for point, radius in (
        (elbows, "left_upper_arm"),
        ((elbows + wrists) / 2, "left_forearm"),
        (wrists, "left_forearm"),
    ):
        x, y, z = rotations.split(point)
        beside = np.maximum(np.abs(y) - 0.22 * shoulder_half_width(body), 0.0)
        above = np.maximum(z - 0.05 * body.height, 0.0)
        depths.append(
            body.radii["waist"] + body.radii[radius] - np.sqrt(x * x + beside * beside + above * above)
        )
    return np.max(np.broadcast_arrays(*depths), axis=0)


def fit_arm(
    body: Body, side: Side, wrists: Array, swivels: Array, crowding: Callable[[Array], Array] | None = None
) -> ArmFit:
    """For wrist poses (n, 7) in the chest's frame, the best of some swivels.

    `crowding` gives a further cost for elbows (n, swivel, 3).
    """
    positions = wrists[:, None, :3]
    upper_arm, bend, elbow = arm_to(body, side, positions, swivels)
    forearm = rotations.multiply(upper_arm, rotations.about_y(-bend[:, :1]))
    hand = -rotations.to_swing_twist(rotations.multiply(rotations.conjugate(wrists[:, None, 3:]), forearm))
    lower = rotations.join(0.0, -bend, hand[..., 2], hand[..., 0], hand[..., 1], 0.0)
    angles = np.concatenate([rotations.to_swing_twist(upper_arm), lower], axis=-1)

    slots, limited = arm_slots(side), TIGHT > 0
    spare = np.minimum(angles - body.lower[slots], body.upper[slots] - angles)[..., limited]
    reach = np.linalg.norm(positions - shoulder_in_chest(body, side), axis=-1) / body.arm
    beyond = np.maximum(MARGIN[limited] - spare, 0.0).sum(axis=-1) + 2.0 * np.abs(
        reach - reach.clip(NEAREST, FARTHEST)
    )
    beyond += 4.0 * np.maximum(into_trunk(body, elbow, positions), 0.0)
    tight = np.clip(1.0 - spare / TIGHT[limited], 0.0, 1.0)
    easy = EASY * np.tile([OUTWARD[side], 1.0, OUTWARD[side]], 3)
    strain = (((angles - easy) / RANGE) ** 2).sum(axis=-1) + 2.5 * (tight**2).sum(axis=-1)
    strain += IMPOSSIBLE * ((beyond > 0) + beyond)
    best = np.arange(len(wrists)), (strain + crowding(elbow) if crowding else strain).argmin(axis=1)
    return ArmFit(strain[best], angles[best], elbow[best], swivels[best[1]])
