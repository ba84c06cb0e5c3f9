"""This module shows an engine that runs by itself, in this process or on a graph."""

from collections import deque
from copy import deepcopy

from ahmss_core.errors import InputError
from ahmss_core.formats.objects.object_database import ObjectDatabase
from ahmss_core.formats.objects.object_type import ObjectType
from ahmss_core.formats.scenarios.named_surfaces import support_of
from ahmss_core.formats.scenarios.own_floors import on_own_floor
from ahmss_core.runs.engine import Offer
from ahmss_core.runs.live import Live
from ahmss_core.scene.model import FLOOR
from ahmss_core.scene.world import World
from ahmss_viz.studio.sources.base import START, EditableSource, Playhead, RawEntry
from ahmss_viz.studio.sources.placing import keys_of, place_of

SECONDS_KEPT = 120
RECORDS_KEPT = 200
STATE = "state."


class LiveSource(EditableSource):
    """This source follows a running engine, and keeps its last minutes to look back on."""

    live, complete = True, False

    def __init__(self, live: Live, types: ObjectDatabase) -> None:
        self._live, self.types, self._edits = live, types, 0
        with live.engine() as engine:
            self._kept = deque([engine.world], round(SECONDS_KEPT * engine.rate))
            self._new: deque[World] = deque(maxlen=self._kept.maxlen)
            self._latest = engine.world
            super().__init__(engine.rate, self._kept)
        live.listeners.append(self._new.append)

    def close(self) -> None:
        self._live.listeners.remove(self._new.append)

    @property
    def layout(self) -> World:
        return self._latest

    @property
    def revision(self) -> object:
        return self.layout.scene, self._edits, [each.status for each in self.records]

    def work(self, playhead: float, seconds: float) -> None:
        with self._live.engine_if_free() as engine:
            if engine:
                self._latest = engine.world
                if (records := engine.records[-RECORDS_KEPT:]) != self.records:
                    self.records = deepcopy(records)
        while self._new:
            world = self._new.popleft()
            if world.time < self._kept[-1].time:  # it was reset
                self._kept.clear()
            elif world.time == self._kept[-1].time:
                self._kept.pop()
            self._kept.append(world)

    def offers(self, thing: str, human: str, playhead: Playhead = START) -> list[Offer]:
        with self._live.engine() as engine:
            return engine.offers(thing, human)

    def act(self, human: str, command: str, *, mix: bool) -> float:
        """Give a person a command now, and return the time from which to watch it."""
        with self._live.engine() as engine:
            engine.perform(human, command, if_busy="refuse" if mix else "queue")
            return engine.world.time

    def cancel(self, human: str) -> None:
        with self._live.engine() as engine:
            engine.cancel(human)

    def add(self, id: str, entry: RawEntry) -> None:
        with self._live.engine() as engine:
            (engine.add_object if "type" in entry else engine.add_human)(id, entry)
            self._latest = engine.world

    def change(self, id: str, changes: RawEntry) -> None:
        if (type_ := self.type_of(id)) and changes.keys() & type_.header.parameters.keys():
            raise InputError(
                f"a running engine cannot rebuild {id} in another place. Delete it, and add it again"
            )
        with self._live.engine() as engine:
            engine.move(id, _whole_entry(engine.world, id, changes))
            self._latest = engine.world
        self._edits += 1

    def remove(self, id: str) -> None:
        with self._live.engine() as engine:
            engine.remove(id)
            self._latest = engine.world

    def type_of(self, id: str) -> ObjectType | None:
        """Return the stock type of that name, since an engine does not tell its own."""
        thing = self.layout.scene.things.get(id)
        return self.types.named(thing.type) if thing and thing.type in self.types.names else None


def _whole_entry(world: World, id: str, changes: RawEntry) -> RawEntry:
    """Return the entry that makes some changes. An engine takes the whole of a place, with what stays."""
    states = {key.removeprefix(STATE): each for key, each in changes.items() if key.startswith(STATE)}
    if None in states.values():
        raise InputError("a state takes a number from 0 to 1")
    place = {key: each for key, each in changes.items() if not key.startswith(STATE)}
    person = world.people.get(id)
    stays_seated = person and person.support != FLOOR and "at" not in place
    if place and not stays_seated:
        kept: RawEntry = keys_of(place_of(world, id)) | {"rests_on": support_of(world, id)}
        kept["at"] = on_own_floor(world, id, kept["at"])
        kept["posture"] = person.support_kind if person and person.support == FLOOR else None
        place = kept | place
    return {key: each for key, each in (place | {"state": states or None}).items() if each is not None}
