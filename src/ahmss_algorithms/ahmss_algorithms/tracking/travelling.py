"""Moves the spot that the feet make for. It follows the trunk only as briskly as legs can."""

import numpy as np

from ahmss_algorithms.reach_tables.arm import STATURE
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import TABLE_RATE, smoothstep
from ahmss_core.math.planar import capped

# For a person of STATURE, in metres and seconds.
SWAY, SWAY_SPEED = 0.09, 0.3  # that the trunk may have without the feet caring
FREE_PLAY, MOST_PLAY = 0.15, 0.24  # of the trunk around the spot
TOP_SPEED, SPEEDING_UP, BRAKING = 1.25, 1.5, 2.6
CATCH_UP = 2.5  # of the gap, each second
PACE_BLEND = 0.25  # the share of the trunk's newest speed that each frame takes up


class FeetTarget:
    """Holds the spot that the feet make for and its velocity, and says how far to hold the trunk back."""

    def __init__(self, height: float, spot: Array, weight: Array) -> None:
        self.spot, self.velocity = spot.copy(), np.zeros(2)
        self._size, self._weight, self._pace = height / STATURE, weight, np.zeros(2)

    def forget(self, beyond: Array) -> None:
        """Take note that the trunk's aim has been moved back by as much as it was held back."""
        self._weight = self._weight - beyond

    def advance(self, weight: Array, willing: float) -> Array:
        """Follow the x and y under the trunk for a frame, and return how far it is beyond what feet allow.

        `willing` goes from 0, at which the spot comes to a stop, to 1.
        """
        self._pace += PACE_BLEND * ((weight - self._weight) * TABLE_RATE - self._pace)
        self._weight, gap = weight, weight - self.spot
        wanted = self._pace * smoothstep(np.hypot(*self._pace) / SWAY_SPEED - 1.0)
        wanted = capped(wanted + CATCH_UP * (gap - capped(gap, SWAY * self._size)), TOP_SPEED * self._size)
        change = willing * wanted - self.velocity
        self.velocity += capped(
            change, (SPEEDING_UP if change @ self.velocity >= 0 else BRAKING) / TABLE_RATE
        )
        self.spot += self.velocity / TABLE_RATE

        gap, give = weight - self.spot, (MOST_PLAY - FREE_PLAY) * self._size
        beyond = gap - capped(gap, FREE_PLAY * self._size)
        length = np.hypot(*beyond) + 1e-12
        return beyond * (1.0 - give * np.tanh(length / give) / length)
