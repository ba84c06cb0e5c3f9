"""This plug-in moves a carried object with the hand that holds it."""

from ahmss_algorithms.manipulation.targets import carried
from ahmss_core.body.goals import Change
from ahmss_core.contracts.algorithm import ObjectAlgorithm
from ahmss_core.contracts.planning import PhaseTiming
from ahmss_core.file_model import FileModel
from ahmss_core.spatial import Place, Pose, heading_of


class FollowHandSettings(FileModel):
    """These settings say how freely a carried object moves."""

    level: bool = False
    """If true, the object stays on its wheels, and follows only the hand's position and heading."""


class FollowHand(ObjectAlgorithm):
    """This algorithm keeps an object at the offset from the wrist that it had when it was taken."""

    Settings = FollowHandSettings

    def plan(self, timing: PhaseTiming) -> None:
        hold, grip = carried(self.task)
        T_world_object, T_world_part = (self.task.world.pose(hold.object, part) for part in ("", grip.part))
        self._level = FollowHandSettings.model_validate(self.task.settings).level
        self._height = T_world_object.position[2]
        self._T_wrist_object = hold.T_wrist_part @ T_world_part.inverse() @ T_world_object

    def step(self, time: float, wrist: Pose) -> Change:
        pose = wrist @ self._T_wrist_object
        if self._level:
            pose = Place(*pose.position[:2], heading_of(pose.rotation)).pose(self._height)
        return Change({}, pose)
