"""This plug-in takes a person into a bed, or out of the one that they lie in."""

from functools import cached_property

from ahmss_algorithms.contact_motion import bed_moves, tracks
from ahmss_algorithms.contact_motion.bed_sides import Bed
from ahmss_algorithms.contact_motion.solver import Move
from ahmss_core.contracts.algorithm import HumanAlgorithm
from ahmss_core.contracts.planning import Alternatives, GroundPose, PhaseTiming, Requirement, Route, Support
from ahmss_core.contracts.track import MotionTrack
from ahmss_core.errors import ActionFailed
from ahmss_core.file_model import FileModel
from ahmss_core.scene.references import SurfaceName
from ahmss_core.scene.world_key import WorldKey


class BedTransferSettings(FileModel):
    """These settings name the mattress, whose front is the foot end, and say which way the person goes."""

    mattress: SurfaceName
    """The person lies on this surface."""
    rise: bool = False
    """If true, they get out of the bed."""


class BedTransfer(HumanAlgorithm):
    """This algorithm goes between standing and lying on the back, by way of sitting on a long edge."""

    Settings = BedTransferSettings

    @cached_property
    def _settings(self) -> BedTransferSettings:
        return BedTransferSettings.model_validate(self.task.settings)

    @cached_property
    def _bed(self) -> Bed:
        return bed_moves.bed_in(WorldKey(self.task.world), self.task.human, self._settings.mattress)

    @cached_property
    def _move(self) -> Move:
        if self._settings.rise:
            return bed_moves.getting_out(self._bed)
        if side := bed_moves.side_at_hand(self._bed):
            return bed_moves.getting_in(self._bed, side)
        raise ActionFailed("no_room", f"the way into {self._bed.thing} was taken meanwhile. Try again")

    def require(self) -> Requirement:
        if self._settings.rise or bed_moves.side_at_hand(self._bed):
            return Requirement(("legs",), tracks.seconds_of(self.task, self._move))
        bound_for = [each.spots[-1] for each in self.task.traffic if each.person]
        stance = bed_moves.stance_for(self._bed, bound_for)
        return Requirement(("legs",), ground_pose=GroundPose(stance), must_be_afoot=True)

    def route(self, alternatives: Alternatives) -> Route:
        support = (
            Support() if self._settings.rise else Support("lying", self._bed.thing, ("pelvis", "spine3"))
        )
        seconds = tracks.seconds_of(self.task, self._move)
        return tracks.route_along(self.task, self._move.postures, seconds, support, alternatives)

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        return tracks.track_of(self.task.body, self._move, timing)
