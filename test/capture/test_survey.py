"""What an import works out, and that honest motion is not mistaken for an exporter's quirk."""

import re

import numpy as np
import pytest
from known_rigs import PLAIN, RIGS
from made_motions import (
    BODY,
    RATE,
    body_of,
    held,
    joints_in,
    jump,
    load,
    refused,
    saved,
    through,
    walk,
    worst_limb,
)
from made_rigs import bvh_text, standing_posture

from ahmss import InputError
from ahmss_motions.capture import ImportOptions
from ahmss_motions.capture.options import UNITS

LYING = {
    "on the back": held(height=0.1, pelvis=(0, -90, 0)),
    "on the front": held(height=0.11, pelvis=(0, 90, 0), ankle=(0, 50, 0)),
    "on the side": held(height=0.15, pelvis=(90, 0, 0), hip=(0, -30, 0), knee=(0, 50, 0)),
    "with the legs up": held(height=0.1, pelvis=(0, -90, 0), hip=(0, -90, 0), knee=(0, 80, 0)),
}


def t_pose(at=(0, 0), raised=90, frames=1):
    postures = held(frames, shoulder=(raised, 0, 0), elbow=(0, 0, 0))
    postures[:, :2] = at
    return postures


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize("stature", [1.55, 1.9])
def test_the_unit_is_found_and_the_stature_kept(unit, stature, tmp_path):
    body = body_of(stature)
    imported = through(tmp_path, standing_posture(body)[None], PLAIN.but(metres=UNITS[unit]), body)
    assert (imported.report["units"], imported.motion.stature) == (unit, stature)
    np.testing.assert_allclose(joints_in(imported).point("pelvis")[0], body.offsets["pelvis"], atol=0.005)


def test_an_odd_unit_gives_a_usual_person_until_it_is_given(tmp_path):
    body = body_of(1.9)
    path = saved(tmp_path, bvh_text(PLAIN.but(metres=0.004), body, standing_posture(body)[None]))
    assert load(path).report["units"].startswith("not known")
    assert (load(path).motion.stature, load(path, units="0.004").motion.stature) == (1.72, 1.9)
    assert "4.75 m tall" in refused(path, units="cm")[1]


@pytest.mark.parametrize(
    ("rest", "said"), [("T", "T-"), ("A", "A-"), ("down", "arms"), ("arbitrary", "none")]
)
@pytest.mark.parametrize("up", ["y", "z", "-y"])
def test_any_rest_pose_and_up_axis_give_an_upright_person(rest, said, up, tmp_path):
    imported = through(tmp_path, walk(), PLAIN.but(rest=rest, up=up))
    assert imported.report["up"] == up
    assert imported.report["rest"].startswith(said)
    heads = joints_in(imported).point("head") - imported.motion.postures[:, :3]
    assert (heads[:, 2] / np.linalg.norm(heads, axis=1)).min() > 0.99
    assert imported.motion.postures[:, 2] == pytest.approx(walk()[:, 2], abs=0.015)


def test_left_handed_axes_do_not_bend_the_knees_backward(tmp_path):
    head, motion = bvh_text(PLAIN, BODY, walk()).split("MOTION")
    head = re.sub(r"(OFFSET \S+ \S+) (\S+)", lambda match: f"{match[1]} {-float(match[2])}", head)
    signs = [
        -1 if name in ("Zposition", "Xrotation", "Yrotation") else 1
        for name in re.findall(r"[XYZ]\w+ion", head)
    ]
    lines = motion.splitlines()
    rows = [" ".join(map(str, row * signs)) for row in np.loadtxt(lines[3:])]
    imported = load(saved(tmp_path, head + "MOTION" + "\n".join(lines[:3] + rows)))
    assert imported.report["axes"] == "left-handed"
    assert (
        np.abs(imported.motion.postures[:, 6:] - through(tmp_path, walk()).motion.postures[:, 6:]).max()
        < 1e-3
    )


def test_knees_that_bend_backward_do_not_mirror_a_rig_whose_toes_point_forward(tmp_path):
    assert "axes" not in through(tmp_path, held(hip=(0, 25, 0), knee=(0, -50, 0))).report


