"""Lines from a pipe or a file. Each runs to its end, as fast as it can."""

from collections.abc import Iterable

from ahmss.shell.lines import handle_line
from ahmss.shell.session import Session
from ahmss.shell.text import say
from ahmss_core.errors import AhmssError, InputError


def run_piped(session: Session, lines: Iterable[bytes]) -> int:
    """Stops at the first mistake. Returns the exit status."""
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
