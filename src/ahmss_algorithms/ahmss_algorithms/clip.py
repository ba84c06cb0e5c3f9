"""Playing a clip, warped onto its target: a seat, or a grip that the hand moves."""

from typing import Self

import numpy as np
from pydantic import Field, model_validator

from ahmss_algorithms import rest
from ahmss_algorithms.reaching import drives, targets
from ahmss_algorithms.reaching.arm_motion import ArmMotion, HandCourse
from ahmss_algorithms.reaching.staying import meet_in_place
from ahmss_core import hands
from ahmss_core.algorithm import HumanAlgorithm
from ahmss_core.arrays import Array
from ahmss_core.curves import Table, smoothstep, time_grid
from ahmss_core.files.model import FileModel
from ahmss_core.goals import HandGoal, Proposal
from ahmss_core.planar import turned, wrapped
from ahmss_core.planning import Alternatives, Cue, Requirement, Route, Task
from ahmss_core.references import GripName, StateName, SurfaceName
from ahmss_core.seats import seat_for
from ahmss_core.skeleton import ANGLES, HEADING, OUTWARD, POSITION, POSTURE_SIZE, SIDES, SLOT, mirrored
from ahmss_core.spatial import Pose
from ahmss_motions.clip import Clip

CLIP_STATURE = 1.72


class Settings(FileModel):
    clip: Clip
    onto: SurfaceName | None = None
    """A seat that the clip ends on."""
    off: SurfaceName | None = None
    """A seat that the clip starts on."""
    grip: GripName | None = None
    drive: drives.Drive = Field(default={})
    """Moves the gripped part, while the clip's `travel` signal goes from 0 to 1."""
    work: StateName | None = None
    """A state that follows the clip's `work` signal, such as a latch."""

    @model_validator(mode="after")
    def _has_one_target(self) -> Self:
        if sum(map(bool, (self.onto, self.off, self.grip))) != 1:
            raise ValueError("give exactly one of: onto, off, grip")
        if not self.grip and (self.drive or self.work):
            raise ValueError("`drive` and `work` need a `grip`")
        return self


class OnGrip:
    """The clip colours the upper body, and the hand's course is the grip's."""

    def __init__(self, task: Task, settings: Settings, seconds: float) -> None:
        assert settings.grip
        self._task, self._settings, self._grip, self._seconds = task, settings, settings.grip, seconds
        marks = [key.time for key in settings.clip.keys if "travel" in key.signals] or [
            0.0,
            settings.clip.seconds,
        ]
        self._first, self._last = (each * seconds / settings.clip.seconds for each in (marks[0], marks[-1]))

    def require(self) -> Requirement:
        times = np.linspace(self._first, self._last, drives.STATIONS)
        states = self._states(np.linspace(0.0, 1.0, len(times)), times / self._seconds)
        return drives.require_grip(self._task, self._grip, self._settings.drive, self._seconds, times, states)

    def _states(self, progress: Array, played: Array) -> list[dict[str, float]]:
        settings = self._settings
        driven = drives.driven_states(self._task, settings.drive, progress)
        work = {settings.work: 1.0} if settings.work else {}
        worked = drives.driven_states(self._task, work, settings.clip.signal("work", played))
        return [state | more for state, more in zip(driven, worked, strict=True)]

    def plan(self, cue: Cue) -> None:
        assert cue.arrival
        task, clip = self._task, self._settings.clip
        times = time_grid(cue.start, cue.end)
        own = np.array([0.0, self._first, self._last, self._seconds])
        played = np.interp(
            times, [cue.arrival.scene_time(cue.action_start + each) for each in own], own / self._seconds
        )
        progress = drives.progress(cue, np.linspace(0.0, 1.0, len(times)), self._first, self._last)
        states = self._states(progress, played)
        wrists = targets.grip_wrists(task, self._grip, states)[drives.chosen_option(task, cue, self._grip)]
        fingers = hands.closed_fingers(task.body, targets.grips_named(task.world, self._grip)[0])
        extra = mirrored(clip.postures(played)) if task.side == "left" else clip.postures(played)
        self.step = ArmMotion(
            task, cue, HandCourse(wrists, fingers, extra=extra, gaze=clip.signal("gaze", played))
        ).step


