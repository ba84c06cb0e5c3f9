"""How deep bodies and moving things go into each other and into the room."""

from collections.abc import Iterator

import numpy as np

from ahmss.quality.collisions import Overlaps, Solid, find_overlaps
from ahmss.quality.gauge import Frames, Gauge, Mask
from ahmss.quality.tracks import Tracks
from ahmss_core.arrays import Array
from ahmss_core.recording import Recording
from ahmss_core.scene import Scene
from ahmss_core.skeleton import PARENT, POSTURE_SIZE
from ahmss_core.world import Person, World

FIGURES = (
    "body_into_object",
    "body_into_floor",
    "body_into_itself",
    "body_into_person",
    "thing_into_anything",
)


def depths(tracks: Tracks) -> list[Gauge]:
    gauges = {name: Gauge(name, 2.0, "cm") for name in FIGURES}
    built_in = {human: _overlaps_at_zero(tracks, human) for human in tracks.bodies}
    carried = {thing: tracks.carried(thing) for thing in tracks.scene.things}
    for first, second, frames, deep in _by_pair(find_overlaps(tracks)):
        human = first.owner if first.kind == "body" else None
        detail = f"{first.name} into {second.name}"
        if first.kind == "thing":
            deep = deep * _in_motion(tracks, first, second, frames)
            if not tracks.course(first.owner, first.link).moves().any() and not carried[first.owner].any():
                first, second = second, first
            worst = int(deep.argmax())
            human, detail = tracks.carrier(first.owner, frames[worst]), f"{first.name} into {second.name}"
            gauges["thing_into_anything"].read(deep[worst], frames[worst], human, detail)
        elif second.kind == "thing":
            held = carried[second.owner][frames]
            gauges["body_into_object"].read_worst(deep * ~held, frames, human, [detail])
            gauges["thing_into_anything"].read_worst(
                deep * held, frames, human, [f"{second.name} into {first.name}"]
            )
        elif second.kind == "floor":
            gauges["body_into_floor"].read_worst(deep, frames, human, [detail])
        elif first.owner != second.owner:
            gauges["body_into_person"].read_worst(
                deep, frames, human, [f"{first.name} into {second.owner}'s {second.name}"]
            )
        elif PARENT.get(first.link) != second.link and PARENT.get(second.link) != first.link:
            beyond = deep - built_in[first.owner].get((first.name, second.name), 0.0)
            gauges["body_into_itself"].read_worst(beyond, frames, human, [detail])
    return list(gauges.values())


def _by_pair(overlaps: Overlaps) -> Iterator[tuple[Solid, Solid, Frames, Array]]:
    """Each pair that ever overlaps, with its frames and depths. Bodies come first, and the floor last."""
    keys = overlaps.pairs.min(axis=1) * len(overlaps.solids) + overlaps.pairs.max(axis=1)
    order = np.argsort(keys, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(order) else ():
        pair = [overlaps.solids[index] for index in sorted(overlaps.pairs[rows[0]], reverse=True)]
        first, second = sorted(pair, key=lambda solid: ("body", "thing", "floor").index(solid.kind))
        yield first, second, overlaps.frames[rows], overlaps.depths[rows]


def _overlaps_at_zero(tracks: Tracks, human: str) -> dict[tuple[str, str], float]:
    """Capsules overlap to make one smooth body, so only depth beyond that of the zero posture counts."""
    alone = World(
        Scene({}, {human: tracks.scene.humans[human]}), 0.0, {human: Person(np.zeros(POSTURE_SIZE))}, {}
    )
    overlaps = find_overlaps(Tracks(Recording(1.0, [alone], [])))
    return {(first.name, second.name): deep.max() for first, second, _, deep in _by_pair(overlaps)}


def _in_motion(tracks: Tracks, first: Solid, second: Solid, frames: Frames) -> Mask:
    """When an overlap of two things counts: one is carried or moves, and neither is part of the other."""
    counts = np.zeros(len(frames), dtype=bool)
    if first.owner == second.owner:
        return counts
    for solid in (first, second):
        counts |= (tracks.carried(solid.owner) | tracks.course(solid.owner, solid.link).moves())[frames]
    for row in np.flatnonzero(counts):
        things = tracks.recording.frames[frames[row]].things
        counts[row] = (
            things[first.owner].parent != second.owner and things[second.owner].parent != first.owner
        )
    return counts
