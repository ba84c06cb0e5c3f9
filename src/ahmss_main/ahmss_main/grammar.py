"""The command grammar: ACTION [OBJECT] [key=value ...] [while ACTION [OBJECT] [key=value ...]]..."""

import re
from typing import NamedTuple

from ahmss_core.errors import InputError

MAX_LENGTH = 1000
FORM = "ACTION [OBJECT] [key=value ...] [while ACTION ...]"


class Call(NamedTuple):
    action: str
    object: str | None
    arguments: dict[str, str]


def parse(line: str) -> list[Call]:
    if len(line) > MAX_LENGTH:
        raise InputError(f"a command may be at most {MAX_LENGTH} characters long")
    clauses: list[list[str]] = [[]]
    # People type `to = 1, 2` as readily as `to=1,2`.
    for word in re.sub(r" ?([=,]) ?", r"\1", " ".join(line.split())).split():
        if word == "while":
            clauses.append([])
        else:
            clauses[-1].append(word)
    return [_call(words) for words in clauses]


def _call(words: list[str]) -> Call:
    if not words or "=" in words[0]:
        raise InputError(f"an action is missing. Write {FORM}")
    action, *rest = words
    thing = rest.pop(0) if rest and "=" not in rest[0] else None
    arguments: dict[str, str] = {}
    for word in rest:
        key, _, value = word.partition("=")
        if not (key and value):
            raise InputError(f"'{word}' is not key=value. Write {FORM}")
        if key in arguments:
            raise InputError(f"'{key}' is given twice")
        arguments[key] = value
    return Call(action, thing, arguments)
