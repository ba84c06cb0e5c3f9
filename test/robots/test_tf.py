"""Finding a frame among the transforms that have been heard, and keeping out of their way."""

from math import pi

import pytest
from scenes import scene

import ahmss
from ahmss_core.spatial import Place
from ahmss_export.topics import Naming
from ahmss_export.topics.transforms import thing_transforms
from ahmss_main.tf_tree import TfEdge, TfTree


def link(parent, x, y=0.0, heading=0.0, stamp=0, heard=1.0):
    return TfEdge(parent, Place(x, y, heading).pose(), stamp, heard)


def test_a_frame_is_found_through_any_common_ancestor_but_not_round_a_loop():
    tree = TfTree()
    tree.put("base_link", link("odom", 1, heard=5))
    tree.put("odom", link("base_link", 0))
    assert tree.find("base_link", "map") is None
    tree.put("odom", link("earth", 0, 2, pi / 2))
    tree.put("map", link("earth", 10, heard=2))
    pose, heard = tree.find("base_link", "map")
    assert (*pose.position, heard) == pytest.approx((-10, 3, 0, 5))


def test_an_older_stamp_counts_only_once_newer_ones_have_stopped():
    tree, seen = TfTree(), []
    for x, stamp, heard in ((1, 100, 1.0), (2, 90, 1.1), (3, 5, 9.0)):
        tree.put("base_link", link("map", x, stamp=stamp, heard=heard))
        seen.append(tree.find("base_link", "map")[0].position[0])
    assert seen == [1, 1, 3]


def test_a_frame_that_is_followed_is_not_published_too(tmp_path):
    world = ahmss.load(scene(tmp_path, {"base": {"type": "robot", "at": [0, 0], "frame": "base"}})).world
    assert thing_transforms(world, "base", Naming()) == []
    assert [each[:2] for each in thing_transforms(world, "base", Naming(tf_prefix="sim/"))] == [
        ("map", "sim/base")
    ]
