"""This module minimizes strain under limits, by a penalty method with sequential linearization.

Measuring a body is what takes the time. So each round measures it once, with slopes, and then finds which
limits bind on that linear model alone. A few rounds are then enough.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ahmss_algorithms.manipulation.lifting.keys import KEY_SIZE, UNITS
from ahmss_algorithms.manipulation.lifting.strain import Terms
from ahmss_core.math.arrays import Array

VIOLATION_UNIT, SLACK = 0.004, 0.004  # metres that cost one unit of strain, from this far before a limit
GUESS_SOFTNESS = 5.5  # a guess is judged so many times more softly, since it is still to be adjusted
FIRST_DAMPING, DAMPING_DOWN, DAMPING_UP = 2.0, 0.5, 6.0
BOUND_STIFFNESS = 1e6
NUDGE = 1e-3  # of a variable's unit
MOST_ACTIVE_SETS = 6  # that are tried for one step


def penalties(violations: Array, softness: float) -> Array:
    return np.maximum(violations + SLACK, 0.0) / (softness * VIOLATION_UNIT)


class _Model(NamedTuple):
    """Holds terms (problem, link, 1 + variable, term): their values at `moves`, and then their slopes."""

    moves: Array
    """These (problem, link, variable) are from the guesses, in UNITS."""
    strain: Array
    violations: Array


class Descent:
    """Improves some chains of key postures (problem, link, KEY_SIZE), each by itself.

    The `free` numbers stay within `bounds`. `measure` is given rows of keys, in the order of the problems.
    `prior` is the matrix of a quadratic cost on all of a chain's moves from its guess.
    """

    def __init__(
        self, measure: Callable[[Array], Terms], guesses: Array, free: Array, bounds: Array, prior: Array
    ) -> None:
        self._measure, self._guesses, self._free, self._prior = measure, guesses, free, prior
        self._lower, self._upper = ((each - guesses)[..., free] / UNITS[free] for each in bounds)
        self._damping = np.full(len(guesses), FIRST_DAMPING)
        self._model = self._linearized(np.zeros(self._lower.shape).clip(self._lower, self._upper))
        self.allowed: Array | float = 0.0
        """These violations (link, term) are excused."""

    @property
    def keys(self) -> Array:
        return self.moved(self._model.moves)

    @property
    def strains(self) -> Array:
        """Each problem's strain costs this much."""
        return np.asarray((self._model.strain[:, :, 0] ** 2).sum(axis=(1, 2)))

    @property
    def worst(self) -> Array:
        """These are each problem's greatest violations that are not excused, in metres."""
        return np.asarray((self._model.violations[:, :, 0] - self.allowed).max(axis=(1, 2)))

    def moved(self, moves: Array) -> Array:
        keys = self._guesses.copy()
        keys[..., self._free] += moves * UNITS[self._free]
        return keys

    def propose(self, softness: float) -> Array:
        """Return the moves that are best on the linear model, by Newton's method on the limits that bind."""
        (moves, strain, violations), scale = self._model, 1.0 / (softness * VIOLATION_UNIT)
        (problems, links, size), each = moves.shape, np.arange(moves.shape[1])
        excess, slopes = scale * (violations[:, :, 0] + SLACK - self.allowed), scale * violations[:, :, 1:]
        smooth = strain[:, :, 1:] @ strain.swapaxes(2, 3)  # the gradient, and beside it the Hessian
        pull, limits = (
            moves.reshape(problems, -1) @ self._prior,
            np.concatenate([excess[:, :, None], slopes], 2),
        )
        trial, binding, low, high = moves, excess > 0.0, moves <= self._lower, moves >= self._upper
        for _ in range(MOST_ACTIVE_SETS):
            blocks = smooth + (slopes * binding[:, :, None]) @ limits.swapaxes(2, 3)
            outside = moves - np.where(low, self._lower, np.where(high, self._upper, moves))
            gradients = pull + (blocks[..., 0] + BOUND_STIFFNESS * outside).reshape(problems, -1)
            diagonal = self._damping[:, None, None] + BOUND_STIFFNESS * (low | high)
            hessians = np.tile(self._prior, (problems, 1, 1))
            blocks = blocks[..., 1:] + diagonal[..., None] * np.eye(size)
            hessians.reshape(problems, links, size, links, size)[:, each, :, each] += blocks.swapaxes(0, 1)
            steps = np.linalg.solve(hessians, -gradients[..., None]).reshape(moves.shape)
            trial, before = moves + steps, (binding, low, high)
            binding = excess + (steps[:, :, None] @ slopes)[:, :, 0] > 0.0
            low, high = trial <= self._lower, trial >= self._upper
            if all(map(np.array_equal, before, (binding, low, high))):
                break
        return np.asarray(trial.clip(self._lower, self._upper))

    def advance(self, moves: Array, softness: float) -> Array:
        """Take those of some moves that are better. Return the shares by which they change the costs."""
        trial = self._linearized(moves)
        before, after = self._costs(self._model, softness), self._costs(trial, softness)
        better = after < before
        for known, new in zip(self._model, trial, strict=True):
            known[better] = new[better]
        self._damping *= np.where(better, DAMPING_DOWN, DAMPING_UP)
        return np.asarray(np.abs(before - after) / before)

    def _costs(self, model: _Model, softness: float) -> Array:
        stiff = penalties(model.violations[:, :, 0] - self.allowed, softness)
        moves = model.moves.reshape(len(stiff), -1)
        squares = (model.strain[:, :, 0] ** 2).sum(axis=(1, 2)) + (stiff**2).sum(axis=(1, 2))
        return np.asarray(squares + (moves @ self._prior * moves).sum(axis=1))

    def _linearized(self, moves: Array) -> _Model:
        nudges = np.vstack([np.zeros(KEY_SIZE), np.diag(NUDGE * UNITS)[self._free]])
        keys = self.moved(moves)[:, :, None] + nudges
        terms = self._measure(keys.reshape(-1, KEY_SIZE))
        strain, violations = (
            each.reshape(*keys.shape[:3], -1).copy() for each in (terms.strain, terms.violations)
        )
        for each in (strain, violations):
            each[:, :, 1:] = (each[:, :, 1:] - each[:, :, :1]) / NUDGE
        return _Model(moves, strain, violations)
