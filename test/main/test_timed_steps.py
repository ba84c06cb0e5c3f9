"""A step with `at` interrupts a script at that time, and the script then goes on."""

import numpy as np
import pytest
from scenes import scene

import ahmss


def ann_doing(folder, *script, **others):
    return scene(folder, ann={"at": [0, 0], "script": script}, **others)


def course(run, human="ann"):
    return [(each.command, each.status) for each in run.actions if each.human == human]


def test_a_walk_is_broken_off_and_taken_up_again_at_any_rate_while_another_waits_for_it(tmp_path):
    timed = [{"at": 1.25, "do": f"wait seconds={seconds}"} for seconds in (0.2, 0.3)]
    bob = {"at": [0, 3], "script": ["wait for=ann.1"]}
    path = ann_doing(tmp_path, "walk to=4,0", "wait seconds=0.1", *timed, bob=bob)
    run, finer = (ahmss.run(path, rate=rate) for rate in (5, 10))
    assert course(run) == [
        ("walk to=4,0", "cancelled"),
        ("wait seconds=0.2", "done"),
        ("wait seconds=0.3", "done"),
        ("walk to=4,0", "done"),
        ("wait seconds=0.1", "done"),
    ]
    broken, first, _, again, _ = (each for each in run.actions if each.human == "ann")
    assert broken.reason == "it was interrupted by wait seconds=0.2"
    assert broken.phases[-1].name == "stopping"
    assert (broken.phases[-1].start, broken.end) == pytest.approx((1.25, first.start))
    (waited,) = (each for each in run.actions if each.human == "bob")
    assert waited.status == "done" and waited.end >= again.end
    assert run.frames[-1].people["ann"].place[:2] == pytest.approx((4, 0), abs=0.05)
    assert np.allclose(run.postures("ann")[:25], finer.postures("ann")[:50:2], atol=1e-6)


def test_it_comes_in_an_endless_loop_and_a_later_one_interrupts_it_in_turn(tmp_path):
    loop = {"repeat": "forever", "steps": ["wait seconds=5"]}
    timed = {"at": 1.5, "do": "wait seconds=0.2"}, {"at": 1, "do": "wait seconds=1"}
    engine = ahmss.start(ann_doing(tmp_path, loop, *timed), rate=2)
    while engine.tick().time < 3:
        pass
    assert [each.command[-3:] for each in engine.records] == ["s=5", "s=1", "0.2", "s=1", "s=5"]
    assert [each.start for each in engine.records] == pytest.approx([0, 1, 1.5, 1.7, 2.7])


def test_a_line_that_is_nearly_over_is_not_done_again(tmp_path):
    run = ahmss.run(ann_doing(tmp_path, "wait seconds=1", {"at": 0.9, "do": "wait seconds=0.1"}), rate=2)
    assert [(each.start, each.status) for each in run.actions] == [(0, "done"), (1, "done")]


def test_an_interrupted_line_keeps_what_is_left_of_its_delay(tmp_path):
    path = ann_doing(tmp_path, "wait seconds=1 delay=5", {"at": 1, "do": "wait seconds=0.5"})
    assert [each.end for each in ahmss.run(path, rate=1).actions] == pytest.approx([1, 1.5, 6.5])


def test_it_comes_first_at_zero_and_outlasts_a_failure(tmp_path):
    timed = {"at": 0, "do": "wait seconds=0.1"}, {"at": 2, "do": "wait seconds=0.3"}
    run = ahmss.run(ann_doing(tmp_path, "track", "wait seconds=0.2", *timed), rate=2)
    assert [status for _, status in course(run)] == ["done", "failed", "skipped", "done"]
    assert (run.actions[0].start, run.actions[-1].start) == (0, 2)


def test_with_mix_it_joins_the_line_under_way_or_else_follows_it(tmp_path):
    mixed = [{"at": 0.5, "do": command, "mix": "yes"} for command in ("wave to=3,3", "wait for=ann.1")]
    run = ahmss.run(ann_doing(tmp_path, "walk to=3,0", *mixed), rate=5)
    walk, wave, wait = run.actions
    assert {each.status for each in run.actions} == {"done"}
    assert wave.start == pytest.approx(0.5) and wave.start < walk.end <= wait.start


def test_a_cancel_takes_timed_steps_too_and_a_newcomer_counts_from_their_arrival(tmp_path):
    script = [{"at": 1, "do": "wait seconds=0.1"}]
    engine = ahmss.start(ann_doing(tmp_path, *script), rate=2)
    engine.tick()
    engine.cancel("ann")
    engine.add_human("bob", {"at": [0, 3], "script": script})
    while engine.busy:
        engine.tick()
    assert [(each.status, each.start) for each in engine.records] == [("cancelled", 0.5), ("done", 1.5)]


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ({"at": "1:30", "do": "crouch"}, "number of seconds from 0 to 86,400, such as 12.5, not '1:30'"),
        ({"at": -1, "do": "crouch"}, "number of seconds"),
        ({"at": 1e12, "do": "crouch"}, "number of seconds"),
        ({"at": [1, 2], "do": "crouch"}, "number of seconds"),
        ({"at": 1, "do": "crouch", "mix": "maybe"}, "yes or no"),
        ({"do": "crouch", "mix": "yes"}, "'mix' needs 'at'"),
        ({"at": 1, "repeat": 2, "steps": ["crouch"]}, "goes with one command"),
        ({"repeat": 2, "steps": [{"at": 1, "do": "crouch"}]}, "not in a 'repeat'"),
    ],
)
def test_a_mistake_is_named(tmp_path, step, cause):
    with pytest.raises(ahmss.InputError, match=cause):
        ahmss.load(ann_doing(tmp_path, step))
