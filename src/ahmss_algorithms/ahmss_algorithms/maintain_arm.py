"""Maintaining an arm's posture: what the hand carries stays upright, in front of the waist."""

from math import asin, radians

import numpy as np

from ahmss_algorithms import rest
from ahmss_algorithms.reaching import targets
from ahmss_algorithms.reaching.arm_fit import arm_slots, arm_to, fit_arm
from ahmss_algorithms.reaching.carrying import carrying_wrist
from ahmss_algorithms.two_handed.loads import Load, middle_of
from ahmss_core import hands
from ahmss_core.algorithm import HumanAlgorithm
from ahmss_core.body import Body
from ahmss_core.planar import flat
from ahmss_core.planning import Cue
from ahmss_core.scene import FLOOR
from ahmss_core.skeleton import HEADING, OUTWARD, POSITION, SLOT, Side
from ahmss_core.spatial import Pose, about_y, about_z, clamp, multiply
from ahmss_core.track import Track, hand_channel

EASY_RISE, MOST_TILT = radians(14), radians(8)


class MaintainArm(HumanAlgorithm):
    def plan(self, cue: Cue) -> Track:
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
        return Track(cue.start, cue.end, channels=channels, anchors={side: "chest"})

    def _one_handed(self, body: Body, side: Side) -> Pose:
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
