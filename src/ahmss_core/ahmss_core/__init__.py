"""This package holds the body, the world, their files, and the contracts between the other packages.

The names below are the plug-in API, so an algorithm needs one import. See docs/reference/plug-in-api.md.

    from ahmss_core import HumanAlgorithm, PhaseTiming, MotionTrack
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ahmss_core.body.goals import Change, FootGoal, GazeGoal, HandGoal, LegGoal, Proposal
    from ahmss_core.body.model import Body
    from ahmss_core.contracts.algorithm import HumanAlgorithm, ObjectAlgorithm, predictable
    from ahmss_core.contracts.inputs import LiveInputs, Velocity
    from ahmss_core.contracts.planning import (
        Alternatives,
        BaseConstraint,
        Extent,
        Footsteps,
        GroundPose,
        Halt,
        PhaseTiming,
        Requirement,
        RootTrajectory,
        Route,
        StateCurves,
        Support,
        Task,
        TimeWarp,
        TrunkPoses,
        WristConstraint,
    )
    from ahmss_core.contracts.track import MotionTrack, feet_channel, freed_hand_channel, hand_channel
    from ahmss_core.errors import ActionFailed
    from ahmss_core.file_model import FileModel
    from ahmss_core.geometry.hands import SHAPES
    from ahmss_core.math.arrays import Array
    from ahmss_core.math.curves import time_grid
    from ahmss_core.scene.references import FrameName, FrameOrWord, GripName, StateName, SurfaceName
    from ahmss_core.scene.world import World
    from ahmss_core.skeleton import POSTURE_SIZE, SLOT, Side
    from ahmss_core.spatial import Place, Pose

__all__ = [
    "POSTURE_SIZE",
    "SHAPES",
    "SLOT",
    "ActionFailed",
    "Alternatives",
    "Array",
    "BaseConstraint",
    "Body",
    "Change",
    "Extent",
    "FileModel",
    "FootGoal",
    "Footsteps",
    "FrameName",
    "FrameOrWord",
    "GazeGoal",
    "GripName",
    "GroundPose",
    "Halt",
    "HandGoal",
    "HumanAlgorithm",
    "LegGoal",
    "LiveInputs",
    "MotionTrack",
    "ObjectAlgorithm",
    "PhaseTiming",
    "Place",
    "Pose",
    "Proposal",
    "Requirement",
    "RootTrajectory",
    "Route",
    "Side",
    "StateCurves",
    "StateName",
    "Support",
    "SurfaceName",
    "Task",
    "TimeWarp",
    "TrunkPoses",
    "Velocity",
    "World",
    "WristConstraint",
    "feet_channel",
    "freed_hand_channel",
    "hand_channel",
    "predictable",
    "time_grid",
]
_MODULES = (
    *("errors", "file_model", "spatial", "skeleton", "math.arrays", "math.curves", "body.goals"),
    *("body.model", "scene.references", "scene.world", "geometry.hands", "contracts.inputs"),
    *("contracts.track", "contracts.planning", "contracts.algorithm"),
)


def __getattr__(name: str) -> Any:
    """Load a name of the API on first use, so that `ahmss --help` does not wait for numpy."""
    for home in _MODULES if name in __all__ else ():
        if hasattr(module := import_module(f"{__name__}.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
