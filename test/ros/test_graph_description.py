"""Names and launch arguments. This needs no ROS."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ahmss import InputError
from ahmss.graph import describe, discovery_advice
from ahmss_core.contracts.algorithm import installed_algorithms
from ahmss_core.ros_names import ros_name
from ahmss_ros.network import RANGE, discovery_range


@given(st.text(min_size=1))
@example("map")
@example("2nd__cup_")
@example("c" * 300)
def test_any_id_has_a_legal_name_of_its_own(id):
    name = ros_name(id)
    assert re.fullmatch(r"[A-Za-z](_?[A-Za-z0-9]){0,80}", name)
    assert name != "map"
    assert name == id or ros_name(name) != name


def test_ids_that_look_alike_get_different_names():
    ids = ["my_cup", "my-cup", "my/cup", "my__cup", "my_cup_", "茶碗", "湯呑", ros_name("my-cup")]
    assert len({*map(ros_name, ids)}) == len(ids)
    assert ros_name("my_cup") == "my_cup"


@pytest.mark.parametrize(("mode", "count"), [("shared", 1), ("separate", len(installed_algorithms()))])
def test_each_algorithm_is_hosted_once(mode, count):
    groups = [each.arguments for each in describe({"algorithms": mode}) if each.executable == "algorithms"]
    assert len(groups) == count
    assert sorted(name for group in groups for name in group or installed_algorithms()) == sorted(
        installed_algorithms()
    )


@pytest.mark.parametrize(
    ("given", "environment", "reach"),
    [
        ({}, {}, "LOCALHOST"),
        ({}, {"ROS_DISTRO": "jazzy", RANGE: "SUBNET"}, "LOCALHOST"),  # what sourcing ROS leaves behind
        ({}, {RANGE: "subnet"}, "LOCALHOST"),
        ({}, {RANGE: "SUBNET"}, "SUBNET"),
        ({}, {"ROS_DISTRO": "jazzy", RANGE: "SYSTEM_DEFAULT"}, "SYSTEM_DEFAULT"),
        ({}, {"ROS_DISTRO": "jazzy", "AHMSS_DISCOVERY": "SUBNET"}, "SUBNET"),
        ({"discovery": "SUBNET"}, {RANGE: "LOCALHOST"}, "SUBNET"),
    ],
)
def test_discovery_stays_on_this_machine_unless_the_user_asks(given, environment, reach):
    started = describe(given | {"rviz": "true"}, environment)
    assert {each.environment[RANGE] for each in started} == {reach}
    assert {discovery_range(environment | each.environment) for each in started} == {reach}
    assert f"export {RANGE}={reach};" in discovery_advice(started)


def test_the_manuals_way_to_view_a_bag_puts_rviz_on_the_players_clock():
    """RViz forgets its transforms only when its clock jumps back, and tf2 drops those from its past."""
    manual = Path(__file__).parents[2].joinpath("docs/reference/ros.md").read_text(encoding="utf-8")
    launch, play = re.search(r"scenario.launch.py (.*)\n.*ros2 bag play (.*)", manual).groups()
    rviz, viz = describe(dict(word.split(":=") for word in launch.split()))
    assert (rviz.parameters, viz.executable) == ({"use_sim_time": True}, "viz")
    assert "--clock" in play.split()


def test_a_machine_runs_only_its_roles():
    assert [each.executable for each in describe({"roles": "main, graphics"})] == ["viz", "main"]
    rviz, viz = describe({"roles": "graphics", "rviz": "true", "root_frame": "odom", "use_sim_time": "true"})
    assert (rviz.package, rviz.namespace, rviz.parameters) == ("rviz2", viz.namespace, {"use_sim_time": True})
    assert Path(rviz.arguments[1]).is_file()
    assert rviz.arguments[2:] == ("-f", "odom")


@pytest.mark.parametrize(
    "mistake",
    [
        {"rate": "fast"},
        {"rate": "nan"},
        {"call_timeout": "0"},
        {"lockstep": "2"},
        {"algorithms": "x"},
        {"roles": "mian"},
        {"roles": ""},
        {"origin": "1,2"},
        {"origin": "1,2,90"},
        {"origin": "nan,0,0"},
        {"root_frame": ""},
        {"tf_prefix": "/a b"},
        {"namespace": "my lab"},
        {"record": "run.bag"},
        {"record": "run.mcap", "roles": "main"},
        {"workers": "-1"},
        {"workers": "1.5"},
        {"replay_log": "run.jsonl", "roles": "server"},
        {"body_frames": "all"},
        {"body_frames": "root", "predict": "true"},
        {"lockstep": "true", "use_sim_time": "true"},
    ],
)
def test_a_bad_argument_is_named(mistake):
    with pytest.raises(InputError, match=next(iter(mistake))):
        describe(mistake)


def test_the_description_needs_only_the_standard_library():
    code = (
        "import sys, ahmss.graph; ahmss.graph.describe({}); print({'numpy', 'pydantic'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_server_and_the_graphics_agree_on_a_bodys_frames():
    started = describe({"body_frames": "rep155"})
    chosen = {each.executable: each.parameters.get("body_frames") for each in started}
    assert chosen == {"space_server": "rep155", "viz": "rep155", "algorithms": None, "main": None}


def test_a_node_starts_no_threads_for_blas():
    code = (
        "import ahmss.executables as nodes; nodes._prepare(); import scipy.linalg, threadpoolctl;"
        "print({each['num_threads'] for each in threadpoolctl.threadpool_info()})"
    )
    plain = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    assert subprocess.check_output([sys.executable, "-c", code], text=True, env=plain).strip() == "{1}"
