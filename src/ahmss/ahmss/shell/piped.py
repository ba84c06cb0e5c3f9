"""This module runs lines from a pipe or a file, each to its end and as fast as it can."""

from collections.abc import Iterable

from ahmss.shell.lines import handle_line
from ahmss.shell.session import Session
from ahmss.shell.text import say
from ahmss_core.errors import AhmssError, InputError


def run_piped(session: Session, lines: Iterable[bytes]) -> int:
    """Carry out the lines up to the first mistake, and return the exit status."""
    journal, clock = session.journal, session.clock
    for number, line in enumerate(lines, 1):
        try:
            handle_line(session, _decoded(line))
            if journal.under_way:
                clock.run_to_the_end(alone=not session.on_graph)
        except AhmssError as error:
            say(f"error: stdin:{number}: {error}", error=True)
            return 2 if isinstance(error, InputError) else 1
        if session.over:
            break
    return int(clock.failed)


def _decoded(line: bytes) -> str:
    try:
        return line.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text") from None
