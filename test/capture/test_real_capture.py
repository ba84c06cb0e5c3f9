"""Every file of the shared capture, against the plain readers."""

import json
import sys

import numpy as np
import pytest
import retarget
from known_rigs import PLAIN
from made_motions import BODY, body_of, load, saved, walk
from made_rigs import bvh_text
from plain_readers import amc_positions, bvh_positions
from shared_data import MOCAP, needs_shared

from ahmss_core.body import kinematics
from ahmss_core.math import rotations
from ahmss_core.skeleton import JOINTS
from ahmss_motions.traits import measure

with_capture = needs_shared(MOCAP)
Z_UP = ("makehuman_walk", "unknown_zup_mixed_orders", "fair_wave_zup")
# Hip, knee, ankle, shoulder, elbow and wrist, in each family of names that the files use.
FAMILIES = [
    "{Side}UpLeg {Side}Leg {Side}Foot {Side}Arm {Side}ForeArm {Side}Hand",
    "{Side}Hip {Side}Knee {Side}Ankle {Side}Shoulder {Side}Elbow {Side}Wrist",
    "{Side}Thigh {Side}Shin {Side}Foot {Side}Arm {Side}ForeArm {Side}Hand",
    "{Side}UpLeg {Side}LowLeg {Side}Foot {Side}UpArm {Side}LowArm {Side}Hand",
    "{s}Thigh {s}Shin {s}Foot {s}Shldr {s}ForeArm {s}Hand",
    "{s}femur {s}tibia {s}foot {s}humerus {s}radius {s}wrist",
    "UpLeg_{S} LoLeg_{S} Foot_{S} UpArm_{S} LoArm_{S} Hand_{S}",
]
ROLES = ("hip", "knee", "ankle", "shoulder", "elbow", "wrist")


def limb_points(path):
    """By our names, along our axes."""
    if path.suffix == ".amc":
        found = amc_positions(path.with_name(path.stem.split("_")[0] + ".asf").read_text(), path.read_text())
    else:
        found = bvh_positions(path.read_text())
    for family in FAMILIES:
        names = {
            f"{side}_{role}": name.format(Side=side.title(), s=side[0], S=side[0].upper())
            for side in ("left", "right")
            for role, name in zip(ROLES, family.split(), strict=True)
        }
        if found.keys() >= set(names.values()):
            axes = [(0, 1, 0), (-1, 0, 0), (0, 0, 1)] if path.stem in Z_UP else np.eye(3)[[1, 2, 0]]
            return {ours: found[theirs] @ axes for ours, theirs in names.items()}
    pytest.fail(f"no family of names fits {list(found)}")


@with_capture
@pytest.mark.parametrize("path", retarget.capture_files(MOCAP), ids=lambda path: path.name)
def test_every_file_imports_with_each_limb_within_five_degrees(path):
    imported, points = load(path), limb_points(path)
    added = int(path.parent.name == "cmu")
    assert imported.frames == slice(added, len(points["left_hip"]))
    errors = retarget.direction_errors(imported.motion, {name: at[added:] for name, at in points.items()})
    assert max(errors.values()) < 5


@with_capture
def test_the_amc_and_the_bvh_of_one_take_agree_in_joint_angles():
    motions = [load(MOCAP / name).motion for name in ("cmu/05_20.bvh", "cmu_amc/05_20.amc")]
    turns = [kinematics.local_rotations(motion.postures, fingers=False) for motion in motions]
    apart = dict(zip(JOINTS, np.degrees(rotations.angle_between(*turns)).mean(axis=0), strict=True))
    assert max(apart.values()) < 1, apart
    np.testing.assert_allclose(motions[0].postures[:, :3], motions[1].postures[:, :3], atol=0.005)


@with_capture
@pytest.mark.parametrize(
    ("clip", "kind"),
    [
        ("16_15", "walking"),
        ("09_01", "running"),
        ("16_01", "jumping"),
        ("14_30", "sitting"),
        ("14_37", "standing"),
    ],
)
def test_the_kind_of_a_captured_clip(clip, kind):
    motion = load(MOCAP / "cmu" / f"{clip}.bvh").motion
    assert measure(motion, body_of(motion.stature)).locomotion == kind


def test_the_benchmark_measures_a_folder_and_fails_on_a_bad_file(tmp_path, monkeypatch, capsys):
    saved(tmp_path, bvh_text(PLAIN, BODY, walk()))
    saved(tmp_path, "HIERARCHY", "cut.bvh")
    monkeypatch.setattr(sys, "argv", ["retarget.py", str(tmp_path), "--json"])
    with pytest.raises(SystemExit, match="Every file must import"):
        retarget.main()
    summary = json.loads(capsys.readouterr().out)
    assert (list(summary["files"]), len(summary["refused"])) == (["take.bvh"], 1)
    assert 0 < summary["figures"]["worst_limb_degrees"]["worst"] < 1.5
