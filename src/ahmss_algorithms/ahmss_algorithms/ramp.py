"""A change of state over a phase: a screen lights, a cup fills or empties."""

from ahmss_algorithms.reaching.drives import Drive, starting_values
from ahmss_core.algorithm import ObjectAlgorithm
from ahmss_core.files.model import FileModel
from ahmss_core.goals import Change
from ahmss_core.planning import Cue
from ahmss_core.spatial import Pose, clamp


class Settings(FileModel):
    to: Drive


class Ramp(ObjectAlgorithm):
    Settings = Settings

    def plan(self, cue: Cue) -> None:
        self._cue, self._to = cue, Settings.model_validate(self.task.settings).to
        self._from = starting_values(self.task, self._to)

    def step(self, time: float, wrist: Pose) -> Change:
        share = clamp((time - self._cue.start) / max(self._cue.end - self._cue.start, 1e-9), 0.0, 1.0)
        return Change(
            {name: start * (1 - share) + self._to[name] * share for name, start in self._from.items()}
        )
