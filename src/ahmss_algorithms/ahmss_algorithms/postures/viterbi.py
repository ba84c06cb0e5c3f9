"""This module has the Viterbi algorithm, for sequences of choices in which a change costs something."""

import numpy as np

from ahmss_core.math.arrays import Array


def cheapest_sequence(costs: Array, switching: Array) -> list[int]:
    """Return the cheapest choice at each time, for `costs` (time, choice) and `switching` (from, to)."""
    totals, into = [costs[0]], switching.T.copy()
    for row in costs[1:]:
        totals.append(np.minimum.reduce(into + totals[-1], axis=1) + row)
    sequence = [int(totals[-1].argmin())]
    for total in reversed(totals[:-1]):
        sequence.append(int((total + into[sequence[-1]]).argmin()))
    return sequence[::-1]
