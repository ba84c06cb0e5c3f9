"""An algorithm moves either a person or an object.

Object files name algorithms, and entry points in the group `ahmss.algorithms` supply them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from logging import getLogger
from typing import ClassVar, TypeVar

from ahmss_core.body.goals import Change, Proposal
from ahmss_core.contracts.inputs import LiveInputs
from ahmss_core.contracts.planning import Alternatives, Halt, PhaseTiming, Requirement, Route, Task
from ahmss_core.contracts.track import MotionTrack
from ahmss_core.errors import ActionFailed, unknown_name
from ahmss_core.file_model import FileModel
from ahmss_core.spatial import Pose

ENTRY_POINT_GROUP = "ahmss.algorithms"
OUR_MODULES = "ahmss_algorithms."
Step = TypeVar("Step", bound=Callable[..., Proposal | Change])


def predictable(step: Step) -> Step:
    """Mark a `step` that keeps no state, reads no `inputs` and always gives goals for the same hands.

    It may then be asked for frames before they are due. A `step` that overrides it is unmarked again.
    """
    vars(step)["is_predictable"] = True
    return step


class Algorithm:
    """Serves one phase of an action. It refuses the phase by raising ActionFailed while planning."""

    Settings: ClassVar[type[FileModel]] = FileModel
    """This model checks what an object file writes under `with`."""
    plays_motions: ClassVar[bool] = False
    """If true, an object file may give it a `motion`, which comes as its task's `excerpt`."""
    follows_trackers: ClassVar[bool] = False
    """If true, its task's `tracker_recording` is the file that the scenario names for the person."""

    def __init__(self, task: Task) -> None:
        self.task = task


class HumanAlgorithm(Algorithm):
    """Moves a person. `require`, `route` and `plan` are pure functions of the task and their arguments.

    Each of them runs on a fresh instance, perhaps in another process, and one more instance does all the
    stepping. So a constructor must be cheap, and whatever `step` needs of the plan must be in the track.
    A plan may start late in real time. `step` and `halt` are then given times as they were planned.
    """

    redirects: ClassVar[bool] = False
    """If true, it can plan on from a walk of its own that is `under_way`. Otherwise the legs stop first."""
    live_input: ClassVar[str] = ""
    """This names what it cannot move without and only a running engine is given, such as "a velocity"."""

    def require(self) -> Requirement:
        """Return what the phase needs: body parts, time, and constraints on the wrists and the base."""
        return Requirement(seconds=self.task.seconds or 0.0)

    def route(self, alternatives: Alternatives) -> Route:
        """Return a route that meets the base constraints of one of the alternatives.

        The algorithm that claims the legs is asked or, if none does, that of the `while_supporting` phase.
        That one raises ActionFailed with the code `out_of_reach` to have the person walk over instead.
        """
        raise ActionFailed("algorithm", f"{type(self).__name__} cannot move the legs")

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        """Return the phase's motion. The default is an empty track, for a `step` that is all procedural."""
        return MotionTrack(timing.start, timing.end)

    @predictable
    def step(self, track: MotionTrack, time: float, inputs: LiveInputs) -> Proposal:
        """Sample the track. Override this only to add what is procedural or live.

        Times need not rise, and may lie just outside the phase. Only an improvised algorithm may keep state.
        """
        return track.proposal(time)

    def halt(self, track: MotionTrack, time: float, timing: PhaseTiming) -> Halt | None:
        """Return a plan that comes to a stand as soon after a time as is natural.

        Only the stepping instance of a phase with the legs is asked. None means that it must run to its end.
        """
        return None


class ObjectAlgorithm(Algorithm, ABC):
    """Changes objects. It is planned as its phase starts, so its task has the world as it then is."""

    follows_pelvis: ClassVar[bool] = False
    """If true, `step` is given the pelvis's position and heading in place of the wrist's pose."""

    def plan(self, timing: PhaseTiming) -> None:
        """Get ready to step."""

    @abstractmethod
    def step(self, time: float, wrist: Pose) -> Change:
        """Return the change at a scene time, given the solved world pose of the phase's wrist."""


@cache
def installed_algorithms() -> dict[str, list[EntryPoint]]:
    """Return the entry points that offer each name.

    A stock name stays ours, so that a package cannot change stock motion.
    """
    offers: dict[str, dict[str, EntryPoint]] = {}
    for point in entry_points(group=ENTRY_POINT_GROUP):
        offers.setdefault(point.name, {})[point.value] = point
    installed = {}
    for name, points in offers.items():
        ours = [each for each in points.values() if each.value.startswith(OUR_MODULES)]
        installed[name] = ours or list(points.values())
        for ignored in (each for each in points.values() if each not in installed[name]):
            getLogger(__name__).warning(
                "%s is ignored: '%s' is a stock algorithm's name", ignored.value, name
            )
    return installed


def load_algorithm(name: str) -> type[Algorithm]:
    """Import an algorithm by name. Raise ActionFailed if it is unknown, ambiguous or broken."""
    if name not in installed_algorithms():
        raise ActionFailed("algorithm", unknown_name("algorithm", name, installed_algorithms()))
    point, *rivals = installed_algorithms()[name]
    if rivals:
        values = " and ".join(sorted(each.value for each in (point, *rivals)))
        raise ActionFailed("algorithm", f"the algorithm '{name}' is installed as {values}. Keep only one")
    try:
        algorithm = point.load()
    except (Exception, SystemExit) as error:
        problem = f"the algorithm '{name}' cannot be loaded: {type(error).__name__}: {error}"
        raise ActionFailed("algorithm", problem) from error
    if not (isinstance(algorithm, type) and issubclass(algorithm, HumanAlgorithm | ObjectAlgorithm)):
        problem = f"the algorithm '{name}' is {point.value}, which is no HumanAlgorithm or ObjectAlgorithm"
        raise ActionFailed("algorithm", problem)
    return algorithm


def loadable(name: str) -> type[Algorithm] | None:
    """Return an algorithm, or None for a broken one, which must fail only the action that runs it."""
    try:
        return load_algorithm(name)
    except ActionFailed:
        return None
