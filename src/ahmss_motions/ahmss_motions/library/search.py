"""The paper's best-match search: a clip's percentage is the share of the query's terms that it matches."""

from typing import NamedTuple

from sqlalchemy import Connection, case, select

from ahmss_motions.library.query import Condition
from ahmss_motions.library.schema import clips


class Match(NamedTuple):
    name: str
    percent: float
    matched: tuple[str, ...]
    """The terms, as they were written."""


def ranked(connection: Connection, conditions: list[Condition], minimum: float) -> list[Match]:
    """Best first, and by name among equals. A clip that matches no term is left out."""
    # One pass over the clips gives each a bit for every term that it matches.
    first, *rest = (
        case((clips.c.id.in_(each.clips()), 1 << bit), else_=0) for bit, each in enumerate(conditions)
    )
    rows = connection.execute(select(clips.c.name, sum(rest, start=first)).order_by(clips.c.name)).all()
    verdicts = {}
    for bits in {bits for _, bits in rows if bits}:
        matched = tuple(each.text for bit, each in enumerate(conditions) if bits >> bit & 1)
        if (percent := 100 * len(matched) / len(conditions)) >= minimum:
            verdicts[bits] = percent, matched
    found = [Match(name, *verdicts[bits]) for name, bits in rows if bits in verdicts]
    return sorted(found, key=lambda match: -match.percent)
