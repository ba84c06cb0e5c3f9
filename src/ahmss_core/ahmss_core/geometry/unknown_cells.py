"""Covers the unknown cells of an occupancy map, and fences in its image, so that nobody walks there."""

import numpy as np
from scipy import ndimage

from ahmss_core.geometry.cell_boxes import (
    EXACT_UP_TO,
    TOUCHING,
    Cells,
    boxes_over,
    exact_boxes,
    without_specks,
)
from ahmss_core.math.arrays import Array

# All in metres.
STEPPED_OVER = 0.1  # a lone patch of unknown cells that is no wider is floor
NARROWEST_WAY = 0.3  # nobody fits into a ray of free cells, or through a gap in a wall, that is narrower
OPEN_BORDER = 0.9  # with so much floor all round, leaving the image would open no new way
FENCE_WIDTH = 0.1


def blocked_cells(unknown: Cells, occupied: Cells, cell: float, specks: float) -> Cells:
    """Return the unknown cells that nobody may walk on: all but the small patches amid free floor."""
    return unknown & without_specks(unknown | occupied, max(specks, STEPPED_OVER) / cell)


def has_open_border(free: Cells, cell: float) -> bool:
    """Tell whether there is free floor all round the image, which is then taken to go on outside it."""
    border = max(int(OPEN_BORDER / cell), 1)
    return all(side.all() for side in (free[:border], free[-border:], free[:, :border], free[:, -border:]))


def boxes_over_unknown(free: Cells, unknown: Cells, cell: float) -> Array:
    """Return rows as `boxes_over` does, for the unknown cells and the image's edge. Raises ValueError."""
    boxes = exact_boxes(unknown, cell)
    if len(boxes) > EXACT_UP_TO:
        boxes = np.concatenate([_frontier(free, unknown, cell), _coarse_inside(free, unknown, cell)])
    return boxes if has_open_border(free, cell) else np.concatenate([boxes, _fence(free, cell)])


def _frontier(free: Cells, unknown: Cells, cell: float) -> Array:
    """Cover the places where a walker could step off the known floor. Elsewhere a wall is in between."""
    side = 2 * (max(round(NARROWEST_WAY / cell) - 1, 0) // 2) + 1  # odd, so that the filters are centred
    roomy = ndimage.maximum_filter(ndimage.minimum_filter(free, side), side)
    beyond = ndimage.binary_propagation(unknown, mask=unknown | (free & ~roomy))
    frontier = beyond & ndimage.maximum_filter(roomy, footprint=TOUCHING)
    return boxes_over(without_specks(frontier, NARROWEST_WAY / cell), cell)


def _coarse_inside(free: Cells, unknown: Cells, cell: float) -> Array:
    """Cover the unknown with blocks that hold no free cell, as small as will keep the boxes few."""
    while len(boxes := exact_boxes(unknown & ~free, cell)) > EXACT_UP_TO:
        free, unknown, cell = _halved(free), _halved(unknown), 2 * cell
    return boxes


def _halved(cells: Cells) -> Cells:
    rows, columns = (side // 2 for side in cells.shape)
    return np.asarray(cells[: 2 * rows, : 2 * columns].reshape(rows, 2, columns, 2).any(axis=(1, 3)))


def _fence(free: Cells, cell: float) -> Array:
    """Return four boxes just outside the image."""
    (depth, width), out = np.array(free.shape[::-1]) * cell, FENCE_WIDTH / 2
    across = [(x, width / 2, FENCE_WIDTH, width + 2 * FENCE_WIDTH, 0.0) for x in (-out, depth + out)]
    along = [(depth / 2, y, depth, FENCE_WIDTH, 0.0) for y in (-out, width + out)]
    return np.array([*across, *along])
