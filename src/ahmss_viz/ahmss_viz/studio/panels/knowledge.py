"""This panel edits the selected object's type: its frames, grips, weights and affordances."""

from collections.abc import Iterator
from functools import partial, reduce
from pathlib import Path
from typing import Any, NamedTuple

from ahmss_core.complaints import Keys
from ahmss_core.errors import InputError
from ahmss_core.formats.objects.findings import findings_in_words
from ahmss_core.formats.yaml_text.document import Document
from ahmss_core.formats.yaml_text.rewriting import as_read, laid_out
from ahmss_viz.studio.forms.field_text import read_numbers, text_of
from ahmss_viz.studio.forms.model import Field, Form, FormSet
from ahmss_viz.studio.marks import Mark
from ahmss_viz.studio.member_marks import member_marks
from ahmss_viz.studio.panels.form_view import FormView
from ahmss_viz.studio.sources.project import Project
from ahmss_viz.studio.sources.run import DraftRun
from ahmss_viz.studio.sources.type_changes import change_type, is_changed_in_its_entry
from ahmss_viz.studio.sources.type_uses import first_involvement, first_use
from ahmss_viz.studio.tasks import Task
from ahmss_viz.studio.ui_context import UIContext

NOTHING = "(choose)"
TEXT = "text"


class TypeMember(NamedTuple):
    """This names a member of an object's type, such as the `grip side` of `cup`."""

    id: str
    name: str


def build(ui: UIContext, project: Project) -> None:
    _Editor(ui, project)


def numbers_form(project: Project, member: TypeMember) -> Form | None:
    """Return a form for a member's numbers, as the type writes them, so that a sum stays a sum."""
    if not (found := _part(project, member)) or not (fields := dict(_number_fields(*found))):
        return None

    def apply(texts: dict[Keys, str]) -> None:
        changes = {
            keys: read_numbers(fields[keys].label, text, 1 if keys[0] == "affordances" else 3, sums=True)
            for keys, text in texts.items()
        }
        change_type(project, member.id, changes)

    return Form(f"the {member.name} of {member.id}, under Type", fields, apply)


def text_form(project: Project, member: TypeMember) -> Form | None:
    """Return a form that edits a member as YAML text."""
    if not (found := _part(project, member)):
        return None
    keys, data = found
    shown = {str(keys[-1]): data} if keys[-1] != "" else {}

    def apply(texts: dict[str, str]) -> None:
        text = texts[TEXT]
        given = Document.of(text.encode(errors="replace"), Path("text")).data if text.strip() else {}
        if not isinstance(given, dict):
            raise InputError("write `name: value`, as an object file has it")
        for name in given.keys() - shown.keys():
            if _part_at(project, member.id, (*keys[:-1], name)) is not None:
                raise InputError(f"{member.id} has a '{name}' already. Choose that to change it")
        change_type(project, member.id, {(*keys[:-1], name): given.get(name) for name in shown | given})

    field = Field("YAML", "\n".join(laid_out(shown, lambda keys: len(keys) < 2)), multiline=True)
    return Form(f"the text of the {member.name} of {member.id}, under Type", {TEXT: field}, apply)


def _part(project: Project, member: TypeMember) -> tuple[Keys, Any] | None:
    """Return the keys and the data of a member, if the object is there and has it."""
    keys = _members(project, member.id).get(member.name)
    return (keys, _part_at(project, member.id, keys)) if keys else None


def _part_at(project: Project, id: str, keys: Keys) -> Any:
    whole: Any = _whole(project, id)
    return reduce(lambda data, key: (data or {}).get(key), keys, whole)


def _whole(project: Project, id: str) -> dict[str, Any]:
    """Return an object's type as one file, with what its traits give; or nothing for a person."""
    type_ = project.type_of(id)
    return as_read(type_.for_parameters_of(project.entry(id)).document.data) if type_ else {}


def _number_fields(keys: Keys, data: Any) -> Iterator[tuple[Keys, Field]]:
    if keys[0] == "frames" and data is not None:
        yield (*keys, "at"), Field("at", text_of(data.get("at", (0, 0, 0))))
    elif keys[0] == "grips" and data:
        several = isinstance(data, list)
        for number, grip in enumerate(data if several else [data]):
            own, group = ((*keys, number), f"way {number + 1}") if several else (keys, None)
            for key in ("at", "fingers", "palm"):
                yield (*own, key), Field(key, text_of(grip[key]), group=group)
    elif keys[0] == "affordances" and data:
        for number, phase in enumerate(data.get("phases", ())):
            own, group = (*keys, "phases", number), phase["name"]
            if isinstance(phase.get("seconds"), str):
                yield (*own, "seconds"), Field("seconds", text_of(phase["seconds"]), group=group)
            for part, weight in (phase.get("weights") or {}).items():
                yield (*own, "weights", part), Field(f"weight of {part}", text_of(weight), group=group)


