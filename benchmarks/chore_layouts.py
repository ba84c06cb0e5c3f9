"""Ordinary chores among furniture of real sizes. A seed picks the body, the sizes and the way the room faces.

Each chore is a function from a source of random lengths to a person's entry and the objects.
"""

import random
from collections.abc import Callable
from math import cos, radians, sin
from typing import Any

Entry = dict[str, Any]
Draw = Callable[[float, float], float]
Layout = tuple[Entry, dict[str, Entry]]

BODIES = ("woman_p5", "man_p50", "woman_p50", "man_p95")
TASKS: dict[str, Callable[[Draw], Layout]] = {}


def chore(layout: Callable[[Draw], Layout]) -> Callable[[Draw], Layout]:
    TASKS[layout.__name__] = layout
    return layout


def _person(*script: str, **entry: Any) -> Entry:
    start = {} if "seated_on" in entry else {"at": [2.2, 0.6], "heading": 200}
    return start | {"script": list(script)} | entry


def _at(kind: str | Entry, x: float, y: float, heading: float = 0, **entry: Any) -> Entry:
    return {"type": kind, "at": [x, y], "heading": heading} | entry


def _on(kind: str, surface: str, x: float, y: float, **entry: Any) -> Entry:
    return {"type": kind, "rests_on": surface, "at": [x, y]} | entry


def _wall(x0: float, y0: float, x1: float, y1: float) -> Entry:
    return {"type": "wall", "from": [x0, y0], "to": [x1, y1]}


def _block(depth: float, width: float, height: float) -> Entry:
    shape = {"box": [depth, width, height], "at": [0, 0, height / 2]}
    return {"shapes": {"body": shape}, "surfaces": {"top": {"at": [0, 0, height], "size": [depth, width]}}}


def _hinge(draw: Draw) -> str:
    return "left" if draw(0, 1) < 0.5 else "right"


@chore
def wrench_from_a_drawer(draw: Draw) -> Layout:
    return _person("pick_up wrench", "close chest"), {
        "chest": _at("drawer", 0, 0, size=[0.5, 0.7, draw(0.6, 1.1)]),
        "wrench": {"type": "wrench", "rests_on": "chest.inside"},
    }


@chore
def bedside_drawer(draw: Draw) -> Layout:
    return _person("open chest", "close chest"), {
        "chest": _at("drawer", 0, 0, size=[0.4, 0.45, draw(0.45, 0.6)]),
        "bed": _at(_block(2.0, 1.4, 0.55), 0.8, -draw(1.0, 1.15)),
        "wall": _wall(-0.3, -2, -0.3, 2),
    }


@chore
def cup_into_a_cupboard(draw: Draw) -> Layout:
    return _person("open cabinet", "put_down cup onto=cabinet.inside", "close cabinet", holding="cup"), {
        "cabinet": _at("cabinet", 0, 0, size=[0.45, draw(0.45, 0.7), 1.8], hinge=_hinge(draw)),
        "cup": {"type": "cup"},
    }


@chore
def cup_from_a_wall_cupboard(draw: Draw) -> Layout:
    kind = {"extends": "cabinet", "let": {"pull_z": 0.14}}
    cupboard = {
        "type": kind,
        "size": [0.32, draw(0.4, 0.6), 0.72],
        "shelf_height": 0.5,
        "hinge": _hinge(draw),
    }
    return _person("pick_up cup", "close cupboard", "put_down cup onto=counter"), {
        "counter": _at(_block(0.6, 1.8, 0.9), 0, 0),
        "cupboard": cupboard | {"attached_to": "counter", "offset": [-0.14, 0, draw(1.15, 1.25)]},
        "cup": {"type": "cup", "rests_on": "cupboard.lower"},
    }


@chore
def base_cabinet_in_a_galley(draw: Draw) -> Layout:
    aisle = draw(1.0, 1.3)
    cabinet = _at("cabinet", 0, 0, size=[0.58, draw(0.4, 0.6), 0.9], shelf_height=0.5, hinge=_hinge(draw))
    return _person("pick_up cup", "close cabinet", at=[0.3 + aisle / 2, 2.2], heading=-90), {
        "cabinet": cabinet,
        "left": _at(_block(0.54, 1.0, 0.9), -0.02, 0.83),
        "right": _at(_block(0.54, 1.0, 0.9), -0.02, -0.83),
        "opposite": _at(_block(0.6, 2.6, 0.9), 0.6 + aisle, 0),
        "cup": _on("cup", "cabinet.inside", 0.17, 0),
    }


