"""The tables against the body's own forward kinematics."""

import numpy as np
import pytest
import reach as benchmark
import reach_elbows
from mink_arm import MinkArm
from reach_tools import BODY, COARSE, RATE, waving

from ahmss import InputError
from ahmss.paths import stock_body
from ahmss.reach import Arms, TableSpec, WaistTable, columns
from ahmss_algorithms.postures import rest
from ahmss_algorithms.reach_tables import pruning
from ahmss_algorithms.reach_tables.arm import Arm, palm_in_wrist
from ahmss_algorithms.reach_tables.grid import Orientations
from ahmss_algorithms.reach_tables.network import ArmNetwork
from ahmss_core.body import kinematics
from ahmss_core.body.motion import Motion
from ahmss_core.math import rotations
from ahmss_core.math.planar import composed, inverted
from ahmss_core.skeleton import POSTURE_SIZE, SIDES, SLOT
from ahmss_core.spatial import Place

TARGETS = benchmark.reachable(Arm.of(BODY), 400)


def palms_of(body, side, angles):
    postures = np.zeros((len(angles), POSTURE_SIZE))
    postures[:, columns(side)] = angles
    joints = kinematics.forward(body, postures, fingers=False)
    chest, wrist = (np.hstack([joints.point(n), joints.rotation(n)]) for n in ("spine3", f"{side}_wrist"))
    return composed(inverted(chest), composed(wrist, palm_in_wrist(body)))


def distances(palms, targets):
    return np.linalg.norm(palms[:, :3] - targets[:, :3], axis=1)


def test_each_orientation_falls_in_a_cell_near_it_whatever_its_sign():
    grid, turns = Orientations(5), rotations.unit(np.random.default_rng(0).normal(size=(2000, 4)))
    assert np.array_equal(grid.nearest(grid.centres.T), np.arange(500))
    assert np.array_equal(grid.nearest(turns.T), grid.nearest(-turns.T))
    assert rotations.angle_between(turns, grid.centres[grid.nearest(turns.T)]).max() < np.radians(40)


@pytest.mark.parametrize(
    ("side", "height", "joints"), [("left", 1.72, 9), ("right", 1.5, 9), ("right", 1.95, 7)]
)
def test_refined_answers_put_a_real_palm_on_its_target_within_the_ranges(side, height, joints):
    body = stock_body(height)
    arms, limits = Arms(body, TableSpec(inches=4, joints=joints)), np.array([body.lower, body.upper])
    arm = Arm.of(BODY, joints)
    left = arms.solve("left", benchmark.reachable(arm, 300) * np.r_[[height / 1.72] * 3, np.ones(4)]).angles
    targets = palms_of(body, "left", left) * ((1, -1, 1, 1, -1, 1, -1) if side == "right" else 1)
    solution = arms.solve(side, targets)
    missed = distances(palms_of(body, side, solution.angles), targets)
    assert solution.reached.mean() >= 0.98
    assert np.allclose(missed, solution.distance, atol=1e-4)
    low, high = limits[:, columns(side)]
    assert ((solution.angles >= low - 1e-9) & (solution.angles <= high + 1e-9)).all()
    assert solution.angles[:, :2].any() == (joints == 9)


def test_a_plain_look_up_lands_in_the_cell_and_a_blend_lands_nearer():
    arms = Arms(BODY, COARSE)
    plain, blended = (
        distances(arms.palms("left", arms.look_up("left", TARGETS, m)), TARGETS)
        for m in ("nearest", "interpolated")
    )
    assert np.isnan(plain).mean() < 0.03
    assert np.nanmax(plain) < 4 * 0.0254 * np.sqrt(3)
    assert blended.mean() < np.nanmean(plain)


def test_targets_out_of_reach_are_reported_with_the_shortfall():
    arms, far = Arms(BODY, COARSE), benchmark.unreachable(Arm.of(BODY), 50)
    solution = arms.solve("left", far)
    assert not solution.reached.any()
    assert (solution.distance >= np.linspace(0.01, 0.5, 50) - 1e-3).all()
    assert np.isnan(arms.look_up("left", far[20:])).all()
    backward = [0.6, 0.17, 0.13, *rotations.about_y(np.pi / 2)]  # at arm's length, fingers to the shoulder
    assert not arms.solve("left", backward).reached.any()
    assert arms.touch("left", backward[:3]).reached.all()


