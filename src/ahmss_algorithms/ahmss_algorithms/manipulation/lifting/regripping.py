"""This module finds how a load is held halfway through a change of grip, with a hand on each grip."""

from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np

from ahmss_algorithms.manipulation.load_carry import PIVOTS, arm_pressing, upright_chest
from ahmss_algorithms.manipulation.loads import BALL, BALL_SPACING, Load, middle_of
from ahmss_algorithms.postures.arm_fit import FINE_SWIVELS, IMPOSSIBLE, fit_arm
from ahmss_core.body.model import Body
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import composed, flat, turned
from ahmss_core.skeleton import SIDES
from ahmss_core.spatial import Place, Pose, lerp, nlerp

REGRIP_COST = 1.5  # in strain
HARDER_CARRY = 3.0  # in strain; a grip that is so much harder to carry by is taken only on arrival
MOST_PRESSING = 9.0  # in strain, of an arm on the load
ROOM = 0.02  # metres that are kept from things
# Metres ahead of and above the midpoint between the two ways to carry it, and the strain that each one costs.
SHIFTS, SHIFT_COST = np.array(list(product((0.0, 0.06, 0.12), (0.0,), (0.0, 0.06, 0.12)))), 20.0


class Halfway(NamedTuple):
    """Holds the old grip's middle from spine3, and the wrists' poses (side, 7) from there on either grip."""

    load: Array
    on_old: Array
    on_new: Array
    strain: float


def between_middles(old: Load, new: Load) -> Pose:
    """Return the pose of the new grip's middle from the old one's."""
    return middle_of(old.grip).inverse() @ middle_of(new.grip)


@lru_cache(maxsize=256)
def halfway(body: Body, old: Load, new: Load) -> Halfway:
    """Return the way to hold the load that is easiest for the worst of the four arms and grips."""
    to_new = between_middles(old, new)
    first, last = old.on_chest(body), new.on_chest(body) @ to_new.inverse()
    middle = Pose(lerp(first.position, last.position, 0.5))
    if not (old.grip.pivot or new.grip.pivot):  # else it is level, so that the hands may turn on it
        middle = middle._replace(rotation=nlerp(first.rotation, last.rotation, 0.5))
    loads = flat(middle) + np.pad(SHIFTS, ((0, 0), (0, 4)))
    on_old, on_new = (each.pivoted_wrists(body, each.grip.pivot * PIVOTS) for each in (old, new))
    wrists = np.array([on_old, composed(flat(to_new), on_new)])
    on_chest = composed(loads[:, None, None, None], wrists)  # (shift, grip, pitch, side, 7)
    each_load, strains = loads.repeat(len(wrists) * len(PIVOTS), axis=0), []
    for number, side in enumerate(SIDES[: 1 if abs(to_new.position[1]) < 1e-6 else 2]):  # or they mirror
        own = on_chest[..., number, :].reshape(-1, 7)
        pressing = partial(arm_pressing, body, side, old.corners, each_load, own)
        fit = fit_arm(body, side, own, FINE_SWIVELS[3::2], pressing)
        pressed = pressing(fit.elbow[:, None])[:, 0]
        strains.append(fit.strain + pressed + IMPOSSIBLE * (pressed > MOST_PRESSING))
    strain = np.max(strains, axis=0).reshape(on_chest.shape[:3])
    best = (strain.min(axis=2).max(axis=1) + SHIFT_COST * np.linalg.norm(SHIFTS, axis=1)).argmin()
    on_old, on_new = wrists[(0, 1), strain[best].argmin(axis=1)]
    return Halfway(loads[best], on_old, on_new, float(strain[best].min(axis=1).max()))


def can_regrip(body: Body, old: Load, new: Load) -> bool:
    """Tell whether some way to hold the load suits both grips."""
    return max(halfway(body, old, new).strain, new.carry(body).cost) < IMPOSSIBLE


def gap_at(obstacles: Obstacles, place: Place, centres: Array) -> float:
    """Return how far a load's spheres (n, 3) are from things, for someone who stands at a place."""
    return float(obstacles.distance(turned(centres, place.heading) + np.r_[place[:2], 0.0]).min()) - BALL


def has_room_to_regrip(body: Body, obstacles: Obstacles, place: Place, old: Load, new: Load) -> bool:
    """Tell whether someone at a place has room for a load halfway to a new grip, and then by that."""
    load = halfway(body, old, new).load
    on_the_way = upright_chest(body) + load[:3] + rotations.rotate(load[3:], old.points(BALL_SPACING, BALL))
    return gap_at(obstacles, place, np.vstack([on_the_way, new.spheres(body)[:, :3]])) > ROOM


def regrips_before_walking(body: Body, obstacles: Obstacles, here: Place, old: Load, new: Load) -> bool:
    """Tell whether a new grip is good to walk with, and there is room to change to it here."""
    is_easy = new.carry(body).cost < old.carry(body).cost + HARDER_CARRY and not old.is_held_from_below
    return is_easy and has_room_to_regrip(body, obstacles, here, old, new)


def regrip_cost(body: Body, old: Load, new: Load) -> float:
    """Return the cost of a change of grip, which is infinite if it cannot be made."""
    return 0.0 if old.grip == new.grip else REGRIP_COST if can_regrip(body, old, new) else np.inf
