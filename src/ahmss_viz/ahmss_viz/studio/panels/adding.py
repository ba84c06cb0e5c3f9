"""This panel adds objects and people where the user clicks."""

from collections.abc import Callable, Sequence

import numpy as np

from ahmss_core.errors import InputError
from ahmss_core.formats.objects.object_type import ObjectType
from ahmss_core.scene.model import FLOOR
from ahmss_viz.studio.forms.model import Field
from ahmss_viz.studio.marks import HIGHLIGHT, Lines
from ahmss_viz.studio.picking import Hit
from ahmss_viz.studio.sources.base import RawEntry
from ahmss_viz.studio.sources.new_entries import new_entry
from ahmss_viz.studio.sources.walls import point_keys
from ahmss_viz.studio.ui_context import ORANGE, UIContext, paragraph

PERSON = "a person"
POST = np.array([[(0.0, 0.0, 0.0), (0.0, 0.0, 1.0)]])  # marks the first end of a wall
ADVICE = {  # by a key of the type
    "mount": "on a wall or another upright face",
    "opening": "in a wall",
    "leads_up": "at the edge of an upper floor, to fit it there",
}


def build(ui: UIContext) -> None:
    ui.section(lambda: ui.source.types.names, lambda: _form(ui))
    ui.watchers.append(lambda: None if ui.awaiting_click else ui.marks.update(clicks=[]))


def ask_for_place(
    ui: UIContext,
    id: str,
    type_: ObjectType | None,
    put: Callable[[RawEntry], None],
    hits: Sequence[Hit] = (),
) -> None:
    """Ask for as many clicks as a type needs, and then `put` an object there. Without one it is a person."""
    keys = point_keys(type_)

    def clicked(hit: Hit) -> None:
        if len(hits) + 1 < len(keys):
            ask_for_place(ui, id, type_, put, [*hits, hit])
            return
        try:
            put(new_entry(ui.source, type_, [*hits, hit], id))
        except InputError as error:
            ui.say_problem(f"{error.problem.removesuffix('.')}. Click again, or press Esc")
            ui.awaiting_click = clicked

    advice = (f": {text}" for key, text in ADVICE.items() if type_ and key in type_.document.data)
    ui.show_layout()
    ui.say(f"Click where {id} goes{f' {keys[len(hits)]}' if keys else next(advice, '')}.", ORANGE)
    ui.marks["clicks"] = [Lines(POST + each.point, HIGHLIGHT, 0.03) for each in hits]
    ui.awaiting_click = clicked


def _form(ui: UIContext) -> None:
    types = {name: ui.source.types.named(name) for name in sorted(ui.source.types.names) if name != FLOOR}

    def begin() -> None:
        layout, type_ = ui.source.layout, types.get(kind.value)
        id = name.value.strip() or layout.scene.free_id(type_.name if type_ else "person")
        if id in (*layout.things, *layout.people):
            raise InputError(f"'{id}' is there already. Choose another name")

        def put(entry: RawEntry) -> None:
            ui.source.add(id, ({"type": type_.name} if type_ else {}) | entry)
            ui.selected = id
            if name.value.strip() == id:
                name.value = ""
            ui.say(f"Added {id}.")

        ask_for_place(ui, id, type_, put)

    def describe(chosen: str) -> None:
        text = types[chosen].header.help.replace("`", "") if chosen in types else ""
        about.content, about.visible = paragraph(text), bool(text)

    with ui.gui.add_folder("Add"):
        kinds = PERSON, *(name for name in types if not types[name].file_keys)
        kind = ui.kept_input("kind to add", Field("What", PERSON, choices=kinds))
        about = ui.note("")
        name = ui.kept_input("name to add", Field("Name", "", "Left empty, it is named after what it is"))
        ui.button("Place it", begin)
    ui.watch(kind, describe)
    describe(kind.value)
