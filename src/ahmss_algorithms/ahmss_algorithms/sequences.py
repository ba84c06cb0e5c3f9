"""The cheapest sequence of choices, where it costs something to change from one to the next."""

from ahmss_core.arrays import Array


def cheapest_sequence(costs: Array, switching: Array) -> list[int]:
    """For costs (time, choice), and (from, to)."""
    total, before = costs[0], []
    for row in costs[1:]:
        options = total[:, None] + switching
        before.append(options.argmin(axis=0))
        total = options.min(axis=0) + row
    sequence = [int(total.argmin())]
    for choices in reversed(before):
        sequence.append(int(choices[sequence[-1]]))
    return sequence[::-1]
