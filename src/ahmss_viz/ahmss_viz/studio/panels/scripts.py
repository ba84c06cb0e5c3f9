"""This panel edits a person's script, one step to a line."""

import re
from functools import partial
from pathlib import Path
from typing import Any

from ahmss_core.errors import InputError
from ahmss_core.formats.yaml_text.document import Document
from ahmss_core.formats.yaml_text.rewriting import one_line
from ahmss_viz.studio.forms.model import Field, Form, FormSet
from ahmss_viz.studio.panels.form_view import FormView
from ahmss_viz.studio.sources.project import Project
from ahmss_viz.studio.ui_context import UIContext

SCRIPT = "script"


def build(ui: UIContext, project: Project) -> None:
    forms = FormSet[str](partial(script_form, project))

    def apply(person: str) -> None:
        changed = forms.apply(person)
        ui.player.show(project)
        ui.say(f"Changed the script of {person}." if changed else "Nothing was changed.")

    ui.note_while(lambda: not ui.person, "Nobody is here yet. Add a person under Edit.")
    ui.note_while(lambda: bool(ui.person), "One step to a line. Comments in the file go with their steps.")
    FormView(ui, forms, lambda: ui.person, {"Apply and play": apply})


def script_form(project: Project, person: str) -> Form | None:
    """Return the form for a person's script. Steps whose lines are unchanged stay as written."""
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
