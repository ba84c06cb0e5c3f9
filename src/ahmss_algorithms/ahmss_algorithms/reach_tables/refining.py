"""Damped least squares refines a table's answer to the exact target, within the joints' ranges."""

from typing import NamedTuple

import numpy as np

from ahmss_algorithms.reach_tables.arm import BEND, Arm
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array

NUDGE = 1e-5
LONGEST_STEP = 0.5  # radians
SETTLED = 2e-3  # radians; a shorter step ends the refinement
ERROR_DAMPING = 0.15  # added for each metre of position error
LEAST_BEND = np.radians(3)  # a straight arm could not tell which way to bend
# How unwilling each angle is to leave the table's answer, in metres of miss for a radian.
STIFFNESS = np.array([0.07, 0.07, 0.03, 0.03, 0.03, 0.015, 0.005, 0.005, 0.005])
_MOVES_WRIST = STIFFNESS > 0.01  # true of the first six angles
_NUDGES = np.vstack([np.zeros(9), NUDGE * np.eye(9)])[:, None]


class Refinement(NamedTuple):
    """These settings say how long the refinement runs, and what it trades off."""

    rounds: int
    turn_weight: float
    """This many metres of position error count the same as a radian of rotation error."""
    loyalty: float
    """At 1 the angles are drawn back to the table's answer; at 0 they are only slow to leave it."""
    damping: float


EXACT = Refinement(rounds=10, turn_weight=0.08, loyalty=0.0, damping=0.2)
POSITION_FIRST = Refinement(rounds=12, turn_weight=0.008, loyalty=0.0, damping=0.3)
POSITION_ONLY = POSITION_FIRST._replace(turn_weight=0.0)
STEADY = Refinement(rounds=8, turn_weight=0.025, loyalty=1.0, damping=1.0)


def misses(palms: Array, targets: Array) -> Array:
    """Return the translations and rotation vectors (..., 6) that would take palms to their targets."""
    turn = rotations.multiply(targets[..., 3:], rotations.conjugate(palms[..., 3:]))
    return np.concatenate([targets[..., :3] - palms[..., :3], rotations.to_rotation_vector(turn)], axis=-1)


def refine(arm: Arm, seeds: Array, targets: Array, refinement: Refinement) -> Array:
    """Return angles (n, 9) refined from seeds by damped Gauss-Newton steps, with a numerical Jacobian."""
    lower, upper = np.array(arm.lower), np.array(arm.upper)
    upper[BEND] = min(upper[BEND], -LEAST_BEND)
    angles, busy = np.clip(seeds, lower, upper), np.arange(len(seeds))
    weights, springs = np.repeat([1.0, refinement.turn_weight], 3), (refinement.damping * STIFFNESS) ** 2
    for _ in range(refinement.rounds):
        now = angles[busy]
        palms = arm.palms(now + _NUDGES)
        miss = misses(palms[0], np.concatenate([targets[None, busy], palms[1:]])) * weights
        jacobian = miss[1:].swapaxes(0, 1) / NUDGE
        pull = (jacobian @ miss[0, :, :, None])[..., 0] + refinement.loyalty * springs * (seeds[busy] - now)
        # What is out of reach bends the problem more than its slopes say, and would make the steps swing.
        caution = ERROR_DAMPING * np.linalg.norm(miss[0, :, :3], axis=1)[:, None] * _MOVES_WRIST
        system = jacobian @ jacobian.swapaxes(1, 2) + (springs + caution)[..., None] * np.eye(9)
        step = _within(system, pull, lower - now, upper - now)
        longest = np.abs(step).max(axis=1, keepdims=True)
        angles[busy] = now + step * LONGEST_STEP / np.maximum(longest, LONGEST_STEP)
        if not len(busy := busy[longest[:, 0] > SETTLED]):
            break
    return np.clip(angles, lower, upper)


def _within(system: Array, pull: Array, least: Array, most: Array) -> Array:
    """Solve for a step by an active-set method.

    An angle that would pass its range stops there, and the others make up for it.
    """
    step = np.linalg.solve(system, pull[..., None])[..., 0]
    held = np.zeros(step.shape, dtype=bool)
    for _ in range(3):
        past = (step < least - 1e-6) | (step > most + 1e-6)
        if not len(rows := np.flatnonzero(past.any(axis=1))):
            break
        held |= past
        stops = np.where(held[rows], np.clip(step[rows], least[rows], most[rows]), pull[rows])
        pinned = np.where(held[rows, :, None], np.eye(9), system[rows])
        step[rows] = np.linalg.solve(pinned, stops[..., None])[..., 0]
    return np.clip(step, least, most)
