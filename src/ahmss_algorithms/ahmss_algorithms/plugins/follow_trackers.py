"""Makes the whole body follow trackers on the back, the head and the palms, from a file or as they come."""

from dataclasses import replace
from functools import cached_property
from math import ceil
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from ahmss_algorithms.manipulation.in_place import meet_in_place
from ahmss_algorithms.plugins.reach_table import TableSettings, arms_for
from ahmss_algorithms.postures import rest
from ahmss_algorithms.tracking import signals
from ahmss_algorithms.tracking.follower import LAG_FRAMES, RELAXING_FRAMES, Follower, unmounted, weight_over
from ahmss_algorithms.tracking.posing import foot_goals
from ahmss_core.body.goals import Proposal
from ahmss_core.body.trackers import TRACKERS
from ahmss_core.contracts.algorithm import HumanAlgorithm
from ahmss_core.contracts.inputs import LiveInputs
from ahmss_core.contracts.planning import (
    Alternatives,
    GroundPose,
    Halt,
    PhaseTiming,
    Requirement,
    RootTrajectory,
    Route,
    Task,
)
from ahmss_core.contracts.track import MotionTrack
from ahmss_core.errors import ActionFailed
from ahmss_core.file_model import FileModel
from ahmss_core.geometry.ground import Ground
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import TABLE_RATE
from ahmss_core.math.planar import flat
from ahmss_core.scene.phase import MAX_SECONDS
from ahmss_core.skeleton import POSTURE_SIZE
from ahmss_core.spatial import Place

LEAD_SECONDS = 1.4  # in which the body takes up a file's first pose
CHUNK = 12  # frames of a file that are made at once
LIVE_FRAMES_KEPT = 600
LOST = np.full(7, np.nan)


class FollowTrackersSettings(FileModel):
    """Says for how long to follow, whether the feet step, and which reach table poses the arms."""

    seconds: Annotated[float, Field(gt=0, le=MAX_SECONDS)] | None = None
    """By default, all of the file is followed."""
    feet: Literal["free", "fixed"] | None = None
    """Free feet, the default, step after a trunk that leaves them."""
    table: TableSettings = TableSettings()
    """This reach table poses the arms."""


class FollowTrackers(HumanAlgorithm):
    """Makes frames from trackers as they are asked for, and then relaxes to standing."""

    Settings = FollowTrackersSettings
    plays_motions = True
    follows_trackers = True

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._settings = settings = FollowTrackersSettings.model_validate(task.settings)
        seconds = settings.seconds
        if task.tracker_recording:
            recorded = max(float(rows[-1, 0]) for rows in task.tracker_recording.values())
            seconds = LEAD_SECONDS + min(recorded, seconds or recorded)
        if seconds is None:
            reason = f"the scenario names no file of trackers for {task.human}. For live ones, give seconds="
            raise ActionFailed("condition", reason)
        self._followed = ceil(seconds * TABLE_RATE)
        self._seen = self._seen_before = np.tile(LOST, (len(TRACKERS), 1))
        self._rows: list[Array] = []
        self._dropped = 0

    def require(self) -> Requirement:
        task, place = self.task, None
        if task.tracker_recording and "back" in task.tracker_recording:
            chest = unmounted(task.body, task.tracker_recording["back"][0, 1:])[signals.BACK]
            place = GroundPose(Place(*weight_over(task.body, chest, 0.0).tolist()))
        return Requirement(
            ("legs", "head", "left hand", "right hand"),
            ground_pose=place,
            must_be_afoot=True,
            improvised=True,
        )

    def route(self, alternatives: Alternatives) -> Route:
        task, route = self.task, self._route(self.task.world.time, self.task.person.place)
        choice, time_warps = meet_in_place(task, alternatives, route.root.places[-1], route.end)
        return replace(route, choice=choice, time_warps=time_warps)

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        """Return an empty track, since the frames are made as they are asked for."""
        arms_for(self.task, self._settings.table)  # a table that cannot be made refuses the phase
        return super().plan(timing)

    def halt(self, track: MotionTrack, time: float, timing: PhaseTiming) -> Halt | None:
        self._make_up_to(ceil((time - track.start) * TABLE_RATE))
        self._followed = min(self._followed, self._made)
        route = self._route(track.start, self._follower.stance)
        return Halt(route, replace(track, end=route.end))

    def step(self, track: MotionTrack, time: float, inputs: LiveInputs) -> Proposal:
        trackers = inputs.trackers
        self._seen = np.array([flat(trackers[name]) if name in trackers else LOST for name in TRACKERS])
        frame = min(max((time - track.start) * TABLE_RATE, self._dropped), self._followed + RELAXING_FRAMES)
        self._make_up_to(int(frame) + 1)
        before, after = (self._rows[int(frame) - self._dropped + n] for n in (0, 1))
        row = before + (after - before) * (frame % 1.0)
        breath = rest.breath(self.task.human, time) * rest.BREATH * 0.5
        feet = foot_goals(self.task.body, row[POSTURE_SIZE:].reshape(2, -1), self._ground)
        return Proposal(row[:POSTURE_SIZE] + breath, feet=feet)

    @cached_property
    def _ground(self) -> Ground:
        return Ground.of(self.task.world)

    @cached_property
    def _follower(self) -> Follower:
        task, arms = self.task, arms_for(self.task, self._settings.table)
        return Follower(task.body, task.person, arms, steps=self._settings.feet != "fixed")

    @property
    def _made(self) -> int:
        return self._dropped + len(self._rows)

    def _route(self, start: float, place: Place) -> Route:
        """Return a route that stays in place, since where the trackers will take the body is not known."""
        standing, end = rest.standing(self.task.body), start + (self._followed + RELAXING_FRAMES) / TABLE_RATE
        return Route(root=RootTrajectory.level(start, place, standing[2]), rest=standing, end=end)

    def _make_up_to(self, frame: int) -> None:
        """Make the frames up to a number: from the file, from live poses, or relaxing once they are over."""
        tracks = self.task.tracker_recording
        while self._made <= frame:
            count = min(CHUNK if tracks else frame + 1 - self._made, self._followed - self._made)
            if count <= 0:
                self._rows += list(self._follower.relax(CHUNK))
            elif tracks:
                times = (self._made + LAG_FRAMES + np.arange(count)) / TABLE_RATE - LEAD_SECONDS
                self._rows += list(self._follower.follow(signals.sampled(tracks, np.maximum(times, 0.0))))
            else:
                self._rows += list(self._follower.follow(self._since_last_seen(count)))
        if not tracks and len(self._rows) > 2 * LIVE_FRAMES_KEPT:
            self._dropped, self._rows = self._made - LIVE_FRAMES_KEPT, self._rows[-LIVE_FRAMES_KEPT:]

    def _since_last_seen(self, count: int) -> Array:
        """Return poses for some frames since the last tick, as the engine may tick less often than that."""
        before = np.where(np.isnan(self._seen_before), self._seen, self._seen_before)
        self._seen_before = self._seen
        return signals.between(before, self._seen, np.arange(1, count + 1)[:, None] / count)
