"""People walk over stairs, kerbs and slopes as part of one walk, and pass the check."""

import json

import numpy as np
import pytest
from scenes import write

import ahmss
from ahmss_algorithms.plugins.walk import Walk
from ahmss_core.contracts.level_frames import on_own_level
from ahmss_core.contracts.packing import pack, unpack
from ahmss_core.contracts.planning import Route, Task
from ahmss_core.geometry.ground import Ground

RATE = 20
UP_AND_DOWN = ["walk to=1.2,0", "walk to=-2.6,0"]


def stairs(steps=4, rise=0.175, going=0.28, y=0.0, **more):
    """A flight whose head is at x = 0, and the deck beyond it."""
    flight = {"type": "stairs", "at": [-steps * going / 2, y], "steps": steps, "rise": rise, "going": going}
    return {"flight": flight | more, "deck": {"type": "platform", "at": [2, 0], "size": [4, 6, steps * rise]}}


def wall(start, end, **more):
    return {"type": "wall", "from": start, "to": end} | more


def scenario(folder, objects, script, others=None, **ann):
    humans = {"ann": {"at": [-3, 0], "script": script} | ann} | (others or {})
    return write(folder / "scene.yaml", json.dumps({"format": 1, "humans": humans, "objects": objects}))


def play(*given, **ann):
    return ahmss.run(scenario(*given, **ann), rate=RATE)


def faults(run):
    report = ahmss.check(run)
    return [each.reason for each in report.failures] + [
        f"{each.name}: {each.detail}" for each in report.broken
    ]


def landmark(run, name, human="ann"):
    return run.joints(human).point(*run.scene.humans[human].body.landmarks[name])


def heights_trodden(run, rows=slice(None)):
    """The heights at which either ball comes to rest, in centimetres."""
    balls = np.stack([landmark(run, f"{side}_ball")[rows] for side in ("left", "right")])
    is_still = np.linalg.norm(np.diff(balls, axis=1), axis=2) < 1e-4
    return set((100 * balls[:, 1:, 2][is_still]).round().astype(int).tolist())


def speeds(run):
    return np.linalg.norm(np.gradient(run.postures("ann")[:, :2], run.times, axis=0), axis=1)


@pytest.mark.parametrize(("body", "rise", "going"), [("woman_p5", 0.22, 0.35), ("man_p95", 0.22, 0.22)])
def test_each_tread_is_trodden_on_up_and_down_with_no_stop(tmp_path, body, rise, going):
    run = play(tmp_path, stairs(4, rise, going), UP_AND_DOWN, body=body)
    assert faults(run) == []
    for action in run.actions:
        rows = (run.times >= action.start) & (run.times <= action.end)
        x = run.postures("ann")[:, 0]
        assert [each.name for each in action.phases] == ["walk"]
        assert heights_trodden(run, rows) == {round(100 * rise * step) for step in range(5)}
        assert speeds(run)[rows & (x > -4 * going - 0.5) & (x < 0.4)].min() > 0.2


def test_a_crate_is_carried_round_a_small_landing(tmp_path):
    lower = {"type": "stairs", "at": [-0.87, 0], "steps": 3, "width": 0.9}
    objects = {
        "lower": lower,
        "landing": {"type": "platform", "at": [0, 0], "size": [0.9, 0.9, 0.7]},
        "upper": lower | {"at": [0, 0.87, 0.7], "heading": 90},
        "deck": {"type": "platform", "at": [0, 2.79], "size": [3, 3, 1.225]},
        "crate": {"type": "crate", "at": [-2.5, 0]},
    }
    run = play(tmp_path, objects, ["pick_up crate", "walk to=0,2.4 heading=180"])
    assert faults(run) == []
    assert run.frames[-1].people["ann"].place == pytest.approx((0, 2.4, np.pi), abs=0.06)
    assert run.frames[-1].pose("crate").position[2] > 1.225 + 0.5


def test_the_free_hand_is_on_the_rail_while_the_other_has_a_cup(tmp_path):
    cup = {"cup": {"type": "cup", "state": {"level": 1}}}
    run = play(tmp_path, stairs(7) | cup, ["walk to=1,0"], holding="cup")
    x, y, z = run.joints("ann").point("left_wrist").T
    rows, top_of_rail = (x > -1.4) & (x < -0.8), 1.225 + 0.92 + (x + 0.28) * 0.175 / 0.28
    assert faults(run) == [] and run.frames[-1].people["ann"].hand_carrying("cup") == "right"
    assert y[rows] == pytest.approx(0.5, abs=0.04)
    assert (z - top_of_rail)[rows] == pytest.approx(0.05, abs=0.04)


