"""Puts a scenario's objects into the world: on the floor, on each other, or mounted."""

from collections.abc import Collection, Container
from dataclasses import replace
from functools import partial
from graphlib import CycleError, TopologicalSorter
from math import degrees, radians
from typing import NamedTuple

from ahmss_core.errors import unknown_name
from ahmss_core.files.document import Document
from ahmss_core.files.drives import with_drive
from ahmss_core.files.knowledge import check_knowledge
from ahmss_core.files.links import with_links
from ahmss_core.files.model_origin import depth_below_origin, mounted, standing
from ahmss_core.files.object_database import ObjectDatabase, ObjectType
from ahmss_core.files.object_file import ObjectFile
from ahmss_core.files.scenario_file import ObjectEntry
from ahmss_core.files.things import build_thing, place_of, skew_in_wall
from ahmss_core.scene import FLOOR, Scene, Thing
from ahmss_core.spatial import Place, Pose, heading_of
from ahmss_core.world import ThingState, World

RESTING_SURFACE = "top"
PLACING_KEYS = ("at", "heading", "rests_on", "attached_to", "offset", "rpy")
MOST_SKEW = radians(5)  # between a doorway and its wall


class Layout(NamedTuple):
    """A world, and what its objects were made from."""

    world: World
    types: dict[str, ObjectType]
    files: dict[str, ObjectFile]


NOTHING = Layout(World(Scene({}, {}), 0.0, {}, {}), {}, {})


def lay_out(
    document: Document, entries: dict[str, ObjectEntry], database: ObjectDatabase, held: Container[str]
) -> Layout:
    """A world with no people in it yet. What starts out `held` needs no place."""
    entries = {FLOOR: ObjectEntry(type=FLOOR)} | entries
    types = {
        id: database.find(entry.type, document.path.parent, document.where("objects", id, "type"))
        for id, entry in entries.items()
    }
    return with_objects(NOTHING, document, entries, types, held)


def with_objects(
    layout: Layout,
    document: Document,
    entries: dict[str, ObjectEntry],
    types: dict[str, ObjectType],
    held: Container[str] = (),
) -> Layout:
    for id in entries:
        if (id == FLOOR) != (types[id].name == FLOOR):
            raise document.error(f"there is always one floor, and its id is '{FLOOR}'", "objects", id)
    files = {id: _work_out(document, id, entry, types[id]) for id, entry in entries.items()}
    things = layout.world.scene.things | {
        id: build_thing(id, types[id].name, file) for id, file in files.items()
    }
    for type_, id in {type_: id for id, type_ in types.items()}.items():
        check_knowledge(type_.document, things[id], things)

    world = replace(layout.world, scene=replace(layout.world.scene, things=things))
    for id in parents_first(document, entries, things):
        entry = entries[id]
        if id in held and things[id].while_held:
            _refuse(
                document, id, entry, PLACING_KEYS, f"while a person starts out holding {id}. Leave it out"
            )
        elif not (entry.at or entry.rests_on or entry.attached_to or files[id].placement or id in held):
            raise document.error(f"{id} needs a place: give at, rests_on or attached_to", "objects", id)
        placed = place(document, id, entry, files[id], world)
        world = world.with_thing(id, replace(placed, values=files[id].state | entry.state))
        world = with_drive(document, id, entry, files[id], world)
    world = with_links(document, entries, replace(world, things={id: world.things[id] for id in things}))
    return with_doorways(Layout(world, layout.types | types, layout.files | files), document)


def with_doorways(layout: Layout, document: Document) -> Layout:
    """Cuts the walls afresh. The scene stays the same one where nothing about it has changed."""
    world, things = layout.world, layout.world.scene.things
    walls = [
        id for id, file in layout.files.items() if any(each.takes_openings for each in file.shapes.values())
    ]
    cut = {id: _with_openings(document, id, layout.files, world) for id in walls}
    if changed := {id: wall for id, wall in cut.items() if wall.shapes != things[id].shapes}:
        return layout._replace(world=replace(world, scene=replace(world.scene, things=things | changed)))
    return layout


def _with_openings(document: Document, id: str, files: dict[str, ObjectFile], world: World) -> Thing:
    wall, openings = world.scene.things[id], []
    for door, file in files.items():
        if file.opening and door != id:
            doorway = world.pose(id).inverse() @ world.pose(door)
            skew = skew_in_wall(files[id], doorway)
            if abs(skew) > MOST_SKEW:
                square = round(degrees(heading_of(world.pose(door).rotation) - skew), 1) % 180
                problem = f"{door} stands askew in {id}. Give it a heading of {square:g} or {square + 180:g}"
                raise document.error(problem, "objects", door, "heading")
            openings.append((doorway, file.opening))
    return build_thing(id, wall.type, files[id], openings)