class _Editor:
    def __init__(self, ui: UIContext, project: Project) -> None:
        self._ui, self._project, self._member = ui, project, NOTHING
        ui.section(lambda: (ui.selected, self._names(), self._findings()), self._chooser)
        for describe, label in ((numbers_form, "Apply"), (text_form, "Apply the text")):
            forms = FormSet[TypeMember](partial(describe, project))
            buttons = {label: partial(self._apply, forms)}
            FormView(ui, forms, lambda: TypeMember(ui.selected, self._member), buttons)
        ui.watchers.append(lambda: ui.marks.update(frames=self._marks()))

    def _names(self) -> list[str]:
        return list(_members(self._project, self._ui.selected))

    def _found(self) -> dict[str, Any]:
        id, project = self._ui.selected, self._project
        return type_.for_parameters_of(project.entry(id)).found if (type_ := project.type_of(id)) else {}

    def _findings(self) -> list[str]:
        found = self._found()
        return list(findings_in_words(self._project.layout, self._ui.selected, found)) if found else []

    def _chooser(self) -> None:
        ui, type_ = self._ui, self._project.type_of(self._ui.selected)
        if type_ is None:
            ui.note("Click an object to change what its type knows.")
            return
        if findings := self._findings():
            ui.note(f"Found from its shapes: {'; '.join(findings)}.")
        is_own = is_changed_in_its_entry(self._project, ui.selected)
        whose = f"{ui.selected} alone" if is_own else f"every {type_.name} in this scenario"
        ui.note(f"A change holds for {whose}, and is saved with the scenario.")
        chosen = self._member if self._member in self._names() else NOTHING
        ui.watch(
            ui.gui.add_dropdown("Change", [NOTHING, *self._names()], initial_value=chosen),
            partial(setattr, self, "_member"),
        )

    def _apply(self, forms: FormSet[TypeMember], member: TypeMember) -> None:
        ui, project, (id, name) = self._ui, self._project, member
        before, keys = project.run, _members(project, id)[name]
        types = {each: project.entry(each).get("type", each) for each in project.layout.things}
        is_own = is_changed_in_its_entry(project, id)
        ids = {id} if is_own else {each for each in types if types[each] == types[id]}
        ui.say(f"Changed the {name} of {id}." if forms.apply(member) else "Nothing was changed.")
        ui.tasks.follow_up = self._replay(before, ids, keys, ui.said)

    def _replay(self, before: DraftRun, ids: set[str], keys: Keys, told: str) -> Task:
        """Play from an action that uses a member. If the earlier run had not got to one, wait for the new."""
        ui, project, run = self._ui, self._project, self._project.run
        searched = before if first_use(before, ids, keys) or not before.busy else run
        while searched is run and not (first_use(run, ids, keys) or project.is_far_enough(ui.player.time)):
            yield
            if project.run is not run:
                return
        if use := first_use(searched, ids, keys) or first_involvement(searched, ids):
            ui.player.show(project)
            ui.player.play_from(use.start)
        if ui.said == told:
            replay = (
                f"Replaying {use.human}: {use.command}" if use else "No action uses it, so none is replayed."
            )
            ui.say(f"{told} {replay}")

    def _marks(self) -> list[Mark]:
        """Return marks on the selected object, if its traits found something or such a member is chosen."""
        world, id = self._ui.player.world, self._ui.selected
        is_wanted = self._member.startswith(("frame", "grip", "surface")) or self._found()
        return member_marks(world, id) if id in world.things and is_wanted else []


def _members(project: Project, id: str) -> dict[str, Keys]:
    """Return the keys of each member in the type's file, by label.

    A last key of "" stands for a new entry.
    """
    if not (data := _whole(project, id)):
        return {}
    members = dict[str, Keys]()
    for section in ("affordances", "frames", "grips", "surfaces", "shapes"):
        members |= {f"{section[:-1]} {name}": (section, name) for name in data.get(section) or {}}
    members |= {key: (key,) for key in ("stances", "while_held", "while_supporting") if key in data}
    return members | {f"new {section[:-1]}": (section, "") for section in ("affordances", "frames", "grips")}
