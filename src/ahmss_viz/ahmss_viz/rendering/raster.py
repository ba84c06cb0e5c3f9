"""This module rasterizes triangles with a z-buffer, in numpy.

Edges are found in homogeneous coordinates (Olano and Greer, 1997), so a triangle that reaches behind
the eye needs no clipping.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ahmss_core.math.arrays import Array
from ahmss_export.mesh import Indices
from ahmss_viz.rendering.camera import Size

Floats = NDArray[np.float32]
NOTHING = -1


class ZBuffer(NamedTuple):
    """This holds, for each pixel (row, column), the nearest triangle or NOTHING, and its nearness or 0."""

    triangle: NDArray[np.int32]
    nearness: Floats


def transformed(matrix: NDArray[np.floating], vectors: Floats) -> Floats:
    """Return `matrix @ vectors` for vectors (3, n).

    BLAS would start threads, which cost more than they save.
    """
    return np.einsum("...i,in->...n", matrix.astype(np.float32), vectors)


def rasterize(points: Array, nearness: Array, triangles: Indices, size: Size) -> ZBuffer:
    """Draw the triangles that face the viewer.

    `points` are (column * w, row * w, w) and `nearness` is a positive measure times w. In perspective w is
    the depth, so a `nearness` of ones gives inverse depths; in a parallel view w is 1.
    """
    width, height = size
    ids, top, rows = _rows_covered(points, triangles, size)
    corners = triangles[ids].T
    x, y, w = (axis[corners] for axis in points.T)
    after, before = [1, 2, 0], [2, 0, 1]
    # Edge i is positive on the side of corner i: per_x * column + per_y * row + fixed.
    per_x = y[before] * w[after] - y[after] * w[before]
    per_y = w[before] * x[after] - w[after] * x[before]
    fixed = x[before] * y[after] - x[after] * y[before]
    volume = np.sum(fixed * w, axis=0)
    rows[volume <= 1e-12] = 0
    share = nearness[corners] / np.maximum(volume, 1e-12)
    slope_x, slope_y, base = (np.sum(term * share, axis=0) for term in (per_x, per_y, fixed))

    owner = np.repeat(np.arange(len(ids)), rows)
    row = _runs(top, rows)
    left, right = np.zeros(len(row)), np.full(len(row), float(width))
    for edge in range(3):
        steep = np.where(per_x[edge] == 0.0, 1e-30, per_x[edge])[owner]
        crossing = -(per_y[edge][owner] * (row + 0.5) + fixed[edge][owner]) / steep
        left = np.maximum(left, np.where(steep > 0.0, crossing, 0.0))
        right = np.minimum(right, np.where(steep < 0.0, crossing, width))
    first = np.ceil(np.minimum(left, width) - 0.5).astype(np.intp)
    lengths = np.maximum(np.ceil(np.maximum(right, 0.0) - 0.5).astype(np.intp) - first, 0)

    at_first = slope_x[owner] * (first + 0.5) + slope_y[owner] * (row + 0.5) + base[owner]
    along = _runs(np.zeros_like(lengths), lengths)
    # Positive floats sort as their bits do, so one maximum finds both the nearness and its triangle.
    keys = np.empty(len(along), dtype=[("id", "<i4"), ("nearness", "<f4")])
    keys["id"] = np.repeat((ids[owner] + 1).astype(np.int32), lengths)
    steps = np.repeat(slope_x[owner].astype(np.float32), lengths) * along.astype(np.float32)
    keys["nearness"] = np.repeat(at_first.astype(np.float32), lengths) + steps
    buffer = np.zeros(width * height, dtype="<i8")
    along += np.repeat(row * width + first, lengths)
    np.maximum.at(buffer, along, keys.view("<i8"))
    nearest = buffer.view(keys.dtype).reshape(height, width)
    return ZBuffer(nearest["id"] - 1, nearest["nearness"])


def _rows_covered(points: Array, triangles: Indices, size: Size) -> tuple[Indices, Indices, Indices]:
    """Return the triangles that may show, the first row of each, and how many rows it has."""
    ahead = points[:, 2] > 1e-6
    column, row = points[:, :2].T / np.where(ahead, points[:, 2], 1.0)
    corners = np.ascontiguousarray(triangles.T)
    x, y, in_front = column[corners], row[corners], ahead[corners]
    whole = in_front.all(axis=0)
    top = np.ceil(np.where(whole, y.min(axis=0), 0.0).clip(0, size[1]) - 0.5).astype(np.intp)
    end = np.ceil(np.where(whole, y.max(axis=0), size[1]).clip(0, size[1]) - 0.5).astype(np.intp)
    facing = (x[1] - x[0]) * (y[2] - y[0]) < (x[2] - x[0]) * (y[1] - y[0])
    across = (x.max(axis=0) > 0) & (x.min(axis=0) < size[0])
    ids = np.flatnonzero(np.where(whole, facing & across & (end > top), in_front.any(axis=0)))
    return ids, top[ids], (end - top)[ids]


def _runs(starts: Indices, lengths: Indices) -> Indices:
    """Count up from each start, one run after another."""
    return np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
