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

    They are taken at the allowed spin and pivot that come nearest to meeting both limits.
    """
    part = chunk.track(holding.thing, grip.part).at(frames)
    wrist = chunk.joint(holding.human, f"{holding.side}_wrist").at(frames).seen_from(part)
    wanted = hands.wrist_on(chunk.bodies[holding.human], grip, holding.side)
    turn = rotations.multiply(wrist.rotations, rotations.conjugate(wanted.rotation))
    spun = _nearby_turns(grip, turn)
    places = rotations.rotate(spun, sub(wanted.position, grip.at)) + grip.at
    distances = np.linalg.norm(places - wrist.positions[:, None], axis=-1)
    errors = np.stack([distances, rotations.angle_between(spun, turn[:, None])], axis=-1)
    return errors[np.arange(len(frames)), (errors / limits).max(axis=-1).argmin(axis=1)]


def _nearby_turns(grip: Grip, turns: Array) -> Array:
    """Return turns (frame, n, 4) that a grip allows, around the one that is nearest to each of some."""
    spins, pivots = rotations.to_swing_twist(turns)[:, 2:], np.zeros((len(turns), 1))
    across = np.array(hands.leftward(grip) if grip.pivot else (0.0, 1.0, 0.0))
    if grip.pivot:  # it leaves the level axis across the fingers where the spin has put it
        x, y, _ = rotations.rotate(turns, across).T
        spins = wrapped(np.arctan2(y, x) - np.arctan2(across[1], across[0]))[:, None]
        unspun = rotations.multiply(rotations.about_z(-spins[:, 0]), turns)
        pivots = wrapped(2.0 * np.arctan2(unspun[:, 1:] @ across, unspun[:, 0]))[:, None]
    spins, pivots = (spins + NEARBY_SPINS, pivots) if grip.spin else (spins, pivots + NEARBY_SPINS)
    return rotations.multiply(
        rotations.about_z(spins if grip.spin >= np.pi else np.clip(spins, -grip.spin, grip.spin)),
        rotations.from_rotation_vector(np.clip(pivots, -grip.pivot, grip.pivot)[..., None] * across),
    )
