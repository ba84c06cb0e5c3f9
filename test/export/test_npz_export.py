import json
import re
from dataclasses import asdict

import numpy as np
import pytest
from export import handmade

from ahmss_core.runs.recording import Recording
from ahmss_export.npz import write_npz


def written(recording, folder):
    with np.load(*write_npz(recording, folder / "run.npz"), allow_pickle=False) as file:
        return dict(file)


def test_the_room_keeps_its_times_joints_and_actions(room, tmp_path):
    data = written(room, tmp_path)
    assert data["format"] == 1
    np.testing.assert_allclose(data["time"], np.arange(len(room.frames)) / room.rate, atol=1e-9)
    np.testing.assert_array_equal(data["joint_positions"][:, 0], room.joints("instructor").positions)
    assert json.loads(str(data["actions"])) == [asdict(action) for action in room.actions]


def test_names_index_the_arrays(tmp_path):
    recording = handmade.exercise(("ann", "bea"))
    data = written(recording, tmp_path)

    def number(kind, name):
        return data[f"{kind}_names"].tolist().index(name)

    cup, leaf, elbow = number("object", "cup"), number("part", "door.leaf"), number("joint", "left_elbow")
    assert data["held"][5].tolist() == [[-1, cup], [-1, -1]]
    assert (data["support"] == number("object", "floor")).all()
    assert data["joint_parents"][[0, elbow]].tolist() == [-1, number("joint", "left_shoulder")]
    assert data["state_values"][30, number("state", "cup.level")] == pytest.approx(0.5)
    assert data["part_rotations"][-1, leaf] == pytest.approx([0.5**0.5, 0, 0, -(0.5**0.5)])
    wrist = data["joint_positions"][:, number("human", "ann"), number("joint", "right_wrist")]
    assert np.linalg.norm(data["object_positions"][:, cup] - wrist, axis=1) == pytest.approx(
        np.hypot(0.05, 0.08)
    )
    for key in ("joint_rotations", "object_rotations"):
        assert np.sum(data[key][1:] * data[key][:-1], axis=-1).min() > 0.9


def test_contacts_and_centre_of_mass_follow_the_geometry(tmp_path):
    body = handmade.body()
    postures = [
        handmade.standing(body, 1.0, 2.0),
        handmade.standing(body, left_hip=(0, -40, 0), right_foot=(0, -50, 0)),
    ]
    data = written(
        Recording(30, [handmade.with_people(handmade.bare(), ann=p) for p in postures], []), tmp_path
    )
    assert data["foot_contacts"][:, 0].tolist() == [[[1, 1, 1], [1, 1, 1]], [[0, 0, 0], [1, 0, 0]]]
    assert data["centre_of_mass"][0, 0] == pytest.approx((1.0, 2.0, 0.57 * body.height), abs=0.03)
    crown = data["landmark_positions"][0, 0, data["landmark_names"].tolist().index("crown")]
    assert crown == pytest.approx((1.0, 2.0, body.height))


def test_an_empty_run_has_empty_axes(tmp_path):
    data = written(handmade.still(handmade.bare()), tmp_path)
    assert data["joint_positions"].shape == (1, 0, 52, 3)
    assert data["part_rotations"].shape == (1, 0, 4)


def test_the_manual_lists_every_key(tmp_path):
    manual = (handmade.CONFIG.parent / "docs/reference/outputs.md").read_text(encoding="utf-8")
    section = manual.split("## npz")[1].split("\n## ")[0]
    first_cells = " ".join(re.findall(r"^\|[^|]*", section, re.MULTILINE))
    assert set(re.findall(r"`(\w+)`", first_cells)) == set(written(handmade.exercise(), tmp_path))
