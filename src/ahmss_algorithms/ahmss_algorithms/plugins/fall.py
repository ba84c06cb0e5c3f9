"""This plug-in has a person lose their balance and fall to the floor."""

from functools import cached_property

from ahmss_algorithms.contact_motion import tracks
from ahmss_algorithms.contact_motion.falls import Way, falling
from ahmss_algorithms.contact_motion.room import Fault
from ahmss_algorithms.contact_motion.solver import Move
from ahmss_core.contracts.algorithm import HumanAlgorithm
from ahmss_core.contracts.planning import Alternatives, PhaseTiming, Requirement, Route, Support
from ahmss_core.contracts.track import MotionTrack
from ahmss_core.errors import ActionFailed
from ahmss_core.file_model import FileModel
from ahmss_core.geometry.levels.lowering import EDGE
from ahmss_core.scene.world_key import WorldKey


class FallSettings(FileModel):
    """These settings say which way the person falls, as they see it. It is forward by default."""

    way: Way | None = None
    """The person falls in this direction, or else forward."""


class FallDown(HumanAlgorithm):
    """This algorithm falls from where the person stands. Gravity times it, and not the person's pace."""

    Settings = FallSettings

    @cached_property
    def _move(self) -> Move:
        task, way = self.task, FallSettings.model_validate(self.task.settings).way or "forward"
        if not task.person.is_standing or task.person.holds:
            raise ActionFailed("condition", "a fall begins on the feet, with both hands free to break it")
        if isinstance(move := falling(WorldKey(task.world), task.human, way), Fault):
            where = way if way in ("forward", "back") else f"to the {way}"
            outcome = f"go over {EDGE}" if move.in_the_way == EDGE else f"hit {move.in_the_way}"
            problem = f"a fall {where} would {outcome}. Fall another way, or somewhere else"
            raise ActionFailed("no_room", problem, in_the_way=move.in_the_way)
        return move

    def require(self) -> Requirement:
        return Requirement(("legs",), float(self._move.times[-1]))

    def route(self, alternatives: Alternatives) -> Route:
        seconds = float(self._move.times[-1])
        return tracks.route_along(self.task, self._move.postures, seconds, Support("lying"), alternatives)

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        return tracks.track_of(self.task.body, self._move, timing)
