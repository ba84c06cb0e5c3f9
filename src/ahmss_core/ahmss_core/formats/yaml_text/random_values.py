"""Draws `{uniform: [low, high]}` and `{choice: [...]}`, as a scenario's value or a command's word."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from math import isfinite
from pathlib import Path
from typing import Any

import numpy as np

from ahmss_core.complaints import Keys, is_random
from ahmss_core.errors import InputError
from ahmss_core.formats.yaml_text.document import Document
from ahmss_core.math.random_streams import stream

_IN_COMMAND = re.compile(r"\{\s*(uniform|choice)\s*:([^{}]*)\}")


def with_draws(document: Document, seed: int | None) -> Document:
    """Return the document with each random value drawn. Those in a loop are left for each time round."""
    places: dict[Keys, str] = {(): document.where()}

    def drawn(data: Any, written: Keys, keys: Keys) -> Any:
        """`written` leads to the data in the file, and `keys` to its place in the result."""
        if written in document.places:
            places[keys] = document.places[written]
        in_script = keys[:1] == ("humans",) and keys[2:3] == ("script",)
        if not (in_script and "steps" in keys[3:]):
            try:
                if is_random(data) and "choice" in data:
                    index = int(stream(seed, *written).integers(len(options(data))))
                    return drawn(data["choice"][index], (*written, "choice", index), keys)
                if is_random(data):
                    return draw(data, stream(seed, *written), whole=in_script and keys[-1] == "repeat")
                if in_script and isinstance(data, str) and _IN_COMMAND.search(data):
                    return draw(data, stream(seed, *written))
            except ValueError as error:
                raise document.error(str(error), *written) from None
        if isinstance(data, dict):
            return {key: drawn(each, (*written, key), (*keys, key)) for key, each in data.items()}
        if isinstance(data, list):
            return [drawn(each, (*written, n), (*keys, n)) for n, each in enumerate(data)]
        return data

    return Document(document.path, drawn(document.data, (), ()), places)


def draw(value: Any, chance: np.random.Generator, *, whole: bool = False) -> Any:
    """Return one plain value. Raise ValueError if a random one is badly formed."""
    if isinstance(value, str):
        return "".join(each if isinstance(each, str) else draw(each, chance) for each in _pieces(value))
    if not is_random(value):
        return value
    if "choice" in value:
        return draw(options(value)[chance.integers(len(options(value)))], chance, whole=whole)
    low, high = _ends(value, whole=whole)
    if whole:
        return str(chance.integers(int(low), int(high), endpoint=True))
    return repr(min(max(round(chance.uniform(low, high), 6), low), high))


def extremes(value: Any, *, whole: bool = False) -> Iterator[Any]:
    """Yield every way that `draw` could choose, with both ends of each range."""
    if isinstance(value, str):
        ways = ([each] if isinstance(each, str) else extremes(each) for each in _pieces(value))
        yield from map("".join, product(*ways))
    elif not is_random(value):
        yield value
    elif "choice" in value:
        yield from (each for option in options(value) for each in extremes(option, whole=whole))
    else:
        yield from (str(int(end) if whole else end) for end in _ends(value, whole=whole))


def options(value: dict[str, Any]) -> list[Any]:
    if not (isinstance(found := value["choice"], list) and found):
        raise ValueError("'choice' takes a list of one or more values: {choice: [a, b]}")
    return found


def _ends(value: dict[str, Any], *, whole: bool) -> tuple[float, float]:
    with suppress(TypeError, ValueError):
        low, high = map(float, value["uniform"] if isinstance(value["uniform"], list) else ())
        countable = low.is_integer() and high.is_integer() and abs(low) + abs(high) < 1e15
        if isfinite(high - low) and low <= high and (countable or not whole):
            return low, high
    raise ValueError(f"'uniform' takes two {'whole ' * whole}numbers, the lower first: {{uniform: [1, 2]}}")


def _pieces(command: str) -> list[Any]:
    """Return a command's plain text and its random values, by turns."""
    parts = _IN_COMMAND.split(command)
    pieces: list[Any] = parts[:1]
    for kind, listed, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        try:
            words = Document.of(listed.strip().encode(errors="replace"), Path()).data
        except InputError:
            words = None
        if not (isinstance(words, list) and all(isinstance(each, str) for each in words)):
            raise ValueError(f"in a command, '{kind}' takes a list of words or numbers: {{{kind}: [1, 2]}}")
        pieces += [{kind: words}, after]
    return pieces
