"""Reads a scenario into a starting world and a script for each person."""

import os.path
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from math import radians
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ahmss_core import hands
from ahmss_core.body import Body
from ahmss_core.errors import unknown_name
from ahmss_core.files.document import Document, is_file
from ahmss_core.files.human_file import build_body, read_human
from ahmss_core.files.layout import lay_out
from ahmss_core.files.object_database import ObjectDatabase
from ahmss_core.files.scenario_file import HumanEntry, ScenarioFile
from ahmss_core.obstacles import Obstacles
from ahmss_core.scene import FLOOR, Human, Scene
from ahmss_core.skeleton import HEADING, POSITION, POSTURE_SIZE
from ahmss_core.world import Hold, Person, World

NOT_SUPPORTED = {
    "seed": "nothing in a scenario is random",
    "duration": "a run ends when every script has",
}


class ScriptLine(NamedTuple):
    text: str
    where: str = ""


@dataclass(frozen=True)
class Scenario:
    world: World
    """People are only placed in it; the first tick gives them their postures."""
    scripts: dict[str, tuple[ScriptLine, ...]]
    library: str | Path | None = field(default=None, repr=False)
    """Where its motions are: a file, or a server's URL, which may hold a password."""


def read_scenario(path: Path, config: Path, object_folders: Sequence[Path] = ()) -> Scenario:
    """`config` holds the stock `objects` and `humans`. Types in `object_folders` come before those."""
    document = Document.read(path)
    for key, instead in NOT_SUPPORTED.items():
        if isinstance(document.data, dict) and key in document.data:
            raise document.error(f"'{key}' is not supported: {instead}", key)
    file = document.parse(ScenarioFile)
    database = ObjectDatabase([*object_folders, config / "objects"])
    held = {one.holding: id for id, one in file.humans.items() if one.holding is not None}
    for thing, id in held.items():
        if thing not in file.objects:
            raise document.error(unknown_name("object", thing, file.objects), "humans", id, "holding")
    world = lay_out(document, file.objects, database, held)
    humans = {id: Human(id, _body(document, id, one, config), one.pace) for id, one in file.humans.items()}
    world = replace(world, scene=Scene(world.scene.things, humans))
    scripts = {}
    for id, entry in file.humans.items():
        if id in world.things:
            raise document.error(f"'{id}' is the id of an object too", "humans", id)
        world = _with_person(document, id, entry, world, held)
        lines = enumerate(entry.script)
        scripts[id] = tuple(ScriptLine(text, document.where("humans", id, "script", n)) for n, text in lines)
    if file.library is None:
        return Scenario(world, scripts)
    if "://" in file.library:  # scenarios get passed around, so they hold no password and open no connection
        raise document.error(
            "'library' is a file here. Give a server by --library or AHMSS_LIBRARY", "library"
        )
    return Scenario(world, scripts, path.parent.absolute() / os.path.expanduser(file.library))  # noqa: PTH111


def _body(document: Document, id: str, entry: HumanEntry, config: Path) -> Body:
    stock = {path.stem: path for path in (config / "humans").glob("*.yaml")}
    own = None
    if entry.body is not None:
        beside = document.path.parent / entry.body
        own = beside if is_file(beside) else stock.get(entry.body.removesuffix(".yaml"))
        if own is None:
            problem = f"{unknown_name('body', entry.body, stock)} There is no file {beside} either"
            raise document.error(problem, "humans", id, "body")
    return build_body(read_human(stock["default"], own), entry.height, entry.mass)


def _with_person(
    document: Document, id: str, entry: HumanEntry, world: World, held: Collection[str]
) -> World:
    def chosen(key: str, name: str, valid: list[str]) -> str:
        if name not in valid:
            problem = unknown_name("object", name, valid)
            if name in world.things:
                choices = ", ".join(valid) or "none"
                problem = f"{name} is taken, or cannot serve as '{key}'. Valid choices: {choices}."
            raise document.error(problem, "humans", id, key)
        return name

    body, things = world.scene.humans[id].body, world.scene.things
    posture = np.zeros(POSTURE_SIZE)
    person = Person(posture)
    if entry.seated_on is not None:
        for key in ("at", "heading"):
            if getattr(entry, key) is not None:
                raise document.error(f"'{key}' has no effect with seated_on", "humans", id, key)
        taken = {FLOOR, *(other.support for other in world.people.values())}
        seats = [name for name, thing in things.items() if thing.while_supporting and name not in taken]
        person = replace(person, support=chosen("seated_on", entry.seated_on, seats))
        posture[POSITION] = world.pose(person.support).position
    elif entry.at is None:
        raise document.error(f"{id} needs a place: give at or seated_on", "humans", id)
    else:
        posture[POSITION] = *entry.at, body.offsets["pelvis"][2]
        posture[HEADING] = radians(entry.heading or 0.0)
        axis = np.linspace((*entry.at, 0.2), (*entry.at, body.height - 0.1), 16)
        if inside := Obstacles.of(world).without(*held).within(axis, body.radii["waist"]):
            raise document.error(f"{id} stands inside {inside}", "humans", id, "at")
    if entry.holding is not None:
        free = [
            n for n, thing in things.items() if thing.while_held and thing.grips and n not in world.carried()
        ]
        name, (grip, *_) = next(iter(things[chosen("holding", entry.holding, free)].grips.items()))
        hold = Hold(entry.holding, name, hands.wrist_on(body, grip, "right").inverse(), carried=True)
        person = replace(person, holds={"right": hold})
    return world.with_person(id, person)
