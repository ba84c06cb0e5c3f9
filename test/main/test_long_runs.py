"""What must hold for an engine that runs for hours."""

import gc
from math import hypot

import pytest

import ahmss
from ahmss_core.runs.recording import ActionRecord
from ahmss_main.execution.step_progress import UNDONE_KEPT, Rounds

WAITING = """format: 1
humans:
  ann: {at: [0, 0], script: ["wait seconds=500"]}
  bob: {at: [3, 0], script: [{repeat: ROUNDS, steps: ["wait seconds=0.1"]}]}
"""
FETCHING = """format: 1
objects: {table: {type: table, at: [0, 0]}, cup: {type: cup, rests_on: table}}
humans:
  ann: {at: [1.5, 0], script: [{repeat: 7, steps: ["pick_up cup", "put_down cup onto=table"]}]}
"""


@pytest.fixture
def written(tmp_path):
    def write(text):
        (tmp_path / "scene.yaml").write_text(text)
        return tmp_path / "scene.yaml"

    return write


def test_an_endless_script_holds_no_more_objects_as_it_goes_on(written):
    engine = ahmss.start(written(WAITING.replace("ROUNDS", "forever")), rate=10, records_kept=20)

    def objects_after(ticks):
        for _ in range(ticks):
            engine.tick()
        gc.collect()
        return len(gc.get_objects())

    early = objects_after(50)
    assert objects_after(400) - early < 100
    assert len(engine.records) <= 23
    assert (engine.records[0].human, engine.records[0].status) == ("ann", "running")
    assert engine.records[-1].start > 44


def test_a_whole_run_keeps_every_record(written):
    scenario = written(WAITING.replace("ROUNDS", "1100").replace("=500", "=1"))
    assert len(ahmss.run(scenario, rate=10, keep_frames=False).actions) == 1101


def test_rounding_does_not_build_up_in_a_thing_that_is_taken_again_and_again(written):
    run = ahmss.run(written(FETCHING), rate=10)
    assert run.succeeded
    assert max(abs(hypot(*world.pose("cup").rotation) - 1.0) for world in run.frames) < 4e-15


def test_a_failed_round_is_remembered_and_done_ones_are_counted():
    rounds = Rounds()
    for index in range(2 * UNDONE_KEPT):
        rounds.begin(
            [ActionRecord("ann", "wait", "wait", "floor", status="failed" if index == 3 else "done")]
        )
    assert [rounds.statuses(index) for index in (2, 3, 2 * UNDONE_KEPT)] == [{"done"}, {"failed"}, set()]
