"""What bars the only way is opened, or else the refusal names it, and its advice works."""

import re
from itertools import pairwise

import pytest
from playing import WHO, faults, play, table, wall

ROOM = {"north": wall([1, 2], [5, 2]), "east": wall([5, 2], [5, -2]), "south": wall([5, -2], [1, -2])}
WEST = {"west": wall([1, -2], [1, 2])}
DOOR = {"door": {"type": "door", "at": [1, 0]}}
CUP = {"desk": table([4, 0]), "cup": {"type": "cup", "rests_on": "desk"}}


def west_with_a_gap(width, height=2.5):
    sides = (("left", 1), ("right", -1))
    return {id: wall([1, side * (width / 2 + 0.05)], [1, side * 2], height=height) for id, side in sides}


def figures(run):
    """The metres that the reason of the first action gives."""
    return [float(each) for each in re.findall(r"(\d\.\d\d) m\b", run.actions[0].reason)]


@pytest.mark.parametrize(("command", "heading"), [("walk to=3,1", 0), ("pick_up cup", 180)])
def test_a_shut_door_that_is_the_only_way_is_opened(tmp_path, command, heading):
    door = {"door": DOOR["door"] | {"heading": heading}}
    run = play(tmp_path, [command], ROOM | WEST | door | CUP, 30, at=[-1, 0])
    assert faults(run) == []
    assert run.frames[-1].value("door.open") > 0.95
    assert [each.name for each in run.actions[0].phases if each.implied].count("swing") >= 1


def test_a_door_that_can_be_walked_round_stays_shut(tmp_path):
    run = play(tmp_path, ["walk to=3,0"], WEST | DOOR, 30)
    assert faults(run) == []
    assert run.frames[-1].value("door.open") == 0


def test_each_door_on_the_way_is_opened_in_turn(tmp_path):
    inner = {"middle": wall([3.3, -2], [3.3, 2]), "inner": {"type": "door", "at": [3.3, 0.9]}}
    assert faults(play(tmp_path, ["walk to=4.4,-1"], ROOM | WEST | DOOR | inner, 30)) == []


def test_a_load_is_set_down_to_open_a_door_and_taken_up_again(tmp_path):
    things = ROOM | WEST | DOOR | {"bench": table([-1.5, 1.5]), "box": {"type": "crate"}}
    run = play(tmp_path, ["walk to=3,0"], things, 30, at=[-1, 0], holding="box")
    assert faults(run) == []
    assert run.frames[-1].people[WHO].hand_carrying("box")


def test_a_load_goes_on_the_floor_if_the_only_table_is_behind_the_door(tmp_path):
    things = ROOM | WEST | DOOR | {"bench": table([4, 0]), "box": {"type": "crate"}}
    run = play(tmp_path, ["put_down box onto=bench"], things, 30, at=[-1, 0], holding="box")
    assert faults(run) == []
    assert run.frames[-1].things["box"].parent == "bench"


@pytest.mark.parametrize(
    ("command", "body", "height"),
    [("walk to=3,1", "man_p95", 2.5), ("walk to=3,1", "man_p95", 0.4), ("pick_up cup", "woman_p5", 2.5)],
)
def test_a_gap_that_is_too_narrow_is_named_with_a_width_that_will_do(tmp_path, command, body, height):
    run = play(tmp_path, [command], ROOM | CUP | west_with_a_gap(0.2, height), 30, body=body)
    width, needed = figures(run)
    assert "the gap between left and right" in run.actions[0].reason
    assert (run.actions[0].code, width) == ("no_route", 0.2)
    assert needed <= (0.35 if height < 0.5 else 0.45)
    assert (
        faults(play(tmp_path, [command], ROOM | CUP | west_with_a_gap(needed, height), 30, body=body)) == []
    )


@pytest.mark.parametrize(
    ("command", "things", "person"),
    [
        ("walk to=3,0", {"box": {"type": "crate"}}, {"holding": "box"}),
        ("push cart to=3.5,0", {"cart": {"type": "cart", "at": [-1, 0]}}, {}),
    ],
)
def test_a_load_or_a_cart_needs_a_wider_gap(tmp_path, command, things, person):
    def through(width):
        return play(tmp_path, [command], ROOM | things | west_with_a_gap(width), 30, at=[-2.5, 0], **person)

    width, needed = figures(through(0.45))
    assert width == 0.45
    assert faults(through(needed)) == []


def test_a_bend_that_a_cart_cannot_take_is_refused_with_a_width_that_will_do(tmp_path):
    def round_a_bend(width):
        out = width / 2 + 0.05
        corners = [[3, -out], [-out, -out], [-out, 5], [out, 5], [out, out], [3, out], [3, -out]]
        things = {f"wall{index}": wall(*ends) for index, ends in enumerate(pairwise(corners))}
        things["cart"] = {"type": "cart", "at": [1.5, 0], "heading": 180}
        return play(tmp_path, ["push cart to=0,4"], things, 30, at=[2.55, 0], heading=180)

    assert faults(round_a_bend(*figures(round_a_bend(0.85)))) == []


def test_walls_with_no_gap_are_named(tmp_path):
    run = play(tmp_path, ["walk to=3,1"], ROOM | WEST | {"far": table([-3, 0])}, 30)
    assert "closed in by north, east, south, west." in run.actions[0].reason
    assert faults(play(tmp_path, ["walk to=3,1"], ROOM | west_with_a_gap(*figures(run)), 30)) == []


@pytest.mark.parametrize("heading", [0, 90, 180])
def test_a_spot_by_a_wall_is_refused_with_a_distance_that_will_do(tmp_path, heading):
    def beside(gap):
        script, things = [f"walk to=2,0 heading={heading}"], {"side": wall([2.05 + gap, -2], [2.05 + gap, 2])}
        return play(tmp_path, script, things, 30, body="man_p95")

    gap, needed = figures(beside(0.1))
    assert gap == 0.1
    assert faults(beside(needed)) == []


def test_a_box_that_was_set_down_to_open_a_cabinet_is_taken_up_again_and_put_in(tmp_path):
    things = {
        "cabinet": {"type": "cabinet", "size": [0.45, 0.8, 1.9], "at": [2, 0], "heading": 180},
        "desk": table([0.5, 1.5], heading=270),
        "box": {
            "type": "crate",
            "rests_on": "desk",
            "size": [0.25, 0.35, 0.2],
            "at": [0.5, 1.3],
            "heading": 270,
        },
    }
    run = play(tmp_path, ["pick_up box", "put_down box onto=cabinet.inside"], things, 30, body="man_p50")
    assert faults(run) == []
    assert run.frames[-1].things["box"].parent == "cabinet"
