"""A hand against the grip that the object file gives."""

import numpy as np

from ahmss.quality.gauge import Frames, Gauge
from ahmss.quality.tracks import Holding, Tracks
from ahmss_core import hands, rotations
from ahmss_core.arrays import Array
from ahmss_core.scene import Grip
from ahmss_core.spatial import sub

# Spins to try around the one that fits the rotation best. One further off would break the angle's limit.
NEARBY_SPINS = np.radians(np.linspace(-5.0, 5.0, 41))


def hand_to_grip(tracks: Tracks) -> list[Gauge]:
    gauges = [Gauge("grip_distance", 1.0, "cm"), Gauge("grip_angle", 5.0, "deg")]
    limits = np.array([gauge.si_limit for gauge in gauges])
    for holding in tracks.holdings:
        frames = np.arange(max(holding.frames[0] - 1, 0), holding.frames[-1] + 1)
        alternatives = [_errors(tracks, holding, grip, frames, limits) for grip in tracks.grips(holding)]
        nearest = min(alternatives, key=lambda errors: (errors / limits).max(axis=1).mean())
        for gauge, errors in zip(gauges, nearest.T, strict=True):
            gauge.read_worst(errors, frames, holding.human, [str(holding)])
    return gauges


def _errors(tracks: Tracks, holding: Holding, grip: Grip, frames: Frames, limits: Array) -> Array:
    """Distance and angle (frame, 2), at the allowed spin that comes nearest to meeting both limits."""
    part = tracks.course(holding.thing, grip.part).at(frames)
    wrist = tracks.joint(holding.human, f"{holding.side}_wrist").at(frames).seen_from(part)
    wanted = hands.wrist_on(tracks.bodies[holding.human], grip, holding.side)
    turn = rotations.multiply(wrist.rotations, rotations.conjugate(wanted.rotation))
    spins = rotations.to_swing_twist(turn)[:, 2:] + NEARBY_SPINS
    spun = rotations.about_z(spins if grip.spin >= np.pi else np.clip(spins, -grip.spin, grip.spin))
    places = rotations.rotate(spun, sub(wanted.position, grip.at)) + grip.at
    distances = np.linalg.norm(places - wrist.positions[:, None], axis=-1)
    errors = np.stack([distances, rotations.angle_between(spun, turn[:, None])], axis=-1)
    return errors[np.arange(len(frames)), (errors / limits).max(axis=-1).argmin(axis=1)]
