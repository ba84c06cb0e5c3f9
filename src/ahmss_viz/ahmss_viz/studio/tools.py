"""This module defines what `ahmss` passes to the studio, which may not import main or the algorithms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ahmss_core.formats.objects.object_database import ObjectDatabase
from ahmss_core.runs.engine import Engine
from ahmss_core.runs.recording import ActionRecord, Recording
from ahmss_core.scene.world import World
from ahmss_core.spatial import Pose
from ahmss_viz.studio.marks import Mark

if TYPE_CHECKING:
    from ahmss_motions.library import Library


@dataclass(frozen=True)
class PersonFrame:
    """This is what an overlay draws from: one person, on one frame of a playback source."""

    human: str
    frames: Sequence[World]
    index: int
    rate: float
    records: Sequence[ActionRecord]

    @property
    def world(self) -> World:
        return self.frames[self.index]


class TrackedEngine(Engine, Protocol):
    """This is an engine that also takes the poses of live trackers."""

    def put_tracker(self, human: str, tracker: str, pose: Pose) -> None: ...


class StudioTools(NamedTuple):
    """These are the data and functions that the studio needs from the rest of the product."""

    types: ObjectDatabase
    """These are the stock object types."""
    bodies: list[str]
    overlays: dict[str, Callable[[PersonFrame], list[Mark]]]
    library: "Library"
    clip: Callable[[str], Recording]
    save_clip: Callable[[Recording, str], object]
    puppet: Callable[[World, str], TrackedEngine]
    """This starts an engine with one person alone, where they stand in a world, following live trackers."""
