"""Reads and writes files of example interactions, and makes an example from a motion."""

import json
from collections.abc import Sequence
from functools import lru_cache
from textwrap import fill, indent
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, Field

from ahmss_algorithms.coordination import features, targets
from ahmss_algorithms.navigation.path import arc_lengths
from ahmss_core.body.model import Body
from ahmss_core.errors import InputError
from ahmss_core.file_model import FORMAT, FileModel, Format
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import interpolated, smoothed
from ahmss_core.scene.world import World
from ahmss_core.skeleton import Side

COLUMNS = (*features.FEATURES, *targets.TARGETS)
Origin = Literal["captured", "synthesized", "key-framed", "imported"]
REACH = 1.9  # metres from the object, beyond which it has no bearing on the body
STRIDE_SECONDS = 0.6  # either way, over which the swing of a walk is taken out
MOST_EXAMPLES, MOST_ROWS, LARGEST = 200, 500, 10.0


@lru_cache(maxsize=1024)
def table_of(text: str) -> Array:
    """Return an example's rows of text as an array (row, COLUMNS), or raise ValueError."""
    lines = [line.split() for line in text.splitlines() if line.strip()]
    if not 2 <= len(lines) <= MOST_ROWS:
        raise ValueError(f"an example has from 2 to {MOST_ROWS} rows, not {len(lines)}")
    for number, words in enumerate(lines, 1):
        try:
            if len(words) == len(COLUMNS) and all(abs(float(word)) <= LARGEST for word in words):
                continue
        except ValueError:
            pass
        raise ValueError(f"row {number} of this example should be {len(COLUMNS)} numbers up to {LARGEST:g}")
    return np.array(lines, dtype=float)


def _readable(text: str) -> str:
    table_of(text)
    return text


class Example(FileModel):
    """Holds one pass as done with the right hand. It has a row for every 10 cm of the way."""

    origin: Origin
    """This says how the motion was made."""
    source: str = ""
    """This says what it was learned from."""
    rows: Annotated[str, AfterValidator(_readable)]
    """These are the numbers, as `ahmss learn` writes them."""


class Examples(FileModel):
    """Is the model of a file of examples."""

    format: Format
    """This is the version of the file format, which is 1."""
    examples: tuple[Example, ...] = Field(min_length=1, max_length=MOST_EXAMPLES)
    """Each is one pass through the object."""

    def table(self) -> Array:
        """Return the rows of all the examples as one array (row, COLUMNS)."""
        return np.concatenate([table_of(each.rows) for each in self.examples])


def rows_of(
    body: Body, postures: Array, rate: float, world: World, thing: str, travel: Array, hand: Side | None
) -> str:
    """Return the text of an example, from the postures of one walk past an object.

    `travel` says on each frame how far a part of the object has been moved. A left hand's pass is mirrored.
    """
    path = smoothed(postures[:, :2], 0.15 * rate)
    along, places = features.plain_walk(path)
    gone = arc_lengths(path)
    seen = features.features(body, places, features.fixed_pieces(world, thing))
    near = features.distances(seen) < REACH
    if along[-1] < 1.0 or near.sum() < 2:
        raise InputError(f"nobody walks past {thing} in it")
    frames = np.interp(along, gone + 1e-9 * np.arange(len(gone)), np.arange(len(gone)))
    done = targets.read_targets(body, postures, np.interp(gone, along, places[:, 2]))
    done = interpolated(frames, np.arange(len(gone)), smoothed(done, STRIDE_SECONDS * rate))
    speeds = np.gradient(along) / np.gradient(frames)
    done[:, targets.SPEED] = np.minimum(smoothed(speeds, 2) / np.percentile(speeds, 90), 1.0)
    done[:, targets.TRAVEL] = np.interp(frames, np.arange(len(gone)), travel)
    if hand == "left":
        seen, done = features.mirrored_features(seen), targets.mirrored_targets(done)
    rows = np.hstack([seen, done])[near][:MOST_ROWS].round(2) + 0.0
    return "".join(" ".join(f"{value:g}" for value in row) + "\n" for row in rows)


def as_yaml(examples: Sequence[Example]) -> str:
    entries = [
        f"  - origin: {each.origin}\n    source: {json.dumps(each.source, ensure_ascii=False)}\n"
        f"    rows: |\n{indent(each.rows, ' ' * 6)}"
        for each in examples
    ]
    columns = fill(" ".join(COLUMNS), 108, initial_indent="# Columns: ", subsequent_indent="#   ")
    return f"{columns}\nformat: {FORMAT}\nexamples:\n{''.join(entries)}"
