"""People turn their shoulders and sidle through narrow places, as part of any walk."""

from pathlib import Path

import chore_layouts
import chores
import numpy as np
import pytest
from playing import WHO, faults, play, table, wall
from scenes import finish, scene

import ahmss
from ahmss_core.skeleton import HEADING

BODIES = ["woman_p5", "man_p95"]


def gap(width, height, length=1.0, reach=6.0):
    """Two blocks with a way between them, along the x axis at x = 2."""
    return {
        name: {"type": "wall", "from": [2, side * (width + length) / 2], "to": [2, side * reach]}
        | {"thickness": length, "height": height}
        for name, side in (("north", 1), ("south", -1))
    }


def in_the_gap(run):
    return np.abs(run.postures(WHO)[:, 0] - 2) < 0.3


def shoulders_across(run):
    """The share of the shoulders' width that lies across the gap, in each frame there."""
    joints = run.joints(WHO)
    line = (joints.point("left_shoulder") - joints.point("right_shoulder"))[in_the_gap(run)]
    return np.abs(line[:, 1]) / np.linalg.norm(line, axis=1)


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize(("width", "height"), [(0.35, 0.42), (0.45, 2.0)])
def test_the_narrowest_gaps_are_passed(tmp_path, body, width, height):
    run = play(tmp_path, ["walk to=4,0.7"], gap(width, height), rate=30, body=body)
    assert faults(run) == []
    assert np.abs(run.postures(WHO)[in_the_gap(run), 1]).max() < 0.1


def test_a_low_gap_binds_only_the_legs(tmp_path):
    low, high = (
        play(tmp_path, ["walk to=4,0"], gap(0.48, each), rate=30, body="man_p95") for each in (0.42, 2)
    )
    assert faults(low) == faults(high) == []
    assert shoulders_across(low).min() > 0.95
    assert shoulders_across(high).max() < 0.75


@pytest.mark.parametrize(("reach", "through"), [(0.8, False), (6.0, True)])
def test_a_wide_way_is_taken_unless_it_is_much_longer(tmp_path, reach, through):
    run = play(tmp_path, ["walk to=4,0"], gap(0.45, 2, reach=reach), rate=30)
    assert faults(run) == []
    assert (np.abs(run.postures(WHO)[:, 1]).max() < 0.2) == through


@pytest.mark.parametrize("body", BODIES)
def test_a_full_cup_is_fetched_through_a_gap(tmp_path, body):
    things = {"desk": table([4.5, 0]), "cup": {"type": "cup", "rests_on": "desk", "state": {"level": 1}}}
    run = play(tmp_path, ["pick_up cup", "walk to=0,0"], gap(0.45, 2) | things, rate=30, body=body)
    assert faults(run) == []


@pytest.mark.parametrize("body", BODIES)
def test_a_place_between_a_seat_and_a_low_table_is_entered_and_left(tmp_path, body):
    things = {
        "seat": {"type": "chair", "at": [-2, 0]},
        "back": wall([-2.4, -2], [-2.4, 2]),
        "low": table([-1.13, 0], (0.6, 1.1, 0.42)),
    }
    run = play(tmp_path, ["walk to=-1.61,0 heading=0", "walk to=0,1"], things, rate=30, body=body)
    assert faults(run) == []
    there = run.postures(WHO)[np.searchsorted(run.times, run.actions[0].end)]
    assert (*there[:2], np.sin(there[HEADING])) == pytest.approx((-1.61, 0, 0), abs=0.08)


def test_a_walk_that_is_cancelled_in_a_gap_stops_beyond_it(tmp_path):
    engine = ahmss.start(scene(tmp_path, gap(0.45, 2), **{WHO: {"at": [0, 0], "script": ["walk to=9,0"]}}))
    while engine.tick().people[WHO].place.x < 1.7:
        pass
    engine.cancel(WHO)
    assert 2.7 < finish(engine)[-1].people[WHO].place.x < 5


def test_an_arm_keeps_to_one_evasion_where_changing_would_take_it_through_a_table():
    assert chores.play(Path(chore_layouts.__file__), ("chair_left_askew", 26)).miss == ""
