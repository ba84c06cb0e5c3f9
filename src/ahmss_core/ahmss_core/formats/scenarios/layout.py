"""Puts a scenario's objects into the world: on the floor, on each other, or mounted."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from graphlib import CycleError, TopologicalSorter
from heapq import heappop, heappush
from math import degrees, radians
from typing import NamedTuple

from ahmss_core.errors import InputError, unknown_name
from ahmss_core.formats.consistency import units
from ahmss_core.formats.consistency.resting import FreeSpots, is_portable, lies_within, raised_onto_ground
from ahmss_core.formats.models.looks_entry import ColorEntry
from ahmss_core.formats.models.object_file import ObjectFile
from ahmss_core.formats.models.scenario_file import ObjectEntry
from ahmss_core.formats.objects import model_origin
from ahmss_core.formats.objects.knowledge import check_knowledge
from ahmss_core.formats.objects.object_database import ObjectDatabase
from ahmss_core.formats.objects.object_type import ObjectType
from ahmss_core.formats.objects.painting import painted
from ahmss_core.formats.objects.things import build_thing, place_of, skew_in_wall
from ahmss_core.formats.scenarios import world_entries
from ahmss_core.formats.scenarios.colors import UNSEEDED, Coloring
from ahmss_core.formats.scenarios.drives import refuse_shared_frames, with_drive
from ahmss_core.formats.scenarios.floor_heights import floors_for_objects
from ahmss_core.formats.scenarios.links import with_links
from ahmss_core.formats.scenarios.mounts import as_worn
from ahmss_core.formats.scenarios.world_entries import NO_MODELS, PlacedModel
from ahmss_core.formats.yaml_text.document import Document
from ahmss_core.scene.member_ref import MemberRef
from ahmss_core.scene.model import FLOOR, RESTING_SURFACE, Scene, Surface, Thing
from ahmss_core.scene.nests import nests_of, occupant
from ahmss_core.scene.optics import MOST_LIGHTS
from ahmss_core.scene.world import ThingState, World
from ahmss_core.spatial import Place, Pose, heading_of

PLACING_KEYS = ("at", "heading", "rests_on", "attached_to", "offset", "rpy", "looks_at")
MOST_SKEW = radians(5)  # between a doorway and its wall


class Layout(NamedTuple):
    """Holds a world, and what its objects were made from."""

    world: World
    types: dict[str, ObjectType]
    files: dict[str, ObjectFile]
    mounted: frozenset[str] = frozenset()
    """These objects were attached to their parent, and do not rest on it."""
    models: Mapping[str, PlacedModel] = NO_MODELS
    """These came from a Gazebo world."""


class _NoRoomError(InputError):
    surface: tuple[str, Surface]
    """This is the id of the full surface's owner, and that surface."""


NOTHING = Layout(World(Scene({}, {}), 0.0, {}, {}), {}, {})


def lay_out(
    document: Document,
    entries: dict[str, ObjectEntry],
    database: ObjectDatabase,
    held: Collection[str],
    standing: Collection[Sequence[float]] = (),
    models: Mapping[str, PlacedModel] = NO_MODELS,
    people: Collection[str] = (),
    coloring: Coloring = UNSEEDED,
) -> Layout:
    """Return a world with no people in it yet. `models` are those of a Gazebo world.

    What starts out `held` needs no place, and nothing is given a spot where people will be `standing`.
    Those `people` may wear things.
    """
    entries = {FLOOR: ObjectEntry(type=FLOOR)} | world_entries.with_models(document, entries, models)
    types = {
        id: models[entry.type].type
        if id in models or (entry.type in models and entry.type not in database.names)
        else database.find(entry.type, document.path.parent, document.where("objects", id, "type"))
        for id, entry in entries.items()
    }
    return with_objects(
        NOTHING._replace(models=models), document, entries, types, held, standing, people, coloring
    )


