"""This plug-in takes a hand and the body through keys, by spherical cubic interpolation."""

from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import Annotated, ClassVar, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from ahmss_algorithms.manipulation import drives, targets
from ahmss_algorithms.manipulation.arm_motion import KEY_POSTURES, plan_reach
from ahmss_algorithms.manipulation.grip_options import GripOption, hand_shapes, with_slip
from ahmss_algorithms.manipulation.pose_generator import HandTarget, ReachPoseGenerator
from ahmss_algorithms.manipulation.stepping_back import step_back
from ahmss_algorithms.manipulation.target_settings import HandShape, Target, channels_of
from ahmss_core.body.goals import NO_SLIP, Slip
from ahmss_core.contracts.algorithm import HumanAlgorithm
from ahmss_core.contracts.planning import (
    HAND_CLAIMS,
    PhaseTiming,
    Requirement,
    Task,
    WristConstraint,
)
from ahmss_core.contracts.track import MotionTrack
from ahmss_core.file_model import FileModel
from ahmss_core.geometry import hands
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import smoothstep, time_grid
from ahmss_core.math.planar import composed, flat
from ahmss_core.scene.member_ref import MemberRef
from ahmss_core.scene.model import Grip
from ahmss_core.scene.references import FrameName
from ahmss_core.scene.world import World
from ahmss_core.skeleton import Side, mirrored
from ahmss_motions.clip import JointAngles, as_posture
from ahmss_motions.interpolation import cubic, postures_between, squad

TARGET_FIELDS = set(Target.model_fields)
BACKING_OFF, BACKING_RATE = 0.09, 2.5  # metres, and times as fast as the phase passes
OPENING_RATE = 6  # fingers that let go open this many times as fast as the phase passes


class Key(Target):
    """Is a target for the hand at one moment of a phase."""

    when: Annotated[float, Field(ge=0, le=1)] | None = None
    """This is a share of the phase. By default the keys are spread evenly."""
    joints: JointAngles = Field(default={})
    """These are added to the posture. They are given for the right hand, and mirrored for the left."""
    fingers: HandShape | None = None
    """A `bare` hand has this shape in place of its style's own.

    It is relaxed, open, flat, straight, point, pinch or fist, or else its six channels.
    """


class KeyframeSettings(FileModel):
    """Holds the settings of a `keyframe` phase."""

    keys: tuple[Key, ...] = Field(min_length=1)
    """The hand goes through these targets in order."""
    drive: drives.DrivenStates = Field(default={})
    """These states go to these values, which moves the gripped part and the hand with it.

    The action fails before anyone moves if the part, or what rides on it, would go into another object.
    """
    short_by: drives.ShortBy = 0.0
    """A driven state may stop this far short of its value, where another object is in the way."""
    look: bool | FrameName = True
    """This says whether the eyes follow the hand, or names a frame that they are on instead."""
    feet_follow: bool = True
    """If false in the first phase that puts something at a place, the person stands still for all of them."""
    let_go: bool = False
    """This opens the fingers from what they carried."""

    @property
    def shares(self) -> Array:
        """The share of the phase at which each key comes."""
        even = np.linspace(0.0, 1.0, len(self.keys))
        return np.array(
            [share if key.when is None else key.when for key, share in zip(self.keys, even, strict=True)]
        )

    @model_validator(mode="after")
    def _keys_fit_together(self) -> Self:
        if (
            len({(key.name, key.spin, key.either_way, key.patch) for key in self.keys}) != 1
            or not self.keys[0].name
        ):
            raise ValueError("all keys of a phase name the same grip, frame or surface, with the same spin")
        if (np.diff(self.shares) <= 0).any():
            raise ValueError("each key comes later than the one before")
        if len({(bool(key.put), key.bare) for key in self.keys}) != 1:
            raise ValueError("all keys of a phase `put` something, or have the same `bare` hand")
        if any(key.fingers and not key.bare for key in self.keys):
            raise ValueError("`fingers` has no effect without `bare`")
        if self.drive and not self.keys[0].grip:
            raise ValueError("`drive` needs a key with a `grip`")
        if isinstance(self.look, str) and self.keys[0].anchor != "world":
            raise ValueError("`look` cannot name a frame while the hand is `at` the chest or the face")
        if self.short_by and not self.drive:
            raise ValueError("`short_by` has no effect without `drive`")
        return self


