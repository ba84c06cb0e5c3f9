"""This module keeps arrays that are slow to make on disk. A file that cannot be used is made again."""

import os
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from ahmss_core.errors import InputError
from ahmss_core.math.arrays import Array
from ahmss_export.atomic import replacing

FORMAT = 1
"""Raise it when a change to the code changes what is stored. Constants go into the key instead."""
FOLDER_VARIABLE = "AHMSS_TABLES"
FILES_KEPT = 32
Arrays = dict[str, Array]


def folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or user_cache_path("ahmss") / "tables")


def digest(*parts: object) -> str:
    """Return a SHA-256 key for arrays, and for values whose repr says all about them."""
    texts = [each.tobytes() if isinstance(each, np.ndarray) else repr(each).encode() for each in parts]
    return sha256(b"".join(sha256(text).digest() for text in texts)).hexdigest()[:32]


def cached(key: str, make: Callable[[], Arrays]) -> Arrays:
    """Return the arrays stored under a key, after making and storing them if need be.

    Two builders at once make the same arrays, and each puts a whole file in place.
    """
    path, label = folder() / f"reach-{FORMAT}-{key}.npz", f"{FORMAT} {key}"
    # zipfile and numpy raise many kinds of error for a damaged file. Each member has a checksum.
    with suppress(Exception), path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
        arrays = dict(stored)
        if arrays.pop("format").tolist() == [label, *arrays]:
            return arrays
    arrays = make()
    with suppress(InputError, OSError):  # a cache that cannot be written only costs time
        with replacing(path) as draft:
            np.savez(draft, **{"format": np.array([label, *arrays]), **arrays})  # type: ignore[arg-type]
        for old in sorted(folder().glob("reach-*.npz"), key=os.path.getmtime)[:-FILES_KEPT]:
            old.unlink()
    return arrays
