"""Takes a list out of YAML text as it was typed, with its comments, and puts another in its place."""

import re
from textwrap import dedent
from typing import NamedTuple

from ahmss_core.complaints import Keys
from ahmss_core.formats.yaml_text.yaml_spans import Span, line_of, newline_of, root_span

COMMENT = re.compile(r"#[^\r\n]*")
ANCHOR = re.compile(r"(?:[ \t]*&[^\s\[{]+)?")


class Block(NamedTuple):
    """Holds a text in three parts: up to the line of a list's key, the list's lines, and the rest."""

    before: str
    lines: str
    """These have no indent in common, and their line ends are newlines."""
    after: str
    indent: str

    def with_lines(self, lines: str) -> str:
        """Return the whole text, with other lines for the list."""
        newline = newline_of(self.before)
        indented = ((self.indent + line if line.strip() else "") + newline for line in lines.splitlines())
        return self.before + "".join(indented) + self.after


def block_at(text: str, keys: Keys) -> Block | None:
    """Return the list at some keys, or None if it is not written there, as when it comes by an alias.

    The list and what holds it are first given a line for each item, so that there is room for comments.
    """
    text += "" if text.endswith("\n") else newline_of(text)
    for depth in range(len(keys) + 1):
        if not (found := _find(text, keys[:depth])):
            return None
        column, head_end, span = found
        if span.flow and span.children:
            text = _unfolded(text, span, " " * (column + 2 if depth else 0))
    column, head_end, span = _find(text, keys) or (column, head_end, span)
    if text[span.start : span.end].startswith("*"):
        return None
    head_end += len(ANCHOR.findall(text, head_end)[0])
    if not span.children:  # `[]` or `null`
        text = text[:head_end] + text[max(span.end, head_end) :]
    last = text.index("\n", span.end if span.children else head_end) + 1
    comments = re.compile(rf"(?:(?:[ \t]*\r?\n)* {{{column + 1},}}#.*\n)*").findall(text, last)[0]
    rest, _, body = text[head_end : last + len(comments)].partition("\n")
    if rest.strip() and not rest.lstrip().startswith("#"):  # the list begins beside a dash
        rest, body = newline_of(text)[:-1], " " * (head_end - line_of(text, head_end)) + f"{rest}\n{body}"
    own = re.search(r"(?m)^( *)-", body)
    width = len(own[1]) if own else column + 2
    lines = dedent(re.sub(rf"(?m)^ {{1,{width}}}", "", "\n".join(body.splitlines())))
    # A list that is level with its key is indented, or a comment at its end would seem the next key's.
    indent = " " * (width if width > column else column + 2)
    return Block(f"{text[:head_end]}{rest}\n", lines, text[last + len(comments) :], indent)


def _find(text: str, keys: Keys) -> tuple[int, int, Span] | None:
    """Return the column of a value's key or dash, the index after its colon or dash, and its span."""
    column, head_end, span = 0, 0, root_span(text)
    for key in keys:
        words = [each.word for each in span.children[::2]]
        if isinstance(key, int) and key < len(span.children):
            span = span.children[key]
            start = COMMENT.sub(lambda found: " " * len(found[0]), text[: span.start]).rindex("-")
            head_end = start + 1
        elif key in words:
            lead, span = span.children[2 * words.index(str(key)) :][:2]
            start, head_end = lead.start, text.index(":", lead.end) + 1
        else:
            return None
        column = start - line_of(text, start)
    return column, head_end, span


def _unfolded(text: str, span: Span, indent: str) -> str:
    """Return the text with a collection in brackets written as a block. Comments stay with their items."""
    anchor = ANCHOR.findall(text, span.start)[0]
    opening = span.start + len(re.split(r"[\[{]", text[span.start :], maxsplit=1)[0])
    is_list, parts = text[opening] == "[", span.children
    items = list(zip(parts, parts, strict=True) if is_list else zip(parts[::2], parts[1::2], strict=True))
    line_end = text.index("\n", span.end)
    beside = "".join(f"  {each}" for each in COMMENT.findall(text, span.end, line_end))
    lines, end = [f"{text[: span.start].rstrip()} {anchor}".rstrip() + beside], opening
    for lead, value in [*items, (Span(span.end, span.end), None)]:
        first, _, others = text[end : lead.start].partition("\n")
        lines[-1] += "".join(f"  {each}" for each in COMMENT.findall(first))
        lines += [indent + each for each in COMMENT.findall(others)]
        if value:
            head = "-" if is_list else f"{text[lead.start : lead.end]}:"
            lines.append(f"{indent}{head} {text[value.start : value.end]}".rstrip())
            end = value.end
    return newline_of(text).join([*lines, text[line_end + 1 :]])
