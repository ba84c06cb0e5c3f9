"""Starting scenes that cannot be. They are staged by hand, as loading would refuse them."""

import pytest
from pytest import approx
from staged import load, placed, play, posed

import ahmss
from ahmss_core.spatial import Place, Pose, add

EMPTY_ROOM = """
format: 1
objects:
  wall: {type: wall, from: [2, -2], to: [2, 2]}
  corner: {type: wall, from: [2, 2], to: [-2, 2]}
  table: {type: table, at: [0, 0]}
  cup: {type: cup, rests_on: table, at: [0, 0]}
  mug: {type: cup, rests_on: table, at: [0, 0.3]}
  crate: {type: crate, at: [-3, 0]}
  sink: {type: sink, at: [0, -3]}
  tap: {type: tap, rests_on: sink}
  cart: {type: cart, at: [-3, -3]}
  button: {type: button, attached_to: wall, offset: [0.05, 0, 1.3]}
"""


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    return load(tmp_path_factory.mktemp("start"), EMPTY_ROOM)


def nudged(world, thing, by):
    """It keeps what it rests on."""
    state = world.things[thing]
    return world.with_pose(thing, Pose(add(state.pose.position, by), state.pose.rotation))


def broken(world):
    report = ahmss.check(play(lambda n: world, frames=1))
    return {each.name: (each.value, each.detail) for each in report.broken}


def test_walls_that_meet_and_a_mounted_button_pass(room):
    assert broken(room) == {}


def test_a_scenario_with_no_people_is_measured(tmp_path):
    (tmp_path / "room.yaml").write_text(EMPTY_ROOM)
    report = ahmss.check(tmp_path / "room.yaml")
    assert [each.name for each in report.figures if each.measured] == [
        "start_thing_into_thing",
        "start_thing_into_floor",
        "start_thing_on_air",
    ]


@pytest.mark.parametrize("apart", [0.0, 0.02, 0.05])
def test_two_thin_cups_overlap_by_the_move_that_parts_them(room, apart):
    depth, detail = broken(nudged(room, "mug", (0, apart - 0.3, 0)))["start_thing_into_thing"]
    assert (depth, detail) == (approx(6.8 - 100 * apart, abs=0.2), "cup into mug")


def test_cups_that_touch_pass(room):
    assert broken(nudged(room, "mug", (0, 0.068 - 0.3, 0))) == {}


def test_a_cup_sunk_in_what_it_rests_on(room):
    assert broken(nudged(room, "cup", (0, 0, -0.015))) == {
        "start_thing_into_thing": (approx(1.5, abs=0.1), "cup into table")
    }


@pytest.mark.parametrize("thing", ["crate", "cart"])
def test_what_can_be_moved_may_not_start_in_a_wall(room, thing):
    found = broken(placed(room, thing, Place(2, -1, 0.3).pose()))
    assert found["start_thing_into_thing"][1] == f"{thing} into wall"


@pytest.mark.parametrize("thing", ["table", "crate"])
def test_a_thing_in_the_floor(room, thing):
    found = broken(nudged(room, thing, (0, 0, -0.1)))
    assert found == {"start_thing_into_floor": (approx(10), f"{thing} into the floor")}


@pytest.mark.parametrize(
    ("thing", "by", "drop", "below"),
    [
        ("crate", (0, 0, 0.2), 20, "floor"),
        ("table", (0, 0, 0.2), 20, "floor"),
        ("tap", (0.2, 0, 0), 16, "sink"),  # over the basin
    ],
)
def test_a_thing_on_air(room, thing, by, drop, below):
    found = broken(nudged(room, thing, by))
    assert found == {"start_thing_on_air": (approx(drop, abs=0.2), f"{thing} above {below}")}


@pytest.mark.parametrize(("by", "gap"), [((0, 0, 0.05), 5), ((0.6, 0, 0), 16.6)])
def test_a_cup_that_is_off_the_table_that_should_bear_it(room, by, gap):
    assert broken(nudged(room, "cup", by))["start_thing_on_air"][0] == approx(gap, abs=0.1)


def test_a_crate_on_a_rug_and_a_cup_hung_on_a_wall_pass(tmp_path):
    (tmp_path / "rug.yaml").write_text("{format: 1, shapes: {pile: {box: [2, 2, 0.02], at: [0, 0, 0.01]}}}")
    more = """
  rug: {type: rug, at: [-3, 0]}
  hung: {type: cup, attached_to: wall, offset: [0.1, 1, 1.3]}
"""
    assert broken(load(tmp_path, EMPTY_ROOM + more)) == {}


def test_people_who_start_in_each_other_or_in_a_thing(world):
    assert "body_into_person" in broken(posed(world, (0.1, 3, 0)))
    assert "body_into_object" in broken(posed(world, (0, -3, 0)))


def test_only_the_first_frame_is_the_start(room):
    later = nudged(room, "crate", (0, 0, 0.2))
    assert ahmss.check(play(lambda n: later if n else room, frames=3))["start_thing_on_air"].passed
