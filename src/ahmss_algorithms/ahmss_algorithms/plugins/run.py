"""Runs to any place and heading. It is the walk, in a gait that takes flight where the way allows."""

from dataclasses import replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from ahmss_algorithms.locomotion.aerial_phases import AerialPhases
from ahmss_algorithms.locomotion.departure import Departure, taking_over
from ahmss_algorithms.locomotion.hanging_loads import with_load_raised
from ahmss_algorithms.locomotion.run_stopping import QUICKER, braked
from ahmss_algorithms.locomotion.style import GaitStyle
from ahmss_algorithms.manipulation.loads import load_spheres
from ahmss_algorithms.navigation.run_timing import PACING
from ahmss_algorithms.plugins.walk import Walk, WalkSettings
from ahmss_core.contracts.planning import Halt, PhaseTiming, Route
from ahmss_core.contracts.track import MotionTrack
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import TABLE_RATE, smooth_ceiling, smoothstep

FASTEST, JOG = 5.0, 2.4  # m/s
LOAD_RISE, RAISING_SECONDS = 0.08, 0.5  # as a share of stature; either way


class RunSettings(WalkSettings):
    """Says where to run, at what speed in m/s, and with what last heading in degrees."""

    speed: float = 3.0
    """This is in m/s."""


class Run(Walk):
    """Finds its way and its steps as a walk does, and brakes over several steps when it is halted."""

    Settings: ClassVar[type[WalkSettings]] = RunSettings

    @cached_property
    def style(self) -> GaitStyle:
        return super().style._replace(runs=True, run_lean=0.0 if self._has_load else 1.0)

    @cached_property
    def _departure(self) -> Departure:
        return Departure.of(self.task, QUICKER)

    @property
    def _top_speed(self) -> float:
        if self._has_load:
            return PACING.walking if self.task.takes_care else JOG
        return JOG if self.task.takes_care else FASTEST

    @property
    def _has_load(self) -> bool:
        """Tell whether both hands carry one thing, which the thighs would come up against."""
        return load_spheres(self.task) is not None

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        """Return the track, in which a load in both hands is raised clear of the thighs while running."""
        assert timing.route
        track, aerial = super().plan(timing), AerialPhases.among(timing.route.footsteps)
        if not self._has_load:
            return track
        running = aerial.running(track.times) if aerial else np.zeros(len(track.times))
        raised = smooth_ceiling(running, round(RAISING_SECONDS * TABLE_RATE))
        begun = np.inf if self.task.under_way else track.times - timing.start
        raised *= smoothstep(np.minimum(begun, timing.end - track.times) / RAISING_SECONDS)
        return with_load_raised(track, LOAD_RISE * self.task.body.height * raised)

    def halt(self, track: MotionTrack, time: float, timing: PhaseTiming) -> Halt | None:
        halt = super().halt(track, time, timing)
        assert halt
        # A foot in the air was swinging for the old stride, and is too fast to change at once.
        blended = taking_over(replace(halt.track, start=time), track)
        return halt._replace(track=replace(blended, start=halt.track.start))

    def _steps_until(self, route: Route, time: float) -> Array:
        return braked(self.task.body, self.style, self._departure.start, route, time)
