"""This plug-in moves a seat with the person who sits on it."""

from ahmss_core.body.goals import Change
from ahmss_core.contracts.algorithm import ObjectAlgorithm
from ahmss_core.contracts.planning import PhaseTiming
from ahmss_core.spatial import Pose, add, dot, rotate, scale, sub

LEAST_SLIDE = 1e-6  # metres


class FollowPelvis(ObjectAlgorithm):
    """This algorithm slides an object along its own heading, as far as the pelvis goes that way."""

    follows_pelvis = True

    def plan(self, timing: PhaseTiming) -> None:
        self._start, self._pelvis = self.task.world.pose(self.task.object), self.task.person.place.pose()
        self._ahead = rotate(self._pelvis.rotation, (1.0, 0.0, 0.0))

    def step(self, time: float, wrist: Pose) -> Change:
        slid = dot(sub(wrist.position, self._pelvis.position), self._ahead)
        position = add(self._start.position, scale(self._ahead, slid))
        return Change({}, Pose(position, self._start.rotation) if abs(slid) > LEAST_SLIDE else None)