def test_people_of_the_same_proportions_share_a_table():
    assert Arms(BODY, COARSE).table is Arms(stock_body(1.95), COARSE).table
    assert Arm.of(stock_body(1.5)) != Arm.of(BODY)  # broader for their height


def test_each_way_to_prune_wins_by_its_own_measure():
    neutral, strong = (Arms(BODY, TableSpec(inches=4, prune=way)).table for way in ("neutral", "strength"))
    assert np.array_equal(neutral.cells, strong.cells)
    assert pruning.AT_EASE.cost(neutral.entries).mean() < 0.95 * pruning.AT_EASE.cost(strong.entries).mean()
    torque = [np.log(pruning.torques(each.entries[:, 2:])).sum(axis=1).mean() for each in (neutral, strong)]
    assert torque[1] > torque[0] + 0.02


def test_a_table_from_a_clip_holds_the_elbow_as_the_clip_does():
    postures = waving()
    postures[:, SLOT["left_shoulder"]], postures[:, SLOT["right_shoulder"]] = (
        (1.2, -0.5, -0.9),
        (-1.2, -0.5, 0.9),
    )
    postures[:, SLOT["left_wrist"]] = -0.4, 0.2, 0.0
    clip = Motion(RATE, postures, 1.72, BODY.offsets)
    angles = postures[:, columns("left")]
    errors = []
    for arms in (Arms(BODY, COARSE), Arms(BODY, COARSE, [clip])):
        found = arms.follow("left", palms_of(BODY, "left", angles)).angles
        errors.append(distances(arms.joints("left", found)[1], arms.joints("left", angles)[1]).mean())
    assert errors[1] < min(0.03, 0.5 * errors[0])
    with pytest.raises(InputError, match="'prune' has no effect"):
        Arms(BODY, TableSpec(prune="strength"), [clip])


def test_a_network_learns_the_table_and_comes_back_from_the_cache_the_same():
    table = Arms(BODY, COARSE).table
    trained, loaded = (ArmNetwork(table, entries=8000, epochs=16) for _ in range(2))
    targets = table.arm.palms(table.entries[::100])
    assert np.array_equal(trained.predicted(targets), loaded.predicted(targets))
    assert distances(table.arm.palms(loaded.predicted(targets)), targets).mean() < 0.12
    assert loaded.stored_bytes < table.stored_bytes / 20


def test_a_hand_on_a_smooth_path_never_flips_its_elbow():
    arms = Arms(BODY, COARSE)
    for path in reach_elbows.smooth_paths(arms.table.arm, 6):
        solution = arms.follow("left", path)
        elbows = arms.joints("left", solution.angles)[1]
        assert distances(elbows[1:], elbows[:-1]).max() < reach_elbows.FLIP
        assert np.median(solution.distance) < 0.002


@pytest.mark.parametrize("bad", [[0, 0, 0], [np.nan, 0, 0, 1, 0, 0, 0], [0.3, 0, 0, 0, 0, 0, 0]])
def test_a_target_that_is_no_pose_is_refused(bad):
    with pytest.raises(InputError, match="palm's"):
        Arms(BODY, COARSE).solve("left", bad)


def test_the_waist_table_keeps_the_feet_near_their_places_and_knows_its_bounds():
    body = stock_body(1.6)
    table, shifts = WaistTable(body), np.array([(0, 0, -0.05), (-0.1, 0.08, -0.2), (-0.15, -0.05, -0.3)])
    postures = table.legs(shifts)
    postures[:, :3] = shifts + np.array([0, 0, rest.standing(body)[2]])
    joints = kinematics.forward(body, postures)
    for side, foot in zip(SIDES, rest.flat_feet(body, rest.footprints_at(body, Place(0, 0, 0))), strict=True):
        assert np.linalg.norm(joints.point(f"{side}_foot") - foot.ball, axis=1).max() < 0.03
    assert not table.excess(shifts).any()
    assert table.excess(np.array([(0.0, 0.0, 1.0)]))[0, 2] > 0.8


def test_the_mink_yardstick_solves_the_same_arm():
    arm = Arm.of(BODY)
    targets = arm.palms(
        pruning.NEUTRAL + np.random.default_rng(0).uniform(-0.2, 0.2, (20, 9)) * pruning.LEEWAY * 2
    )
    solver = MinkArm(arm, benchmark.MINK_TURN_COST)
    assert benchmark.errors(solver.solve(targets, from_neutral=True)[0], targets)["within_5mm_5deg"] == 1.0
