"""This module holds a draft as it is being played, frame by frame."""

from ahmss_core.formats.scenarios.draft import Draft
from ahmss_core.formats.scenarios.scenario import Scenario
from ahmss_core.formats.scenarios.steps import endless
from ahmss_core.runs.engine import Engine
from ahmss_core.runs.recording import ActionRecord


class DraftRun:
    """This is a run of a draft, with the frames that have been made so far."""

    def __init__(self, draft: Draft, scenario: Scenario, engine: Engine) -> None:
        self.draft, self.scenario, self.engine = draft, scenario, engine
        self.frames = [engine.world]

    @property
    def time(self) -> float:
        return self.frames[-1].time

    @property
    def is_endless(self) -> bool:
        """Tell whether anyone's script repeats for ever."""
        return any(map(endless, self.scenario.scripts.values()))

    def tick(self) -> None:
        self.frames.append(self.engine.tick())

    def records_of(self, human: str) -> list[ActionRecord]:
        return [each for each in self.engine.records if each.human == human]

    def last_command(self, human: str) -> list[ActionRecord]:
        """Return the records of the command that is written last in a person's script."""
        scripts = self.scenario.scripts
        # A new engine gives its first ids to the scripts' outermost steps, in order.
        id = sum(len(steps) for steps in list(scripts.values())[: list(scripts).index(human) + 1])
        return [each for each in self.engine.records if each.command_id == id]
