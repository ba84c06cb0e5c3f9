"""This module defines what the studio can show, and what it can command and edit as well."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple

from ahmss_core.formats.objects.object_database import ObjectDatabase
from ahmss_core.formats.objects.object_type import ObjectType
from ahmss_core.runs.engine import Offer
from ahmss_core.runs.recording import ActionRecord
from ahmss_core.scene.world import World

RawEntry = dict[str, Any]


class Playhead(NamedTuple):
    """This is the scene time that is shown, and whether it is moving."""

    time: float
    playing: bool


START = Playhead(0.0, playing=False)


class PlaybackSource:
    """A playback source is a sequence of frames and action records that the player can show."""

    live = False
    """This says whether frames come by the clock, so that the last one is the present."""
    complete = True
    """This says whether all of its frames have been made."""

    def __init__(self, rate: float, frames: Sequence[World], records: Sequence[ActionRecord] = ()) -> None:
        self.rate, self.frames, self.records = rate, frames, records

    @property
    def span(self) -> tuple[float, float]:
        return self.frames[0].time, self.frames[-1].time

    def end_from(self, playhead: float) -> float:
        """Return the time to go to for the end, although its frames may not have been made yet."""
        return self.span[1]

    def index_at(self, time: float) -> int:
        return max(bisect_right(self.frames, time + 1e-6, key=lambda world: world.time) - 1, 0)

    def work(self, playhead: float, seconds: float) -> None:
        """Take in or make frames, for about `seconds` of wall time."""


class EditableSource(PlaybackSource, ABC):
    """This is a playback source that also offers actions and takes edits.

    Each method raises an AhmssError, and changes nothing, if it cannot be done.
    """

    types: ObjectDatabase

    @property
    @abstractmethod
    def layout(self) -> World:
        """Return the world that edits apply to."""

    @property
    @abstractmethod
    def revision(self) -> object:
        """Return a value that differs whenever offers or entries may have changed."""

    @abstractmethod
    def offers(self, thing: str, human: str, playhead: Playhead = START) -> list[Offer]:
        """Return what an object affords, as hindered when a command that is given now would begin."""

    @abstractmethod
    def add(self, id: str, entry: RawEntry) -> None:
        """Add an object, or a person if the entry has no `type`."""

    @abstractmethod
    def change(self, id: str, changes: RawEntry) -> None:
        """Change some keys of an entry. None takes a key out, and `state.open` names a key within another."""

    @abstractmethod
    def remove(self, id: str) -> None: ...

    def entry(self, id: str) -> RawEntry:
        """Return the scenario's entry for an id, if known, with its random values as they were drawn."""
        return {}

    def written(self, id: str, *keys: str) -> Any:
        """Return a value of an entry as the scenario has it, random or not, or None if it is unknown."""
        return None

    def shifted_to(self, id: str, key: str, wanted: float | Sequence[float]) -> Any:
        """Return what `change` takes for a key to come out as `wanted`. What is random stays so."""
        return wanted

    def type_of(self, id: str) -> ObjectType | None:
        """Return an object's type, if that is known."""
        return None
