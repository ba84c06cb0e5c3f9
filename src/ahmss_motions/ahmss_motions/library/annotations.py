"""An annotation is a chain of links, in which each link describes those before it further."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ahmss_core.errors import InputError
from ahmss_motions.library import values
from ahmss_motions.library.names import checked_text
from ahmss_motions.library.values import Span, Value
from ahmss_motions.library.vocabulary import TECHNICAL, Vocabulary

MAX_CHAIN = 32


@dataclass(frozen=True)
class Link:
    """A link is a type with optional text and number, or a technical type with a value of that type."""

    category: str
    subcategory: str
    description: str = ""
    value: Value = None

    def __post_init__(self) -> None:
        checked_text(self.description, "a description")
        if self.description and self.kind and self.kind not in values.SCALARS:
            raise InputError(f"a {self.kind} has no description of its own. Chain it to a link that has")
        if self.kind or self.value is not None:
            object.__setattr__(self, "value", values.checked(self.kind or "double", self.value))

    @property
    def kind(self) -> str:
        """Return the technical value type, or "" if the link has none."""
        return self.subcategory if self.category == TECHNICAL and self.subcategory in values.FORMS else ""

    def fields(self) -> tuple[str, float | None]:
        """Return the description and value as they are stored."""
        return values.sequentialized(self.kind or "double", self.description, self.value)

    def __str__(self) -> str:
        if self.kind == "body_part":
            return str(self.value)
        value = "" if self.value is None else values.written(self.kind or "double", self.value)
        word = self.kind or f"{self.category}/{self.subcategory}"
        return ":".join(each for each in (word, self.description, value) if each)


@dataclass(frozen=True)
class Annotation:
    """An annotation describes a clip by a chain of links."""

    links: tuple[Link, ...]
    computed: bool = False
    """This is true of what the program worked out, which is done afresh when the clip is replaced."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "links", tuple(self.links))
        if not 1 <= len(self.links) <= MAX_CHAIN:
            raise InputError(f"a chain has 1 to {MAX_CHAIN} links, not {len(self.links)}")

    def __str__(self) -> str:
        return " > ".join(map(str, self.links))


Term = str | Link | Annotation


def body_part(name: str) -> Link:
    return Link(TECHNICAL, "body_part", value=name)


def time_sequence(*spans: Span) -> Link:
    return Link(TECHNICAL, "time_sequence", value=spans)


def values_in(links: Iterable[Link], kind: str) -> list[Any]:
    return [link.value for link in links if link.kind == kind]


def compose(
    vocabulary: Vocabulary, terms: Iterable[Term], *, chain: bool = False, tail: Sequence[Link] = ()
) -> list[Annotation]:
    """Return an annotation for each term, or with `chain` one for them all. Each ends with the tail."""
    found: list[Annotation] = []
    for term in terms:
        if isinstance(term, str):
            found += [Annotation((_link(vocabulary, each),)) for each in _split(term)]
        else:
            found.append(term if isinstance(term, Annotation) else Annotation((term,)))
    if chain or not found:
        links = (*(link for each in found for link in each.links), *tail)
        return [Annotation(links)] if links else []
    return [Annotation((*each.links, *tail), each.computed) for each in found]


def _split(text: str) -> list[str]:
    """Split a text at blanks and commas. All that follows a colon belongs to the last word."""
    words, *detail = re.split("(?=[:=])", text, maxsplit=1)
    *first, last = words.replace(",", " ").split() or [""]
    return [*first, last + "".join(detail)]


def _link(vocabulary: Vocabulary, term: str) -> Link:
    category, subcategory, detail = vocabulary.read(term)
    if not subcategory:
        choices = ", ".join(vocabulary.ids[category])
        raise InputError(f"'{category}' is a category. Annotate with one of its subcategories: {choices}")
    if category == TECHNICAL and subcategory in values.FORMS:
        return Link(category, subcategory, *values.parse(subcategory, detail))
    if re.fullmatch(values.NUMBER, detail):
        return Link(category, subcategory, value=float(detail))
    if re.fullmatch(rf"({values.NUMBER})?\.\.({values.NUMBER})?", detail):
        raise InputError(f"'{term}' gives a range, which is for searching. For seconds, use from and until")
    return Link(category, subcategory, detail)
