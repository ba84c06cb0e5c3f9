"""This panel chooses the highest storey in view."""

from typing import Any

from ahmss_core.scene.world import World
from ahmss_viz.rendering.storeys import Storeys
from ahmss_viz.studio.ui_context import UIContext

AUTOMATIC = "where the person is"


def build(ui: UIContext) -> None:
    """Add the list of storeys, which is shown while there are several.

    It goes to the storey of the selected object when that is new, or would be cut away.
    """
    hint = "Those above it are cut away"
    chooser: Any = ui.gui.add_dropdown("Storey", [AUTOMATIC], hint=hint, visible=False)
    choices: dict[str, float | None] = {AUTOMATIC: None}
    shown: object = None

    def follow() -> None:
        nonlocal choices, shown
        storeys = Storeys.of(ui.source.layout)
        own = _storey_of(ui.source.layout, storeys, ui.selected)
        if (now := (storeys.heights, ui.selected, own)) == shown:
            return
        shown, known = now, choices
        choices = {AUTOMATIC: None, **{_name(each): each for each in storeys.heights}}
        if list(choices) != list(known):
            chooser.options, chooser.visible = list(choices), len(storeys.heights) > 1
        ui.chosen_storey = choices[chooser.value]
        if own > ui.highest_shown or (own and _name(own) not in known):
            chooser.value, ui.chosen_storey = _name(own), own

    ui.watch(chooser, lambda name: setattr(ui, "chosen_storey", choices.get(name)))
    ui.watchers.append(follow)


def _name(storey: float) -> str:
    return f"at {storey:.3g} m"


def _storey_of(world: World, storeys: Storeys, id: str) -> float:
    """Return the storey whose floor an object is, or else the one that it is on. For a person it is zero."""
    if id not in world.things:
        return 0.0
    floors = {storeys.holding(each.height) for each in storeys.floors if id in each.objects}
    return floors.pop() if len(floors) == 1 else storeys.of_thing(world, id)
