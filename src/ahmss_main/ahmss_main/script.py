"""One person's queue of lines, and the record of each action in them."""

from collections import deque
from dataclasses import replace
from typing import NamedTuple

from ahmss_core.errors import ActionFailed
from ahmss_core.recording import ActionRecord, Status
from ahmss_core.world import World
from ahmss_main import needs
from ahmss_main.commands import Action
from ahmss_main.control import AlgorithmControl
from ahmss_main.staging import Job, Stage, Stager


class Line(NamedTuple):
    text: str
    actions: list[Action]


class Script:
    """Lines are pulled one at a time, each planned from the world as it is when its turn comes."""

    def __init__(self, human: str, control: AlgorithmControl, records: list[ActionRecord]) -> None:
        self.human, self._control, self._records = human, control, records
        self.queue: deque[Line] = deque()
        self._stack: list[list[Job]] = []  # the line at the bottom; what it needs first above it
        self._ends: dict[Job, float] = {}
        self._held_until = 0.0

    @property
    def busy(self) -> bool:
        return bool(self._stack or self.queue)

    def next_event(self, now: float) -> float:
        if self._ends:
            return min(self._ends.values())
        return max(now, self._held_until) if self.busy else float("inf")

    def advance(self, world: World) -> Stage | None:
        """Close what has ended by the world's time. Return the next stage once the last is over."""
        now = world.time
        for job, end in list(self._ends.items()):
            if end <= now:
                del self._ends[job]
                self._finish(job, now)
        while not self._ends and self.busy:
            if not self._stack:
                self._stack.append(self._begin(self.queue.popleft(), now))
            if now < self._held_until:
                break
            for job in [job for job in self._stack[-1] if needs.is_done(world, self.human, job.action)]:
                self._finish(job, now)
            if not self._stack or not self._stack[-1]:
                continue
            planned = Stager(self._control, world, self.human).next_stage(self._stack[-1])
            if isinstance(planned, Stage):
                self._ends = planned.ends
                return planned
            self._stack.append([planned])
        return None

    def fail(self, failure: ActionFailed, now: float) -> None:
        """Fail the running line, and skip those queued after it."""
        if not self._stack:
            return
        for job in self._stack[0]:
            self._close(job.record, "failed", now)
            job.record.code, job.record.reason = failure.code, failure.reason
        self._stack, self._ends, self._held_until = [], {}, now
        while self.queue:
            for job in self._open(self.queue.popleft(), now):
                self._close(job.record, "skipped", now)
                job.record.reason = "an earlier action failed"

    def _begin(self, line: Line, now: float) -> list[Job]:
        """The delay that all its actions share holds back the whole line, with what must come first."""
        shared = min(action.delay for action in line.actions)
        self._held_until = now + shared
        actions = [replace(action, delay=action.delay - shared) for action in line.actions]
        return self._open(Line(line.text, actions), self._held_until)

    def _open(self, line: Line, now: float) -> list[Job]:
        records = [
            ActionRecord(self.human, line.text, each.name, each.object, start=now) for each in line.actions
        ]
        self._records += records
        return [Job(action, record) for action, record in zip(line.actions, records, strict=True)]

    def _finish(self, job: Job, now: float) -> None:
        self._stack = [rest for jobs in self._stack if (rest := [each for each in jobs if each is not job])]
        if not job.implied:
            self._close(job.record, "done", now)

    @staticmethod
    def _close(record: ActionRecord, status: Status, now: float) -> None:
        record.status, record.start, record.end = status, min(record.start, now), now
        if status != "done":
            record.phases = [phase for phase in record.phases if phase.start < now]
            for phase in record.phases:
                phase.end = min(phase.end, now)
