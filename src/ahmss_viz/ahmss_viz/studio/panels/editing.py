"""This panel moves, turns, resizes and deletes what is selected."""

from functools import partial

from ahmss_core.scene.model import FLOOR
from ahmss_viz.studio.forms.entry_form import entry_form
from ahmss_viz.studio.forms.model import FormSet
from ahmss_viz.studio.panels.adding import ask_for_place
from ahmss_viz.studio.panels.form_view import FormView
from ahmss_viz.studio.panels.handles import Handles
from ahmss_viz.studio.sources.base import RawEntry
from ahmss_viz.studio.sources.placing import in_place_of_old
from ahmss_viz.studio.ui_context import UIContext


def build(ui: UIContext) -> None:
    forms = FormSet[str](partial(entry_form, ui.source, ui.tools.bodies))

    def apply(id: str) -> None:
        changed = forms.apply(id)
        ui.show_layout()
        ui.say(f"Changed {id}." if changed else "Nothing was changed.")

    def delete(id: str) -> None:
        ui.source.remove(id)
        forms.discard(id)
        ui.say(f"Deleted {id}.")

    def move(id: str, changes: RawEntry) -> None:
        if changes:
            ui.source.change(id, changes)
            forms.discard_fields(id, changes)  # or Save would apply a place that was typed before this
            ui.say(f"Moved {id}.")

    def place_again(id: str) -> None:
        ask_for_place(ui, id, ui.source.type_of(id), lambda at: move(id, in_place_of_old(ui.source, id, at)))

    Handles(ui, move)
    ui.note_while(lambda: ui.selected == FLOOR, "Click an object or a person to change it.")
    FormView(ui, forms, lambda: ui.selected, {"Apply": apply, "Place again": place_again, "Delete": delete})
