"""Keeps the worst reading of one figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import degrees

import numpy as np
from numpy.typing import NDArray

from ahmss.quality.report import Figure
from ahmss_core.arrays import Array

Frames = NDArray[np.intp]
Mask = NDArray[np.bool_]

PER_SI_UNIT = {"mm": 1000.0, "cm": 100.0, "cm/s": 100.0, "deg": degrees(1.0), "m/s2": 1.0}
ROUNDING = 1e-6  # of the figure's unit, so that a limit of zero can be met in floating point


@dataclass
class Gauge:
    """The limit is in `unit`. Readings come in metres, radians and seconds."""

    name: str
    limit: float
    unit: str
    _value: float = 0.0
    _human: str | None = None
    _frame: int | None = None
    _detail: str = ""

    @property
    def si_limit(self) -> float:
        return self.limit / PER_SI_UNIT[self.unit]

    def read(self, value: float, frame: int, human: str | None, detail: str) -> None:
        value = float("inf") if np.isnan(value) else float(value) * PER_SI_UNIT[self.unit]
        if value > self._value:
            self._value, self._frame, self._human, self._detail = value, int(frame), human, detail

    def read_worst(self, values: Array, frames: Frames, human: str | None, details: Sequence[str]) -> None:
        """`values` has a row for each of the frames, and a column for each of the details."""
        if values.size:
            row, column = divmod(int(values.argmax()), len(details))
            self.read(values.max(), frames[row], human, details[column])

    def figure(self, times: Array) -> Figure:
        passed = self._value <= self.limit + ROUNDING
        time = None if self._frame is None else float(times[self._frame])
        return Figure(
            self.name,
            self._value,
            self.limit,
            self.unit,
            passed,
            self._human,
            self._frame,
            time,
            self._detail,
        )
