import numpy as np
import pytest
from company import doorway, end_of, faults, going, least_distance, person, play, record, wall
from crowds import circle, narrow_gap, one_door
from scenes import scene

import ahmss

OPEN = {"state": {"open": 1}}


@pytest.mark.parametrize("crowd", [circle, narrow_gap, one_door])
def test_everyone_in_a_crowd_arrives_within_the_limits(tmp_path, crowd):
    objects, ways = crowd()
    humans = {f"p{number}": going(start, goal) for number, (start, goal) in enumerate(ways)}
    run = play(tmp_path, objects, **humans)
    assert faults(run) == []
    for id, (_, goal) in zip(humans, ways, strict=True):
        assert end_of(run, id) == pytest.approx(goal, abs=0.08)


def test_two_who_meet_in_the_open_pass_without_stopping(tmp_path):
    run = play(tmp_path, ann=going((-4, 0), (4, 0)), bob=going((4, 0), (-4, 0), heading=180))
    assert faults(run) == []
    assert least_distance(run, "ann", "bob") > 0.65
    assert max(each.end for each in run.actions) < 8


def test_two_who_face_each_other_in_a_corridor_do_not_deadlock(tmp_path):
    sides = {"north": wall([-2.5, 0.55], [2.5, 0.55]), "south": wall([-2.5, -0.55], [2.5, -0.55])}
    ends = {"left": wall([0, 0.6], [0, 40]), "right": wall([0, -0.6], [0, -40])}
    run = play(tmp_path, sides | ends, ann=going((-1, 0), (1.5, 0)), bob=going((1, 0), (-4, 0), heading=180))
    assert faults(run) == []
    assert end_of(run, "bob") == pytest.approx((-4, 0), abs=0.08)


def test_someone_in_the_doorway_steps_aside_and_comes_back(tmp_path):
    run = play(tmp_path, doorway(**OPEN), ann=going((-3, 0), (3, 1)), bob=person(0, 0.1))
    assert faults(run) == []
    assert [each.human for each in run.actions] == ["ann"]
    assert [each.name for each in run.actions[0].phases] == ["yield", "walk"]
    assert np.abs(run.postures("bob")[:, 0]).max() > 0.5
    assert end_of(run, "bob") == pytest.approx((0, 0.1), abs=0.08)


def test_someone_behind_a_door_is_not_hit_by_it(tmp_path):
    run = play(tmp_path, doorway(), ann=person(-2, 0, "open door"), bob=person(0.6, 0))
    assert faults(run) == []


def test_a_door_is_opened_once_and_not_shut_on_someone(tmp_path):
    ann, bob = (
        person(-2, 0, "open door", "walk to=2,1", "close door"),
        person(-4, 2, "open door", "walk to=3,-1"),
    )
    run = play(tmp_path, doorway(), ann=ann, bob=bob)
    assert faults(run) == []
    assert [each.name for each in record(run, "bob", "open").phases] == ["yield"]
    assert end_of(run, "bob")[0] > 2


def test_a_walk_waits_for_the_door_that_another_is_about_to_open(tmp_path):
    room = {"a": wall([0, 2], [-4, 2]), "b": wall([-4, 2], [-4, -2]), "c": wall([-4, -2], [0, -2])}
    run = play(
        tmp_path, doorway() | room, bob=going((-3, 1), (3, -1)), ann=person(-2, 0, "open door", "walk to=3,1")
    )
    assert faults(run) == []


def test_someone_who_sits_in_the_way_is_named(tmp_path):
    objects = {"chair": {"type": "chair", "at": [0, 0]}}
    run = play(tmp_path, objects, rate=10, ann=going((3, 0), (0.55, 0)), bob={"seated_on": "chair"})
    assert run.actions[0].reason == "bob is sitting in the way. Have them stand up first"


@pytest.mark.parametrize(("thing", "command"), [("chair", "sit chair"), ("cup", "pick_up cup")])
def test_the_first_to_set_out_for_a_thing_has_it_and_the_other_is_told(tmp_path, thing, command):
    objects = {
        "chair": {"type": "chair", "at": [0, 3]},
        "table": {"type": "table", "at": [0, 0]},
        "cup": {"type": "cup", "rests_on": "table"},
    }
    run = play(
        tmp_path, objects, rate=10, ann=person(4, 1, command), bob=person(2, 2, "wait seconds=0.5", command)
    )
    assert [each.status for each in run.actions] == ["done", "done", "failed"]
    assert run.actions[2].reason.startswith(f"ann has claimed {thing}")
    assert end_of(run, "bob") == pytest.approx((2, 2), abs=0.08)


def test_the_rate_only_samples_what_people_do(tmp_path):
    humans = {"ann": going((-3, 0), (3, 0)), "bob": going((0, -3), (0, 3), heading=90)}
    slow, fast = (ahmss.run(scene(tmp_path, **humans), rate=rate) for rate in (10, 30))
    assert [each.end for each in slow.actions] == pytest.approx([each.end for each in fast.actions])


def test_a_wait_for_someone_who_does_not_move_ends_after_a_minute(tmp_path):
    objects = doorway(state={"open": 1}) | {"chair": {"type": "chair", "at": [-1.3, 0]}}
    bob = {"seated_on": "chair", "script": ["wait seconds=80"]}
    run = play(tmp_path, objects, rate=1, ann=person(3, 0, "walk to=-0.75,0"), bob=bob)
    walk = record(run, "ann", "walk")
    assert "bob has been in the way for 60 s" in walk.reason and 60 < walk.end < 65


def test_someone_who_waits_behind_a_chair_that_is_drawn_out_steps_aside_and_comes_back(tmp_path):
    chairs = [(0.483, 0.0), (0.697, 0.647), (-0.657, 0.0), (0.7, -0.647), (-0.583, 0.647)]
    starts = [(2.158, 0.0), (2.055, 1.2), (-2.857, 0.0), (2.117, -1.2), (-2.281, 1.2)]
    bodies = ["woman_p5", "woman_p5", "man_p50", "man_p50", "woman_p50"]
    things = {
        f"c{n}": {"type": "chair", "at": at, "heading": 180 * (at[0] > 0)} for n, at in enumerate(chairs)
    }
    things["table"] = {"type": "table", "at": [0, 0], "size": [0.95, 2, 0.74]}
    people = {f"p{n}": person(*at, f"sit c{n}", body=bodies[n]) for n, at in enumerate(starts)}
    run = play(tmp_path, things, 15, **people)
    assert [each.support for each in run.frames[-1].people.values()] == [f"c{n}" for n in range(5)]
    assert [each for each in faults(run) if "body_into_object" in each] == []
