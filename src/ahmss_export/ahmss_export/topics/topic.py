"""What goes into the mapping, and what comes out."""

from collections.abc import Sequence
from typing import NamedTuple

from ahmss_core.runs.recording import ActionRecord
from ahmss_core.scene.world import World


class Topic(NamedTuple):
    name: str
    """Relative to our namespace, unless it begins with a slash."""
    type: str
    latched: int
    """How many messages a late joiner gets; 0 is volatile."""


class Publication(NamedTuple):
    topic: Topic
    data: bytes


class Snapshot(NamedTuple):
    world: World
    tick: int
    busy: bool
    stamp: int
    """Nanoseconds."""
    records: Sequence[tuple[int, ActionRecord]] = ()
    """Those that are new or have changed, each with its index."""