def test_a_wave_takes_the_hand_off_the_rail(tmp_path):
    run = play(tmp_path, stairs(7), ["walk to=1,0 while wave to=9,0 seconds=6"])
    joints, x = run.joints("ann"), run.postures("ann")[:, 0]
    above_shoulder = (joints.point("right_wrist") - joints.point("right_shoulder"))[:, 2]
    assert faults(run) == [] and above_shoulder[(x > -1.6) & (x < -1)].min() > 0


def test_the_feet_follow_a_slope(tmp_path):
    objects = stairs() | {"flight": {"type": "slope", "at": [-1.5, 0], "size": [3, 1.2, 0.7]}}
    run = play(tmp_path, objects, ["walk to=1.2,0", "walk to=-4.5,0"], at=[-4.5, 0])
    heel, toe = landmark(run, "left_heel"), landmark(run, "left_toe")
    is_down = (np.linalg.norm(np.gradient(heel, axis=0), axis=1) < 1e-4) & (np.abs(heel[:, 0] + 1.5) < 1.1)
    ahead, _, up = (toe - heel)[is_down].T
    assert faults(run) == [] and len(up) > 0
    assert up / ahead == pytest.approx(0.7 / 3, abs=0.02)


@pytest.mark.parametrize(("width", "heights"), [(30, {0, 10}), (1.6, {0})])
def test_a_slab_is_crossed_only_if_the_way_round_is_long(tmp_path, width, heights):
    slab = {"slab": {"type": "platform", "at": [0, 0], "size": [1.5, width, 0.1]}}
    run = play(tmp_path, slab, ["walk to=3,0.5"])
    assert faults(run) == [] and heights_trodden(run) == heights


@pytest.mark.parametrize(("width", "at_once"), [(1.0, False), (1.3, True)])
def test_two_people_pass_on_a_wide_flight_and_take_turns_on_a_narrow_one(tmp_path, width, at_once):
    bob = {"bob": {"at": [1.2, 0], "heading": 180, "script": ["walk to=-3,1"]}}
    run = play(tmp_path, stairs(6, width=width, rails="none"), ["walk to=1.2,-1"], bob)
    ann, bob = (run.postures(each) for each in ("ann", "bob"))
    both = (np.abs(ann[:, 0] + 0.84) < 0.84) & (np.abs(bob[:, 0] + 0.84) < 0.84)
    assert faults(run) == [] and both.any() == at_once
    assert (ann[both, 1] < -0.2).all() and (bob[both, 1] > 0.2).all()


@pytest.mark.parametrize(("time", "floor"), [(1.0, 0.0), (3.0, 0.7)])
def test_a_walk_that_is_cancelled_ends_on_a_level(tmp_path, time, floor):
    engine = ahmss.start(scenario(tmp_path, stairs(), ["walk to=3,0"]), rate=RATE)
    frames = [engine.world]
    while engine.busy:
        if engine.world.time == time:
            engine.cancel("ann")
            engine.perform("ann", "wait seconds=0.5")
        frames.append(engine.tick())
    run = ahmss.Run(RATE, frames, engine.records)
    assert faults(run) == [] and run.postures("ann")[-1, 0] < 1.2
    assert heights_trodden(run, slice(-5, None)) == {round(100 * floor)}


BEAM = {"beam": wall([-0.6, -0.8], [-0.6, 0.8], base=2.0, height=0.3)}
NO_STAIRWELL = {"type": "platform", "at": [0, 0], "size": [12, 6, 2.8]}
CRATE_AT_THE_FOOT = {"crate": {"type": "crate", "at": [-1.54, 0]}}