def with_objects(
    layout: Layout,
    document: Document,
    entries: dict[str, ObjectEntry],
    types: dict[str, ObjectType],
    held: Collection[str] = (),
    standing: Collection[Sequence[float]] = (),
    people: Collection[str] = (),
    coloring: Coloring = UNSEEDED,
) -> Layout:
    """Return a layout with more objects built, checked and placed. Raise InputError for a mistake."""
    for id in entries:
        if (id == FLOOR) != (types[id].name == FLOOR):
            raise document.error(f"there is always one floor, and its id is '{FLOOR}'", "objects", id)
    types = {id: _own_type(document, id, entries[id], type_) for id, type_ in types.items()}
    files = {id: _work_out(document, id, entry, types[id]) for id, entry in entries.items()}
    # The numbers of a world's models were worked out, so none is in the wrong unit.
    computed = {each.type for each in layout.models.values()}
    problems = [
        each
        for id in entries
        if types[id].shared not in computed
        for each in _type_problems(document, id, entries[id], types[id], files[id])
    ]
    files = {id: _with_map(document, id, entries[id], file) for id, file in files.items()}
    built = {
        id: as_worn(document, entries[id], build_thing(id, types[id].name, file), people)
        for id, file in files.items()
    }
    things = layout.world.scene.things | {
        id: coloring.applied(document, entries[id], types[id], thing) for id, thing in built.items()
    }
    _refuse_too_many_lights(document, things)
    poses = world_entries.poses_of(entries, layout.models, held)
    things |= world_entries.left_in_place(things, entries, poses)
    for type_, id in {type_: id for id, type_ in types.items()}.items():
        check_knowledge(type_.written, things[id], things)

    order, all_files = parents_first(document, entries, things, people), layout.files | files
    problems += [document.error(*each) for each in units.wall_problems(all_files, entries)]
    for id, entry in entries.items():
        problems += [document.error(*each) for each in units.offset_problems(id, entry, things, all_files)]
    units.refuse_all(problems)

    world = replace(layout.world, scene=replace(layout.world.scene, things=things))
    for id in order:
        entry = entries[id]
        if id in held and things[id].while_held:
            _refuse(
                document, id, entry, PLACING_KEYS, f"while a person starts out holding {id}. Leave it out"
            )
        elif not (
            entry.at
            or entry.rests_on
            or entry.attached_to
            or files[id].placement
            or id in held
            or id in poses
        ):
            raise document.error(f"{id} needs a place: give at, rests_on or attached_to", "objects", id)
    entries = with_floor_heights(document, entries, files, world, poses)
    world = _with_all_placed(document, {id: entries[id] for id in order}, files, world, held, standing, poses)
    world = world_entries.with_models_carried_along(world, layout.models, poses)
    world = world_entries.with_models_settled(world, entries, poses)
    world = raised_onto_ground(world, (id for id in order if not (files[id].placement or id in poses)))
    world = with_links(document, entries, replace(world, things={id: world.things[id] for id in things}))
    mounted = layout.mounted | {id for id, entry in entries.items() if entry.attached_to}
    return with_doorways(Layout(world, layout.types | types, all_files, mounted, layout.models), document)


def with_floor_heights(
    document: Document,
    entries: dict[str, ObjectEntry],
    files: dict[str, ObjectFile],
    world: World,
    poses: dict[str, Pose],
) -> dict[str, ObjectEntry]:
    """Return the entries with the exact height of the floor in the `at` of each that stands on one."""
    spots = {
        id: entry.at
        for id, entry in entries.items()
        if entry.at and entry.rests_on in (None, FLOOR) and not (entry.attached_to or id in poses)
    }
    states = dict(world.things)
    for id, entry in entries.items():
        if id in poses:
            states[id] = ThingState(poses[id], files[id].state)
        elif id in spots or files[id].placement or entry.attached_to == FLOOR:
            states[id] = replace(_place(document, id, entry, files[id], world), values=files[id].state)
    scene = replace(world.scene, things={id: world.scene.things[id] for id in states})
    heights = floors_for_objects(document, spots, World(scene, world.time, {}, states))
    return entries | {
        id: entries[id].model_copy(update={"at": (*at[:2], heights[id])}) for id, at in spots.items()
    }


def _with_all_placed(
    document: Document,
    entries: dict[str, ObjectEntry],
    files: dict[str, ObjectFile],
    start: World,
    held: Collection[str],
    standing: Collection[Sequence[float]],
    poses: dict[str, Pose],
) -> World:
    """Place all objects, some at `poses`. Where a surface runs out of room, start again and pack that one."""
    crowded: list[tuple[str, Surface]] = []
    while True:
        world, spots = start, FreeSpots(start.things, held, standing, crowded)
        try:
            for id, entry in entries.items():
                values = files[id].state | entry.state
                if id in poses:
                    _refuse(document, id, entry, ("offset", "rpy"), "without attached_to")
                    world = world.with_thing(id, ThingState(poses[id], values))
                else:
                    world = with_placed(document, id, entry, files[id], world, values, spots)
                world = with_drive(document, id, entry, files[id], world)
                spots.note(id)
        except _NoRoomError as error:
            if error.surface in crowded:
                raise
            crowded.append(error.surface)
        else:
            refuse_shared_frames(document, world)
            return world


