"""This module ranks the slots where a two-handed load may be set down, so that later ones still fit.

Loads stand square to a surface, in rows and columns from its corners, with room for a hand between columns.
"""

from itertools import product
from math import pi
from typing import NamedTuple

import numpy as np

from ahmss_algorithms.manipulation.loads import is_load
from ahmss_algorithms.manipulation.placement import Bounds, RestingPlace
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import direction, turned
from ahmss_core.scene.model import FLOOR
from ahmss_core.scene.world import World
from ahmss_core.spatial import Place, heading_of

STACKED_ON = "top"  # the surface of a load that takes another
TURNS = np.array([0, 1, -1, 2, -2, 3, -3, 4]) * pi / 4
FURTHER_PLACES = 0.4, 0.8  # statures that a person goes to find room on the floor
GRAIN = np.array([0.01, 0.01, pi / 400])  # metres and radians
ROWS = 2  # that may be reached from one edge
LONGEST_ROW = 40  # slots


class PackingStyle(NamedTuple):
    """Holds the numbers that rank slots. Lengths are metres, and costs are in units of strain."""

    from_edge: float = 0.02
    between_rows: float = 0.02
    hand_room: float = 0.09
    """A load keeps this far from the edges, from the one behind it, and from those beside it."""
    spacing: float = 0.08
    """Slots off the columns are this far apart."""
    standing_off: float = 0.3
    """The far edge can be worked from if there is this much room to stand, this far from it."""

    off_column: float = 3.0
    """This counts only if more loads may come."""
    further_row: float = 3.0
    overhang: float = 5.0
    cramped: float = 4.0
    askew: float = 4.0
    """A load is not in line with those that are there."""
    lost_capacity: float = 30.0
    """This is for all of the capacity that the loads in the scene could need."""
    blocking: float = 10.0
    """A slot would shut off the one behind it, which a later load will need."""
    next_layer: float = 40.0
    turning: float = 0.6
    """This is for each radian that the person turns, on the floor."""


STYLE = PackingStyle()


class Slot(NamedTuple):
    """Says where the middle of a load's footprint goes, facing as the person does, and how high it rests."""

    cost: float
    place: Place
    bottom: float


def slots_on(place: RestingPlace) -> list[Slot]:
    """Return the free slots of a surface, and those on top of the loads that stand on it."""
    slots = _in_rows(place)
    for id in loads_on(place):
        if STACKED_ON in place.world.scene.things[id].surfaces:
            above = RestingPlace(place.world, place.thing, place.bounds, id, STACKED_ON)
            slots += [each._replace(cost=each.cost + STYLE.next_layer) for each in slots_on(above)]
    return slots


def slots_at(place: RestingPlace, at: tuple[float, float], origin: Array) -> list[Slot]:
    """Return the slots that have the load's `origin` at a spot, or raise ActionFailed if there are none."""
    eighths = np.arange(8)
    headings = place.heading + eighths * pi / 4
    spots = np.column_stack([at - turned(origin[:2], headings), headings])
    if not (slots := _free(place, spots, STYLE.askew * (eighths % 2))):
        raise place.refusal_at(at, spots)
    return slots


def slots_around(place: RestingPlace, here: Place, distance: float, stature: float) -> list[Slot]:
    """Return slots on the floor at a distance from a place, and from some nearby, in eight directions."""
    # The place is rounded, so that the slots are the same once the person has set their feet there.
    x, y, heading = np.round(np.divide(here, GRAIN)) * GRAIN
    headings = heading + TURNS
    places = np.array([x, y]) + np.vstack(
        [(0.0, 0.0), *(far * stature * direction(headings) for far in FURTHER_PLACES)]
    )
    spots = (places[:, None] + distance * direction(headings)).reshape(-1, 2)
    return _free(
        place,
        np.column_stack([spots, np.resize(headings, len(spots))]),
        STYLE.turning * np.resize(np.abs(TURNS), len(spots)),
    )


def loads_on(place: RestingPlace) -> list[str]:
    """Return the two-handed loads that stand on a surface."""
    world = place.world
    return [
        id
        for id, state in world.things.items()
        if state.parent == place.bearer
        and is_load(world.scene.things[id])
        and abs(world.pose(id).position[2] - place.height) < STYLE.from_edge
    ]


