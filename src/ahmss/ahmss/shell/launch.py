"""This module puts a session together from the command line's options."""

import sys
from contextlib import ExitStack
from pathlib import Path

from ahmss import api
from ahmss.graph.remote import connect
from ahmss.paths import find_scenario
from ahmss.shell.history.journal import Journal
from ahmss.shell.piped import run_piped
from ahmss.shell.session import Session
from ahmss.shell.text import say
from ahmss_core.errors import AhmssError, InputError
from ahmss_core.formats.scenarios.draft import Draft


def launch(scenario: str | None, *, graph: str | None, port: int | None, library: str | None) -> int:
    """Run the shell, and return the exit status. With a `port`, the room is shown in the browser."""
    try:
        with ExitStack() as stack:
            origin = None if scenario is None else Draft.read(find_scenario(scenario))
            if graph is None:
                origin = origin or Draft(Path("untitled"))  # no file that can be saved has this name
                journal = Journal(api.start(origin, scripts=False, library=library, records_kept=None))
            else:
                journal = Journal(stack.enter_context(connect(graph)))
            session = Session(journal, origin, library, on_graph=graph is not None)
            if port is not None:
                from ahmss.studio import watch  # it loads viser

                url = stack.enter_context(watch(session.clock, port, library=library))
                say(f"Watch at {url}")
            if sys.stdin is None or not sys.stdin.isatty():
                return run_piped(session, sys.stdin.buffer if sys.stdin else ())
            from ahmss.shell.terminal import run_prompt

            return run_prompt(session)
    except AhmssError as error:
        say(f"error: {error}", error=True)
        return 2 if isinstance(error, InputError) else 1
