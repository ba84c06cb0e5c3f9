"""How deep bodies and moving things go into each other and into the room."""

from collections.abc import Iterator

import numpy as np

from ahmss.quality.collisions import CollisionModel, Contacts, Solid
from ahmss.quality.gauge import Gauge, Reading
from ahmss.quality.tracks import Frames, Tracks
from ahmss_core.math.arrays import Array
from ahmss_core.scene.model import Scene
from ahmss_core.scene.world import Person, World
from ahmss_core.skeleton import PARENT, POSTURE_SIZE


class Depths:
    """Measures each kind of overlap. It keeps its stage, and how each body overlaps in the zero posture."""

    def __init__(self) -> None:
        self._built_in: dict[str, dict[tuple[str, str], float]] = {}
        self._stage: CollisionModel | None = None

    def __call__(self, tracks: Tracks) -> list[Gauge]:
        self._built_in = self._built_in or {
            human: _overlaps_at_zero(tracks, human) for human in tracks.bodies
        }
        if not (self._stage and self._stage.fits(tracks)):
            self._stage = CollisionModel(tracks, self._stage.free if self._stage else ())
        overlaps = self._stage.overlaps(tracks)
        gauges = _gauges(tracks, overlaps.solids)
        for first, second, frames, deep in _by_pair(overlaps):
            human, detail = first.owner, f"{first.name} into {second.name}"
            if first.kind == "thing":
                gauges["thing_into_anything"].read(_between_things(tracks, first, second, frames, deep))
            elif second.kind == "thing":
                held, reverse = tracks.carried(second.owner)[frames], f"{second.name} into {first.name}"
                gauges["body_into_object"].read(tracks.worst(deep[~held], frames[~held], human, [detail]))
                gauges["thing_into_anything"].read(tracks.worst(deep[held], frames[held], human, [reverse]))
            elif second.kind == "floor":
                gauges["body_into_floor"].read(tracks.worst(deep, frames, human, [detail]))
            elif first.owner != second.owner:
                detail = f"{first.name} into {second.owner}'s {second.name}"
                gauges["body_into_person"].read(tracks.worst(deep, frames, human, [detail]))
            elif PARENT.get(first.link) != second.link and PARENT.get(second.link) != first.link:
                beyond = deep - self._built_in[human].get((first.name, second.name), 0.0)
                gauges["body_into_itself"].read(tracks.worst(beyond, frames, human, [detail]))
        return list(gauges.values())


def _gauges(tracks: Tracks, solids: list[Solid]) -> dict[str, Gauge]:
    """A depth is measured wherever two solids of its kinds could meet, even if they never do."""
    people = len(tracks.bodies)
    parts = {(solid.owner, solid.link) for solid in solids if solid.kind == "thing"}
    could_meet = {
        "body_into_object": people > 0 and any(not tracks.carried(thing).all() for thing, _ in parts),
        "body_into_floor": people > 0,
        "body_into_itself": people > 0,
        "body_into_person": people > 1,
        "thing_into_anything": any(tracks.moving(*part).any() for part in parts),
    }
    return {name: Gauge(name, 2.0, "cm", measured) for name, measured in could_meet.items()}


def _by_pair(overlaps: Contacts) -> Iterator[tuple[Solid, Solid, Frames, Array]]:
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
    moment = Tracks.of_moment(alone)
    overlaps = CollisionModel(moment).overlaps(moment)
    return {(first.name, second.name): deep.max() for first, second, _, deep in _by_pair(overlaps)}


def _between_things(
    tracks: Tracks, first: Solid, second: Solid, frames: Frames, deep: Array
) -> Reading | None:
    """Return the deepest overlap while one is carried or moves, and neither is part of the other."""
    if first.owner == second.owner:
        return None
    first_moves, second_moves = (tracks.moving(each.owner, each.link)[frames] for each in (first, second))
    counts = first_moves | second_moves
    for row in np.flatnonzero(counts):
        things = tracks.recording.frames[frames[row]].things
        counts[row] = (
            things[first.owner].parent != second.owner and things[second.owner].parent != first.owner
        )
    if not counts.any():
        return None
    row = np.flatnonzero(counts)[deep[counts].argmax()]
    mover, other = (first, second) if first_moves[row] else (second, first)
    human = tracks.carrier(mover.owner, frames[row])
    return tracks.reading(deep[row], frames[row], human, f"{mover.name} into {other.name}")
