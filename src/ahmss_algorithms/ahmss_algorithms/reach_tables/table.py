"""A table maps the palm's pose to the arm's angles, and can be read in several ways."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Annotated, Literal

import numpy as np
from pydantic import BeforeValidator

from ahmss_algorithms.reach_tables import cache, pruning, sweep
from ahmss_algorithms.reach_tables.arm import TRUNK, Arm
from ahmss_algorithms.reach_tables.grid import INCH, Indices, Lattice, Orientations
from ahmss_core.file_model import FileModel, within
from ahmss_core.math.arrays import Array

FINE_INCHES = 3.0  # finer grids have 500 orientations at each point, and others 256
DOUBT = 0.01  # the weight of the answer by position alone, which is all there is among empty cells
BLENDED_TURNS = 6
CHUNK = 512  # queries that are blended at once, to stay in the processor's cache
KEPT = 4  # tables in memory
COLLAR_REACH = 0.09  # metres that the collar adds to the arm's length
Inches = Annotated[float, within(1.5, 8, "inches")]


class TableSpec(FileModel):
    """These settings shape a table, together with the body's proportions."""

    joints: Annotated[Literal[7, 9], BeforeValidator(lambda n: {"7": 7, "9": 9}.get(str(n), n))] = 9
    """Nine joints include the collar's two."""
    prune: Literal["neutral", "strength"] = "neutral"
    """Of the postures that reach a cell, the most `neutral` one is kept, or that with most `strength`."""
    inches: Inches = 2.0
    """This is the spacing of the grid, on a person of 1.72 m."""