@chore
def wardrobe_in_a_corner(draw: Draw) -> Layout:
    side = draw(0.42, 0.7) * (1 if draw(0, 1) < 0.5 else -1)
    return _person("open wardrobe", "close wardrobe", at=[2.2, -side]), {
        "wardrobe": _at("cabinet", 0, 0, size=[0.58, 0.5, 2.0], hinge=_hinge(draw)),
        "back": _wall(-0.37, -2, -0.37, 2),
        "side": _wall(-0.3, side, 3, side),
    }


@chore
def cup_at_the_back_of_a_counter(draw: Draw) -> Layout:
    return _person("pick_up cup", "walk to=2,1"), {
        "counter": _at(_block(0.62, 2.4, draw(0.86, 0.94)), 0, 0),
        "wall": _wall(-0.39, -2, -0.39, 2),
        "cup": _on("cup", "counter", -draw(0.08, 0.22), draw(-0.5, 0.5)),
    }


@chore
def cup_in_the_middle_of_a_table(draw: Draw) -> Layout:
    return _person("pick_up cup", "walk to=2,1"), {
        "table": _at("table", 0, 0, size=[draw(0.9, 1.2), 2.0, draw(0.45, 0.76)]),
        "cup": _on("cup", "table", 0, draw(-0.3, 0.3)),
    }


@chore
def cup_off_the_floor_by_a_wall(draw: Draw) -> Layout:
    return _person("pick_up cup", "put_down cup onto=table"), {
        "wall": _wall(-0.06, -2, -0.06, 2),
        "cup": _at("cup", draw(0.15, 0.4), 0),
        "table": _at("table", 1.5, 2.2),
    }


@chore
def cup_from_shelf_to_shelf(draw: Draw) -> Layout:
    levels = [draw(0.15, 0.4), draw(0.75, 0.95), draw(1.3, 1.5)]
    return _person("pick_up cup", "put_down cup onto=shelf.upper"), {
        "shelf": _at("shelf", 0, 0, size=[0.35, 0.9, 1.95], levels=levels),
        "wall": _wall(-0.26, -2, -0.26, 2),
        "cup": _on("cup", "shelf.lower", 0.08, draw(-0.2, 0.2)),
    }


@chore
def wrench_under_a_bench(draw: Draw) -> Layout:
    return _person("pick_up wrench", "put_down wrench onto=bench"), {
        "bench": _at("table", 0, 0, size=[0.7, 1.6, 0.9]),
        "wrench": _at("wrench", draw(0.25, 0.5), draw(-0.3, 0.3), draw(-180, 180)),
    }


@chore
def buttons_high_and_low(draw: Draw) -> Layout:
    def button(y: float, z: float) -> Entry:
        return {"type": "button", "attached_to": "panel", "offset": [0.1, y, z]}

    return _person("press low", "press high"), {
        "panel": _at(_block(0.2, 1.6, 2.2), 0, 0),
        "low": button(-0.3, draw(0.25, 0.6)),
        "high": button(0.3, draw(1.4, 1.65)),
    }


@chore
def door_of_a_small_room(draw: Draw) -> Layout:
    depth = draw(1.7, 2.2)
    return _person("open door", f"walk to={0.45 - depth:.2f},0", "close door", "open door", "walk to=2,0"), {
        "front": _wall(0, -3, 0, 3),
        "back": _wall(-depth, -0.8, -depth, 0.8),
        "left": _wall(-depth, 0.8, 0, 0.8),
        "right": _wall(-depth, -0.8, 0, -0.8),
        "door": _at("door", 0, 0, 180 * (draw(0, 1) < 0.5), width=draw(0.7, 0.85), hinge=_hinge(draw)),
    }


@chore
def television_on_a_low_stand(draw: Draw) -> Layout:
    return _person("turn_on tv"), {
        "stand": _at(_block(0.4, 1.4, draw(0.3, 0.55)), 0, 0),
        "tv": {"type": "tv", "rests_on": "stand"},
        "table": _at("table", draw(1.2, 1.5), 0, size=[0.55, 1.0, 0.42]),
    }


@chore
def desk_in_a_corner(draw: Draw) -> Layout:
    half = draw(0.55, 0.75)
    return _person("sit chair", "pick_up cup", "put_down cup onto=desk", "walk to=2,-1", at=[2, -0.8]), {
        "desk": _at("table", 0, 0, size=[0.7, 2 * half, 0.73]),
        "chair": _at("chair", draw(0.4, 0.6), draw(-0.05, 0.15), 180),
        "back": _wall(-0.42, -2, -0.42, 2),
        "side": _wall(-0.42, half + 0.07, 3, half + 0.07),
        "cup": _on("cup", "desk", 0.1, draw(-0.35, 0.35)),
    }


