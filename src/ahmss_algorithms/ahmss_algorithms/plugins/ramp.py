"""This plug-in changes states over a phase: a screen lights, or a cup fills or empties."""

from ahmss_algorithms.manipulation.drives import DrivenStates, starting_values
from ahmss_algorithms.manipulation.trips import Period, steps_taken, trip_count
from ahmss_core.body.goals import Change
from ahmss_core.contracts.algorithm import ObjectAlgorithm, predictable
from ahmss_core.contracts.planning import PhaseTiming
from ahmss_core.file_model import FileModel
from ahmss_core.spatial import Pose, clamp


class RampSettings(FileModel):
    """These settings give the value that each state has at the end of the phase."""

    to: DrivenStates
    """Each `OBJECT.STATE` goes evenly to this value."""
    every: Period | None = None
    """They go in even steps about so many seconds apart, each as a `shuttle` of that period arrives."""


class Ramp(ObjectAlgorithm):
    """This algorithm interpolates states linearly, from their values at the start to their targets."""

    Settings = RampSettings

    def plan(self, timing: PhaseTiming) -> None:
        self._start, self._seconds = timing.start, max(timing.end - timing.start, 1e-9)
        settings = RampSettings.model_validate(self.task.settings)
        self._to, self._steps = (
            settings.to,
            trip_count(self.task, timing, settings.every) if settings.every else 0,
        )
        self._from = starting_values(self.task, self._to)

    @predictable
    def step(self, time: float, wrist: Pose) -> Change:
        share = clamp((time - self._start) / self._seconds, 0.0, 1.0)
        share = steps_taken(share * self._steps) / self._steps if self._steps else share
        return Change({name: at * (1 - share) + self._to[name] * share for name, at in self._from.items()})
