"""This panel chooses the highest storey in view."""

from typing import Any

from ahmss_viz.rendering.storeys import Storeys
from ahmss_viz.studio.ui_context import UIContext

AUTOMATIC = "where the person is"


def build(ui: UIContext) -> None:
    """Add the list of storeys, which is shown while there are several.

    It goes to the storey of an object that is selected or rebuilt, if that would be cut away.
    """
    chooser: Any = ui.gui.add_dropdown(
        "Storey", [AUTOMATIC], hint="Those above it are cut away", visible=False
    )
    choices: dict[str, float | None] = {AUTOMATIC: None}
    shown: list[object] = [None]

    def follow() -> None:
        world = ui.source.layout
        if (now := (world.scene, ui.selected)) == shown[0]:
            return
        shown[0], storeys, known = now, Storeys.of(world), list(choices)
        choices.clear()
        choices.update({AUTOMATIC: None} | {f"at {each:.3g} m": each for each in storeys.heights})
        if list(choices) != known:
            chooser.options, chooser.visible = list(choices), len(storeys.heights) > 1
        ui.chosen_storey = choices[chooser.value]
        if ui.selected in world.things:
            floors = [storeys.holding(each.height) for each in storeys.floors if ui.selected in each.objects]
            own = floors[0] if len(set(floors)) == 1 else storeys.of_thing(world, ui.selected)
            if own > ui.highest_shown or (own and list(choices) != known):
                chooser.value, ui.chosen_storey = f"at {own:.3g} m", own

    ui.watch(chooser, lambda name: setattr(ui, "chosen_storey", choices.get(name)))
    ui.watchers.append(follow)
