import numpy as np
from mink_step import FOLLOWED, MinkFollower
from pytest import approx
from staged import body, joints, posed


def test_mink_really_solves_for_our_skeleton(world):
    goal = posed(world, (0.1, 0, 0), left_elbow=(0, -50, 0), right_hip=(0, -20, 0), right_knee=(0, 40, 0))
    follower = MinkFollower(body(world), rate=60)
    follower.follow(np.tile(goal.people["ann"].posture, (60, 1)))
    assert follower.configuration.model.njnt == 22
    for name in FOLLOWED:
        assert follower.configuration.data.body(name).xpos == approx(joints(goal).point(name), abs=0.005)
