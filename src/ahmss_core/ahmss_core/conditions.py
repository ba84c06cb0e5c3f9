"""Conditions, such as `$self.level > 0.05`, `not $self.held` or `floor.supports`."""

import operator
import re
from typing import NamedTuple

COMPARISONS = {">": operator.gt, "<": operator.lt, ">=": operator.ge, "<=": operator.le}
# Every object has these beside its own states. They are 1 or 0, as seen by the person who asks.
RELATIONS = ("held", "supports", "taken", "loaded")

_PATTERN = re.compile(r"(not )?([^\s.]+)\.(\w+)(?: ?([<>]=?) ?(-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?))?")


class Condition(NamedTuple):
    negated: bool
    object: str
    state: str
    comparison: str
    threshold: float

    @classmethod
    def parse(cls, text: str) -> "Condition":
        match = _PATTERN.fullmatch(" ".join(text.split()))
        if not match:
            raise ValueError(f"'{text}' is not a condition. Write [not] OBJECT.STATE [< or > NUMBER].")
        negated, thing, state, comparison, threshold = match.groups()
        return cls(bool(negated), thing, state, comparison or ">", float(threshold or 0.5))

    def holds_for(self, value: float) -> bool:
        return COMPARISONS[self.comparison](value, self.threshold) != self.negated
