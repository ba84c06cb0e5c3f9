"""This measure finds how deep bodies and moving objects go into each other and into the room.

A depth is MuJoCo's, for one pair of convex pieces: the shortest move that parts them. Two thin pieces can
therefore cross and stay within the threshold, as a finger can cross the wall of a cup.
"""

from collections.abc import Iterator

import numpy as np

from ahmss.quality.chunk import Frames, RunChunk
from ahmss.quality.collisions import CollisionModel, OverlapRows, Solid
from ahmss.quality.metric import Metric, Reading
from ahmss_core.math.arrays import Array
from ahmss_core.scene.model import Scene
from ahmss_core.scene.world import Person, World
from ahmss_core.skeleton import PARENT, POSTURE_SIZE


class PenetrationDepths:
    """This measures each kind of penetration.

    Between chunks it keeps its collision model, and how each body overlaps itself in the zero posture.
    """

    def __init__(self) -> None:
        self._built_in: dict[str, dict[tuple[str, str], float]] = {}
        self._collider: CollisionModel | None = None

    def __call__(self, chunk: RunChunk) -> list[Metric]:
        self._built_in = self._built_in or {human: _overlaps_at_zero(chunk, human) for human in chunk.bodies}
        if not (self._collider and self._collider.fits(chunk)):
            self._collider = CollisionModel(chunk, self._collider.free if self._collider else ())
        overlaps = self._collider.overlaps(chunk)
        metrics = _metrics(chunk, overlaps.solids)
        for first, second, frames, deep in _by_pair(overlaps):
            human, detail = first.owner, f"{first.name} into {second.name}"
            if first.kind == "thing":
                metrics["thing_into_anything"].observe(_between_things(chunk, first, second, frames, deep))
            elif second.kind == "thing":
                held, reverse = chunk.carried(second.owner)[frames], f"{second.name} into {first.name}"
                metrics["body_into_object"].observe(chunk.worst(deep[~held], frames[~held], human, [detail]))
                deepest_held = chunk.worst(deep[held], frames[held], human, [reverse])
                metrics["thing_into_anything"].observe(deepest_held)
            elif second.kind == "floor":
                metrics["body_into_floor"].observe(chunk.worst(deep, frames, human, [detail]))
            elif first.owner != second.owner:
                detail = f"{first.name} into {second.owner}'s {second.name}"
                metrics["body_into_person"].observe(chunk.worst(deep, frames, human, [detail]))
            elif PARENT.get(first.link) != second.link and PARENT.get(second.link) != first.link:
                beyond = deep - self._built_in[human].get((first.name, second.name), 0.0)
                metrics["body_into_itself"].observe(chunk.worst(beyond, frames, human, [detail]))
        return list(metrics.values())


def _metrics(chunk: RunChunk, solids: list[Solid]) -> dict[str, Metric]:
    """Return an empty metric for each kind of penetration.

    One counts as measured wherever two solids of its kinds could meet, even if they never do.
    """
    people = len(chunk.bodies)
    parts = {(solid.owner, solid.link) for solid in solids if solid.kind == "thing"}
    could_meet = {
        "body_into_object": people > 0 and any(not chunk.carried(thing).all() for thing, _ in parts),
        "body_into_floor": people > 0,
        "body_into_itself": people > 0,
        "body_into_person": people > 1,
        "thing_into_anything": any(chunk.moving(*part).any() for part in parts),
    }
    return {name: Metric(name, 2.0, "cm", measured) for name, measured in could_meet.items()}


def _by_pair(overlaps: OverlapRows) -> Iterator[tuple[Solid, Solid, Frames, Array]]:
    """Yield each pair that ever overlaps, with its frames and depths.

    Bodies come first, and the floor last.
    """
    keys = overlaps.pairs.min(axis=1) * len(overlaps.solids) + overlaps.pairs.max(axis=1)
    order = np.argsort(keys, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(order) else ():
        pair = [overlaps.solids[index] for index in sorted(overlaps.pairs[rows[0]], reverse=True)]
        first, second = sorted(pair, key=lambda solid: ("body", "thing", "floor").index(solid.kind))
        yield first, second, overlaps.frames[rows], overlaps.depths[rows]


def _overlaps_at_zero(chunk: RunChunk, human: str) -> dict[tuple[str, str], float]:
    """Return the depth of each pair of a body's capsules that overlap in the zero posture.

    Capsules overlap to make one smooth body, so only depth beyond this counts.
    """
    alone = World(
        Scene({}, {human: chunk.scene.humans[human]}), 0.0, {human: Person(np.zeros(POSTURE_SIZE))}, {}
    )
    moment = RunChunk.of_world(alone)
    overlaps = CollisionModel(moment).overlaps(moment)
    return {(first.name, second.name): deep.max() for first, second, _, deep in _by_pair(overlaps)}


def _between_things(
    chunk: RunChunk, first: Solid, second: Solid, frames: Frames, deep: Array
) -> Reading | None:
    """Return the deepest overlap while one is carried or moves, and neither is part of the other."""
    if first.owner == second.owner:
        return None
    first_moves, second_moves = (chunk.moving(each.owner, each.link)[frames] for each in (first, second))
    counts = first_moves | second_moves
    for row in np.flatnonzero(counts):
        things = chunk.recording.frames[frames[row]].things
        counts[row] = (
            things[first.owner].parent != second.owner and things[second.owner].parent != first.owner
        )
    if not counts.any():
        return None
    row = np.flatnonzero(counts)[deep[counts].argmax()]
    moving, other = (first, second) if first_moves[row] else (second, first)
    human = chunk.carrier(moving.owner, frames[row])
    return chunk.reading(deep[row], frames[row], human, f"{moving.name} into {other.name}")
