"""The check takes a run a chunk at a time, which changes no figure."""

import gc
import weakref
from dataclasses import asdict, replace

import numpy as np
import pytest
from pytest import approx
from staged import BLOCK, did, load, play, posed

import ahmss
from ahmss.quality import Checker

ERRAND = """
format: 1
humans:
  ann:
    at: [-1.5, 0]
    script:
      - open drawer
      - drink cup
      - put_down cup onto=drawer
      - {do: drink cup, on_fail: skip}
      - sit stool
      - wait seconds=0.5
      - stand_up
objects:
  drawer: {type: drawer, at: [0, 0], heading: 180}
  cup: {type: cup, rests_on: drawer, at: [-0.15, 0.2], state: {level: 1}}
  stool: {type: stool, at: [-1.5, 1.5]}
"""


@pytest.fixture(scope="module")
def errand(tmp_path_factory):
    path = tmp_path_factory.mktemp("chunks") / "errand.yaml"
    path.write_text(ERRAND)
    return path


def in_chunks(recording, size):
    checker = Checker(recording.rate, size)
    checker.add_actions(recording.actions)
    for world in recording.frames:
        checker.add_frame(world)
    return checker.report()


def assert_same(report, whole):
    for ours, theirs in zip(report.figures, whole.figures, strict=True):
        assert (ours.measured, ours.value) == (theirs.measured, approx(theirs.value, abs=1e-8)), ours.name
        if theirs.value > 1e-6:  # or rounding decides which frame is the worst
            assert asdict(ours) == approx(asdict(theirs))
    assert (report.failures, report.skipped) == (whole.failures, whole.skipped)


def test_the_size_of_a_chunk_changes_no_figure(errand):
    run = ahmss.run(errand, rate=25)
    whole = in_chunks(run, len(run.frames))
    assert whole["rim_to_mouth"].measured and whole["seat_distance"].measured
    for size in (11, 100):
        assert_same(in_chunks(run, size), whole)


def test_a_scenario_gives_the_report_of_its_recording(errand, monkeypatch):
    whole = ahmss.check(ahmss.run(errand))
    assert len(whole.skipped) == 1
    monkeypatch.setattr("ahmss.quality.checker.CHUNK_POSTURES", 1)
    assert_same(ahmss.check(errand), whole)


def test_a_solid_that_grows_in_a_later_chunk_is_met(tmp_path):
    (tmp_path / "block.yaml").write_text(BLOCK)
    text = "{format: 1, humans: {ann: {at: [5, 0]}}, objects: {block: {type: block, at: [0, 0]}}}"
    above = posed(load(tmp_path, text), (-5, 0, 1))
    recording = play(lambda n: above.with_values({"block.out": 0.515 if n > 150 else 0.1}), frames=200)
    assert in_chunks(recording, 20)["body_into_object"].value == approx(3)


def test_frames_and_finished_records_are_let_go(world):
    checker, given = Checker(60, 50), []
    for number in range(400):
        frame = replace(world, time=number / 60)
        record = did("wait", "floor", wait=(frame.time, frame.time + 1 / 60))
        checker.add_actions([record])
        checker.add_frame(frame)
        given += [weakref.ref(frame), weakref.ref(record)]
    gc.collect()
    assert not any(each() for each in given[:500])
    assert checker.report().passed


def test_a_late_posture_that_is_not_a_number_leaves_one_figure(world):
    checker = Checker(60, 50)
    for number in range(200):
        frame = posed(world, neck=(0, np.nan, 0)) if number == 110 else world
        checker.add_frame(replace(frame, time=number / 60))
    assert [(each.name, each.frame) for each in checker.report().figures] == [("joint_range", 110)]