def _work_out(document: Document, id: str, entry: ObjectEntry, type_: ObjectType) -> ObjectFile:
    given, parameters = entry.model_extra or {}, [*type_.header.parameters, *type_.file_keys]
    for key in given:
        if key not in parameters:
            valid = [*ObjectEntry.model_fields, *parameters]
            raise document.error(unknown_name("key", key, valid), "objects", id, key)
    file = type_.work_out(given, partial(document.where, "objects", id))
    for name in entry.state:
        if name not in file.state:
            raise document.error(unknown_name("state", name, file.state), "objects", id, "state", name)
    if file.occupancy:
        from ahmss_core.files.map_walls import with_walls  # it loads libraries that nothing else here needs

        return with_walls(file, file.occupancy, document, id, given.get("file"))
    return standing(document, id, entry, file)


def parents_first(document: Document, entries: dict[str, ObjectEntry], known: Collection[str]) -> list[str]:
    parents: dict[str, list[str]] = {}
    for id, entry in entries.items():
        parents[id] = []
        for key in ("rests_on", "attached_to"):
            if (name := getattr(entry, key)) is not None:
                parents[id].append(name.partition(".")[0])
                if parents[id][-1] not in known:
                    raise document.error(unknown_name("object", parents[id][-1], known), "objects", id, key)
    try:
        return [id for id in TopologicalSorter(parents).static_order() if id in entries]
    except CycleError as error:
        ring = error.args[1]
        raise document.error(f"these hold each other up: {', '.join(ring[1:])}", "objects", ring[0]) from None


def _refuse(document: Document, id: str, entry: ObjectEntry, keys: tuple[str, ...], because: str) -> None:
    for key in keys:
        if getattr(entry, key) is not None:
            raise document.error(f"'{key}' has no effect {because}", "objects", id, key)


def place(document: Document, id: str, entry: ObjectEntry, file: ObjectFile, world: World) -> ThingState:
    refuse = partial(_refuse, document, id, entry)
    if file.placement:
        refuse(PLACING_KEYS, f"on a {entry.type}")
        return ThingState(place_of(file.placement).pose())
    if entry.attached_to is not None:
        refuse(("at", "heading", "rests_on"), "with attached_to; use offset and rpy")
        return mounted(document, id, entry, file, world)
    refuse(("offset", "rpy"), "without attached_to")
    depth = depth_below_origin(file)  # of a model that an edit takes off its mount
    if entry.rests_on in (None, FLOOR):
        return ThingState(Place(*(entry.at or (0.0, 0.0)), radians(entry.heading or 0.0)).pose(depth))
    state = _rest(document, id, entry, world)
    return replace(state, pose=state.pose @ Pose((0.0, 0.0, depth))) if depth else state


def _rest(document: Document, id: str, entry: ObjectEntry, world: World) -> ThingState:
    bearers = [name for name, thing in world.scene.things.items() if RESTING_SURFACE in thing.surfaces]
    bearer, _, name = (entry.rests_on or "").partition(".")
    surfaces = world.scene.things[bearer].surfaces
    if name and name not in surfaces:
        raise document.error(unknown_name(f"surface of {bearer},", name, surfaces), "objects", id, "rests_on")
    if not name and bearer not in bearers:
        bearers += [f"{bearer}.{each}" for each in surfaces]
        problem = f"nothing can rest on '{entry.rests_on}'. Valid choices: {', '.join(bearers)}."
        raise document.error(problem, "objects", id, "rests_on")
    surface = surfaces[name or RESTING_SURFACE]
    part = world.pose(bearer, surface.part)
    top = part @ surface.pose
    spot = top @ surface.spot.pose()
    heading = heading_of(spot.rotation) if entry.heading is None else radians(entry.heading)
    pose: Pose = Place(*(entry.at or spot.position[:2]), heading).pose(spot.position[2])
    x, y, _ = top.inverse().apply(pose.position)
    if max(abs(x) - surface.size[0] / 2, abs(y) - surface.size[1] / 2) > 1e-6:
        middle = f"[{top.position[0]:g}, {top.position[1]:g}]"
        problem = f"{id} is not over {entry.rests_on}, whose middle is at {middle}. `at` is in world x, y"
        raise document.error(problem, "objects", id, "at")
    return ThingState(part.inverse() @ pose, {}, bearer, surface.part)
