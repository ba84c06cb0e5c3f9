"""A script is a tree of commands, loops and choices, which is unrolled into one line at a time."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from ahmss_core.formats.yaml_text.random_values import draw, extremes

FOREVER = "forever"
MOST_IDLE = 10_000  # steps in a row that give no command, after which a loop is given up
VARIABLE = re.compile(r"\$(\w+)")

Round = Mapping[str, str]
"""Gives the word that each `$NAME` stands for in one round of a loop over lists."""


@dataclass(frozen=True)
class Command:
    """Holds one line of a script. In a loop, `text` and `label` may hold random values."""

    text: Any
    where: str = ""
    number: int = 0
    """Counts a script's commands from 1, as they are written."""
    id: str = ""
    label: Any = ""
    skips: bool = False
    """If true, the script goes on when it fails."""
    looped: bool = False
    rounds: tuple[Round, ...] = ({},)
    """These are all the ways in which the loops around it fill in its text."""
    at: float | None = None
    """A timed step is outside the script's order, and interrupts it this many seconds after its start."""
    mixes: bool = False
    """If true, a timed step joins the line under way, and does not interrupt it."""

    def variants(self) -> list[str]:
        """Return each way that the text may come out, taking both ends of each range."""
        return [filled(text, words) for words in self.rounds for text in extremes(self.text)]


@dataclass(frozen=True)
class Block:
    """Does one of `options`, `times` times over. A loop has one option, and a choice one time."""

    options: tuple[tuple["Step", ...], ...]
    where: str
    times: Any = "1"
    skips: bool = False
    """If true, a failure inside skips only the rest of that option."""
    rounds: tuple[Round, ...] = ()
    """A loop over lists has one for each time."""


Step = Command | Block


@dataclass(eq=False)
class SkipScope:
    """Marks one pass through a step with `on_fail: skip`, the rest of which a failure skips."""

    failed: bool = False


def filled(text: str, words: Round) -> str:
    """Return a text with a round's words in the place of its variables. Any other `$` stays."""
    return VARIABLE.sub(lambda found: words.get(found[1], found[0]), text)


def walk(steps: Sequence[Step]) -> Iterator[Step]:
    """Yield every step of a tree, depth first."""
    for step in steps:
        yield step
        for option in step.options if isinstance(step, Block) else ():
            yield from walk(option)


def commands_in(steps: Sequence[Step]) -> list[Command]:
    return [each for each in walk(steps) if isinstance(each, Command)]


def endless(steps: Sequence[Step]) -> str:
    """Return the file and line of a loop that may go on for ever, or ""."""
    loops = (each for each in walk(steps) if isinstance(each, Block))
    return next((each.where for each in loops if FOREVER in extremes(each.times, whole=True)), "")


def unrolled(step: Step, chance: np.random.Generator) -> Iterator[tuple[Command, tuple[SkipScope, ...]]]:
    """Yield each command with its values drawn, and the skip scopes around it, the outermost first."""
    idle = 0

    def inside(
        step: Step, scopes: tuple[SkipScope, ...], words: Round
    ) -> Iterator[tuple[Command, tuple[SkipScope, ...]]]:
        nonlocal idle
        if isinstance(step, Command):
            text, label = (filled(draw(each, chance), words) for each in (step.text, step.label))
            idle, drawn = 0, replace(step, text=text, label=label)
            yield drawn, (*scopes, SkipScope()) if step.skips else scopes
            return
        times = draw(step.times, chance, whole=True)
        for number in count() if times == FOREVER else range(int(times)):
            if (idle := idle + 1) > MOST_IDLE or any(each.failed for each in scopes):
                return
            own = (*scopes, SkipScope()) if step.skips else scopes
            own_words = {**words, **step.rounds[number]} if step.rounds else words
            for inner in step.options[chance.integers(len(step.options))]:
                if not any(each.failed for each in own):
                    yield from inside(inner, own, own_words)

    return inside(step, (), {})
