"""A table's cells are a grid of positions, with a grid of orientations at each."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import ceil

import numpy as np
from numpy.typing import NDArray

from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array

Indices = NDArray[np.intp]
INCH = 0.0254
_AROUND = np.array(list(product((-1, 0, 1), repeat=3)))


@dataclass(frozen=True)
class Lattice:
    """A lattice is a cube of evenly spaced points, in metres.

    Those on its faces lie beyond the radius, and stand for all that is further off.
    """

    centre: tuple[float, ...]
    radius: float
    spacing: float

    @cached_property
    def side(self) -> int:
        return 2 * (ceil(self.radius / self.spacing) + 1) + 1

    @cached_property
    def points(self) -> Array:
        steps = np.indices((self.side,) * 3).reshape(3, -1).T
        return self.centre + (steps - self.side // 2) * self.spacing

    def nearest(self, x: Array, y: Array, z: Array) -> Indices:
        """Return the index of the point nearest to each position."""
        first, second, third = (
            np.clip((along - middle) / self.spacing + self.side / 2, 0, self.side - 1).astype(np.intp)
            for along, middle in zip((x, y, z), self.centre, strict=True)
        )
        return (first * self.side + second) * self.side + third

    def nearest_among(self, marked: NDArray[np.bool_]) -> Indices:
        """Return, for every point, the index of the nearest marked one, by a distance transform."""
        from scipy.ndimage import distance_transform_edt

        shape = (self.side,) * 3
        steps = distance_transform_edt(~marked.reshape(shape), return_distances=False, return_indices=True)
        return np.ravel_multi_index(tuple(steps), shape).ravel()

    def around(self, positions: Array) -> tuple[Indices, Array]:
        """Return the points (n, 27) around each position, and their weights in a quadratic B-spline."""
        steps = np.clip((positions - self.centre) / self.spacing + self.side // 2, 1, self.side - 2)
        off, strides = steps - steps.round(), np.array([self.side**2, self.side, 1])
        shares = np.stack([(0.5 - off) ** 2 / 2, 0.75 - off**2, (0.5 + off) ** 2 / 2], axis=-1)
        weights = np.einsum("ni,nj,nk->nijk", *shares.swapaxes(0, 1)).reshape(-1, len(_AROUND))
        return (steps.round().astype(np.intp) @ strides)[:, None] + _AROUND @ strides, weights


@dataclass(frozen=True)
class Orientations:
    """This grid divides rotations by their quaternion's largest part, and by the others' ratios to it."""

    divisions: int

    @cached_property
    def centres(self) -> Array:
        marks = (2 * np.arange(self.divisions) + 1) / self.divisions - 1
        rows = np.array([(1.0, *ratios) for ratios in product(marks, repeat=3)])
        return rotations.unit(np.concatenate([np.roll(rows, largest, axis=1) for largest in range(4)]))

    def nearest(self, parts: Array) -> Indices:
        """Return the cell of each quaternion. `parts` has the shape (4, n)."""
        count, n = parts.shape[1], self.divisions
        cell = np.abs(parts).argmax(axis=0)
        flat, at = np.concatenate([parts, parts[:3]]).ravel(), cell * count + np.arange(count)
        gain = 0.49999 * n / flat.take(at)
        for part in (1, 2, 3):
            cell = cell * n + (flat.take(at + part * count) * gain + n / 2).astype(np.intp)
        return cell

    def around(self, turns: Array, count: int) -> tuple[Indices, Array]:
        """Return the `count` nearest cells and their weights.

        A cell has no weight as it joins or leaves them.
        """
        apart = -np.abs(turns @ self.centres.T)
        cells = np.argpartition(apart, count, axis=1)[:, : count + 1]
        apart = np.take_along_axis(apart, cells, axis=1)
        weights = apart[:, -1:] - apart[:, :-1] + 1e-9
        return cells[:, :-1], weights / weights.sum(axis=1, keepdims=True)
