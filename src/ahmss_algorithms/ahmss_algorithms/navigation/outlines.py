"""Finds the floor that things cover. Each object's outline is cached for as long as it stays where it is."""

from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

import numpy as np
import shapely

from ahmss_core.geometry.obstacles import COLUMNS, HIGH, LOW, Obstacles
from ahmss_core.math.arrays import Array

OBJECTS_KEPT, PLACES_KEPT = 4096, 4


def merged(outlines: Array) -> shapely.Geometry:
    """Return the union of outlines, on a fixed grid since edges that almost coincide defeat floats."""
    return shapely.set_precision(shapely.union_all(outlines, grid_size=1e-7), 0.0)


def covered(obstacles: Obstacles, low: float, high: float) -> shapely.Geometry:
    """Return the floor under the solids that have any part between two heights."""
    between = (obstacles.solids[:, HIGH][:, 2] > low) & (obstacles.solids[:, LOW][:, 2] < high)
    owners, solids = obstacles.owners[between], obstacles.solids[between]
    ends = [*(np.flatnonzero(owners[1:] != owners[:-1]) + 1).tolist(), len(owners)] if len(owners) else []
    each = [_outliner(owners[first])(solids[first:end].tobytes()) for first, end in pairwise([0, *ends])]
    parts = np.concatenate([np.empty(0, dtype=object), *each])
    if not len(parts):
        return shapely.MultiPolygon()
    # Most things stand apart, and to merge them is slow.
    touching = np.bincount(shapely.STRtree(parts).query(parts)[0], minlength=len(parts)) > 1
    return shapely.multipolygons(np.r_[parts[~touching], _polygons(parts[touching])])


def _polygons(outlines: Array) -> Array:
    """Return the polygons of a union. What is thinner than the grid comes out as a line, and gets a width."""
    parts = shapely.get_parts(merged(outlines))
    thin = shapely.get_dimensions(parts) < 2
    parts[thin] = shapely.buffer(parts[thin], 1e-6, quad_segs=1)
    return parts[~shapely.is_empty(parts)]


@lru_cache(maxsize=OBJECTS_KEPT)
def _outliner(owner: str) -> Callable[[bytes], Array]:
    """Return one object's own cache of outlines, so that one that is always moved cannot fill the memory."""

    @lru_cache(maxsize=PLACES_KEPT)
    def polygons(rows: bytes) -> Array:
        solids = np.frombuffer(rows).reshape(-1, COLUMNS)
        return _polygons(Obstacles(np.full(len(solids), owner), solids).outlines(-np.inf, np.inf))

    return polygons
