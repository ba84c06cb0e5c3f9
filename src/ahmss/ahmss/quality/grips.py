"""This measure compares a holding hand's pose with the grip that the object file gives."""

from dataclasses import dataclass
from math import degrees

import numpy as np

from ahmss.quality.chunk import Frames, Holding, RunChunk
from ahmss.quality.metric import Metric, Reading, worst_of
from ahmss_core.geometry.grip_errors import GRIP_LIMITS, grip_errors
from ahmss_core.math.arrays import Array
from ahmss_core.scene.model import Grip


@dataclass
class _Fit:
    """This records how well one alternative of a grip has fitted a hold so far."""

    misfit: float = 0.0
    """This is the sum, over the frames, of the larger error as a share of its limit."""
    distance: Reading | None = None
    angle: Reading | None = None


class HandToGrip:
    """This measures each hold against the grip's nearest alternative, known once the hold is over."""

    def __init__(self) -> None:
        self._unfinished: dict[tuple[object, ...], list[_Fit]] = {}

    def __call__(self, chunk: RunChunk) -> list[Metric]:
        distance = Metric("grip_distance", 100 * float(GRIP_LIMITS[0]), "cm")
        angle = Metric("grip_angle", round(degrees(GRIP_LIMITS[1]), 6), "deg")
        for holding in chunk.holdings:
            frames = np.arange(holding.frames[0] - 1, holding.frames[-1] + 1)
            frames = frames[chunk.owns(frames)]
            if not len(frames):
                continue
            key = holding.human, holding.side, holding.thing, holding.grip, holding.carried
            grips, whose = chunk.grips(holding), (frames, holding.human, [str(holding)])
            fits = self._unfinished.setdefault(key, [_Fit() for _ in grips])
            for fit, grip in zip(fits, grips, strict=True):
                errors = _errors(chunk, holding, grip, frames)
                fit.misfit += (errors / GRIP_LIMITS).max(axis=1).sum()
                fit.distance = worst_of(fit.distance, chunk.worst(errors[:, 0], *whose))
                fit.angle = worst_of(fit.angle, chunk.worst(errors[:, 1], *whose))
            if frames[-1] == holding.frames[-1]:
                nearest = min(self._unfinished.pop(key), key=lambda fit: fit.misfit)
                distance.observe(nearest.distance)
                angle.observe(nearest.angle)
        return [distance, angle]


def _errors(chunk: RunChunk, holding: Holding, grip: Grip, frames: Frames) -> Array:
    """Return the wrist's distance and angle (frame, 2) from a grip, in metres and radians."""
    part = chunk.track(holding.thing, grip.part).at(frames)
    wrist = chunk.joint(holding.human, f"{holding.side}_wrist").at(frames).seen_from(part)
    return grip_errors(chunk.bodies[holding.human], grip, holding.side, np.hstack(wrist))
