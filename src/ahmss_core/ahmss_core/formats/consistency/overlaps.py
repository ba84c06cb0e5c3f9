"""Finds the solids that lie inside each other, among thousands."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from ahmss_core.geometry.obstacles import COLUMNS, HALVES, HIGH, LOW, Obstacles
from ahmss_core.geometry.penetration import solid_depths
from ahmss_core.math.arrays import Array
from ahmss_core.scene.model import Thing
from ahmss_core.scene.world import World

TOLERANCE = 0.01  # metres that solids may sink into each other, as when places are rounded
MESH_SLACK_SHARE, MOST_MESH_SLACK = 0.02, 0.02  # of a mesh's longest side, and in metres
NO_SOLIDS = Obstacles(np.array([], dtype=str), np.zeros((0, COLUMNS)))


class Overlap(NamedTuple):
    """Names an object that a solid is inside."""

    owner: str
    row: int
    """This is the index of the solid that is inside the owner."""


class SolidIndex:
    """Holds the solids of a growing set of objects, and looks them up by their bounding boxes."""

    def __init__(self, world: World, ids: Collection[str] = ()) -> None:
        self.solids: dict[str, Obstacles] = {}
        self._ids: list[str] = []
        self._bounds = np.empty((2, 3, len(world.scene.things)))
        for id in ids:
            self.add(world, id)

    def add(self, world: World, id: str) -> None:
        self.solids[id] = own = Obstacles.of(world, [id])
        self._bounds[..., len(self._ids)] = bounds_of(own.solids)
        self._ids.append(id)

    def ids_near(self, bounds: Array, margin: float = 0.0, first: int = 0) -> list[str]:
        """Return the objects near a bounding box, leaving out the `first` ones that were added."""
        low, high = self._bounds[..., first : len(self._ids)]
        near = (high > bounds[0, :, None] - margin) & (low < bounds[1, :, None] + margin)
        return [self._ids[first + each] for each in np.flatnonzero(near.all(axis=0))]

    def near(self, bounds: Array, margin: float = 0.0, without: Collection[str] = ()) -> Obstacles:
        ids = (id for id in self.ids_near(bounds, margin) if id not in without)
        return joined([self.solids[id] for id in ids]).near(bounds, margin)


def add_to_indexes(
    indexes: dict[str, SolidIndex], world: World, ids: Iterable[str], carried: Collection[str]
) -> None:
    """Adds each object to the index of its `carried_root`."""
    for id in ids:
        if (root := carried_root(world, id, carried)) not in indexes:
            indexes[root] = SolidIndex(world)
        indexes[root].add(world, id)


def carried_root(world: World, id: str, carried: Collection[str]) -> str:
    """Return the carried object that takes this one along, or "".

    Where a load is depends on a posture, so what it bears is compared only with the rest of that load.
    """
    return next((each for each in world.with_carriers(id) if each in carried), "")


def joined(groups: Collection[Obstacles]) -> Obstacles:
    owners, solids = zip(*((each.owners, each.solids) for each in (NO_SOLIDS, *groups)), strict=True)
    return Obstacles(np.concatenate(owners), np.concatenate(solids))


def bounds_of(solids: Array) -> Array:
    """Return the low and the high corner of the box round some solids. With none, it holds no point."""
    return np.array(
        [solids[:, LOW].min(axis=0, initial=np.inf), solids[:, HIGH].max(axis=0, initial=-np.inf)]
    )


def mesh_slack(thing: Thing) -> float:
    """Return how far the boxes that are solid for an object's meshes usually stand out from them."""
    longest = max((max(shape.size) for shape in thing.shapes if shape.kind == "mesh"), default=0.0)
    return min(MESH_SLACK_SHARE * longest, MOST_MESH_SLACK)


def first_overlap(world: World, own: Obstacles, others: Obstacles) -> Overlap | None:
    """Finds the first of `own` solids that is inside one of the `others`."""
    low, high = own.solids[:, None, LOW], own.solids[:, None, HIGH]
    rows, columns = np.nonzero(((low < others.solids[:, HIGH]) & (high > others.solids[:, LOW])).all(axis=-1))
    if not len(rows):
        return None
    first, second = own.solids[rows], others.solids[columns]
    # Two thin pieces, such as the walls of cups, cross without ever being deep in each other.
    allowed = np.minimum(np.maximum(first[:, HALVES].min(axis=1), second[:, HALVES].min(axis=1)), TOLERANCE)
    excess = solid_depths(first, second) - allowed
    for pair in np.flatnonzero(excess > 0.0):
        owners = str(own.owners[rows[pair]]), str(others.owners[columns[pair]])
        if excess[pair] > sum(mesh_slack(world.scene.things[id]) for id in owners):
            return Overlap(owners[1], int(rows[pair]))
    return None
