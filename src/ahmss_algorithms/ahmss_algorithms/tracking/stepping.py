"""Keeps the feet where they are until the trunk leaves them behind, and then steps after it."""

from math import radians

import numpy as np

from ahmss_algorithms.postures import rest
from ahmss_core.body.model import Body
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import TABLE_RATE, smoothstep
from ahmss_core.math.planar import capped, turned
from ahmss_core.spatial import Place

STEP_FRAMES, REST_FRAMES = 24, 2  # with one foot in the air, and then with both down
LOOK_AHEAD, LAND_AHEAD = 0.3, 0.62  # seconds
# Shares of stature, and radians.
UNSTEADY = 0.04, radians(42)
SETTLED = 0.035, radians(16)
LONGEST, NARROWEST, LIFT = 0.4, 0.085, 0.028
SPLAY = radians(-8), radians(55)
WIDEST = 0.28  # between the ankles, as a share of stature


class Stepper:
    """Moves one foot at a time toward standing under the trunk, frame by frame."""

    def __init__(self, body: Body, footprints: Array) -> None:
        self._body, self._landed = body, footprints.copy()
        self._left_from = footprints[0]
        self._foot, self._frame, self._going = 0, STEP_FRAMES + REST_FRAMES, False

    @property
    def stance(self) -> Place:
        """This is the place over the feet, once both are down."""
        return rest.place_over(self._body, self._landed)

    def advance(self, over: Array, velocity: Array, *, may_step: bool) -> Array:
        """Return the next frame's feet (2, 5): each ankle's x, y and yaw, then the foot's lift and pitch.

        `over` is the x, y and heading to stand at, and `velocity` is how fast its x and y change.
        """
        self._frame += 1
        if may_step and self._frame >= STEP_FRAMES + REST_FRAMES:
            self._consider(over, np.r_[velocity, 0.0])
        feet = np.column_stack([self._landed, np.zeros((2, 2))])
        if (share := self._frame / STEP_FRAMES) < 1.0:
            # The landing is aimed afresh, ever less, while the foot is on its way.
            ahead = over + np.r_[velocity, 0.0] * (LAND_AHEAD - self._frame / TABLE_RATE)
            wanted = self._beside_the_other(rest.footprints_at(self._body, Place(*ahead))[self._foot])
            self._landed[self._foot] += (wanted - self._landed[self._foot]) * (1.0 - share) ** 2
            feet[self._foot, :3] = self._landed[self._foot]
            way, height = self._landed[self._foot] - self._left_from, self._body.height
            length = min(float(np.hypot(*way[:2])) / (0.3 * height), 1.0)
            feet[self._foot, :3] -= way * (1.0 - smoothstep((share - 0.04) / 0.92))
            arch = np.sin(np.pi * share)
            feet[self._foot, 3:] = LIFT * height * (0.6 + 0.4 * length) * arch**1.5, arch**2 * (1 - share)
            feet[self._foot, 4] *= 0.3 + 0.6 * length
        return feet

    def _consider(self, over: Array, velocity: Array) -> None:
        """Start a step if the body will soon be UNSTEADY, or is stepping and has not yet SETTLED."""
        body, soon = self._body, over + LOOK_AHEAD * velocity
        if self._going:
            off = rest.footprints_at(body, Place(*soon)) - self._landed
            far, turn = np.hypot(off[:, 0], off[:, 1]).max(), np.abs(off[:, 2]).max()
            self._going = far > SETTLED[0] * body.height or turn > SETTLED[1]
            foot = 1 - self._foot
        else:
            off = soon - self.stance
            self._going = np.hypot(*off[:2]) > UNSTEADY[0] * body.height or abs(off[2]) > UNSTEADY[1]
            foot = int(turned(off[:2], -over[2])[1] + 0.2 * off[2] < 0)  # the one on the side to go to
        if self._going:
            self._foot, self._frame, self._left_from = foot, 0, self._landed[foot].copy()

    def _beside_the_other(self, wanted: Array) -> Array:
        """Return the footprint moved to within a stride of the other foot, and never across it."""
        other, outward, height = self._landed[1 - self._foot], 1 - 2 * self._foot, self._body.height
        yaw = other[2] + outward * np.clip(outward * (wanted[2] - other[2]), *SPLAY)
        facing = (yaw + other[2]) / 2
        ahead, aside = capped(turned(wanted[:2] - other[:2], -facing), LONGEST * height)
        aside = outward * np.clip(outward * aside, NARROWEST * height, WIDEST * height)
        return np.r_[other[:2] + turned((ahead, aside), facing), yaw]
