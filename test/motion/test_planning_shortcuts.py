"""Planning skips work wherever it can. Each shortcut must give what the long way does."""

import numpy as np
import pytest
from playing import play
from threadpoolctl import threadpool_info, threadpool_limits

import ahmss
from ahmss_algorithms.manipulation import arcs
from ahmss_algorithms.plugins.walk import Walk
from ahmss_algorithms.postures.arm_fit import FINE_SWIVELS, IMPOSSIBLE, arm_slots, fit_arm
from ahmss_core.body import kinematics
from ahmss_core.geometry.obstacles import Obstacles, Snapshots
from ahmss_core.math import rotations
from ahmss_core.math.planar import composed, inverted
from ahmss_core.skeleton import POSTURE_SIZE, SIDES


@pytest.fixture(scope="module")
def world():
    return ahmss.load("room").world


def clusters(middles, spread):
    generator = np.random.default_rng(0)
    return middles[:, None] + generator.normal(0.0, spread, (len(middles), 45, 3))


def assert_agree_below(up_to, culled, plain):
    assert (plain < 0.0).any()
    assert (plain > up_to).any()
    np.testing.assert_allclose(np.minimum(culled, up_to), np.minimum(plain, up_to), atol=1e-12)


def test_culling_changes_no_distance_that_was_asked_for(world):
    obstacles = Obstacles.of(world)
    points = clusters(
        np.array([world.pose(thing).position for thing in world.things]).repeat(30, axis=0), 0.4
    )
    some = slice(None, None, 29)
    plain = np.array([obstacles.nearest(point)[1] for point in points.reshape(-1, 3)[some]])
    assert_agree_below(0.2, obstacles.distance(points, 0.2).ravel()[some], plain)


def test_each_row_of_points_meets_the_door_as_it_is_in_its_own_world(world):
    worlds = [world.with_values({"door.open": share}) for share in (0.0, 0.4, 1.0)]
    which = np.array([2, 0, 1, 1, 0])
    points = clusters(np.tile(np.add(world.pose("door").position, (0.0, 0.0, 1.0)), (len(which), 1)), 0.4)
    plain = [
        Obstacles.of(worlds[n], ["door"]).distance(row, 9.0) for n, row in zip(which, points, strict=True)
    ]
    assert_agree_below(0.2, Snapshots(worlds, ["door"]).distance(which, points, 0.2), np.array(plain))


@pytest.mark.parametrize("side", SIDES)
def test_fitted_angles_put_the_wrist_and_the_elbow_where_they_are_said_to_be(world, side):
    [human] = world.scene.humans.values()
    body, slots = human.body, arm_slots(side)

    def in_chest(angles, joint):
        postures = np.zeros((len(angles), POSTURE_SIZE))
        postures[:, slots] = angles
        joints = kinematics.forward(body, postures, fingers=False)
        chest, pose = (
            np.hstack([joints.point(n), joints.rotation(n)]) for n in ("spine3", f"{side}_{joint}")
        )
        return composed(inverted(chest), pose)

    angles = np.random.default_rng(0).uniform(body.lower[slots], body.upper[slots], (600, 9))
    wrists = in_chest(angles, "wrist")
    fit = fit_arm(body, side, wrists, FINE_SWIVELS)
    able = fit.strain < IMPOSSIBLE
    assert able.sum() > 50
    reached = in_chest(fit.angles[able], "wrist")
    np.testing.assert_allclose(reached[:, :3], wrists[able, :3], atol=1e-6)
    assert rotations.angle_between(reached[:, 3:], wrists[able, 3:]).max() < 1e-6
    np.testing.assert_allclose(in_chest(fit.angles[able], "elbow")[:, :3], fit.elbow[able], atol=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_lower_bounds_find_an_arc_that_no_other_beats_by_the_least_saving(seed):
    generator = np.random.default_rng(seed)
    slopes, gentle, evaluated = (
        generator.normal(0.0, 1.0, (9, arcs.ARCS.shape[1], 3)),
        arcs.GENTLE_ARCS[0],
        [],
    )

    def evaluate(some, samples):
        shortfalls = np.maximum(0.1 + some @ slopes, 0.0)[
            2 * samples.start : samples.stop and 2 * samples.stop - 1
        ]
        evaluated.append(shortfalls.size)
        return arcs.ArcCosts(shortfalls, np.abs(some[:, 4]) / 10)

    def prior_cost(some):
        return np.abs(some[:, 0])

    whole = slice(0, None)
    found = arcs.cheapest_arc(gentle, evaluate(gentle[None], whole), prior_cost, evaluate)
    departures = np.linalg.norm((arcs.ARCS - gentle) * arcs.ARC_COST, axis=1)
    costs = evaluate(arcs.ARCS, whole).costs() + prior_cost(arcs.ARCS) + departures
    (cost,) = costs[(found == arcs.ARCS).all(axis=1)]
    assert costs.min() >= (1 - arcs.LEAST_SHARE_SAVED) * cost - arcs.LEAST_SAVING
    assert sum(evaluated[:-1]) < evaluated[-1]


def test_a_plan_is_made_on_one_thread_and_the_programs_own_setting_is_kept(tmp_path, monkeypatch):
    def threads():
        return min(each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas")

    def route(self, alternatives, real=Walk.route):
        seen.append(threads())
        return real(self, alternatives)

    seen = []
    monkeypatch.setattr(Walk, "route", route)
    with threadpool_limits(2):
        before = threads()
        play(tmp_path, ["walk to=1,0"], rate=5)
        assert (seen, threads()) == ([1], before)
