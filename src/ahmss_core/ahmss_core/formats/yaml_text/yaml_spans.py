"""Finds where each value stands in YAML text, and changes stretches of that text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import yaml

from ahmss_core.complaints import Keys


class Splice(NamedTuple):
    """Replaces the characters from `start` up to `end` with a text."""

    start: int
    end: int
    text: str


@dataclass
class Span:
    """Says where a value stands. The children of a mapping are its keys and values by turns."""

    start: int
    end: int
    flow: bool = True
    word: str = ""
    children: list["Span"] = field(default_factory=list)


def root_span(text: str) -> Span:
    open_spans = [Span(0, 0)]
    # This parser counts characters, as splices do, but lacks the reader's tolerance of tabs between values.
    for event in yaml.parse(text.replace("\t", " "), yaml.SafeLoader):
        assert event.start_mark and event.end_mark
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.CollectionEndEvent):
            span = open_spans.pop()
            span.end = end if span.flow else span.children[-1].end
        elif isinstance(event, yaml.NodeEvent):
            end = start + len(text[start:end].rstrip()) if isinstance(event, yaml.ScalarEvent) else end
            span = Span(start, end, getattr(event, "flow_style", True), getattr(event, "value", ""))
            open_spans[-1].children.append(span)
            open_spans += [span] * isinstance(event, yaml.CollectionStartEvent)
    return open_spans[0].children[0]


def spliced(text: str, start: int, end: int, splices: Iterable[Splice]) -> str:
    """Return a stretch of the text with the splices that lie in it. Those at one place keep their order."""
    pieces = []
    for splice in sorted(splices, key=lambda each: each[:2]):
        pieces += [text[start : splice.start], splice.text]
        start = max(start, splice.end)
    return "".join([*pieces, text[start:end]])


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def line_of(text: str, index: int) -> int:
    """Return the index at which a character's line starts, after any byte order mark."""
    return text.rfind("\n", 0, index) + 1 or int(text.startswith("\ufeff"))


def with_copy_as_comment(text: str, keys: Keys, title: str) -> str:
    """Put the lines of a value above it as a comment, and take the comments around the value there too."""
    lead = span = root_span(text)
    for key in keys:
        words = [each.word for each in span.children[::2]]
        if isinstance(key, int) and key < len(span.children):
            lead = span = span.children[key]
        elif key in words:
            lead, span = span.children[2 * words.index(str(key)) :][:2]
        else:
            break
    start, end = line_of(text, lead.start), (text + "\n").index("\n", span.end)
    lines = text[start:end].splitlines()
    indent = lines[0][: len(lines[0]) - len(lines[0].lstrip())]
    comment = (f"{indent}# {line.removeprefix(indent)}".rstrip() for line in [title, *lines])
    splices = [Splice(start, start, "".join(line + newline_of(text) for line in comment))]
    if match := re.compile(r"[ \t]+#[^\r\n]*").match(text, span.end):
        splices.append(Splice(*match.span(), ""))
    before = re.compile(r"\s+#[^\r\n]*").finditer(text, lead.end, span.start)
    return spliced(text, 0, len(text), [*splices, *(Splice(*each.span(), "") for each in before)])
