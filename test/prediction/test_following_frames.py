"""From the transforms of /tf to tracks. This needs no ROS."""

import numpy as np
import pytest
from made_tracks import circling

from ahmss import InputError, prediction
from ahmss.graph import describe
from ahmss_core.spatial import Pose, about_z
from ahmss_export.topics.figure import HumanFrames
from ahmss_export.topics.naming import Naming
from ahmss_prediction.bodies import Bodies
from ahmss_prediction.frames import FrameTree
from ahmss_prediction.track import POINTS

KINDS = [name.replace("left", "l").replace("right", "r") for name in POINTS]
STANDING = circling(0.0, 1.0).points[0]


@pytest.fixture
def tree():
    """Someone else's body, with no root yet."""
    tree = FrameTree("map")
    for kind, point in zip(KINDS, STANDING.tolist(), strict=True):
        tree.put("body_a1", f"{kind}_a1", None, Pose(tuple(point)))
    return tree


def slide(tree, bodies, times, parent="map"):
    for time in times:
        tree.put(parent, "body_a1", time, Pose((time, 0.0, 0.0)), heard=time)
        bodies.look()


def test_our_frames_give_the_same_prediction_as_the_recording(room, models):
    tree = FrameTree("map")
    bodies, figure = (
        Bodies(tree, "sim/"),
        HumanFrames(room.scene.humans["instructor"], Naming(tf_prefix="sim/")),
    )
    for world in room.frames[150:200]:
        for parent, child, *pose in figure.posed(world.people["instructor"].posture)[0]:
            tree.put(parent, child, 1.8e9 + world.time, Pose(*pose))
        bodies.look()
    track, model = bodies.tracks()["instructor"], models["network"]
    assert track.seconds < 1.1
    assert np.allclose(
        model.predict(track), model.predict(*prediction.tracks_of_run(room), 0.5, [199]), atol=1e-3
    )


def test_frames_with_different_stamps_are_taken_at_one_time(tree):
    bodies = Bodies(tree)
    for time in np.arange(0, 1, 0.1):
        tree.put("map", "camera", time + 0.03, Pose((0.0, 2 * (time + 0.03), 0.0), about_z(np.pi / 2)))
        slide(tree, bodies, [time], parent="camera")
    track = bodies.tracks()["a1"]
    assert np.allclose(track.points[1:, 0, 1], STANDING[0, 0] + 3 * track.times[1:])


@pytest.mark.parametrize("restart", [0.0, 20.0], ids=["clock reset", "long gap"])
def test_a_break_in_time_starts_the_track_again(tree, restart):
    bodies = Bodies(tree)
    slide(tree, bodies, [10.0, 10.1, 10.2, restart])
    assert not bodies.tracks()
    slide(tree, bodies, [restart + 0.1])
    assert bodies.tracks()["a1"].times.tolist() == [restart, restart + 0.1]


def test_late_and_broken_transforms_are_dropped_and_a_silent_body_is_forgotten(tree):
    bodies = Bodies(tree)
    slide(tree, bodies, [1.0, 1.2, 1.1, 1.2])
    tree.put("map", "body_a1", 1.3, Pose((np.nan, 0.0, 0.0)))
    bodies.look()
    assert bodies.tracks()["a1"].times.tolist() == [1.0, 1.2]
    tree.forget(heard_before=5.0)
    bodies.look()
    assert not bodies.tracks()


@pytest.mark.parametrize("parent", ["camera", "head_a1"], ids=["another root", "a loop"])
def test_a_body_that_cannot_be_followed_says_why(tree, parent):
    bodies = Bodies(tree)
    slide(tree, bodies, [0.0, 0.2], parent)
    assert (bodies.tracks(), bodies.problems) == (
        {},
        {"a1": "its frames do not hang from 'map'. Set root_frame"},
    )
    del tree.links["l_knee_a1"]
    bodies.look()
    assert bodies.problems == {"a1": "it lacks the frames l_knee_a1"}


def test_two_bodies_of_one_name_are_not_mixed(tree):
    bodies = Bodies(tree, "sim/")
    slide(tree, bodies, [0.0, 0.2])
    for kind in ("body", *KINDS):
        tree.put("map", f"sim/{kind}_a1", 0.3, Pose((9.0, 9.0, 9.0)))
    bodies.look()
    assert bodies.tracks()["a1"].times.tolist() == [0.0, 0.2]
    assert bodies.problems == {"sim/body_a1": "another body is called 'a1' too"}


def test_the_launch_argument_starts_the_node():
    assert "prediction" not in [each.executable for each in describe({})]
    node = describe({"predict": "true", "horizon": "0.8", "root_frame": "odom"})[-1]
    assert (node.executable, node.parameters["horizon"], node.parameters["root_frame"]) == (
        "prediction",
        0.8,
        "odom",
    )
    for mistake, cause in (
        ({"model": "x"}, "no effect"),
        ({"predict": "true", "lockstep": "true"}, "publish_clock"),
    ):
        with pytest.raises(InputError, match=cause):
            describe(mistake)
