import numpy as np
import pytest
from company import doorway, end_of, faults, going, person, play, wall
from scenes import finish, refusal, scene

import ahmss
from ahmss_core.spatial import Pose


def robot(at, **drive):
    return {"robot": {"type": "robot", "at": at, "size": [0.6, 0.5, 1.0]} | drive}


ONCOMING = robot([4, 0], path={"through": [[-5, 0]], "speed": 0.8})


@pytest.mark.parametrize("objects", [ONCOMING, robot([0, -3], path={"through": [[0, 4]], "speed": 0.8})])
def test_a_walker_goes_round_a_robot_on_its_path(tmp_path, objects):
    run = play(tmp_path, objects, ann=going((-4, 0), (4, 0)))
    assert faults(run) == []
    assert run.actions[0].end < 9


def test_someone_who_stands_makes_way_and_comes_back(tmp_path):
    run = play(tmp_path, ONCOMING, ann=person(0, 0))
    assert faults(run) == []
    assert end_of(run, "ann") == pytest.approx((0, 0), abs=0.08)


def test_someone_who_ignores_it_walks_straight_on(tmp_path):
    run = play(tmp_path, ONCOMING, rate=10, ann=going((-4, 0), (4, 0), ignores="robot"))
    assert run.succeeded and np.abs(run.postures("ann")[:, 1]).max() < 0.08


def test_only_a_robot_or_a_person_can_be_ignored(tmp_path):
    error = refusal(scene(tmp_path, ONCOMING, ann=person(0, 0, ignores=["floor"])))
    assert error.problem.endswith("Valid choices: robot.")


@pytest.mark.parametrize(
    "spot_at",
    [
        lambda t: (max(4 - 0.7 * t, -6), 0),
        lambda t: (1, min(0.7 * t - 1.5, 0)),
        lambda t: (1, 0.7 * max(t, 2.3) - 3.1),
    ],
    ids=["sets off from the goal", "stops in the way", "sets off late"],
)
def test_a_walker_keeps_clear_of_a_live_robot(tmp_path, spot_at):
    objects = robot(spot_at(0), frame="base_link")
    engine = ahmss.start(scene(tmp_path, objects, ann=going((-4, 0), (4, 0))), rate=30)
    frames = [engine.world]
    while engine.busy and engine.world.time < 30:
        engine.put_pose("robot", Pose((*spot_at(engine.world.time), 0)))
        frames.append(engine.tick())
    run = ahmss.Run(30, frames, engine.records)
    assert faults(run) == []
    assert end_of(run, "ann") == pytest.approx((4, 0), abs=0.08)


def steered(folder, velocity_at, seconds, objects=None):
    engine = ahmss.start(scene(folder, objects, ann=person(0, 0, "steer")), rate=30)
    frames = [engine.world]
    while engine.world.time < seconds:
        if velocity := velocity_at(engine.world.time):
            engine.put_velocity("ann", *velocity)
        frames.append(engine.tick())
    engine.cancel("ann")
    return ahmss.Run(30, frames + finish(engine)[1:], engine.records)


def test_a_steered_person_keeps_the_speed_and_the_turn_that_are_given(tmp_path):
    run = steered(tmp_path, lambda time: (1.0, 0, 0.5), 7)
    first, last = run.postures("ann")[[60, 180]]
    assert ahmss.check(run).broken == []
    assert last[5] - first[5] == pytest.approx(4 * 0.5, abs=0.15)
    assert np.linalg.norm(last[:2] - first[:2]) == pytest.approx(2 * 2.0 * np.sin(1.0), abs=0.2)


def test_a_steered_person_stops_when_the_velocities_do_and_at_a_wall(tmp_path):
    silent = steered(tmp_path, lambda time: (1.0, 0, 0) * (time < 2), 7)
    assert 2 < end_of(silent, "ann")[0] < 3.3
    walled = steered(
        tmp_path, lambda time: (1.3, 0, 0), 6, {"wall": {"type": "wall", "from": [3, -3], "to": [3, 3]}}
    )
    assert ahmss.check(walled).broken == []
    assert 2 < end_of(walled, "ann")[0] < 2.7


def test_a_jerky_hand_on_the_joystick_breaks_no_limit(tmp_path):
    velocities = np.random.default_rng(0).uniform([-1, -0.5, -2], [2, 0.5, 2], (12, 3)).tolist()
    assert ahmss.check(steered(tmp_path, lambda time: velocities[int(time / 0.7)], 8)).broken == []


def test_a_velocity_that_is_no_number_is_refused(tmp_path):
    with pytest.raises(ahmss.InputError, match="three numbers"):
        ahmss.start(scene(tmp_path, ann=person(0, 0))).put_velocity("ann", float("nan"), 0, 0)


def test_a_robot_stops_for_someone_in_a_corridor_and_goes_on_when_they_have_left(tmp_path):
    walls = {"left": wall([-1, 0.55], [4, 0.55]), "right": wall([-1, -0.55], [4, -0.55])}
    base = {"robot": {"type": "robot", "at": [0, 0], "path": {"through": [[6, 0]], "speed": 1}}}
    run = play(tmp_path, walls | base, ann=going((3, 0), (-2, 0), heading=180))
    assert faults(run) == []
    assert run.frames[-1].pose("robot").position == pytest.approx((6, 0, 0), abs=1e-6)


def test_a_robot_waits_for_someone_who_sits_in_its_way_whatever_the_rate(tmp_path):
    objects = robot([-2, 0.55], path=[[2, 0.55]]) | {"chair": {"type": "chair", "at": [0, 0], "heading": 90}}
    ann = {"seated_on": "chair", "script": ["wait seconds=7", "walk to=3,-2"]}
    run, slow = (play(tmp_path, objects, rate=rate, ann=ann) for rate in (30, 3))
    along = np.array([frame.pose("robot").position[0] for frame in run.frames])
    assert faults(run) == []
    assert np.ptp(along[(run.times > 5.5) & (run.times < 7)]) < 1e-9 and along[-1] == pytest.approx(2)
    assert np.abs(np.diff(along, 2)).max() * 30**2 < 1.01
    assert [each.pose("robot").position[0] for each in slow.frames[:40]] == pytest.approx(along[::10][:40])


def test_a_run_ends_when_a_robot_is_blocked_for_good(tmp_path):
    run = play(tmp_path, robot([-2, 0], path=[[2, 0]]) | doorway(heading=180))
    assert faults(run) == []
    assert -1.2 < run.frames[-1].pose("robot").position[0] < -0.3


def test_of_two_robots_whose_paths_cross_one_waits(tmp_path):
    ways = {"first": ([-2, 0], [2, 0]), "second": ([0, -2], [0, 2])}
    run = play(tmp_path, {id: {"type": "robot", "at": at, "path": [to]} for id, (at, to) in ways.items()})
    assert faults(run) == []
    assert [run.frames[-1].pose(id).position[:2] for id in ways] == [
        pytest.approx(to) for _, to in ways.values()
    ]


def test_someone_opens_the_door_that_a_robot_waits_at(tmp_path):
    base = {"robot": {"type": "robot", "at": [-3, 0], "path": [[3, 0]]}}
    run = play(
        tmp_path, base | doorway(), rate=10, ann=person(-2, 2, "wait seconds=7", "open door", "walk to=3,3")
    )
    assert not any("has been in the way" in each.reason for each in run.actions) and run.times[-1] < 40
