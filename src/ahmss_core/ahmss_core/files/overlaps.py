"""Finds the solids that lie inside each other, among thousands."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from ahmss_core.arrays import Array
from ahmss_core.obstacles import AXES, CENTRE, COLUMNS, HALVES, HIGH, LOW, ROUND, Obstacles
from ahmss_core.scene import Thing
from ahmss_core.world import World

TOLERANCE = 0.01  # metres that solids may sink into each other, as when places are rounded
MESH_SLACK_SHARE, MOST_MESH_SLACK = 0.02, 0.02  # of a mesh's longest side, and in metres
NO_SOLIDS = Obstacles(np.array([], dtype=str), np.zeros((0, COLUMNS)))


class Overlap(NamedTuple):
    owner: str
    row: int
    """Of the solid that is inside the owner."""


class SolidIndex:
    """The solids of a growing set of objects, looked up by their bounding boxes."""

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
        """Returns the objects near a bounding box, leaving out the `first` ones that were added."""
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


def lineage(world: World, id: str) -> list[str]:
    """Returns an object, what bears it, what bears that, and so on."""
    ids = [id]
    while parent := world.things[ids[-1]].parent:
        ids.append(parent)
    return ids


def carried_root(world: World, id: str, carried: Collection[str]) -> str:
    """Returns the carried object that takes this one along, or "".

    Where a load is depends on a posture, so what it bears is compared only with the rest of that load.
    """
    return next((each for each in lineage(world, id) if each in carried), "")


def joined(groups: Collection[Obstacles]) -> Obstacles:
    owners, solids = zip(*((each.owners, each.solids) for each in (NO_SOLIDS, *groups)), strict=True)
    return Obstacles(np.concatenate(owners), np.concatenate(solids))


def selected(obstacles: Obstacles, keep: Array) -> Obstacles:
    return Obstacles(obstacles.owners[keep], obstacles.solids[keep])


def bounds_of(solids: Array) -> Array:
    """Returns the low and the high corner of the box round some solids. With none, it holds no point."""
    return np.array(
        [solids[:, LOW].min(axis=0, initial=np.inf), solids[:, HIGH].max(axis=0, initial=-np.inf)]
    )


def mesh_slack(thing: Thing) -> float:
    """Returns how far the boxes that are solid for an object's meshes usually stand out from them."""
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
    excess = penetration(first, second) - allowed
    for pair in np.flatnonzero(excess > 0.0):
        owners = str(own.owners[rows[pair]]), str(others.owners[columns[pair]])
        if excess[pair] > sum(mesh_slack(world.scene.things[id]) for id in owners):
            return Overlap(owners[1], int(rows[pair]))
    return None


def penetration(first: Array, second: Array) -> Array:
    """Returns the depth of each pair of solids in each other, by separating axes. It is negative if apart.

    It is exact for boxes and upright cylinders, and may be too great for the rim of a tilted cylinder.
    """
    one, other = _axes(first), _axes(second)
    between = second[:, CENTRE] - first[:, CENTRE]
    edges = np.cross(one[:, :, None], other[:, None]).reshape(-1, 9, 3)
    # A round side has no normal of its own, so the ways to the other solid are tried, and square to its axis.
    ways = np.stack([between, _way_from(first, second), _way_from(second, first)], axis=1)
    radial = [np.cross(np.cross(ways, axes[:, 2:]), axes[:, 2:]) for axes in (one, other)]
    normals = np.concatenate([one, other, edges, ways, *radial], axis=1)
    lengths = np.linalg.norm(normals, axis=-1)
    overlaps = (
        _extents(first, normals) + _extents(second, normals) - np.abs(normals @ between[..., None])[..., 0]
    )
    return np.where(lengths > 1e-9, overlaps / np.maximum(lengths, 1e-9), np.inf).min(axis=1)


def _axes(solids: Array) -> Array:
    return solids[:, AXES].reshape(-1, 3, 3)


def _way_from(boxes: Array, others: Array) -> Array:
    """Returns the way from the nearest point of each solid's box to the other solid's centre."""
    local = np.einsum("sij,sj->si", _axes(boxes), others[:, CENTRE] - boxes[:, CENTRE])
    return np.einsum("sij,si->sj", _axes(boxes), local - local.clip(-boxes[:, HALVES], boxes[:, HALVES]))


def _extents(solids: Array, normals: Array) -> Array:
    """Returns how far each solid reaches from its centre along each of its normals (solid, normal, 3)."""
    reach = np.abs(normals @ _axes(solids).swapaxes(1, 2)) * solids[:, None, HALVES]
    is_round = np.arange(3) < solids[:, None, ROUND, None]
    return np.asarray(np.linalg.norm(reach * is_round, axis=-1) + (reach * ~is_round).sum(axis=-1))
