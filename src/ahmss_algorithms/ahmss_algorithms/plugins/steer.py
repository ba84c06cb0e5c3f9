"""Walks as a live velocity says, such as that of a joystick."""

from dataclasses import replace
from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import Field

from ahmss_algorithms.locomotion.algorithm import GaitAlgorithm
from ahmss_algorithms.locomotion.balance import WEIGHT_SHIFT, pelvis_path
from ahmss_algorithms.locomotion.generator import GaitRequest
from ahmss_algorithms.locomotion.itinerary import COASTING, SETTLING
from ahmss_algorithms.locomotion.step_rows import LANDING, as_footsteps
from ahmss_algorithms.locomotion.terrain import over_ground
from ahmss_algorithms.locomotion.velocity_following import SteeredSteps, within_ability
from ahmss_algorithms.manipulation.in_place import meet_in_place
from ahmss_algorithms.navigation.dynamic_window import giving_way
from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.surroundings import Surroundings
from ahmss_core.body.goals import Proposal
from ahmss_core.contracts.inputs import LiveInputs
from ahmss_core.contracts.planning import (
    Alternatives,
    Halt,
    PhaseTiming,
    Requirement,
    RootTrajectory,
    Route,
    Task,
)
from ahmss_core.contracts.track import MotionTrack
from ahmss_core.file_model import FileModel
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.geometry.traffic import LOOK_SECONDS
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import TABLE_RATE, minimum_jerk
from ahmss_core.scene.phase import MAX_SECONDS

SOONEST, LATEST = 0.3, 0.8  # seconds from one plan to the next
NOTICED = 0.04  # m/s, rad/s or radians of change
POSED = -0.6, LATEST + 0.9  # seconds from now between which a plan is posed, if another will follow it
TAKE_OVER = 0.28  # seconds in which a new plan takes over the posture
STOPPING = 3.0  # seconds allowed for coming to a stop


class SteerSettings(FileModel):
    """Says for how many seconds the velocity is followed."""

    seconds: Annotated[float, Field(gt=0, le=MAX_SECONDS)]
    """The velocity is followed for this long."""


class Steer(GaitAlgorithm):
    """Plans a few steps ahead as the velocity or the traffic changes, and blends from plan to plan."""

    Settings = SteerSettings
    live_input = "a live velocity"
    _course: SteeredSteps
    _new: MotionTrack

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._seconds = SteerSettings.model_validate(task.settings).seconds
        self._followed, self._begun = np.zeros(4), False
        self._looked = -np.inf

    def require(self) -> Requirement:
        return Requirement(("legs",), must_be_afoot=True, improvised=True)

    def route(self, alternatives: Alternatives) -> Route:
        """Return a route that stays in place, since where the walk will lead is not known."""
        task = self.task
        route = self._at(np.array(task.person.place), task.world.time + self._seconds + STOPPING)
        choice, time_warps = meet_in_place(task, alternatives, route.root.places[0], route.end)
        return replace(route, choice=choice, time_warps=time_warps)

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        """Return a track of standing still. The stepping instance plans on from it."""
        return self._track(self._standing(timing.start), timing.start, timing.end, is_last=True)

    def halt(self, track: MotionTrack, time: float, timing: PhaseTiming) -> Halt | None:
        self._begin(track)
        self._until = time
        self._redirect(time, np.zeros(4))
        end = max(time, self._course.steps[:, LANDING].max(initial=0.0) + SETTLING)
        route = self._at(self._course.places[-1], end)
        return Halt(route, replace(self._new, start=track.start, end=route.end))

    def step(self, track: MotionTrack, time: float, inputs: LiveInputs) -> Proposal:
        self._begin(track)
        if time - self._planned >= SOONEST:
            self._reconsider(time, inputs)
        old, new = self._old.row(time), self._new.row(time)
        row = old + (new - old) * minimum_jerk((time - self._planned) / TAKE_OVER)
        proposal = self._new.unpack(row)
        proposal.posture[:] += rest.breath(self.task.human, time) * rest.BREATH
        return proposal

    def _reconsider(self, time: float, inputs: LiveInputs) -> None:
        """Plan again if another manoeuvre is called for, or if the plan for this one is running out."""
        wanted, followed = np.zeros(4), self._followed
        if time < self._until and inputs.velocity:
            wanted[:3] = within_ability(np.array(inputs.velocity))
        if wanted.any() and self._course.is_setting_off(time):
            return
        if time < self._until and inputs.traffic:
            if time - self._looked < LOOK_SECONDS:
                return
            motion, self._looked = self._course.free_from(time), time
            wanted = giving_way(self.task.body, motion, wanted[:3], self._obstacles, inputs.traffic)
        changed = np.abs(wanted - followed).max() > NOTICED or wanted.any() != followed.any()
        if changed or (wanted.any() and time - self._planned >= LATEST):
            self._redirect(time, wanted)

    @cached_property
    def _obstacles(self) -> Obstacles:
        return self.task.obstacles

    def _standing(self, now: float) -> SteeredSteps:
        return SteeredSteps.standing(
            self.task.body, rest.footprints_of(self.task.body, self.task.person), now
        )

    def _begin(self, track: MotionTrack) -> None:
        """Set up the stepping instance's state from the planned track, the first time that it is asked."""
        if not self._begun:
            self._begun, self._until, self._planned = True, track.end - STOPPING, track.start - SOONEST
            self._course, self._old, self._new = self._standing(track.start), track, track

    def _redirect(self, time: float, manoeuvre: Array) -> None:
        """Plan steps for a new manoeuvre, and start to blend into their track."""
        self._course = self._course.redirected(self.task.body, self.style, time, manoeuvre, self._obstacles)
        self._old, self._new = (
            self._new,
            self._track(self._course, time, self._new.end, is_last=not manoeuvre.any()),
        )
        self._planned, self._followed = time, manoeuvre

    def _track(self, course: SteeredSteps, now: float, end: float, *, is_last: bool) -> MotionTrack:
        """Return the posed and repaired track over some steps. Unless it `is_last`, it is kept short."""
        body, start = self.task.body, course.start
        steps = as_footsteps(body, course.steps)
        first = np.floor((steps.lift_times.min(initial=now + WEIGHT_SHIFT) - WEIGHT_SHIFT) * TABLE_RATE)
        times = np.arange(first, (steps.landing_times.max(initial=now) + COASTING) * TABLE_RATE) / TABLE_RATE
        pelvis = pelvis_path(body, self.style, start, steps, times)
        posed = slice(*np.searchsorted(times, (now + POSED[0], np.inf if is_last else now + POSED[1])))
        times, pelvis = times[posed], pelvis[posed]
        root, steps = over_ground(body, self.ground, start, steps, times, pelvis)
        upright = np.zeros((len(times), 4))
        request = GaitRequest(
            body=body, style=self.style, root=root, start=start, footsteps=steps, trunk_poses=upright
        )
        return self.gait_track(request, Surroundings(self.task.world, self._obstacles), now, end)

    def _at(self, place: Array, end: float) -> Route:
        """Return a route that stays at one place."""
        standing = rest.standing(self.task.body)
        root = RootTrajectory.level(self.task.world.time, place, standing[2] + self.ground.heights(place))
        return Route(root=root, rest=standing, end=float(end))
