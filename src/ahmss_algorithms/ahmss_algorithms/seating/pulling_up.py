"""This module finds whether a seat belongs to the table before it, and how far it is pulled up to that."""

from functools import lru_cache
from itertools import product

import numpy as np

from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.seated_rest import place_of
from ahmss_algorithms.seating.room import STEP, STYLE, SeatRoom
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import direction, turned

# These are metres.
BELLY_GAP, KNEE_GAP = 0.11, 0.03  # that are left between the waist and the table, and before the knees
NEAR_TABLE = 0.8  # from a seat's middle to the edge of a table that it belongs to
# A seat that is further off belongs too, if something such as another chair stands beside its way there.
NEXT_PLACE = 0.45  # to either side of that way, where this is looked for
SEARCH_RADIUS = 0.225  # round each spot that is tried
BELOW_PELVIS = 0.11  # to those spots, which is about the level of a seat


@lru_cache(maxsize=4)
def distance_in(room: SeatRoom) -> float:
    """Return how far the seat moves to bring whoever sits on it up to the table, if there is one."""
    body, worktop = room.body, room.worktop
    if not (worktop and room.is_movable) or not _belongs_to(room, float(worktop.edges.min())):
        return 0.0
    wanted = worktop.edges.min() - body.radii["waist"] - BELLY_GAP
    distances = np.arange(0.0, min(wanted, room.free_travel(1.0)[0]) + 1e-9, STEP / 2)
    legs = _seated_legs(room)
    centres = legs[:, :3] + np.pad(distances[:, None] * room.ahead, ((0, 0), (0, 1)))[:, None]
    gaps = (room.obstacles.distance(centres, 0.15) - legs[:, 3]).min(axis=1, initial=1.0)
    clear = distances[np.logical_and.accumulate(gaps > -STYLE.seat_gap / 2)]
    furthest = clear.max(initial=0.0) - KNEE_GAP * (len(clear) < len(distances))
    return float(furthest) if furthest >= STYLE.least_move else 0.0


def _belongs_to(room: SeatRoom, edge: float) -> bool:
    """Return whether the seat is at a table whose edge is this far ahead of the pelvis."""
    away = edge + float((room.seat.pelvis[:2] - room.middle) @ room.ahead)
    if away <= NEAR_TABLE:
        return True
    alongside = product(np.linspace(0.0, away - SEARCH_RADIUS, 4), (NEXT_PLACE, -NEXT_PLACE))
    beside = turned(list(alongside), room.seat.stance.heading)
    spots = np.insert(room.middle + beside, 2, room.seat.pelvis[2] - BELOW_PELVIS, axis=1)
    return bool(room.obstacles.distance(spots).min() < SEARCH_RADIUS)


def _seated_legs(room: SeatRoom) -> Array:
    """Return spheres (n, 4) in the world for the thighs, shanks and toes of someone on the seat."""
    body, place = room.body, place_of(room.seat)
    spheres = []
    for side, (x, y, yaw) in zip((1.0, -1.0), rest.footprints_at(body, room.seat.stance), strict=True):
        hip = place[:3] + turned((0.0, side * body.offsets["left_hip"][1], 0.0), place[3])
        ankle = np.array([x, y, room.seat.ground + body.offsets["pelvis"][2] - body.leg])
        knee = ankle + np.r_[0.1 * direction(yaw), 1.0] * body.shank
        toe = (*(ankle[:2] + 0.11 * body.height * direction(yaw)), ankle[2])
        for start, end, name in ((hip, knee, "thigh"), (knee, ankle, "shank"), (ankle, toe, "foot")):
            spheres += [(*each, body.radii[f"left_{name}"]) for each in np.linspace(start, end, 6)]
    return np.array(spheres)
