"""This module measures distances to what a moving body must keep clear of, at each moment of a plan."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ahmss_core.contracts.planning import StateCurves
from ahmss_core.geometry.ground import Ground
from ahmss_core.geometry.obstacles import HIGH, LOW, Obstacles, Snapshots
from ahmss_core.math.arrays import Array
from ahmss_core.scene.member_ref import MemberRef
from ahmss_core.scene.world import World
from ahmss_motions.interpolation import cubic

SNAPSHOTS = 20  # of a part on the move
RUNS = 24  # of spots, each boxed for a quick test
SLOPE_STEP = 0.01  # metres, of the finite differences that find the way out of things
STENCIL = np.array([(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0)])


class Surroundings:
    """Holds the still obstacles, and snapshots of the objects that a plan's own state changes move."""

    def __init__(self, world: World, obstacles: Obstacles, changes: Sequence[StateCurves] = ()) -> None:
        moved = sorted({MemberRef.parse(name).object for change in changes for name in change.names})
        self._world = world
        self.moves = bool(moved)
        self._still = obstacles.without(*moved)
        times, worlds = [-np.inf], [world]
        for change in changes:
            edges = np.linspace(change.times[0], change.times[-1], SNAPSHOTS)
            for time, values in zip(edges, cubic(change.times, change.values, edges), strict=True):
                world = world.with_values(dict(zip(change.names, values.tolist(), strict=True)))
                times.append(time - (edges[1] - edges[0]) / 2)
                worlds.append(world)
        self._times, self._snapshots = np.array(times), Snapshots(worlds, moved)

    @cached_property
    def ground(self) -> Ground:
        return Ground.of(self._world)

    def any_beside(self, spots: Array, margin: float) -> bool:
        """Return whether anything, at any height, may come within a margin of one of the spots (n, 2)."""
        runs, solids = np.arange(0, len(spots), len(spots) // RUNS + 1), self._still.solids
        low, high = np.minimum.reduceat(spots, runs) - margin, np.maximum.reduceat(spots, runs) + margin
        apart = np.maximum(solids[:, LOW][:, :2, None] - high.T, low.T - solids[:, HIGH][:, :2, None])
        return self.moves or bool((np.maximum(apart[:, 0], apart[:, 1]) < 0.0).any())

    def gaps(self, times: Array, points: Array, up_to: float) -> Array:
        """Return the distances from points (time, ..., 3) to things. They are exact below `up_to`."""
        gaps = self._still.distance(points, up_to)
        if self.moves:
            which = np.searchsorted(self._times, times) - 1
            gaps = np.minimum(gaps, self._snapshots.distance(which, points, up_to))
        return gaps

    def pushes(self, times: Array, points: Array, radii: Array) -> Array:
        """Return (time, 3) the level shift that takes spheres (time, sphere) out of things, and their depth.

        Pushes from two sides cancel, so only the depth tells whether all is well.
        """
        depths = np.maximum(radii - self.gaps(times, points, float(radii.max())), 0.0)
        row, sphere = np.nonzero(depths)
        if not len(row):
            return np.zeros((len(depths), 3))
        # A wide stencil finds the way out sideways, even from inside a thin top.
        deep, pushes = depths[row, sphere, None], np.zeros((*depths.shape, 2))
        around = self.gaps(
            times[row], points[row, sphere, None] + STENCIL * (SLOPE_STEP + deep[:, None]), 1.0
        )
        away = around[:, :2] - around[:, 2:]
        pushes[row, sphere] = away / (np.linalg.norm(away, axis=1, keepdims=True) + 1e-3) * deep
        sizes = np.linalg.norm(pushes, axis=-1, keepdims=True)
        mean = (pushes * sizes).sum(axis=1) / (sizes.sum(axis=1) + 1e-12)
        return np.column_stack([mean, depths.max(axis=1)])
