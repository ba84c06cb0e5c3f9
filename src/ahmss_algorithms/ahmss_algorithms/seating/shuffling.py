"""This module shuffles a seated person and their seat along the floor, in strokes.

Going in, the feet step ahead and the hips slide after them. The hands start on the thighs, and pull on the
table's edge for the last stroke. Going back is the same, played backward.
"""

from math import ceil
from typing import NamedTuple

import numpy as np

from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.arm_fit import arm_slots
from ahmss_algorithms.postures.seated_rest import SeatedRest, arm_clear_of, between, flat_hands
from ahmss_core.body.model import Body
from ahmss_core.contracts.track import feet_channel, hand_channel
from ahmss_core.geometry.ground import Ground
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import TABLE_RATE, interpolated, minimum_jerk, smoothed, smoothstep
from ahmss_core.math.planar import turned
from ahmss_core.skeleton import HEADING, POSITION, SIDES, Side
from ahmss_motions.clip import as_posture


class ShuffleStyle(NamedTuple):
    """Holds the numbers of a shuffle, in seconds and metres."""

    longest_stroke: float = 0.15
    """This is a share of stature."""
    feet_lead: float = 0.75
    """The feet go this share of a stroke ahead, so that the shanks swing evenly about upright."""
    step_seconds: float = 0.36
    second_foot: float = 0.24
    """The second foot lifts this long after the first."""
    foot_lift: float = 0.022
    hip_lift: float = 0.012
    """The hips press this much less deep into the seat."""
    slide_seconds: float = 0.62
    overlap: float = 0.12
    """A foot lifts this long before the hips have stopped."""
    rock_seconds: float = 0.4
    """The trunk starts to rock forward this long before the hips slide."""
    hand_seconds: float = 0.95
    """A hand takes this long between the lap and the table's edge."""
    settle_seconds: float = 0.65
    """It takes this long between the edge and where it rests."""
    hand_lift: float = 0.025
    on_edge: tuple[float, float, float] = (-0.04, 0.17, 12.0)
    """A hand pulls or pushes from here, as `flat_hands` has it."""


STYLE = ShuffleStyle()
ROCK = as_posture(
    {"pelvis": (0, 9, 0), "spine1": (0, 3, 0), "spine2": (0, 2, 0), "neck": (0, -4, 0), "head": (0, -4, 0)}
)
FIRMNESS = 0.5  # of the hands' goals, so that the trunk is not pulled after them
FIT_EVERY = 4  # rows of the table between two fits of an arm
ELBOW_SECONDS = 0.12  # either way, over which those are smoothed
# These are shares of the way to the edge: by which a hand is back, by which it is up, and when it goes ahead.
BACK_SHARE, RISE_SHARE, REACH_FROM = 0.4, 0.7, 0.42


class Station(NamedTuple):
    """Says how someone sits at one end of a shuffle. `place` is the pelvis's x, y, z and heading."""

    place: Array
    footprints: Array
    rest: SeatedRest


