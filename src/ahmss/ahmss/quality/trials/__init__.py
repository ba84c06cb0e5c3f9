"""This package tries each affordance of an object type from several sides, and measures the motion."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import yaml

from ahmss import api
from ahmss.quality import Report
from ahmss.quality.checking import check
from ahmss.quality.trials import crossing
from ahmss.quality.trials.placement import SIDES, Specimen, is_type, own_folders, specimen
from ahmss.quality.trials.scripting import CannotTry, setup_for, wording
from ahmss_core.errors import InputError, unknown_name
from ahmss_core.formats.scenarios.draft import Draft
from ahmss_core.scene.world import World

__all__ = ["Trial", "TypeReport", "check_type", "is_type", "trials"]

HEIGHTS = (1.2, 2.2)


@dataclass(frozen=True)
class Trial:
    """A trial is one action, tried from one side by a person of one height in metres."""

    action: str
    side: str
    height: float
    scenario: str
    """This is the text of a scenario file that repeats it."""
    report: Report | None
    untried: str = ""
    """This says why there is no report."""

    @property
    def passed(self) -> bool:
        return self.report is None or self.report.passed

    def as_dict(self) -> dict[str, Any]:
        found = self.report.as_dict() if self.report else {"failures": [], "figures": []}
        return {
            "action": self.action,
            "side": self.side,
            "height": self.height,
            "passed": self.passed,
            "untried": self.untried,
            "failures": found["failures"],
            "broken": [figure for figure in found["figures"] if not figure["passed"]],
            "scenario": self.scenario,
        }

    def __str__(self) -> str:
        if self.report is None:
            return f"--    {self.action} was not tried: {self.untried}"
        lines = [
            f"{'ok  ' if self.passed else 'FAIL'}  {self.action} from the {self.side}, {self.height:g} m tall"
        ]
        lines += [f"could not {one.command}: {one.reason}" for one in self.report.failures]
        lines += [
            f"{one.name} is {one.value:.2f} at {one.time:.2f} s, which exceeds its threshold of "
            f"{one.limit:g} {one.unit}: {one.detail}"
            for one in self.report.broken
        ]
        return "\n        ".join(lines)


@dataclass(frozen=True)
class TypeReport:
    """This holds every trial of one object type."""

    type: str
    trials: list[Trial]

    @property
    def passed(self) -> bool:
        return all(trial.passed for trial in self.trials)

    @property
    def tally(self) -> str:
        made = [trial.passed for trial in self.trials if trial.report]
        if not self.trials:
            return f"{self.type} has no mistakes, and affords no action to try."
        return f"{sum(made)} of {len(made)} trials passed the check."

    def as_dict(self) -> dict[str, Any]:
        return {"type": self.type, "passed": self.passed, "trials": [each.as_dict() for each in self.trials]}

    def __str__(self) -> str:
        return "\n".join([*map(str, self.trials), self.tally])


def check_type(
    type: str | Path,
    *,
    heights: Sequence[float] = (),
    actions: Sequence[str] = (),
    sides: Sequence[str] = (),
    on: str | None = None,
    object_folders: Sequence[str | Path] = (),
) -> TypeReport:
    """Try a stock type, or that of a file. By default: all its actions, from all sides, at 1.72 m.

    `on` is `floor`, `table` or `wall`, where its shape would suggest the wrong one.
    """
    return TypeReport(str(type), list(trials(type, heights, actions, sides, on, object_folders)))


def trials(
    type: str | Path,
    heights: Sequence[float],
    actions: Sequence[str],
    sides: Sequence[str],
    on: str | None,
    object_folders: Sequence[str | Path] = (),
) -> Iterator[Trial]:
    """Yield the trials of `check_type`, each as soon as it is made."""
    subject = specimen(type, on, own_folders(type, object_folders))
    ascent = None if subject.thing.actions else crossing.ascent_of(subject, partial(_world_with, subject))
    for kind, chosen, valid in (
        ("action", actions, [crossing.ACTION] if ascent else list(subject.thing.actions)),
        ("side", sides, SIDES[subject.location]),
    ):
        for name in (name for name in chosen if name not in valid):
            raise InputError(unknown_name(kind, name, valid))
    for height in (each for each in heights if not HEIGHTS[0] <= each <= HEIGHTS[1]):
        raise InputError("a height is from {:g} to {:g} metres, not {:g}".format(*HEIGHTS, height))
    # What the file says of its actions is only checked once it is in a scenario.
    _world_with(subject, subject.entries(subject.thing.id))
    if ascent:
        for height, side in product(heights or (1.72,), sides or SIDES["floor"]):
            draft = _as_file(subject, ascent.setup(subject, SIDES["floor"][side], height))
            yield Trial(f"{crossing.ACTION} up and down", side, height, draft.text, check(draft))
        return
    for name in (name for each in actions or subject.thing.actions for name in subject.thing.actions[each]):
        try:
            for height in heights or (1.72,):
                for side in sides or SIDES[subject.location]:
                    yield _trial(subject, name, side, height)
        except CannotTry as reason:
            yield Trial(" ".join(wording(subject.thing, name)), "", 0.0, "", None, str(reason))


def _trial(subject: Specimen, affordance: str, side: str, height: float) -> Trial:
    draft = _as_file(subject, setup_for(subject, affordance, SIDES[subject.location][side], height))
    return Trial(" ".join(wording(subject.thing, affordance)), side, height, draft.text, check(draft))


def _world_with(subject: Specimen, objects: crossing.Objects) -> World:
    return api.load(_as_file(subject, {"format": 1, "objects": objects})).world


def _as_file(subject: Specimen, scenario: dict[str, Any]) -> Draft:
    if subject.folders:
        scenario = scenario | {"object_folders": list(map(str, subject.folders))}
    text = yaml.safe_dump(scenario, sort_keys=False, default_flow_style=None, allow_unicode=True)
    return Draft(Path("trial.yaml"), text)
