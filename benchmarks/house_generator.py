"""Seeded two-storey houses, in which someone gets out of bed and fetches a cup from downstairs.

python benchmarks/house_generator.py SEED > house.yaml

A seed draws the stairs (straight, a quarter turn, a half turn or winders) and their rails, the storey's
height, the bed, the person and the cup's place. The houses are of stock types, and have little other
furniture.
"""

import argparse
from dataclasses import dataclass
from itertools import pairwise
from math import degrees, pi, radians
from random import Random
from typing import Any

import shapely
from room_pieces import moved
from room_text import in_one_line
from staircases import KINDS, Entry, Staircase, Steps, staircase

from ahmss_core.spatial import Place, wrap

STATURES = (1.50, 1.95)
STOREY_HEIGHTS, RISES, WIDTHS = (2.55, 3.0), (0.13, 0.22), (0.85, 1.2)
PACES = (0.60, 0.66)  # metres of going and two rises, by Blondel's rule
GOINGS = (0.22, 0.35)
SLAB, BALUSTRADE = 0.2, 0.95
BED_HEIGHTS, BED_WIDTHS, BED_LENGTH = (0.38, 0.65), (0.9, 1.4, 1.6), 2.05
MIRRORED = {"left": "right", "right": "left"}


@dataclass(frozen=True)
class Shell:
    """The house runs along x from the stairs to the bedroom, which begins at the `partition`."""

    length: float
    width: float
    storey: float
    partition: float


def generate(seed: int) -> str:
    """The text of a scenario file."""
    chance = Random(seed)
    kind, steps = KINDS[seed % len(KINDS)], _steps(chance)
    stairs = staircase(kind, steps, chance.randint(3, steps.count - 6), chance.uniform(1.1, 1.5))
    _, _, east, north = stairs.opening.bounds
    partition = east + chance.uniform(1.2, 1.8)
    width = max(north + chance.uniform(1.3, 1.8), chance.uniform(4.0, 5.0))
    shell = Shell(partition + chance.uniform(3.6, 4.4), width, steps.count * steps.rise, partition)
    objects = _walls(shell) | stairs.objects | _upper_floor(shell, stairs)
    objects |= _balustrade(shell, stairs) if chance.random() < 0.8 else {}
    objects |= _bedroom(chance, shell) | _kitchen(chance, shell)
    script = [
        *([] if objects["door"]["state"]["open"] else ["open door"]),
        "pick_up cup",
        "put_down cup onto=bedside",
    ]
    human = {
        "body": chance.choice(("default", "woman")),
        "height": chance.uniform(*STATURES),
        "lying_on": "bed",
        "script": script,
    }
    turn, is_mirrored = chance.uniform(-pi, pi), chance.random() < 0.5
    lines = [
        f"# Seed {seed}: {kind} stairs.",
        "format: 1",
        "humans:",
        f"  ann: {in_one_line(human)}",
        "objects:",
    ]
    lines += [f"  {id}: {in_one_line(_turned(each, turn, is_mirrored))}" for id, each in objects.items()]
    return "\n".join(lines) + "\n"


def _steps(chance: Random) -> Steps:
    rise = round(chance.uniform(*RISES), 3)
    going = round(min(max(chance.uniform(*PACES) - 2 * rise, GOINGS[0]), GOINGS[1]), 3)
    rails = chance.choice(("left", "right", "both", "both", "none"))
    count = max(round(chance.uniform(*STOREY_HEIGHTS) / rise), int(STOREY_HEIGHTS[0] / rise) + 1)
    return Steps(count, rise, going, round(chance.uniform(*WIDTHS), 2), rails)


def _wall(start: tuple[float, ...], end: tuple[float, ...], base: float, height: float) -> Entry:
    return {"type": "wall", "from": list(start), "to": list(end), "base": base, "height": height}


def _walls(shell: Shell) -> dict[str, Entry]:
    corners = shapely.box(0.0, 0.0, shell.length, shell.width).exterior.coords
    walls = {
        f"wall{number}": _wall(*side, 0.0, shell.storey + 2.4)
        for number, side in enumerate(pairwise(corners), 1)
    }
    across = (shell.partition, 0.0), (shell.partition, shell.width)
    return walls | {"partition": _wall(*across, shell.storey, 2.4)}


