"""Penetration, put in on purpose."""

import pytest
from pytest import approx
from staged import BLOCK, body, carrying, caught, figure, glitch, load, placed, play, posed

import ahmss
from ahmss_core.spatial import Place, Pose

WALL_FACE = 1.95


def test_a_body_in_a_wall(world):
    toe = body(world).offsets["left_foot"][0] + body(world).landmarks["left_toe"].offset[0]
    found = figure(glitch(world, posed(world, (WALL_FACE - toe + 0.03, 0, 0)), 33), "body_into_object")
    assert (found.passed, found.frame, found.human, found.value) == (False, 33, "ann", approx(3))
    assert found.detail.endswith("_toes into wall.wall")


def test_a_depth_of_zero_is_measured_where_solids_could_meet(world):
    report = ahmss.check(play(lambda n: world, frames=2))
    for name in ("body_into_object", "body_into_person", "start_thing_into_thing"):
        assert (report[name].measured, report[name].value) == (True, approx(0))
    assert not report["thing_into_anything"].measured  # nothing moves


def test_fingers_count(world):
    reaching = posed(world, left_shoulder=(0, -90, 0))
    tip = play(lambda n: reaching).joints("ann").point(*body(world).landmarks["left_middle_tip"])[0, 0]
    recording = glitch(reaching, posed(reaching, (WALL_FACE - tip + 0.03, 0, 0)), 8)
    assert caught(recording, "body_into_object") == (8, "left_middle3 into wall.wall")


def test_a_body_in_the_floor(world):
    found = figure(glitch(world, posed(world, (0, 0, -0.04)), 2), "body_into_floor")
    assert (found.passed, found.frame, found.value) == (False, 2, approx(4))


@pytest.mark.parametrize(
    ("angles", "limb"), [({"left_hip": (-14, 0, 0)}, "right_"), ({"left_shoulder": (-12, 0, 0)}, "left_")]
)
def test_a_body_in_itself(world, angles, limb):
    frame, detail = caught(glitch(world, posed(world, **angles), 44), "body_into_itself")
    assert frame == 44 and "left_" in detail and limb in detail


def test_a_bent_knee_is_no_penetration(world):
    assert figure(play(lambda n: posed(world, left_knee=(0, 110, 0))), "body_into_itself").passed


def test_a_body_in_another_person(world):
    chest = next(capsule for capsule in body(world).capsules if capsule.name == "chest")
    found = figure(glitch(world, posed(world, (0.15, 3, 0)), 50), "body_into_person")
    assert (found.passed, found.frame, found.value) == (False, 50, approx(100 * (2 * chest.radius - 0.15)))


def test_a_carried_thing_in_a_wall(world):
    held = carrying(world)
    recording = glitch(held, placed(held, "cup", Pose((WALL_FACE, 0, 1))), 21)
    found = figure(recording, "thing_into_anything")
    assert (found.passed, found.frame, found.human, found.value) == (False, 21, "ann", approx(3.4, abs=0.05))
    assert found.detail.startswith("cup.") and found.detail.endswith("into wall.wall")


@pytest.mark.parametrize(
    ("at", "into"), [((0, 0, 1.25), "chest"), ((0, 3, 1.25), "chest"), ((1, 0, -0.03), "floor")]
)
def test_a_carried_thing_in_a_person_or_the_floor(world, at, into):
    held = carrying(world)
    frame, detail = caught(glitch(held, placed(held, "cup", Pose(at)), 6), "thing_into_anything")
    assert frame == 6 and detail.startswith("cup.") and detail.endswith(into)


def test_a_door_swung_into_furniture(world):
    blocked = placed(world, "table", Place(-2.4, -0.8, 0).pose())
    frame, detail = caught(play(lambda n: blocked.with_values({"door.open": n >= 25})), "thing_into_anything")
    assert (frame, detail.partition(" into ")[0]) == (25, "door.panel")


def test_furniture_that_was_built_overlapping_is_no_fault_of_the_motion(world):
    assert ahmss.check(play(lambda n: placed(world, "chair", Place(2, 0, 0).pose()))).passed


def test_only_solid_shapes_count_and_at_their_present_size(tmp_path):
    (tmp_path / "block.yaml").write_text(BLOCK)
    world = load(
        tmp_path, "{format: 1, humans: {ann: {at: [5, 0]}}, objects: {block: {type: block, at: [0, 0]}}}"
    )
    low = posed(world, (-5, 0, 1)).with_values({"block.out": 0.5})
    found = figure(glitch(low, low.with_values({"block.out": 0.515}), 14), "body_into_object")
    assert (found.frame, found.value) == (14, approx(3))
    assert figure(play(lambda n: low), "body_into_object").passed
