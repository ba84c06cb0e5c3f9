"""Queues a person's lines. A loop or a choice gives its lines one at a time, as their turn nears."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from ahmss_core.formats.scenarios.steps import Command, SkipScope
from ahmss_core.scene.actions import Action
from ahmss_core.scene.model import Scene


class Line(NamedTuple):
    id: int
    text: str
    actions: list[Action]
    scene: Scene | None
    """The scene that its actions were bound in, or None if they only stand in for those of its text."""
    step: Command | None = None
    """The step of the script that gave it, or None for a live command."""
    attempts: tuple[SkipScope, ...] = ()
    due: float | None = None
    """The scene time of a timed step, or None for a line that waits its turn."""


@dataclass
class Feed:
    id: int
    lines: Iterator[Line]


class Queue:
    """The first entry is always a line, so that others can tell what the person is about to do."""

    def __init__(self) -> None:
        self._entries: deque[Line | Feed] = deque()
        self.timed: list[Line] = []
        """These lines are no entries until their time has come."""

    def __len__(self) -> int:
        return len(self._entries)

    @property
    def ids(self) -> set[int]:
        return {each.id for each in self._entries} | {each.id for each in self.timed}

    @property
    def lines(self) -> list[Line]:
        """All the lines that are known so far, the timed ones too."""
        return [each for each in (*self._entries, *self.timed) if isinstance(each, Line)]

    @property
    def first(self) -> Line | None:
        return self._entries[0] if self._entries and isinstance(self._entries[0], Line) else None

    @property
    def second(self) -> Line | None:
        """The line after the first, unless a loop or a choice has yet to give it."""
        return self._entries[1] if len(self) > 1 and isinstance(self._entries[1], Line) else None

    def extend(self, entries: Iterable[Line | Feed]) -> None:
        self._entries += entries
        while self._entries and isinstance(feed := self._entries[0], Feed):
            if line := next(feed.lines, None):
                self._entries.appendleft(line)
            else:
                self._entries.popleft()

    def put_first(self, line: Line, since: float) -> None:
        """Put a line before all others, except the timed ones that have been due since a time."""
        ahead = takewhile(
            lambda each: isinstance(each, Line) and each.due is not None and each.due >= since, self._entries
        )
        self._entries.insert(len(list(ahead)), line)

    def pop(self) -> Line:
        line = self._entries.popleft()
        assert isinstance(line, Line)
        self.extend(())
        return line

    def drop(self, ids: Collection[int]) -> list[Line]:
        dropped = [each for each in self.lines if each.id in ids]
        self.timed = [each for each in self.timed if each.id not in ids]
        kept, self._entries = [each for each in self._entries if each.id not in ids], deque()
        self.extend(kept)
        return dropped
