"""This module resamples a library motion to our rate and size, without glitches and within joint ranges."""

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.ndimage import median_filter

from ahmss_core.body.model import Body
from ahmss_core.body.motion import Motion
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import TABLE_RATE, time_grid
from ahmss_core.skeleton import GROUPS, POSTURE_SIZE, SIDES, SLOT, SPINE
from ahmss_motions.contacts import eased
from ahmss_motions.fitting import scaled

GLITCH_SECONDS = 0.03
JITTER_SECONDS = 0.025
# What one of these joints cannot do, the others of its chain take on.
CHAINS = (SPINE, ("neck", "head"))
IS_LEG = np.isin(np.arange(POSTURE_SIZE), np.r_[tuple(SLOT[joint] for joint in GROUPS["legs"])])
MOST_TWIST = 1.5 * np.pi  # radians; a twist that unwraps to more is left as it was


def sampled(motion: Motion, body: Body, speed: float = 1.0) -> Array:
    """Return a motion's postures at TABLE_RATE: scaled to the body, median-filtered, clamped and smoothed."""
    postures = scaled(motion, body)
    for side in SIDES:  # a twist that goes past half a turn must stay at the same end of its range
        for column in (SLOT[f"{side}_{joint}"].stop - 1 for joint in ("shoulder", "elbow")):
            twist = np.unwrap(postures[:, column])
            twist -= 2 * np.pi * np.round(np.median(twist) / (2 * np.pi))
            postures[:, column] = twist if np.abs(twist).max() < MOST_TWIST else postures[:, column]
    postures = median_filter(postures, (2 * round(GLITCH_SECONDS * motion.rate) + 1, 1), mode="nearest")
    times = np.arange(len(postures)) / motion.rate / speed
    postures = PchipInterpolator(times, postures)(time_grid(0.0, times[-1]))
    return eased(within_range(body, postures), JITTER_SECONDS, TABLE_RATE)


def within_range(body: Body, postures: Array) -> Array:
    """Return postures clamped to the joints' ranges.

    The legs keep their angles until the feet are planted.
    """
    postures = postures.copy()
    for chain in CHAINS:
        slots = [SLOT[joint] for joint in chain]
        past = sum(
            postures[:, each] - np.clip(postures[:, each], body.lower[each], body.upper[each])
            for each in slots
        )
        for each in slots:
            postures[:, each] = np.clip(postures[:, each], body.lower[each], body.upper[each])
        for each in slots:
            moved = np.clip(postures[:, each] + past, body.lower[each], body.upper[each])
            past, postures[:, each] = past - (moved - postures[:, each]), moved
    return np.where(IS_LEG, postures, np.clip(postures, body.lower, body.upper))


def gathering_speed(ramp: float, wait: float, seconds: float) -> Array:
    """Return a clip's own time on each frame, if it waits and then speeds up evenly to its full rate.

    All three arguments are in seconds, and `seconds` is the clip's length.
    """
    since = np.maximum(time_grid(0.0, wait + ramp / 2 + seconds) - wait, 0.0)
    own = np.where(since < ramp, since**2 / (2 * ramp), since - ramp / 2)
    return own * (seconds / own[-1])


def from_rest_to_rest(ramp: float, wait: float, seconds: float) -> Array:
    """Return times like those of `gathering_speed`, which also slow down in the same way at the end."""
    half = gathering_speed(ramp, wait, seconds / 2)
    return np.r_[half, seconds - half[-2::-1]]


def at_times(frames: Array, times: Array) -> Array:
    """Return frames that are at TABLE_RATE, interpolated at the given seconds by a monotone cubic (PCHIP)."""
    return PchipInterpolator(np.arange(len(frames)) / TABLE_RATE, frames)(times)
