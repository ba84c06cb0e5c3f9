"""This module is the revised NIOSH lifting equation (Waters, Putz-Anderson and Garg, 1994), in cm and kg.

The metric equation's weights are about 3% below those of the one in inches and pounds.
"""

from math import prod
from typing import NamedTuple

import numpy as np

LOAD_CONSTANT = 23.0  # kilograms
KNUCKLE_HEIGHT = 75.0  # centimetres
MOST_H, MOST_V, MOST_D, MOST_A = 63.0, 175.0, 175.0, 135.0  # centimetres and degrees
# By lifts a minute: for up to 1, 2 and 8 hours, each with the hands below knuckle height and then above.
FREQUENCY_MULTIPLIERS = {
    0.2: (1.00, 1.00, 0.95, 0.95, 0.85, 0.85),
    0.5: (0.97, 0.97, 0.92, 0.92, 0.81, 0.81),
    1.0: (0.94, 0.94, 0.88, 0.88, 0.75, 0.75),
    2.0: (0.91, 0.91, 0.84, 0.84, 0.65, 0.65),
    3.0: (0.88, 0.88, 0.79, 0.79, 0.55, 0.55),
    4.0: (0.84, 0.84, 0.72, 0.72, 0.45, 0.45),
    5.0: (0.80, 0.80, 0.60, 0.60, 0.35, 0.35),
    6.0: (0.75, 0.75, 0.50, 0.50, 0.27, 0.27),
    7.0: (0.70, 0.70, 0.42, 0.42, 0.22, 0.22),
    8.0: (0.60, 0.60, 0.35, 0.35, 0.18, 0.18),
    9.0: (0.52, 0.52, 0.30, 0.30, 0.00, 0.15),
    10.0: (0.45, 0.45, 0.26, 0.26, 0.00, 0.13),
    11.0: (0.41, 0.41, 0.00, 0.23, 0.00, 0.00),
    12.0: (0.37, 0.37, 0.00, 0.21, 0.00, 0.00),
    13.0: (0.00, 0.34, 0.00, 0.00, 0.00, 0.00),
    14.0: (0.00, 0.31, 0.00, 0.00, 0.00, 0.00),
    15.0: (0.00, 0.28, 0.00, 0.00, 0.00, 0.00),
}
LEAST_FREQUENCY = min(FREQUENCY_MULTIPLIERS)
COUPLING_MULTIPLIERS = {"good": (1.0, 1.0), "fair": (0.95, 1.0), "poor": (0.9, 0.9)}


class Task(NamedTuple):
    """A task is one end of a lift, in centimetres and degrees."""

    h: float
    v: float
    d: float
    a: float
    origin_v: float | None = None
    """The frequency table is entered by the origin's V, also at the destination."""


class Multipliers(NamedTuple):
    """Each multiplier is from 0 to 1. One is 0 where its variable is beyond the equation's range."""

    hm: float
    vm: float
    dm: float
    am: float
    fm: float
    cm: float

    @property
    def rwl(self) -> float:
        """Return the recommended weight limit, in kilograms."""
        return LOAD_CONSTANT * prod(self)

    @property
    def beyond_range(self) -> list[str]:
        """Return in words each cause of a limit of 0."""
        causes = (
            f"H is over {MOST_H:g} cm",
            f"V is not within 0 to {MOST_V:g} cm",
            f"D is over {MOST_D:g} cm",
            f"A is over {MOST_A:g}°",
            "the frequency is too high for the duration",
        )
        return [cause for cause, multiplier in zip(causes, self, strict=False) if not multiplier]


def multipliers(
    task: Task, coupling: str, frequency: float = LEAST_FREQUENCY, hours: float = 1.0
) -> Multipliers:
    """Return the multipliers at one end of a lift, which is done `frequency` times a minute."""
    starts_high = (task.v if task.origin_v is None else task.origin_v) >= KNUCKLE_HEIGHT
    return Multipliers(
        hm=25 / max(task.h, 25) if task.h <= MOST_H else 0.0,
        vm=1 - 0.003 * abs(task.v - KNUCKLE_HEIGHT) if 0 <= task.v <= MOST_V else 0.0,
        dm=0.82 + 4.5 / max(task.d, 25) if task.d <= MOST_D else 0.0,
        am=1 - 0.0032 * task.a if task.a <= MOST_A else 0.0,
        fm=_frequency_multiplier(frequency, column=2 * ((hours > 1) + (hours > 2)) + starts_high),
        cm=COUPLING_MULTIPLIERS[coupling][task.v >= KNUCKLE_HEIGHT],
    )


def _frequency_multiplier(frequency: float, column: int) -> float:
    """Return the table's value, interpolated between rows. It is 0 past the last row that has one."""
    rows = {at: row[column] for at, row in FREQUENCY_MULTIPLIERS.items() if row[column]}
    return float(np.interp(frequency, list(rows), list(rows.values()), right=0.0))
