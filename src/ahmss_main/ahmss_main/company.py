"""All that people know of each other: their scripts, their right of way, and whom or what they wait for."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ahmss_core.errors import ActionFailed
from ahmss_core.formats.scenarios.steps import Command, Step, commands_in
from ahmss_core.geometry.traffic import DynamicObstacle
from ahmss_core.runs.recording import ActionRecord
from ahmss_core.scene import needs
from ahmss_core.scene.world import World
from ahmss_main.agents.execution import Job
from ahmss_main.planning.right_of_way import RightOfWay

if TYPE_CHECKING:
    from ahmss_main.script import Script

NEAR_ENOUGH = 1.7  # metres from where a leader is bound, within which a follower stays put
STUCK_SECONDS = 2.0
UNDONE_KEPT = 100  # rounds of one step; to someone who lags further behind, an older one counts as done


class Rounds:
    """The times that one step has begun. Those that were done are only counted."""

    def __init__(self) -> None:
        self._count = 0
        self._undone: dict[int, list[ActionRecord]] = {}

    def begin(self, records: list[ActionRecord]) -> None:
        undone = [each for each in self._undone.items() if self.statuses(each[0]) != {"done"}]
        self._undone = dict([*undone[-UNDONE_KEPT:], (self._count, records)])
        self._count += 1

    def statuses(self, index: int) -> set[str]:
        if index in self._undone:
            return {each.status for each in self._undone[index]}
        return {"done"} if index < self._count else set()


class Company:
    def __init__(self, robots: Callable[[World], Sequence[DynamicObstacle]]) -> None:
        self.scripts: dict[str, Script] = {}
        self.right_of_way = RightOfWay(self.scripts, robots)
        self.steps: dict[str, Command] = {}
        """By `PERSON.STEP`."""
        self.rounds: dict[tuple[str, int], Rounds] = defaultdict(Rounds)
        """Of each step, by its person and number."""
        self._waits: Counter[tuple[str, str, int]] = Counter()

    def enrol(self, human: str, steps: Sequence[Step]) -> None:
        for command in commands_in(steps):
            self.steps |= {f"{human}.{name}": command for name in (command.id, command.number) if name}
            self.rounds.pop((human, command.number), None)

    def holds_back(self, world: World, human: str, job: Job) -> bool:
        """Whether the job waits for a step or a condition. Raises ActionFailed if that can never come."""
        if not job.action.awaited:  # its patience with other people must be left to run out
            return False
        wanted = ""
        for kind, text in job.action.awaited:
            if kind == "step" and not self._is_over(text, human, job):
                wanted = f"{text} cannot end"
            if kind == "condition" and not needs.holds_if_there(world, human, text):
                wanted = f"{text} cannot come to hold"
        if not (wanted and job.scripted and all(each.at_a_standstill for each in self.scripts.values())):
            job.stuck_since = world.time
        elif world.time - job.stuck_since > STUCK_SECONDS:
            raise ActionFailed("condition", f"{wanted}: everyone has finished, or is waiting too")
        return bool(wanted)

    def has_caught_up(self, world: World, human: str, leader: str) -> bool:
        if leader not in self.scripts or leader == human:
            raise ActionFailed("condition", f"{human} cannot keep up with {leader}. Name someone else")
        own, led = (self.right_of_way.mover(world, id).spots[-1] for id in (human, leader))
        return bool(np.linalg.norm(own - led) < NEAR_ENOUGH)

    def _is_over(self, step: str, human: str, job: Job) -> bool:
        """A person's nth wait for a step in a loop is for the nth time that it is done."""
        if step not in self.steps or step.partition(".")[0] not in self.scripts:
            raise ActionFailed("condition", f"there is no step {step} any more")
        command = self.steps[step]
        key = step.partition(".")[0], command.number
        if command.looped and step not in job.rounds:
            job.rounds[step] = self._waits[human, *key]
            self._waits[human, *key] += 1
        statuses = self.rounds[key].statuses(job.rounds.get(step, 0))
        for status in sorted(statuses - {"done", "running"}):
            raise ActionFailed("condition", f"{step} was not done: its status is {status}")
        return statuses == {"done"}
