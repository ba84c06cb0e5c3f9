"""This panel chooses who acts and on what, and gives them commands."""

from functools import partial

import numpy as np

from ahmss_core.formats.scenarios.own_floors import base_of
from ahmss_core.runs.engine import Offer
from ahmss_core.scene.affordance import Parameter
from ahmss_core.scene.model import FLOOR
from ahmss_core.skeleton import SIDES
from ahmss_viz.browser.pieces import pieces_of
from ahmss_viz.studio.commanding import give_command
from ahmss_viz.studio.forms.field_text import read_numbers, text_of
from ahmss_viz.studio.forms.model import Field
from ahmss_viz.studio.marks import HIGHLIGHT, Lines
from ahmss_viz.studio.picking import Hit
from ahmss_viz.studio.sources.base import START, Playhead
from ahmss_viz.studio.sources.live import LiveSource
from ahmss_viz.studio.sources.placing import place_of, spot_of
from ahmss_viz.studio.ui_context import ORANGE, UIContext

TAB = "Act"
EITHER = "either"
OFFERS_SECONDS = 0.25  # of scene time between two looks at what is hindered, while the run plays
CORNERS = np.array([[(0, 0), (1, 0)], [(1, 0), (1, 1)], [(1, 1), (0, 1)], [(0, 1), (0, 0)]], dtype=bool)


def choosers(ui: UIContext) -> None:
    """Add the lists of who acts and what is selected, and make a click select or walk."""

    def build() -> None:
        layout = ui.source.layout
        if layout.people:
            people = ui.gui.add_dropdown("Who acts", list(layout.people), initial_value=ui.person)
            ui.watch(people, partial(setattr, ui, "person"))
        ids = ui.gui.add_dropdown("Selected", [*layout.things, *layout.people], initial_value=ui.selected)
        ui.watch(ids, partial(setattr, ui, "selected"))

    def select(hit: Hit) -> None:
        ui.selected = hit.id
        ui.say(f"Selected {hit.id}.")

    def floor_clicked(hit: Hit, open_tabs: list[str]) -> None:
        if ui.person and TAB in open_tabs:
            give_command(ui, "walk to=" + ",".join(f"{each:.2f}" for each in spot_of(ui.player.world, hit)))
        else:
            ui.selected = FLOOR
            ui.say(f"Selected {FLOOR}." + f" To walk there, click it under {TAB}." * bool(ui.person))

    ui.section(lambda: (ui.source.layout.scene, ui.person, ui.selected), build)
    ui.on_click, ui.on_floor_click = select, floor_clicked
    ui.watchers.append(lambda: ui.marks.update(selection=[*_outline(ui)]))


