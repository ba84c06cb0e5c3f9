from math import pi

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from laws import directions, generators, numbers, quaternions, seeded, vectors
from pytest import approx
from scipy.spatial.transform import Rotation, Slerp

from ahmss_core import spatial
from ahmss_core.math import rotations
from ahmss_core.spatial import Pose


def in_scipy(q):
    return Rotation.from_quat(np.roll(q, -1, axis=-1))


def same_turn(q, rotation):
    return (in_scipy(q).inv() * rotation).magnitude() < 1e-6


@seeded
@given(quaternions, quaternions, vectors)
def test_products_and_turned_vectors_agree_with_scipy(a, b, v):
    for module in (spatial, rotations):
        assert same_turn(module.multiply(a, b), in_scipy(a) * in_scipy(b))
        assert same_turn(module.conjugate(a), in_scipy(a).inv())
        assert module.rotate(a, v) == approx(in_scipy(a).apply(v), abs=1e-9)
    assert rotations.to_matrix(a) == approx(in_scipy(a).as_matrix(), abs=1e-9)
    assert rotations.angle_between(a, b) == approx((in_scipy(a).inv() * in_scipy(b)).magnitude(), abs=1e-7)


@seeded
@given(quaternions, vectors)
def test_rotation_vectors_round_trip_the_short_way(q, v):
    vector = rotations.to_rotation_vector(q)
    assert np.linalg.norm(vector) <= pi + 1e-9
    assert same_turn(rotations.from_rotation_vector(vector), in_scipy(q))
    assert same_turn(rotations.from_rotation_vector(v), Rotation.from_rotvec(v))


@seeded
@given(st.floats(-2.1, 2.1), st.floats(-2.1, 2.1), numbers)
def test_swing_and_twist_round_trip(x, y, twist):
    q = spatial.from_swing_twist(x, y, twist)
    assert same_turn(q, Rotation.from_rotvec((x, y, 0)) * Rotation.from_rotvec((0, 0, twist)))
    assert rotations.from_swing_twist((x, y, twist)) == approx(q)
    for signed in (q, tuple(-each for each in q)):
        assert spatial.to_swing_twist(signed) == approx((x, y, twist), abs=1e-7)
        assert rotations.to_swing_twist(signed) == approx((x, y, twist), abs=1e-7)
    assert spatial.heading_of(q) == approx(twist, abs=1e-7)


@seeded
@given(vectors)
def test_roll_pitch_and_yaw_are_about_fixed_axes(angles):
    assert same_turn(spatial.from_roll_pitch_yaw(*angles), Rotation.from_euler("xyz", angles))
    assert rotations.about_y(angles[1]) == approx(spatial.about_y(angles[1]))
    assert rotations.about_z(angles[2]) == approx(spatial.about_z(angles[2]))


@seeded
@given(directions, directions)
@example((0.0, 0.0, -1.0), (0.0, 0.0, 2.0))
@example((1.0, 0.0, 0.0), (-1.0, 0.0, 0.0))
@example((0.1, 0.2, 0.3), (-0.3, -0.6, -0.9))
def test_between_turns_one_direction_onto_the_other(a, b):
    assert spatial.rotate(spatial.between(a, b), spatial.unit(a)) == approx(spatial.unit(b), abs=1e-6)


@seeded
@given(quaternions, quaternions, st.floats(0, 1))
def test_blends_meet_their_ends_and_go_the_short_way(a, b, share):
    for blend in (spatial.nlerp, rotations.slerp):
        assert same_turn(blend(a, b, 0.0), in_scipy(a))
        assert same_turn(blend(a, b, 1.0), in_scipy(b))
    if abs(np.dot(a, b)) > 1e-6:  # half a turn apart, either way is as short
        between = Slerp([0, 1], in_scipy([a, b]))
        assert same_turn(rotations.slerp(a, b, share), between(share))
        assert same_turn(spatial.nlerp(a, b, 0.5), between(0.5))


@seeded
@given(st.builds(Pose, vectors, quaternions), st.builds(Pose, vectors, quaternions), vectors)
def test_poses_compose_and_invert(a, b, point):
    assert (a @ b).apply(point) == approx(a.apply(b.apply(point)), abs=1e-9)
    assert (a.inverse() @ a).apply(point) == approx(point, abs=1e-9)


@seeded
@given(st.floats(-100, 100))
def test_wrapping_keeps_the_direction(angle):
    wrapped = spatial.wrap(angle)
    assert -pi <= wrapped <= pi
    assert np.exp(1j * wrapped) == approx(np.exp(1j * angle))


@pytest.mark.parametrize("shape", [(), (0,), (3,), (2, 4)])
def test_arrays_of_any_shape_match_single_values(shape):
    generator = np.random.default_rng(1)
    q, v = rotations.from_rotation_vector(generator.normal(size=(*shape, 3))), (0.3, -1.0, 2.0)
    turned = rotations.rotate(q, v)
    assert turned.shape == (*shape, 3)
    for index in np.ndindex(shape):
        assert turned[index] == approx(spatial.rotate(tuple(q[index]), v))


@seeded
@given(generators)
def test_taking_out_flips_keeps_the_rotations(generator):
    steady = rotations.about_z(np.linspace(0, 20, 40))
    flipped = steady * generator.choice([-1, 1], (40, 1))
    assert rotations.without_flips(flipped) == approx(steady * np.sign(flipped[0, 0]))
