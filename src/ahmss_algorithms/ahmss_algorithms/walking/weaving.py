"""Threads a move between others who are on the move: by going wide, by slowing, or by waiting.

It is a shortest path through time, over how far the move has got, how far to the side, and how fast.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.ndimage import minimum_filter1d

from ahmss_algorithms.walking.floor_map import FloorMap
from ahmss_algorithms.walking.path import arc_lengths
from ahmss_algorithms.walking.timing import Move
from ahmss_core.arrays import Array
from ahmss_core.curves import TABLE_RATE, interpolated, smoothed, smoothstep
from ahmss_core.traffic import Mover

TICK, CELL = 0.4, 0.1  # seconds of the scene, and of the move
RATES = np.array([0, 2, 3, 4])  # cells in a tick
LANE, LANES = 0.13, 11  # metres; either side
SWERVES = {0: 0.0, 1: 0.2, -1: 0.2, 2: 0.4, -2: 0.4}  # lanes in a tick, and the metres ahead that they take
LEAST_GAP, EASY_GAP = 0.09, 0.4
# Each costs as much as a tick's delay.
SWERVE, WIDE, RATE_CHANGE, CROWDING = 3.0, 2.5, 2.6, 0.7
ROOM, LOOK_AHEAD = 0.05, 3  # metres beyond the margin, for so many cells either way
KEEP_RIGHT = 0.002
LONGEST_DELAY = 120.0
SMOOTHING = 0.5  # seconds either way


class Woven(NamedTuple):
    move: Move
    clock: Array
    """How far the plain move has got at each of its times."""

    def when(self, plain: float) -> float:
        return float(self.move.times[min(int(np.searchsorted(self.clock, plain)), len(self.clock) - 1)])


def weave(
    move: Move,
    zero: float,
    radius: float,
    floor: FloorMap | None,
    traffic: Sequence[Mover],
    pinned: Sequence[float],
) -> Woven | None:
    """`zero` is the scene time of the move's start. At its `pinned` times it must be as it was.

    With no `floor` to go by, it keeps to its path.
    """
    cells = np.arange(0.0, move.times[-1] + CELL, CELL)
    middle, lanes = move.at(cells)[:, :2], np.arange(-LANES, LANES + 1) * LANE
    spots = middle[:, None] + lanes[:, None] * _leftward(middle)[:, None]
    fixed = np.tile(np.where(lanes == 0.0, 0.0, np.inf), (len(cells), 1))
    if floor:
        room = floor.clearance(spots)
        roomy = room >= np.minimum(room[:, LANES, None], floor.margin + ROOM)
        fixed[minimum_filter1d(roomy, 2 * LOOK_AHEAD + 1, axis=0)] = 0.0
    fixed += (lanes / WIDE) ** 2 + KEEP_RIGHT * lanes
    held = np.abs(cells[:, None] - np.array(pinned)).min(axis=1, initial=np.inf) < 0.7
    fixed[held] += np.where(lanes == 0.0, 0.0, np.inf)
    crowd = _Crowd(spots, radius, traffic, zero)
    latest = min(max((each.end for each in traffic), default=zero) - zero, LONGEST_DELAY) + 2.0 * cells[-1]
    picks = _cheapest(fixed, held, arc_lengths(middle), crowd, int(latest / TICK) + 8)
    if picks is None:
        return None

    ticks = np.arange(len(picks)) * TICK
    times = np.arange(0.0, ticks[-1] + SMOOTHING, 1 / TABLE_RATE)
    clock, aside = interpolated(times, ticks, np.column_stack([cells[picks[:, 0]], lanes[picks[:, 1]]])).T
    clock = times + smoothed(clock - np.minimum(times, ticks[-1]), SMOOTHING * TABLE_RATE)
    clock = np.maximum.accumulate(clock.clip(0.0, cells[-1]))
    places, aside = move.at(clock), smoothed(aside, 1.2 * SMOOTHING * TABLE_RATE)
    aside *= smoothstep(np.minimum(clock - clock[0], clock[-1] - clock) / move.first)
    onward = np.gradient(arc_lengths(places), times)
    places[:, :2] += aside[:, None] * interpolated(clock, cells, _leftward(middle))
    places[:, 2] += smoothed(np.arctan2(np.gradient(aside, times), np.maximum(onward, 0.6)), 0.2 * TABLE_RATE)
    woven = Woven(Move(times, places, 0.0, 0.0), clock)
    return Woven(Move(times, places, woven.when(move.first), woven.when(move.last)), clock)


def _leftward(spots: Array) -> Array:
    along = arc_lengths(spots)
    ahead, behind = (interpolated(along + reach, along, spots) for reach in (0.7, -0.7))
    x, y = (ahead - behind).T
    return np.column_stack([-y, x]) / (np.hypot(x, y)[:, None] + 1e-9)


class _Crowd:
    def __init__(self, spots: Array, radius: float, traffic: Sequence[Mover], zero: float) -> None:
        self._spots, self._radius, self._traffic, self._zero = spots, radius, traffic, zero
        self._low, self._high = spots.min(axis=(0, 1)), spots.max(axis=(0, 1))
        ends = spots[[0, -1], LANES]
        # One may stay as near to someone as one starts, or must end.
        self._allowed = [
            min(
                LEAST_GAP,
                max(
                    float(np.linalg.norm(ends - each.at(np.array([zero, each.end])), axis=1).min())
                    - radius
                    - each.radius,
                    0.0,
                )
                - 0.01,
            )
            for each in traffic
        ]
        self.settled = int((max(max(each.end, each.gone_by or 0.0, zero) for each in traffic) - zero) / TICK)
        self.vacant = 0
        """The first tick from which nobody else has need of the move's end."""
        for each in traffic:
            near = np.linalg.norm(each.spots - ends[1], axis=1) < radius + each.radius + LEAST_GAP
            if each.person and near.any() and not near[-1]:
                self.vacant = max(self.vacant, int((each.times[near][-1] - zero) / TICK) + 2)

    def costs(self, tick: int) -> Array:
        """(cell, lane)."""
        time, costs = self._zero + tick * TICK, np.zeros(self._spots.shape[:2])
        for other, allowed in zip(self._traffic, self._allowed, strict=True):
            covered, reach = other.strides(np.array([time]))[0], self._radius + other.radius
            if np.maximum(self._low - covered[1], covered[1] - self._high).max() > reach + 2 * EASY_GAP:
                continue
            apart = self._spots[:, :, None] - covered
            gap = np.sqrt((apart**2).sum(axis=-1).min(axis=-1)) - reach
            unease = (np.clip(1.0 - gap / EASY_GAP, 0.0, 1.0) / CROWDING) ** 2
            gone = other.gone_by is not None and time > other.gone_by
            costs += 0.1 * unease if gone else np.where(gap < allowed, np.inf, unease)
        return costs


