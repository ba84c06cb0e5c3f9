"""A whole algorithm, written from nothing. Its phase gives it `seconds` and `weights: {head: 9}`."""

import numpy as np

from ahmss_core import SLOT, HumanAlgorithm, MotionTrack, PhaseTiming, Requirement, time_grid


class Nod(HumanAlgorithm):
    def require(self) -> Requirement:
        return Requirement(claims=("head",), seconds=self.task.seconds)

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        times = time_grid(timing.start, timing.end)
        postures = np.tile(timing.route.rest, (len(times), 1))
        postures[:, SLOT["head"]] += np.outer(np.sin(np.linspace(0, np.pi, len(times))) ** 2, (0, 0.4, 0))
        return MotionTrack(timing.start, timing.end, times, {"posture": postures})
