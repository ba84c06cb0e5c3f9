"""This module defines the shell's own words, as `help` lists them."""

from typing import NamedTuple

from ahmss.shell.clock import FASTEST
from ahmss_core.errors import InputError

ACTING = """\
OBJECT                     List what it affords now. Then choose by number or name.
ACTION [OBJECT] [key=value ...] [while ACTION ...]
                           A whole command, as in a script: pick_up cup while walk to=sink
while ACTION ...           Join what the person is doing.
PERSON: ...                Give one line to someone else."""


class Word(NamedTuple):
    """This is the usage and the help text of one of the shell's own words."""

    usage: str
    help: str

    def misused(self) -> InputError:
        return InputError(f"write: {self.usage}, as in: {self.help}")


WORDS = {
    "add": Word("add TYPE [ID] key=value", "add table at=2,0 | add cup on table | add person ann at=0,0"),
    "move": Word("move ID key=value", "move table at=3,1 heading=90 | move cup on sink"),
    "remove": Word("remove ID", "Take an object or a person out."),
    "list": Word("list", "What is in the room."),
    "as": Word("as PERSON", "Choose who acts."),
    "status": Word("status", "What people are doing."),
    "cancel": Word("cancel [PERSON]", "Stop the person. Ctrl-C stops everyone."),
    "finish": Word("finish", "Wait until everyone has finished."),
    "speed": Word("speed N", f"Play N times as fast as life, from 1 to {FASTEST}."),
    "script": Word("script", "Play the scenario's own scripts."),
    "reset": Word("reset", "Undo everything."),
    "save": Word("save FILE [overwrite]", "What was done, as a .yaml scenario or an export such as .glb."),
    "show": Word("show OBJECT", "For an object that is named like one of these words."),
    "do": Word("do ACTION ...", "For an action that is named like one of these words."),
    "help": Word("help [ACTION]", "This list, or an action's parameters."),
    "quit": Word("quit", "Leave. So do exit and Ctrl-D."),
}
