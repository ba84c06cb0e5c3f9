"""This module adds up the time that someone loses to another, from what one run shows.

A live run cannot be played again without the robot, so these are estimates. A detour costs nothing, and nor
does braking for a `yield`. A robot that slows for two people has the time in both pairs, and a wait for
someone else is charged to a robot that crosses the same way meanwhile. A robot's intent is not known: one
that stops short of a person counts as delayed, and one that never set off does not.
"""

from collections import deque
from math import dist

from ahmss_core.math.arrays import Array

SLOWED = 0.75  # of the pace, below which a dip begins
MOVING = 0.1  # m/s
PACE_SECONDS = 3.0  # over which the greatest speed is the pace, and a near miss is remembered
SHORTEST_WAIT = 1.0  # seconds; every walk stands for less as it starts and ends
SPOT_SPACING, MOST_SPOTS = 0.1, 1000  # metres between the spots of a robot that are kept; their number


class Waiting:
    """This finds the stands within a walk, and charges one to a robot that was on the way then taken.

    A walker plans to wait far from the robot, before setting out, so nearness would not show the cause.
    """

    def __init__(self) -> None:
        self.seconds = 0.0
        self._standing = self._uncharged = 0.0
        self._spots: deque[list[float]] = deque(maxlen=MOST_SPOTS)  # of the robot, since the stand began

    def add(self, room: float, *columns: Array) -> None:
        """Take the metres between centres within which the robot is in the way, and `_step`'s as arrays."""
        for row in zip(*(column.tolist() for column in columns), strict=True):
            self._step(room, *row)

    def _step(
        self,
        room: float,
        seconds: float,
        travels: bool,
        stands: bool,
        yields: bool,
        spot: list[float],
        robot: list[float],
    ) -> None:
        if travels and stands:
            self._standing += seconds
        else:
            self._uncharged += self._standing * (self._standing >= SHORTEST_WAIT)
            self._standing = 0.0
        if (self._standing or self._uncharged) and not (
            self._spots and dist(self._spots[-1], robot) < SPOT_SPACING
        ):
            self._spots.append(robot)
        if yields or (self._uncharged and any(dist(spot, each) < room for each in self._spots)):
            self.seconds, self._uncharged = self.seconds + self._uncharged + seconds * yields, 0.0
        self._uncharged *= travels
        if not (self._standing or self._uncharged):
            self._spots.clear()


class Slowing:
    """This finds the dips in one mover's speed that follow a course toward a near miss with one other.

    A dip counts once the mover goes on, so that slowing down to arrive is no delay.
    """

    def __init__(self) -> None:
        self._counted = 0.0
        self._peaks: deque[tuple[float, float]] = deque()  # times and speeds, of which the first is the pace
        self._threatened_at = -float("inf")
        self._dip: float | None = None  # the seconds that the dip under way has cost
        self._is_faced = False

    @property
    def lost(self) -> float:
        """Return the seconds lost, with those of a dip in which the other is still ahead."""
        return self._counted + (self._dip or 0.0) * self._is_faced

    def add(self, *columns: Array) -> None:
        """Take, for some frames, the arguments of `_step` as arrays."""
        for row in zip(*(column.tolist() for column in columns), strict=True):
            self._step(*row)

    def _step(
        self, time: float, seconds: float, speed: float, travels: bool, is_threatened: bool, is_faced: bool
    ) -> None:
        """`is_faced` says that the other is near and ahead, and `travels` that the mover may mean to move."""
        peaks, self._is_faced = self._peaks, is_faced
        if not travels:
            peaks.clear()
            self._dip = None
            return
        if is_threatened:
            self._threatened_at = time
        if self._dip is None:
            while peaks and peaks[-1][1] <= speed:
                peaks.pop()
            peaks.append((time, speed))
            while peaks[0][0] < time - PACE_SECONDS:
                peaks.popleft()
        pace = peaks[0][1]
        is_slow = pace > MOVING and speed < SLOWED * pace
        if self._dip is None and is_slow and is_faced and time - self._threatened_at <= PACE_SECONDS:
            self._dip = 0.0
        if self._dip is None:
            return
        if is_slow and (is_faced or speed <= MOVING):
            self._dip += seconds * (1.0 - speed / pace) * is_faced
        else:
            self._counted, self._dip = self._counted + self._dip, None
