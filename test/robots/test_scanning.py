"""The lidar, against ranges worked out from the geometry."""

import sys
from pathlib import Path

import numpy as np
import pytest
from scenes import refusal, scene, write

import ahmss
from ahmss_core.body import kinematics
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math.planar import direction
from ahmss_core.math.rotations import to_matrix

sys.path.append(str(Path(__file__).parents[1] / "export"))
from ros_readers import messages_of

BASE = {"type": "robot", "at": [0, 0]}
LIDAR = {"type": "lidar", "attached_to": "base", "offset": [0.1, 0, 0.3]}
WALL = {"type": "wall", "from": [3, -2], "to": [3, 2]}


def room(folder, base=None, lidar=None, others=None, **humans):
    objects = {"base": BASE | (base or {}), "lidar": LIDAR | (lidar or {}), "wall": WALL}
    return scene(folder, objects | (others or {}), **humans)


def scan_of(path):
    return ahmss.robots.scan(ahmss.load(path).world, "lidar")


def to_wall(x, y, bearings):
    """Its face is at x = 2.95, and reaches 2.05 either way."""
    ranges = (2.95 - x) / np.cos(bearings)
    return np.where((ranges > 0) & (np.abs(y + ranges * np.sin(bearings)) < 2.05), ranges, np.inf)


@pytest.mark.parametrize("heading", [0, 40, 180])
def test_ranges_to_a_wall_from_inside_the_mount(tmp_path, heading):
    scan = scan_of(room(tmp_path, {"heading": heading}, {"offset": [0.1, 0, 0.1]}))
    turn = np.radians(heading)
    assert np.degrees(scan.angles) == pytest.approx(np.arange(-180, 180, 0.5))
    assert scan.ranges == pytest.approx(to_wall(*0.1 * direction(turn), scan.angles + turn))
    assert scan.points[:, [0, 2]] == pytest.approx(np.tile([2.95, 0.13], (len(scan.points), 1)))


def test_too_near_and_too_far_follow_rep_117_and_a_tilted_beam_meets_the_floor(tmp_path):
    fan = {"angles": [0, 30], "beams": 3}
    assert scan_of(room(tmp_path, lidar=fan | {"range": [2.9, 3.0]})).ranges == pytest.approx(
        [-np.inf, 2.85 / np.cos(np.radians(15)), np.inf]
    )
    tilted = scan_of(room(tmp_path, lidar=fan | {"rpy": [0, 30, 0]}))
    assert tilted.ranges[0] == pytest.approx(2 * tilted.pose.position[2])


def test_rays_stop_where_the_distance_to_any_kind_of_shape_first_vanishes(tmp_path):
    write(
        tmp_path / "heap.yaml",
        """
        format: 1
        shapes:
          box: {box: [0.5, 1, 2], at: [1, 1, 0.8], rpy: [20, 30, 40]}
          drum: {cylinder: [0.9, 0.6], at: [-1.5, 0, 1], rpy: [70, 0, 50]}
          ball: {sphere: 0.9, at: [0, -1.2, 1.2]}
          light: {sphere: 0.5, at: [0.6, 0, 1], solid: no}
        """,
    )
    lidar = {"offset": [0, 0, 1], "rpy": [5, -4, 100], "beams": 120, "range": [0, 2.5]}
    path = room(tmp_path, lidar=lidar, others={"heap": {"type": "heap.yaml", "at": [0, 0]}})
    scan, steps = scan_of(path), np.arange(0, 2.5, 0.002)
    ways = direction(scan.angles) @ to_matrix(scan.pose.rotation).T[:2]
    heap = Obstacles.of(ahmss.load(path).world, ["heap"])
    inside = heap.distance(scan.pose.position + ways[:, None] * steps[:, None]) < 0
    assert inside.any(axis=1).sum() > 30
    marched = np.where(inside.any(axis=1), steps[inside.argmax(axis=1)], np.inf)
    assert scan.ranges == pytest.approx(marched, abs=0.002)


def test_a_walker_shows_two_legs(tmp_path):
    ann = {"at": [2.3, 0], "heading": 180, "script": ["walk to=1,0"]}
    run = ahmss.run(room(tmp_path, lidar={"angles": [-30, 30], "beams": 241}, ann=ann), rate=5)
    body = run.scene.humans["ann"].body
    for world in run.frames:
        points = ahmss.robots.scan(world, "lidar").points
        points, joints = points[points[:, 0] < 2.9], kinematics.forward(body, world.people["ann"].posture)
        legs = np.split(points, np.flatnonzero(np.linalg.norm(np.diff(points, axis=0), axis=1) > 0.05) + 1)
        legs = [leg for leg in legs if len(leg) > 2]
        assert len(legs) == 2
        for leg, side in zip(legs, ("left", "right"), strict=True):
            knee, ankle = joints.point(f"{side}_knee"), joints.point(f"{side}_ankle")
            gaps = np.linalg.norm(leg[:, None] - np.linspace(knee, ankle, 200), axis=2).min(axis=1)
            assert gaps == pytest.approx(body.radii[f"{side}_shank"], abs=0.01)


def test_a_bag_has_the_scans_at_their_rate_with_a_frame_that_fits_them(tmp_path):
    base = {"path": {"through": [[1, 0]], "times": [2]}}
    ahmss.run(room(tmp_path, base, {"rate": 5}), rate=20, bags=[bag := tmp_path / "run.mcap"])
    frames = {time: {t.child_frame_id: t for t in tf.transforms} for time, tf in messages_of(bag, "/tf")}
    scans = messages_of(bag, "/ahmss/lidar/scan")
    assert [time / 1e9 for time, _ in scans] == pytest.approx(np.arange(11) / 5)
    for time, scan in scans:
        plane = frames[time][scan.header.frame_id]
        x = frames[time][plane.header.frame_id].transform.translation.x
        bearings = scan.angle_min + scan.angle_increment * np.arange(len(scan.ranges))
        assert scan.ranges == pytest.approx(to_wall(x, 0, bearings), abs=1e-4)
        assert (scan.angle_max, scan.scan_time) == pytest.approx((bearings[-1], 0.2), abs=1e-4)
    assert (x, plane.transform.translation.z) == pytest.approx((1.1, 0.03))


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"beams": 9000}, "from 2 to 5000"),
        ({"beams": 10.5}, "whole number"),
        ({"range": [5, 1]}, "[nearest, furthest]"),
        ({"angles": [90, -90]}, "anticlockwise"),
        ({"angles": [-200, 200]}, "at most 360"),
        ({"rate": 0}, "from 0.1 to 100"),
    ],
)
def test_settings_past_the_limits_are_refused(tmp_path, keys, words):
    assert words in str(refusal(room(tmp_path, lidar=keys)))
