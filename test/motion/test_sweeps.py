"""Doors and drawers do not go through other things."""

import pytest
from scenes import scene

import ahmss
from ahmss_core.geometry.sweeps import first_hit

DOOR = {"wall": {"type": "wall", "from": [0, -3], "to": [0, 3]}, "door": {"type": "door", "at": [0, 0]}}
CORNER = DOOR | {"side": {"type": "wall", "from": [0, -0.52], "to": [3, -0.52]}}
CHAIR = DOOR | {"chair": {"type": "chair", "at": [0.5, -0.35]}}
TALL = {
    "drawer": {"type": "drawer", "at": [1, 0], "heading": 180, "state": {"open": 1}},
    "cup": {"type": "cup", "rests_on": "drawer.inside"},
}


def played(folder, objects, *script):
    return ahmss.run(scene(folder, objects, ann={"at": [-2.5, 0.3], "script": script}), rate=30)


@pytest.mark.parametrize(
    ("objects", "line", "cause"),
    [
        (CHAIR, "open door", "door would hit chair"),
        (CHAIR, "pass_through door", "Move chair first"),
        (DOOR | {"cup": {"type": "cup", "at": [0.5, -0.2]}}, "open door", "door would hit cup"),
        (TALL, "close drawer", "Take cup away first"),
    ],
)
def test_a_blocked_part_fails_before_anyone_moves(tmp_path, objects, line, cause):
    run = played(tmp_path, objects, line)
    (record,) = run.actions
    assert (record.status, record.code, record.end) == ("failed", "no_room", 0) and cause in record.reason


@pytest.mark.parametrize("line", ["open door", "pass_through door to=2,1"])
def test_a_door_in_a_corner_opens_until_its_handle_nears_the_wall(tmp_path, line):
    run = played(tmp_path, CORNER, line)
    assert run.succeeded and 0.85 < run.frames[-1].value("door.open") < 0.96
    assert ahmss.check(run).broken == []


@pytest.mark.parametrize("heading", [0, 37, 200])
def test_the_way_that_is_free_is_the_same_in_a_turned_room(tmp_path, heading):
    objects = {
        "door": {"type": "door", "at": [3, 1], "heading": heading},
        "pole": {"type": "lever", "attached_to": "door", "offset": [0.6, 0, 1.5]},
    }
    world = ahmss.load(scene(tmp_path, objects)).world
    hit = first_hit(world, {"door.open": 1.0})
    assert hit.obstacle == "pole" and hit.free == pytest.approx(0.47, abs=0.04)
    assert first_hit(world, {"door.open": hit.free}) is None
