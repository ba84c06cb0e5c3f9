import subprocess
import sys

import pytest
from export.ros_readers import counts_of, messages_of
from scenes import at_desk, write

import ahmss

# Runs the command line, and sends it a real SIGINT as a method is called for the Nth time.
INTERRUPTED = """
import itertools, os, pkgutil, signal, sys
from ahmss.cli.app import main

owner, name, nth = pkgutil.resolve_name(sys.argv.pop()), sys.argv.pop(), int(sys.argv.pop())
method, calls = getattr(owner, name), itertools.count(1)

def interrupting(*arguments):
    if next(calls) == nth:
        os.kill(os.getpid(), signal.SIGINT)
    return method(*arguments)

setattr(owner, name, interrupting)
signal.signal(signal.SIGINT, signal.default_int_handler)
main()
"""


def interrupted(*words):
    command = [sys.executable, "-c", INTERRUPTED, *map(str, words)]
    return subprocess.run(command, capture_output=True, timeout=120)


def test_a_bag_written_as_the_run_plays_is_the_one_that_is_saved_afterwards(tmp_path):
    live, saved = tmp_path / "live.mcap", tmp_path / "saved.mcap"
    run = ahmss.run(at_desk(tmp_path, "pick_up cup", "drink cup", "wait seconds=1"), rate=5, bags=[live])
    assert run.save(saved) == [saved]
    assert counts_of(live) == counts_of(saved) and counts_of(live)["/tf"] == len(run.frames)
    told = [
        [
            (time, each.index, each.status, len(each.phases))
            for time, each in messages_of(path, "/ahmss/actions")
        ]
        for path in (live, saved)
    ]
    assert told[0] == told[1]
    assert [each[1:3] for each in told[0] if each[2] != "running"] == [
        (0, "done"),
        (1, "failed"),
        (2, "skipped"),
    ]


@pytest.mark.parametrize(
    ("owner", "method", "nth", "frames"),
    [
        ("ahmss_export.bag:Bag", "__enter__", 1, [1]),
        ("ahmss_main.engine:MainEngine", "tick", 4, [4]),
        ("rosbags.rosbag2:Writer", "write", 20, range(3, 15)),
        ("rosbags.rosbag2:Writer", "close", 1, [14]),
    ],
    ids=["opening", "synthesis", "writing", "closing"],
)
def test_ctrl_c_leaves_a_bag_of_the_frames_so_far_and_nothing_else(tmp_path, owner, method, nth, frames):
    scenario, bag, older = at_desk(tmp_path, "wait seconds=2"), tmp_path / "run.mcap", tmp_path / "run.npz"
    ahmss.run(scenario, rate=1).save(older)
    content = older.read_bytes()
    ended = interrupted("run", scenario, "--rate", 5, "--out", older, "--out", bag, nth, method, owner)
    assert (ended.returncode, ended.stdout, ended.stderr.strip()) == (130, b"", b"")
    assert set(tmp_path.iterdir()) == {scenario, bag, older} and older.read_bytes() == content
    counts, ticks = counts_of(bag), [world.tick for _, world in messages_of(bag, "/ahmss/world")]
    assert len(ticks) in frames and ticks == list(range(counts["/tf"]))
    assert counts["/ahmss/scene"] == 1 and counts["/ahmss/markers"] >= 1


def test_ctrl_c_leaves_an_older_bag_whole_and_puts_the_short_one_beside_it(tmp_path):
    scenario, bag = at_desk(tmp_path, "wait seconds=2"), tmp_path / "run.mcap"
    ahmss.run(scenario, rate=1, bags=[bag])
    older = {path: path.read_bytes() for path in (bag, write(tmp_path / "run.partial.mcap", "older"))}
    ended = interrupted("run", scenario, "--rate", 5, "--out", bag, 4, "tick", "ahmss_main.engine:MainEngine")
    short = tmp_path / "run.partial2.mcap"
    assert ended.returncode == 130 and f"The frames so far are in {short}" in ended.stderr.decode()
    assert {path: path.read_bytes() for path in older} == older and counts_of(short)["/tf"] == 4