@pytest.mark.parametrize(
    ("before", "motion", "after"),
    [
        (t_pose((3, 2)), walk, t_pose(frames=0)),
        (t_pose(frames=2), held, t_pose(frames=0)),
        (t_pose(raised=45), held, t_pose()),
        (np.vstack([t_pose(frames=2), t_pose((900, 900), frames=5)]), held, t_pose(frames=0)),
    ],
    ids=["elsewhere", "twice, on the spot", "an A-pose and a last frame", "then a lost body"],
)
def test_added_frames_are_not_played(before, motion, after, tmp_path):
    imported = through(tmp_path, np.vstack([before, motion(), after]))
    assert f"{len(before)} at the start and {len(after)} at the end" in imported.report["left out"]
    assert worst_limb(imported, motion()) < 1.5


def test_an_added_frame_shows_before_a_fast_start_from_the_same_place(tmp_path):
    fast = walk()
    fast[:, 0] = np.arange(len(fast)) * 5 / RATE
    assert through(tmp_path, np.vstack([t_pose(), fast])).frames == slice(1, len(fast) + 1)


def test_an_added_t_pose_is_the_rest_pose_of_a_rig_that_has_none(tmp_path):
    imported = through(tmp_path, np.vstack([t_pose(), walk()]), RIGS["lafan"])
    assert imported.report["rest"] == "T-pose, from the first-frame"


def test_honest_motion_keeps_its_frames_and_its_place(tmp_path):
    lowering = np.linspace(t_pose()[0], held()[0], 7)
    stamping, slipping = held(60), held(30)
    stamping[:, 6:9] = np.outer(np.abs(np.sin(np.arange(60) / 5)), (0, -0.9, 0))
    slipping[:, [7, 10]] = np.linspace(0.2, -0.2, 30)[:, None]
    for postures in (
        np.vstack([lowering, held()]),
        t_pose(frames=9),
        jump()[15:],
        jump(),
        stamping,
        slipping,
    ):
        imported = through(tmp_path, postures)
        assert len(imported.motion.postures) == len(postures)
        assert "travel" not in imported.report
    assert "left out" not in through(tmp_path, walk()[::6], PLAIN.but(rate=5)).report


def test_a_walk_on_the_spot_gets_its_travel_back(tmp_path):
    postures = walk()
    travel = postures[-1, 0] - postures[0, 0]
    postures[:, 0] -= np.linspace(0, travel, len(postures))
    imported = through(tmp_path, postures)
    assert "travel" in imported.report
    assert imported.motion.postures[-1, :2] == pytest.approx((travel, 0), abs=0.1 * travel)


@pytest.mark.parametrize("pose", LYING)
@pytest.mark.parametrize("up", ["y", "z"])
def test_someone_who_lies_is_neither_stood_up_nor_sunk(pose, up, tmp_path):
    imported = through(tmp_path, LYING[pose], PLAIN.but(up=up))
    assert imported.report["up"] == up
    assert 0.07 < imported.motion.postures[0, 2] < 0.2
    assert worst_limb(imported, LYING[pose]) < 5


def test_a_single_frame_is_a_held_pose(tmp_path):
    motion = through(tmp_path, held(1)).motion
    assert motion.postures.shape[0] == 2
    np.testing.assert_allclose(motion.postures[0], motion.postures[1], atol=1e-9)


def test_options_come_before_what_is_worked_out(tmp_path):
    path = saved(tmp_path, bvh_text(PLAIN, BODY, np.vstack([t_pose(raised=45), held()])))
    assert joints_in(load(path, up="Z")).point("head")[0, 2] < 0.3
    assert load(path, rest="first-frame").report["rest"] == "A-pose, from the first-frame"
    assert load(path, rest="motion").report["rest"].startswith("none")
    assert load(path, rate=58).motion.seconds == 0.5
    path = saved(tmp_path, bvh_text(RIGS["lafan"], BODY, held()))
    assert "not a person standing" in refused(path, rest="offsets")[1]


@pytest.mark.parametrize(
    "wrong", [{"units": "ell"}, {"units": "nan"}, {"units": "0"}, {"up": "w"}, {"rest": "t"}, {"rate": 0}]
)
def test_a_wrong_option_is_refused(wrong):
    with pytest.raises(InputError, match=r"unknown|must be from"):
        ImportOptions(**wrong)
