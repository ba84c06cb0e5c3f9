"""Where people and robots are expected to be, for those who must keep out of their way."""

from dataclasses import dataclass, replace

import numpy as np

from ahmss_core.arrays import Array
from ahmss_core.curves import interpolated

GIRTH = 0.165  # a person's radius, as a share of stature
STRIDE = np.array([-0.22, 0.0, 0.22])  # seconds; a walker's feet are where the body was, and will be
LOOK_SECONDS = 0.1
ROBOT_SECONDS = 2.0  # for which a spot that one arrives at must stay clear of robots


@dataclass(frozen=True, eq=False)
class Mover:
    """A disc on the floor. It is at its first spot until the first time, and stays at its last."""

    id: str
    times: Array
    spots: Array
    """(time, 2)."""
    radius: float
    person: bool = False
    gone_by: float | None = None
    """For someone who is about to set off, nobody knows where to."""

    @property
    def end(self) -> float:
        return float(self.times[-1])

    def at(self, times: Array) -> Array:
        return interpolated(times, self.times, self.spots)

    def strides(self, times: Array) -> Array:
        """(time, 3, 2): the spots that it covers."""
        return self.at(times[:, None] + STRIDE)

    def later(self, seconds: float) -> "Mover":
        return replace(self, times=self.times + seconds)


def gaps(first: Mover, second: Mover, times: Array) -> Array:
    apart = first.strides(times)[:, :, None] - second.strides(times)[:, None]
    return np.hypot(apart[..., 0], apart[..., 1]).min(axis=(1, 2)) - first.radius - second.radius


def meeting(own: Mover, other: Mover, now: float, room: float = 0.0, within: float = np.inf) -> float | None:
    """When they first come nearer than `room`, and than they are now."""
    last = max(own.end, other.end) if other.person else own.end + ROBOT_SECONDS
    last = min(last, now + within, np.inf if other.gone_by is None else other.gone_by)
    reach = own.radius + other.radius + room
    beyond = np.maximum(
        own.spots.min(axis=0) - other.spots.max(axis=0), other.spots.min(axis=0) - own.spots.max(axis=0)
    )
    if beyond.max() > reach:
        return None
    times = np.arange(now, max(last, now) + LOOK_SECONDS, LOOK_SECONDS)
    apart = gaps(own, other, times)
    close = np.flatnonzero(apart < min(room, apart[0] - 0.04))
    return float(times[close[0]]) if len(close) else None
