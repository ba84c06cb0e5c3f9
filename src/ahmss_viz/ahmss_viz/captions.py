"""This module puts action records into a few words, for captions."""

from collections.abc import Iterable

from ahmss_core.runs.recording import ActionRecord
from ahmss_core.scene.model import FLOOR


def title(record: ActionRecord) -> str:
    return record.action if record.object == FLOOR else f"{record.action} {record.object}"


def caption(record: ActionRecord) -> str:
    """Return the label that the script gives an action's step, or else its command, as one line."""
    return " ".join(record.label.split()) or record.command


def under_way(records: Iterable[ActionRecord], time: float) -> list[ActionRecord]:
    return [each for each in records if each.start <= time and (each.status == "running" or time < each.end)]


def captions(records: Iterable[ActionRecord], time: float) -> dict[str, str]:
    """Return a caption for each person who is acting at a time: their id and what they do."""
    return {each.human: f"{each.human}: {caption(each)}" for each in under_way(records, time)}
