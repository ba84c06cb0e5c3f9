"""This module chooses the waypoints and the keys that Gazebo needs to give a motion back.

Times are whole milliseconds, to which Gazebo cuts them.
"""

from typing import NamedTuple

import numpy as np

from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_export.mesh import Indices, normalized

WAYPOINT_STEP = 500  # in milliseconds. The time that Gazebo takes to load waypoints grows as their square
TOLERANCE = 0.001  # in metres: how far the skin may stray because one bone's keys are left out
WAYPOINT_DIGITS, KEY_DIGITS = 3, 4


class Waypoints(NamedTuple):
    """Waypoints carry an actor's origin about, and never turn it."""

    times: Indices
    positions: Array

    def at(self, times: Indices) -> Array:
        """Return the origin's positions, on a Catmull-Rom spline that takes all its spans as equally long."""
        points = self.positions
        tangents = np.gradient(points, axis=0)
        places = np.interp(times, self.times, np.arange(len(points)))
        spans = places.astype(int).clip(max=len(points) - 2)
        t = (places - spans)[:, None]
        eased = points[spans] + t**2 * (3 - 2 * t) * (points[spans + 1] - points[spans])
        return eased + t * (1 - t) * ((1 - t) * tangents[spans] - t * tangents[spans + 1])


class Keys(NamedTuple):
    """Keys give a bone's poses (key, 4, 4) in its parent."""

    times: Indices
    matrices: Array


def waypoints_along(times: Indices, positions: Array) -> Waypoints:
    """Return a few waypoints on a path of at least 3 ms."""
    end = int(times[-1])
    between = np.arange(WAYPOINT_STEP, end - WAYPOINT_STEP // 2, WAYPOINT_STEP)
    # A path that ends where it began is taken for a loop. With each end given twice that changes nothing.
    sampled = np.r_[0, 0, between, end, end]
    points = np.column_stack([np.interp(sampled, times, axis) for axis in positions.T]).round(WAYPOINT_DIGITS)
    # A span is shaped by two waypoints to either side, so those that are further into a rest can go.
    moves = np.pad(np.diff(points, axis=0).any(axis=1), 2, constant_values=True)
    kept = np.convolve(moves, np.ones(4), "valid") > 0
    return Waypoints(np.r_[0, 1, between, end - 1, end][kept], points[kept])


def keys_of(times: Indices, positions: Array, turns: Array, reach: float) -> Keys:
    """Return the keys of a bone whose skin reaches so many metres from it, by Douglas-Peucker thinning."""
    matrices = rotations.to_transform(positions, turns).round(KEY_DIGITS)
    track = np.column_stack([matrices[:, :3, 3], _signed_as_gazebo_does(turns, matrices)])
    kept = np.zeros(len(times), dtype=bool)
    kept[[0, -1]] = True
    while True:
        blend = np.column_stack([np.interp(times, times[kept], each[kept]) for each in track.T])
        angles = 2 * rotations.length(normalized(blend[:, 3:]) - track[:, 3:])
        errors = np.where(kept, 0.0, rotations.length(blend[:, :3] - track[:, :3]) + reach * angles)
        spans = np.cumsum(kept) - 1
        worst = np.maximum.reduceat(errors, np.flatnonzero(kept))
        missing = (errors > TOLERANCE) & (errors == worst[spans])
        if not missing.any():
            return Keys(times[kept], matrices[kept])
        # Of frames that are equally far out, as in a rest, one is enough.
        kept[np.flatnonzero(missing)[np.unique(spans[missing], return_index=True)[1]]] = True


def _signed_as_gazebo_does(turns: Array, matrices: Array) -> Array:
    """Return the quaternions that Gazebo makes of these matrices.

    Its renderer may blend two keys the long way round if their signs differ. Blending them so here keeps the
    frames on both sides of a change of sign.
    """
    diagonals = np.diagonal(matrices, axis1=1, axis2=2)[:, :3]
    positive = np.where(diagonals.sum(axis=1) > 0.0, 0, 1 + diagonals.argmax(axis=1))
    return turns * np.sign(np.take_along_axis(turns, positive[:, None], axis=1))
