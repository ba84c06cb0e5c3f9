"""This module draws training examples from tracks."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ahmss_core.math.arrays import Array
from ahmss_prediction.features import features_of
from ahmss_prediction.masses import Masses
from ahmss_prediction.state import ROUNDING, State, state_at, usable_frames
from ahmss_prediction.track import Track

SHORTEST_HORIZON = 0.1
AT_ONCE = 2000  # frames, to bound the memory
SIZES, PACES = (0.88, 1.12), (0.85, 1.15)
# How a variant may be seen: as it is, or as by a slower and noisier tracker.
ROUGH_SHARE, ROUGH_RATES, MOST_NOISE = 0.3, (8.0, 60.0), 0.01

Progress = Callable[[str, float], None]
"""A progress callback takes a stage's name, and the share of it that is done."""


class TrainingSet(NamedTuple):
    """A training set pairs each example's features with how the centres moved afterward."""

    features: Array
    horizons: Array
    """The horizons (example, horizon) are in seconds."""
    moves: Array
    """The moves (example, horizon, group, 3) are in the heading frame, and NaN past the track's end."""


class Sighting(NamedTuple):
    """A sighting pairs a track as a tracker saw it with the true one."""

    seen: Track
    true: Track


def draw(
    sightings: Sequence[Sighting],
    count: int,
    horizons: Callable[[Array], Array],
    masses: Masses,
    features: str,
    chance: np.random.Generator,
) -> TrainingSet:
    """Return up to about `count` examples, drawn evenly over time.

    `horizons` chooses each example's horizons from the seconds that are left after it.
    """
    usable = [usable_frames(each.seen, SHORTEST_HORIZON) for each in sightings]
    # A short clip is often the only one of its kind, so it counts for more than its length.
    weights = np.array(
        [each.seen.seconds**0.7 * bool(len(n)) for each, n in zip(sightings, usable, strict=True)]
    )
    drawn = []
    for (seen, true), frames, share in zip(sightings, usable, weights / weights.sum(), strict=True):
        chosen = chance.permutation(frames)[: int(count * share + chance.random())]
        for some, state in in_batches(seen, chosen, masses):
            now, centres = seen.times[some, None], masses.centres(state.points)
            ahead = horizons(true.times[-1] - now)
            later = masses.centres(true.at(now + ahead))
            moves = state.from_world(later.reshape(len(some), -1, 3)).reshape(later.shape) - centres[:, None]
            moves[now + ahead > true.times[-1] + ROUNDING] = np.nan
            drawn.append((features_of(state, masses, features), ahead, moves))
    return TrainingSet(*(np.concatenate(column, dtype=np.float32) for column in zip(*drawn, strict=True)))


def in_batches(track: Track, frames: Array, masses: Masses) -> Iterator[tuple[Array, State]]:
    for start in range(0, len(frames), AT_ONCE):
        some = frames[start : start + AT_ONCE]
        yield some, state_at(track, some, masses)


def both_ways(tracks: Sequence[Track]) -> list[Sighting]:
    """Return each track and its mirror image, as sightings without noise."""
    return [Sighting(each, each) for track in tracks for each in (track, track.mirrored())]


def varied(track: Track, chance: np.random.Generator) -> Sighting:
    """Return the same motion at another size and pace, and sometimes as a slow, noisy tracker sees it."""
    true = Track(track.times / chance.uniform(*PACES), track.points * chance.uniform(*SIZES))
    if chance.random() > ROUGH_SHARE:
        return Sighting(true, true)
    rate = np.exp(chance.uniform(*np.log(ROUGH_RATES)))
    times = np.arange(true.times[0], true.times[-1] + ROUNDING, 1 / rate)
    points = true.at(times)
    return Sighting(
        Track(times, points + chance.normal(0, MOST_NOISE * chance.random() ** 2, points.shape)), true
    )
