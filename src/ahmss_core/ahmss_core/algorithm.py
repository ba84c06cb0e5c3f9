"""The two kinds of algorithm. Object files name them; entry points in `ahmss.algorithms` supply them."""

from abc import ABC, abstractmethod
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import ClassVar

from ahmss_core.arrays import Array
from ahmss_core.errors import ActionFailed, unknown_name
from ahmss_core.files.model import FileModel
from ahmss_core.goals import Change, Proposal
from ahmss_core.planning import Alternatives, Cue, Requirement, Route, Task
from ahmss_core.spatial import Pose

ENTRY_POINT_GROUP = "ahmss.algorithms"


class Algorithm:
    """One instance serves one phase. Raise ActionFailed while planning to refuse it."""

    Settings: ClassVar[type[FileModel]] = FileModel
    """What an object file may write under `with`."""
    plays_motions: ClassVar[bool] = False
    """Whether an object file may give it a `motion`, which then comes as its task's `excerpt`."""
    follows_trackers: ClassVar[bool] = False
    """Whether its task gets the `tracks` of the file that the scenario names for the person."""

    def __init__(self, task: Task) -> None:
        self.task = task

    def plan(self, cue: Cue) -> None:
        """Get ready to step."""


class HumanAlgorithm(Algorithm, ABC):
    """`require`, `route` and `plan` are each called on a fresh instance, perhaps in another process."""

    def require(self) -> Requirement:
        return Requirement(seconds=self.task.seconds or 0.0)

    def route(self, alternatives: Alternatives) -> Route:
        """Meet the demands of the actions in the mix. Only an algorithm with the legs is asked."""
        raise ActionFailed("algorithm", f"{type(self).__name__} cannot move the legs")

    def halt(self, time: float) -> Route | None:
        """Come to a stand as soon after a time as is natural, and return that route.

        Only a planned instance with the legs is asked. None means that it must run to its end.
        """
        return None

    def sense(self, trackers: dict[str, Pose]) -> None:
        """Called before each step, with the latest pose of each of the person's live trackers."""

    @abstractmethod
    def step(self, time: float, posture: Array) -> Proposal:
        """`posture` is the person's latest. Times need not rise, and may lie just outside the cue."""


class ObjectAlgorithm(Algorithm, ABC):
    """It is planned at the moment its phase starts, so its task has the world as it then is."""

    @abstractmethod
    def step(self, time: float, wrist: Pose) -> Change:
        """`wrist` is the solved world pose of the phase's hand."""


@cache
def installed_algorithms() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=ENTRY_POINT_GROUP)}


def load_algorithm(name: str) -> type[Algorithm]:
    if name not in installed_algorithms():
        raise ActionFailed("algorithm", unknown_name("algorithm", name, installed_algorithms()))
    try:
        return installed_algorithms()[name].load()
    except Exception as error:
        raise ActionFailed("algorithm", f"the algorithm '{name}' cannot be loaded: {error}") from error
