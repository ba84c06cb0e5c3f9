"""This plug-in takes a person from whatever posture they are in on the floor to another."""

from functools import cached_property

import numpy as np

from ahmss_algorithms.contact_motion import tracks
from ahmss_algorithms.contact_motion.floor_moves import FloorMove, place_after
from ahmss_algorithms.contact_motion.rests import KINDS, Posture
from ahmss_algorithms.contact_motion.room import Fault, obstacles_around
from ahmss_algorithms.contact_motion.solver import Move
from ahmss_algorithms.navigation.low_places import place_to_get_down
from ahmss_algorithms.postures.low_rest import is_low
from ahmss_core.contracts.algorithm import HumanAlgorithm
from ahmss_core.contracts.planning import Alternatives, GroundPose, PhaseTiming, Requirement, Route, Support
from ahmss_core.contracts.track import MotionTrack
from ahmss_core.file_model import FileModel
from ahmss_core.scene.world_key import WorldKey

UPRIGHT, LOOKS = 0.95, 60  # the share of stature up to which a ceiling is looked for, and at how many heights
DOING = {"standing": "get up", "crouching": "crouch", "kneeling": "kneel", "on_all_fours": "get on all fours"}


class ChangePostureSettings(FileModel):
    """These settings name the posture to end in, which is lying on the back by default."""

    to: Posture | None = None
    """The person ends in this posture."""
    through: Posture | None = None
    """The person passes through this one, where there is room for that."""


class ChangePosture(HumanAlgorithm):
    """This algorithm goes through the graph of postures. Someone who has no room goes to where there is."""

    Settings = ChangePostureSettings

    @cached_property
    def _ways(self) -> FloorMove:
        task, settings = self.task, ChangePostureSettings.model_validate(self.task.settings)
        return FloorMove(WorldKey(task.world), task.human, settings.to or "back", settings.through).shared()

    @cached_property
    def _support(self) -> Support:
        return Support(KINDS.get(self._ways.goal, "lying"))

    @cached_property
    def _move(self) -> Move:
        if isinstance(move := self._ways.squeezed, Fault):
            raise move.refusal(DOING.get(self._support.kind, "lie down"))
        return move

    def require(self) -> Requirement:
        task, ways = self.task, self._ways
        if self._support.is_standing and task.person.support_kind == "on_all_fours":
            # No way up is worth solving from under something.
            column = np.linspace(
                task.person.posture[:3], (*task.person.posture[:2], UPRIGHT * task.body.height), LOOKS
            )
            if ceiling := obstacles_around(task.world, task.human).within(column, task.body.height / LOOKS):
                raise Fault(ceiling, 0.0).refusal(DOING["standing"])
        if task.work and is_low(kind := self._support.kind):
            move = place_after(task.body, ways.goal, ways.through or "standing")
            return Requirement(("legs",), ground_pose=GroundPose(place_to_get_down(task, kind, move)))
        if not (ways.in_the_open or self._support.is_standing):
            if not task.person.is_standing and isinstance(ways.squeezed, Fault):
                return Requirement(("legs",), must_be_afoot=True)
            if task.person.is_standing and not task.is_fallback and ways.roomy_place:
                return Requirement(("legs",), ground_pose=GroundPose(ways.roomy_place))
        return Requirement(("legs",), tracks.seconds_of(task, self._move))

    def route(self, alternatives: Alternatives) -> Route:
        seconds = tracks.seconds_of(self.task, self._move)
        return tracks.route_along(self.task, self._move.postures, seconds, self._support, alternatives)

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        return tracks.track_of(self.task.body, self._move, timing)
