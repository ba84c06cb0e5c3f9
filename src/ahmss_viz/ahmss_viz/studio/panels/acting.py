"""Choosing who acts and on what, and giving them commands."""

from functools import partial

import numpy as np

from ahmss_core.affordance import Parameter
from ahmss_core.engine import Offer
from ahmss_core.scene import FLOOR
from ahmss_core.skeleton import SIDES
from ahmss_viz.browser.pieces import pieces_of
from ahmss_viz.studio.broadcast import Broadcast
from ahmss_viz.studio.desk import Desk
from ahmss_viz.studio.field_text import read_numbers, text_of
from ahmss_viz.studio.forms import Field
from ahmss_viz.studio.marks import Lines
from ahmss_viz.studio.picking import Hit
from ahmss_viz.studio.placing import place_of

EITHER = "either"
ORANGE = 0.94, 0.55, 0.0
CORNERS = np.array([[(0, 0), (1, 0)], [(1, 0), (1, 1)], [(1, 1), (0, 1)], [(0, 1), (0, 0)]], dtype=bool)


def choosers(desk: Desk) -> None:
    def build() -> None:
        layout = desk.source.layout
        if layout.people:
            people = desk.gui.add_dropdown("Who acts", list(layout.people), initial_value=desk.person)
            desk.watch(people, partial(setattr, desk, "person"))
        ids = desk.gui.add_dropdown("Selected", [*layout.things, *layout.people], initial_value=desk.selected)
        desk.watch(ids, partial(setattr, desk, "selected"))

    def clicked(hit: Hit) -> None:
        if hit.id == FLOOR and desk.person:
            desk.act("walk to={:.2f},{:.2f}".format(*hit.point))
        else:
            desk.selected = hit.id
            desk.say(f"Selected {hit.id}.")

    desk.section(lambda: (desk.source.layout.scene, desk.person, desk.selected), build)
    desk.on_click = clicked
    desk.watchers.append(lambda: desk.marks.update(selection=[*_outline(desk)]))


def build(desk: Desk) -> None:
    offers, asked = list[Offer](), [object()]

    def shown() -> object:
        """Most changes leave the offers as they are, and then nobody's typing is interrupted."""
        if (now := (desk.source.revision, desk.person, desk.selected)) != asked[0]:
            asked[0], offers[:] = now, _offers(desk)
        return tuple(offers), desk.source.layout.scene, desk.person, desk.selected

    desk.note_while(lambda: not desk.person, "Nobody is here yet. Add a person under Edit.")
    desk.section(shown, lambda: _forms(desk, offers))
    with desk.gui.add_folder("Or type a command"):
        command = desk.gui.add_text("Command", "", hint="Such as: pick_up cup while walk to=sink")
        desk.button("Run the command", lambda: desk.act(" ".join(command.value.split())))
    if isinstance(source := desk.source, Broadcast):
        desk.button("Cancel", lambda: source.cancel(desk.person), color="red")


def _offers(desk: Desk) -> list[Offer]:
    if not desk.person:
        return []
    offers = desk.source.offers(desk.selected, desk.person)
    if desk.selected not in (FLOOR, desk.person):
        to_stance = [
            each
            for each in desk.source.offers(FLOOR, desk.person)
            if desk.source.layout.scene.things[FLOOR].affordances[each.action].brings_to_stance
        ]
        offers += to_stance
    return sorted(offers, key=lambda each: bool(each.hindrance))


def _forms(desk: Desk, offers: list[Offer]) -> None:
    for number, offer in enumerate(offers):
        with desk.gui.add_folder(offer.action, expand_by_default=not number):
            _form(desk, offer)


def _form(desk: Desk, offer: Offer) -> None:
    desk.note(offer.help)
    if offer.hindrance:
        desk.note(f"As things stand: {offer.hindrance}", "#b35c00")
    fields = {key: _field(desk, key, each) for key, each in offer.parameters.items()}
    if offer.uses_hand:
        fields["hand"] = Field("hand", EITHER, choices=(EITHER, *SIDES))
    inputs = {key: desk.kept_input((desk.selected, offer.action, key), each) for key, each in fields.items()}

    def act(mix: bool) -> None:
        texts = {key: each.value.strip() for key, each in inputs.items()}
        for key, parameter in offer.parameters.items():
            if parameter.default is not None:
                texts[key] = "" if texts[key] == fields[key].text else text_of(read_numbers(key, texts[key]))
        given = [f"{key}={text}" for key, text in texts.items() if text and (key, text) != ("hand", EITHER)]
        desk.act(" ".join([offer.action, *[offer.object] * (offer.object != FLOOR), *given]), mix=mix)

    desk.buttons(offer.action, {"Run": partial(act, False), "Mix in": partial(act, True)})


def _field(desk: Desk, key: str, parameter: Parameter) -> Field:
    layout, hint = desk.source.layout, parameter.help or None
    if parameter.default is not None:
        return Field(key, text_of(parameter.default), hint)
    choices = {
        "person": [id for id in layout.people if id != desk.person],
        "object": [
            id for id, thing in layout.scene.things.items() if all(map(thing.offers, parameter.offers))
        ],
    }.get(parameter.kind)
    if choices and parameter.required:
        return Field(key, desk.selected if desk.selected in choices else choices[0], hint, tuple(choices))
    aimed = parameter.kind == "place" and parameter.required and desk.selected not in (FLOOR, desk.person)
    return Field(key, desk.selected if aimed else "", hint)


def _outline(desk: Desk) -> list[Lines]:
    """A rectangle round the foot of what is selected."""
    world, id = desk.player.world, desk.selected
    if id in world.people:
        pose, low, high = place_of(world, id).pose(), np.full(2, -0.25), np.full(2, 0.25)
    elif id in world.things and (
        pieces := [each for each in pieces_of(world.scene.things[id]) if not each.part]
    ):
        points = np.vstack([each.vertices[:, :2] for each in pieces])
        pose, low, high = world.pose(id), points.min(axis=0) - 0.04, points.max(axis=0) + 0.04
    else:
        return []
    ends = [[pose.apply((x, y, 0.008)) for x, y in line] for line in np.where(CORNERS, high, low).tolist()]
    return [Lines(np.array(ends), ORANGE, 0.015)]
