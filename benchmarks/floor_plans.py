"""Empty floor plans. Each says where its door may stand, and what lies outside it."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from room_pieces import Point2, Wall, patch
from shapely import Polygon

CORRIDOR_WIDTHS = (1.2, 2.1)  # metres between the middles of its walls


@dataclass(frozen=True)
class Plan:
    room: Polygon
    walls: list[Wall]
    entrance: Wall
    """The stretch of wall for the door, with the room on its left."""
    outside: Polygon
    """Where the person may start."""


def _walls(corners: list[Point2]) -> list[Wall]:
    return [Wall(start, end) for start, end in pairwise(corners)]


def _free_standing(chance: Random, corners: list[Point2], inner: tuple[Wall, ...] = ()) -> Plan:
    room, walls = Polygon(corners), _walls([*corners, corners[0]])
    entrance = chance.choice(walls)
    outside = patch(entrance.place(0.0), (-3.0, 0.0), (1.0, -entrance.length - 1.0))
    return Plan(room, [*walls, *inner], entrance, outside)


def _rectangle(length: float, width: float) -> list[Point2]:
    return [(0.0, 0.0), (length, 0.0), (length, width), (0.0, width)]


def square(chance: Random) -> Plan:
    return _free_standing(chance, _rectangle(chance.uniform(4.2, 6.5), chance.uniform(4.2, 6.5)))


def long(chance: Random) -> Plan:
    return _free_standing(chance, _rectangle(chance.uniform(7.0, 10.0), chance.uniform(2.6, 3.8)))


def l_shape(chance: Random) -> Plan:
    length, width = chance.uniform(5.5, 8.0), chance.uniform(5.5, 8.0)
    x, y = chance.uniform(2.4, 3.6), chance.uniform(2.4, 3.6)
    return _free_standing(chance, [(0.0, 0.0), (length, 0.0), (length, y), (x, y), (x, width), (0.0, width)])


def partition(chance: Random) -> Plan:
    length, width = chance.uniform(6.0, 8.5), chance.uniform(4.0, 6.0)
    x, gap = length * chance.uniform(0.35, 0.65), chance.uniform(0.9, 1.8)
    return _free_standing(chance, _rectangle(length, width), (Wall((x, 0.0), (x, width - gap)),))


def _with_corridor(plan: Plan, entrance: Wall, depth: float) -> Plan:
    (near, _), (far, _) = entrance.start, entrance.end
    corners = [entrance.start, (near, -depth), (far, -depth), entrance.end]
    return Plan(plan.room, plan.walls + _walls(corners), entrance, Polygon(corners))


def corridor_end(chance: Random) -> Plan:
    plan, span = square(chance), chance.uniform(*CORRIDOR_WIDTHS)
    near = chance.uniform(0.0, plan.walls[0].length - span)
    return _with_corridor(plan, Wall((near, 0.0), (near + span, 0.0)), chance.uniform(2.5, 4.5))


def corridor_side(chance: Random) -> Plan:
    plan = square(chance)
    return _with_corridor(plan, plan.walls[0], chance.uniform(*CORRIDOR_WIDTHS))


PLANS: dict[str, Callable[[Random], Plan]] = {
    plan.__name__: plan for plan in (square, long, l_shape, partition, corridor_end, corridor_side)
}
