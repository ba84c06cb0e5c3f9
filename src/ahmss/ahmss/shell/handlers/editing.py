"""These handlers are the paper's step 1: placing things and people."""

from contextlib import suppress
from typing import Any

from ahmss.shell import entries
from ahmss.shell.session import Session
from ahmss.shell.text import describe, floor_of, place_of, say
from ahmss.shell.words import WORDS
from ahmss_core.formats.scenarios.draft_places import DECIMALS
from ahmss_core.formats.scenarios.named_surfaces import TOUCHING, is_over, support_of
from ahmss_core.formats.scenarios.own_floors import base_of, on_own_floor
from ahmss_core.scene.model import FLOOR
from ahmss_core.scene.world import World


def add(session: Session, text: str) -> None:
    person = text.split()[0] in (entries.PERSON, "human") and "type=" not in text
    names, entry = entries.read(text, person=person)
    names = [str(entry.pop("type")), *names] if "type" in entry else names
    if len(names) not in (1, 2):
        raise WORDS["add"].misused()
    with session.clock.engine() as engine:
        id = names[1] if len(names) == 2 else engine.world.scene.free_id(names[0])
        if person:
            engine.add_human(id, entry)
        else:
            engine.add_object(id, {"type": names[0], **entry})
    say(describe(session.journal.world, id))
    if id in WORDS:
        say(f"`{id}` is also a word of the shell. `show {id}` lists what it affords.")


def move(session: Session, text: str) -> None:
    names, entry = entries.read(text, person=text.split()[0] in session.journal.world.people)
    if len(names) != 1 or not entry:
        raise WORDS["move"].misused()
    with session.clock.engine() as engine:
        engine.move(names[0], _with_the_rest_kept(engine.world, names[0], entry))
    say(describe(session.journal.world, names[0]))


def _with_the_rest_kept(world: World, id: str, entry: dict[str, Any]) -> dict[str, Any]:
    """Return a move's entry, with the position, floor, heading or posture that it leaves out filled in.

    An engine takes the whole of a place.
    """
    place = entry.keys() - {"state"}
    if not (place and place <= {"at", "heading", "posture"}) or id not in (*world.things, *world.people):
        return entry
    surface, (x, y, heading) = support_of(world, id), place_of(world, id, DECIMALS)
    if "at" not in entry:
        above_floor = base_of(world, id) - sum(floor_of(world, id))
        standing = world.people[id].support == FLOOR if id in world.people else above_floor < TOUCHING
        if not (standing or surface):
            return entry  # it is seated, held or mounted, and the engine says what a place needs
    whole: dict[str, Any] = {"at": [x, y], "heading": heading} | entry
    if (person := world.people.get(id)) and person.is_down and person.support == FLOOR:
        whole.setdefault("posture", person.support_kind)
    with suppress(ValueError):  # the engine says what is wrong with it
        east, north = map(float, whole["at"] if isinstance(whole["at"], list) else ())
        if surface and is_over(world, surface, (east, north)):
            whole["rests_on"] = surface
        else:
            whole["at"] = whole["at"] + on_own_floor(world, id, (east, north), on_floor=True)[2:]
    return whole


def remove(session: Session, id: str) -> None:
    with session.clock.engine() as engine:
        engine.remove(id)
    session.menu = None
    say(f"Removed {id}.")
