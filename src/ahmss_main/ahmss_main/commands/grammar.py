"""Parses a command: ACTION [OBJECT] [key=value ...] [while ACTION [OBJECT] [key=value ...]]..."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ahmss_core.errors import InputError
from ahmss_core.runs.recording import ActionRecord

MAX_LENGTH = 1000
FORM = "ACTION [OBJECT] [key=value ...] [while ACTION ...]"


class Clause(NamedTuple):
    action: str
    object: str | None
    arguments: dict[str, str]


def clauses(line: str) -> list[list[str]]:
    """Return the words of each action in a line."""
    found: list[list[str]] = [[]]
    # People type `to = 1, 2` as readily as `to=1,2`.
    for word in re.sub(r" ?([=,<>]) ?", r"\1", " ".join(line.split())).split():
        if word == "while":
            found.append([])
        else:
            found[-1].append(word)
    return found


def with_clauses(records: Sequence[ActionRecord]) -> Iterator[tuple[ActionRecord, list[str]]]:
    """Yield each record with the words of its own part of the line."""
    seen: Counter[tuple[int, str]] = Counter()
    for record in records:
        key = record.command_id, record.action
        parts = [words for words in clauses(record.command) if words[0] == record.action] or [[record.action]]
        yield record, parts[seen[key] % len(parts)]
        seen[key] += 1


def parse(line: str) -> list[Clause]:
    if len(line) > MAX_LENGTH:
        raise InputError(f"a command may be at most {MAX_LENGTH} characters long")
    return [_call(words) for words in clauses(line)]


def _call(words: list[str]) -> Clause:
    if not words or "=" in words[0]:
        raise InputError(f"an action is missing. Write {FORM}")
    action, *rest = words
    thing = rest.pop(0) if rest and "=" not in rest[0] else None
    arguments: dict[str, str] = {}
    while rest:
        key, _, value = (word := rest.pop(0)).partition("=")
        if value == "not" and rest:  # a condition
            value = f"not {rest.pop(0)}"
        if not (key and value):
            raise InputError(f"'{word}' is not key=value. Write {FORM}")
        if key in arguments:
            raise InputError(f"'{key}' is given twice")
        arguments[key] = value
    return Clause(action, thing, arguments)
