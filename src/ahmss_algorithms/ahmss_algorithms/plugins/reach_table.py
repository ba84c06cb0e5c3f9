"""This plug-in reaches through keys, while a look-up table says how to hold the collar and the elbow."""

from ahmss_algorithms.manipulation.key_postures import ArmGuide, KeyPostureGenerator
from ahmss_algorithms.manipulation.pose_generator import ReachRequest
from ahmss_algorithms.plugins import keyframe
from ahmss_algorithms.reach_tables.arm import COLLAR, palm_in_wrist
from ahmss_algorithms.reach_tables.arms import Arms
from ahmss_algorithms.reach_tables.table import Inches, TableSpec
from ahmss_core.contracts.planning import Task
from ahmss_core.errors import ActionFailed, InputError
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import composed


class TableSettings(TableSpec):
    """Says which reach table a phase uses."""

    inches: Inches = 4.0
    """This is coarser than the paper's: it is built eight times as fast, and every answer is refined."""


def arms_for(task: Task, table: TableSettings) -> Arms:
    """Return the person's arm tables. If the phase has a `motion`, they are made from that clip."""
    try:
        return Arms(task.body, table, [task.excerpt.motion] if task.excerpt else [])
    except InputError as error:
        raise ActionFailed("algorithm", error.problem) from None


class ReachTableSettings(keyframe.KeyframeSettings):
    """Holds the settings of a `reach_table` phase."""

    table: TableSettings = TableSettings()
    """This reach table poses the collar and the elbow."""


class TableGuidedGenerator(KeyPostureGenerator):
    """Makes key postures whose collar and elbow follow the phase's reach table."""

    def guide(self, request: ReachRequest, wrists: Array) -> ArmGuide:
        task, side = request.task, request.side
        arms = arms_for(task, ReachTableSettings(**task.settings).table)
        angles = arms.follow(side, composed(wrists, palm_in_wrist(task.body))).angles
        return ArmGuide(angles[:, COLLAR], arms.joints(side, angles)[1])


class ReachTable(keyframe.Keyframe):
    """Moves a hand through keys as `Keyframe` does, with the arm guided by a reach table."""

    Settings = ReachTableSettings
    plays_motions = True
    pose_generator = TableGuidedGenerator()