@chore
def chair_left_askew(draw: Draw) -> Layout:
    return _person("sit chair", "pick_up cup", "walk to=2,1"), {
        "table": _at("table", 0, 0, size=[0.9, 1.6, 0.75]),
        "chair": _at("chair", draw(0.6, 0.85), draw(-0.3, 0.3), draw(150, 210)),
        "cup": _on("cup", "table", 0.25, 0),
    }


@chore
def chair_between_two_others(draw: Draw) -> Layout:
    apart = draw(0.55, 0.7)
    return _person("sit chair", "walk to=2,1"), {
        "table": _at("table", 0, 0, size=[0.9, 2.2, 0.74]),
        "chair": _at("chair", draw(0.5, 0.65), 0, 180),
        "left": _at("chair", 0.55, -apart, 180),
        "right": _at("chair", 0.55, apart, 180),
    }


@chore
def cup_to_a_seat_before_a_wall(draw: Draw) -> Layout:
    wall = draw(1.45, 1.8)
    return _person("sit chair", "put_down cup onto=table", "walk to=1,-2.5", at=[1, 2.5], holding="cup"), {
        "table": _at("table", 0, 0, size=[0.9, 1.4, 0.75]),
        "chair": _at("chair", draw(0.5, 0.65), 0, 180),
        "wall": _wall(wall, -3, wall, 3),
        "cup": {"type": "cup"},
    }


@chore
def stool_at_a_counter(draw: Draw) -> Layout:
    return _person("sit stool", "pick_up cup", "put_down cup onto=counter", "walk to=2,1"), {
        "counter": _at("table", 0, 0, size=[0.7, 1.6, draw(0.88, 0.93)]),
        "stool": _at("stool", draw(0.4, 0.7), 0, 180, seat_height=draw(0.6, 0.66)),
        "cup": _on("cup", "counter", 0.2, 0.1),
    }


@chore
def table_at_the_edge_of_a_rug(draw: Draw) -> Layout:
    return _person("sit chair", "walk to=2,1"), {
        "table": _at("table", 0, 0, size=[0.9, 1.6, 0.74]),
        "chair": _at("chair", 0.55, 0, 180),
        "rug": _at(_block(2, 3, draw(0.005, 0.02)), draw(1.85, 2.2), 0),
    }


@chore
def cup_on_a_side_table(draw: Draw) -> Layout:
    side = 1 if draw(0, 1) < 0.5 else -1
    return _person("sit chair", "pick_up cup", "put_down cup onto=table", "stand_up"), {
        "chair": _at("chair", 0, 0, seat_height=draw(0.38, 0.46)),
        "table": _at("table", 0.1, side * 0.5, size=[0.4, 0.4, draw(0.45, 0.6)]),
        "cup": _on("cup", "table", 0.15, side * 0.45),
    }


def _box(draw: Draw) -> list[float]:
    return [draw(0.25, 0.4), draw(0.35, 0.5), draw(0.2, 0.33)]


@chore
def box_from_shelf_to_shelf(draw: Draw) -> Layout:
    levels = [draw(0.12, 0.3), draw(0.72, 0.85), draw(1.25, 1.35)]
    return _person("pick_up box", "put_down box onto=shelf.middle"), {
        "shelf": _at("shelf", 0, 0, size=[0.45, 1.0, 1.95], levels=levels),
        "wall": _wall(-0.31, -2, -0.31, 2),
        "box": _on("crate", "shelf.lower", 0.04, draw(-0.1, 0.1), size=[0.3, 0.4, draw(0.2, 0.28)]),
    }


@chore
def box_out_of_a_corner(draw: Draw) -> Layout:
    depth, width, _ = size = _box(draw)
    return _person("pick_up box", "put_down box onto=table"), {
        "back": _wall(-0.06, 0, -0.06, 3),
        "side": _wall(0, -0.06, 3, -0.06),
        "box": _at("crate", depth / 2 + draw(0.02, 0.15), width / 2 + draw(0.02, 0.15), size=size),
        "table": _at("table", 2.2, 2.4),
    }


