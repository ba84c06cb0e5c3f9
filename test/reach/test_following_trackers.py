"""The action `track`, from a file and live."""

import numpy as np
import pytest
import reach_elbows
from reach_tools import BODY, RATE, frames_of_the_file, tracked_scene, waving, waving_tracks
from scenes import finish, scene
from shared_data import MOCAP, needs_shared
from worn_trackers import worn

import ahmss
from ahmss_core.body import kinematics
from ahmss_core.math import rotations
from ahmss_core.spatial import Pose

CMU = MOCAP / "cmu"


def apart(ours, theirs, joint):
    return np.linalg.norm(ours.point(joint) - theirs.point(joint), axis=-1).max()


def followed(run, postures):
    ours = run.postures("ann")[frames_of_the_file(run, len(postures))]
    return kinematics.forward(BODY, ours), kinematics.forward(BODY, postures)


def assert_good(run):
    assert [f"{each.name} {each.value} at {each.time}" for each in ahmss.check(run).broken] == []


def test_four_trackers_drive_the_body_and_the_result_is_a_clip(tmp_path):
    run = ahmss.run(tracked_scene(tmp_path, waving_tracks()))
    ours, theirs = followed(run, waving())
    assert max(apart(ours, theirs, joint) for joint in ("spine3", "left_wrist", "right_wrist")) < 0.025
    assert max(apart(ours, theirs, f"{side}_elbow") for side in ("left", "right")) < 0.06
    assert rotations.angle_between(ours.rotation("head"), theirs.rotation("head")).max() < np.radians(5)
    assert np.ptp(ours.point("left_foot"), axis=0).max() < 1e-3
    assert_good(run)
    with ahmss.motions.open_library() as library:
        ahmss.motions.save_run(library, run, "wave")
        assert np.allclose(library.motion("wave").postures, run.postures("ann"), atol=1e-3)
    again = ahmss.run(tracked_scene(tmp_path, waving_tracks(1), "track like=wave"), rate=30)
    assert apart(*followed(again, waving(1)), "right_elbow") < 0.03


def test_an_arm_without_a_tracker_hangs(tmp_path):
    run = ahmss.run(tracked_scene(tmp_path, waving_tracks(1, names=("back", "head", "right_palm"))), rate=30)
    ours, theirs = followed(run, waving(1))
    assert apart(ours, theirs, "right_wrist") < 0.025
    assert ours.point("left_wrist")[:, 2].max() < 0.92


def test_trackers_that_are_lost_glitch_and_come_back_elsewhere_make_no_jump(tmp_path):
    tracks = waving_tracks(8)
    for name, start, end in (
        ("right_palm", 0.5, 4),
        ("left_palm", 1, 1.4),
        ("back", 2.5, 3.5),
        ("head", 2, 3),
    ):
        tracks[name] = tracks[name][(tracks[name][:, 0] < start) | (tracks[name][:, 0] > end)]
    tracks["left_palm"][100, 1] += 2.0
    tracks["back"][120, 2] += 5.0
    run = ahmss.run(tracked_scene(tmp_path, tracks), rate=30)
    ours, theirs = followed(run, waving(8))
    assert_good(run)
    assert ours.point("right_wrist")[round(3.5 * RATE), 2] < 0.95
    assert (
        np.linalg.norm(ours.point("right_wrist") - theirs.point("right_wrist"), axis=1)[-RATE:].max() < 0.03
    )


@pytest.mark.parametrize(("feet", "least", "most"), [("free", 0.9, 1.1), ("fixed", 0.0, 0.3)])
def test_feet_step_after_a_trunk_that_leaves_them_unless_fixed(tmp_path, feet, least, most):
    postures = waving()
    postures[:, 0] = (1 - np.cos(np.linspace(0, np.pi, len(postures)))) / 2
    run = ahmss.run(tracked_scene(tmp_path, worn(BODY, postures, RATE), f"track feet={feet}"), rate=30)
    assert least < run.postures("ann")[:, 0].max() < most
    assert (np.ptp(run.joints("ann").point("left_foot")[:, 0]) < 0.01) == (feet == "fixed")
    assert_good(run)


def test_live_poses_are_followed_bad_ones_refused_and_a_cancel_ends_at_ease(tmp_path):
    engine = ahmss.start(scene(tmp_path, ann={"at": [0, 0], "script": ["track seconds=600"]}), rate=RATE)
    tracks, frames = waving_tracks(), [engine.world]
    for frame in range(len(waving())):
        for name, rows in tracks.items():
            engine.put_tracker("ann", name, Pose(tuple(rows[frame, 1:4]), tuple(rows[frame, 4:])))
        frames.append(engine.tick())
    ours, theirs = (
        kinematics.forward(BODY, each) for each in (engine.world.people["ann"].posture, waving()[-1])
    )
    assert apart(ours, theirs, "right_wrist") < 0.05
    for name, pose in (
        ("back", Pose((np.nan, 0, 1))),
        ("back", Pose((0, 0, 1), (0, 0, 0, 0))),
        ("tail", Pose()),
    ):
        with pytest.raises(ahmss.InputError):
            engine.put_tracker("ann", name, pose)
    engine.cancel("ann")
    run = ahmss.Run(RATE, frames + finish(engine, 4)[1:], engine.records)
    assert run.actions[0].status == "cancelled"
    assert run.joints("ann").point("right_wrist")[-1, 2] < 0.9
    assert_good(run)


def test_live_tracking_must_be_told_how_long(tmp_path):
    (record,) = ahmss.run(scene(tmp_path, ann={"at": [0, 0], "script": ["track"]}), rate=4).actions
    assert (record.status, "give seconds=" in record.reason) == ("failed", True)


@needs_shared(CMU)
def test_elbows_of_a_captured_person_are_nearer_than_minks():
    built_from, held_out = (reach_elbows.clips_in(CMU, names) for names in (("14_04", "14_12"), ("02_10",)))
    tables = reach_elbows.elbow_errors(built_from, held_out, (4,))
    (mink,) = reach_elbows.mink_errors(held_out, [(0.03, 0.01)], every=2).values()
    assert tables["neutral, 4 in"]["elbow_error_m"] < mink["elbow_error_m"]
    assert tables["clips, 4 in"]["elbow_error_m"] < mink["elbow_error_m"]


def test_a_tracked_hand_that_goes_through_a_wall_plays_on_and_then_fails(tmp_path):
    path = tracked_scene(tmp_path, waving_tracks(2))
    x, y, _ = ahmss.run(path, rate=2).joints("ann").point("right_wrist")[5]
    beam = {"shapes": {"beam": {"box": [0.15, 0.15, 0.9], "at": [0, 0, 1.65]}}}
    post = {"type": "post", "at": [float(x) + 0.1, float(y)]}
    run = ahmss.run(path, overrides={"types": {"post": beam}, "objects": {"post": post}}, rate=2)
    (record,) = run.actions
    assert (record.status, record.code) == ("failed", "no_room")
    assert "into post" in record.reason and record.end > 3.4
