"""This module holds the results of the quality check, and prints them."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from math import isfinite
from typing import Any

from ahmss_core.runs.recording import ActionRecord

HEADING = f"      {'metric':24}{'value':>8}    {'threshold':11}worst moment"


@dataclass(frozen=True)
class Figure:
    """This is the result of one metric. `limit` is its threshold, and like `value` it is in `unit`.

    `frame` and `time` are None where the value is zero.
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
    measured: bool = True
    """This is False where the run gave nothing to measure, such as a seat that no one took.

    The value is then zero.
    """

    def __str__(self) -> str:
        if not self.measured:
            return f"--    {self.name:24}{'n/a':>8}"
        verdict, relation = ("ok  ", "<=") if self.passed else ("FAIL", "> ")
        reading = f"{self.name:24}{self.value:8.2f} {relation} {self.limit:<4g}{self.unit:6}"
        if self.frame is None:
            return f"{verdict}  {reading}".rstrip()
        who = f"{self.human}: " if self.human else ""
        return f"{verdict}  {reading}{self.time:7.2f} s  frame {self.frame:<6}{who}{self.detail}"


def _is_failure(action: ActionRecord) -> bool:
    """Return whether an action fails the check.

    `on_fail: skip` excuses what the scene does not allow, but not a fault of the program.
    """
    return action.status == "failed" or (action.status == "skipped" and action.code == "algorithm")


@dataclass(frozen=True)
class Report:
    """A report holds the result of each metric of a run, and the actions that failed or were skipped."""

    figures: list[Figure]
    failures: list[ActionRecord]
    """These are the actions that failed, and those that were skipped because an algorithm broke."""
    skipped: list[ActionRecord] = field(default_factory=list)
    """These are the actions that were skipped, for whatever cause."""

    @classmethod
    def of(cls, figures: list[Figure], actions: list[ActionRecord]) -> "Report":
        skipped = [action for action in actions if action.status == "skipped"]
        return cls(figures, [action for action in actions if _is_failure(action)], skipped)

    @property
    def broken(self) -> list[Figure]:
        return [figure for figure in self.figures if not figure.passed]

    @property
    def passed(self) -> bool:
        return not (self.broken or self.failures)

    def __getitem__(self, name: str) -> Figure:
        return {figure.name: figure for figure in self.figures}[name]

    def as_dict(self) -> dict[str, Any]:
        """Return the report as JSON data. JSON has no infinity, so such a value becomes None."""
        figures = [asdict(one) | ({} if isfinite(one.value) else {"value": None}) for one in self.figures]
        return {
            "passed": self.passed,
            "figures": figures,
            "failures": list(map(asdict, self.failures)),
            "skipped": list(map(asdict, self.skipped)),
        }

    @property
    def tally(self) -> str:
        """Return the summary line that ends the printed report."""
        measured = sum(figure.measured for figure in self.figures)
        broken, failed = len(self.broken), len(self.failures)
        if not measured:
            metrics = "no metric had anything to measure"
        elif broken:
            exceed = "exceeds its threshold" if broken == 1 else "exceed their thresholds"
            metrics = f"{broken} of {measured} metrics {exceed}"
        else:
            metrics = f"{measured} of {measured} metrics are within their thresholds"
        actions = f"{failed or 'no'} action{'s' if failed > 1 else ''} failed"
        excused = sum(not _is_failure(action) for action in self.skipped)
        skips = f" {excused} {'was' if excused == 1 else 'were'} skipped." if excused else ""
        return f"The check {'passed' if self.passed else 'failed'}: {metrics}, and {actions}.{skips}"

    def __str__(self) -> str:
        listed = [*self.failures, *(action for action in self.skipped if not _is_failure(action))]
        # A script that loops may skip the same step for the same cause all day.
        counts = Counter(map(_line_for, listed))
        actions = [line if count == 1 else f"{line} ({count} times)" for line, count in counts.items()]
        return "\n".join([HEADING, *map(str, self.figures), *actions, self.tally])


def _line_for(action: ActionRecord) -> str:
    if action.status == "failed":
        return f"FAIL  {action.human} could not {action.command}: {action.reason}"
    if _is_failure(action):
        return f"FAIL  {action.human} skipped {action.command}, as an algorithm broke: {action.reason}"
    return f"skip  {action.human} skipped {action.command}: {action.reason}"
