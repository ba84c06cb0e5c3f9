"""This module runs the prompt, while the room goes on in real time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import TextIO, cast

from platformdirs import user_data_path
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.patch_stdout import StdoutProxy

from ahmss.shell.completion import ShellCompleter
from ahmss.shell.lines import handle_line
from ahmss.shell.session import Session
from ahmss.shell.text import printable, say
from ahmss_core.errors import AhmssError


def run_prompt(session: Session) -> int:
    """Read and carry out lines until the user quits or the engine is lost. Return the exit status."""
    lines: PromptSession[str] = PromptSession(
        history=_history(), completer=ShellCompleter(session), complete_while_typing=False
    )
    answers: PromptSession[str] = PromptSession(complete_while_typing=False)
    proxy = StdoutProxy()

    def ask(question: str, choices: Sequence[str]) -> str:
        completer = WordCompleter([each for each in choices if each.isprintable()], WORD=True)
        try:
            with _printing_above_prompt(proxy):
                return answers.prompt(printable(question), completer=completer).strip()
        except (EOFError, KeyboardInterrupt):
            raise _Abandoned from None

    session.ask = ask
    _greet(session)
    with proxy, session.clock:
        while not (session.over or session.clock.lost):
            try:
                try:
                    with _printing_above_prompt(proxy):
                        typed = lines.prompt(lambda: printable(f"{session.actor or 'ahmss'}> "))
                except EOFError:
                    typed = "quit"
                for line in typed.splitlines():  # several, if they were pasted
                    handle_line(session, line)
            except KeyboardInterrupt:
                if not (session.stop_everyone() or lines.default_buffer.text):
                    say("Nobody is doing anything. `quit` or Ctrl-D leaves.")
            except _Abandoned:
                say("Nothing was done.")
            except AhmssError as error:
                say(f"error: {error}", error=True)
    return 1 if session.clock.lost else 0


@contextmanager
def _printing_above_prompt(proxy: StdoutProxy) -> Iterator[None]:
    """Print through the proxy only at a prompt. It writes late, so an answer could overwrite the next one."""
    with redirect_stdout(cast(TextIO, proxy)), redirect_stderr(cast(TextIO, proxy)):
        yield


class _Abandoned(Exception):
    """The user has backed out of a question."""


def _greet(session: Session) -> None:
    world = session.journal.world
    if world.people or len(world.things) > 1:
        say(f"Here: {', '.join([*world.people, *world.things])}.")
        say("Type an object's name to see what it affords.")
    else:
        say("An empty room. Try: add table at=2,0 | add cup on table | add person ann at=0,0 | cup")
    if session.has_scripts:
        say("People are waiting. `script` plays the scenario's own scripts.")
    say("Tab completes, and `help` lists the rest.")


def _history() -> History:
    try:
        path = user_data_path("ahmss", ensure_exists=True) / "shell_history"
        path.open("ab").close()
    except OSError:
        return InMemoryHistory()
    return FileHistory(path)
