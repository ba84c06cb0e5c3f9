"""Seeded, solvable rooms for the script of the shipped room.

python benchmarks/room_generator.py SEED > room.yaml

A seed draws the floor plan, the person, the heights of the furniture, the door, the cup's place and the
clutter. The furniture's places are then drawn until room_rules.py finds the room solvable, by geometry alone.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from math import pi
from random import Random

from floor_plans import PLANS, Plan
from room_pieces import WALL_THICKNESS, Door, Furniture, Wall, moved
from room_rules import Layout, can_start, is_solvable
from room_text import Room, scenario_text

from ahmss_core.skeleton import SIDES, Side
from ahmss_core.spatial import Place

STATURES = (1.50, 1.95)
TABLE_HEIGHTS = (0.35, 1.0)
SEAT_HEIGHTS = (0.38, 0.55)
DOOR_WIDTHS = (0.75, 1.0)
CLUTTER = (1, 5)
CUP_MARGIN = 0.05  # metres from the cup's middle to any edge of its table
FAIR_REACH = 0.22  # of stature, from the edge where there is room to stand
TRIES = 60  # for one piece, before the whole layout is drawn again


@dataclass(frozen=True)
class Draw:
    """Drawn once and never rejected, so that each stays uniform however many layouts fail."""

    plan: str
    body: str
    stature: float
    table_height: float
    stand_height: float
    seat_height: float
    door_width: float
    hinge: Side
    pushed: bool
    cup_inset: float
    clutter: int
    turn: float
    mirrored: bool


def generate(seed: int) -> str:
    """The text of a scenario file."""
    return scenario_text(draw_room(seed))


def draw_room(seed: int) -> Room:
    chance = Random(seed)
    draw = _draw(chance)
    while True:
        if (layout := _furnish(chance, draw)) and (start := _start(chance, layout)):
            title = f"Seed {seed}: {draw.plan} plan, door {'pushed' if draw.pushed else 'pulled'}."
            cup = moved(layout.edges[1], -draw.cup_inset, turn=chance.uniform(-pi, pi))
            return Room(title, layout, cup, start, draw.body, draw.stature, draw.turn, draw.mirrored)


def _draw(chance: Random) -> Draw:
    stature = chance.uniform(*STATURES)
    return Draw(
        plan=chance.choice(list(PLANS)),
        body=chance.choice(["default", "woman"]),
        stature=stature,
        table_height=chance.uniform(*TABLE_HEIGHTS),
        stand_height=chance.uniform(*TABLE_HEIGHTS),
        seat_height=chance.uniform(*SEAT_HEIGHTS),
        door_width=chance.uniform(*DOOR_WIDTHS),
        hinge=chance.choice(SIDES),
        pushed=chance.random() < 0.5,
        cup_inset=chance.uniform(CUP_MARGIN, FAIR_REACH * stature),
        clutter=chance.randint(*CLUTTER),
        turn=chance.uniform(-pi, pi),
        mirrored=chance.random() < 0.5,
    )


Addition = tuple[Furniture | Wall, Place | None]
"""A piece, and the edge from which the person uses it."""


def _furnish(chance: Random, draw: Draw) -> Layout | None:
    plan = PLANS[draw.plan](chance)
    doorway = plan.entrance.place(chance.uniform(0.0, plan.entrance.length))
    door = Door(moved(doorway, 0.0, turn=0.0 if draw.pushed else pi), draw.door_width, draw.hinge)
    layout = Layout(plan, door, draw.pushed)
    if not is_solvable(layout) or not _in_its_wall(door, plan):
        return None
    makers: dict[str, Callable[[Layout], Addition]] = {
        "stand": partial(_against_wall, chance, "table", (0.4, 0.55), (1.0, 1.6), (draw.stand_height,) * 2),
        "table": partial(_cup_table, chance, draw),
        "sink": partial(_against_wall, chance, "sink", (0.55, 0.65), (0.8, 1.5), (0.85, 0.92)),
        "chair": partial(_seat, chance, draw),
        **{f"clutter{number + 1}": partial(_clutter, chance) for number in range(draw.clutter)},
    }
    for id, make in makers.items():
        for _ in range(TRIES):
            piece, edge = make(layout)
            edges = (*layout.edges, edge) if edge else layout.edges
            if is_solvable(trial := replace(layout, pieces=layout.pieces | {id: piece}, edges=edges)):
                layout = trial
                break
        else:
            return None
    return layout


def _in_its_wall(door: Door, plan: Plan) -> bool:
    return plan.entrance.footprint.contains(door.patch((-0.01, 0.01), 0.15, 0.15))


def _anywhere(chance: Random, bounds: tuple[float, float, float, float]) -> Place:
    west, south, east, north = bounds
    return Place(chance.uniform(west, east), chance.uniform(south, north), chance.uniform(-pi, pi))


def _start(chance: Random, layout: Layout) -> Place | None:
    places = (_anywhere(chance, layout.plan.outside.bounds) for _ in range(TRIES))
    return next((place for place in places if can_start(layout, place)), None)


def _sized(type: str, place: Place, depth: float, width: float, height: float) -> Furniture:
    return Furniture(type, place, depth, width, {"size": [depth, width, height]})


def _chair(place: Place, seat_height: float) -> Furniture:
    # The back leans out behind, and the footprint is centred, so it leaves a little more in front.
    return Furniture("chair", place, 0.56, 0.44, {"seat_height": seat_height})


def _against_wall(
    chance: Random,
    type: str,
    depths: tuple[float, float],
    widths: tuple[float, float],
    heights: tuple[float, float],
    layout: Layout,
) -> Addition:
    depth, width, height = (chance.uniform(*span) for span in (depths, widths, heights))
    wall = chance.choice(layout.plan.walls)
    back = moved(wall.place(chance.uniform(0.0, wall.length)), 0.0, turn=chance.choice([0.0, pi]))
    place = moved(back, WALL_THICKNESS / 2 + chance.uniform(0.02, 0.1) + depth / 2)
    piece = _sized(type, place, depth, width, height)
    return piece, piece.front


def _cup_table(chance: Random, draw: Draw, layout: Layout) -> Addition:
    place = _anywhere(chance, layout.plan.room.bounds)
    if chance.random() < 0.5:
        place = place._replace(heading=chance.randrange(4) * pi / 2)
    depth, width = chance.sample([chance.uniform(0.5, 1.0), chance.uniform(0.6, 1.6)], 2)
    table = _sized("table", place, depth, width, draw.table_height)
    return table, moved(table.front, 0.0, chance.uniform(-1, 1) * (width / 2 - CUP_MARGIN))


def _seat(chance: Random, draw: Draw, layout: Layout) -> Addition:
    chair = _chair(_anywhere(chance, layout.plan.room.bounds), draw.seat_height)
    return chair, chair.front


def _clutter(chance: Random, layout: Layout) -> Addition:
    """On or beside the straight line from one stop to the next."""
    leg, share = chance.randrange(len(layout.edges)), chance.uniform(0.15, 0.85)
    start, end = layout.stops[leg : leg + 2]
    x, y = (a + (b - a) * share + chance.uniform(-0.5, 0.5) for a, b in zip(start[:2], end[:2], strict=True))
    place, kind = Place(x, y, chance.uniform(-pi, pi)), chance.choice(["table", "chair", "wall"])
    if kind == "table":
        size = chance.uniform(0.4, 0.9), chance.uniform(0.4, 1.4), chance.uniform(*TABLE_HEIGHTS)
        return _sized("table", place, *size), None
    if kind == "chair":
        return _chair(place, chance.uniform(*SEAT_HEIGHTS)), None
    half = chance.uniform(0.3, 0.9)
    return Wall(moved(place, -half)[:2], moved(place, half)[:2], chance.uniform(0.2, 1.2)), None


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Print the scenario file of one generated room.")
    parser.add_argument("seed", type=int)
    print(generate(parser.parse_args().seed), end="")
