"""These handlers print what is here, what people are doing, and what can be typed."""

from ahmss.shell import entries
from ahmss.shell.session import Session
from ahmss.shell.text import describe, say
from ahmss.shell.words import ACTING, WORDS
from ahmss_core.errors import InputError, unknown_name
from ahmss_core.scene.model import FLOOR
from ahmss_main.commands.binding import offers
from ahmss_main.commands.grammar import with_clauses


def list_room(session: Session, _: str) -> None:
    world = session.journal.world
    for id in (*world.people, *world.things):
        say(f"{id}: the ground, for walking, waiting and gestures" if id == FLOOR else describe(world, id))


def status(session: Session, _: str) -> None:
    with session.clock.engine() as engine:
        world, running = engine.world, session.journal.running
        say(f"{world.time:.2f} s{f', at speed {session.clock.speed}' * (session.clock.speed > 1)}")
        for id in world.people:
            say(describe(world, id))
            for record, words in with_clauses(engine.records):
                if record.human == id and record.status == "running":
                    now = [each.name for each in record.phases if each.start <= world.time < each.end]
                    say(f"    doing {' '.join(words)} ({', '.join(now) or 'waiting'})")
            begun = {each.command_id for each in session.journal.done}
            for number, (human, line) in session.journal.history.pending.items():
                if human == id and number not in begun:
                    say(f"    then {line}")
            if not any(each.human == id for each in running):
                say("    idle")


def give_help(session: Session, name: str) -> None:
    meant = [each for each in offers(session.journal.world.scene) if name in (each.action, each.object)]
    for offer in meant:
        say(f"{offer.usage}\n    {offer.help}")
        for key, parameter in offer.parameters.items():
            if parameter.help:
                say(f"    {key}: {parameter.help}")
    if name and not meant and name not in WORDS:
        raise InputError(unknown_name("action or word", name, {*WORDS, *session.actions}))
    if not name:
        say(ACTING)
    for word in (each for key, each in WORDS.items() if name in ("", key)):
        say(f"{word.usage:26} {word.help}")
    if name == "add":
        say(f"Types: {', '.join([entries.PERSON, *entries.stock_types()])}. Tab completes their keys.")
