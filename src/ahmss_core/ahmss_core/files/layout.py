"""Puts a scenario's objects into the world: on the floor, on each other, or mounted."""

from collections.abc import Container
from dataclasses import replace
from functools import partial
from graphlib import CycleError, TopologicalSorter
from math import radians

from ahmss_core.errors import unknown_name
from ahmss_core.files.document import Document
from ahmss_core.files.object_database import ObjectDatabase
from ahmss_core.files.object_file import ObjectFile
from ahmss_core.files.scenario_file import ObjectEntry
from ahmss_core.files.things import build_thing, place_of, pose_of
from ahmss_core.scene import FLOOR, Scene
from ahmss_core.spatial import ORIGIN, Place, Pose, heading_of
from ahmss_core.world import ThingState, World

RESTING_SURFACE = "top"


def lay_out(
    document: Document, entries: dict[str, ObjectEntry], database: ObjectDatabase, held: Container[str]
) -> World:
    """A world with no people in it yet. What starts out `held` needs no place."""
    for id, entry in entries.items():
        if (id == FLOOR) != (entry.type == FLOOR):
            raise document.error(f"there is always one floor, and its id is '{FLOOR}'", "objects", id)
    entries = {FLOOR: ObjectEntry(type=FLOOR)} | entries
    files = {id: _work_out(document, id, entry, database) for id, entry in entries.items()}
    things = {id: build_thing(id, entries[id].type, file) for id, file in files.items()}

    world = World(Scene(things, {}), 0.0, {}, {})
    for id in _parents_first(document, entries):
        entry = entries[id]
        if not (entry.at or entry.rests_on or entry.attached_to or files[id].placement or id in held):
            raise document.error(f"{id} needs a place: give at, rests_on or attached_to", "objects", id)
        placed = _place(document, id, entry, files[id], world)
        world = world.with_thing(id, replace(placed, values=files[id].state | entry.state))

    openings = [(world.pose(id), file.opening) for id, file in files.items() if file.opening]
    for id, file in files.items():
        if any(shape.takes_openings for shape in file.shapes.values()):
            inward = world.pose(id).inverse()
            things[id] = build_thing(id, entries[id].type, file, [(inward @ at, gap) for at, gap in openings])
    return replace(world, things={id: world.things[id] for id in entries})


def _work_out(document: Document, id: str, entry: ObjectEntry, database: ObjectDatabase) -> ObjectFile:
    if entry.type not in database.paths:
        raise document.error(unknown_name("type", entry.type, database.paths), "objects", id, "type")
    given, parameters = entry.model_extra or {}, database.header(entry.type).parameters
    for key in given:
        if key not in parameters:
            valid = [*ObjectEntry.model_fields, *parameters]
            raise document.error(unknown_name("key", key, valid), "objects", id, key)
    file = database.work_out(entry.type, given, partial(document.where, "objects", id))
    for name in entry.state:
        if name not in file.state:
            raise document.error(unknown_name("state", name, file.state), "objects", id, "state", name)
    return file


def _parents_first(document: Document, entries: dict[str, ObjectEntry]) -> list[str]:
    parents = {}
    for id, entry in entries.items():
        key = "rests_on" if entry.rests_on else "attached_to"
        parent = (entry.rests_on or entry.attached_to or "").partition(".")[0]
        if parent and parent not in entries:
            raise document.error(unknown_name("object", parent, entries), "objects", id, key)
        parents[id] = [parent] if parent else []
    try:
        return list(TopologicalSorter(parents).static_order())
    except CycleError as error:
        ring = error.args[1]
        raise document.error(f"these hold each other up: {', '.join(ring[1:])}", "objects", ring[0]) from None


def _place(document: Document, id: str, entry: ObjectEntry, file: ObjectFile, world: World) -> ThingState:
    def refuse(keys: tuple[str, ...], because: str) -> None:
        for key in keys:
            if getattr(entry, key) is not None:
                raise document.error(f"'{key}' has no effect {because}", "objects", id, key)

    if file.placement:
        refuse(("at", "heading", "rests_on", "attached_to", "offset", "rpy"), f"on a {entry.type}")
        return ThingState(place_of(file.placement).pose())
    if entry.attached_to:
        refuse(("at", "heading", "rests_on"), "with attached_to; use offset and rpy")
        parent, _, part = entry.attached_to.partition(".")
        parts = world.scene.things[parent].parts
        if part and part not in parts:
            raise document.error(unknown_name("part", part, parts), "objects", id, "attached_to")
        return ThingState(pose_of(entry.offset or ORIGIN, entry.rpy or ORIGIN), {}, parent, part)
    refuse(("offset", "rpy"), "without attached_to")
    if entry.rests_on in (None, FLOOR):
        return ThingState(Place(*(entry.at or (0.0, 0.0)), radians(entry.heading or 0.0)).pose())
    return _rest(document, id, entry, world)


def _rest(document: Document, id: str, entry: ObjectEntry, world: World) -> ThingState:
    bearers = {name: thing for name, thing in world.scene.things.items() if RESTING_SURFACE in thing.surfaces}
    if entry.rests_on not in bearers:
        problem = f"nothing can rest on '{entry.rests_on}'. Valid choices: {', '.join([FLOOR, *bearers])}."
        raise document.error(problem, "objects", id, "rests_on")
    surface = bearers[entry.rests_on].surfaces[RESTING_SURFACE]
    part = world.pose(entry.rests_on, surface.part)
    top = part @ surface.pose
    spot = top @ surface.spot.pose()
    heading = heading_of(spot.rotation) if entry.heading is None else radians(entry.heading)
    pose: Pose = Place(*(entry.at or spot.position[:2]), heading).pose(spot.position[2])
    x, y, _ = top.inverse().apply(pose.position)
    if max(abs(x) - surface.size[0] / 2, abs(y) - surface.size[1] / 2) > 1e-6:
        middle = f"[{top.position[0]:g}, {top.position[1]:g}]"
        problem = f"{id} is not over {entry.rests_on}, whose middle is at {middle}. `at` is in world x, y"
        raise document.error(problem, "objects", id, "at")
    return ThingState(part.inverse() @ pose, {}, entry.rests_on, surface.part)
