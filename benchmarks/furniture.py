"""Layouts for benchmarks/chores.py, in which the furniture has only traits: generated, or in a real house.

python benchmarks/furniture.py [--seeds 0:19] [--jobs 2] [TASK ...]

A seed draws the body, the dimensions, whether a piece is one mesh, and how it is turned in its own frame.

A trial passes if it passes the check. The generated pieces are made of boxes and cylinders.
"""

import sys
from math import cos, radians, sin
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import chores
from furniture_pieces import SEATS, TABLES, Piece, as_type, round_table, table

HOUSE = Path(__file__).resolve().parents[2] / "shared" / "worlds" / "small_house"
BODIES = "default", "woman_p5", "man_p95", "woman_p50", "man_p50"
AT_TABLES = "chair", "carver", "stool"
SHARED_SEATS = "bench", "sofa", "corner_sofa", "bed"
DINING_CHAIRS = [f"ChairA_01_00{number}" for number in range(1, 5)]
OTHER_SEATS = [
    "ChairA_01_005",
    "ChairD_01_001",
    "ChairD_01_002",
    "ChairD_01_003",
    "SofaC_01_001",
    "Bed_01_001",
]
TASKS = [
    *(f"sit_{name}" for name in SEATS),
    *(f"dine_{name}" for name in AT_TABLES),
    *(f"share_{name}" for name in SHARED_SEATS),
    "squeeze_sofa",
    *(f"put_{name}" for name in TABLES),
    *(f"supper_{id}" for id in DINING_CHAIRS if HOUSE.exists()),
    *(f"rest_{id}" for id in OTHER_SEATS if HOUSE.exists()),
]
_MESHES = TemporaryDirectory()

Scenario = dict[str, Any]


def scenario(task: str, seed: int) -> Scenario:
    kind, _, name = task.partition("_")
    random, body = Random(f"{task} {seed}"), BODIES[seed % len(BODIES)]
    if kind in ("supper", "rest"):
        return _in_house(kind, name, body, random)
    piece, content = (
        (TABLES if kind == "put" else SEATS)[name](random),
        {"format": 1, "types": {}, "objects": {}},
    )
    _add(
        content, "it", piece, "surface" if kind == "put" else "bed" if name == "bed" else "seat", 0.0, random
    )
    scripts = [["sit it", "wait seconds=1", "stand_up it"]]
    if kind == "dine":
        top = random.choice((table, round_table))(random)
        _add(
            content, "table", top, "surface", piece.front + top.front + random.uniform(-0.1, 0.1), random, 180
        )
    elif kind == "squeeze":
        gap, size = random.uniform(0.42, 0.55), [0.55, random.uniform(0.9, 1.3), random.uniform(0.35, 0.48)]
        content["objects"]["low"] = {
            "type": "table",
            "size": size,
            "at": [piece.front + gap + size[0] / 2, 0],
        }
        content["objects"]["cup"] = {"type": "cup", "rests_on": "low", "at": [piece.front + gap + 0.1, 0]}
        scripts = [
            ["sit it", "pick_up cup", "sit it", "wait seconds=1", "put_down cup onto=low", "walk to=3,0"]
        ]
    elif kind == "share":
        scripts = [["sit it"]] * min(piece.places, 3)
    elif kind == "put":
        content["objects"] |= {
            "desk": {"type": "table", "at": [3.5, -2]},
            "cup": {"type": "cup", "rests_on": "desk"},
        }
        content["objects"]["mug"] = {"type": "cup", "rests_on": "it"}
        scripts = [["pick_up cup", "put_down cup onto=it", "pick_up mug"]]
    content["humans"] = {
        f"person{number}": {
            "body": body,
            "at": [random.uniform(2.8, 3.4), 0.9 * number - 0.5],
            "script": script,
        }
        for number, script in enumerate(scripts)
    }
    return content


def _add(
    content: Scenario, id: str, piece: Piece, trait: str, x: float, random: Random, facing: float = 0.0
) -> None:
    turn = random.choice((0.0, 90.0, 180.0, -90.0, random.uniform(-180, 180)))
    mesh = Path(_MESHES.name, f"{random.getrandbits(48)}.stl") if random.random() < 0.5 else None
    content["types"][f"{id}_type"] = as_type(piece, [trait], turn, mesh)
    content["objects"][id] = {"type": f"{id}_type", "at": [x, 0], "heading": facing - turn}


def _in_house(kind: str, seat: str, body: str, random: Random) -> Scenario:
    objects: Scenario = {seat: {"traits": ["bed" if seat.startswith("Bed") else "seat"]}}
    script = [f"sit {seat}", "wait seconds=1", f"stand_up {seat}"]
    if kind == "supper":
        objects |= {id: {"traits": ["surface"]} for id in ("KitchenCabinet_01_001", "KitchenTable_01_001")}
        objects["SofaC_01_001"] = {"traits": ["seat"]}
        objects["cup"] = {
            "type": "cup",
            "rests_on": "KitchenCabinet_01_001",
            "at": [8.9, random.uniform(-2.7, -2.4)],
        }
        script = ["pick_up cup", f"sit {seat}", "put_down cup onto=KitchenTable_01_001", "sit SofaC_01_001"]
    elif seat == "ChairA_01_005":
        objects["ReadingDesk_01_001"] = {"traits": ["surface"]}
    bearing = random.uniform(-180, 180)
    start = [5.0 + 0.4 * cos(radians(bearing)), -2.0 + 0.4 * sin(radians(bearing))]
    return {
        "format": 1,
        "world": {"file": str(HOUSE / "worlds" / "small_house.world"), "models": [str(HOUSE / "models")]},
        "objects": objects,
        "humans": {"ann": {"body": body, "at": start, "heading": bearing, "script": script}},
    }


if __name__ == "__main__":
    chores.main([*sys.argv[1:], "--layouts", __file__])
