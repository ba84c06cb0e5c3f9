"""In the paper's best-match search, a clip's percentage is the share of the query's terms that it matches."""

from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, Integer, bindparam, func, select

from ahmss_motions.library.query import LinkFilter
from ahmss_motions.library.schema import annotations, clips

PAGE = 1000  # clips a row, which keeps it under 1 MB


class Match(NamedTuple):
    """A match is a clip that a search found, with the percentage of the terms that it matches."""

    name: str
    percent: float
    matched: tuple[str, ...]
    """These are the terms that it matches, as they were written."""


def ranked(connection: Connection, conditions: list[LinkFilter], minimum: float) -> list[Match]:
    """Return matches best first, and by name among equals. A clip that matches no term is left out."""
    names, patterns = _patterns(connection, conditions)
    matched = {}
    for pattern in set(patterns) - {0}:
        terms = tuple(each.text for bit, each in enumerate(conditions) if pattern >> bit & 1)
        if (percent := 100 * len(terms) / len(conditions)) >= minimum:
            matched[pattern] = percent, terms
    order = [index for index, pattern in enumerate(patterns) if pattern in matched]
    order.sort(key=names.__getitem__)
    order.sort(key=lambda index: -patterns[index].bit_count())
    return [Match(names[index], *matched[patterns[index]]) for index in order]


def _patterns(connection: Connection, conditions: list[LinkFilter]) -> tuple[list[str], list[int]]:
    """Return each clip's name, and a number with a bit for each term that it matches.

    They come as lists joined by commas, which no name has. A row for each clip takes twice as long.
    """
    page = bindparam("first", type_=Integer()), bindparam("last", type_=Integer())
    having = select(func.group_concat(annotations.c.clip_id.distinct()))
    having = having.where(annotations.c.clip_id.between(*page))
    hits = [having.where(*each.clauses()).scalar_subquery() for each in conditions]
    query = select(func.group_concat(clips.c.name), func.group_concat(clips.c.id), *hits)
    query = query.where(clips.c.id.between(*page))
    names, patterns = [], []
    for first in range(1, (connection.scalar(select(func.max(clips.c.id))) or 0) + 1, PAGE):
        listed, *numbers = connection.execute(query, {"first": first, "last": first + PAGE - 1}).one()
        if listed:
            ids, *found = (np.fromstring(each or "", dtype=int, sep=",") - first for each in numbers)
            bits = np.zeros(PAGE, dtype=np.int64)
            for bit, places in enumerate(found):
                bits[places] |= 1 << bit
            on_page = listed.split(",")
            for bit, each in enumerate(conditions):
                if each.names:
                    bits[ids[[name in each.names for name in on_page]]] |= 1 << bit
            names += on_page
            patterns += bits[ids].tolist()
    return names, patterns
