"""Each stated limit holds, and what is past one is refused before it costs much."""

import time

import pytest
from made_acclaim import HINGE, amc_text, asf_text
from made_motions import refused, saved

from ahmss_motions.capture import read_take

JOINT = "JOINT j\n{\nOFFSET 0 1 0\n"


def skeleton(joints=1, depth=1, frames=1, period=0.01, said=None):
    """A root with one channel."""
    inside = JOINT * (depth - 1) + "}\n" * (depth - 1) + (JOINT + "}\n") * (joints - depth)
    head = f"HIERARCHY\nROOT r\n{{\nOFFSET 0 0 0\nCHANNELS 1 Xposition\n{inside}}}\n"
    return f"{head}MOTION\nFrames: {said or frames}\nFrame Time: {period}\n" + "0\n" * frames


def bones(count, chained=False):
    parents = ["root", *(f"b{n}" if chained else "root" for n in range(count - 2))]
    return {f"b{n}": (parent, (0, 1, 0), (0, 0, 0), "XYZ", HINGE) for n, parent in enumerate(parents)}


def assert_quickly_refused(path, problem):
    start = time.process_time()
    assert problem in refused(path)[1]
    assert time.process_time() - start < 2


@pytest.mark.parametrize(
    ("size", "frames", "joints"),
    [
        ({"joints": 1000}, 1, 1000),
        ({"joints": 100, "depth": 100}, 1, 100),
        ({"frames": 3601, "period": 1}, 3601, 1),
    ],
)
def test_a_file_at_a_limit_is_read(size, frames, joints, tmp_path):
    assert read_take(saved(tmp_path, skeleton(**size))).positions.shape == (frames, joints, 3)


@pytest.mark.parametrize(
    ("size", "problem"),
    [
        ({"joints": 1001}, "1000 joints"),
        ({"joints": 101, "depth": 101}, "100 deep"),
        ({"joints": 50_000, "depth": 50_000}, "100 deep"),
        ({"frames": 200_001}, "200,000 frames"),
        ({"said": 999_999_999}, "200,000 frames"),
        ({"frames": 200_001, "said": 1}, "200,000 frames"),
        ({"frames": 3602, "period": 1}, "3600 seconds"),
        ({"joints": 1000, "frames": 10_001}, "10,000,000"),
        ({"period": 0.0009}, "from 0.001 to 1"),
        ({"period": 1.1}, "from 0.001 to 1"),
    ],
)
def test_a_bvh_file_past_a_limit_is_refused(size, problem, tmp_path):
    assert_quickly_refused(saved(tmp_path, skeleton(**size)), problem)


TEXTS = {
    "8,000,000 lines": lambda: "\n" * 8_000_001,
    "1,000,000 characters": lambda: skeleton() + "0 " * 500_000 + "0",
    "2,000,000 bytes": lambda: "HIERARCHY\n" + ("#" * 999 + "\n") * 2000 + skeleton(),
    "below 1e+09": lambda: skeleton()[:-2] + "1e9\n",
    "not a finite": lambda: skeleton()[:-2] + "1" * 900_000 + "x\n",
    "3 numbers": lambda: skeleton().replace("OFFSET", "OFFSET" + " 0" * 400_000),
}


@pytest.mark.parametrize("problem", TEXTS)
def test_text_past_a_limit_is_refused(problem, tmp_path):
    assert_quickly_refused(saved(tmp_path, TEXTS[problem]()), problem)


@pytest.mark.parametrize(("name", "size"), [("big.amc", 256_000_000), ("big.asf", 2_000_000)])
def test_a_large_file_is_refused_unread(name, size, tmp_path):
    path = saved(tmp_path, "1\n", "big.amc")
    with (tmp_path / name).open("wb") as file:
        file.truncate(size + 1)
    assert_quickly_refused(path, f"{size:,} bytes")


@pytest.mark.parametrize(
    ("tree", "frames", "problem"),
    [
        (bones(1001), 1, "1000 bones"),
        (bones(101, True), 1, "100 steps"),
        (bones(2), 200_001, "200,000 frames"),
    ],
    ids=["bones", "depth", "frames"],
)
def test_an_acclaim_pair_past_a_limit_is_refused(tree, frames, problem, tmp_path):
    saved(tmp_path, asf_text(tree), "a.asf")
    motion = amc_text(tree, 1) + "".join(f"{frame + 1}\n" for frame in range(1, frames))
    assert_quickly_refused(saved(tmp_path, motion, "a.amc"), problem)
