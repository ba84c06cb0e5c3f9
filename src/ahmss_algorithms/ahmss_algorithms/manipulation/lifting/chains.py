"""This module improves a guessed motion, as a chain of key postures whose variables are their departures."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ahmss_algorithms.manipulation.lifting.descent import GUESS_SOFTNESS, SLACK, Descent, penalties
from ahmss_algorithms.manipulation.lifting.keys import KEY_SIZE, UNITS
from ahmss_algorithms.manipulation.lifting.strain import Terms
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import interpolated, smoothed

KNOTS = np.linspace(0.0, 1.0, 10)  # shares of a motion, from the load's resting place to upright
INNER = slice(1, -1)
FINE = np.linspace(0.0, 1.0, 28)  # at which it is tested
PER_KNOT = 16  # samples of the curve through them
EVEN = np.linspace(0.0, 1.0, PER_KNOT * (len(KNOTS) - 1) + 1)
SOFTNESS, MOST_ROUNDS = 3.0, 5  # of the penalties in a first round, and the stiff rounds that may follow
MOST_GUESSES = 2  # that are improved


def _rounding() -> Array:
    """Return the weight of each knot in the curve through them (EVEN, knot)."""
    margins = (PER_KNOT, PER_KNOT), (0, 0)
    lines = np.pad(interpolated(EVEN, KNOTS, np.eye(len(KNOTS))), margins, "reflect", reflect_type="odd")
    return smoothed(lines, PER_KNOT)[PER_KNOT:-PER_KNOT]


ROUNDING = _rounding()


class ChainStyle(NamedTuple):
    """Holds the weights of a motion's problem. Lengths are metres, and costs are in units of strain."""

    strain_share: float = 0.3
    """Strain terms count by this share, against departures from the guess."""
    tie: float = 14.0
    """A departure's change by one unit from knot to knot costs this much."""
    later_guess: float = 2.0
    easing: float = 0.2
    """A gap may be as small as it is at either end, plus this much for the whole motion from there."""
    joint_tolerance: float = 0.007
    gap_tolerance: float = 0.024
    """A violation of this much is let pass on the way, since each limit has a margin."""
    near_enough: float = 0.03
    worth_repair: float = 0.06
    """A guess with less violation needs no soft round, and a motion with more excess is given up."""


STYLE = ChainStyle()


class KeyMotion(NamedTuple):
    """Holds key postures at the KNOTS, and the metres by which the motion is past its tolerances."""

    keys: Array
    excess: float = 0.0

    def at(self, shares: Array) -> Array:
        """Return key postures at shares of it, on a curve that rounds the knots and keeps the ends."""
        return interpolated(shares, EVEN, ROUNDING) @ self.keys


class MotionProblem(NamedTuple):
    """Says which numbers of the key postures are `free`, within what bounds, and how they are measured."""

    free: Array
    bounds: Array
    measure: Callable[[Array], Terms]
    units: Array = UNITS
    """A departure of this much costs one unit of strain."""
    held_until: float = 0.0
    """The gaps of the first end will do until this share of the motion."""

    def solve(self, guesses: Array) -> KeyMotion:
        """Improve the best of some guesses (guess, knot, KEY_SIZE). They share their ends, plainest first."""
        terms = self.measure(np.vstack([guesses[0, [0, -1]], *guesses[:, INNER]]))
        violations, counts = terms.violations, (terms.joints.shape[1], terms.gaps.shape[1])
        allowed, between_knots = (self._allowances(violations[:2], shares) for shares in (KNOTS[INNER], FINE))
        tolerances = np.repeat([STYLE.joint_tolerance, STYLE.gap_tolerance], counts)
        stiff = penalties(violations[2:].reshape(len(guesses), *allowed.shape) - allowed, GUESS_SOFTNESS)
        strain = STYLE.strain_share * terms.strain[2:].reshape(len(guesses), -1)
        costs = (
            (stiff**2).sum(axis=(1, 2))
            + (strain**2).sum(axis=1)
            + STYLE.later_guess * np.arange(len(guesses))
        )
        motions = []
        for guess in guesses[np.argsort(costs, kind="stable")[:MOST_GUESSES]]:
            for motion in self._improvements(guess, allowed, between_knots, tolerances):
                if motion.excess <= 0.0:
                    return motion
                motions.append(motion)
        return min(motions, key=lambda each: each.excess)

    def _improvements(
        self, guess: Array, allowed: Array, between_knots: Array, tolerances: Array
    ) -> Iterator[KeyMotion]:
        """Yield a motion after each round on one guess, for as long as there is hope."""

        def measure(keys: Array) -> Terms:
            strain, joints, gaps = self.measure(keys)
            return Terms(STYLE.strain_share * strain, joints, gaps)

        bounds = np.broadcast_to(self.bounds.reshape(2, -1, KEY_SIZE), (2, *guess.shape))[:, INNER]
        descent = Descent(measure, guess[None, INNER], self.free, bounds, self._prior())
        descent.allowed, nearby = allowed, np.abs(KNOTS[INNER, None] - FINE) < KNOTS[1]
        if descent.worst[0] > STYLE.near_enough:
            descent.advance(descent.propose(SOFTNESS), SOFTNESS)
        for number in range(MOST_ROUNDS):
            moves = descent.propose(1.0)
            keys = np.vstack([guess[0], *descent.moved(moves), guess[-1]])
            left = self.measure(KeyMotion(keys).at(FINE)).violations - between_knots
            excess = float((left - tolerances).max())
            yield KeyMotion(keys, excess)
            if number and excess > STYLE.worth_repair:
                return
            descent.advance(moves, 1.0)
            if number:  # the curve cuts corners, so the knots beside a violation are asked for that much more
                descent.allowed = descent.allowed - (
                    np.maximum(left - tolerances / 2, 0.0) * nearby[..., None]
                ).max(axis=1)

    def _prior(self) -> Array:
        """Return the cost of departures from a guess, and of their changes from knot to knot."""
        hops = np.diff(np.eye(len(KNOTS))[:, INNER], axis=0)
        along = np.eye(hops.shape[1]) + STYLE.tie * hops.T @ hops
        return np.kron(along, np.diag((UNITS / self.units)[self.free] ** 2))

    def _allowances(self, violations: Array, shares: Array) -> Array:
        """Return the violations that are excused at shares of the motion, from those (2, n) at its ends."""
        first, last = np.maximum(violations + SLACK, 0.0)
        last = last.clip(max=STYLE.gap_tolerance / 2)  # the stance was solved for its gaps, but this was not
        from_first, from_last = np.maximum(shares[:, None] - self.held_until, 0.0), 1.0 - shares[:, None]
        return np.maximum(first - STYLE.easing * from_first, last - STYLE.easing * from_last).clip(min=0.0)