@chore
def shopping_onto_a_counter(draw: Draw) -> Layout:
    return _person("pick_up box", "put_down box onto=counter"), {
        "counter": _at(_block(0.6, 1.8, 0.9), 0, 0),
        "cupboards": {
            "type": _block(0.33, 1.8, 0.7),
            "attached_to": "counter",
            "offset": [-0.13, 0, draw(1.38, 1.45)],
        },
        "wall": _wall(-0.37, -2, -0.37, 2),
        "box": _at("crate", 1.6, -1.2, draw(-180, 180), size=_box(draw)),
    }


@chore
def box_off_a_table_to_the_wall(draw: Draw) -> Layout:
    return _person("pick_up box", "put_down box onto=floor at=-1.7,1.5"), {
        "table": _at("table", 0, 0, size=[0.9, 1.6, 0.75]),
        "wall": _wall(-2.08, -2, -2.08, 3),
        "box": _on("crate", "table", draw(0, 0.15), draw(-0.3, 0.3), heading=draw(-30, 30), size=_box(draw)),
    }


@chore
def unstack_two_boxes(draw: Draw) -> Layout:
    size = _box(draw)
    return _person(
        "pick_up upper", "put_down upper onto=table", "pick_up lower", "put_down lower onto=table"
    ), {
        "wall": _wall(-0.3, -2, -0.3, 2),
        "lower": _at("crate", 0, 0, size=size),
        "upper": _on("crate", "lower", 0, 0, size=size, heading=0),
        "table": _at("table", 1.5, 2.2, size=[0.8, 1.4, 0.74]),
    }


@chore
def large_box_onto_a_bed(draw: Draw) -> Layout:
    return _person("pick_up box", "put_down box onto=bed"), {
        "bed": _at(_block(2.0, 1.4, draw(0.45, 0.6)), -1, 0),
        "box": _at(
            "crate", 1.4, -1.2, draw(-180, 180), size=[draw(0.4, 0.5), draw(0.55, 0.6), draw(0.35, 0.5)]
        ),
    }


@chore
def box_from_under_a_bench(draw: Draw) -> Layout:
    return _person("pick_up box", "put_down box onto=bench"), {
        "bench": _at("table", 0, 0, size=[0.7, 1.6, 0.9]),
        "wall": _wall(-0.42, -2, -0.42, 2),
        "box": _at("crate", draw(0.22, 0.4), draw(-0.2, 0.2), size=_box(draw)),
    }


@chore
def small_box_in_an_aisle(draw: Draw) -> Layout:
    aisle = draw(1.0, 1.25)
    return _person("pick_up box", "put_down box onto=coffee", at=[0.2 + aisle / 2, 2.2], heading=-90), {
        "shelf": _at("shelf", 0, 0, size=[0.4, 1.2, 1.9], levels=[0.3, draw(0.7, 0.9), 1.3]),
        "opposite": _at(_block(0.4, 2.0, 1.9), 0.4 + aisle, 0),
        "coffee": _at("table", 0.8, -2.6, size=[0.55, 1.0, 0.42]),
        "box": _on(
            "crate", "shelf.middle", 0.05, draw(-0.25, 0.25), size=[draw(0.2, 0.28), draw(0.25, 0.33), 0.2]
        ),
    }


def _turned(entry: Entry, degrees: float) -> Entry:
    """Return an entry, and the spots in its script, turned about the origin."""
    c, s = cos(radians(degrees)), sin(radians(degrees))

    def spot(x: float, y: float) -> list[float]:
        return [round(c * x - s * y, 4), round(s * x + c * y, 4)]

    def word(text: str) -> str:
        name, _, value = text.partition("=")
        return "{}={},{}".format(name, *spot(*map(float, value.split(",")))) if "," in value else text

    changes: Entry = {key: spot(*entry[key]) for key in ("at", "from", "to") if key in entry}
    if "heading" in entry:
        changes["heading"] = entry["heading"] + degrees
    if "script" in entry:
        changes["script"] = [" ".join(map(word, line.split())) for line in entry["script"]]
    return entry | changes


def scenario(name: str, seed: int) -> Entry:
    """Return one trial of a chore, as the contents of a scenario file."""
    chance = random.Random(f"{name} {seed}")
    person, objects = TASKS[name](lambda low, high: round(chance.uniform(low, high), 3))
    degrees = chance.randrange(-180, 180)
    types = {id: entry["type"] for id, entry in objects.items() if isinstance(entry["type"], dict)}
    objects = {
        id: _turned(entry, degrees) | ({"type": id} if id in types else {}) for id, entry in objects.items()
    }
    person = _turned(person, degrees) | {"body": BODIES[seed % len(BODIES)]}
    return {"format": 1, "types": types, "humans": {"person": person}, "objects": objects}
