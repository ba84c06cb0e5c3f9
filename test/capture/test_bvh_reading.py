"""The BVH dialects that break other readers, and damaged files."""

import re

import numpy as np
import pytest
from known_rigs import PLAIN, RIGS
from made_motions import BODY, load, refused, saved, walk
from made_rigs import Y_UP, bvh_text, joints_of

from ahmss_core.body import kinematics
from ahmss_motions.capture import read_take


@pytest.fixture(scope="module")
def text():
    return bvh_text(PLAIN, BODY, walk()[:12])


def line_with(text, word):
    return text[: text.index(word)].count("\n") + 1


def assert_reads_as_the_walk(path):
    take, source = read_take(path), kinematics.forward(BODY, walk()[:12])
    for name, (_, (joint,)) in joints_of(PLAIN).items():
        found = take.positions[:, take.names.index(name)]
        np.testing.assert_allclose(found, 100 * Y_UP.apply(source.point(joint)), atol=0.01)
    assert take.rate == 30


@pytest.mark.parametrize(
    "changes",
    [
        {"orders": ("XYZ", "ZYX", "YXZ", "XZY", "YZX", "ZXY")},
        {"positions_last": True},
        {"positions": "repeated"},
        {"positions": "repeated", "positions_last": True},
        {"positions": "alone"},
        {"positions": "change"},
    ],
    ids=str,
)
def test_channels_are_read_by_name_and_lengths_counted_once(changes, tmp_path):
    assert_reads_as_the_walk(saved(tmp_path, bvh_text(PLAIN.but(**changes), BODY, walk()[:12])))


def test_a_root_s_position_channels_take_the_place_of_its_offset(tmp_path):
    head = "HIERARCHY\nROOT r\n{\nOFFSET 300 0 0\nCHANNELS 1 Xposition\n}\nMOTION\nFrames: 3\nFrame Time: 1\n"
    assert read_take(saved(tmp_path, head + "300\n0\n-300\n")).positions[:, 0, 0].tolist() == [300, 0, -300]


SPELLINGS = {
    "exponents": lambda text: re.sub(r"-?\d+\.\d{6}\b", lambda match: f"{float(match[0]):.9E}", text),
    "tabs": lambda text: text.replace(" ", "\t").replace("\n", "\t\n\t"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "a byte order mark": lambda text: "\ufeff" + text,
    "blank lines": lambda text: text.replace("\n", "\n\n"),
    "no last newline": str.rstrip,
    "braces on the line": lambda text: text.replace("\n{\n", " { ").replace("\n}", " }"),
    "other capitals": lambda text: text.replace("End Site", "End site").replace("rotation", "ROTATION"),
    "JOINT for ROOT": lambda text: text.replace("ROOT", "JOINT"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_other_spellings_read_the_same(spelling, text, tmp_path):
    assert_reads_as_the_walk(saved(tmp_path, SPELLINGS[spelling](text)))


@pytest.mark.parametrize(
    ("rig", "name"),
    [("mixamo", "mixamorig:Hips"), ("biped", "Bip01 Neck"), ("ends", "Arm.L"), ("ends", "Shoulder_End.L")],
)
def test_names_are_kept_whole_and_an_end_site_is_known_by_syntax(rig, name, tmp_path):
    text = bvh_text(RIGS[rig], BODY, walk()[:2])
    names = read_take(saved(tmp_path, text)).names
    assert name in names
    assert sorted(filter(None, names)) == sorted(joints_of(RIGS[rig]))
    assert names.count("") == text.count("End Site")


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        ("NaN 1", "'NaN' is not a finite"),
        ("1 -inf", "'-inf' is not a finite"),
        ("1e400 1", "not a finite"),
        ("1.5-2.5", "run together"),
        ("1.52.5", "run together"),
        ("1,5 2", "decimal comma"),
        ("1", "69 numbers, not 68"),
        ("1 2 3", "69 numbers, not 70"),
    ],
)
def test_a_damaged_frame_is_refused_with_its_line(words, problem, text, tmp_path):
    lines = text.splitlines()
    lines[-4] = f"{words} {lines[-4].split(maxsplit=2)[2]}"
    line, said = refused(saved(tmp_path, "\n".join(lines)))
    assert line == len(lines) - 3
    assert problem in said


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("Frames: 12", "Frames: 13", "has 12"),
        ("Frames: 12", "Frames: 11", "has 12"),
        ("Frames: 12", "Frames: -12", "has 12"),
        ("Frame Time: 0.0333333", "Frame Time: 0", "--rate"),
        ("Frame Time: 0.0333333", "Frame Time: 33.3", "in seconds"),
        ("OFFSET 0.000000", "OFFSET nan", "not a finite"),
        ("CHANNELS 3", "CHANNELS 4", "count"),
        ("Xrotation", "Wrotation", "unknown channel"),
        ("Xrotation", "Zrotation", "different names"),
        ("HIERARCHY", "<html>", "not a BVH file"),
    ],
)
def test_a_wrong_header_is_refused_with_its_line(old, new, problem, text, tmp_path):
    line, said = refused(saved(tmp_path, text.replace(old, new, 1)))
    assert line == line_with(text, old)
    assert problem in said


def test_a_rate_mends_a_missing_frame_time(text, tmp_path):
    assert load(saved(tmp_path, text.replace("0.0333333", "0")), rate=50).motion.rate == 50


def test_a_file_cut_anywhere_is_refused_at_its_end_or_its_frame_count(text, tmp_path):
    for size in [*range(1, len(text) - 1, 53), *range(len(text) - 12, len(text) - 1)]:
        line, _ = refused(saved(tmp_path, text[:size]))
        last = text[:size].rstrip().count("\n") + 1
        assert line in (last, line_with(text, "Frames:")), size


def test_what_is_no_capture_file_is_refused_by_name(text, tmp_path):
    (tmp_path / "wide.bvh").write_text(text, encoding="utf-16")
    (tmp_path / "folder.bvh").mkdir()
    assert "UTF-16" in refused(tmp_path / "wide.bvh")[1]
    assert "no such file" in refused(tmp_path / "folder.bvh")[1]
    assert ".bvh" in refused(saved(tmp_path, text, "take.fbx"))[1]
    assert "--skeleton" in refused(saved(tmp_path, text, "take.asf"))[1]
