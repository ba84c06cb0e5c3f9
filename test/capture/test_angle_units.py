"""Files in radians, and quiet ones in degrees that could be mistaken for them."""

import made_acclaim
import numpy as np
import pytest
from known_rigs import PLAIN, RIGS
from made_motions import BODY, held, load, saved, walk
from made_rigs import bvh_text, numbers
from scenes import write
from shared_data import MOCAP, needs_shared

import ahmss


def with_angles(text, change):
    """The same BVH with other values (frame, channel) in its rotation channels."""
    head, _, rest = text.partition("Frame Time:")
    period, *rows = rest.strip().splitlines()
    turning = [word.endswith("rotation") for word in head.split() if word[1:] in ("rotation", "position")]
    values = np.loadtxt(rows)
    values[:, turning] = change(values[:, turning])
    return "\n".join([f"{head}Frame Time: {period}", *map(numbers, values), ""])


def on_the_spot():
    postures = walk()
    postures[:, :2] = 0
    return postures


@pytest.mark.parametrize("style", [PLAIN, RIGS["mixamo"], RIGS["biped"]])
@pytest.mark.parametrize("motion", [walk, on_the_spot])
def test_a_bvh_in_radians_is_the_same_motion(tmp_path, style, motion):
    text = bvh_text(style, BODY, motion())
    in_degrees, in_radians = (load(saved(tmp_path, each)) for each in (text, with_angles(text, np.radians)))
    assert "angles" not in in_degrees.report and "radians" in in_radians.report["angles"]
    np.testing.assert_allclose(in_radians.motion.postures, in_degrees.motion.postures, atol=2e-3)


@pytest.mark.parametrize("step", ["wait seconds=1", "drink cup"])
def test_a_bvh_in_radians_of_someone_who_stays_seated_is_the_same_motion(tmp_path, step):
    scenario = f"""
format: 1
humans: {{ann: {{seated_on: chair, holding: cup, script: [{step}]}}}}
objects: {{chair: {{type: chair, at: [0, 0]}}, cup: {{type: cup, state: {{level: 1}}}}}}
"""
    (path,) = ahmss.run(write(tmp_path / "seated.yaml", scenario), rate=30).save(tmp_path / "seated.bvh")
    in_degrees, in_radians = load(path), load(saved(tmp_path, with_angles(path.read_text(), np.radians)))
    assert "angles" not in in_degrees.report and "radians" in in_radians.report["angles"]
    np.testing.assert_allclose(in_radians.motion.postures, in_degrees.motion.postures, atol=2e-3)


@pytest.mark.parametrize("degrees", [0.1, 0.5, 1.5, 5])
@pytest.mark.parametrize("in_step", [True, False])
def test_someone_who_hardly_moves_is_still_read_in_degrees(tmp_path, degrees, in_step):
    def swaying(angles):
        phases = np.random.default_rng(0).uniform(0, 0 if in_step else 6, angles.shape[1])
        return degrees * np.sin(np.arange(len(angles))[:, None] / 20 + phases)

    text = with_angles(bvh_text(RIGS["mixamo"], BODY, held(120)), swaying)
    assert "angles" not in load(saved(tmp_path, text)).report


def acclaim_in_radians(skeleton, motion):
    """Both texts, with their numbers changed but not their headers."""

    def converted(line, first, last=None):
        words = line.split()
        words[first:last] = numbers(np.radians(np.array(words[first:last], dtype=float))).split()
        return " ".join(words)

    bones = [
        converted(line, 1, 4) if line.split()[:1] == ["axis"] and len(line.split()) == 5 else line
        for line in skeleton.splitlines()
    ]
    frames = [
        converted(line, 4 if line.startswith("root") else 1) if line[:1].isalpha() else line
        for line in motion.splitlines()
    ]
    return "\n".join([*bones, ""]), "\n".join([*frames, ""])


@needs_shared(MOCAP)
@pytest.mark.parametrize("stated", [True, False])
@pytest.mark.parametrize("skeleton_too", [True, False])
def test_an_amc_in_radians_is_the_same_motion_whatever_its_header_says(tmp_path, stated, skeleton_too):
    original = MOCAP / "cmu_amc" / "05_20.amc"
    plain = original.with_name("05.asf").read_text()
    skeleton, motion = acclaim_in_radians(plain, original.read_text())
    if stated:
        skeleton, motion = skeleton.replace("angle deg", "angle rad"), motion.replace(":DEGREES", ":RADIANS")
    saved(tmp_path, skeleton if skeleton_too else plain, "take.asf")
    found = load(saved(tmp_path, motion, "take.amc")).motion.postures
    np.testing.assert_allclose(found, load(original).motion.postures, atol=5e-3)


def test_degrees_are_not_read_as_radians_because_a_header_says_so(tmp_path):
    bones = made_acclaim.person()
    motion = made_acclaim.amc_text(bones, 5, lambda count: np.full(count, 20.0))
    saved(tmp_path, made_acclaim.asf_text(bones), "take.asf")
    right, mislabelled = (
        load(saved(tmp_path, text, "take.amc")) for text in (motion, motion.replace("DEGREES", "RADIANS"))
    )
    np.testing.assert_array_equal(mislabelled.motion.postures, right.motion.postures)
