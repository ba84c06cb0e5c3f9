"""This module sends each line to its handler: that of a shell word, a menu choice or a command."""

import re
from collections.abc import Callable

from ahmss.shell.handlers import acting, editing, playing, reports, saving
from ahmss.shell.session import Session
from ahmss.shell.text import say
from ahmss.shell.words import WORDS
from ahmss_core.errors import InputError, unknown_name


def handle_line(session: Session, line: str) -> None:
    """Carry out one line. Raise AhmssError for a mistake in it."""
    line = re.sub(r"(^|\s)#.*", "", line).strip()
    if not line:
        return
    if named := re.fullmatch(r"([^\s:=]+)\s*:\s*(.*)", line):
        _for_one_line(session, *named.groups())
        return
    first, rest = [*line.split(maxsplit=1), ""][:2]
    if (word := {"exit": "quit", "?": "help"}.get(first, first)) in WORDS:
        if rest and word == WORDS[word].usage:
            raise InputError(f"nothing follows `{word}`. For an action of that name, write `do {line}`")
        if not rest and re.match(rf"{word} [A-Z]", WORDS[word].usage):
            raise InputError(f"write: {WORDS[word].usage}")
        HANDLERS[word](session, rest)
    elif session.menu and (first.isdecimal() or (not rest and session.menu.has(first))):
        acting.choose(session, session.menu, line)
    elif not rest and first in session.ids:
        acting.show(session, first)
    elif first.isdecimal():
        raise InputError("there is no list to choose from. Type an object's name first")
    elif (
        first == "while"
        or first in session.actions
        or any(a.startswith(f"{first}_") for a in session.actions)
    ):
        acting.do(session, line)
    elif first in session.journal.world.people:
        raise InputError(f"to give {first} a command, write `{first}: {rest}`")
    elif first in session.ids:
        raise InputError(f"the action comes first. Type `{first}` alone to see what it affords")
    else:
        problem = unknown_name("word", first, {*WORDS, *session.actions, *session.ids})
        raise InputError(f"{problem.partition(' Valid choices')[0]} Type `help` or `list`.")


def _for_one_line(session: Session, person: str, line: str) -> None:
    """Carry out the `line` of `PERSON: line` with that person acting."""
    before, menu, session.chosen = session.chosen, session.menu, session.person(person)
    try:
        handle_line(session, line)
    finally:
        # A list is chosen from on the next line, and that should be the same person's.
        listed = session.menu is not None and session.menu is not menu
        if line and not listed and session.chosen == person:
            session.chosen = before


def _quit(session: Session, _: str) -> None:
    if session.ask and session.origin and session.journal.changes not in (session.saved, session.warned):
        session.warned = session.journal.changes
        say("What you did is not saved. `save FILE.yaml` keeps it; quit again to leave without.")
    else:
        session.over = True


HANDLERS: dict[str, Callable[[Session, str], None]] = {
    "add": editing.add,
    "move": editing.move,
    "remove": editing.remove,
    "list": reports.list_room,
    "as": acting.act_as,
    "status": reports.status,
    "cancel": acting.cancel,
    "finish": lambda session, _: session.await_the_end(),
    "speed": playing.set_speed,
    "script": playing.play_scripts,
    "reset": playing.reset,
    "save": saving.save,
    "show": acting.show,
    "do": acting.do,
    "help": reports.give_help,
    "quit": _quit,
}
"""Each of WORDS has a handler, which takes the rest of its line."""
