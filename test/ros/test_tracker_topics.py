"""PoseStamped topics drive a person on the graph."""

import numpy as np
from running import Script, assert_ends_quietly, processes, start

import ahmss
from ahmss.paths import stock_body
from ahmss_core.body import kinematics
from ahmss_core.body.trackers import mounts


def test_a_palm_follows_its_topic_in_the_root_frame_and_bad_poses_harm_nothing(graph, tmp_path):
    (tmp_path / "worn.yaml").write_text("format: 1\nhumans: {ann: {at: [0, 0], script: [track seconds=600]}}")
    ahmss.start(tmp_path / "worn.yaml").tick()  # fills the cache of tables, which is slow under emulation
    frames = {"root_frame": "lab", "origin": f"10,20,{np.pi / 2}"}
    described = processes(
        scenario="worn.yaml", rate=5, lockstep=True, roles="server,algorithms,main", **frames
    )
    nodes = {name: start(graph, each) for name, each in described.items()}
    results = Script(graph, "wear_trackers", "lab", 10.25, 20.35, 1.2).results()

    body = stock_body(1.72)
    joints = kinematics.forward(body, np.array(results["posture"]))
    palm = joints.point("right_wrist", mounts(body)["right_palm"].position)
    assert np.linalg.norm(palm - (0.35, -0.25, 1.2)) < 0.03
    assert joints.point("left_wrist")[2] < 0.9
    assert results["statuses"] == ["running"]
    assert "ignoring a pose" in nodes["main"].log
    assert_ends_quietly(*nodes.values())
