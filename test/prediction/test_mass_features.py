"""Centres, momenta and the baselines, against cases that can be worked out on paper."""

import numpy as np
import pytest
from made_tracks import BODY, MASSES, circling, standing, track_of

from ahmss import prediction
from ahmss_core.body import kinematics
from ahmss_core.skeleton import HEADING, INDEX, SLOT
from ahmss_prediction.features import FEATURE_SETS, features_of
from ahmss_prediction.masses import GROUPS
from ahmss_prediction.state import state_at, taylor

TIMES = np.arange(25) / 120
LAST = np.array([len(TIMES) - 1])
GRAVITY = np.array([0.0, 0.0, -9.81])
LEG = [BODY.segments[f"left_{name}"] for name in ("thigh", "shank", "foot")]


def thrown(times, velocity):
    postures = standing(times)
    postures[:, :3] += np.outer(times, velocity) + np.outer(times**2 / 2, GRAVITY)
    return track_of(times, postures)


def test_the_parts_make_up_the_body():
    assert MASSES.kilograms[0] == pytest.approx(BODY.mass)
    assert MASSES.kilograms[1:].sum() == pytest.approx(BODY.mass)
    assert MASSES.kilograms[GROUPS.index("left_leg")] == pytest.approx(sum(part.mass for part in LEG))
    assert np.allclose(MASSES.kilograms[1:] @ MASSES.shares[1:], BODY.mass * MASSES.shares[0])


def test_thirteen_joints_give_the_centre_of_the_full_body_through_the_room(room):
    (track,) = prediction.tracks_of_run(room)
    exact = kinematics.centre_of_mass(room.scene.humans["instructor"].body, room.joints("instructor"))
    assert np.linalg.norm(MASSES.centres(track.points)[:, 0] - exact, axis=1).max() < 0.02


def test_a_body_in_flight_has_momentum_m_v_a_force_m_g_and_no_spin():
    state = state_at(thrown(TIMES, (1.0, -2.0, 3.0)), LAST, MASSES)
    velocity = np.array([1.0, -2.0, 3.0]) + GRAVITY * TIMES[-1]
    assert np.allclose(MASSES.momenta(state.velocities)[0], np.outer(MASSES.kilograms, velocity))
    assert np.allclose(MASSES.momenta(state.accelerations)[0, 0], BODY.mass * GRAVITY)
    assert np.allclose(MASSES.angular_momenta(state.points, state.velocities), 0, atol=1e-8)
    assert np.allclose(MASSES.angular_momenta(state.points, state.accelerations), 0, atol=1e-8)


def test_in_flight_the_second_order_is_exact_and_the_first_misses_by_half_g_t_squared():
    state = state_at(thrown(TIMES, (1.0, 0.5, 3.0)), LAST, MASSES)
    truth = MASSES.centres(thrown(TIMES + 0.5, (1.0, 0.5, 3.0)).points[LAST])
    assert np.allclose(taylor(state, MASSES, 0.5, 2), truth)
    assert np.allclose(truth - taylor(state, MASSES, 0.5, 1), GRAVITY * 0.5**2 / 2)


def inertia(parts, axis):
    """About their common centre when standing, by the parallel axis theorem."""
    joints = kinematics.forward(BODY, standing([0.0]))
    centres, kg = np.array([joints.point(p.joint, p.centre)[0] for p in parts]), [p.mass for p in parts]
    arms = np.delete(centres - np.average(centres, axis=0, weights=kg), axis, axis=1)
    return sum(part.inertia[axis] for part in parts) + kg @ (arms**2).sum(axis=1)


@pytest.mark.parametrize(
    ("group", "parts", "channel", "axis", "within"),
    [
        ("body", list(BODY.segments.values()), SLOT["pelvis"].start + 1, 1, 0.02),
        ("left_leg", LEG, SLOT["left_hip"].start + 1, 1, 0.02),
        # A limb's and the head's spin about their own length do not show in joint positions.
        ("body", list(BODY.segments.values()), HEADING, 2, 0.2),
    ],
    ids=["somersault", "kick", "pirouette"],
)
def test_a_turn_has_angular_momentum_i_omega_and_torque_i_alpha(group, parts, channel, axis, within):
    speed, acceleration, since = 1.0, 3.0, TIMES - TIMES[-1]
    postures = standing(TIMES)
    postures[:, channel] = speed * since + acceleration * since**2 / 2
    state = state_at(track_of(TIMES, postures), LAST, MASSES)
    for rates, expected in ((state.velocities, speed), (state.accelerations, acceleration)):
        found = MASSES.angular_momenta(state.points, rates)[0, GROUPS.index(group)] / inertia(parts, axis)
        assert found == pytest.approx(expected * np.eye(3)[axis], abs=within * expected)


def test_a_kick_moves_only_that_leg():
    postures = standing(TIMES)
    postures[:, SLOT["left_hip"].start + 1] = -(TIMES - TIMES[-1])
    joints = kinematics.forward(BODY, postures[-1])
    hip = joints.positions[INDEX["left_hip"], 2]
    expected = np.zeros((len(GROUPS), 3))
    expected[[0, GROUPS.index("left_leg")], 0] = sum(
        part.mass * (hip - joints.point(part.joint, part.centre)[2]) for part in LEG
    )
    state = state_at(track_of(TIMES, postures), LAST, MASSES)
    assert MASSES.momenta(state.velocities)[0] == pytest.approx(expected, abs=0.02)


def test_in_its_heading_frame_a_circling_body_always_goes_ahead_and_is_pulled_left():
    track = circling(speed=1.0, radius=2.0, seconds=13, times=np.arange(0, 13, 1 / 120))
    state = state_at(track, np.arange(120, len(track.times), 50), MASSES)
    assert np.allclose(MASSES.centres(state.velocities)[:, 0], (1.0, 0.0, 0.0), atol=0.01)
    assert np.allclose(MASSES.centres(state.accelerations)[:, 0], (0.0, 0.5, 0.0), atol=0.02)


def test_the_feature_sets_have_the_columns_of_the_papers_table_1():
    state = state_at(circling(1.0, 1.0), LAST, MASSES)
    widths = {name: features_of(state, MASSES, name).shape[1] for name in FEATURE_SETS if len(name) == 1}
    assert widths == {"A": 12, "B": 15, "C": 18, "D": 30, "E": 36, "F": 24, "G": 84, "H": 102}
