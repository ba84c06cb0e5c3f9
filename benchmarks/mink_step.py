"""The yardstick for speed: one whole-body IK step in mink, on our 22 joints."""

from time import process_time

import mink
import mujoco
import numpy as np

from ahmss_core.body import kinematics
from ahmss_core.body.model import Body
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import JOINTS, PARENT

FOLLOWED = ("pelvis", "left_wrist", "right_wrist", "left_ankle", "right_ankle")


def skeleton_model(body: Body) -> mujoco.MjModel:
    """A free pelvis and 21 ball joints. They have no limits, which would only slow mink down."""
    spec = mujoco.MjSpec()
    for name in JOINTS:
        parent = spec.body(PARENT[name]) if name in PARENT else spec.worldbody
        link = parent.add_body(name=name, pos=body.offsets[name])
        link.add_joint(type=mujoco.mjtJoint.mjJNT_BALL if name in PARENT else mujoco.mjtJoint.mjJNT_FREE)
        link.add_geom(size=(0.02, 0.0, 0.0))  # for a mass, without which it does not compile
    return spec.compile()


class MinkFollower:
    """Follows a person's pelvis, wrists and ankles, with one step for each posture."""

    def __init__(self, body: Body, rate: float) -> None:
        self._body, self._interval = body, 1 / rate
        self.configuration = mink.Configuration(skeleton_model(body))
        self._frames = {
            name: mink.FrameTask(name, "body", position_cost=1.0, orientation_cost=0.3, lm_damping=1.0)
            for name in FOLLOWED
        }
        rest = mink.PostureTask(self.configuration.model, cost=0.01)
        rest.set_target_from_configuration(self.configuration)
        self._tasks = [*self._frames.values(), rest]

    def follow(self, postures: Array) -> float:
        """Return the CPU seconds spent in solving and integrating. Setting the targets is not counted."""
        joints = kinematics.forward(self._body, postures, fingers=False)
        targets = {name: np.hstack([joints.rotation(name), joints.point(name)]) for name in FOLLOWED}
        spent = 0.0
        for frame in range(len(postures)):
            for name, task in self._frames.items():
                task.set_target(mink.SE3(wxyz_xyz=targets[name][frame]))
            started = process_time()
            velocity = mink.solve_ik(self.configuration, self._tasks, self._interval, "daqp", damping=1e-3)
            self.configuration.integrate_inplace(velocity, self._interval)
            spent += process_time() - started
        return spent
