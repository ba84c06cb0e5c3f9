"""Climbs a ladder, up from below it and down from above."""

from dataclasses import replace
from functools import cached_property, lru_cache
from math import dist

import numpy as np

from ahmss_algorithms.climbing.ladder import Ladder
from ahmss_algorithms.climbing.motion import ClimbMotion
from ahmss_algorithms.contact_motion.tracks import route_along
from ahmss_algorithms.navigation.ladder_ways import LadderWay, refuse_if_laden, ways_over
from ahmss_algorithms.navigation.level_ways import located, walked_levels
from ahmss_algorithms.postures import rest
from ahmss_core.contracts.algorithm import HumanAlgorithm
from ahmss_core.contracts.level_frames import LevelTask
from ahmss_core.contracts.planning import Alternatives, GroundPose, PhaseTiming, Requirement, Route, Support
from ahmss_core.contracts.track import MotionTrack
from ahmss_core.errors import ActionFailed
from ahmss_core.file_model import FileModel
from ahmss_core.geometry.levels import Flight, levels_of
from ahmss_core.geometry.structure import Structure
from ahmss_core.scene.references import Spot
from ahmss_core.spatial import Place

FURTHEST_START = 0.25  # metres from the end of a ladder


class ClimbSettings(FileModel):
    """Names the object that is or has the ladder."""

    ladder: str
    """This object is the ladder, or has it."""
    to: Spot | str | None = None
    """Of several ways over its ladders, the one that ends nearest to this place is taken."""
    walks_by: str | None = None
    """This action of the same object goes `to` a spot. It comes first if the ladder is on another level."""


class Climb(HumanAlgorithm):
    """Takes a person from standing at one end of a ladder to standing at the other. It cannot be halted."""

    Settings = ClimbSettings

    def require(self) -> Requirement:
        task, way, ladder = self.task, self._way, self._ladder
        refuse_if_laden(task, way.flight)
        if hindrance := ladder.hindrance(task.body):
            raise ActionFailed("no_room", hindrance)
        claims = Requirement(("legs", "head", "left hand", "right hand"))
        if way.start is self._task.level:
            return replace(claims, ground_pose=GroundPose(self._start))
        there = round(self._start.x, 2), round(self._start.y, 2), round(way.start.height, 2)
        return replace(claims, first=self._settings.walks_by, first_arguments={"to": there})

    def route(self, alternatives: Alternatives) -> Route:
        task, motion = self.task, self._motion
        if (
            self._way.start is not self._task.level
            or dist(task.person.place[:2], self._start[:2]) > FURTHEST_START
        ):
            raise ActionFailed(
                "no_route", f"{task.human} is not at the end of {self._settings.ladder}. Walk there"
            )
        route = route_along(task, motion.trunk_postures, motion.seconds, Support(), alternatives)
        return replace(route, rest=rest.standing(task.body), footsteps=motion.footsteps(task.world.time))

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        channels = self._motion.channels()
        times = np.linspace(timing.start, timing.end, len(channels["posture"]))
        return MotionTrack(timing.start, timing.end, times, channels)

    @cached_property
    def _settings(self) -> ClimbSettings:
        return ClimbSettings.model_validate(self.task.settings)

    @property
    def _task(self) -> LevelTask:
        if not isinstance(self.task, LevelTask):
            raise self._no_ladder
        return self.task

    @property
    def _no_ladder(self) -> ActionFailed:
        return ActionFailed(
            "condition",
            f"{self._settings.ladder} is no ladder from one floor to another. "
            "A ladder needs a floor behind its foot, and one just ahead of its top rung",
        )

    @cached_property
    def _way(self) -> LadderWay:
        """Return the way that starts on the person's level or else is walked to, the nearest and up first."""
        task, name, to = self._task, self._settings.ladder, self._settings.to
        world = task.whole.world
        if not (ways := [each for each in ways_over(levels_of(world)) if each.flight.object == name]):
            raise self._no_ladder
        if to is not None:
            level, spot = located(task, to, levels_of(world).joined_to(task.level))
            return min(
                ways, key=lambda each: (abs(each.way_off[2] - level.height), dist(each.way_off[:2], spot))
            )
        walked, here = walked_levels(world).joined_to(task.level), (*task.person.place[:2], task.level.height)
        return min(
            ways,
            key=lambda each: (
                each.start is not task.level,
                each.start not in walked,
                each.start is task.level and not each.is_up,
                dist(each.way_on, here),
            ),
        )

    @cached_property
    def _ladder(self) -> Ladder:
        return _measured(self._way.flight, Structure.of(self._task.whole.world))

    @property
    def _start(self) -> Place:
        ladder = self._ladder
        x, y, _ = ladder.in_world((*ladder.end(self.task.body, upper=not self._way.is_up)[:2], 0.0)).tolist()
        return Place(x, y, ladder.place.heading)

    @property
    def _motion(self) -> ClimbMotion:
        return ClimbMotion(self._task, self._ladder, self._way.is_up)


@lru_cache(maxsize=16)
def _measured(flight: Flight, structure: Structure) -> Ladder:
    return Ladder(flight, structure.solids)
