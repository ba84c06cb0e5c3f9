"""Depths of capsules and solids, against cases worked by hand and against MuJoCo."""

import mujoco
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from ahmss_core.geometry.obstacles import solids_in
from ahmss_core.geometry.penetration import Capsules, capsule_overlaps, solid_overlaps
from ahmss_core.scene.model import Scene, Shape, Thing
from ahmss_core.scene.world import ThingState, World
from ahmss_core.spatial import Pose


def solid(kind, size, pose):
    thing = Thing("it", "it", (Shape("it", kind, "", Pose(), tuple(size), (1, 1, 1, 1)),))
    return solids_in([World(Scene({"it": thing}, {}), 0.0, {}, {"it": ThingState(pose)})], thing)


def test_a_capsule_is_as_deep_as_its_deepest_point():
    box = solid("box", (1, 1, 1), Pose())
    starts, ends = np.array([[(-2, 0, 0.53), (0, 0, 0.6)]]), np.array([[(2, 0, 0.53), (0, 0, 2)]])
    found = capsule_overlaps(Capsules(starts, ends, np.array([0.05, 0.05])), box, 0.0)
    assert found.shapes.tolist() == [0] and found.depths == pytest.approx([0.02])


@pytest.mark.parametrize("kinds", [("box", "box"), ("cylinder", "box"), ("sphere", "box")])
def test_the_depth_of_two_solids_is_that_of_mujoco(kinds):
    chance, errors = np.random.default_rng(0), []
    for _ in range(60):
        spec, rows = mujoco.MjSpec(), []
        for kind in kinds:
            x, y, z = chance.uniform(0.1, 0.4, 3)
            size = {"box": (x, y, z), "cylinder": (x, x, z), "sphere": (x, x, x)}[kind]
            halves = np.array((x, z, z) if kind == "cylinder" else size) / 2
            at, turn = chance.uniform(-0.15, 0.15, 3), np.roll(Rotation.random(None, chance).as_quat(), 1)
            geom = getattr(mujoco.mjtGeom, f"mjGEOM_{kind.upper()}")
            spec.worldbody.add_geom(type=geom, size=halves, pos=at, quat=turn)
            rows.append(solid(kind, size, Pose(tuple(at), tuple(turn))))
        data = mujoco.MjData(model := spec.compile())
        mujoco.mj_kinematics(model, data)
        if 0 < (depth := -mujoco.mj_geomDistance(model, data, 0, 1, 1.0, None)) < 0.05:
            errors.append(solid_overlaps(*rows, 0.0).depths[0] - depth)
    assert len(errors) > 5 and min(errors) > -1e-3 and np.median(errors) < 1e-3


def test_a_finger_through_a_thin_panel_is_as_deep_as_its_way_out():
    finger = Capsules(np.array([[(0, 0, -0.02)]]), np.array([[(0, 0, 0.03)]]), np.array([0.009]))
    found = capsule_overlaps(finger, solid("box", (1, 1, 0.01), Pose()), 0.0)
    assert found.depths == pytest.approx([0.02 + 0.005 + 0.009])
