"""The spot that the feet make for. It follows the trunk only as briskly as legs can, and holds it back."""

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


class Base:
    def __init__(self, height: float, spot: Array, weight: Array) -> None:
        self.spot, self.velocity = spot.copy(), np.zeros(2)
        self._size, self._weight, self._pace = height / STATURE, weight, np.zeros(2)

    def forget(self, beyond: Array) -> None:
        """The trunk's aim has been moved back by as much as it was held back."""
        self._weight = self._weight - beyond

    def advance(self, weight: Array, willing: float) -> Array:
        """`weight` is the x and y under the trunk. Return how far that is beyond what the feet allow."""
        self._pace += 0.25 * ((weight - self._weight) * TABLE_RATE - self._pace)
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
