"""The yardstick for reach tables: mink on the same arm, with the same joints and the same limits."""

from time import process_time

import mink
import mujoco
import numpy as np

from ahmss_algorithms.reach_tables.arm import Arm
from ahmss_algorithms.reach_tables.pruning import NEUTRAL
from ahmss_core import spatial
from ahmss_core.math.arrays import Array

X, Y, Z = np.eye(3)
# Each link's hinges, as an axis and which of our nine angles it is. The others are ball joints.
HINGES = {"collar": [(X, 0), (Z, 1)], "elbow": [(Y, 5), (Z, 6)]}
BALLS = {"shoulder": (2, 3, 4), "wrist": (7, 8)}
MOST_STEPS = 100
CLOSE, ALIGNED, STILL = 0.001, np.radians(1), 1e-3
NUDGE = 1e-6


class SwingTwistLimit(mink.Limit):
    """Our ranges for the ball joints, which MuJoCo cannot state. The wrist's twist stays at zero."""

    def __init__(self, model: mujoco.MjModel, arm: Arm) -> None:
        self.seconds, self._model = 0.0, model
        self._lower, self._upper = (
            np.r_[np.take(ends, [*BALLS["shoulder"], *BALLS["wrist"]]), slack]
            for ends, slack in ((arm.lower, -1e-4), (arm.upper, 1e-4))
        )

    def compute_qp_inequalities(self, configuration: mink.Configuration, dt: float) -> mink.Constraint:
        started, angles, slopes = process_time(), [], np.zeros((6, self._model.nv))
        for row, name in zip((0, 3), BALLS, strict=True):
            joint = self._model.joint(name)
            turn = tuple(configuration.data.qpos[joint.qposadr[0] :][:4].tolist())
            angles += spatial.to_swing_twist(turn)
            for column, axis in enumerate(np.eye(3).tolist(), joint.dofadr[0]):
                nudged = spatial.to_swing_twist(spatial.multiply(turn, spatial.about(axis, NUDGE)))
                slopes[row : row + 3, column] = np.subtract(nudged, angles[row:]) / NUDGE
        room = np.r_[self._upper - angles, angles - self._lower]
        self.seconds += process_time() - started
        return mink.Constraint(G=np.r_[slopes, -slopes], h=0.95 * room)


class MinkArm:
    """`seconds` is the time spent in mink. That of our own limit, which is plain Python, is left out."""

    def __init__(self, arm: Arm, turn_cost: float, posture_cost: float = 0.0) -> None:
        spec = mujoco.MjSpec()
        spec.compiler.degree, link = False, spec.worldbody
        for name, offset in zip(("collar", "shoulder", "elbow", "wrist"), arm.offsets, strict=False):
            link = link.add_body(name=name, pos=offset)
            link.add_geom(size=(0.02, 0.0, 0.0))
            for axis, n in HINGES.get(name, ()):
                if arm.lower[n] < arm.upper[n]:  # an arm of seven joints has none in the collar
                    link.add_joint(axis=axis, range=(arm.lower[n], arm.upper[n]), limited=True)
            if name in BALLS:
                link.add_joint(name=name, type=mujoco.mjtJoint.mjJNT_BALL)
        link.add_site(name="palm", pos=arm.offsets[-1])
        model, swing = spec.compile(), spatial.from_swing_twist
        self._neutral = np.r_[NEUTRAL[:2], swing(*NEUTRAL[2:5]), NEUTRAL[5:7], swing(*NEUTRAL[7:], 0.0)]
        self._neutral = self._neutral[-model.nq :]
        self._configuration = mink.Configuration(model, self._neutral)
        self._palm = mink.FrameTask("palm", "site", 1.0, turn_cost, lm_damping=0.3)
        self._tasks: list[mink.Task] = [self._palm]
        if posture_cost:
            self._tasks.append(mink.PostureTask(model, cost=posture_cost))
            self._tasks[-1].set_target(self._neutral)
        self._balls = SwingTwistLimit(model, arm)
        self._limits = [mink.ConfigurationLimit(model), self._balls]
        self._spent, self.steps = 0.0, 0

    @property
    def seconds(self) -> float:
        return self._spent - self._balls.seconds

    def solve(self, targets: Array, *, from_neutral: bool) -> tuple[Array, Array]:
        """Palms and elbows. It steps until the palm is there, or until the arm stops moving."""
        configuration, found, alone = self._configuration, [], len(self._tasks) == 1
        for target in targets:
            self._palm.set_target(mink.SE3(wxyz_xyz=np.r_[target[3:], target[:3]]))
            if from_neutral:
                configuration.update(self._neutral)
            started = process_time()
            for _ in range(MOST_STEPS):
                step = mink.solve_ik(configuration, self._tasks, 1.0, "daqp", 1e-5, limits=self._limits)
                configuration.integrate_inplace(step, 1.0)
                self.steps += 1
                if np.abs(step).max() < STILL or (alone and self._is_there()):
                    break
            self._spent += process_time() - started
            palm = configuration.get_transform_frame_to_world("palm", "site").wxyz_xyz
            found.append(np.r_[palm[4:], palm[:4], configuration.data.body("elbow").xpos])
        return np.array(found)[:, :7], np.array(found)[:, 7:]

    def _is_there(self) -> bool:
        error = self._palm.compute_error(self._configuration)
        return bool(error[:3] @ error[:3] < CLOSE**2 and error[3:] @ error[3:] < ALIGNED**2)
