"""The room, from start to end, in three processes on rclpy. It is played once, and each test looks at it."""

import json
import re
from dataclasses import asdict

import numpy as np
import pytest
from running import Script, assert_close, assert_ends_quietly, processes, start
from scripts.plain_frames import plain
from testbed import Graph

import ahmss
from ahmss_core.body import kinematics
from ahmss_core.skeleton import ALL_JOINTS
from ahmss_core.spatial import Pose

RATE = 5
AFTERWARDS = "stand_up"


@pytest.fixture(scope="module")
def seen(bed, tmp_path_factory):
    *servers, main = processes(
        rate=RATE, lockstep=True, autostart=False, roles="server,algorithms,main"
    ).values()
    with Graph(bed, tmp_path_factory.mktemp("room")) as graph:
        try:
            nodes = [start(graph, process) for process in servers]
            watcher = Script(graph, "watch_room", AFTERWARDS)
            watcher.process.wait_for("^watching", timeout=240)
            nodes.append(start(graph, main))
            nodes[-1].wait_for("ready$", timeout=240)
            results = watcher.results()
            assert len({node.pid for node in nodes}) == 3
            assert_ends_quietly(*nodes)
        finally:
            print(graph.logs())
    return results


@pytest.fixture(scope="module")
def embedded():
    engine = ahmss.start("room", rate=RATE)
    frames = [engine.world]
    while engine.busy:
        frames.append(engine.tick())
    engine.perform("instructor", AFTERWARDS)
    while engine.busy:
        frames.append(engine.tick())
    results = {"frames": [*map(plain, frames)], "records": [*map(asdict, engine.records)]}
    return json.loads(json.dumps(results))  # as the watcher's results have been


def test_the_frames_are_the_embedded_engines(seen, embedded):
    assert embedded["frames"][-1]["time"] > 20
    assert_close(seen["frames"], embedded["frames"], "frames")


def test_the_records_are_the_embedded_engines(seen, embedded):
    assert {record["status"] for record in embedded["records"]} == {"done"}
    assert_close(seen["records"], embedded["records"], "records")


def test_tf_agrees_with_forward_kinematics(seen):
    body = ahmss.load("room").world.scene.humans["instructor"].body
    assert seen["tf_count"] >= len(seen["frames"])
    assert len(seen["tf"]) >= 20
    for tick, links in seen["tf"]:
        frame = seen["frames"][tick]
        joints = kinematics.forward(body, np.array(frame["people"]["instructor"]["posture"]))
        expected = {f"instructor/{name}": pose for name, *pose in zip(ALL_JOINTS, *joints, strict=True)}
        expected |= frame["poses"]
        assert links.keys() >= expected.keys()
        for name, (position, rotation) in expected.items():
            pose = in_map(links, name)
            assert pose.position == pytest.approx(position, abs=1e-9), name
            assert abs(np.dot(pose.rotation, rotation)) == pytest.approx(1.0, abs=1e-9), name


def in_map(links, frame):
    if frame == "map":
        return Pose()
    parent, position, rotation = links[frame]
    return in_map(links, parent) @ Pose(position, rotation)


def test_algorithms_are_active_only_while_called_for(seen):
    def running(frame):
        return {algorithm for algorithm, *_ in frame["people"]["instructor"]["activities"]}

    used, at_the_end = set().union(*map(running, seen["frames"])), running(seen["frames"][-1])
    assert set(seen["states_before"].values()) == {"unconfigured"}
    assert {name for name, state in seen["states_after"].items() if state == "active"} == at_the_end
    assert {"walk", "hinge", "grasp"} <= used - at_the_end
    for name in used:
        once = "activating active deactivating inactive "
        ending = "activating active " if name in at_the_end else once
        assert re.fullmatch(
            f"configuring inactive ({once})*{ending}", " ".join([*seen["transitions"][name], ""])
        )
    # The door and the tap each call for it, and nothing does in between.
    assert seen["transitions"]["hinge"].count("active") >= 2


def test_a_service_lists_what_an_object_affords(seen):
    assert seen["offers"] == {offer.usage: list(offer.parameters) for offer in ahmss.actions("room", "cup")}
    success, reason = seen["no_offers"]
    assert not success
    assert "Did you mean 'cup'?" in reason


def test_a_service_starts_an_action_on_the_next_tick(seen):
    assert seen["started"] == [True, 1]
    assert (seen["records"][-1]["command"], seen["records"][-1]["status"]) == (AFTERWARDS, "done")


def test_a_malformed_command_is_refused_with_the_reason(seen):
    hints = ("does not afford 'fly'", "'to' must be from", "an action is missing", "unknown human 'nobody'")
    for (accepted, reason), hint in zip(seen["refusals"], hints, strict=True):
        assert not accepted
        assert hint in reason


def test_time_stands_until_the_start(seen):
    assert seen["tick_before_start"] == 0


def test_the_space_server_serves_the_latest_frame(seen):
    assert seen["snapshot"] == seen["frames"][-1]
