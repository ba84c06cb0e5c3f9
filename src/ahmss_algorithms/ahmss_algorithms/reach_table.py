"""A reach through keys, in which a look-up table says how to hold the collar and the elbow."""

from ahmss_algorithms import keyframe
from ahmss_algorithms.reaching.arm_motion import ArmGuide
from ahmss_algorithms.reaching.targets import acting_side
from ahmss_algorithms.tables.arm import COLLAR, palm_in_wrist
from ahmss_algorithms.tables.arms import Arms
from ahmss_algorithms.tables.table import Inches, TableSpec
from ahmss_core.arrays import Array
from ahmss_core.errors import ActionFailed, InputError
from ahmss_core.planar import composed
from ahmss_core.planning import Task


class Table(TableSpec):
    inches: Inches = 4.0
    """Coarser than the paper's: it is built eight times as fast, and every answer is refined."""


def arms_for(task: Task, table: Table) -> Arms:
    """A phase's `motion` is the clip to make the table from."""
    try:
        return Arms(task.body, table, [task.excerpt.motion] if task.excerpt else [])
    except InputError as error:
        raise ActionFailed("algorithm", error.problem) from None


class Settings(keyframe.Settings):
    table: Table = Table()


class ReachTable(keyframe.Keyframe):
    Settings = Settings
    plays_motions = True

    def guide(self) -> ArmGuide:
        side, arms = acting_side(self.task), arms_for(self.task, Settings(**self.task.settings).table)

        def collars_and_elbows(wrists: Array) -> tuple[Array, Array]:
            angles = arms.follow(side, composed(wrists, palm_in_wrist(self.task.body))).angles
            return angles[:, COLLAR], arms.joints(side, angles)[1]

        return collars_and_elbows
