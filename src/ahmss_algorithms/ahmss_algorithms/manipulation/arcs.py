"""The ways to bow a hand's path, and the search for the cheapest."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np

from ahmss_core.math.arrays import Array
from ahmss_core.math.rotations import length

# Metres up, back toward the body, outward, and off the palm; then the elbow's swivel.
GENTLE_ARCS = np.array([(0.02, 0.02, 0.04, 0.035, 0.0), (0.06, 0.0, 0.0, 0.0, 0.0)])  # empty hand, full hand
_SMALL = product((0.0, 0.04, 0.1), (0.0, 0.05, 0.11), (0.0, 0.04, 0.08), (0.0, 0.04), [0.0])
_LARGE = product(
    (-0.04, 0.06, 0.16, 0.26),
    (-0.18, -0.08, 0.04, 0.13, 0.22),
    (-0.18, -0.09, 0.0, 0.1, 0.18),
    [0.03],
    (-0.5, 0.0, 0.5),
)
ARCS = np.unique([*GENTLE_ARCS, *_SMALL, *_LARGE], axis=0)
ARC_COST = np.array([1.0, 1.4, 1.0, 1.0, 0.15])
GENTLEST = 20  # arcs that are tried before any of the rest
NEARLY_AS_GOOD = 0.06
HOPEFULS, LAST_FEW = 4, 16  # arcs that are tried in full after each glance, and without another


class Faults(NamedTuple):
    """Of some arcs, at some looks along the way. A further look can only add to them."""

    shortfalls: Array
    """(look or halfway between two, arc, point): of the room that is wanted."""
    unease: Array
    """Each arc's cost in the joints."""

    def costs(self) -> Array:
        """Each half of the way counts by itself, so that a squeeze at one end excuses none at the other."""
        count = len(self.shortfalls)
        halves = self.shortfalls[: (count + 1) // 2], self.shortfalls[count // 2 :]
        return 5.0 * np.hypot(*(length(half.max(axis=0)) for half in halves)) + self.unease


def cheapest_arc(
    gentle: Array, faults: Faults, showiness: Callable[[Array], Array], look: Callable[[Array, slice], Faults]
) -> Array:
    """`faults` are the gentle arc's. `showiness` gives a cost of arcs that takes no look.

    One glance at where others failed puts a floor under each arc's cost, which rules most of them out.
    """
    departures = length((ARCS - gentle) * ARC_COST)
    best, least = gentle, (faults.costs() + showiness(gentle[None]))[0]
    halves = 2 * np.arange(len(faults.shortfalls)) // len(faults.shortfalls)  # that each look lies in
    for batch in np.split(np.argsort(departures, kind="stable"), (1, GENTLEST))[1:]:
        if least < departures[batch[0]] + NEARLY_AS_GOOD:
            break
        arcs = ARCS[batch]
        known = departures[batch] + showiness(arcs)
        seen = Faults(np.zeros((2, len(arcs), faults.shortfalls.shape[-1])), np.zeros(len(arcs)))
        floors, left = known, np.flatnonzero(known < least)
        unexplained = faults.shortfalls
        while len(left):
            if len(left) > LAST_FEW:
                worst = int(length(unexplained).sum(axis=1).argmax())
                glance = look(arcs[left], slice(worst // 2, (worst + 3) // 2))
                half = seen.shortfalls[halves[worst]]
                half[left] = np.maximum(half[left], glance.shortfalls.max(axis=0))
                seen.unease[left] = np.maximum(seen.unease[left], glance.unease)
                floors = known + seen.costs()
                left = left[np.argsort(floors[left], kind="stable")][: np.sum(floors[left] < least)]
            some, left = np.split(left, [HOPEFULS if len(left) > LAST_FEW else LAST_FEW])
            if len(some):
                faults = look(arcs[some], slice(0, None))
                costs = known[some] + faults.costs()
                if costs.min() < least:
                    best, least = arcs[some[costs.argmin()]], costs.min()
                unexplained = np.maximum(faults.shortfalls - seen.shortfalls[halves[:, None], some], 0.0)
            left = left[floors[left] < least]
    return best
