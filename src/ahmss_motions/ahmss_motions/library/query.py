"""A query is terms parted by blanks or commas, each of which a clip matches or does not."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from sqlalchemy import ColumnElement, Connection, select

from ahmss_core.errors import InputError
from ahmss_motions.library import clips, schema, values
from ahmss_motions.library.annotations import Link
from ahmss_motions.library.chains import searchable
from ahmss_motions.library.names import checked_text, folded, words_of
from ahmss_motions.library.schema import annotations
from ahmss_motions.library.vocabulary import MEASURE, TECHNICAL, Vocabulary

MAX_TERMS = 32
_RANGE = re.compile(rf"(?P<low>{values.NUMBER})?\.\.(?P<high>{values.NUMBER})?|(?P<just>{values.NUMBER})")


@dataclass(frozen=True)
class LinkFilter:
    """A link filter is what one term of a query asks of a link."""

    text: str = field(compare=False)
    types: tuple[int, ...]
    words: str = ""
    """The description must contain this phrase."""
    exactly: str = ""
    """The sequentialized value must equal this, for the types that are not searched by words."""
    low: float | None = None
    high: float | None = None
    names: frozenset[str] = frozenset()
    """The clips of these names match the term, whatever their links."""

    def clauses(self) -> Iterator[ColumnElement[bool]]:
        """Yield the conditions of `holds` in SQL."""
        yield annotations.c.type_id.in_(self.types)
        if self.words:
            yield annotations.c.words.contains(self.words, autoescape=True)
        if self.exactly:
            yield annotations.c.description == self.exactly
        if self.low is not None:
            yield annotations.c.value >= self.low
        if self.high is not None:
            yield annotations.c.value <= self.high

    def holds(self, link: Link, vocabulary: Vocabulary) -> bool:
        description, value = link.fields()
        return (
            vocabulary.id_of(link.category, link.subcategory) in self.types
            and self.words in searchable(link)
            and self.exactly in ("", description)
            and (self.low is None or (value is not None and value >= self.low))
            and (self.high is None or (value is not None and value <= self.high))
        )


def parse(vocabulary: Vocabulary, query: str) -> list[LinkFilter]:
    """Return a query's terms, which ask only for annotations."""
    return _parsed(query, partial(_condition, vocabulary))


def parse_with_names(connection: Connection, query: str) -> list[LinkFilter]:
    """Return a query's terms, each of which also matches the clip of that name.

    A term that the vocabulary cannot read matches every clip that has it in its name, in any case.
    """
    vocabulary = Vocabulary(connection)

    def condition(term: str) -> LinkFilter:
        try:
            by_links = _condition(vocabulary, term)
        except InputError:
            every, part = connection.scalars(select(schema.clips.c.name)), folded(term)
            if names := frozenset(name for name in every if part in folded(name)):
                return LinkFilter(term, (), names=names)
            raise
        named = clips.look_up(connection, term)
        return replace(by_links, names=frozenset([named.entry.name])) if named else by_links

    return _parsed(query, condition)


def _parsed(query: str, condition: Callable[[str], LinkFilter]) -> list[LinkFilter]:
    # A comma before a number is inside a vector or a quaternion, since no word starts that way.
    terms = [each for each in re.split(r"\s+|,(?![-+.\d])", checked_text(query, "a query")) if each]
    conditions = list(dict.fromkeys(map(condition, terms)))
    if not 1 <= len(conditions) <= MAX_TERMS:
        raise InputError(f"a query has 1 to {MAX_TERMS} terms, as in 'happy iconic', not {len(conditions)}")
    return conditions


def _condition(vocabulary: Vocabulary, term: str) -> LinkFilter:
    category, subcategory, detail = vocabulary.read(term)
    ids = vocabulary.ids[category]
    types = (ids[subcategory],) if subcategory else tuple(ids.values())
    kind = subcategory if category == TECHNICAL else ""
    if not detail:
        return LinkFilter(term, types)
    if kind in ("body_part", *values.ARRAYS):
        text, number = Link(category, kind, *values.parse(kind, detail)).fields()
        return LinkFilter(term, types, exactly=text if number is None else "", low=number, high=number)
    *label, last = re.split("[:=]", detail)
    if kind != "string" and (span := _RANGE.fullmatch(last)):
        low, high = (span["just"] or span[end] for end in ("low", "high"))
        low, high = (None if end is None else float(end) for end in (low, high))
        ends = [end for end in (low, high) if end is not None]
        if not ends or ends != sorted(ends) or not all(map(math.isfinite, ends)):
            raise InputError(f"'{term}' is not a range, such as {subcategory}:1..2 or {subcategory}:..2")
        return LinkFilter(term, types, words_of(" ".join(label)), low=low, high=high)
    if category == MEASURE or kind == "time_sequence" or not words_of(detail):
        raise InputError(f"'{term}' asks for nothing that can match. A range is as in {subcategory}:1..2")
    return LinkFilter(term, types, words_of(detail))
