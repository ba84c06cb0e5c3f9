"""This module lists the arcs by which a hand's path may bow, and finds the cheapest by branch and bound.

An arc is seven numbers. Five apply in full halfway along the path: metres up, back toward the body, outward
and off the palm, and radians of the elbow's swivel. The last two are metres up and back a quarter of the way
from rest, which take a hand past an edge that it hangs beside.
"""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np

from ahmss_core.math.arrays import Array
from ahmss_core.math.rotations import length

# These are for an empty hand, and for a full one.
GENTLE_ARCS = np.array([(0.02, 0.02, 0.04, 0.035, 0.0, 0.0, 0.0), (0.06, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)])
_SMALL = product((0.0, 0.04, 0.1), (0.0, 0.05, 0.11), (0.0, 0.04, 0.08), (0.0, 0.04), [0.0])
_LARGE = product(
    (-0.04, 0.06, 0.16, 0.26),
    (-0.18, -0.08, 0.04, 0.13, 0.22),
    (-0.18, -0.09, 0.0, 0.1, 0.18),
    [0.03],
    (-0.5, 0.0, 0.5),
)
_EARLY = product((0.0, 0.06), [0.0], (0.0, 0.05), [0.03], [0.0], (0.07, 0.14, 0.21), (0.0, 0.07, 0.13))
ARCS = np.unique([*GENTLE_ARCS, *((*each, 0.0, 0.0) for each in (*_SMALL, *_LARGE)), *_EARLY], axis=0)
# Each unit by which an arc departs from the gentle one costs this much.
ARC_COST = np.array([1.0, 1.4, 1.0, 1.0, 0.15, 0.8, 1.0])
SHORTFALL_COST = 5.0  # of each metre of missing clearance
BATCH = 12  # arcs that are evaluated in full at once: the gentlest at first, and those that are left at last
CANDIDATES = 4  # arcs that are evaluated in full after each tightening of the lower bounds
# An arc is not looked at unless it could save this much, and this share of the best one's cost besides.
LEAST_SAVING, LEAST_SHARE_SAVED = 0.1, 0.25


class ArcCosts(NamedTuple):
    """Holds what some arcs cost at some samples of the path. Further samples can only add to it."""

    shortfalls: Array
    """These (sample or midpoint, arc, point on the arm) say how much of the wanted clearance is missing."""
    joint_costs: Array
    """These (arc,) say how near each arc takes a joint to the end of its range."""

    def costs(self) -> Array:
        """Return each arc's cost. The path's halves count apart, so that a squeeze in one excuses none."""
        count = len(self.shortfalls)
        halves = self.shortfalls[: (count + 1) // 2], self.shortfalls[count // 2 :]
        return SHORTFALL_COST * np.hypot(*(length(half.max(axis=0)) for half in halves)) + self.joint_costs


def cheapest_arc(
    gentle: Array,
    gentle_costs: ArcCosts,
    prior_cost: Callable[[Array], Array],
    evaluate: Callable[[Array, slice], ArcCosts],
) -> Array:
    """Return an arc that costs nearly the least, by branch and bound, starting from the gentle one.

    `prior_cost` costs arcs (n, 7) with no collision test, and `evaluate` tests them at a run of samples.
    Testing just the sample where other arcs failed gives a lower bound, which rules most arcs out.
    """
    departures = length((ARCS - gentle) * ARC_COST)
    lower_bounds = priors = departures + prior_cost(ARCS)
    best, least = gentle, (gentle_costs.costs() + prior_cost(gentle[None]))[0]
    samples, _, points = gentle_costs.shortfalls.shape
    halves = 2 * np.arange(samples) // samples  # the half of the path that each sample lies in
    seen = ArcCosts(np.zeros((2, len(ARCS), points)), np.zeros(len(ARCS)))

    def promising(arcs: Array) -> Array:
        return arcs[lower_bounds[arcs] < (1.0 - LEAST_SHARE_SAVED) * least - LEAST_SAVING]

    left, count = promising(np.argsort(departures, kind="stable")[1:]), BATCH
    while len(left):
        candidates, full = left[:count], evaluate(ARCS[left[:count]], slice(0, None))
        costs = priors[candidates] + full.costs()
        if costs.min() < least:
            best, least = ARCS[candidates[costs.argmin()]], costs.min()
        left = promising(left[count:])
        if len(left) > BATCH:
            unexplained = np.maximum(full.shortfalls - seen.shortfalls[halves[:, None], candidates], 0.0)
            worst = int(length(unexplained).sum(axis=1).argmax())
            at_worst = evaluate(ARCS[left], slice(worst // 2, (worst + 3) // 2))
            half = seen.shortfalls[halves[worst]]
            half[left] = np.maximum(half[left], at_worst.shortfalls.max(axis=0))
            seen.joint_costs[left] = np.maximum(seen.joint_costs[left], at_worst.joint_costs)
            lower_bounds = priors + seen.costs()
            left = promising(left[np.argsort(lower_bounds[left], kind="stable")])
        count = CANDIDATES if len(left) > BATCH else BATCH
    return best
