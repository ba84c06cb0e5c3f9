"""This module holds a draft as it is being played, frame by frame."""

from concurrent.futures import Future, wait
from threading import Thread
from time import monotonic

from ahmss_core.formats.scenarios.draft import Draft
from ahmss_core.formats.scenarios.scenario import Scenario
from ahmss_core.formats.scenarios.steps import endless
from ahmss_core.runs.engine import Engine
from ahmss_core.runs.recording import ActionRecord

SLICE = 0.03  # seconds of wall time


class DraftRun:
    """This is a run of a draft, with the frames that have been made so far.

    Frames are made in another thread, since one frame may need a plan that takes many seconds.
    """

    def __init__(self, draft: Draft, scenario: Scenario, engine: Engine) -> None:
        self.draft, self.scenario, self.engine = draft, scenario, engine
        self.frames = [engine.world]
        self.busy = engine.busy
        """This says whether there are more frames to come."""
        self._ticking: Future[None] | None = None

    @property
    def time(self) -> float:
        return self.frames[-1].time

    @property
    def is_endless(self) -> bool:
        """Tell whether anyone's script repeats for ever."""
        return any(map(endless, self.scenario.scripts.values()))

    def work(self, until: float, seconds: float = SLICE) -> bool:
        """Make frames up to a scene time, for about `seconds` of wall time.

        Return False if a frame is still being made, so that the records may be half changed.
        """
        if self._ticking is None:
            if not (self.busy and self.time < until and seconds):
                return True
            self._ticking = Future()
            Thread(target=self._tick, args=[until, monotonic() + seconds, self._ticking], daemon=True).start()
        if not wait([self._ticking], 1.5 * seconds).done:
            return False
        ended, self._ticking = self._ticking, None
        ended.result()
        return True

    def records_of(self, human: str) -> list[ActionRecord]:
        return [each for each in self.engine.records if each.human == human]

    def last_command(self, human: str) -> list[ActionRecord]:
        """Return the records of the command that is written last in a person's script."""
        scripts = self.scenario.scripts
        # A new engine gives its first ids to the scripts' outermost steps, in order.
        id = sum(len(steps) for steps in list(scripts.values())[: list(scripts).index(human) + 1])
        return [each for each in self.engine.records if each.command_id == id]

    def _tick(self, until: float, deadline: float, outcome: Future[None]) -> None:
        try:
            while self.busy and self.time < until:
                self.frames.append(self.engine.tick())
                self.busy = self.engine.busy
                if monotonic() >= deadline:
                    break
        except Exception as error:
            self.busy = False  # or it would be raised anew at each frame, ahead of the user's Save or Undo
            outcome.set_exception(error)
        else:
            outcome.set_result(None)
