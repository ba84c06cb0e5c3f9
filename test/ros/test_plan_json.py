"""Planning data crosses JSON unchanged. This needs no ROS."""

import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ahmss
from ahmss_core import plan_json
from ahmss_core.host import LocalHost
from ahmss_core.planning import Alternatives, Cue, Requirement, Route, Task
from ahmss_main.engine import MainEngine


def crossed(kind, value):
    return plan_json.load(kind, plan_json.dump(kind, value))


@given(st.floats(allow_nan=False))
def test_every_float_keeps_its_bits(number):
    route = crossed(
        Route, Route(np.array([number]), np.full((1, 4), number), np.zeros(3), np.float64(number))
    )
    assert {each.hex() for each in (route.end, route.times[0], route.places[0, 3])} == {number.hex()}


def test_an_array_with_no_rows_keeps_its_shape():
    assert crossed(Route, Route(np.zeros(1), np.zeros((1, 4)), np.zeros(3), 0.0)).footsteps.shape == (0, 6)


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

    def start(self, instance, task, cue):
        super().start(instance, self._crossed(task), crossed(Cue, cue))


def test_the_room_is_the_same_when_every_plan_crosses_json():
    direct = ahmss.run("room", rate=10)
    engine = MainEngine(ahmss.load("room"), 10, HostBehindJson.named)
    postures = [engine.tick().people["instructor"].posture for _ in direct.frames[1:]]
    assert engine.records == direct.actions
    np.testing.assert_allclose(postures, direct.postures("instructor")[1:], rtol=0, atol=1e-9)
