"""Maintaining an arm's posture: what the hand carries stays upright, in front of the waist."""

import numpy as np

from ahmss_algorithms import rest
from ahmss_algorithms.planar import flat
from ahmss_algorithms.reaching import targets
from ahmss_algorithms.reaching.arm_fit import arm_slots, fit_arm
from ahmss_core import hands
from ahmss_core.algorithm import HumanAlgorithm
from ahmss_core.arrays import Array
from ahmss_core.goals import HandGoal, Proposal
from ahmss_core.planning import Cue
from ahmss_core.skeleton import OUTWARD, SLOT
from ahmss_core.spatial import Pose, about_z, multiply


class MaintainArm(HumanAlgorithm):
    def plan(self, cue: Cue) -> None:
        body, side = self.task.body, targets.acting_side(self.task)
        x, y, z = rest.carrying_wrist(body, side).tolist()
        turn = multiply(
            about_z(-OUTWARD[side] * rest.CARRYING_TURN), targets.upright_wrist(self.task).rotation
        )
        wrist = Pose((x, y, z), turn)
        posture = rest.standing(body).copy()
        posture[arm_slots(side)] = fit_arm(
            body, side, np.array([flat(wrist)]), np.array([rest.CARRYING_SWIVEL])
        ).angles[0]
        posture[SLOT[f"{side}_fingers"]] = hands.closed_fingers(body, targets.carried(self.task)[1])
        self._proposal = Proposal(posture, hands=(HandGoal(side, "chest", wrist),))

    def step(self, time: float, posture: Array) -> Proposal:
        return self._proposal
