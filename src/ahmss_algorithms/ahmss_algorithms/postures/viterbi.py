"""The cheapest sequence of choices, where it costs something to change from one to the next."""

import numpy as np

from ahmss_core.math.arrays import Array


def cheapest_sequence(costs: Array, switching: Array) -> list[int]:
    """For costs (time, choice), and (from, to)."""
    totals, into = [costs[0]], switching.T.copy()
    for row in costs[1:]:
        totals.append(np.minimum.reduce(into + totals[-1], axis=1) + row)
    sequence = [int(totals[-1].argmin())]
    for total in reversed(totals[:-1]):
        sequence.append(int((total + into[sequence[-1]]).argmin()))
    return sequence[::-1]
