"""A change of state over a phase: a screen lights, a cup fills or empties."""

from ahmss_algorithms.manipulation.drives import DrivenStates, starting_values
from ahmss_core.body.goals import Change
from ahmss_core.contracts.algorithm import ObjectAlgorithm
from ahmss_core.contracts.planning import PhaseTiming
from ahmss_core.file_model import FileModel
from ahmss_core.spatial import Pose, clamp


class RampSettings(FileModel):
    to: DrivenStates


class Ramp(ObjectAlgorithm):
    Settings = RampSettings

    def plan(self, timing: PhaseTiming) -> None:
        self._cue, self._to = timing, RampSettings.model_validate(self.task.settings).to
        self._from = starting_values(self.task, self._to)

    def step(self, time: float, wrist: Pose) -> Change:
        share = clamp((time - self._cue.start) / max(self._cue.end - self._cue.start, 1e-9), 0.0, 1.0)
        return Change(
            {name: start * (1 - share) + self._to[name] * share for name, start in self._from.items()}
        )
