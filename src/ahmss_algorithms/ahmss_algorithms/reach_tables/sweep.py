"""The sweep samples the joints' ranges at random, and keeps the best posture that falls in each cell."""

from collections.abc import Callable

import numpy as np

from ahmss_algorithms.reach_tables.arm import LOWER, UPPER, Arm, clear_of_trunk, hand_on_forearm
from ahmss_algorithms.reach_tables.grid import INCH, Indices, Lattice, Orientations
from ahmss_algorithms.reach_tables.pruning import NEUTRAL
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array

POSTURES = 40_000_000  # at two inches; it goes with the number of cells
ARMS, HANDS = 1024, 48  # each round puts every one of so many hands on so many arms
SEED = 1993
EMPTY = np.iinfo(np.int64).max


def sweep(
    arm: Arm, lattice: Lattice, turns: Orientations, cost_of_pairs: Callable[[Array, Array], Array]
) -> tuple[Indices, Array]:
    """Return the cells that the palm reaches, and the angles (cell, 9) of least cost for each."""
    random, per_point = np.random.default_rng(SEED), len(turns.centres)
    rounds = max(round(POSTURES * (2 * INCH / lattice.spacing) ** 3 / (ARMS * HANDS)), 20)
    uppers = _drawn(arm, random, rounds * ARMS)[:, UPPER]
    lowers = _drawn(arm, random, rounds * HANDS)[:, LOWER]
    best = np.full(lattice.side**3 * per_point, EMPTY)
    for number in range(rounds):
        rows = np.arange(number * ARMS, (number + 1) * ARMS)
        bones, lower = arm.bones(uppers[rows]), lowers[number * HANDS : (number + 1) * HANDS]
        clear, hands = clear_of_trunk(bones), hand_on_forearm(lower)
        rows, forearms = rows[clear], bones.forearm[clear]
        # Turning is linear in what is turned, so all the pairs take one matrix product.
        quaternions = rotations.multiply(forearms[:, None], np.eye(4)).transpose(2, 0, 1) @ hands.T
        reach = rotations.to_matrix(forearms).swapaxes(0, 1) @ rotations.rotate(hands, arm.offsets[4]).T
        palms = (bones.wrist[clear].T[..., None] + reach).reshape(3, -1)
        cells = lattice.nearest(*palms) * per_point + turns.nearest(quaternions.reshape(4, -1))
        # Positive floats sort as their bits do, so one minimum finds both the cost and whose it is.
        costs = np.abs(cost_of_pairs(uppers[rows], lower)).astype(np.float32).view(np.int32).astype(np.int64)
        np.minimum.at(best, cells, (costs << 32 | rows[:, None] * HANDS + np.arange(HANDS)).ravel())
    cells = np.flatnonzero(best != EMPTY)
    row, hand = np.divmod(best[cells] & 0xFFFFFFFF, HANDS)
    return cells, np.column_stack([uppers[row], lowers[row // ARMS * HANDS + hand]])


def _drawn(arm: Arm, random: np.random.Generator, count: int) -> Array:
    """Return random angles (count, 9).

    Half are spread evenly, and the others gather toward neutral, where the best of a cell mostly lies.
    """
    angles = random.uniform(arm.lower, arm.upper, (count, len(NEUTRAL)))
    middle = np.clip(NEUTRAL, arm.lower, arm.upper)
    angles[::2] = middle + (angles[::2] - middle) * np.sqrt(random.random(angles[::2].shape))
    return angles