class ArmTable:
    """An arm table holds one set of angles for each cell that the palm reaches.

    Poses and angles are those of `Arm`. `examples` are angles (frame, 9) that people were seen to use.
    """

    def __init__(self, arm: Arm, spec: TableSpec, examples: Array | None = None) -> None:
        self.arm, self._spec, self._examples = arm, spec, examples
        radius = float(np.linalg.norm(arm.offsets[2:], axis=1).sum()) + COLLAR_REACH
        shoulder = tuple(np.sum(arm.offsets[:2], axis=0).tolist())
        self.lattice = Lattice(shoulder, radius, spec.inches * INCH)
        self.turns = Orientations(5 if spec.inches < FINE_INCHES else 4)
        constants: Sequence[object] = (
            *(pruning.NEUTRAL, pruning.LEEWAY, pruning.TORQUE_CURVES, pruning.WEAKNESS_COST),
            *(pruning.PRIOR_FRAMES, sweep.POSTURES, sweep.ARMS, sweep.HANDS, sweep.SEED, TRUNK),
        )
        self.key = cache.digest(arm, spec.model_dump(), self.lattice, self.turns, examples, *constants)
        stored = cache.cached(self.key, self._build)
        self.stored_bytes = sum(each.nbytes for each in stored.values())
        self.cells, self.entries = stored["cells"], stored["angles"].astype(np.float32)
        np.clip(self.entries, arm.lower, arm.upper, out=self.entries)
        # Row 0 stands for every empty cell.
        self._rows = np.zeros((self.lattice.side**3, len(self.turns.centres)), dtype=np.int32)
        self._rows.ravel()[self.cells] = np.arange(1, len(self.cells) + 1)
        self._angles = np.vstack([np.zeros((1, 9), dtype=np.float32), self.entries])
        self.entries = self._angles[1:]

    def nearest(self, palms: Array) -> Array:
        """Return the entry of each pose's cell, or NaN where the sweep never came."""
        rows = self._rows.take(self._cells_of(palms))
        angles = self._angles.take(rows, axis=0)
        angles[rows == 0] = np.nan
        return angles

    def interpolated(self, palms: Array, turns: int = BLENDED_TURNS) -> Array:
        """Return a blend of the entries around each pose. It is defined everywhere, and never jumps."""
        blends = [np.zeros((0, 9))]
        for start in range(0, len(palms), CHUNK):
            some = palms[start : start + CHUNK]
            rows, weights = self._around(some, turns)
            total = (weights[:, None].astype(np.float32) @ self._angles.take(rows, axis=0))[:, 0]
            total = total + DOUBT * self.by_position(some[:, :3])
            blends.append(total / (weights.sum(axis=1, keepdims=True) + DOUBT))
        return np.concatenate(blends)

    def by_position(self, positions: Array) -> Array:
        """Return easy angles that put the palm at or near each position, however it is turned."""
        points, weights = self.lattice.around(positions)
        return (weights[:, None] @ self._easiest[points])[:, 0]

    def neighbours(self, palms: Array, count: int) -> Array:
        """Return entries (count, n, 9) around each pose, the nearest first."""
        rows, weights = self._around(palms, BLENDED_TURNS)
        order = np.argsort(-weights, axis=1, kind="stable")[:, :count]
        return self._angles[np.take_along_axis(rows, order, axis=1).T].astype(float)

    def at_position(self, positions: Array, count: int) -> Array:
        """Return varied entries (count, n, 9) from each position's grid point, or the next that has any."""
        first = self.lattice.nearest(*positions.T) * len(self.turns.centres)
        start, stop = np.searchsorted(self.cells, [first, first + len(self.turns.centres)])
        rows = start + (np.arange(count)[:, None] + 0.5) / count * (stop - start)
        return self.entries.take(rows.astype(int), axis=0, mode="clip").astype(float)

    @cached_property
    def reached(self) -> Array:
        """Return the grid points that the palm reaches."""
        return self.lattice.points[self._rows.any(axis=1)]

    @cached_property
    def _easiest(self) -> Array:
        """Return, for each grid point, the mean of its entries, weighted toward those of least cost."""
        points, count = self.cells // len(self.turns.centres), len(self._rows)
        cost, least = pruning.AT_EASE.cost(self.entries), np.full(count, np.inf)
        np.minimum.at(least, points, cost)
        weights = np.exp(least[points] - cost)
        totals = np.bincount(points, weights, count)
        sums = np.column_stack([np.bincount(points, weights * each, count) for each in self.entries.T])
        nearest = self.lattice.nearest_among(totals != 0)
        return sums[nearest] / totals[nearest, None]

    def _cells_of(self, palms: Array) -> Indices:
        parts = np.ascontiguousarray(palms.T)
        return self.lattice.nearest(*parts[:3]) * len(self.turns.centres) + self.turns.nearest(parts[3:])

    def _around(self, palms: Array, count: int) -> tuple[Array, Array]:
        """Return the rows of the cells around each pose, and their weights. An empty cell has no weight."""
        points, near = self.lattice.around(palms[:, :3])
        turns, alike = self.turns.around(palms[:, 3:], count)
        cells = points[:, :, None] * len(self.turns.centres) + turns[:, None]
        rows = self._rows.take(cells.reshape(len(palms), -1))
        return rows, (near[:, :, None] * alike[:, None]).reshape(rows.shape) * (rows > 0)

    def _build(self) -> cache.Arrays:
        grids = self.arm, self.lattice, self.turns
        if self._examples is None:
            by_strength = self._spec.prune == "strength"
            cost = pruning.weakness_of_pairs if by_strength else pruning.AT_EASE.of_pairs
            cells, angles = sweep.sweep(*grids, cost)
        else:
            # A cell that the examples visit gets their mean. The rest get what is most like them.
            seen = np.clip(self._examples, self.arm.lower, self.arm.upper)
            swept, guesses = sweep.sweep(*grids, pruning.AnglePrior.of(seen).of_pairs)
            visited, which, visits = np.unique(
                self._cells_of(self.arm.palms(seen)), return_inverse=True, return_counts=True
            )
            means = np.column_stack([np.bincount(which, each) / visits for each in seen.T])
            cells, first = np.unique(np.r_[visited, swept], return_index=True)
            angles = np.vstack([means, guesses])[first]
        return {"cells": cells.astype(np.int32), "angles": angles.astype(np.float16)}


@lru_cache(maxsize=KEPT)
def table_for(arm: Arm, spec: TableSpec, examples: bytes = b"") -> ArmTable:
    """Return a table that callers share. `examples` is given as an array's bytes, to be hashable."""
    return ArmTable(arm, spec, np.frombuffer(examples).reshape(-1, 9) if examples else None)
