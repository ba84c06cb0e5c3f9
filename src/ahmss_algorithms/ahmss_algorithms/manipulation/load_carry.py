"""This module chooses how two hands carry a load: how high, how far out, and how they are turned."""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import product
from math import radians
from typing import NamedTuple

import numpy as np

from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.arm_fit import FINE_SWIVELS, fit_arm
from ahmss_core.body import kinematics
from ahmss_core.body.model import Body
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import composed, direction

# The ways to carry that are compared. Heights are shares of stature, and PIVOTS are shares of a grip's pivot.
HEIGHTS, TILTS = np.arange(0.5, 0.74, 0.015), np.radians(np.arange(0.0, 31.0, 3.0))
PIVOTS = np.linspace(-1.0, 1.0, 11)
FURTHER_OUT = 0.0, 0.05, 0.11  # metres, for hands that are at the load's near side
DOWN_THE_FOREARM = np.linspace(0.0, 0.7, 6)


class CarryStyle(NamedTuple):
    """Holds the numbers that decide how a load is carried. A `_unit` costs one unit of strain."""

    tilt_unit: float = radians(20)
    belly_gap: float = 0.04
    thigh_swing: float = radians(32)
    """A load keeps these metres from the trunk, and from a thigh that swings this far forward."""
    pressing_unit: float = 0.005
    """A forearm presses this many metres into the load or the waist."""
    lever_unit: float = 0.17
    """This share of stature is between the load's middle and the pelvis."""

    over_tables: float = 0.82
    height_unit: float = 0.14
    under_chin: float = 0.8
    """Its underside is best so many metres up, and its top below this share of stature."""
    hanging_hands: float = 0.59
    lifting_hands: tuple[float, float] = 0.63, 0.7
    hands_unit: float = 0.04
    """The hands are best at these shares of stature if the load's middle is below them, or else above."""
    over_counters: float = 1.13
    """Within that range they are this many metres up."""

    by_the_edge: float = 16.0
    by_one_side: float = 3.0
    """These are the costs of hands at its very edge, and off to one side."""


STYLE = CarryStyle()


class Carry(NamedTuple):
    """Says where the grip's middle is carried, from the floor under the pelvis, and at what cost."""

    ahead: float
    high: float
    pitch: float
    """The hands are turned up this far. The load tilts back with them, unless its grip has a pivot."""
    swivel: float
    cost: float


@lru_cache(maxsize=1024)
def easiest_carry(body: Body, wrist: tuple[float, ...], pivot: float, corners: tuple[float, ...]) -> Carry:
    """Return the cheapest way to carry. The left wrist and two corners are from the grip's middle."""
    (low, high), height = np.reshape(corners, (2, 3)), body.height
    outs = FURTHER_OUT[: 1 if -low[0] > FURTHER_OUT[1] else None]
    heights, pitches, further = np.array(
        list(product(HEIGHTS * height, pivot * PIVOTS if pivot else TILTS, outs))
    ).T
    tilts = pitches * (not pivot)
    middles = rotations.join(_nearest(body, low, high, heights, tilts) + further, 0.0, heights)
    loads, hands = (
        np.hstack([middles - upright_chest(body), rotations.about_y(-each)]) for each in (tilts, pitches)
    )
    wrists = composed(hands, np.array(wrist))
    pressing = partial(_pressing, body, low, high, loads[:, :3], tilts, wrists)
    fit = fit_arm(body, "left", wrists, FINE_SWIVELS[3::2], pressing)

    box = middles[:, None] + rotations.rotate(
        loads[:, None, 3:], np.array(list(product(*zip(low, high, strict=True))))
    )
    from_below = np.clip(STYLE.over_counters, *np.multiply(STYLE.lifting_hands, height))
    best_height = from_below if low[2] + high[2] > 0.0 else STYLE.hanging_hands * height
    terms = [
        tilts / STYLE.tilt_unit,
        np.maximum(STYLE.over_tables - box[..., 2].min(axis=1), 0.0) / STYLE.height_unit,
        np.maximum(box[..., 2].max(axis=1) - STYLE.under_chin * height, 0.0) / STYLE.height_unit,
        box[..., 0].mean(axis=1) / (STYLE.lever_unit * height),
        (heights - best_height) / (STYLE.hands_unit * height),
    ]
    costs = fit.strain + pressing(fit.elbow[:, None])[:, 0] + np.square(terms).sum(axis=0)
    toward_edge, toward_side, _ = np.abs(low + high) / (high - low).clip(min=STYLE.belly_gap)
    costs += STYLE.by_the_edge * toward_edge**4 + STYLE.by_one_side * toward_side
    best = costs.argmin()
    return Carry(*map(float, (middles[best, 0], heights[best], pitches[best], fit.swivel[best], costs[best])))