def _upper_floor(shell: Shell, stairs: Staircase) -> dict[str, Entry]:
    """Slabs in strips, which leave the opening free."""
    floor = shapely.box(0.0, 0.0, shell.length, shell.width) - stairs.opening
    cuts = sorted(set(shapely.get_coordinates(floor)[:, 1].round(6).tolist()))
    strips = [
        floor & shapely.box(0.0, south + 1e-6, shell.length, north - 1e-6) for south, north in pairwise(cuts)
    ]
    return {
        f"slab{number}": {
            "type": "platform",
            "at": [(west + east) / 2, (south + north) / 2, shell.storey - SLAB],
            "heading": 0,
            "size": [east - west, north - south, SLAB],
        }
        for number, (west, south, east, north) in enumerate(
            shapely.bounds(shapely.get_parts(strips)).tolist(), 1
        )
    }


def _balustrade(shell: Shell, stairs: Staircase) -> dict[str, Entry]:
    inside = shapely.box(0.01, 0.01, shell.length, shell.width)
    rim = stairs.opening.buffer(0.03, join_style="mitre").simplify(1e-3).exterior & inside
    rim -= stairs.head.buffer(0.05, cap_style="flat")
    sides = [side for line in shapely.get_parts(rim) for side in pairwise(line.coords)]
    return {
        f"balustrade{number}": _wall(*side, shell.storey, BALUSTRADE) | {"thickness": 0.05}
        for number, side in enumerate(sides, 1)
        if shapely.LineString(side).length > 0.15
    }


def _bedroom(chance: Random, shell: Shell) -> dict[str, Entry]:
    """The bed has its head at the far wall. Half of them have a side against a wall too."""
    width, height = chance.choice(BED_WIDTHS), chance.uniform(*BED_HEIGHTS)
    north = shell.width - 0.06 - chance.choice((0.0, chance.uniform(0.7, 0.9)))
    door = {
        "type": "door",
        "at": [shell.partition, chance.uniform(1.5, shell.width - 1.0), shell.storey],
        "heading": 0,
        "width": chance.uniform(0.78, 0.95),
        "hinge": chance.choice(("left", "right")),
        "state": {"open": int(chance.random() < 0.7)},
    }
    bed = [shell.length - 0.12 - BED_LENGTH / 2, north - width / 2, shell.storey]
    bedside = [shell.length - 0.27, north - width - 0.3, shell.storey]
    return {
        "door": door,
        "bed": {"type": "bed", "at": bed, "heading": 180, "size": [BED_LENGTH, width, height]},
        "bedside": {
            "type": "table",
            "at": bedside,
            "heading": 180,
            "size": [0.4, 0.45, chance.uniform(0.5, 0.7)],
        },
    }


def _kitchen(chance: Random, shell: Shell) -> dict[str, Entry]:
    """The cup is on the counter or on the table, near an edge."""
    counter = Place(shell.length - 0.36, chance.uniform(1.3, shell.width - 1.3), pi)
    table = Place(shell.partition + chance.uniform(1.2, 1.6), chance.uniform(2.0, shell.width - 1.3), 0.0)
    bearer, place, depth = chance.choice((("counter", counter, 0.6), ("table", table, 0.8)))
    cup = moved(place, depth / 2 - chance.uniform(0.08, 0.28), chance.uniform(-0.4, 0.4))
    return {
        "counter": _furniture("table", counter) | {"size": [0.6, 2.2, chance.uniform(0.86, 0.94)]},
        "table": _furniture("table", table) | {"size": [0.8, 1.2, chance.uniform(0.72, 0.77)]},
        "chair": _furniture("chair", moved(table, -0.55)),
        "cup": {
            "type": "cup",
            "rests_on": bearer,
            "at": list(cup[:2]),
            "state": {"level": chance.choice((0, 1))},
        },
    }


def _furniture(type_: str, place: Place) -> Entry:
    return {"type": type_, "at": list(place[:2]), "heading": degrees(place.heading)}


def _turned(entry: Entry, turn: float, is_mirrored: bool) -> dict[str, Any]:
    flip, entry = -1 if is_mirrored else 1, dict(entry)
    for key in entry.keys() & {"at", "from", "to"}:
        x, y, *height = entry[key]
        entry[key] = [*moved(Place(0.0, 0.0, turn), x, flip * y)[:2], *height]
    if "heading" in entry:
        entry["heading"] = degrees(wrap(turn + flip * radians(entry["heading"])))
    for key in entry.keys() & {"hinge", "rails"} if is_mirrored else ():
        entry[key] = MIRRORED.get(entry[key], entry[key])
    return entry


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("seed", type=int)
    print(generate(parser.parse_args().seed), end="")
