"""All that prediction knows of a person is where 13 joints were, and when."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ahmss_core.body import kinematics
from ahmss_core.body.model import Body
from ahmss_core.errors import InputError
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import INDEX, SIDES, mirror_name

LIMB_JOINTS = ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
POINTS = ("head", *(f"{side}_{joint}" for side in SIDES for joint in LIMB_JOINTS))
"""These are the joints that every body of REP-155 has."""
FLIP = np.array([1.0, -1.0, 1.0])
_MIRROR_ORDER = [POINTS.index(mirror_name(name)) for name in POINTS]


@dataclass(frozen=True, eq=False)
class Track:
    """A track holds the positions of a person's joints over time."""

    times: Array
    """The times are in seconds, and rise at any rate, even or not."""
    points: Array
    """The points (frame, point, 3) are in metres with z up, in the order of POINTS."""

    def __post_init__(self) -> None:
        for name in ("times", "points"):  # a tracker's own code is as likely to give lists
            object.__setattr__(self, name, np.asarray(getattr(self, name), dtype=float))
        if self.points.shape != (len(self.times), len(POINTS), 3) or not len(self.times):
            raise InputError(f"a track needs {len(POINTS)} points (x, y, z) at each of its times")
        if not (np.isfinite(self.points).all() and np.isfinite(self.times).all()):
            raise InputError("a track's times and points must be finite")
        if (np.diff(self.times) <= 0).any():
            raise InputError("each of a track's times must be later than the one before")

    @classmethod
    def of_postures(cls, body: Body, postures: Array, rate: float) -> Self:
        joints = kinematics.forward(body, postures, fingers=False)
        return cls(np.arange(len(postures)) / rate, joints.positions[:, [INDEX[name] for name in POINTS]])

    @property
    def seconds(self) -> float:
        return float(self.times[-1] - self.times[0])

    def at(self, times: Array) -> Array:
        """Return points (..., point, 3), interpolated linearly so that no frame after the next is read."""
        places = np.interp(times, self.times, np.arange(len(self.times)))
        before, after = self.points[np.floor(places).astype(int)], self.points[np.ceil(places).astype(int)]
        return before + (after - before) * (places % 1)[..., None, None]

    def cut(self, frames: slice) -> "Track":
        return Track(self.times[frames], self.points[frames])

    def mirrored(self) -> "Track":
        return Track(self.times, self.points[:, _MIRROR_ORDER] * FLIP)
