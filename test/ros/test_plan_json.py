"""Planning data crosses JSON unchanged. This needs no ROS."""

import json
import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ahmss
from ahmss_core.contracts import plan_json
from ahmss_core.contracts.host import LocalHost
from ahmss_core.contracts.planning import (
    Alternatives,
    Footsteps,
    PhaseTiming,
    Requirement,
    RootTrajectory,
    Route,
    Task,
)
from ahmss_core.contracts.track import MotionTrack, hand_channel
from ahmss_main.engine import MainEngine


def crossed(kind, value):
    return plan_json.load(kind, plan_json.dump(kind, value))


@given(st.floats(allow_nan=False))
def test_every_float_keeps_its_bits(number):
    root = RootTrajectory.from_places(number, np.full(4, number))
    route = crossed(Route, Route(root=root, rest=np.zeros(3), end=np.float64(number)))
    assert {each.hex() for each in (route.end, route.root.times[0], route.root.places[0, 3])} == {
        number.hex()
    }


def test_an_array_with_no_rows_keeps_its_shape():
    assert crossed(Footsteps, Footsteps()).ankles.shape == (0, 3)


@pytest.mark.parametrize(
    "send", [lambda track: crossed(MotionTrack, track), lambda track: pickle.loads(pickle.dumps(track))]
)
def test_a_track_travels_whole_and_compactly(send):
    times, postures = np.linspace(1.0, 2.0, 61), np.random.default_rng(0).normal(size=(61, 81))
    channels = {"posture": postures, "own": 2 * times, **hand_channel("left", (1, 2, 3, 1, 0, 0, 0), 0.5)}
    track = MotionTrack(1.0, 2.0, times, channels, {"left": "chest"})
    before, arrived = track.proposal(1.234), send(track)
    after = arrived.proposal(1.234)
    assert (after.posture.tolist(), *after[1:]) == (before.posture.tolist(), *before[1:])
    assert [(hand.side, hand.anchor) for hand in after.hands] == [("left", "chest")]
    assert arrived.sample("own", 1.234) == pytest.approx([2.468])
    assert max(len(plan_json.dump(MotionTrack, track)), len(pickle.dumps(track))) < 1.5 * postures.nbytes


def test_a_task_leaves_its_scene_behind_and_gets_the_receivers():
    world = ahmss.load("room").world
    scenes, text = plan_json.KnownScenes(), plan_json.dump_scene(world.scene)
    assert scenes.find(text.id) is None
    scene = scenes.find(*text)
    assert scenes.find(text.id) is scenes.find(*text) is scene
    assert json.loads(plan_json.dump_scene(scene).json) == json.loads(text.json)

    sent = plan_json.dump_task(Task(world, "instructor", "door", {"limit": math.inf}))
    task = plan_json.load_task(sent, scene)
    assert len(sent) < len(text.json) / 5
    assert task.world.scene is scene
    assert (task.world.things, task.settings) == (world.things, {"limit": math.inf})


def test_a_scene_cannot_take_anothers_id():
    with pytest.raises(ValueError, match="digest"):
        plan_json.KnownScenes().find("0" * 16, '{"things": {}, "humans": {}}')


class HostBehindJson(LocalHost):
    scenes = plan_json.KnownScenes()

    def _crossed(self, task):
        scene = self.scenes.find(*plan_json.dump_scene(task.world.scene))
        return plan_json.load_task(plan_json.dump_task(task), scene)

    def require(self, task):
        return crossed(Requirement, super().require(self._crossed(task)))

    def route(self, task, alternatives):
        return crossed(Route, super().route(self._crossed(task), crossed(Alternatives, alternatives)))

    def plan(self, task, timing):
        return crossed(MotionTrack, super().plan(self._crossed(task), crossed(PhaseTiming, timing)))

    def start(self, instance, task, timing, track):
        super().start(instance, self._crossed(task), *crossed(plan_json.TimingAndTrack, (timing, track)))


def test_the_room_is_the_same_when_every_plan_crosses_json():
    direct = ahmss.run("room", rate=10)
    engine = MainEngine(ahmss.load("room"), 10, HostBehindJson.named)
    postures = [engine.tick().people["instructor"].posture for _ in direct.frames[1:]]
    assert engine.records == direct.actions
    np.testing.assert_allclose(postures, direct.postures("instructor")[1:], rtol=0, atol=1e-9)
