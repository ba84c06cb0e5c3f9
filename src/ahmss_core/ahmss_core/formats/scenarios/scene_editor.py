"""Changes a running world by entries such as a scenario has.

An edit may come from the network, so it names no file: only stock types and bodies, and types in use.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ahmss_core.errors import InputError, unknown_name
from ahmss_core.formats.consistency import units
from ahmss_core.formats.consistency.possibility import refuse_impossible
from ahmss_core.formats.consistency.resting import FreeSpots, raised_onto_ground
from ahmss_core.formats.models.scenario_file import HumanEntry, ObjectEntry, ScenarioFile
from ahmss_core.formats.objects.object_database import ObjectDatabase
from ahmss_core.formats.objects.painting import painted
from ahmss_core.formats.objects.things import build_thing
from ahmss_core.formats.scenarios import layout, people, world_entries
from ahmss_core.formats.scenarios.colors import Coloring
from ahmss_core.formats.scenarios.layout import PLACING_KEYS, Layout
from ahmss_core.formats.scenarios.mounts import as_worn, wearer_in, with_aimed
from ahmss_core.formats.scenarios.own_floors import base_of, stranded
from ahmss_core.formats.scenarios.script_file import read_script
from ahmss_core.formats.scenarios.steps import Step
from ahmss_core.formats.yaml_text.document import Document
from ahmss_core.geometry.wearing import with_worn_placed
from ahmss_core.scene import references
from ahmss_core.scene.member_ref import MemberRef
from ahmss_core.scene.model import FLOOR
from ahmss_core.scene.world import ThingState, World

MAX_ENTRY_BYTES = 100_000
MOST = {"objects": 2000, "humans": 500}
PERSON_KEYS = ("at", "heading", "seated_on", "lying_on", "posture")
Entry = Mapping[str, Any] | str
"""An entry is keys and values, or the YAML of them with or without its braces."""


@dataclass(frozen=True)
class SceneEditor:
    """Edits a world. Each edit returns a new editor whose `world` has it, or raises InputError."""

    layout: Layout
    database: ObjectDatabase
    config: Path
    seed: int | None = None
    varied_looks: bool = False
    varied_colors: bool = False

    @property
    def world(self) -> World:
        return self.layout.world

    def at(self, world: World) -> "SceneEditor":
        """Return the editor for a later frame of its scene."""
        return replace(self, layout=self.layout._replace(world=world))

    def add_object(self, id: str, given: Entry) -> "SceneEditor":
        document, file = self._new("objects", id, given, len(self.world.things))
        name, in_use = file.objects[id].type, {each.name: each.shared for each in self.layout.types.values()}
        if name not in (*in_use, *self.database.names):
            raise InputError(unknown_name("type", name, {*in_use, *self.database.names} - {FLOOR}))
        type_ = in_use.get(name) or self.database.named(name)
        if type_.file_keys:
            raise InputError(f"a {name} is read from a file, and an edit names none. Put it in the scenario")
        if "affordances" in (file.objects[id].model_extra or {}) and "affordances" in type_.entry_keys:
            raise InputError("an edit gives no affordances. Put them in a type of the scenario")
        carried = self.world.carried()
        added = layout.with_objects(
            self.layout,
            document,
            file.objects,
            {id: type_},
            carried,
            self._standing,
            self.world.people,
            Coloring(self.seed, self.varied_colors),
        )
        return self._checked(
            document, added._replace(world=with_aimed(document, file.objects, added.world)), id
        )

    def add_human(self, id: str, given: Entry) -> tuple["SceneEditor", tuple[Step, ...]]:
        """Add a person, and also return their script."""
        document, file = self._new("humans", id, given, len(self.world.people))
        entry, stock, world = file.humans[id], people.stock_bodies(self.config), self.world
        if entry.body is not None and entry.body not in stock:
            raise InputError(unknown_name("body", entry.body, stock))
        people.check_attitudes(document, id, entry, world, world.people)
        if (held := entry.holding) in world.things and held:
            self._refuse_if_loaded(held)
            world = world.with_thing(held, ThingState(world.pose(held), world.things[held].values))
        world = people.with_human(
            document, id, entry, world, self.config, self.seed, varied_looks=self.varied_looks
        )
        return self._checked(document, self.at(world).layout, id), read_script(document, id)

    def move(self, id: str, given: Entry) -> "SceneEditor":
        """Move an object with what rests on it, or a person with what they carry.

        An object's entry may also give `state`, with or without a place.
        """
        world, data = self.world, entry_data(given)
        self._refuse_unknown(id)
        keys = PERSON_KEYS if id in world.people else (*PLACING_KEYS, "state")
        for key in data.keys() - set(keys):
            raise InputError(unknown_name("key", key, keys))
        if "state" in data:
            changed, place = self.at(self._with_states(id, data["state"])), _without(data, "state")
            return changed.move(id, place) if place else self._checked(self._document({}), changed.layout, id)
        document = self._document(data)
        units.refuse_radians(self._document({"objects": {id: data}}))
        if id in world.people:
            others = replace(world, people=_without(world.people, id))
            placed = people.with_person(document, id, document.parse(HumanEntry), others)
            holds = {side: hold for side, hold in world.people[id].holds.items() if hold.carried}
            world = world.with_person(id, replace(placed.people[id], holds=holds))
            return self._checked(document, self.at(world).layout, id)
        if world.scene.things[id].drive:
            raise InputError(f"{id} is driven by its path, frame or cmd_vel. Remove it and add it again")
        entry = document.parse(ObjectEntry, data | {"type": world.scene.things[id].type})
        if not (entry.at or entry.rests_on or entry.attached_to):
            raise InputError(f"{id} needs a place: give at, rests_on or attached_to")
        if (bearer := MemberRef.parse(entry.rests_on or entry.attached_to or "").object) in world.with_riders(
            id
        ):
            raise InputError(f"{id} and {bearer} would hold each other up")
        if world.scene.things[id].worn or wearer_in(entry, world.people):
            world = self._with_wearer_changed(document, id, entry)
        things, files, moving = world.scene.things, self.layout.files, world.with_riders(id)
        layout.parents_first(document, {id: entry}, things, world.people)
        units.refuse_all([document.error(*each) for each in units.offset_problems(id, entry, things, files)])
        spots = FreeSpots((each for each in things if each not in moving), world.carried(), self._standing)
        if things[id].as_in_world_file:
            scene = replace(world.scene, things=things | {id: replace(things[id], as_in_world_file=False)})
            world = replace(world, scene=scene)
        values = world.things[id].values
        if poses := world_entries.poses_of({id: entry}, self.layout.models, ()):
            world = world_entries.with_models_settled(
                world.with_thing(id, ThingState(poses[id], values)), {id: entry}, poses
            )
        else:
            entry = layout.with_floor_heights(document, {id: entry}, files, world, {})[id]
            world = layout.with_placed(document, id, entry, files[id], world, values, spots)
            world = raised_onto_ground(world, [id])
        world = with_aimed(document, {id: entry}, world)
        mounted = self.layout.mounted | {id} if entry.attached_to else self.layout.mounted - {id}
        moved = self.layout._replace(world=world, mounted=mounted)
        return self._checked(document, layout.with_doorways(moved, document), id)

    def remove(self, id: str) -> "SceneEditor":
        """Remove an object or a person. What a person carries is left on the floor."""
        world, scene = self.world, self.world.scene
        self._refuse_unknown(id)
        if person := world.people.get(id):
            if worn := [thing for thing, each in scene.worn.items() if each.human == id]:
                raise InputError(f"{id} wears {', '.join(worn)}. Move or remove that first")
            for thing in (hold.object for hold in person.holds.values() if hold.carried):
                world = world.with_thing(
                    thing, ThingState(person.place.pose(base_of(world, id)), world.things[thing].values)
                )
            scene = replace(scene, humans=_without(scene.humans, id))
            return self.at(replace(world, scene=scene, people=_without(world.people, id)))
        self._refuse_if_loaded(id)
        things = _without(scene.things, id)
        for other in things.values():
            if any(
                id == found.owner
                for each in other.affordances.values()
                for found in references.in_affordance(each)
            ):
                raise InputError(f"what {other.id} affords depends on {id}. Remove {other.id} first")
        links = tuple(each for each in scene.links if MemberRef.parse(each.state).object != id)
        for link in (each for each in links if MemberRef.parse(each.source).object == id):
            raise InputError(f"{link.state} follows {link.source}. Remove that object first")
        scene = replace(scene, things=things, links=links)
        world = replace(world, scene=scene, things=_without(world.things, id))
        types, files = _without(self.layout.types, id), _without(self.layout.files, id)
        rest = Layout(world, types, files, self.layout.mounted - {id}, _without(self.layout.models, id))
        document = self._document({})
        return self._checked(document, layout.with_doorways(rest, document), id)

    def _with_states(self, id: str, given: Any) -> World:
        """Return the world with some states of an object set, and with those that follow them."""
        world, thing = self.world, self.world.scene.things[id]
        values = self._document({"state": given}).parse(ObjectEntry).state
        for name in values.keys() - set(thing.states):
            raise InputError(unknown_name("state", name, thing.states))
        states = {f"{id}.{name}": value for name, value in values.items()}
        for link in (each for each in world.scene.links if each.state in states):
            raise InputError(f"{link.state} follows {link.source}. Change that instead")
        return world.with_values(states).linked()

    def _with_wearer_changed(self, document: Document, id: str, entry: ObjectEntry) -> World:
        """Return the world with an object built afresh, to be put on a person or taken off one."""
        self._refuse_if_loaded(id)
        scene = self.world.scene
        built = painted(build_thing(id, entry.type, self.layout.files[id]), scene.things[id].color)
        thing = as_worn(document, entry, built, scene.humans)
        return replace(self.world, scene=replace(scene, things=scene.things | {id: thing}))

    def _new(self, section: str, id: str, given: Entry, count: int) -> tuple[Document, ScenarioFile]:
        if id in (*self.world.things, *self.world.people):
            raise InputError(f"'{id}' is there already. Choose another id")
        if count >= MOST[section]:
            raise InputError(f"edits may make no more than {MOST[section]} {section}")
        document = self._document({"format": 1, section: {id: entry_data(given)}})
        units.refuse_radians(document)
        return document, document.parse(ScenarioFile)

    def _document(self, data: dict[str, Any]) -> Document:
        return Document(self.config / "edit", data, {(): ""})

    def _refuse_unknown(self, id: str) -> None:
        known = {*self.world.things, *self.world.people} - {FLOOR}
        if id not in known:
            raise InputError("the floor stays as it is" if id == FLOOR else unknown_name("id", id, known))

    def _refuse_if_loaded(self, id: str) -> None:
        if riders := sorted(self.world.with_riders(id) - {id}):
            raise InputError(f"{id} bears {', '.join(riders)}. Move or remove that first")

    def _checked(self, document: Document, edited: Layout, id: str) -> "SceneEditor":
        """Return the editor with an edit of one object or person, unless that scene cannot exist."""
        world, before = with_worn_placed(edited.world), self.world.scene.things
        if left := stranded(self.world, world, id):
            raise InputError(f"{id} bears {', '.join(left)}. Move or remove that first")
        rebuilt = {each for each, thing in world.scene.things.items() if thing is not before.get(each)}
        refuse_impossible(document, world, rebuilt | world.with_riders(id), edited.mounted)
        return replace(self, layout=edited._replace(world=world))

    @property
    def _standing(self) -> list[tuple[float, ...]]:
        return [person.place[:2] for person in self.world.people.values()]


def entry_data(given: Entry) -> dict[str, Any]:
    """Return an entry's keys and values, parsing it if it is YAML."""
    if not isinstance(given, str):
        return {key: list(value) if isinstance(value, tuple) else value for key, value in given.items()}
    text = given.strip()
    content = (text if text.startswith("{") or "\n" in text else f"{{{text}}}").encode(errors="replace")
    if len(content) > MAX_ENTRY_BYTES:
        raise InputError(f"an entry may have at most {MAX_ENTRY_BYTES:,} bytes")
    data = Document.of(content, Path("entry")).data
    if not isinstance(data, dict):
        raise InputError("an entry holds `key: value` pairs")
    return data


def _without(items: Mapping[str, Any], id: str) -> dict[str, Any]:
    return {key: value for key, value in items.items() if key != id}
