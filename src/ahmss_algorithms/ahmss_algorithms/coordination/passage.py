"""Plans the path through some frames of an object. It takes no account of what moves there."""

import numpy as np

from ahmss_algorithms.navigation.destinations import Destination
from ahmss_algorithms.navigation.floor_map import FloorMap
from ahmss_algorithms.navigation.path import arc_lengths, path_through, resampled
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import smoothed
from ahmss_core.math.planar import direction, turned

LEAD_IN, LEAD_OUT = 0.95, 0.35  # metres of straight path before and after
RUN_OUTS = (1.1, 0.85, 0.6, 0.35)  # metres to a stop: the first that there is room for
IN_LINE = 0.25  # metres to the side, within which someone who is nearer than the lead-in sets off straight
SPACING, ROUNDING = 0.05, 9  # metres; samples either way


def in_order(spots: Array, heading: float, start: Array) -> tuple[Array, float]:
    """Return the spots that lie ahead, and the heading through them. Someone among them goes as they face."""
    ahead = (spots - start[:2]) @ direction(heading)
    among = ahead[0] < 0.0 < ahead[-1]
    if np.cos(start[2] - heading) < 0.0 if among else ahead[-1] <= 0.0:
        return spots[ahead <= 0.0][::-1], heading + np.pi
    return spots[ahead >= 0.0], heading


def moved_aside(spots: Array, heading: float, most: float, fixed: Obstacles, height: float) -> Array:
    """Return the spots shifted sideways by up to `most`, as far as leaves them as much room as they had."""
    shifts = np.linspace(-most, most, 7)[:, None] * direction(heading + np.pi / 2)
    room = fixed.distance(np.insert(spots + shifts[:, None], 2, 0.7 * height, axis=-1), 2.0).min(axis=1)
    return spots + shifts[max(np.flatnonzero(room >= room[3]), key=lambda index: abs(index - 3))]


def way_in(spots: Array, heading: float, start: Array) -> Array:
    """Return where the straight lead-in begins, which is `start` for someone who is near and in line."""
    behind, aside = turned(spots[0] - start[:2], -heading)
    return (
        start[:2]
        if behind < LEAD_IN + 0.3 and abs(aside) < IN_LINE
        else spots[0] - LEAD_IN * direction(heading)
    )


def way_out(spots: Array, heading: float, onward: float = LEAD_OUT) -> Array:
    """Return the spot that is some metres beyond the last one."""
    return spots[-1] + onward * direction(heading)


def run_out(after: FloorMap, spots: Array, heading: float) -> Array:
    """Return the furthest of the RUN_OUTS that there is room to walk to, or else the nearest."""
    stops = [way_out(spots, heading, onward) for onward in RUN_OUTS]
    return next(
        (
            each
            for each in stops
            if after.clearance(np.linspace(stops[-1], each, 8)).min() > 0.8 * after.margin
        ),
        stops[-1],
    )


def passage(
    before: FloorMap, after: FloorMap, start: Array, spots: Array, heading: float, goal: Destination | None
) -> Array:
    """Return the rounded path (n, 2) from `start`, through the spots, to a goal or a run-out.

    `before` and `after` are the floor on either side.
    """
    entrance = way_in(spots, heading, start)
    pieces = [path_through(before, start, [], entrance, heading)[0], spots]
    if goal is None:
        pieces.append(run_out(after, spots, heading)[None])
    else:
        pieces.append(
            path_through(after, np.r_[way_out(spots, heading), heading], [], goal.spot, goal.heading)[0]
        )
    path = resampled(np.vstack(pieces), SPACING)
    along = arc_lengths(path)
    loose = np.minimum(np.minimum(along, along[-1] - along) / (SPACING * ROUNDING), 1.0) ** 4
    return path + (smoothed(path, ROUNDING) - path) * loose[:, None]