def with_doorways(layout: Layout, document: Document) -> Layout:
    """Cut the walls afresh. The scene stays the same one where nothing about it has changed."""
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
            if skew and abs(skew) > MOST_SKEW:
                square = round(degrees(heading_of(world.pose(door).rotation) - skew), 1) % 180
                problem = f"{door} stands askew in {id}. Give it a heading of {square:g} or {square + 180:g}"
                raise document.error(problem, "objects", door, "heading")
            openings.append((doorway, file.opening))
    return painted(build_thing(id, wall.type, files[id], openings), wall.color)


def _refuse_too_many_lights(document: Document, things: dict[str, Thing]) -> None:
    owners = [id for id, thing in things.items() for _ in thing.lights]
    if len(owners) > MOST_LIGHTS:
        problem = f"a scene may have at most {MOST_LIGHTS} lights, and this has {len(owners)}"
        raise document.error(f"{problem}: {', '.join(dict.fromkeys(owners))}", "objects", owners[MOST_LIGHTS])


def _own_type(document: Document, id: str, entry: ObjectEntry, type_: ObjectType) -> ObjectType:
    adds_to_it = any(key in type_.entry_keys for key in entry.model_extra or ())
    return type_.for_entry(document.part("objects", id)) if adds_to_it else type_


def _work_out(document: Document, id: str, entry: ObjectEntry, type_: ObjectType) -> ObjectFile:
    given, parameters = (
        entry.model_extra or {},
        [*type_.header.parameters, *type_.file_keys, *type_.entry_keys, *ColorEntry.model_fields],
    )
    for key in given:
        if key not in parameters:
            valid = [*ObjectEntry.model_fields, *parameters]
            raise document.error(unknown_name("key", key, valid), "objects", id, key)
    try:
        file = type_.work_out(given, partial(document.where, "objects", id)).file
    except InputError as error:
        raise InputError(error.problem + units.range_hint(given, type_.header), error.where) from None
    for name in entry.state:
        if name not in file.state:
            raise document.error(unknown_name("state", name, file.state), "objects", id, "state", name)
    return file


def _type_problems(
    document: Document, id: str, entry: ObjectEntry, type_: ObjectType, file: ObjectFile
) -> Iterator[InputError]:
    """Yield wrong units, blamed on the object if that gives parameters, and otherwise on its type."""
    for problem, *keys in units.type_problems(id, file):
        if (entry.model_extra or {}).keys() & type_.header.parameters.keys():
            yield document.error(problem, "objects", id, keys[-1])
        else:
            yield type_.written.error(problem, *keys)


def _with_map(document: Document, id: str, entry: ObjectEntry, file: ObjectFile) -> ObjectFile:
    if file.occupancy:
        from ahmss_core.formats.assets.map_walls import with_walls

        return with_walls(file, file.occupancy, document, id, (entry.model_extra or {}).get("file"))
    return model_origin.standing(document, id, entry, file)


def parents_first(
    document: Document, entries: dict[str, ObjectEntry], known: dict[str, Thing], people: Collection[str]
) -> list[str]:
    """Return the order of placing. Free spots are given as late as can be, and to fixed things first."""
    parents: dict[str, list[str]] = {}
    for id, entry in entries.items():
        parents[id] = []
        for key in ("rests_on", "attached_to"):
            if (name := getattr(entry, key)) is None or known[id].worn:
                continue
            if (parent := MemberRef.parse(name).object) not in known:
                valid = [*known, *(people if key == "attached_to" else ())]
                raise document.error(unknown_name("object", parent, valid), "objects", id, key)
            if worn := known[parent].worn:
                problem = f"{parent} is worn, and bears nothing. Attach {id} to {worn.human}.{worn.mount} too"
                raise document.error(problem, "objects", id, key)
            parents[id].append(parent)
    sorter = TopologicalSorter(parents)
    try:
        sorter.prepare()
    except CycleError as error:
        ring = error.args[1]
        raise document.error(f"these hold each other up: {', '.join(ring[1:])}", "objects", ring[0]) from None
    ranks = {
        id: (needs_spot(entry), needs_spot(entry) and is_portable(known[id]), number)
        for number, (id, entry) in enumerate(entries.items())
    }
    order: list[str] = []
    ready: list[tuple[tuple[int, ...], str]] = []
    while sorter.is_active():
        for id in sorter.get_ready():
            heappush(ready, (ranks.get(id, ()), id))
        order.append(heappop(ready)[1])
        sorter.done(order[-1])
    return [id for id in order if id in entries]


def needs_spot(entry: ObjectEntry) -> bool:
    return entry.rests_on is not None and entry.at is None


def _refuse(document: Document, id: str, entry: ObjectEntry, keys: tuple[str, ...], because: str) -> None:
    for key in keys:
        if getattr(entry, key) is not None:
            raise document.error(f"'{key}' has no effect {because}", "objects", id, key)


