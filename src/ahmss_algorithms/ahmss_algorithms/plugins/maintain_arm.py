"""This plug-in maintains an arm's posture, so that what it carries stays upright in front of the waist."""

from math import asin, radians

import numpy as np

from ahmss_algorithms.manipulation import targets
from ahmss_algorithms.manipulation.carrying import carrying_wrist
from ahmss_algorithms.manipulation.loads import Load, middle_of
from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.arm_fit import arm_slots, arm_to, fit_arm
from ahmss_core.body.model import Body
from ahmss_core.contracts.algorithm import HumanAlgorithm
from ahmss_core.contracts.planning import PhaseTiming
from ahmss_core.contracts.track import MotionTrack, hand_channel
from ahmss_core.geometry import hands
from ahmss_core.math.planar import flat
from ahmss_core.scene.model import FLOOR
from ahmss_core.skeleton import HEADING, OUTWARD, POSITION, SLOT, Side
from ahmss_core.spatial import Pose, about_y, about_z, clamp, multiply

EASY_RISE = radians(14)  # of the forearm, beyond which the load tilts with it
MOST_TILT = radians(8)  # of the load


class MaintainArm(HumanAlgorithm):
    """Holds the wrist in one pose from the chest, for as long as the hand carries something."""

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        body, side = self.task.body, targets.acting_side(self.task)
        if load := Load.carried_by(self.task.world, self.task.human):
            wrist = (
                load.on_chest(body) @ middle_of(load.grip).inverse() @ hands.wrist_on(body, load.grip, side)
            )
        else:
            wrist = self._one_handed(body, side)
        posture = rest.standing(body).copy()
        posture[arm_slots(side)] = fit_arm(
            body, side, np.array([flat(wrist)]), np.array([rest.CARRYING_SWIVEL])
        ).angles[0]
        posture[SLOT[f"{side}_fingers"]] = hands.closed_fingers(body, targets.carried(self.task)[1])
        channels = {"posture": posture[None], **hand_channel(side, flat(wrist))}
        return MotionTrack(timing.start, timing.end, channels=channels, anchors={side: "chest"})

    def _one_handed(self, body: Body, side: Side) -> Pose:
        """Return the pose, from spine3, of a wrist that carries something by itself."""
        person = self.task.person
        seated_at = np.r_[person.posture[POSITION], person.posture[HEADING]]
        x, y, z = carrying_wrist(self.task, side, None if person.support == FLOOR else seated_at).tolist()
        turn = multiply(
            about_z(-OUTWARD[side] * rest.CARRYING_TURN), targets.upright_wrist(self.task).rotation
        )
        # A forearm that points well up takes a little of the load's tilt with it, to spare the wrist.
        elbow = arm_to(body, side, np.array([x, y, z]), np.array(rest.CARRYING_SWIVEL))[2]
        tilt = clamp(asin((z - elbow[2]) / body.forearm) - EASY_RISE, 0.0, MOST_TILT)
        return Pose((x, y, z), multiply(about_y(-tilt), turn))