def build(ui: UIContext) -> None:
    offers, asked, ordered = list[Offer](), [object()], [object()]

    def shown() -> object:
        """Most changes leave the offers as they are, and then nobody's typing is interrupted."""
        time, playing = playhead = ui.player.playhead if ui.player.source is ui.source else START
        moment = ui.source.index_at(time // OFFERS_SECONDS * OFFERS_SECONDS if playing else time)
        subject = ui.person, ui.selected
        if (now := (ui.source.revision, subject, None if ui.source.live else (moment, playing))) != asked[0]:
            found, places = _offers(ui, playhead), {each[:2]: n for n, each in enumerate(offers)}
            # No button moves from under the pointer, but the actions of a new trait take their places.
            if subject == ordered[0] and all(each[:2] in places for each in found):
                found.sort(key=lambda each: places[each[:2]])
            asked[0], ordered[0], offers[:] = now, subject, found
        return tuple(offers), ui.source.layout.scene, ui.person, ui.selected

    ui.note_while(lambda: not ui.person, "Nobody is here yet. Add a person under Edit.")
    ui.section(shown, lambda: _forms(ui, offers))
    with ui.gui.add_folder("Or type a command"):
        command = ui.gui.add_text("Command", "", hint="Such as: pick_up cup while walk to=sink")
        ui.button("Run the command", lambda: give_command(ui, " ".join(command.value.split())))
    if isinstance(source := ui.source, LiveSource):
        ui.button("Cancel", lambda: source.cancel(ui.person), color="red")


def _offers(ui: UIContext, playhead: Playhead) -> list[Offer]:
    """Return what the selection affords and the ways to go to it, with what is hindered last."""
    if not ui.person:
        return []
    offers = ui.source.offers(ui.selected, ui.person, playhead)
    if ui.selected not in (FLOOR, ui.person):
        to_stance = [
            each
            for each in ui.source.offers(FLOOR, ui.person, playhead)
            if any(
                case.brings_to_stance
                for case in ui.source.layout.scene.things[FLOOR].actions[each.action].values()
            )
        ]
        offers += to_stance
    return sorted(offers, key=lambda each: bool(each.hindrance))


def _forms(ui: UIContext, offers: list[Offer]) -> None:
    for number, offer in enumerate(offers):
        with (
            ui.about((ui.person, ui.selected)),
            ui.gui.add_folder(offer.action, expand_by_default=not number),
        ):
            _form(ui, offer)


def _form(ui: UIContext, offer: Offer) -> None:
    ui.note(offer.help)
    if offer.hindrance:
        ui.note(f"As things stand: {offer.hindrance}", ORANGE)
    fields = {key: _field(ui, key, each) for key, each in offer.parameters.items()}
    if offer.uses_hand:
        fields["hand"] = Field("hand", EITHER, choices=(EITHER, *SIDES))
    inputs = {key: ui.kept_input((ui.selected, offer.action, key), each) for key, each in fields.items()}

    def act(mix: bool) -> None:
        texts = {key: each.value.strip() for key, each in inputs.items()}
        for key, parameter in offer.parameters.items():
            if parameter.default is not None:
                texts[key] = "" if texts[key] == fields[key].text else text_of(read_numbers(key, texts[key]))
        given = [f"{key}={text}" for key, text in texts.items() if text and (key, text) != ("hand", EITHER)]
        give_command(ui, " ".join([offer.action, *[offer.object] * (offer.object != FLOOR), *given]), mix=mix)

    ui.buttons(offer.action, {"Run": partial(act, False), "Mix in": partial(act, True)})


def _field(ui: UIContext, key: str, parameter: Parameter) -> Field:
    layout, hint = ui.source.layout, parameter.help or None
    if parameter.default is not None:
        return Field(key, text_of(parameter.default), hint)
    choices = {
        "person": [id for id in layout.people if id != ui.person],
        "object": [
            id for id, thing in layout.scene.things.items() if all(map(thing.offers, parameter.offers))
        ],
        "word": list(parameter.choices),
    }.get(parameter.kind)
    if choices and parameter.required:
        return Field(key, ui.selected if ui.selected in choices else choices[0], hint, tuple(choices))
    aimed = parameter.kind == "place" and parameter.required and ui.selected not in (FLOOR, ui.person)
    return Field(key, ui.selected if aimed else "", hint)


def _outline(ui: UIContext) -> list[Lines]:
    """Return a rectangle round the foot of what is selected."""
    world, id = ui.player.world, ui.selected
    if id in world.people:
        pose, low, high = place_of(world, id).pose(base_of(world, id)), np.full(2, -0.25), np.full(2, 0.25)
    elif id in world.things and (
        pieces := [each for each in pieces_of(world.scene.things[id]) if not each.part]
    ):
        points = np.vstack([each.vertices[:, :2] for each in pieces])
        pose, low, high = world.pose(id), points.min(axis=0) - 0.04, points.max(axis=0) + 0.04
    else:
        return []
    ends = [[pose.apply((x, y, 0.008)) for x, y in line] for line in np.where(CORNERS, high, low).tolist()]
    return [Lines(np.array(ends), HIGHLIGHT, 0.015)]
