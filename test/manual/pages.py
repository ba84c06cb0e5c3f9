"""The manual's pages, as Markdown tokens."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


class Block(NamedTuple):
    """A block of code. The word after its language is a file to save it as, or `ros`, or `install`."""

    language: str
    mark: str
    text: str

    @property
    def file_name(self):
        return self.mark if "." in self.mark else None


@cache
def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    return [each for block in blocks for each in (block, *(block.children or ()))]


def spans(page):
    return [each.content for each in tokens(page) if each.type == "code_inline"]


def code_blocks(page):
    """An indented block has the language ""."""
    code = (each for each in tokens(page) if each.type in ("fence", "code_block"))
    return [Block(*each.info.partition(" ")[::2], each.content) for each in code]


def blocks(page, *languages):
    return [each.text for each in code_blocks(page) if each.language in languages]


def links(page):
    return [link for each in tokens(page) if (link := each.attrGet("href") or each.attrGet("src"))]


def anchors(page):
    """As GitHub makes them."""
    found = tokens(page)
    titles = (found[n + 1].content for n, each in enumerate(found) if each.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}
