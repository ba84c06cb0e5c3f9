"""Rewrites a Wavefront OBJ in the one plain form that trimesh reads without losing anything.

trimesh counts negative indices from the end of the file, where the format counts them from the face. It also
passes over statements that are indented or spaced with tabs, which shifts every later index.
"""

from collections.abc import Iterator
from itertools import pairwise

POINTS = {"v": "vertex", "vt": "texture coordinate", "vn": "normal"}
"""What each index of a face's corner refers to, in their order."""


def plain_obj(text: str) -> str:
    """Return the file with single spaces, triangles only and positive indices. Raises ValueError."""
    if "\0" in text.rstrip("\0"):
        raise ValueError("cannot be read as UTF-8 text. If it is UTF-16, save it as UTF-8")
    points: dict[str, list[list[str]]] = {kind: [] for kind in POINTS}
    statements: list[str] = []
    highest, highest_line = 0, 0
    for line, keyword, rest in _statements(text):
        try:
            words = rest.partition("#")[0].split()
            if keyword in POINTS:
                points[keyword].append(_coordinates(keyword, words))
            elif keyword == "f":
                if len(words) < 3:
                    raise ValueError("a face needs three corners")
                corners = [_counted_from_start(word, points) for word in words]
                if (vertex := max(int(each.partition("/")[0]) for each in corners)) > highest:
                    highest, highest_line = vertex, line
                statements += [f"f {corners[0]} {second} {third}" for second, third in pairwise(corners[1:])]
            elif keyword in ("mtllib", "usemtl", "o"):
                statements.append(f"{keyword} {rest}")
        except ValueError as error:
            raise ValueError(f"is broken on line {line}: {error}") from None
    if highest > len(points["v"]):
        raise ValueError(f"is broken on line {highest_line}: vertex {highest} of a face is missing")
    width = min(map(len, points["v"]), default=3)  # colours count only if every vertex has one
    lines = [" ".join([kind, *words[:width]]) for kind, rows in points.items() for words in rows]
    return "\n".join([*lines, *statements])


def _statements(text: str) -> Iterator[tuple[int, str, str]]:
    """Yield each statement's line, its keyword and the rest of it."""
    begun: list[str] = []
    for line, content in enumerate([*text.split("\n"), ""], 1):
        if content.rstrip().endswith("\\") and "#" not in content:
            begun.append(content.rstrip()[:-1])
        elif words := " ".join([*begun, content]).split(maxsplit=1):
            begun = []
            yield line, words[0], "".join(words[1:]).strip()


def _coordinates(kind: str, words: list[str]) -> list[str]:
    for word in words:
        try:
            float(word)
        except ValueError:
            raise ValueError(f"'{word[:40]}' is not a number with a decimal point") from None
    if kind == "vt":
        return [*words, "0", "0"][:2]
    if len(words) < 3:
        raise ValueError(f"a {POINTS[kind]} needs three numbers")
    return words[:6] if kind == "v" and len(words) >= 6 else words[:3]


def _counted_from_start(corner: str, points: dict[str, list[list[str]]]) -> str:
    """Return a corner such as `-1/2/-1` with positive indices only."""
    indices = corner.rstrip("/").split("/")
    for place, (word, kind) in enumerate(zip(indices, POINTS, strict=False)):
        if word or kind == "v":
            if not word.removeprefix("-").isdecimal() or len(indices) > len(POINTS):
                raise ValueError(f"'{corner[:40]}' is not a corner of a face")
            index = int(word) + (len(points[kind]) + 1 if word.startswith("-") else 0)
            if index < 1 and kind == "v":
                raise ValueError(f"vertex {word} of a face is missing. They count from 1, or back from -1")
            indices[place] = str(max(index, 1))
    return "/".join(indices)
