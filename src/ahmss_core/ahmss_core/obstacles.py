"""Geometry queries against the solid shapes of a world.

Planners ask only for distances from points and for outlines on the floor. Both make sense for concave
meshes and occupancy grids too, so nothing outside this file knows that today's shapes are convex.
"""

from collections.abc import Collection
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import product

import numpy as np
import shapely
from numpy.typing import NDArray

from ahmss_core import rotations
from ahmss_core.arrays import Array
from ahmss_core.world import World

FAR = 1e3
BATCH = 12_000  # pairs of point and solid
_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))


@dataclass(frozen=True, eq=False)
class Obstacles:
    owners: NDArray[np.str_]
    centres: Array
    axes: Array
    """Rotation matrices, shape to world."""
    halves: Array
    kinds: NDArray[np.str_]

    @classmethod
    def of(cls, world: World, only: Collection[str] | None = None) -> "Obstacles":
        """The solid shapes of some objects; by default, of all that nobody carries."""
        if only is None:
            carried = world.carried()
            only = [id for id in world.things if id not in carried]
        found = []
        for id in only:
            thing = world.scene.things[id]
            parts = {part: world.pose(id, part) for part in ("", *thing.parts)}
            found += [(id, parts[shape.part] @ shape.pose, shape) for shape in thing.shapes if shape.solid]
        return cls(
            owners=np.array([id for id, _, _ in found], dtype=str),
            centres=np.array([pose.position for _, pose, _ in found]).reshape(-1, 3),
            axes=rotations.to_matrix(np.array([pose.rotation for _, pose, _ in found]).reshape(-1, 4)),
            halves=np.array([shape.size for _, _, shape in found]).reshape(-1, 3) / 2,
            kinds=np.array([shape.kind for _, _, shape in found], dtype=str),
        )

    def __add__(self, other: "Obstacles") -> "Obstacles":
        names = [each.name for each in fields(self)]
        return Obstacles(*(np.concatenate([getattr(self, name), getattr(other, name)]) for name in names))

    def without(self, *things: str) -> "Obstacles":
        return self._subset(~np.isin(self.owners, things))

    def near(self, points: Array, margin: float) -> "Obstacles":
        """Those that may come within a margin of the points."""
        flat, extents = points.reshape(-1, 3), self._extents + margin
        inside = (self.centres + extents > flat.min(axis=0)) & (self.centres - extents < flat.max(axis=0))
        return self._subset(inside.all(axis=1))

    def distance(self, points: Array, up_to: float = 0.5) -> Array:
        """From each point to the nearest solid, negative inside. Exact where it is below `up_to`."""
        if not points.size:
            return np.zeros(points.shape[:-1])
        flat, near = points.reshape(-1, 3), self.near(points, up_to)
        if len(flat) * len(near.owners) > BATCH and len(flat) > 64:
            # Points come in runs that lie together, so each half has fewer solids near it.
            halves = flat[: len(flat) // 2], flat[len(flat) // 2 :]
            return np.concatenate([near.distance(half, up_to) for half in halves]).reshape(points.shape[:-1])
        if not len(near.owners):
            return np.full(points.shape[:-1], FAR)
        return near._distances(flat).min(axis=1).reshape(points.shape[:-1])

    def within(self, points: Array, margin: float) -> str:
        """The object that comes closest to the points, if it is within the margin; else ""."""
        gaps = self._distances(points.reshape(-1, 3)).min(axis=0)
        return str(self.owners[gaps.argmin()]) if gaps.min(initial=FAR) < margin else ""

    def outlines(self, low: float, high: float) -> NDArray[np.object_]:
        """A polygon on the floor for each solid that has any part between two heights."""
        rise = self._extents[:, 2]
        some = self._subset((self.centres[:, 2] + rise > low) & (self.centres[:, 2] - rise < high))
        corners = (
            np.einsum("sij,scj->sci", some.axes, some.halves[:, None] * _CORNERS) + some.centres[:, None]
        )
        return np.asarray(shapely.convex_hull(shapely.multipoints(corners[..., :2])))

    @cached_property
    def _extents(self) -> Array:
        return np.einsum("sij,sj->si", np.abs(self.axes), self.halves)

    def _subset(self, keep: NDArray[np.bool_]) -> "Obstacles":
        return Obstacles(*(getattr(self, each.name)[keep] for each in fields(self)))

    def _distances(self, points: Array) -> Array:
        """(point, shape). A cylinder is a box in (radius, z), and a sphere is one in radius alone."""
        shifts = np.einsum("si,sij->sj", self.centres, self.axes)
        x, y, z = (np.abs(points @ self.axes[:, :, axis].T - shifts[:, axis]) for axis in range(3))
        for kind, folded in (("cylinder", (y,)), ("sphere", (y, z))):
            if (round_ := self.kinds == kind).any():
                for other in folded:
                    x[:, round_], other[:, round_] = np.hypot(x[:, round_], other[:, round_]), -FAR
        x, y, z = x - self.halves[:, 0], y - self.halves[:, 1], z - self.halves[:, 2]
        inside = np.minimum(np.maximum(np.maximum(x, y), z), 0.0)
        return inside + np.sqrt(np.maximum(x, 0.0) ** 2 + np.maximum(y, 0.0) ** 2 + np.maximum(z, 0.0) ** 2)