class OnSeat:
    """The feet stay put. The pelvis's path is stretched between the stance and the seat."""

    def __init__(self, task: Task, settings: Settings, seconds: float) -> None:
        self._task, self._clip, self._seconds, self._sits = task, settings.clip, seconds, bool(settings.onto)
        reference = settings.onto or settings.off or ""
        self._seat = seat_for(task.body, task.world, *targets.look_up(task.world, reference, "surfaces"))
        self._footprints = rest.footprints_of(task.body, task.person)

    def require(self) -> Requirement:
        return Requirement(("legs",), self._seconds, place=self._seat.stance if self._sits else None)

    def route(self, alternatives: Alternatives) -> Route:
        task, now = self._task, self._task.world.time
        times = time_grid(now, now + self._seconds)
        places = self._warped(len(times))[:, [0, 1, 2, HEADING]]
        choice, arrivals = meet_in_place(task, alternatives, places[-1], times[-1], seated=self._sits)
        at_rest = rest.seated() if self._sits else rest.standing(task.body)
        return Route(times, places, at_rest, float(times[-1]), self._sits, choice, arrivals)

    def plan(self, cue: Cue) -> None:
        body, times = self._task.body, time_grid(cue.start, cue.end)
        postures = self._warped(len(times))
        # A bow slides the hands on.
        along = 0.5 + 0.3 * smoothstep((postures[:, SLOT["pelvis"]][:, 1] + 0.14) / 0.7)
        places = postures[:, [0, 1, 2, HEADING]]
        laps = [rest.lap_wrists(body, places, self._footprints, side, along) for side in SIDES]
        weights = self._clip.signal("lap", np.linspace(0.0, 1.0, len(times)))
        for side, lap in zip(
            SIDES, laps, strict=True
        ):  # each hand comes onto its thigh from above and outside
            lap[:, :3] += (
                turned((0.0, OUTWARD[side] * 0.12, 0.16), postures[:, HEADING])
                * np.maximum(1.0 - weights, 0.0)[:, None] ** 0.75
            )
        self._table = Table(times, postures, weights, *laps)
        self._feet = rest.flat_feet(body, self._footprints)

    def step(self, time: float) -> Proposal:
        row = self._table.at(time)
        weight = min(max(float(row[POSTURE_SIZE]), 0.0), 1.0)
        laps = zip(SIDES, row[POSTURE_SIZE + 1 :].reshape(2, 7).tolist(), strict=True)
        goals = tuple(
            HandGoal(side, "world", Pose((x, y, z), (w, i, j, k)), weight)
            for side, (x, y, z, w, i, j, k) in laps
        )
        return Proposal(row[:POSTURE_SIZE], 1.0, self._feet, goals)

    def _warped(self, count: int) -> Array:
        body, seat = self._task.body, self._seat
        standing, seated = rest.standing(body).copy(), rest.seated()
        standing[0], standing[1], heading = rest.place_over(body, self._footprints)
        standing[HEADING] = heading
        seated[POSITION], seated[HEADING] = seat.pelvis, heading + wrapped(seat.stance.heading - heading)
        first, last = (standing, seated) if self._sits else (seated, standing)

        shares = np.linspace(0.0, 1.0, count)
        clip = self._clip.postures(shares)
        late = smoothstep(shares)[:, None]
        # The less far the hips have to go, the less the trunk needs to bow.
        bow = np.clip(
            0.3 + 0.75 * (last - first)[2] / (clip[-1, 2] - clip[0, 2] or 1.0) * CLIP_STATURE / body.height,
            0.5,
            1.12,
        )
        plain = clip[0] * (1 - late) + clip[-1] * late
        clip[:, ANGLES] = (plain + bow * (clip - plain))[:, ANGLES]
        postures = clip + (first - clip[0]) * (1 - late) + (last - clip[-1]) * late
        travelled = clip[:, POSITION] - clip[0, POSITION]
        ahead, up = (travelled[:, axis] / (travelled[-1, axis] or 1.0) for axis in (0, 2))
        postures[:, POSITION] = (
            first[POSITION] + np.column_stack([ahead, ahead, up]) * (last - first)[POSITION]
        )
        postures[:, POSITION] += turned(travelled * (0.0, 1.0, 0.0) * (1 - late), heading)
        return postures


class PlayClip(HumanAlgorithm):
    Settings = Settings

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        settings = Settings.model_validate(task.settings)
        seconds = task.seconds or settings.clip.seconds / task.pace
        self._warp = (OnGrip if settings.grip else OnSeat)(task, settings, seconds)

    def require(self) -> Requirement:
        return self._warp.require()

    def route(self, alternatives: Alternatives) -> Route:
        return (
            self._warp.route(alternatives) if isinstance(self._warp, OnSeat) else super().route(alternatives)
        )

    def plan(self, cue: Cue) -> None:
        self._warp.plan(cue)

    def step(self, time: float, posture: Array) -> Proposal:
        return self._warp.step(time)
