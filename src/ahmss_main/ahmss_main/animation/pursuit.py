"""Follows a moving point with the head and a little of the trunk, over whatever else the body does.

Validation does not see this motion, since it is laid over the mix.
"""

from math import atan2, hypot, radians, tanh
from typing import NamedTuple

import numpy as np

from ahmss_core.body.goals import GazeGoal
from ahmss_core.body.model import Body
from ahmss_core.body.solve.gaze import look
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import minimum_jerk
from ahmss_core.skeleton import HEADING, SLOT, SPINE
from ahmss_core.spatial import Vec, wrap

# The rates, in 1/s, of the point's x, y and z, the head and the trunk. So the head leads, and the trunk lags.
RATES = np.array([6.0, 6.0, 6.0, 6.5, 3.5])
TURNING_BACK = np.array([6.0, 6.0, 6.0, 4.5, 5.0])
POINT, HEAD, TRUNK = slice(0, 3), 3, 4
TWIST_SHARE, MOST_TWIST = 0.4, radians(28)
BEHIND, BEHIND_FADE = radians(180), radians(70)  # where the trunk gives up, and how gradually
TOO_NEAR, NEAR_FADE = 0.15, 0.5  # metres. The bearing of what is nearer changes too fast to be followed
UNSEEN = 1e-3  # a share of the turn that is too small to show


class Pursuit(NamedTuple):
    """Holds critically damped springs for the point, and for how far the head and the trunk turn to it.

    They are solved in closed form, so the motion is the same at any rate, and smooth when they are re-aimed.
    """

    start: float
    goal: Array
    drift: Array
    """The goal moves at this rate."""
    offset: Array
    offset_rate: Array
    rates: Array = RATES

    @classmethod
    def of(cls, point: Vec, now: float) -> "Pursuit":
        """Return one that has yet to turn anything."""
        return cls(now, np.r_[point, 0.0, 0.0], *np.zeros((3, len(RATES))))

    def aimed(self, now: float, point: Vec, velocity: Array, head: float, trunk: float) -> "Pursuit":
        """Return it as it goes on after a point with an x and y velocity, and toward two shares of a turn."""
        goal, drift = np.r_[point, head, trunk], np.r_[velocity, 0.0, 0.0, 0.0]
        values, speeds = self._at(now)
        return Pursuit(now, goal, drift, values - goal, speeds - drift, RATES if head else TURNING_BACK)

    def released(self, now: float) -> "Pursuit | None":
        """Return it as the head and the trunk turn back, or None once they have."""
        values, _ = self._at(now)
        if np.abs(values[HEAD:]).max() < UNSEEN:
            return None
        x, y, z = (self.goal + self.drift * (now - self.start))[POINT].tolist()
        return self.aimed(now, (x, y, z), np.zeros(2), 0.0, 0.0)

    def turn(self, body: Body, posture: Array, time: float) -> None:
        """Change a posture in place."""
        x, y, z, head, trunk = self._at(time)[0].tolist()
        ahead, left = x - posture[0], y - posture[1]
        bearing = wrap(atan2(left, ahead) - posture[HEADING])
        clear = float(minimum_jerk((hypot(ahead, left) - TOO_NEAR) / NEAR_FADE))
        trunk *= clear * float(minimum_jerk((BEHIND - abs(bearing)) / BEHIND_FADE))
        for joint in SPINE:
            posture[SLOT[joint].stop - 1] += (
                trunk * MOST_TWIST * tanh(TWIST_SHARE * bearing / MOST_TWIST) / len(SPINE)
            )
        look(body, posture, [GazeGoal((x, y, z), head * clear)])

    def _at(self, time: float) -> tuple[Array, Array]:
        """Return the values and their rates of change."""
        since = time - self.start
        slope, left = self.offset_rate + self.rates * self.offset, np.exp(-self.rates * since)
        values = self.goal + self.drift * since + (self.offset + slope * since) * left
        return values, self.drift + (self.offset_rate - self.rates * slope * since) * left