def with_placed(
    document: Document,
    id: str,
    entry: ObjectEntry,
    file: ObjectFile,
    world: World,
    values: dict[str, float],
    spots: FreeSpots,
) -> World:
    """Put an object where its entry says, or else at a free spot. `values` are its states."""
    state = replace(_place(document, id, entry, file, world), values=values)
    world = world.with_thing(id, state)
    if not needs_spot(entry):
        return world
    bearer, name = MemberRef.parse(entry.rests_on or "")
    surface = world.scene.things[bearer].surfaces[name or RESTING_SURFACE]
    if nests := nests_of(world, bearer, surface):
        others = world.with_thing(id, replace(state, parent=""))
        if not (free := [nest for nest in nests if not occupant(others, bearer, nest)]):
            raise document.error(f"there is no free nest for {id} in {bearer}", "objects", id, "rests_on")
        _refuse(document, id, entry, ("heading",), "in a nest")
        for nested in (world.with_world_pose(id, nest) for nest in free):
            if lies_within(nested, id, bearer, surface):
                return nested
        problem = f"{id} does not fit a free nest of {bearer}. Rest it on something else"
        raise document.error(problem, "objects", id, "rests_on")
    if (position := spots.find(world, id, surface)) is None:
        problem = (
            f"there is no room for {id} on {entry.rests_on}: no free spot there has enough that is solid "
            "under it, and enough space above it. Rest it on something else, or give each thing its `at`"
        )
        error = _NoRoomError(problem, document.where("objects", id, "rests_on"))
        error.surface = bearer, surface
        raise error
    if position == world.pose(id).position:
        return world
    in_parent = world.pose(bearer, state.parent_part).inverse().apply(position)
    return world.with_thing(id, replace(state, pose=Pose(in_parent, state.pose.rotation)))


def _place(document: Document, id: str, entry: ObjectEntry, file: ObjectFile, world: World) -> ThingState:
    refuse = partial(_refuse, document, id, entry)
    if file.placement:
        refuse(PLACING_KEYS, f"on a {entry.type}")
        return ThingState(place_of(file.placement).pose(file.placement.base))
    if entry.attached_to is not None:
        refuse(("at", "heading", "rests_on"), "with attached_to; use offset and rpy")
        if world.scene.things[id].worn:
            return ThingState(Pose())  # until its wearer has a place
        return model_origin.mounted(document, id, entry, file, world)
    refuse(("offset", "rpy"), "without attached_to")
    depth = model_origin.depth_below_origin(file)  # of a model that an edit takes off its mount
    if entry.rests_on in (None, FLOOR):
        x, y, floor, *_ = *(entry.at or (0.0, 0.0)), 0.0
        return ThingState(Place(x, y, radians(entry.heading or 0.0)).pose(floor + depth))
    state = _rest(document, id, entry, world)
    return replace(state, pose=state.pose @ Pose((0.0, 0.0, depth))) if depth else state


def _rest(document: Document, id: str, entry: ObjectEntry, world: World) -> ThingState:
    bearer, name = MemberRef.parse(entry.rests_on or "")
    surfaces = world.scene.things[bearer].surfaces
    if name and name not in surfaces:
        raise document.error(unknown_name(f"surface of {bearer},", name, surfaces), "objects", id, "rests_on")
    if not name and RESTING_SURFACE not in surfaces:
        bearers = [each for each, thing in world.scene.things.items() if RESTING_SURFACE in thing.surfaces]
        bearers += [f"{bearer}.{each}" for each in surfaces]
        problem = f"nothing can rest on '{entry.rests_on}'. Valid choices: {', '.join(bearers)}."
        raise document.error(problem, "objects", id, "rests_on")
    at = (entry.at[0], entry.at[1]) if entry.at else None
    surface = surfaces[name or world.surface_at(bearer, RESTING_SURFACE, at)]
    part = world.pose(bearer, surface.part)
    top = part @ surface.pose
    spot = top @ surface.spot.pose()
    heading = heading_of(spot.rotation) if entry.heading is None else radians(entry.heading)
    pose: Pose = Place(*(at or spot.position[:2]), heading).pose(spot.position[2])
    x, y, _ = top.inverse().apply(pose.position)
    if surface.overhang(x, y) > 1e-6:
        x, y, _ = (spot if surface.outline else top).position
        hint = (
            f"which has room at [{x:.2f}, {y:.2f}]"
            if surface.outline
            else f"whose middle is at [{x:g}, {y:g}]"
        )
        problem = f"{id} is not over {entry.rests_on}, {hint}. `at` is in world x, y"
        raise document.error(problem, "objects", id, "at")
    return ThingState(part.inverse() @ pose, {}, bearer, surface.part)
