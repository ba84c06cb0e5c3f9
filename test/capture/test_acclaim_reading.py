"""ASF skeletons and AMC motions, whole and damaged."""

import numpy as np
import pytest
from made_acclaim import amc_text, asf_text, person
from made_motions import load, refused, saved

from ahmss_motions.capture import read_take

ASF, AMC = asf_text(person()), amc_text(person(), 4)
TIBIA = "ltibia 5.000000"


def pair(folder, asf=ASF, amc=AMC):
    saved(folder, asf, "ann.asf")
    return saved(folder, amc, "ann_01.amc")


def test_a_pair_imports_in_the_skeleton_s_unit(tmp_path):
    imported = load(pair(tmp_path))
    assert imported.report["units"] == "0.0254 m (from the skeleton)"
    assert (imported.motion.stature, imported.motion.rate) == (1.72, 120)
    assert (imported.joints["left_hip"], imported.joints["right_wrist"]) == ("lfemur", "rhand")


def test_the_skeleton_is_the_one_whose_name_starts_the_motion_s(tmp_path):
    path = saved(tmp_path, AMC, "HDM_ann_squat_01.amc")
    other = saved(tmp_path, ASF, "HDM_an.asf")
    assert "--skeleton" in refused(path)[1]
    assert len(load(path, skeleton=other).motion.postures) == 4
    saved(tmp_path, "wrong", "HDM.asf")
    saved(tmp_path, ASF, "hdm_ann.ASF")
    assert len(load(path).motion.postures) == 4


def test_radians_and_a_stated_rate(tmp_path):
    degrees = read_take(pair(tmp_path))
    amc = AMC.replace("5.000000", str(np.radians(5))).replace(":DEGREES", ":RADIANS\n:SAMPLES-PER-SECOND 60")
    radians = read_take(path := pair(tmp_path, amc=amc))
    np.testing.assert_allclose(radians.positions, degrees.positions)
    assert (radians.rate, load(path, rate=25).motion.rate) == (60, 25)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        (TIBIA, "ltibia NaN", "not a finite"),
        (TIBIA, "ltibia 5 5", "1 numbers, not 2"),
        (TIBIA, "ltibia 5.0-5.0", "run together"),
        (TIBIA, "tail 5", "unknown bone"),
        ("3\nroot", "4\nroot", "frame 4 follows frame 2"),
        ("3\nroot", "root", "frame's number"),
    ],
)
def test_a_damaged_motion_is_refused_with_its_line(old, new, problem, tmp_path):
    line, said = refused(pair(tmp_path, amc=AMC.replace(old, new, 1)))
    assert line == AMC[: AMC.index(old)].count("\n") + 1
    assert problem in said


def test_a_motion_cut_inside_a_frame_is_refused_at_its_last_line(tmp_path):
    amc = amc_text(person(), 4, lambda count: np.random.default_rng(count).normal(size=count))
    for size in range(amc.index("\n4\n") + 2, len(amc) - 1):
        assert refused(pair(tmp_path, amc=amc[:size]))[0] == amc[:size].rstrip().count("\n") + 1


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("length 1\n", "length 0\n", "above zero"),
        (" order TX", " ordre TX", "no order"),
        ("length 20.000000", "length nan", "not a finite"),
        ("dof rx ry rz", "dof rx rw", "unknown freedom"),
        ("0.000000 XYZ", "0.000000 XYX", "order"),
        ("  lfemur ltibia", "  lfemur shin", "unknown bone"),
        ("  lfemur ltibia", "  lfemur ltibia root", "further parent"),
        (" begin\n  name back", " begin\n  name back\n  name head", "no end"),
    ],
)
def test_a_damaged_skeleton_is_refused_with_its_line(old, new, problem, tmp_path):
    line, said = refused(pair(tmp_path, asf=ASF.replace(old, new, 1)))
    assert line == ASF[: ASF.index(old)].count("\n") + 1
    assert problem in said


def test_a_skeleton_cut_anywhere_is_refused(tmp_path):
    for size in range(0, ASF.rindex("rhand") + 4, 29):
        assert refused(pair(tmp_path, asf=ASF[:size]))[0] is not None
