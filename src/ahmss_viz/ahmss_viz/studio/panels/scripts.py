"""A person's script, one step to a line."""

import re
from functools import partial
from pathlib import Path
from typing import Any

from ahmss_core.errors import InputError
from ahmss_core.files.document import Document
from ahmss_core.files.rewriting import one_line
from ahmss_viz.studio.desk import Desk
from ahmss_viz.studio.form_view import FormView
from ahmss_viz.studio.forms import Field, Form, Forms
from ahmss_viz.studio.project import Project

SCRIPT = "script"


def build(desk: Desk, project: Project) -> None:
    forms = Forms[str](partial(script_form, project))

    def apply(person: str) -> None:
        changed = forms.apply(person)
        desk.player.show(project)
        desk.say(f"Changed the script of {person}." if changed else "Nothing was changed.")

    desk.note_while(lambda: not desk.person, "Nobody is here yet. Add a person under Edit.")
    desk.note_while(
        lambda: bool(desk.person), "One step to a line. Comments in the file go with their steps."
    )
    FormView(desk, forms, lambda: desk.person, {"Apply and play": apply})


def script_form(project: Project, person: str) -> Form | None:
    if person not in project.layout.people:
        return None
    steps = project.draft.steps_of(person)
    lines = [" ".join(each.split()) if isinstance(each, str) else one_line(each) for each in steps]
    as_written = dict(zip(lines, steps, strict=True))

    def apply(texts: dict[str, str]) -> None:
        typed = filter(None, map(str.strip, texts[SCRIPT].splitlines()))
        project.edit(
            project.draft.with_steps(person, [as_written.get(line) or _step(line) for line in typed])
        )

    field = Field("Script", "\n".join(lines), multiline=True, group=person)
    return Form(f"the script of {person}", {SCRIPT: field}, apply)


def _step(line: str) -> Any:
    if re.search(r"(^|\s)#", line) and not line.startswith(("{", "[")):
        raise InputError(f"a comment cannot be added here, only in a text editor: {line}")
    line = line.removeprefix("- ")
    if line.startswith(("{", "[")):
        return Document.of(line.encode(errors="replace"), Path("script")).data
    return line
