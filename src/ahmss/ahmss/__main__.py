"""This module starts the `ahmss` command.

It imports little at first, so that an early Ctrl-C ends it quietly.
"""

import signal
import sys
from io import TextIOWrapper


class Terminated(BaseException):
    """This is raised on SIGTERM. The engine would take a SystemExit for an algorithm's fault, and go on."""


def _terminate(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    raise Terminated


def main() -> None:
    try:
        from ahmss.cli import app

        signal.signal(signal.SIGTERM, _terminate)  # so that drafts are taken away, and a bag is closed
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # for a name that the terminal cannot show
        app.main()
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except Terminated:
        sys.exit(128 + signal.SIGTERM)


if __name__ == "__main__":
    main()
