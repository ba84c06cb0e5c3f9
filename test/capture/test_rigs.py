"""Common rigs need no set-up."""

import numpy as np
import pytest
from known_rigs import PLAIN, RIGS, WITH_FINGERS
from made_motions import BODY, held, joints_in, load, refused, saved, through, walk, worst_limb
from made_rigs import Style, bvh_text, joints_of

from ahmss_core.body import kinematics
from ahmss_core.math import rotations
from ahmss_core.skeleton import ARM, HAND_CHANNELS, LEG, SIDES, SLOT, sided
from ahmss_motions.capture.options import UNITS

LIMB_JOINTS = [name for side in SIDES for name in sided(side, (*LEG[:3], *ARM[1:]))]
NONSENSE = Style(
    """
    > a=pelvis, b=spine3, c=neck, d=head
    a > e{s}1=hip, e{s}2=knee, e{s}3=ankle
    b > f{s}1=shoulder, f{s}2=elbow, f{s}3=wrist"""
)


def degrees_apart(imported, postures, joint):
    source = kinematics.forward(BODY, postures).rotation(joint)
    return np.degrees(rotations.angle_between(joints_in(imported).rotation(joint), source)).mean()


@pytest.mark.parametrize("rig", RIGS)
def test_a_walk_comes_back_from_each_rig(rig, tmp_path):
    style, postures = RIGS[rig], walk()
    imported = through(tmp_path, postures, style)
    places = {name: ends for name, (_, ends) in joints_of(style).items()}
    for joint in [*LIMB_JOINTS, "head"]:
        assert places[imported.joints[joint]] == [joint]
    assert (imported.report["up"], UNITS[imported.report["units"]]) == (style.up, style.metres)
    assert imported.motion.stature == 1.72
    assert worst_limb(imported, postures) < 1.5
    travelled = postures[:, :3] - (*postures[0, :2], 0)
    np.testing.assert_allclose(imported.motion.postures[:, :3], travelled, atol=0.03)


@pytest.mark.parametrize("rig", [name for name, style in RIGS.items() if style.rest != "arbitrary"])
def test_the_trunk_head_and_palms_turn_as_the_rig_s_do(rig, tmp_path):
    turns = {"spine1": (0, 10, 8), "spine3": (5, 10, 10), "head": (0, -15, 35), "wrist": (20, 10, 0)}
    postures = held(5, shoulder=(20, -30, 10), elbow=(0, -60, 40), collar=(10, 0, 0), **turns)
    imported = through(tmp_path, postures, RIGS[rig])
    for joint in ("pelvis", "spine3", "head", "left_wrist", "right_wrist"):
        assert degrees_apart(imported, postures, joint) < 4, joint
    assert rig == "kinect" or degrees_apart(imported, postures, "left_collar") < 1


@pytest.mark.parametrize("rig", WITH_FINGERS)
def test_each_finger_curls_by_itself(rig, tmp_path):
    postures, curls = held(6), {"index": 0.1, "middle": 0.9, "ring": 0.5, "pinky": 0.7}
    channels = [SLOT["left_fingers"].start + HAND_CHANNELS.index(finger) for finger in curls]
    postures[:, channels] = np.outer(np.linspace(0, 1, 6), list(curls.values()))
    last = through(tmp_path, postures, RIGS[rig]).motion.postures[-1]
    assert last[channels] == pytest.approx(list(curls.values()), abs=0.03)


def test_shoulder_is_the_collar_in_one_rig_and_the_upper_arm_in_another(tmp_path):
    assert through(tmp_path, held(2), PLAIN).joints["left_collar"] == "LeftShoulder"
    assert through(tmp_path, held(2), RIGS["xsens"]).joints["left_shoulder"] == "LeftShoulder"


@pytest.mark.parametrize(
    ("rig", "pelvis"), [("rokoko", "Hips"), ("biped", "Bip01 Pelvis"), ("unreal", "pelvis")]
)
def test_a_dummy_root_is_not_the_pelvis(rig, pelvis, tmp_path):
    assert through(tmp_path, held(2), RIGS[rig]).joints["pelvis"] == pelvis


def mapping_text(**changes):
    names = [f"{limb}{side}{n}" for side in "lr" for limb in "ef" for n in (1, 2, 3)]
    joints = dict(zip(LIMB_JOINTS, names, strict=True)) | {"head": "d"} | changes
    return "format: 1\njoints:\n" + "".join(f"  {ours}: {theirs}\n" for ours, theirs in joints.items())


def test_a_rig_with_unknown_names_needs_a_mapping_file(tmp_path):
    path = saved(tmp_path, bvh_text(NONSENSE, BODY, walk()))
    assert "--mapping" in refused(path)[1]
    imported = load(path, mapping=saved(tmp_path, mapping_text(), "map.yaml"))
    assert worst_limb(imported, walk()) < 1.5
    assert imported.joints["head"] == "d"


def test_a_mapping_may_settle_one_joint_and_leave_the_rest(tmp_path):
    mapping = saved(tmp_path, "format: 1\njoints: {left_wrist: HandLeft}\n", "map.yaml")
    joints = through(tmp_path, held(2), RIGS["kinect"], mapping=mapping).joints
    assert (joints["left_wrist"], joints["right_wrist"]) == ("HandLeft", "WristRight")


@pytest.mark.parametrize(
    ("change", "line", "problem"),
    [
        ({"left_knee": "knie"}, 4, "unknown joint 'knie'"),
        ({"left_knee": "el1"}, 4, "two joints"),
        ({"left_nee": "a"}, 16, "left_knee"),
        ({"left_knee": "er2", "right_knee": "el2"}, None, "no chain of joints"),
    ],
)
def test_a_wrong_mapping_is_refused_with_its_line(change, line, problem, tmp_path):
    path = saved(tmp_path, bvh_text(NONSENSE, BODY, held(2)))
    found = refused(path, mapping=saved(tmp_path, mapping_text(**change), "map.yaml"))
    assert found[0] == line
    assert problem in found[1]
