"""A script as a tree of commands, loops and choices, and the lines that come of it one at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from ahmss_core.formats.yaml_text.random_values import draw, extremes

FOREVER = "forever"
MOST_IDLE = 10_000  # steps in a row that give no command, after which a loop is given up


@dataclass(frozen=True)
class Command:
    """In a loop, `text` and `label` may hold random values."""

    text: Any
    where: str = ""
    number: int = 0
    """Counts a script's commands from 1, as they are written."""
    id: str = ""
    label: Any = ""
    skips: bool = False
    """Whether the script goes on if it fails."""
    looped: bool = False


@dataclass(frozen=True)
class Block:
    """Each of `times` times, one of `options` is done. A loop has one option, and a choice one time."""

    options: tuple[tuple["Step", ...], ...]
    where: str
    times: Any = "1"
    skips: bool = False
    """Whether a failure inside skips only the rest of that option."""


Step = Command | Block


@dataclass(eq=False)
class SkipScope:
    """As much as one failure skips."""

    failed: bool = False


def walk(steps: Sequence[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        for option in step.options if isinstance(step, Block) else ():
            yield from walk(option)


def commands_in(steps: Sequence[Step]) -> list[Command]:
    return [each for each in walk(steps) if isinstance(each, Command)]


def endless(steps: Sequence[Step]) -> str:
    """Where a loop is that may go on for ever, or ""."""
    loops = (each for each in walk(steps) if isinstance(each, Block))
    return next((each.where for each in loops if FOREVER in extremes(each.times, whole=True)), "")


def unrolled(step: Step, chance: np.random.Generator) -> Iterator[tuple[Command, tuple[SkipScope, ...]]]:
    """Each command with its values drawn, and the attempts that it is part of, the outermost first."""
    idle = 0

    def inside(
        step: Step, attempts: tuple[SkipScope, ...]
    ) -> Iterator[tuple[Command, tuple[SkipScope, ...]]]:
        nonlocal idle
        if isinstance(step, Command):
            idle, drawn = 0, replace(step, text=draw(step.text, chance), label=draw(step.label, chance))
            yield drawn, (*attempts, SkipScope()) if step.skips else attempts
            return
        times = draw(step.times, chance, whole=True)
        for _ in count() if times == FOREVER else range(int(times)):
            if (idle := idle + 1) > MOST_IDLE or any(each.failed for each in attempts):
                return
            own = (*attempts, SkipScope()) if step.skips else attempts
            for inner in step.options[chance.integers(len(step.options))]:
                if not any(each.failed for each in own):
                    yield from inside(inner, own)

    return inside(step, ())
