"""`pass_through`, with the shipped examples."""

import numpy as np
import pytest
from coordination import case_of, judge
from coordination import play as play_case
from make_examples import DOOR_ANGLES, DOOR_WIDTHS, SPEED
from playing import WHO, during, faults, pelvis_speed, play, table, wall
from scenes import finish, scene

import ahmss


def doorway(**door):
    return {"wall": wall([0, -4], [0, 4]), "door": {"type": "door", "at": [0, 0]} | door}


def gap(width):
    return {"gap": {"type": "gap", "at": [0, 0], "width": width}}


def phases(run):
    return [each.name for each in run.actions[-1].phases]


def shoulder_turn(run):
    """Degrees from square to the x axis."""
    joints = run.joints(WHO)
    x, y, _ = (joints.point("left_shoulder") - joints.point("right_shoulder")).T
    return np.degrees(np.arctan2(np.abs(x), np.abs(y)))


@pytest.mark.parametrize("seed", range(3))
def test_a_door_unlike_the_examples_is_passed_without_stopping(seed):
    case = case_of(seed)
    assert not {case.angle, case.width, case.speed} & {*DOOR_ANGLES, *DOOR_WIDTHS, SPEED}
    run = play_case(case)
    outcome = judge(run)
    assert outcome.misses == []
    assert 0.25 < outcome.slowest < 0.7 * case.speed
    assert run.actions[0].hand == case.hinge
    assert run.values("door", "open")[-1] == pytest.approx(1, abs=0.01)


def test_the_benchmark_counts_a_pass_that_opens_the_door_first_as_a_miss(tmp_path):
    run = play(tmp_path, ["pass_through door"], doorway(), rate=30, at=[2, 0.5], heading=180)
    assert faults(run) == []
    assert phases(run) == ["walk", "reach", "grasp", "swing", "release", "pass"]
    assert run.postures(WHO)[-1, 0] < -0.5
    assert judge(run).misses == ["opened the door first"]


def test_someone_who_has_opened_it_first_goes_on_and_not_back(tmp_path):
    objects = doorway() | {"cup": {"type": "cup", "state": {"level": 1}}}
    run = play(tmp_path, ["pass_through door"], objects, rate=30, at=[-2, 0], holding="cup")
    assert faults(run) == []
    assert run.postures(WHO)[-1, 0] > 1


def test_the_hand_may_be_chosen(tmp_path):
    run = play(tmp_path, ["pass_through door hand=left"], doorway(hinge="right"), at=[-3, 0])
    assert faults(run) == []
    assert (run.actions[0].hand, phases(run)[0]) == ("left", "pass")


@pytest.mark.parametrize("side", [-1, 1])
def test_an_open_door_is_not_touched(tmp_path, side):
    run = play(tmp_path, ["pass_through door"], doorway(state={"open": 0.9}), rate=30, at=[2 * side, 0.4])
    assert faults(run) == []
    assert phases(run) == ["pass"]
    assert set(run.values("door", "open")) == {0.9}
    assert run.postures(WHO)[-1, 0] * side < -0.5


def test_the_walk_stops_short_of_what_stands_beyond(tmp_path):
    run = play(tmp_path, ["pass_through door"], doorway() | {"table": table([2, 0])}, rate=30, at=[-2, 0])
    assert faults(run) == []
    assert 0.8 < run.postures(WHO)[-1, 0] < 1.4


def test_a_failure_after_the_door_was_opened_lets_the_arm_come_back(tmp_path):
    objects = doorway() | {"table": table([2.6, 0])}
    run = play(tmp_path, ["pass_through door to=2.6,0"], objects, at=[-1, 0])
    assert (phases(run)[-1], run.actions[0].code) == ("release", "no_room")
    assert ahmss.check(run).broken == []


def test_another_reach_on_the_way_is_refused(tmp_path):
    objects = doorway() | {"table": table([-2, 1.5]), "cup": {"type": "cup", "rests_on": "table"}}
    run = play(tmp_path, ["pass_through door while pick_up cup"], objects, rate=10, at=[-3, 0])
    assert run.actions[0].reason.startswith("cup cannot be reached on the way through door")


def test_the_narrower_the_gap_the_more_the_shoulders_turn_and_the_walk_slows(tmp_path):
    turns, speeds = [], []
    for width in (0.44, 0.57, 0.7, 1.1):  # none of them an example's
        run = play(tmp_path, ["pass_through gap to=3,0"], gap(width), rate=30, at=[-3, 0])
        assert faults(run) == []
        inside = np.abs(run.postures(WHO)[:, 0]) < 0.3
        turns.append(shoulder_turn(run)[inside].mean())
        speeds.append(pelvis_speed(run)[inside].mean())
        assert shoulder_turn(run)[-1] < 5
    assert turns == sorted(turns, reverse=True) and speeds == sorted(speeds)
    assert turns[0] > 55 and turns[-1] < 8
    assert pelvis_speed(run)[during(run, "pass_through")].max() > 1.2


@pytest.mark.parametrize(
    ("objects", "when", "low", "high"),
    [
        (doorway(), 0.8, -3, -0.6),
        (doorway(), 2.0, 0.5, 3),
        (doorway(), 6.5, 1, 4.5),
        (gap(0.45), 3.0, 0.6, 3),
    ],
    ids=["far from the door", "about to take the handle", "past the door", "in the gap"],
)
def test_a_cancelled_pass_stops_where_there_is_room(tmp_path, objects, when, low, high):
    person = {"at": [-3, 0], "script": [f"pass_through {[*objects][-1]} to=6,0"]}
    engine = ahmss.start(scene(tmp_path, objects, ann=person), rate=30)
    frames = [engine.world, *(engine.tick() for _ in range(round(30 * when)))]
    engine.cancel(WHO)
    run = ahmss.Run(30, frames + finish(engine)[1:], engine.records)
    assert run.actions[0].status == "cancelled"
    assert low < run.postures(WHO)[-1, 0] < high
    assert ahmss.check(run).broken == []
