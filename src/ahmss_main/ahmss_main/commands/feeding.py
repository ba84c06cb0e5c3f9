"""Checks every command that a script could give, and readies its steps for a person's queue."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ahmss_core.errors import InputError
from ahmss_core.formats.scenarios.steps import Command, SkipScope, Step, commands_in, unrolled
from ahmss_core.formats.yaml_text.random_values import extremes
from ahmss_main.commands.command_queue import Feed, Line

Bind = Callable[[str, str], Line]
"""From a command and where it was written. The line has no id yet."""


def entries(
    steps: Sequence[Step], bind: Bind, ids: Iterator[int], chance: np.random.Generator
) -> list[Line | Feed]:
    """One for each step, with the next id. Raises InputError now for what would be wrong in any of them."""
    samples = {
        command.number: bind(text, command.where)
        for command in commands_in(steps)
        for text in extremes(command.text)
    }

    def line(command: Command, attempts: tuple[SkipScope, ...]) -> Line:
        found = samples[command.number]
        try:
            found = found if found.text == command.text else bind(command.text, "")
        except InputError:  # only the ends of a range were tried. It will fail when its turn comes
            found = found._replace(text=command.text, scene=None)
        return found._replace(id=next(ids), step=command, attempts=attempts)

    def entry(step: Step) -> Line | Feed:
        lines = (line(*each) for each in unrolled(step, chance))
        return next(lines) if isinstance(step, Command) else Feed(next(ids), lines)

    return [entry(step) for step in steps]
