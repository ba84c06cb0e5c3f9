"""This module accumulates the readings of a measure into one figure of the report."""

from dataclasses import dataclass, field
from math import degrees
from typing import NamedTuple, Self

from ahmss.quality.report import Figure

PER_SI_UNIT = {"mm": 1000.0, "cm": 100.0, "cm/s": 100.0, "deg": degrees(1.0), "m/s2": 1.0}
PER_SI_UNIT |= {"": 1.0, "s": 1.0, "deg/s": degrees(1.0)}
ROUNDING = 1e-6  # of the figure's unit, so that a limit of zero can be met in floating point


class Reading(NamedTuple):
    """A reading is one value in metres, radians and seconds, and where in the run it was found."""

    value: float
    frame: int
    time: float
    human: str | None
    detail: str


def worst_of(*readings: Reading | None) -> Reading | None:
    """Return the reading with the largest value, and the earliest of equal ones."""
    return max(filter(None, readings), key=lambda each: (each.value, -each.frame), default=None)


@dataclass
class Metric:
    """A metric keeps its worst reading. `limit` is its threshold, in `unit`."""

    name: str
    limit: float
    unit: str
    measured: bool = False
    """This says whether there was anything to measure.

    A reading sets it; solids that never meet give none.
    """
    worst: Reading | None = None
    is_occasional: bool = False
    """If true, a report lists it only if it was measured."""

    @property
    def si_limit(self) -> float:
        return self.limit / PER_SI_UNIT[self.unit]

    def observe(self, reading: Reading | None) -> None:
        """Keep the reading if it is the worst so far. None is ignored."""
        if reading:
            self.measured, self.worst = True, worst_of(self.worst, reading)

    def merge(self, later: Self) -> None:
        """Take in what the same metric observed in a later chunk."""
        self.measured |= later.measured
        self.observe(later.worst)

    def figure(self) -> Figure:
        """Return the worst reading as a figure of the report, converted to `unit`."""
        if not self.worst or self.worst.value <= 0.0:
            return Figure(self.name, 0.0, self.limit, self.unit, True, None, None, None, "", self.measured)
        value, frame, time, human, detail = self.worst
        value *= PER_SI_UNIT[self.unit]
        passed = value <= self.limit + ROUNDING
        return Figure(self.name, value, self.limit, self.unit, passed, human, frame, time, detail)


@dataclass
class MeanMetric(Metric):
    """This metric is the largest of the people's means, placed at that person's largest sample."""

    sums: dict[str | None, tuple[float, int, Reading]] = field(default_factory=dict)
    """This holds each person's total, number of samples and largest sample."""

    def observe_samples(self, total: float, count: int, largest: Reading) -> None:
        total_before, count_before, largest_before = self.sums.get(largest.human, (0.0, 0, None))
        largest = worst_of(largest_before, largest) or largest
        self.sums[largest.human] = total_before + total, count_before + count, largest

    def merge(self, later: Self) -> None:
        for each in later.sums.values():
            self.observe_samples(*each)

    def figure(self) -> Figure:
        means = Metric(self.name, self.limit, self.unit)
        for total, count, largest in self.sums.values():
            means.observe(largest._replace(value=total / count))
        return means.figure()
