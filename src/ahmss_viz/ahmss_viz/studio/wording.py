"""This module words an error for the studio, since its message was written for a terminal."""

import re
from collections.abc import Container

# Any other first word may be an id, a key or a file's name, whose case matters.
OPENERS = re.compile(
    r"(an?|the|there|th[ai][st]|it|no|not|nothing|nobody|in|only|unknown|something|cannot)(?= )"
)
FLAG = re.compile(r"\s--[a-z]")


def without_flags(problem: str) -> str:
    """Return a problem without any advice that needs a flag of the command line."""
    first, *rest = re.split(r"(?<=[.?]) ", problem)
    return " ".join([first, *(each for each in rest if "pip install" in each or not FLAG.search(each))])


def as_sentences(problem: str, ids: Container[str]) -> str:
    """Return a problem as a message, with a capital unless it may start with a name, and a full stop."""
    text = without_flags(problem)
    if (opener := OPENERS.match(text)) and opener[0] not in ids:
        text = text[0].upper() + text[1:]
    return text if text.endswith((".", "?")) else f"{text}."
