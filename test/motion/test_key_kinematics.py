"""The closed forms that the solvers of a lift use, against the real kinematics and contact solve."""

import numpy as np
import pytest
from playing import WHO, play

from ahmss_algorithms.manipulation.lifting import keys
from ahmss_algorithms.manipulation.lifting.key_kinematics import BONES, STRAIGHTEST, KeyBody, point_weights
from ahmss_algorithms.manipulation.lifting.key_legs import JOINT_AXES, LegAngles
from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.arm_fit import FARTHEST
from ahmss_core.body import kinematics
from ahmss_core.body.model import Point
from ahmss_core.body.solve.legs import plant
from ahmss_core.math import rotations
from ahmss_core.skeleton import SIDES, SLOT

RANGES = {
    keys.AHEAD: (-0.2, 0.0),
    keys.DOWN: (0.0, 0.3),
    keys.TILT: (0.0, 0.8),
    keys.FLEXION: (0.0, 1.0),
    keys.COLLAR: (0.0, 0.3),
    keys.SWIVEL: (0.0, 1.2),
    keys.SPREAD: (0.0, 0.12),
    keys.STAGGER: (0.0, 0.1),
    keys.PLACE: (-0.6, 0.0),
} | dict.fromkeys(keys.ARM.tolist(), (-0.3, 0.3))


@pytest.fixture(scope="module", params=["woman_p5", "man_p95"])
def body(request, tmp_path_factory):
    return play(tmp_path_factory.mktemp("body"), [], rate=1, body=request.param).scene.humans[WHO].body


def random_keys(body, ranges=RANGES):
    rows = np.tile(keys.upright_key(body), (40, 1))
    lows, highs = np.transpose(list(ranges.values()))
    rows[:, list(ranges)] += np.random.default_rng(0).uniform(lows, highs, (len(rows), len(ranges)))
    return rows


def planted(body, rows):
    """The postures of some keys, after the real contact solve of the legs."""
    postures, footprints = keys.posed(body, rows).tolist(), keys.footing(body, rows)[0]
    footprints[..., 0] += rows[:, keys.PLACE, None]
    for posture, own in zip(postures, footprints, strict=True):
        plant(body, posture, rest.flat_feet(body, own))
    return np.array(postures)


def test_the_bones_are_where_the_real_body_has_them(body):
    rows = random_keys(body)
    joints = kinematics.forward(body, planted(body, rows))
    points = [Point(name, (0.02, 0.0, -0.05)) for name in BONES if name not in ("neck", "head")]  # which look
    real = np.stack([joints.point(*each) for each in points], axis=1)
    assert np.abs(KeyBody(body, rows).points(point_weights(points)) - real).max() < 0.01


@pytest.mark.parametrize(
    ("name", "joint", "axis"), [(a, *b) for a, b in zip(LegAngles._fields, JOINT_AXES, strict=True)]
)
def test_a_legs_angle_is_that_of_the_contact_solve(body, name, joint, axis):
    rows = random_keys(body)
    real = planted(body, rows)[:, [SLOT[f"{side}_{joint}"].start + axis for side in SIDES]].T
    assert np.degrees(np.ptp(real)) > 8
    assert np.degrees(np.abs(getattr(KeyBody(body, rows).legs.angles, name) - real)).max() < 2


def test_a_leg_is_short_by_what_the_real_pelvis_sinks(body):
    rows = random_keys(body, RANGES | {keys.DOWN: (-0.12, 0.02), keys.AHEAD: (-0.05, 0.05)})
    sunk = keys.posed(body, rows)[:, 2] - planted(body, rows)[:, 2]
    assert sunk.min() < 0.001 and sunk.max() > 0.015
    assert KeyBody(body, rows).legs.short.max(axis=0).clip(min=0) == pytest.approx(sunk, abs=0.002)


def test_the_arm_that_is_solved_for_a_wrist_brings_the_real_wrist_there(body):
    rows = random_keys(body, RANGES | {keys.ARM[1]: (-1.0, -0.3), keys.ARM[3]: (-1.2, -0.4)})
    wanted = kinematics.forward(body, keys.posed(body, rows)).pose("left_wrist")
    quick, solved = KeyBody(body, rows, wanted), rows.copy()
    solved[:, keys.ARM] = quick.arm
    joints = kinematics.forward(body, keys.posed(body, solved))
    real = joints.pose("left_wrist")
    assert real[:, :3] == pytest.approx(wanted[:, :3], abs=0.001) and quick.out_of_reach.max() < 0
    assert rotations.to_matrix(real[:, 3:]) == pytest.approx(rotations.to_matrix(wanted[:, 3:]), abs=0.002)
    elbows = quick.points(point_weights([Point("left_elbow", (0.0, 0.0, 0.0))]))[:, 0]
    assert elbows == pytest.approx(joints.point("left_elbow"), abs=0.001)


def test_an_arm_that_falls_short_points_at_the_wrist_and_says_by_how_much(body):
    rows, way = random_keys(body), np.array([0.8, 0.0, -0.6])
    joints = kinematics.forward(body, keys.posed(body, rows))
    shoulders, wanted = joints.point("left_shoulder"), joints.pose("left_wrist")
    wanted[:, :3] = shoulders + (FARTHEST * body.arm + 0.05) * way
    quick = KeyBody(body, rows, wanted)
    assert quick.out_of_reach == pytest.approx(0.05, abs=0.001)
    rows[:, keys.ARM] = quick.arm
    real = kinematics.forward(body, keys.posed(body, rows)).point("left_wrist")
    assert real == pytest.approx(shoulders + STRAIGHTEST * body.arm * way, abs=0.001)
