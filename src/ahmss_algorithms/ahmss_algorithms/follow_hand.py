"""Following the hand: a carried object keeps the offset that it had when it was taken."""

from ahmss_algorithms.reaching.targets import carried
from ahmss_core.algorithm import ObjectAlgorithm
from ahmss_core.goals import Change
from ahmss_core.planning import Cue
from ahmss_core.spatial import Pose


class FollowHand(ObjectAlgorithm):
    def plan(self, cue: Cue) -> None:
        hold, grip = carried(self.task)
        world = self.task.world
        self._T_wrist_object = (
            hold.T_wrist_part @ world.pose(hold.object, grip.part).inverse() @ world.pose(hold.object)
        )

    def step(self, time: float, wrist: Pose) -> Change:
        return Change({}, wrist @ self._T_wrist_object)
