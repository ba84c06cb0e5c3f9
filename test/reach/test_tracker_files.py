"""Files of trackers as people save them."""

import numpy as np
import pytest
from reach_tools import waving_tracks
from scenes import refusal, write
from worn_trackers import write_tracks

from ahmss import InputError
from ahmss_core.formats.assets.tracker_file import read_tracks
from ahmss_core.math import rotations
from ahmss_core.spatial import about

PLAIN = """# format: 1
time,tracker,x,y,z,qx,qy,qz,qw
10.0,back,0.5,-0.25,1.2,0,0,0.6,0.8
10.0,left_palm,0.75,0,1,0,0,0,1
10.5,back,0.5,-0.5,1.2,0,0,0,1
"""
LINES = PLAIN.splitlines(keepends=True)
SAME = {
    "as documented": PLAIN,
    "windows": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "european": PLAIN.replace(",", ";").replace(".", ","),
    "tabs, no version": "".join(LINES[1:]).replace(",", "\t"),
    "title and blanks": "Session 3\n\n" + PLAIN.replace("\n", "\n,,,\n"),
    "typed": PLAIN.replace(",", ", ").replace("left_palm", "Left Palm").replace("time", "Time"),
    "unsorted, repeated": "".join([*LINES[:2], *LINES[:1:-1], LINES[2]]),
    "lost rows": PLAIN + "10.1,back,,,,,,,\n10.2,back,NaN,0,1,0,0,0,1\n10.3,back,0,0,0,0,0,0,0\n",
    "a further column": PLAIN.replace("\n", ",ok\n"),
}


@pytest.mark.parametrize("form", SAME)
def test_the_same_poses_are_read_however_they_were_saved(tmp_path, form):
    (tmp_path / "a.csv").write_bytes(SAME[form].encode())
    tracks = read_tracks(tmp_path / "a.csv")
    assert list(tracks) == ["back", "left_palm"]
    assert np.allclose(
        tracks["back"], [[0, 0.5, -0.25, 1.2, 0.8, 0, 0, 0.6], [0.5, 0.5, -0.5, 1.2, 1, 0, 0, 0]]
    )


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("format: 1", "format: 2", r"a.csv:1: format 2 is not known"),
        (",qw", "", "Check qw"),
        ("left_palm", "left_plam", r"a.csv:4: unknown tracker 'left_plam'. Did you mean 'left_palm'"),
        ("0.75", "far", r"a.csv:4: 'far' is not a number"),
        ("0.75", "inf", "a.csv:4: a number is not finite"),
        ("0.75", "0,75", "a.csv:4: the header has 9 columns, and this row has 10"),
        ("1.2", "120", "a.csv:3: z is 120. Give metres"),
        ("0.6,0.8", "30,45", "a.csv:3: the quaternion's length"),
        ("10.5", "1e7", "3600 is the most"),
        ("10.5", "#VALUE!", "a.csv:5: '#VALUE!' is not a number"),
        ("10.5", "", "a.csv:5: the time is missing"),
        ("".join(LINES[2:]), "", "no pose"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, old, new, complaint):
    with pytest.raises(InputError, match=complaint):
        read_tracks(write(tmp_path / "a.csv", PLAIN.replace(old, new)))


def changed(tmp_path, change, names=("back", "head", "left_palm", "right_palm")):
    tracks = waving_tracks(names=names)
    return write_tracks(tmp_path / "a.csv", {name: change(rows) for name, rows in tracks.items()})


def timed(clock):
    return lambda rows: np.column_stack([clock(rows[:, 0]), rows[:, 1:]])


def turned(turn, shift=(0, 0, 0), rotations_too=True):
    def change(rows):
        turns = rotations.multiply(turn, rows[:, 4:]) if rotations_too else rows[:, 4:]
        return np.column_stack([rows[:, 0], rotations.rotate(turn, rows[:, 1:4]) + shift, turns])

    return change


TO_Y_UP, UNTURNED = about((1, 0, 0), -np.pi / 2), (1, 0, 0, 0)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (timed(np.zeros_like), "one time stamp"),
        (timed(np.floor), "one time stamp"),
        (lambda rows: np.vstack([rows, turned(UNTURNED, (1, 0, 0))(rows)]), "one take"),
        (timed(lambda times: times * 1000), "milliseconds"),
        (timed(lambda times: np.arange(len(times))), "frames"),
        (lambda rows: rows * (1, 100, 100, 100, 1, 1, 1, 1), "not cm or mm"),
        (turned(TO_Y_UP), "Y-up"),
        (turned(TO_Y_UP, (0, 0, -2)), "Y-up"),
        (turned(TO_Y_UP, (0, 0, 1.2)), "Y-up"),
        (turned(TO_Y_UP, (0, 0, 1.2), rotations_too=False), "Y-up"),
        (turned(UNTURNED, (0, 0, -1.2)), "floor at z = 0"),
    ],
)
def test_another_clock_or_other_axes_are_refused_with_the_cause(tmp_path, change, complaint):
    with pytest.raises(InputError, match=complaint):
        read_tracks(changed(tmp_path, change))


@pytest.mark.parametrize("names", [("head",), ("head", "left_palm", "right_palm")])
def test_y_up_is_noticed_without_a_back(tmp_path, names):
    with pytest.raises(InputError, match="Y-up"):
        read_tracks(changed(tmp_path, turned(TO_Y_UP), names))


@pytest.mark.parametrize(
    "change",
    [
        turned(UNTURNED, (0, 1.3, 0)),
        turned(about((1, 0, 0), -0.8), (0, 0.4, 0)),
        timed(lambda times: 1.7e9 + np.round(times * 20) / 20),
        lambda rows: rows[:1],
        lambda rows: rows * (1, 1, 1, 0.3, 1, 1, 1, 1),
    ],
    ids=["where y looks like a height", "leaning toward y", "a coarse clock", "one pose", "crawling"],
)
def test_honest_files_are_not_refused(tmp_path, change):
    assert len(read_tracks(changed(tmp_path, change))) == 4


def test_a_scenario_names_the_file_for_one_of_its_people(tmp_path):
    text = "format: 1\nhumans: {ann: {at: [0, 0]}}\ntrackers: {ann: a.csv}"
    assert "no such file" in str(refusal(write(tmp_path / "s.yaml", text)))
    assert "s.yaml:3: unknown human 'an'" in str(
        refusal(write(tmp_path / "s.yaml", text.replace("ann: a.", "an: a.")))
    )
