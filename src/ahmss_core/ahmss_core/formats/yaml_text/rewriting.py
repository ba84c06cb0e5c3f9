"""Changes YAML text to hold new data, and leaves every other character as the user typed it.

A round-trip library would lay the whole file out again, and drops the comments that follow a deleted key.
"""

import re
from collections.abc import Callable, Container, Iterator
from typing import Any, NamedTuple

import yaml

from ahmss_core.complaints import Keys
from ahmss_core.formats.yaml_text.item_matching import origins_of_items
from ahmss_core.formats.yaml_text.yaml_spans import Span, Splice, line_of, newline_of, root_span, spliced

WIDTH = 100
IsBlock = Callable[[Keys], bool]
"""It tells whether a new value at these keys gets a line for each item, even if it would fit on one."""


class _Dumper(yaml.SafeDumper):
    """Writes scalars without quotes where it can, since our reader takes all but null as text."""

    yaml_implicit_resolvers = {  # noqa: RUF012 (PyYAML's own way to set them)
        first: [each for each in found if each[0].endswith((":null", ":merge"))]
        for first, found in yaml.SafeDumper.yaml_implicit_resolvers.items()
    }

    def ignore_aliases(self, data: Any) -> bool:
        return True


def as_read(value: Any) -> Any:
    """Return a value as a Document would hold it: mappings, lists, text and None."""
    if isinstance(value, dict):
        return {str(key): as_read(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [as_read(each) for each in value]
    if isinstance(value, float):
        return f"{value + 0.0:.10g}"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if value is None else str(value)


def one_line(value: Any) -> str:
    return _dump([as_read(value)], flow=True)[1:-1]


def laid_out(data: dict[str, Any], is_block: IsBlock = lambda _: False, keys: Keys = ()) -> list[str]:
    """Return a mapping as lines of YAML."""
    return [line for key, value in as_read(data).items() for line in _lines((*keys, key), value, is_block)]


def rewritten(text: str, old: dict[str, Any], new: dict[str, Any], is_block: IsBlock) -> str:
    """Return the text, whose data is `old`, changed to hold `new`.

    What a merge or an alias shares may come out otherwise, so read it back.
    """
    text += "" if text.endswith("\n") else newline_of(text)
    return spliced(text, 0, len(text), _Rewriter(text, is_block).splices(root_span(text), (), old, new))


def _dump(value: Any, *, flow: bool) -> str:
    options = {"allow_unicode": True, "sort_keys": False, "width": 1 << 30}
    style = '"' if "\\n" in repr(value) else None  # any other style would break the line
    return yaml.dump(value, Dumper=_Dumper, default_flow_style=flow, default_style=style, **options).strip()  # type: ignore[call-overload]


def _lines(keys: Keys, value: Any, is_block: IsBlock) -> list[str]:
    """Return the lines of one item of a block: `key: value`, or `- value`."""
    lead = "-" if isinstance(keys[-1], int) else f"{one_line(keys[-1])}:"
    short = _dump([value], flow=False)[2:] if isinstance(value, str) else one_line(value)
    if not (value and isinstance(value, dict | list)) or not (is_block(keys) or len(short) > WIDTH):
        return [f"{lead} {short}"]
    items = value.items() if isinstance(value, dict) else enumerate(value)
    inner = [f"  {line}" for key, each in items for line in _lines((*keys, key), each, is_block)]
    return [f"-{inner[0][1:]}", *inner[1:]] if lead == "-" else [lead, *inner]


class _OldItem(NamedTuple):
    """Locates an item of a collection in the text. In a list, its lead is its value."""

    name: str | int
    lead: Span
    value: Span


class _NewItem(NamedTuple):
    name: str | int
    value: Any
    origin: int | None
    """This is its index among the old items, or None if it was added."""


class _Rewriter:
    """Works out the splices. An item takes along the comments on its lines and just above it."""

    def __init__(self, text: str, is_block: IsBlock) -> None:
        self.text, self.is_block, self.newline = text, is_block, newline_of(text)

    def splices(self, span: Span, keys: Keys, old: Any, new: Any) -> Iterator[Splice]:
        """Yield the splices that change a collection which keeps its kind."""
        olds, news = _mapping_items(span, old, new) if isinstance(old, dict) else _list_items(span, old, new)
        changes: dict[int, list[Splice]] = {}
        for _, now, origin in news:
            if origin is not None:
                item = olds[origin]
                was = old.get(item.name) if isinstance(old, dict) else old[item.name]
                changes[origin] = [*self._change(span, item, keys, was, now)] if was != now else []
        if [each.origin for each in news] == list(range(len(olds))):
            yield from (splice for each in changes.values() for splice in each)
        elif span.flow:
            yield self._flow_rearranged(span, olds, news, changes)
        else:
            yield self._block_rearranged(keys, olds, news, changes)

    def _change(self, holder: Span, item: _OldItem, keys: Keys, was: Any, now: Any) -> Iterator[Splice]:
        value, keys = item.value, (*keys, item.name)
        bare_pair = value.flow and value.children and value.end == value.children[-1].end  # as in [do: sit]
        if value.children and now and type(was) is type(now) and not bare_pair:
            yield from self.splices(value, keys, was, now)
        elif holder.flow:
            yield Splice(value.start, value.end, " " * (value.start == value.end) + one_line(now))
        else:
            start, lines = self._start_of(item), _lines(keys, now, self.is_block)
            if isinstance(was, str) and isinstance(now, str):
                yield Splice(value.start, value.end, _dump([now], flow=False)[2:])
                return
            gap = self.text[start if item.lead is value else item.lead.end : value.start]
            lines[0] += "".join(re.findall(r"(?s)\s+#.*", gap)).rstrip()
            yield Splice(start, value.end, (self.newline + self._indent(start)).join(lines))

    def _block_rearranged(
        self, keys: Keys, olds: list[_OldItem], news: list[_NewItem], changes: dict[int, list[Splice]]
    ) -> Splice:
        text, starts = self.text, [self._start_of(each) for each in olds]
        indent, ends = self._indent(starts[0]), [text.index("\n", each.value.end) + 1 for each in olds]
        begin = line_of(text, starts[0])
        dash = text[begin : starts[0]]  # blank, unless this collection is itself an item of a list
        while not dash.strip() and begin and text[line_of(text, begin - 1) : begin].lstrip().startswith("#"):
            begin = line_of(text, begin - 1)
        above = [text[end : line_of(text, start)] for end, start in zip([begin, *ends], starts, strict=False)]
        above, last = _left_to_the_next(above, changes)
        parts = []
        for name, value, origin in news:
            if origin is None:
                lines = _lines((*keys, name), value, self.is_block)
                parts.append(["", indent, (self.newline + indent).join(lines) + self.newline])
            else:
                parts.append(
                    [above[origin], indent, spliced(text, starts[origin], ends[origin], changes[origin])]
                )
        parts[0][1] = dash
        # What stood above items that were taken out of the end stays where they were.
        kept = max((number for number, each in enumerate(news, 1) if each.origin is not None), default=0)
        parts.insert(kept, [last])
        return Splice(begin, ends[-1], "".join(each for part in parts for each in part))

    def _flow_rearranged(
        self, span: Span, olds: list[_OldItem], news: list[_NewItem], changes: dict[int, list[Splice]]
    ) -> Splice:
        text = self.text
        opening = re.compile(r"[\[{]").search(text, span.start)
        assert opening
        ends = [opening.end(), *(each.value.end for each in olds)]
        starts = [*(each.lead.start for each in olds), span.end - 1]
        gaps = [text[end:start] for end, start in zip(ends, starts, strict=True)]
        words = [
            spliced(text, starts[origin], ends[origin + 1], changes[origin])
            if origin is not None
            else _flow_item(name, value)
            for name, value, origin in news
        ]
        words = [each + " " * each.endswith(":") for each in words]  # a key with no value
        if not any("#" in gap for gap in gaps):
            commas = [gaps[0], *(gaps[each.origin] if each.origin else ", " for each in news[1:])]
            inner = "".join(comma + word for comma, word in zip(commas, words, strict=True)) + gaps[-1]
            return Splice(ends[0], starts[-1], inner)
        # With comments among them, each item gets a line of its own.
        indent = self.newline + self._indent(starts[0])
        halves = [gap.partition("\n")[::2] for gap in gaps]
        beside = ["".join(re.findall(r"\s*#[^\r]*", first)) for first, _ in halves]
        above = ["".join(indent + each for each in re.findall(r"#[^\r\n]*", rest)) for _, rest in halves]
        above, last = _left_to_the_next(above, changes)
        lines = [
            f"{indent}{word}," if origin is None else f"{above[origin]}{indent}{word},{beside[origin + 1]}"
            for word, (_, _, origin) in zip(words, news, strict=True)
        ]
        return Splice(ends[0], starts[-1], "".join([beside[0], *lines, last, indent]))

    def _start_of(self, item: _OldItem) -> int:
        """Return the index of a block item's key or dash."""
        if item.lead is not item.value:
            return item.lead.start
        end = item.lead.start
        while "-" not in (line := self.text[(start := line_of(self.text, end)) : end].partition("#")[0]):
            end = start - 1
        return start + line.rindex("-")

    def _indent(self, index: int) -> str:
        return " " * (index - line_of(self.text, index))


def _flow_item(name: str | int, value: Any) -> str:
    return one_line(value) if isinstance(name, int) else one_line({name: value})[1:-1]


def _left_to_the_next(above: list[str], kept: Container[int]) -> tuple[list[str], str]:
    """Return the comments above each item, with those of removed items passed on, and any left over."""
    result, left = [], ""
    for index, comments in enumerate(above):
        left += comments
        result.append(left)
        left = "" if index in kept else left
    return result, left


def _mapping_items(
    span: Span, old: dict[str, Any], new: dict[str, Any]
) -> tuple[list[_OldItem], list[_NewItem]]:
    pairs = zip(span.children[::2], span.children[1::2], strict=True)
    olds = [_OldItem(key.word, key, value) for key, value in pairs]
    names = [str(each.name) for each in olds]
    kept = [
        _NewItem(name, new.get(name), index)
        for index, name in enumerate(names)
        if name in new or name == "<<"
    ]
    added = [key for key in new if key not in names and old.get(key, ()) != new[key]]
    return olds, kept + [_NewItem(key, new[key], None) for key in added]


def _list_items(span: Span, old: list[Any], new: list[Any]) -> tuple[list[_OldItem], list[_NewItem]]:
    olds = [_OldItem(index, each, each) for index, each in enumerate(span.children)]
    return olds, [_NewItem(index, new[index], each) for index, each in enumerate(origins_of_items(old, new))]
