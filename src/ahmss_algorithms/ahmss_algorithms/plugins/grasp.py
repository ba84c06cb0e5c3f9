"""This plug-in closes the fingers on a grip until they touch, carries it off, or lets it go."""

from functools import partial

import numpy as np

from ahmss_algorithms.manipulation import drives, targets
from ahmss_algorithms.manipulation.arm_motion import plan_reach
from ahmss_algorithms.manipulation.burden import refuse_if_too_heavy
from ahmss_algorithms.manipulation.grip_options import with_slip
from ahmss_algorithms.manipulation.pose_generator import HandTarget
from ahmss_core.contracts.algorithm import HumanAlgorithm
from ahmss_core.contracts.planning import PhaseTiming, Requirement, Task
from ahmss_core.contracts.track import MotionTrack
from ahmss_core.file_model import FileModel
from ahmss_core.math.curves import minimum_jerk, smoothstep, time_grid
from ahmss_core.scene.member_ref import MemberRef
from ahmss_core.scene.references import GripName
from ahmss_core.spatial import ORIGIN, Vec, rotate

OPENING_SHARE = 1 / 6  # of a phase that lets go
UNHOOKING = 0.6  # the share of their curl that fingers lose as they slip off
UNHOOK_FROM, UNHOOK_OVER = 0.12, 0.22  # shares of the phase


class GraspSettings(FileModel):
    """Holds the settings of a `grasp` phase."""

    grip: GripName
    """The fingers close on this grip."""
    let_go: bool = False
    """If true, they open instead."""
    draw: Vec = ORIGIN
    """The closed hand draws the thing straight out by this, in its own frame. A fade out starts there."""


class Grasp(HumanAlgorithm):
    """Closes or opens a hand on a grip. In a fade out, the object goes with the hand unless it lets go."""

    Settings = GraspSettings

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._settings = GraspSettings.model_validate(task.settings)

    def require(self) -> Requirement:
        task = self.task
        if task.fade == "out" and not self._settings.let_go:
            refuse_if_too_heavy(
                task.world, task.body, MemberRef.parse(self._settings.grip).object, in_both_hands=False
            )
        return drives.require_grip(
            task, self._settings.grip, {}, task.seconds or 0.0, drives.contact_times(task)
        )

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        task, name = self.task, self._settings.grip
        shares = np.linspace(0.0, 1.0, len(time_grid(timing.start, timing.end)))
        wrist = targets.grip_wrists(task, name, [{}])[drives.chosen_option(task, timing, name)]
        option = drives.chosen_grip(task, timing, name)
        grip, side = option.grip, targets.acting_side(task)
        ready, closed = option.ready_fingers(task.body, side), option.fingers(task.body, side)
        thing, draw = MemberRef.parse(name).object, self._settings.draw
        carries = (thing, grip) if (task.fade == "out" or any(draw)) and not self._settings.let_go else None
        wrists = np.repeat(wrist, len(shares), axis=0)
        drawn = np.ones_like(shares) if task.fade == "out" else minimum_jerk(shares)
        wrists[:, :3] += np.outer(drawn, rotate(task.world.pose(thing).rotation, draw))
        if self._settings.let_go:
            closure = 1.0 - smoothstep(shares / OPENING_SHARE)
        else:
            closure = np.ones_like(shares) if carries else smoothstep(shares)
        fingers = ready + (closed - ready) * closure[:, None]
        if self._settings.let_go:  # hooked fingers straighten to slip off
            fingers[:, 2:] *= 1.0 - UNHOOKING * smoothstep((shares[:, None] - UNHOOK_FROM) / UNHOOK_OVER)
        # Someone who lets go is already looking at what comes next.
        gaze = 0.0 if self._settings.let_go else 1.0
        target = HandTarget(wrists, fingers, gaze=gaze, carries=carries)
        slip = drives.slip_on(task, name, option)
        track, on_the_way = plan_reach(task, timing, target), partial(option.fingers, task.body, side)
        return with_slip(
            track,
            side,
            slip,
            settles=bool(carries) and task.fade == "out",
            fingers=on_the_way,
            swivels=None if grip.swivel is None else partial(option.swivel_turns, task.body, side),
        )
