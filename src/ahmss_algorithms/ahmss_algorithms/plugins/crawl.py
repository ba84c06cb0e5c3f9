"""This plug-in takes a person over the floor on hands and knees."""

from dataclasses import replace
from functools import cached_property
from math import ceil, radians, sqrt

import numpy as np

from ahmss_algorithms.contact_motion import tracks
from ahmss_algorithms.contact_motion.solver import Move
from ahmss_algorithms.crawling import steps
from ahmss_algorithms.crawling.gait import Crawl, place_of
from ahmss_algorithms.crawling.style import STYLE, on_all_fours
from ahmss_algorithms.crawling.ways import WaySearch
from ahmss_algorithms.navigation.level_ways import place_on_own_level
from ahmss_core.contracts.algorithm import HumanAlgorithm
from ahmss_core.contracts.planning import Alternatives, Halt, PhaseTiming, Requirement, Route, Support
from ahmss_core.contracts.track import MotionTrack
from ahmss_core.errors import ActionFailed
from ahmss_core.file_model import FileModel
from ahmss_core.math.arrays import Array
from ahmss_core.scene.references import Spot
from ahmss_core.skeleton import HEADING

SUPPORT = Support("on_all_fours", contacts=("left_knee", "right_knee", "left_wrist", "right_wrist"))


class CrawlSettings(FileModel):
    """Says where to crawl, and with what last heading in degrees."""

    to: Spot | str | None = None
    """If this is left out, the crawl is to the nearest place with room to get up."""
    heading: float | None = None
    """The person ends with this heading, in degrees."""
    getting_down: str | None = None
    """Someone who is not on all fours does this action of the object first."""


class CrawlTo(HumanAlgorithm):
    """Finds the trunk's way in `route`, and steps and poses the body along it in `plan`."""

    Settings = CrawlSettings

    def require(self) -> Requirement:
        task, search = self.task, self._search
        if search.to is None and (task.person.is_standing or (self._is_down and search.has_room_to_rise)):
            raise ActionFailed("condition", f"{task.human} has nothing to crawl out of")
        if not self._is_down:
            search.places()  # a place that cannot be got to is refused before the person gets down
        first = None if self._is_down else CrawlSettings.model_validate(task.settings).getting_down
        return Requirement(("legs",), 2 * self._beat_seconds, first=first)

    def route(self, alternatives: Alternatives) -> Route:
        if not self._is_down or self.task.person.holds:
            raise ActionFailed("condition", "a crawl begins on all fours, with both hands free")
        return self._route(steps.timed(self.task.body, self._search.places()), alternatives)

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        assert timing.route
        return self._track(timing.route, timing.start)

    def halt(self, track: MotionTrack, time: float, timing: PhaseTiming) -> Halt | None:
        """End with the next step of each limb. A crawl that is about to end does so as planned."""
        assert timing.route
        places = timing.route.root.ground_places
        count = max(ceil((time - track.start) / self._beat_seconds - steps.LEAD_IN), 1) + 2
        if count >= steps.beats_in(places):
            return Halt(timing.route, track)
        route = self._route(steps.cut_short(places, count), ((),), track.start)
        return Halt(route, self._track(route, track.start))

    @property
    def _is_down(self) -> bool:
        return self.task.person.support_kind == SUPPORT.kind

    @property
    def _beat_seconds(self) -> float:
        size = sqrt(self.task.body.leg / STYLE.usual_leg)  # as a pendulum's period goes
        return size * STYLE.beat_length / STYLE.speed / min(self.task.pace, STYLE.briskest)

    @cached_property
    def _search(self) -> WaySearch:
        task, settings = self.task, CrawlSettings.model_validate(self.task.settings)
        to = place_on_own_level(task, settings.to, "nobody crawls")
        start = (
            place_of(task.body, task.person.posture)
            if self._is_down
            else np.r_[task.person.posture[:2], np.nan]
        )
        return WaySearch(task, start, to, None if settings.heading is None else radians(settings.heading))

    def _route(self, places: Array, others: Alternatives, start: float | None = None) -> Route:
        postures = np.tile(on_all_fours(self.task.body), (len(places), 1))
        postures[:, [0, 1, HEADING]] = places
        seconds = (len(places) - 1) / steps.ROWS_PER_BEAT * self._beat_seconds
        task = self.task if start is None else replace(self.task, world=replace(self.task.world, time=start))
        return tracks.route_along(task, postures, seconds, SUPPORT, others)

    def _track(self, route: Route, start: float) -> MotionTrack:
        move = Move(route.root.times - start, Crawl(self.task, route.root.ground_places).postures(), 0.0)
        return tracks.track_of(self.task.body, move, PhaseTiming(start, route.end))
