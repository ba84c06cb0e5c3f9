"""Geometry queries against the solid shapes of a world.

Planners ask only for distances from points and for outlines on the floor. Both make sense for concave
meshes and occupancy grids too, so nothing outside this file knows that today's shapes are convex.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np
import shapely

from ahmss_core import rotations
from ahmss_core.arrays import Array
from ahmss_core.scene import Thing
from ahmss_core.spatial import Pose, Vec
from ahmss_core.world import World

FAR = 1e3
BATCH = 8_000  # pairs of point and solid
_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
# A solid is one row: its bounding box, its centre, its axes in the world, how far the centre lies along
# those, its half sizes, and how many of its axes are round.
LOW, HIGH, CENTRE, AXES, ALONG, HALVES = (
    slice(*ends) for ends in ((0, 3), (3, 6), (6, 9), (9, 18), (18, 21), (21, 24))
)
ROUND, COLUMNS = 24, 25
_ROUND_AXES = {"box": 0, "cylinder": 2, "sphere": 3}


@lru_cache(maxsize=4096)
def _solids(thing: Thing, poses: tuple[Pose, ...]) -> Array:
    """`poses` are of the object and then of each part."""
    parts, shapes = (
        dict(zip(("", *thing.parts), poses, strict=True)),
        [each for each in thing.shapes if each.solid],
    )
    if not shapes:
        return np.zeros((0, COLUMNS))
    centres, turns = (np.array(each) for each in zip(*(parts[s.part] @ s.pose for s in shapes), strict=True))
    axes, halves = rotations.to_matrix(turns).swapaxes(1, 2), np.array([shape.size for shape in shapes]) / 2
    extents, along = np.einsum("sij,si->sj", np.abs(axes), halves), np.einsum("sij,sj->si", axes, centres)
    kinds = [_ROUND_AXES[shape.kind] for shape in shapes]
    return np.column_stack(
        [centres - extents, centres + extents, centres, axes.reshape(-1, 9), along, halves, kinds]
    )


@dataclass(frozen=True, eq=False)
class Obstacles:
    owners: Array
    solids: Array

    @classmethod
    def of(cls, world: World, only: Collection[str] | None = None) -> "Obstacles":
        """The solid shapes of some objects; by default, of all that nobody carries."""
        carried = world.carried()
        ids = [id for id in world.things if id not in carried] if only is None else list(only)
        things = [world.scene.things[id] for id in ids]
        each = [
            _solids(thing, tuple(world.pose(thing.id, part) for part in ("", *thing.parts)))
            for thing in things
        ]
        owners = np.repeat(np.array(ids, dtype=str), np.array([len(rows) for rows in each], dtype=int))
        return cls(owners, np.concatenate([np.zeros((0, COLUMNS)), *each]))

    @classmethod
    def of_moving_parts(cls, world: World, things: Collection[str]) -> "Obstacles":
        moving = [shape.part != "" for id in things for shape in world.scene.things[id].shapes if shape.solid]
        whole = cls.of(world, things)
        return cls(whole.owners[moving], whole.solids[moving])

    @classmethod
    def posts(cls, owners: Sequence[str], spots: Array, radii: Array, height: float) -> "Obstacles":
        """Upright cylinders on the floor."""
        centres, halves = (
            np.insert(spots, 2, height / 2, axis=1),
            np.column_stack([radii, radii, np.full(len(radii), height / 2)]),
        )
        axes, kinds = (
            np.tile(np.eye(3).ravel(), (len(radii), 1)),
            np.full(len(radii), _ROUND_AXES["cylinder"]),
        )
        rows = np.column_stack([centres - halves, centres + halves, centres, axes, centres, halves, kinds])
        return cls(np.array(owners, dtype=str), rows)

    def middle(self) -> Vec | None:
        if not len(self.solids):
            return None
        x, y, z = ((self.solids[:, LOW].min(axis=0) + self.solids[:, HIGH].max(axis=0)) / 2).tolist()
        return x, y, z

    def __add__(self, other: "Obstacles") -> "Obstacles":
        return Obstacles(np.r_[self.owners, other.owners], np.r_[self.solids, other.solids])

    def without(self, *things: str) -> "Obstacles":
        keep = ~np.isin(self.owners, things)
        return Obstacles(self.owners[keep], self.solids[keep])

    def near(self, points: Array, margin: float) -> "Obstacles":
        """Those that may come within a margin of the points."""
        keep = _near(self.solids, points.reshape(-1, 3).T, margin)
        return Obstacles(self.owners[keep], self.solids[keep])

    def distance(self, points: Array, up_to: float = 0.5) -> Array:
        """From each point to the nearest solid, negative inside. Exact where it is below `up_to`."""
        if not points.size:
            return np.zeros(points.shape[:-1])
        return _nearest(self.solids, np.ascontiguousarray(points.reshape(-1, 3).T), up_to).reshape(
            points.shape[:-1]
        )

    def within(self, points: Array, margin: float) -> str:
        """The object that comes closest to the points, if it is within the margin; else ""."""
        owner, gap = self.nearest(points)
        return owner if gap < margin else ""

    def nearest(self, points: Array) -> tuple[str, float]:
        """The object that comes closest to the points, and how close. It is "" where there is none."""
        gaps = _distances(self.solids, points.reshape(-1, 3).T).min(axis=1)
        return (str(self.owners[gaps.argmin()]), float(gaps.min())) if len(gaps) else ("", FAR)

    def outlines(self, low: float, high: float) -> Array:
        """A polygon on the floor for each solid that has any part between two heights."""
        some = self.solids[(self.solids[:, HIGH][:, 2] > low) & (self.solids[:, LOW][:, 2] < high)]
        corners = some[:, None, CENTRE] + (some[:, None, HALVES] * _CORNERS) @ some[:, AXES].reshape(-1, 3, 3)
        return np.asarray(shapely.convex_hull(shapely.multipoints(corners[..., :2])))


def _near(solids: Array, points: Array, margin: float) -> Array:
    """Here and below, points are (3, n)."""
    return (
        (solids[:, HIGH] > points.min(axis=1) - margin) & (solids[:, LOW] < points.max(axis=1) + margin)
    ).all(axis=1)


def _nearest(solids: Array, points: Array, up_to: float) -> Array:
    solids, count = solids[_near(solids, points, up_to)], points.shape[1]
    if not len(solids):
        return np.full(count, FAR)
    if count * len(solids) > BATCH and count > 64:
        # Points come in runs that lie together, so each half has fewer solids near it.
        return np.concatenate(
            [_nearest(solids, half, up_to) for half in (points[:, : count // 2], points[:, count // 2 :])]
        )
    return _distances(solids, points).min(axis=0)


def _distances(solids: Array, points: Array) -> Array:
    """(solid, point). A cylinder is a box in (radius, z), and a sphere is one in radius alone."""
    local = np.abs(solids[:, AXES].reshape(-1, 3) @ points - solids[:, ALONG].reshape(-1, 1)).reshape(
        len(solids), 3, points.shape[1]
    )
    for axis in (1, 2):
        if (folded := solids[:, ROUND] > axis).any():
            local[folded, 0], local[folded, axis] = (
                np.sqrt(local[folded, 0] ** 2 + local[folded, axis] ** 2),
                -FAR,
            )
    local -= solids[:, HALVES, None]
    inside = np.minimum(local.max(axis=1), 0.0)
    np.maximum(local, 0.0, out=local)
    return inside + np.sqrt(np.einsum("sap,sap->sp", local, local))
