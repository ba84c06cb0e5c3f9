"""What the check found."""

from dataclasses import asdict, dataclass
from math import isfinite
from typing import Any

from ahmss_core.recording import ActionRecord


@dataclass(frozen=True)
class Figure:
    """The worst that one measure found. `value` and `limit` are in `unit`.

    `frame` and `time` are None where the run gave nothing to measure, such as a seat that no one took.
    """

    name: str
    value: float
    limit: float
    unit: str
    passed: bool
    human: str | None
    frame: int | None
    time: float | None
    detail: str

    def __str__(self) -> str:
        reading = f"{self.name:24}{self.value:8.2f} of {self.limit:<4g}{self.unit:6}"
        verdict = "ok  " if self.passed else "FAIL"
        if self.frame is None:
            return f"{verdict}  {reading}"
        who = f"{self.human}: " if self.human else ""
        return f"{verdict}  {reading}{self.time:7.2f} s  frame {self.frame:<6}{who}{self.detail}"


@dataclass(frozen=True)
class Report:
    figures: list[Figure]
    failures: list[ActionRecord]
    """The actions that failed."""

    @property
    def broken(self) -> list[Figure]:
        return [figure for figure in self.figures if not figure.passed]

    @property
    def passed(self) -> bool:
        return not (self.broken or self.failures)

    def __getitem__(self, name: str) -> Figure:
        return {figure.name: figure for figure in self.figures}[name]

    def as_dict(self) -> dict[str, Any]:
        """Fit for JSON, which has no infinity: such a value is None."""
        figures = [asdict(one) | ({} if isfinite(one.value) else {"value": None}) for one in self.figures]
        return {"passed": self.passed, "figures": figures, "failures": list(map(asdict, self.failures))}

    def __str__(self) -> str:
        failures = [f"FAIL  {one.human} could not {one.command}: {one.reason}" for one in self.failures]
        tally = f"{len(self.figures) - len(self.broken)} of {len(self.figures)} figures are within limits."
        return "\n".join([*map(str, self.figures), *failures, tally])