class _Handling(NamedTuple):
    """Says how the hand holds through a phase, and what goes along in it."""

    way: GripOption
    slip: Slip
    fingers: Array
    carries: tuple[str, Grip] | None


class Keyframe(HumanAlgorithm):
    """Moves a hand through keys, or along with the part that it drives."""

    Settings: ClassVar[type[KeyframeSettings]] = KeyframeSettings
    pose_generator: ReachPoseGenerator = KEY_POSTURES
    """This poses the body for the hand's target. A subclass may set another, such as a learned one."""

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._settings = self.Settings.model_validate(task.settings)

    @cached_property
    def _drive(self) -> drives.DrivenStates:
        settings = self._settings
        return drives.with_room_for_arm(self.task, settings.drive, settings.short_by, settings.keys[0].name)

    def require(self) -> Requirement:
        task, first, times = self.task, self._settings.keys[0], drives.contact_times(self.task)
        drive, seconds, side = self._drive, task.seconds or 0.0, targets.acting_side(task)
        if first.grip and not first.at:
            times = np.linspace(0.0, seconds, drives.WAYPOINTS) if drive else times
            return drives.require_grip(task, first.grip, drive, seconds, times)
        hand = HAND_CLAIMS[side]
        if first.anchor == "head":
            return Requirement((hand, "head"), seconds)
        if first.anchor == "chest":
            back = step_back(task) if first.grip and task.fade == "in" else None
            if task.is_fallback:
                return Requirement((hand,), seconds, ground_pose=back)
            return Requirement((hand,), seconds, has_fallback=bool(back))
        keys = self._key_wrists()
        if keys.shape[1] > 1:
            times = self._settings.shares * seconds
        wrists = np.broadcast_to(keys, (len(keys), len(times), 7))
        ways = targets.putting_options(task, first)
        fingers = np.tile(hand_shapes(task, ways), (len(keys) // len(ways), 1, 1))
        key = drives.constraint_key(task, first.name)
        follows = self._settings.feet_follow
        constraint = WristConstraint(key, side, times, wrists, ({},) * len(times), fingers[:, :1], follows)
        return Requirement(
            (hand,), seconds, (constraint,), must_arrive=bool(first.work) and task.fade != "out"
        )

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        task, settings, first = self.task, self._settings, self._settings.keys[0]
        shares = np.linspace(0.0, 1.0, len(time_grid(timing.start, timing.end)))
        option = drives.chosen_option(task, timing, first.name)
        if first.grip and self._drive:
            states = drives.driven_states(
                task, self._drive, drives.progress(timing, shares, 0.0, task.seconds or 0.0)
            )
            wrists = targets.grip_wrists(task, first.grip, states)[option]
        else:
            keys = self._key_wrists()[option]
            wrists = np.column_stack(
                [cubic(settings.shares, keys[:, :3], shares), squad(settings.shares, keys[:, 3:], shares)]
            )
        extra = postures_between(
            settings.shares, np.array([as_posture(key.joints) for key in settings.keys]), shares
        )

        side = targets.acting_side(task)
        way, slip, fingers, carries = self._handling(option, shares)
        grip = way.grip
        if settings.let_go:
            fingers = (
                fingers
                + (way.ready_fingers(task.body, side) - fingers) * smoothstep(shares * OPENING_RATE)[:, None]
            )
        lies_on_it = grip.fit or grip.style == "flat"
        if settings.let_go and lies_on_it and not first.on:  # it backs off, or would drop through the thing
            away = -rotations.rotate(wrists[:, 3:], hands.opening(side))
            wrists[:, :3] += away * BACKING_OFF * smoothstep(shares * BACKING_RATE)[:, None]
        extra = mirrored(extra) if task.side == "left" else extra
        gaze = float(bool(settings.look))
        level = composed(wrists[0], flat(slip.pose.inverse()))
        is_left = settings.let_go and (first.on or first.between or (first.before and lies_on_it))
        leaves = targets.left_behind(task, level) if is_left else None
        target = HandTarget(wrists, fingers, first.anchor, extra, gaze, carries, leaves=leaves)
        if first.work and not first.grip:
            work = self._work_frames(option, shares)
            target = self.varied(replace(target, looks_at=work[:, :3]), work, timing)
        if isinstance(settings.look, str):
            watched = task.world.frame(*targets.look_up(task.world, settings.look, "frames")).position
            target = replace(target, looks_at=np.tile(watched, (len(shares), 1)))
        track = plan_reach(task, timing, target, self.pose_generator)
        return with_slip(
            track,
            side,
            slip,
            settles=bool(carries),
            fingers=partial(way.fingers, task.body, side),
            swivels=None if grip.swivel is None else partial(way.swivel_turns, task.body, side),
        )

    def varied(self, target: HandTarget, work: Array, timing: PhaseTiming) -> HandTarget:
        """Return the target as it is. A subclass may move it about the work's frames (time, 7)."""
        return target

    def _handling(self, option: int, shares: Array) -> _Handling:
        """Return how the hand is on a grip, is bare, or holds what it puts."""
        task, settings, first = self.task, self._settings, self._settings.keys[0]
        side = targets.acting_side(task)
        if first.grip:
            way = (
                targets.from_other_hand(task, first)[0]
                if first.at
                else targets.options_of(task, first.grip)[option]
            )
            carries = (
                (MemberRef.parse(first.grip).object, way.grip) if first.at and task.fade == "out" else None
            )
            ready, closed = way.ready_fingers(task.body, side), way.fingers(task.body, side)
            fingers = closed if task.touching or carries else ready
            if first.at and task.fade == "none" and not task.touching:  # it is taken from the other hand
                fingers = ready + (closed - ready) * smoothstep(shares)[:, None]
            return _Handling(way, drives.slip_on(task, first.grip, way), fingers, carries)
        if bare := first.bare_grip:
            way = GripOption(bare, 0.0, 0.0)
            return _Handling(way, NO_SLIP, cubic(settings.shares, self._key_fingers(way), shares), None)
        (hold, grip), ways = targets.carried(task), targets.putting_options(task, first)
        way, carries = ways[option % len(ways)], None if settings.let_go else (hold.object, grip)
        return _Handling(way, way.slip(task.body, side), way.fingers(task.body, side), carries)

    def _work_frames(self, option: int, shares: Array) -> Array:
        """Return the poses (share, 7) at which the keys put something, from their anchor."""
        keys = np.array([targets.work_frames(self.task, key)[option] for key in self._settings.keys])
        return cubic(self._settings.shares, keys, shares)  # they differ only in position

    def _key_fingers(self, way: GripOption) -> Array:
        """Return a bare hand's channels (key, 6)."""
        usual = way.fingers(self.task.body, targets.acting_side(self.task))
        given = (key.fingers for key in self._settings.keys)
        return np.array([channels_of(each) if each else usual for each in given])

    def _key_wrists(self) -> Array:
        """Return the wrist's poses (option, key, 7), measured from the keys' anchor."""
        task = self.task
        aims = [
            Target.model_construct(**key.model_dump(include=TARGET_FIELDS)) for key in self._settings.keys
        ]
        return np.stack(
            [_wrists_for(task.world, task.human, task.object, task.side, each) for each in aims], axis=1
        )


@lru_cache(maxsize=8)  # each phase of an action asks, and then its plan
def _wrists_for(world: World, human: str, thing: str, side: Side | None, target: Target) -> Array:
    return targets.wrists_for(Task(world, human, thing, side=side), target)
