"""This plug-in plays a key-framed or library clip, either warped onto a seat or a grip, or as it is."""

from functools import cached_property
from typing import Annotated, Self

from pydantic import Field, model_validator

from ahmss_algorithms.clips.free import FreeClip
from ahmss_algorithms.clips.on_floor import FloorClip, is_on_the_floor
from ahmss_algorithms.clips.on_grip import GripCapture, GripDrive, OnGrip, ToGrip
from ahmss_algorithms.clips.on_seat import OnSeat
from ahmss_algorithms.clips.sitting import SeatCapture
from ahmss_algorithms.manipulation import drives, targets
from ahmss_algorithms.seating.places import room_for
from ahmss_core.contracts.algorithm import HumanAlgorithm
from ahmss_core.contracts.planning import Alternatives, Halt, PhaseTiming, Requirement, Route, Task
from ahmss_core.contracts.track import MotionTrack
from ahmss_core.errors import ActionFailed
from ahmss_core.file_model import FileModel
from ahmss_core.scene.references import FrameName, GripName, StateName, SurfaceName
from ahmss_core.spatial import Place, heading_of
from ahmss_motions.clip import Clip


class ClipSettings(FileModel):
    """These settings say which clip a phase plays, and what the clip is warped onto."""

    clip: Clip | None = None
    """These key frames are played when the phase asks for no motion from the library."""
    speed: Annotated[float, Field(ge=0.25, le=4)] = 1.0
    """The clip plays this many times as fast."""
    onto: SurfaceName | None = None
    """The clip ends on this seat.

    It gives the timing, the pelvis's descent, the trunk and the head. The seat gives the stance, the heading
    and the height.
    """
    off: SurfaceName | None = None
    """The clip starts on this seat."""
    moved_by: GripName | None = None
    """The seat can be moved by this grip, so the phase is refused where that would give a way in or out."""
    at: FrameName | None = None
    """A library motion starts at this frame, and faces its way."""
    grip: GripName | None = None
    """The clip is warped onto this grip, and mirrored to suit the hand.

    In a fade, it gives the timing and curve of its furthest reach, or of the way back. Otherwise it gives the
    upper body's movement, and the hand stays on the grip.
    """
    drive: drives.DrivenStates = Field(default={})
    """These states move the gripped part while the clip's `travel` signal goes from 0 to 1."""
    short_by: drives.ShortBy = 0.0
    """A driven state may stop this far short of its value, where another object is in the way."""
    work: StateName | None = None
    """This state, such as a latch, follows the clip's `work` signal."""

    @model_validator(mode="after")
    def _has_one_target(self) -> Self:
        if sum(map(bool, (self.onto, self.off, self.grip, self.at))) > 1:
            raise ValueError("give at most one of: onto, off, grip, at")
        if self.clip and not (self.onto or self.off or self.grip):
            raise ValueError("a key-framed clip needs one of: onto, off, grip")
        if self.moved_by and not (self.onto or self.off):
            raise ValueError("`moved_by` needs `onto` or `off`")
        if not self.grip and (self.drive or self.work):
            raise ValueError("`drive` and `work` need a `grip`")
        if self.short_by and not self.drive:
            raise ValueError("`short_by` has no effect without `drive`")
        return self


Player = FloorClip | FreeClip | OnGrip | OnSeat | ToGrip


def _choose_player(task: Task, settings: ClipSettings) -> Player:
    """Return the player that suits the clip's target: a seat, a grip, the floor, or nothing."""
    excerpt, speed, seat = task.excerpt, settings.speed * task.pace, settings.onto or settings.off
    if seat and (
        seating := SeatCapture(task.body, excerpt, sits=bool(settings.onto)) if excerpt else settings.clip
    ):
        room = room_for(task, seat, settings.moved_by)
        return OnSeat(task, seating, room, task.seconds or seating.seconds / speed, sits=bool(settings.onto))
    if settings.grip and excerpt and task.fade != "none":
        return ToGrip(task, excerpt, settings.grip, speed)
    if settings.grip and (working := GripCapture(task, excerpt) if excerpt else settings.clip):
        drive = drives.within_room(task, settings.drive, settings.short_by)
        handling = GripDrive(settings.grip, drive, settings.work)
        return OnGrip(task, working, handling, task.seconds or working.seconds / speed)
    if excerpt is None:
        raise ActionFailed("algorithm", "there is nothing to play: give the phase a `motion`, or key frames")
    player = FloorClip if is_on_the_floor(task.body, excerpt.motion) else FreeClip
    if settings.at is None:
        return player(task, excerpt, speed, None)
    (x, y, _), turn = task.world.frame(*targets.look_up(task.world, settings.at, "frames"))
    return player(task, excerpt, speed, Place(x, y, heading_of(turn)))


class PlayClip(HumanAlgorithm):
    """This algorithm plays a clip, by passing each call to the player that suits its settings."""

    Settings = ClipSettings
    plays_motions = True

    @cached_property
    def _player(self) -> Player:
        return _choose_player(self.task, ClipSettings.model_validate(self.task.settings))

    def require(self) -> Requirement:
        return self._player.require()

    def route(self, alternatives: Alternatives) -> Route:
        if isinstance(self._player, OnSeat | FloorClip | FreeClip):
            return self._player.route(alternatives)
        return super().route(alternatives)

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        return self._player.plan(timing)

    def halt(self, track: MotionTrack, time: float, timing: PhaseTiming) -> Halt | None:
        return self._player.halt(track.start, time) if isinstance(self._player, FreeClip) else None