def box_distances(points: Sequence[Array], low: Array, high: Array) -> Array:
    """Return the signed distances from points to the box between two corners. The axes come first in each."""
    x, y, z = (np.maximum(a - each, each - b) for each, a, b in zip(points, low, high, strict=True))
    squares = sum(np.maximum(each, 0.0) ** 2 for each in (x, y, z))
    return np.asarray(np.sqrt(squares) + np.minimum(np.maximum(np.maximum(x, y), z), 0.0))


@lru_cache(maxsize=256)
def upright_chest(body: Body) -> Array:
    """Return the position of spine3 for someone who stands at the origin."""
    return kinematics.forward(body, rest.standing(body), fingers=False).point("spine3")


def _nearest(body: Body, low: Array, high: Array, heights: Array, tilts: Array) -> Array:
    """Return how far ahead the grip's middle must be at each height and tilt, to clear the body."""
    c, s, (x, z, radii) = np.cos(tilts)[:, None], np.sin(tilts)[:, None], _front_of(body).T
    reach, above = radii + STYLE.belly_gap, z - heights[:, None]
    # Each sphere holds off the plane of the near side, and less so if it is past that side's edge.
    aheads = x + (reach + s * above - low[0]) / c
    along = c * above - s * (x - aheads)
    beyond = np.maximum(np.maximum(low[2] - along, along - high[2]), 0.0)
    aheads -= np.where(beyond < reach, reach - np.sqrt(np.abs(reach**2 - beyond**2)), np.inf) / c
    return np.asarray(aheads.max(axis=1))


def _pressing(
    body: Body, low: Array, high: Array, middles: Array, tilts: Array, wrists: Array, elbows: Array
) -> Array:
    """Return the cost of elbows (way, n, 3) whose forearm would cut the load's corner, or the waist."""
    wrists, elbows = wrists.T[:3, None, None], np.ascontiguousarray(elbows.T)[:, None]
    x, y, z = elbows + (wrists - elbows) * DOWN_THE_FOREARM[:, None, None]
    ahead, up, c, s = x - middles[:, 0], z - middles[:, 2], np.cos(tilts), np.sin(tilts)
    from_load = box_distances((c * ahead + s * up, y, c * up - s * ahead), low, high)
    waist = next(each for each in body.capsules if each.name == "waist")
    from_waist = np.sqrt(x**2 + np.maximum(np.abs(y) - waist.end[1], 0.0) ** 2) - waist.radius
    gaps = np.minimum(from_load, from_waist).min(axis=0).T
    return (np.maximum(body.radii["left_forearm"] - gaps, 0.0) / STYLE.pressing_unit) ** 2


@lru_cache(maxsize=256)
def _front_of(body: Body) -> Array:
    """Return spheres (n, 3) down the front of someone who walks: x, z and radius."""
    joints = kinematics.forward(body, rest.standing(body), fingers=False)
    trunk = [
        (*joints.point(each.joint, each.start)[::2], each.radius)
        for each in body.capsules
        if each.name in ("pelvis", "waist", "chest", "head")
    ]
    ahead, down = np.outer(direction(np.pi / 2 - STYLE.thigh_swing), np.linspace(0.2, 1.0, 5) * body.thigh)
    thigh = rotations.join(
        ahead, joints.point("pelvis")[2] - down, body.radii["left_thigh"] - STYLE.belly_gap / 2
    )
    return np.vstack([trunk, thigh])
