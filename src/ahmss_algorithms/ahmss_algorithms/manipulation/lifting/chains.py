"""This module improves a guessed motion, as a chain of key postures whose variables are their departures."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ahmss_algorithms.manipulation.least_squares import Chains, minimize
from ahmss_algorithms.manipulation.lifting.keys import KEY_SIZE, UNITS
from ahmss_algorithms.manipulation.lifting.solver import SOLVER, filled, penalties
from ahmss_algorithms.manipulation.lifting.strain import Terms
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import interpolated, smoothed

KNOTS = np.linspace(0.0, 1.0, 10)  # shares of a motion, from the load's resting place to upright
INNER = slice(1, -1)
FINE = np.linspace(0.0, 1.0, 28)  # at which it is tested
PER_KNOT = 16  # samples of the curve through them
# The penalties' softness, and how many guesses are kept in each round. The stiff rounds may be repeated.
SOFT, STIFF, MOST_REPEATS = (4.0, (2, 1)), (1.0, (1, 1)), 4


class ChainStyle(NamedTuple):
    """Holds the weights of a motion's problem. Lengths are metres, and costs are in units of strain."""

    strain_share: float = 0.3
    """Strain terms count by this share, against departures from the guess."""
    tie: float = 14.0
    """A departure's change by one unit from knot to knot costs this much."""
    later_guess: float = 2.0
    easing: float = 0.2
    """A gap may be as small as it is at either end, plus this much for the whole way from there."""
    joint_tolerance: float = 0.007
    gap_tolerance: float = 0.024
    """A violation of this much is let pass on the way, since each limit has a margin."""
    worth_repair: float = 0.06


STYLE = ChainStyle()


class Motion(NamedTuple):
    """Holds key postures at the KNOTS, and the metres by which the way is past its tolerances."""

    keys: Array
    excess: float = 0.0

    def at(self, shares: Array) -> Array:
        """Return key postures at shares of the way, on a curve that rounds the knots and keeps the ends."""
        even = np.linspace(0.0, 1.0, PER_KNOT * (len(KNOTS) - 1) + 1)
        margins = (PER_KNOT, PER_KNOT), (0, 0)
        lines = np.pad(interpolated(even, KNOTS, self.keys), margins, "reflect", reflect_type="odd")
        return interpolated(shares, even, smoothed(lines, PER_KNOT)[PER_KNOT:-PER_KNOT])


class MotionProblem(NamedTuple):
    """Says which numbers of the key postures are `free`, within what bounds, and how they are measured."""

    free: Array
    bounds: Array
    measure: Callable[[Array], Terms]
    units: Array = UNITS
    """A departure of this much costs one unit of strain."""
    held_until: float = 0.0
    """The gaps of the first end will do until this share of the way."""

    def solve(self, guesses: Array) -> Motion:
        """Improve the best of some guesses (guess, knot, KEY_SIZE). They share their ends, plainest first."""
        terms = self.measure(guesses.reshape(-1, KEY_SIZE))
        strain, violations = (
            each.reshape(*guesses.shape[:2], -1) for each in (terms.strain, terms.violations)
        )
        allowed, between_knots = (self._allowances(violations[0], shares) for shares in (KNOTS, FINE))
        costs = (penalties(violations - allowed, SOLVER.guess_softness) ** 2).sum(axis=(1, 2))
        costs += ((STYLE.strain_share * strain) ** 2).sum(axis=(1, 2)) + STYLE.later_guess * np.arange(
            len(costs)
        )
        guesses = guesses[np.argsort(costs, kind="stable")[: SOFT[1][0]]]
        guesses, keys = self._improved(guesses, guesses, allowed, *SOFT)

        counts = terms.joints.shape[1], terms.gaps.shape[1]
        tolerances, motions = np.repeat([STYLE.joint_tolerance, STYLE.gap_tolerance], counts), []
        for _ in range(MOST_REPEATS):
            guesses, keys = self._improved(guesses, keys, allowed, *STIFF)
            left = self.measure(Motion(keys[0]).at(FINE)).violations - between_knots
            motions.append(Motion(keys[0], float((left - tolerances).max())))
            if not 0.0 < motions[-1].excess < STYLE.worth_repair:
                break
            # The curve cuts corners, so the knots on either side of a violation are asked for that much more.
            nearby = np.abs(KNOTS[:, None] - FINE) < KNOTS[1]
            allowed -= (np.maximum(left - tolerances / 2, 0.0) * nearby[..., None]).max(axis=1)
        return min(motions, key=lambda each: each.excess)

    def _allowances(self, violations: Array, shares: Array) -> Array:
        """Return the violations that are excused at shares of the way, from those (knot, n) of any guess."""
        first, last = np.maximum(violations[[0, -1]] + SOLVER.slack, 0.0)
        last = last.clip(max=STYLE.gap_tolerance / 2)  # the stance was solved for its gaps, but this was not
        from_first, from_last = np.maximum(shares[:, None] - self.held_until, 0.0), 1.0 - shares[:, None]
        return np.maximum(first - STYLE.easing * from_first, last - STYLE.easing * from_last).clip(min=0.0)

    def _improved(
        self, guesses: Array, keys: Array, allowed: Array, softness: float, kept: tuple[int, ...]
    ) -> tuple[Array, Array]:
        """Return the guesses that are kept, and for each its keys after some more rounds."""
        is_end, free = np.isin(KNOTS, (0.0, 1.0))[:, None], self.free
        lower, upper = (np.where(is_end, 0.0, each - guesses)[..., free] for each in self.bounds)
        ties = np.tile(STYLE.tie / self.units[free] ** 2, (len(guesses), 1))
        chains = Chains(partial(self._residuals, guesses, allowed, softness), ties, lower, upper, UNITS[free])
        rows, departures = minimize(chains, (keys - guesses)[..., free], kept)
        keys = guesses[rows]
        keys[..., free] += departures
        return guesses[rows], keys

    def _residuals(
        self, guesses: Array, allowed: Array, softness: float, rows: Array, values: Array
    ) -> Array:
        departures, base = values[:, INNER], guesses[rows, INNER]
        terms = self.measure(filled(base, self.free, base[:, :, None, self.free] + departures))
        strain, violations = (
            each.reshape(*departures.shape[:3], -1) for each in (terms.strain, terms.violations)
        )
        stiff = penalties(violations - allowed[INNER, None], softness)
        whole = np.concatenate(
            [STYLE.strain_share * strain, stiff, departures / self.units[self.free]], axis=-1
        )
        return np.pad(whole, ((0, 0), (1, 1), (0, 0), (0, 0)))