class Shuffle:
    """Lays out the way from an `outer` station to an `inner` one. Times count from the outer end."""

    def __init__(self, body: Body, outer: Station, inner: Station) -> None:
        self._body, self._outer, self._inner = body, outer, inner
        distance = float(np.linalg.norm((inner.place - outer.place)[:2]))
        # Someone who is perched has less bend in the knees to make a stroke with.
        longest = STYLE.longest_stroke * body.height * (1.0 - rest.thigh_slope(body, outer.place[2]) ** 2)
        strokes = ceil(distance / longest - 1e-6)
        self._to_table = bool(inner.rest.worktop and not outer.rest.worktop)
        stepping = STYLE.second_foot + STYLE.step_seconds
        lead = STYLE.hand_seconds - stepping if self._to_table and strokes == 1 else 0.0
        self._steps = lead + np.arange(strokes + 1) * (stepping + STYLE.slide_seconds - STYLE.overlap)
        self._slides = self._steps[:-1] + stepping
        self._strides = np.diff(np.r_[0.0, (np.arange(strokes) + STYLE.feet_lead) / max(strokes, 1), 1.0])
        self._arrival = float(self._steps[-1]) + STYLE.overlap
        self.seconds = float(self._steps[-1]) + stepping + STYLE.overlap

    def places(self, times: Array) -> Array:
        """Return the pelvis's places (time, 4)."""
        shares = minimum_jerk((times[:, None] - self._slides) / STYLE.slide_seconds).sum(axis=1)
        shares /= max(len(self._slides), 1)
        places = self._outer.place + (self._inner.place - self._outer.place) * shares[:, None]
        places[:, 2] += STYLE.hip_lift * self._under_way(times)
        return places

    def channels(self, times: Array, obstacles: Obstacles, ground: Ground) -> dict[str, Array]:
        """Return the channels of a track, at times that are evenly spaced."""
        body, outer, inner, places = self._body, self._outer, self._inner, self.places(times)
        late = smoothstep(times / self.seconds)[:, None]
        postures = outer.rest.posture * (1 - late) + inner.rest.posture * late
        since = times[:, None] - self._slides + STYLE.rock_seconds
        rocking = np.sin(np.pi * np.clip(since / (STYLE.rock_seconds + STYLE.slide_seconds), 0, 1)) ** 2
        postures += ROCK * rocking.sum(axis=1, keepdims=True)
        postures[:, POSITION], postures[:, HEADING] = places[:, :3], places[:, 3]

        footprints, lifts = self._feet(times)
        feet = np.vstack([feet_channel(rest.flat_feet(body, each, ground)) for each in footprints])
        feet[..., 2] += lifts
        channels = {"posture": postures, "feet": feet}
        rows = np.r_[np.arange(0, len(times) - 1, FIT_EVERY), len(times) - 1]
        for index, side in enumerate(SIDES):
            wrists = self._wrists(side, times, places, footprints[:, index], ground)
            wrists[:, 3:] = rotations.without_flips(wrists[:, 3:])
            angles = arm_clear_of(body, side, postures[rows], wrists[rows], obstacles).angles
            angles = smoothed(interpolated(np.arange(len(times)), rows, angles), ELBOW_SECONDS * TABLE_RATE)
            own = self._under_way(times)[:, None]
            postures[:, arm_slots(side)] += (angles - postures[:, arm_slots(side)]) * own
            channels |= hand_channel(side, wrists, firmness=FIRMNESS)
        return channels

    def _under_way(self, times: Array) -> Array:
        """Return a share that eases from 0 at either end to 1 between them."""
        return smoothstep(np.minimum(times, self.seconds - times) / STYLE.step_seconds)

    def _feet(self, times: Array) -> tuple[Array, Array]:
        """Return the footprints (time, side, 3), and how far each foot is lifted (time, side)."""
        lifts = self._steps + np.array([[STYLE.second_foot], [0.0]])
        swings = np.clip((times[:, None, None] - lifts) / STYLE.step_seconds, 0.0, 1.0)
        # A foot is off the floor before it goes anywhere.
        shares = smoothstep(1.2 * swings - 0.1) @ self._strides[:, None]
        first, last = self._outer.footprints, self._inner.footprints
        return first + (last - first) * shares, STYLE.foot_lift * np.sin(np.pi * swings).sum(axis=2)

    def _wrists(self, side: Side, times: Array, places: Array, footprints: Array, ground: Ground) -> Array:
        """Return one wrist's world poses (time, 7), given its own foot's footprints (time, 3)."""
        body, outer, inner = self._body, self._outer, self._inner
        first, last = outer.rest.wrists[side], inner.rest.wrists[side]
        if outer.rest.worktop:
            return between(first, last, minimum_jerk(times / self.seconds))
        late = smoothstep(times / self.seconds)
        along = outer.rest.share_of_lap * (1 - late) + inner.rest.share_of_lap * late
        lap = rest.lap_wrists(
            body,
            places,
            np.stack([footprints] * 2),
            side,
            along,
            float(ground.heights(inner.footprints).mean()),
        )
        if not inner.rest.worktop:
            return lap
        edge = flat_hands(body, side, inner.place, inner.rest.worktop, np.array([STYLE.on_edge]))[0]
        going = (times - self._slides[-1]) / STYLE.hand_seconds + 1.0
        fingers = rest.HAND_LENGTH * body.height + STYLE.on_edge[0] + STYLE.hand_lift
        wrists = _over_an_edge(lap, edge, going, turned((fingers, 0.0, 0.0), inner.place[3]))
        settling = minimum_jerk((times - self._arrival) / STYLE.settle_seconds)
        wrists = between(wrists, last, settling)
        wrists[:, 2] += STYLE.hand_lift * 4 * settling * (1 - settling)
        return wrists


def _over_an_edge(lap: Array, top: Array, shares: Array, ahead: Array) -> Array:
    """Return the poses (time, 7) of a wrist that comes back and up from the lap, and goes onto a table.

    `ahead` points to the table, and is as long as the wrist must keep back for the fingers to pass.
    """
    length = float(np.linalg.norm(ahead))
    under = np.maximum((lap[:, :3] - top[:3] + ahead) @ ahead / length, 0.0) / length
    back = lap.copy()
    back[:, :3] -= ahead * (under * minimum_jerk(shares / BACK_SHARE))[:, None]
    wrists = between(back, top, minimum_jerk((shares - REACH_FROM) / (1.0 - REACH_FROM)))
    risen = minimum_jerk(shares / RISE_SHARE)
    wrists[:, 3:] = between(lap, top, risen)[:, 3:]
    wrists[:, 2] = lap[:, 2] + (top[2] - lap[:, 2]) * risen
    wrists[:, 2] += STYLE.hand_lift * np.sin(np.pi * smoothstep(shares)) ** 2
    return wrists
