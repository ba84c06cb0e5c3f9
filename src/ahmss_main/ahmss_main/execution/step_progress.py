"""Keeps how far each script has got, for those who wait for one of its steps."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from ahmss_core.errors import ActionFailed
from ahmss_core.formats.scenarios.steps import Command, Step, commands_in
from ahmss_core.runs.recording import ActionRecord
from ahmss_main.execution.action_execution import Execution

UNDONE_KEPT = 100  # rounds of one step; to someone who lags further behind, an older one counts as done


class Rounds:
    """Holds the times that one step has begun. Those that were done are only counted."""

    def __init__(self) -> None:
        self._count = 0
        self._undone: dict[int, list[ActionRecord]] = {}

    def begin(self, records: list[ActionRecord]) -> None:
        undone = [each for each in self._undone.items() if self.statuses(each[0]) != {"done"}]
        self._undone = dict([*undone[-UNDONE_KEPT:], (self._count, records)])
        self._count += 1

    def take_back(self) -> None:
        """Count the last time as not begun, since it was interrupted and will begin again."""
        self._count -= 1
        self._undone.pop(self._count, None)

    def statuses(self, index: int) -> set[str]:
        if index in self._undone:
            return {each.status for each in self._undone[index]}
        return {"done"} if index < self._count else set()


class StepProgress:
    def __init__(self) -> None:
        self._commands: dict[str, Command] = {}  # by PERSON.STEP
        self._rounds: dict[tuple[str, int], Rounds] = defaultdict(Rounds)  # by person and step number
        self._waits: Counter[tuple[str, str, int]] = Counter()  # by who waits, and for which step
        self._awaited_rounds: WeakKeyDictionary[Execution, dict[str, int]] = WeakKeyDictionary()

    def enrol(self, human: str, steps: Sequence[Step]) -> None:
        for command in commands_in(steps):
            self._commands |= {f"{human}.{name}": command for name in (command.id, command.number) if name}
            self._rounds.pop((human, command.number), None)

    def withdraw(self, human: str) -> None:
        self._commands = {
            name: each for name, each in self._commands.items() if not name.startswith(f"{human}.")
        }

    def begin(self, human: str, command: Command, records: list[ActionRecord]) -> None:
        self._rounds[human, command.number].begin(records)

    def take_back(self, human: str, command: Command, executions: Sequence[Execution]) -> None:
        """Note that a step was interrupted. When it begins again, it waits for the same rounds as before."""
        self._rounds[human, command.number].take_back()
        awaited = (step for each in executions for step in self._awaited_rounds.pop(each, ()))
        for step in (step for step in awaited if step in self._commands):
            self._waits[human, step.partition(".")[0], self._commands[step].number] -= 1

    def is_done(self, step: str, waiting: Execution) -> bool:
        """Tell whether PERSON.STEP is done. A person's nth wait for a step in a loop is for its nth round.

        Raise ActionFailed if it has ended in another way.
        """
        if step not in self._commands:
            raise ActionFailed("condition", f"there is no step {step} any more")
        command, awaited = self._commands[step], self._awaited_rounds.setdefault(waiting, {})
        key = step.partition(".")[0], command.number
        if command.looped and step not in awaited:
            awaited[step] = self._waits[waiting.record.human, *key]
            self._waits[waiting.record.human, *key] += 1
        statuses = self._rounds[key].statuses(awaited.get(step, 0))
        for status in sorted(statuses - {"done", "running"}):
            raise ActionFailed("condition", f"{step} was not done: its status is {status}")
        return statuses == {"done"}
