"""Walking as a live velocity says, such as that of a joystick."""

from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import Field

from ahmss_algorithms import rest
from ahmss_algorithms.reaching.staying import meet_in_place
from ahmss_algorithms.surroundings import Surroundings
from ahmss_algorithms.walking.balance import WEIGHT_SHIFT, pelvis_path
from ahmss_algorithms.walking.gait import as_proposal, gait
from ahmss_algorithms.walking.itinerary import COASTING, SETTLING
from ahmss_algorithms.walking.steered import Course, within_ability
from ahmss_algorithms.walking.style import GaitStyle, style_of
from ahmss_core.affordance import MAX_SECONDS
from ahmss_core.algorithm import HumanAlgorithm
from ahmss_core.arrays import Array
from ahmss_core.curves import TABLE_RATE, Table, minimum_jerk
from ahmss_core.files.model import FileModel
from ahmss_core.goals import Proposal
from ahmss_core.planning import Alternatives, Cue, Requirement, Route, Task
from ahmss_core.skeleton import POSTURE_SIZE
from ahmss_core.spatial import Pose
from ahmss_core.trackers import VELOCITY

SOONEST, LATEST = 0.3, 1.0  # seconds from one plan to the next
NOTICED = 0.04  # m/s or rad/s of change
TAKE_OVER = 0.28  # seconds in which a new plan takes over the posture
STOPPING = 3.0


class Settings(FileModel):
    seconds: Annotated[float, Field(gt=0, le=MAX_SECONDS)]


class Steer(HumanAlgorithm):
    Settings = Settings

    @cached_property
    def style(self) -> GaitStyle:
        return style_of(self.task.manner)

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._seconds = Settings.model_validate(task.settings).seconds
        self._wanted = self._followed = np.zeros(3)

    def require(self) -> Requirement:
        return Requirement(("legs",), afoot=True, improvised=True)

    def route(self, alternatives: Alternatives) -> Route:
        """Where it will lead is not known."""
        task = self.task
        route = self._at(np.array(task.person.place), task.world.time + self._seconds + STOPPING)
        choice, arrivals = meet_in_place(task, alternatives, route.places[0], route.end, seated=False)
        return Route(route.times, route.places, route.rest, route.end, False, choice, arrivals)

    def plan(self, cue: Cue) -> None:
        task = self.task
        self._obstacles, self._until, self._planned = task.obstacles, cue.end - STOPPING, cue.start - SOONEST
        self._course = Course.standing(task.body, rest.footprints_of(task.body, task.person), cue.start)
        self._old = self._table = self._tabulated(cue.start)

    def sense(self, trackers: dict[str, Pose]) -> None:
        self._wanted = (
            within_ability(np.array(trackers[VELOCITY].position)) if VELOCITY in trackers else np.zeros(3)
        )

    def halt(self, time: float) -> Route:
        self._until = time
        self._redirect(time, np.zeros(3))
        return self._at(
            self._course.places[-1], max(time, self._course.steps[:, 2].max(initial=0.0) + SETTLING)
        )

    def step(self, time: float, posture: Array) -> Proposal:
        wanted, since = self._wanted * (time < self._until), time - self._planned
        changed = np.abs(wanted - self._followed).max() > NOTICED or wanted.any() != self._followed.any()
        if (changed and since >= SOONEST) or (wanted.any() and since >= LATEST):
            self._redirect(time, wanted)
        old, new = self._old.at(time), self._table.at(time)
        row = old + (new - old) * minimum_jerk((time - self._planned) / TAKE_OVER)
        row[:POSTURE_SIZE] += rest.breath(self.task.human, time) * rest.BREATH
        return as_proposal(row)

    def _redirect(self, time: float, velocity: Array) -> None:
        self._course = self._course.redirected(self.task.body, self.style, time, velocity, self._obstacles)
        self._old, self._table = self._table, self._tabulated(time)
        self._planned, self._followed = time, velocity

    def _tabulated(self, now: float) -> Table:
        task, start, steps = self.task, self._course.start, self._course.steps
        first = np.floor((steps[:, 1].min(initial=now + WEIGHT_SHIFT) - WEIGHT_SHIFT) * TABLE_RATE)
        times = np.arange(first, (steps[:, 2].max(initial=now) + COASTING) * TABLE_RATE) / TABLE_RATE
        pelvis, around = (
            pelvis_path(task.body, self.style, start, steps, times),
            Surroundings(task.world, self._obstacles),
        )
        postures, feet = gait(
            task.body, self.style, start, steps, times, pelvis, around, np.zeros((len(times), 4))
        )
        return Table(times, postures, feet[0].goals, feet[1].goals)

    def _at(self, place: Array, end: float) -> Route:
        standing = rest.standing(self.task.body)
        return Route(
            np.array([self.task.world.time]), np.insert(place, 2, standing[2])[None], standing, float(end)
        )
