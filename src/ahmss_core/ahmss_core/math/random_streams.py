"""All chance comes from here, so that a seed gives the same run in any process."""

import json
from hashlib import sha256

import numpy as np


def stream(seed: int | None, *names: str | int) -> np.random.Generator:
    """Return a generator for one list of names, so that one more draw elsewhere changes nothing here."""
    digest = sha256(json.dumps([int(seed or 0), *map(str, names)]).encode()).digest()
    return np.random.Generator(np.random.PCG64(int.from_bytes(digest)))
