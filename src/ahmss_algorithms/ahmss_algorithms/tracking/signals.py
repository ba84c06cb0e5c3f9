"""Filters trackers as they come, with gaps and glitches, into poses that a body can follow."""

import numpy as np
from numpy.typing import NDArray

from ahmss_algorithms.reach_tables.refining import misses
from ahmss_core.body.trackers import SILENCE, TRACKERS, TrackerRecording
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import TABLE_RATE, minimum_jerk
from ahmss_core.math.planar import composed, inverted

BACK, HEAD, PALMS = 0, 1, slice(2, 4)
# By tracker, for moving and for turning, in metres or radians and seconds.
FASTEST = np.array([(2.0, 5.0), (3.0, 7.0), (4.0, 14.0), (4.0, 14.0)])[..., None]
HARDEST = np.array([(7.0, 14.0), (12.0, 50.0), (18.0, 120.0), (18.0, 120.0)])[..., None]
CATCH_UP = 18.0  # of the gap, each second
PATIENCE = 0.5  # seconds for which a lost hand or head stays as it was, before it relaxes
FORGOTTEN = 0.01  # the trust below which a pose is taken up afresh
TRUST_SECONDS = np.array([0.26, 0.19])  # of each of three lags, on the way out and in
PACE_BLEND = 0.6  # the share of an aim's newest speed that each frame takes up


def sampled(tracks: TrackerRecording, times: Array) -> Array:
    """Return the trackers' poses (time, tracker, 7), with NaN where one is lost."""
    poses = np.full((len(times), len(TRACKERS), 7), np.nan)
    for index, name in enumerate(TRACKERS):
        if (rows := tracks.get(name)) is not None:
            after = np.searchsorted(rows[:, 0], times).clip(0, len(rows) - 1)
            early, late = rows[np.maximum(after - 1, 0)], rows[after]
            gap = np.maximum(late[:, 0] - early[:, 0], 1e-9)
            there = (gap <= SILENCE + 1e-6) & (early[:, 0] <= times) & (times <= late[:, 0])
            poses[there, index] = between(early[:, 1:], late[:, 1:], (times - early[:, 0]) / gap)[there]
    return poses


def between(first: Array, second: Array, share: Array) -> Array:
    """Return poses (..., 7) that are a share of the way from some to others, in position and rotation."""
    return _moved(first, misses(first, second) * share[..., None])


def _moved(poses: Array, by: Array) -> Array:
    """Return poses moved by rows of a shift and a rotation vector (..., 6)."""
    turned = rotations.multiply(rotations.from_rotation_vector(by[..., 3:]), poses[..., 3:])
    return np.concatenate([poses[..., :3] + by[..., :3], turned], axis=-1)


def chased(speeds: Array, pace: Array, gap: Array, fastest: Array, hardest: Array) -> Array:
    """Return the next frame's speeds: the aim's pace, closing the gap no faster than can be braked for."""
    closing = np.minimum(CATCH_UP, np.sqrt(hardest / (_size(gap) + 1e-9)))
    return speeds + _capped(_capped(pace + closing * gap, fastest) - speeds, hardest / TABLE_RATE)


def _capped(vectors: Array, longest: Array) -> Array:
    return vectors * longest / np.maximum(_size(vectors), longest)


def _size(vectors: Array) -> Array:
    return np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))


class Signals:
    """Holds the filtered poses (tracker, 7) of the joints that wear trackers, and advances them by frames."""

    def __init__(self, poses: Array) -> None:
        count = len(poses)
        self.poses = self._aims = poses
        self.speeds, self._aim_speeds = np.zeros((2, count, 2, 3))
        self._trust = np.zeros((3, count))
        self._missing_for = np.full(count, np.inf)
        self._offsets, self._fading, self._fade_seconds = np.zeros((count, 6)), np.ones(count), np.ones(count)

    @property
    def trust(self) -> Array:
        """Each tracker's trust goes from 0 when it has long been lost to 1 when it is there."""
        return self._trust[-1]

    def shift(self, by: Array) -> None:
        """Move all the poses over the floor by an x and y."""
        self.poses, self._aims = (each + np.r_[by, np.zeros(5)] for each in (self.poses, self._aims))

    def lose_back(self) -> None:
        """Treat the back's tracker as lost, so that its next pose is eased toward."""
        self._missing_for[BACK] = np.inf

    def advance(self, seen: Array) -> None:
        """Chase the poses that are seen (tracker, 7) for one frame. A lost one is NaN."""
        there = ~np.isnan(seen[:, 0])
        aims = self._aimed(seen, there)
        self._missing_for = np.where(there, 0.0, self._missing_for + 1 / TABLE_RATE)
        wanted = self._missing_for < PATIENCE
        rate, level = 1 / (TABLE_RATE * TRUST_SECONDS[wanted.astype(int)]), wanted.astype(float)
        for lag in self._trust:
            lag += rate * (level - lag)
            level = lag

        pace = _capped(misses(self._aims, aims).reshape(-1, 2, 3) * TABLE_RATE, FASTEST)
        self._aim_speeds += PACE_BLEND * (pace - self._aim_speeds)
        gap = misses(self.poses, aims).reshape(-1, 2, 3) - self._aim_speeds / TABLE_RATE
        self.speeds = chased(self.speeds, self._aim_speeds, gap, FASTEST, HARDEST)
        self.poses, self._aims = _moved(self.poses, self.speeds.reshape(-1, 6) / TABLE_RATE), aims

    def _aimed(self, seen: Array, there: NDArray[np.bool_]) -> Array:
        """Return the poses to chase. A tracker that comes back starts where it was lost, and that fades."""
        if (back := there & (self._missing_for > 0)).any():
            unseen = back & (self.trust < FORGOTTEN) & (np.arange(len(seen)) != BACK)
            self.poses, self._aims = (
                np.where(unseen[:, None], seen, each) for each in (self.poses, self._aims)
            )
            self._offsets[back], self._fading[back] = misses(seen[back], self._aims[back]), 0.0
            far, turned = _size(self._offsets[back].reshape(-1, 2, 3))[..., 0].T
            self._fade_seconds[back] = 0.4 + np.minimum(2.0 * far, 10.0) + 0.4 * turned
        self._fading += 1 / (TABLE_RATE * self._fade_seconds)
        aims = _moved(seen, self._offsets * (1.0 - minimum_jerk(self._fading))[:, None])
        if not there[BACK]:
            aims[BACK] = self._aims[BACK]
        if not there.all():  # what is lost goes along with the back
            aims[~there] = composed(composed(aims[BACK], inverted(self._aims[BACK])), self._aims[~there])
            aims[:, 3:] = rotations.unit(aims[:, 3:])
        return aims
