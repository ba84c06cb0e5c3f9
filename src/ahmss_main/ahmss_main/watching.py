"""Finds what has changed in a run's records, and how far a command has got."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import count
from typing import NamedTuple

from ahmss_core.runs.recording import ActionRecord

STILL_TO_PLAN = 3.0  # seconds that an action is taken to need, while only what comes first is planned


class RecordChanges:
    def __init__(self) -> None:
        self._indices = count()
        self._running: dict[int, tuple[ActionRecord, ActionRecord]] = {}  # each, and how it last was

    def take(self, records: list[ActionRecord]) -> list[tuple[int, ActionRecord]]:
        """Return the records that are new or have changed, each after its index, and empty the list."""
        changed = [(index, record) for index, (record, was) in self._running.items() if record != was]
        changed += [(next(self._indices), record) for record in records]
        records.clear()
        for index, record in changed:
            self._running.pop(index, None)
            if record.status == "running":
                self._running[index] = record, deepcopy(record)
        return changed


class Progress(NamedTuple):
    action: str = ""
    phase: str = ""
    share: float = 0.0


def progress(records: Sequence[ActionRecord], now: float) -> Progress:
    """Return how far one command's records have got. Of phases that overlap, the later is named."""
    running = [each for each in records if each.status == "running"]
    phases = [(phase, each.action) for each in running for phase in each.phases]
    if not phases:
        return Progress()
    start, end = min(each.start for each in records), max(phase.end for phase, _ in phases)
    end += STILL_TO_PLAN * any(all(phase.implied for phase in each.phases) for each in running)
    under_way = [pair for pair in phases if pair[0].start <= now < pair[0].end] or phases[:1]
    phase, action = max(under_way, key=lambda pair: pair[0].start)
    return Progress(action, phase.name, min(max((now - start) / max(end - start, 1e-9), 0.0), 1.0))
