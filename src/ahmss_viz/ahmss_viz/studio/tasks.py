"""This module spreads long work over frames, so that the studio goes on drawing and answering."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from time import monotonic

Task = Iterator[None]
"""A task does a short piece of its work each time that it is advanced."""


class Tasks:
    """This does tasks one after another, and advances a follow-up once a frame while there are none."""

    def __init__(self, reporting: Callable[[], AbstractContextManager[None]]) -> None:
        self._reporting = reporting
        self._waiting: deque[Task] = deque()
        self._afterwards: deque[Callable[[], object]] = deque()
        self.follow_up: Task = iter(())
        """This watches for what comes of the last change, and holds nothing up."""

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def add(self, task: Task) -> None:
        self._waiting.append(task)

    def when_done(self, work: Callable[[], object]) -> None:
        """Do some work once all tasks have ended or been abandoned, or at once if there are none."""
        if self.busy:
            self._afterwards.append(work)
        else:
            work()

    def abandon(self) -> None:
        self._waiting.clear()

    def work(self, seconds: float) -> None:
        """Work for about `seconds` of wall time. A task that raises an error is reported, and is over."""
        until = monotonic() + seconds
        while self._waiting:
            if not self._advance(self._waiting[0]):
                self._waiting.popleft()
            if monotonic() >= until:
                return
        while self._afterwards:
            with self._reporting():
                self._afterwards.popleft()()
        self._advance(self.follow_up)

    def _advance(self, task: Task) -> bool:
        with self._reporting():
            for _ in task:
                return True
        return False
