"""This measure compares a holding hand's pose with the grip that the object file gives."""

from dataclasses import dataclass

import numpy as np

from ahmss.quality.chunk import Frames, Holding, RunChunk
from ahmss.quality.metric import Metric, Reading, worst_of
from ahmss_core.geometry import hands
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import wrapped
from ahmss_core.scene.model import Grip
from ahmss_core.spatial import sub

# Spins to try around the one that fits the rotation best. One further off would break the angle's limit.
NEARBY_SPINS = np.radians(np.linspace(-5.0, 5.0, 41))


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
        distance, angle = Metric("grip_distance", 1.0, "cm"), Metric("grip_angle", 5.0, "deg")
        limits = np.array([distance.si_limit, angle.si_limit])
        for holding in chunk.holdings:
            frames = np.arange(holding.frames[0] - 1, holding.frames[-1] + 1)
            frames = frames[chunk.owns(frames)]
            if not len(frames):
                continue
            key = holding.human, holding.side, holding.thing, holding.grip, holding.carried
            grips, whose = chunk.grips(holding), (frames, holding.human, [str(holding)])
            fits = self._unfinished.setdefault(key, [_Fit() for _ in grips])
            for fit, grip in zip(fits, grips, strict=True):
                errors = _errors(chunk, holding, grip, frames, limits)
                fit.misfit += (errors / limits).max(axis=1).sum()
                fit.distance = worst_of(fit.distance, chunk.worst(errors[:, 0], *whose))
                fit.angle = worst_of(fit.angle, chunk.worst(errors[:, 1], *whose))
            if frames[-1] == holding.frames[-1]:
                nearest = min(self._unfinished.pop(key), key=lambda fit: fit.misfit)
                distance.observe(nearest.distance)
                angle.observe(nearest.angle)
        return [distance, angle]


def _errors(chunk: RunChunk, holding: Holding, grip: Grip, frames: Frames, limits: Array) -> Array:
    """Return the wrist's distance and angle (frame, 2) from a grip, in metres and radians.

    They are taken at the allowed spin or pivot that comes nearest to meeting both limits.
    """
    part = chunk.track(holding.thing, grip.part).at(frames)
    wrist = chunk.joint(holding.human, f"{holding.side}_wrist").at(frames).seen_from(part)
    wanted = hands.wrist_on(chunk.bodies[holding.human], grip, holding.side)
    turn = rotations.multiply(wrist.rotations, rotations.conjugate(wanted.rotation))
    axis, most = (hands.leftward(grip), grip.pivot) if grip.pivot else ((0.0, 0.0, 1.0), grip.spin)
    spins = wrapped(2.0 * np.arctan2(turn[:, 1:] @ axis, turn[:, 0]))[:, None] + NEARBY_SPINS
    spun = rotations.from_rotation_vector(
        (spins if most >= np.pi else np.clip(spins, -most, most))[..., None] * axis
    )
    places = rotations.rotate(spun, sub(wanted.position, grip.at)) + grip.at
    distances = np.linalg.norm(places - wrist.positions[:, None], axis=-1)
    errors = np.stack([distances, rotations.angle_between(spun, turn[:, None])], axis=-1)
    return errors[np.arange(len(frames)), (errors / limits).max(axis=-1).argmin(axis=1)]