def _in_rows(place: RestingPlace) -> list[Slot]:
    """Return the slots in the first rows from each edge of a surface."""
    world, (deep, wide, _) = place.world, place.bounds.size.tolist()
    sizes = [place.surface.size[:: -1 if quarter % 2 else 1] for quarter in range(4)]
    lattices = [
        (_spread(depth, deep, STYLE.between_rows), _spread(width, wide, STYLE.hand_room))
        for depth, width in sizes
    ]
    capacities = [
        len(rows) * len(columns) * min(depth / deep, 1.0) * min(width / wide, 1.0)
        for (rows, columns), (depth, width) in zip(lattices, sizes, strict=True)
    ]
    is_stack, later = is_load(world.scene.things[place.bearer]), _still_to_come(world, place)
    there = np.array([_along(world, id) for id in loads_on(place)])
    slots = []
    for quarter, ((depth, width), (rows, columns)) in enumerate(zip(sizes, lattices, strict=True)):
        heading = place.heading + quarter * pi / 2
        spare = max((width - wide) / 2 - STYLE.from_edge, 0.0)
        between = np.linspace(-spare, spare, min(2 * int(spare / STYLE.spacing) + 3, LONGEST_ROW))
        # A load on another is centred on it. Elsewhere it may at need stand out over the edge.
        ahead = [(0.0, 0.0)] if is_stack else [(x, STYLE.further_row * n) for n, x in enumerate(rows[:ROWS])]
        ahead += [(deep / 4 - depth / 2, STYLE.overhang)] * (not is_stack)
        aside = (
            [(0.0, 0.0)]
            if is_stack
            else [*product(columns, [0.0]), *product(between, [STYLE.off_column * (later > 0)])]
        )
        x, y, costs = np.array([(x, y, one + other) for (x, one), (y, other) in product(ahead, aside)]).T
        spots = np.insert(
            place.in_world(turned(np.column_stack([x, y]), quarter * pi / 2)), 2, heading, axis=1
        )
        costs += STYLE.lost_capacity * max(
            1.0 - capacities[quarter] / min(max(capacities), 1 + len(there) + later), 0.0
        )
        costs += (
            STYLE.askew
            * (np.sin(there - heading - pi / 2 * (wide > deep)) ** 2).sum().clip(max=1.0)
            * (abs(wide - deep) > 0.01)
        )
        if len(rows) > 1 and later >= len(columns) - len(there):
            behind = spots + np.r_[(rows[1] - rows[0]) * direction(heading), 0.0]
            beyond = spots[:, :2] + (depth / 2 - x + STYLE.standing_off)[:, None] * direction(heading)
            hips = np.insert(beyond, 2, 1.0, axis=1)[:, None] * np.array(
                [(1, 1, 0.1), (1, 1, 0.5), (1, 1, 0.9)]
            )
            is_shut = Obstacles.of(world).distance(hips).min(axis=1) < STYLE.standing_off / 2
            costs += STYLE.blocking * ((x < rows[1]) & is_shut & place.fits(behind))
        slots += _free(place, spots, costs)
    return slots


def _spread(length: float, size: float, gap: float) -> Array:
    """Return the middles of as many things as fit from end to end. A lone one is at the start."""
    spare = max(length - size - 2 * STYLE.from_edge, 0.0)
    return np.linspace(-spare / 2, spare / 2, min(int(spare / (size + gap)) + 1, LONGEST_ROW))


def _free(place: RestingPlace, spots: Array, costs: Array) -> list[Slot]:
    """Return the slots at those spots where the load fits. Those without room for a hand cost more."""
    fits = place.fits(spots)
    spots, beside = spots[fits], np.array([0.0, 0.9 * STYLE.hand_room, 0.0])
    with_hands = Bounds(place.bounds.low - beside, place.bounds.high + beside)
    costs = costs[fits] + STYLE.cramped * (place.gaps(spots, with_hands) <= 0.0)
    rows = zip(costs.tolist(), spots.tolist(), place.heights(spots).tolist(), strict=True)
    return [Slot(cost, Place(*spot), bottom) for cost, spot, bottom in rows]


def _along(world: World, thing: str) -> float:
    """Return the heading of a load's longer side."""
    depth, width, _ = Bounds.of(world, thing, world.pose(thing)).size
    return heading_of(world.pose(thing).rotation) + pi / 2 * bool(width > depth)


def _still_to_come(world: World, place: RestingPlace) -> int:
    """Return how many other loads there are that might be brought to a surface."""
    there = world.with_riders(place.bearer) if place.bearer != FLOOR else set()
    return sum(is_load(each) for id, each in world.scene.things.items() if id not in {*there, place.thing})