@pytest.mark.parametrize(
    ("objects", "command", "cause"),
    [
        ({"deck": stairs()["deck"]}, "walk to=2,0", "no stairs lead"),
        (stairs(), "walk to=2,0,2", "no floor at a height of 2 m at [2, 0]. The floors there are at: 0, 0.7"),
        (stairs(), "walk to=-0.7,0,0.35", "that is on flight"),
        (
            stairs(16, y=2) | {"deck": NO_STAIRWELL},
            "walk to=2,0,2.8",
            "deck leaves no headroom over the steps",
        ),
        (stairs() | CRATE_AT_THE_FOOT, "walk to=2,0", "crate leaves no room to stand at the end of flight"),
        (stairs() | BEAM, "walk to=2,0", "beam leaves no headroom"),
        (
            stairs() | {"crate": {"type": "crate", "at": [-0.7, 0, 0.35], "size": [0.2, 0.5, 0.3]}},
            "walk to=2,0",
            "crate stands on it",
        ),
        (stairs() | {"cart": {"type": "cart", "at": [-2.2, 2]}}, "push cart to=2,0,0.7", "to another level"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, objects, command, cause):
    (action,) = ahmss.run(scenario(tmp_path, objects, [command]), rate=1).actions
    assert action.status == "failed" and cause in action.reason


def test_a_flight_is_too_narrow_for_a_wide_load(tmp_path):
    crate = {"crate": {"type": "crate", "at": [-2.5, 0], "size": [0.3, 0.6, 0.3]}}
    path = scenario(tmp_path, stairs(width=0.7) | crate, ["pick_up crate", "walk to=2,0"])
    assert "too narrow at flight" in ahmss.run(path, rate=1).actions[1].reason


@pytest.mark.parametrize("hindrance", [BEAM, CRATE_AT_THE_FOOT])
def test_another_flight_is_taken_if_the_nearest_is_blocked(tmp_path, hindrance):
    run = play(tmp_path, stairs() | hindrance | {"other": stairs(y=2.2)["flight"]}, ["walk to=1,0"])
    x, y = run.postures("ann")[:, :2].T
    assert run.actions[0].status == "done" and y[np.abs(x + 0.5) < 0.5].min() > 1.8


def test_a_walk_to_a_platform_ends_on_its_middle_and_a_load_is_set_down_there(tmp_path):
    crate = {"crate": {"type": "crate", "at": [-2.5, 1.5]}}
    run = play(tmp_path, stairs() | crate, ["pick_up crate", "walk to=deck", "put_down crate onto=deck"])
    assert faults(run) == []
    arrived = run.frames[int(run.actions[1].end * RATE)].people["ann"]
    assert arrived.place[:2] == pytest.approx((2, 0), abs=0.1)
    assert run.frames[-1].pose("crate").position[2] == pytest.approx(0.7)


def test_a_thing_is_carried_up_to_a_platform_that_is_out_of_reach(tmp_path):
    objects = stairs(10, 0.2) | {"cup": {"type": "cup"}}
    run = ahmss.run(
        scenario(tmp_path, objects, ["put_down cup onto=deck"], at=[-4, 0], holding="cup"), rate=1
    )
    assert run.succeeded and run.frames[-1].pose("cup").position[2] == pytest.approx(2.0)


def test_an_edit_takes_no_floor_or_flight_from_under_anyone(tmp_path):
    table = {"table": {"type": "table", "at": [3, 2, 0.7]}}
    engine = ahmss.start(scenario(tmp_path, stairs() | table, ["walk to=1,0"]), rate=1)
    engine.tick()
    with pytest.raises(ahmss.InputError, match="ann's way is over flight"):
        engine.remove("flight")
    while engine.busy:
        engine.tick()
    engine.remove("flight")
    with pytest.raises(ahmss.InputError, match="deck bears ann, table"):
        engine.remove("deck")
    with pytest.raises(ahmss.InputError, match=r"deck bears ann\."):
        engine.move("deck", "at: [3.5, 0]")
    engine.move("deck", "at: [2.2, 0]")
    assert engine.world.pose("deck").position == pytest.approx((2.2, 0, 0))


def test_the_check_catches_a_slide_on_a_tread(tmp_path):
    run = play(tmp_path, stairs(rails="none"), ["walk to=1,0"])
    pelvis = run.postures("ann")[:, :3]
    start = run.times[np.argmax(Ground.of(run.frames[0]).under(pelvis) > 0.3)]

    def slid(world):
        aside = np.interp(world.time - start, (0.0, 0.4), (0.0, 0.05))
        return world.with_person("ann", world.people["ann"].shifted(np.array([0.0, aside])))

    report = ahmss.check(ahmss.Run(RATE, [slid(each) for each in run.frames], run.actions))
    assert faults(run) == [] and [each.name for each in report.broken] == ["worst_sole_slide"]
    assert report["worst_sole_slide"].time == pytest.approx(start + 0.4, abs=0.15)


def test_a_route_over_stairs_packs(tmp_path):
    world = ahmss.start(scenario(tmp_path, stairs(), [])).world
    route = Walk(on_own_level(Task(world, "ann", "floor", {"to": (1.0, 0.0, 0.7)}))).route(((),))
    footing = unpack(Route, pack(route)).footsteps.footing
    assert footing.floors[footing.on_flight] == pytest.approx([0.175, 0.35, 0.525])
    assert footing.rises.sum() == pytest.approx(0.7)
