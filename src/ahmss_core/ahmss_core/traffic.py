"""Where people and robots are expected to be, for those who must keep out of their way."""

from dataclasses import dataclass

from ahmss_core.arrays import Array
from ahmss_core.curves import interpolated


@dataclass(frozen=True, eq=False)
class Mover:
    """A disc on the floor. It is at its first spot until the first time, and stays at its last."""

    id: str
    times: Array
    spots: Array
    """(time, 2)."""
    radius: float

    def at(self, times: Array) -> Array:
        return interpolated(times, self.times, self.spots)
