"""A reach through keys, in which a look-up table says how to hold the collar and the elbow."""

from ahmss_algorithms.manipulation.arm_motion import ArmGuide
from ahmss_algorithms.manipulation.targets import acting_side
from ahmss_algorithms.plugins import keyframe
from ahmss_algorithms.reach_tables.arm import COLLAR, palm_in_wrist
from ahmss_algorithms.reach_tables.arms import Arms
from ahmss_algorithms.reach_tables.table import Inches, TableSpec
from ahmss_core.contracts.planning import Task
from ahmss_core.errors import ActionFailed, InputError
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import composed


class TableSettings(TableSpec):
    inches: Inches = 4.0
    """Coarser than the paper's: it is built eight times as fast, and every answer is refined."""


def arms_for(task: Task, table: TableSettings) -> Arms:
    """A phase's `motion` is the clip to make the table from."""
    try:
        return Arms(task.body, table, [task.excerpt.motion] if task.excerpt else [])
    except InputError as error:
        raise ActionFailed("algorithm", error.problem) from None


class ReachTableSettings(keyframe.KeyframeSettings):
    table: TableSettings = TableSettings()


class ReachTable(keyframe.Keyframe):
    Settings = ReachTableSettings
    plays_motions = True

    def guide(self) -> ArmGuide:
        side, arms = (
            acting_side(self.task),
            arms_for(self.task, ReachTableSettings(**self.task.settings).table),
        )

        def collars_and_elbows(wrists: Array) -> tuple[Array, Array]:
            angles = arms.follow(side, composed(wrists, palm_in_wrist(self.task.body))).angles
            return angles[:, COLLAR], arms.joints(side, angles)[1]

        return collars_and_elbows
