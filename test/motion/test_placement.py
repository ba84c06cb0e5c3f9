from math import dist

import pytest
from playing import faults, play, table
from scenes import refusal, scene

TRAY = {
    "shapes": {"body": {"box": [0.22, 0.22, 0.02], "at": [0, 0, 0.01]}},
    "surfaces": {"top": {"at": [0, 0, 0.02], "size": [0.22, 0.22]}},
}
CORNERS = [(x, y) for x in (-0.055, 0.055) for y in (-0.055, 0.055)]
TABLE = {"table": table([0.7, 0])}


def with_tray(folder, **more):
    (folder / "tray.yaml").write_text(str({"format": 1} | TRAY))
    return TABLE | {"tray": {"type": "tray.yaml", "rests_on": "table", "at": [0.45, 0]}} | more


def cup(*at, on="table"):
    return {"type": "cup", "rests_on": on, "at": at} if at else {"type": "cup"}


@pytest.mark.parametrize(
    ("kind", "onto", "spot"), [("cup", "table", (0.5, 0.4)), ("wrench", "table", (0.9, -0.3))]
)
def test_a_thing_is_put_where_it_is_asked_for(tmp_path, kind, onto, spot):
    line = "put_down it onto={} at={},{}".format(onto, *spot)
    run = play(tmp_path, [line], TABLE | {"it": {"type": kind}}, rate=20, holding="it")
    assert faults(run) == []
    assert dist(run.frames[-1].pose("it").position[:2], spot) < 0.01


@pytest.mark.parametrize(
    ("spot", "cause"),
    [("0.5,0.03", "other is in the way"), ("0.1,0", "0.20 m off table"), ("0.302,0", "bear it")],
)
def test_a_spot_that_is_taken_or_off_the_surface_is_refused(tmp_path, spot, cause):
    objects = TABLE | {"it": cup(), "other": cup(0.5, 0)}
    (record,) = play(tmp_path, [f"put_down it onto=table at={spot}"], objects, rate=5, holding="it").actions
    assert record.status == "failed" and cause in record.reason


def test_a_spot_is_two_numbers(tmp_path):
    path = scene(
        tmp_path,
        TABLE | {"it": cup(0.5, 0)},
        ann={"at": [0, 0], "script": ["put_down it onto=table at=table"]},
    )
    assert "'at' is X,Y" in refusal(path).problem


def test_a_small_tray_takes_several_cups(tmp_path):
    objects = with_tray(tmp_path, a=cup(), b=cup(0.42, 0.3), c=cup(0.42, -0.3))
    script = [
        "put_down a onto=tray",
        "pick_up b",
        "put_down b onto=tray",
        "pick_up c",
        "put_down c onto=tray",
    ]
    run = play(tmp_path, script, objects, rate=20, holding="a")
    assert faults(run) == []
    assert {run.frames[-1].things[id].parent for id in "abc"} == {"tray"}


def test_a_full_tray_names_what_to_take_off_and_is_passed_over_to_free_a_hand(tmp_path):
    full = {f"c{n}": cup(0.45 + x, y, on="tray") for n, (x, y) in enumerate(CORNERS)}
    objects = with_tray(tmp_path, it=cup(), box={"type": "crate", "at": [-1, 0]}, **full)
    script = [{"do": "put_down it onto=tray", "on_fail": "skip"}, "pick_up box"]
    run = play(tmp_path, script, objects, rate=5, holding="it")
    assert "Take c0 or c1 or c2 off it" in run.actions[0].reason
    assert run.actions[1].status == "done" and run.frames[-1].things["it"].parent == "table"
    del objects["c0"]
    assert play(tmp_path, script[:1], objects, rate=5, holding="it").actions[0].status == "done"


def test_a_thing_is_not_put_on_itself(tmp_path):
    run = play(tmp_path, ["put_down box onto=box"], {"box": {"type": "crate"}}, 10, holding="box")
    assert run.actions[0].reason.startswith("box cannot be put on itself")