def _cheapest(fixed: Array, held: Array, along: Array, crowd: _Crowd, ticks: int) -> Array | None:
    """(tick, 2): the cell and the lane."""
    count = len(fixed)
    changes = ((RATES[:, None] - RATES) / RATE_CHANGE) ** 2
    total = np.full((len(RATES), *fixed.shape), np.inf)
    total[-1, 0, LANES] = 0.0
    history, best, arrival = [], np.inf, (0, 0)
    furthest: list[int] = []
    for tick in range(1, ticks):
        options = total[None] + changes[:, :, None, None]
        before, carried = options.argmin(axis=1), options.min(axis=1)
        still = crowd.costs(tick)
        padded = np.pad(still, ((2, 2), (0, 0)), mode="edge")
        striding = np.maximum(np.maximum(padded[:-4], padded[4:]), still)
        total, swerved = np.full_like(total, np.inf), np.zeros(total.shape, dtype=np.int8)
        for index, rate in enumerate(RATES):
            origins = np.maximum(np.arange(count) - rate, 0)
            for lanes, needed in SWERVES.items() if rate else [(0, 0.0)]:
                moved = np.roll(carried[index, origins], lanes, axis=1) + (lanes / SWERVE) ** 2
                moved[along - along[origins] < needed] = np.inf
                moved[:, : max(lanes, 0)] = moved[:, moved.shape[1] + min(lanes, 0) :] = np.inf
                swerved[index][moved < total[index]] = lanes
                np.minimum(total[index], moved, out=total[index])
            total[index] += (striding if rate else still) + fixed + 1.0
        total[:-1, held] = np.inf
        history.append((before.astype(np.int8), swerved))
        if tick >= crowd.vacant and (ending := total[:, -1, LANES]).min() < best:
            best, arrival = ending.min(), (tick, int(ending.argmin()))
        furthest.append(np.isfinite(total).any(axis=(0, 2)).sum())
        walled_in = tick > crowd.settled + LANES and furthest[-1] == furthest[-LANES] < count
        if walled_in or not total.min() + 1.0 < best:
            break
    if not np.isfinite(best):
        return None
    (tick, rate), picks = arrival, [(count - 1, LANES)]
    for before, swerved in reversed(history[:tick]):
        cell, lane = picks[-1]
        picks.append((max(cell - RATES[rate], 0), lane - int(swerved[rate, cell, lane])))
        rate = before[(rate, *picks[-1])]
    return np.array(picks[::-1])
