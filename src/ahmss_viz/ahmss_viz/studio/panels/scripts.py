"""This panel edits a person's script, as the text that the file has."""

import re
from functools import partial
from textwrap import dedent

from ahmss_core.errors import InputError
from ahmss_core.formats.scenarios.draft import Draft
from ahmss_core.formats.yaml_text.block_text import block_at
from ahmss_core.formats.yaml_text.rewriting import one_line
from ahmss_viz.studio.forms.model import Field, Form, FormSet
from ahmss_viz.studio.panels.form_view import FormView
from ahmss_viz.studio.sources.project import Project
from ahmss_viz.studio.ui_context import UIContext

SCRIPT = "script"
HELP = "Write it as in a scenario file, with # comments and blocks such as repeat. Dashes are optional."
ROOMY = "<style>textarea {min-height: 18em !important; white-space: pre; overflow: auto !important}</style>"


def build(ui: UIContext, project: Project) -> None:
    forms = FormSet[str](partial(script_form, project))

    def apply(person: str) -> None:
        changed = forms.apply(person)
        ui.player.show(project)
        ui.say(f"Changed the script of {person}." if changed else "Nothing was changed.")

    ui.note_while(lambda: not ui.person, "Nobody is here yet. Add a person under Edit.")
    ui.note_while(lambda: bool(ui.person), HELP)
    ui.gui.add_html(ROOMY)  # viser gives a text six lines, and wraps them, which hides their indents
    FormView(ui, forms, lambda: ui.person, {"Apply and play": apply})


def script_form(project: Project, person: str) -> Form | None:
    """Return the form for a person's script. What is typed goes into the file as it is."""
    if person not in project.layout.people:
        return None
    draft, keys = project.draft, project.draft.script_keys(person)
    written = block_at(draft.text, keys)

    def apply(texts: dict[str, str]) -> None:
        if not (lines := _with_dashes(texts[SCRIPT])):
            emptied = Draft(draft.path, written.with_lines("")) if written else draft
            project.edit(emptied.with_steps(person, []))
            return
        block = written or block_at(draft.with_steps(person, ["to be replaced"]).text, keys)
        assert block
        try:
            project.edit(Draft(draft.path, block.with_lines(lines)))
        except InputError as error:
            raise _by_typed_line(error, block.before.count("\n"), len(lines.splitlines())) from None

    shown = written.lines if written else "\n".join(f"- {one_line(each)}" for each in draft.steps_of(person))
    field = Field("Script", shown, multiline=True, group=person)
    return Form(f"the script of {person}", {SCRIPT: field}, apply)


def _with_dashes(typed: str) -> str:
    """Return typed text as a YAML list. It may have been pasted with its indent and its `script:`."""
    text = dedent(re.sub(r"\A\s*script: *\n", "\n", "\n".join(typed.splitlines())))
    text = re.sub(r"(?m)^steps:", "  steps:", text)  # which belongs to the `repeat` above it
    return re.sub(r"(?m)^(?![\s#\]}]|-( |$)).+", lambda line: f"- {_quoted(line[0])}", text).strip("\n")


def _quoted(line: str) -> str:
    """Return a line with its command in quotes, if a random value in that would be read as a key."""
    found = re.fullmatch(r"(\w+ [^#]*: [^#]*?)(\s+#.*)?", line)
    return one_line(found[1]) + (found[2] or "") if found else line


def _by_typed_line(error: InputError, before: int, count: int) -> InputError:
    """Return an error with its lines counted from the start of the script, and not of the file."""
    problem = re.sub(r"(?<=line )\d+", lambda number: str(max(int(number[0]) - before, 1)), error.problem)
    line = error.where.rpartition(":")[2]
    if line.isdecimal() and count > 1 and 0 < (number := int(line) - before) <= count:
        problem = f"in line {number} of the script: {problem}"
    return InputError(problem)
