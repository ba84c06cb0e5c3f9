"""All chance comes from here, so that a seed gives the same run in any process."""

import json
from hashlib import sha256

import numpy as np


def stream(seed: int | None, *names: str | int) -> np.random.Generator:
    """Each list of names has numbers of its own, so one more draw elsewhere changes none of them."""
    digest = sha256(json.dumps([int(seed or 0), *map(str, names)]).encode()).digest()
    return np.random.Generator(np.random.PCG64(int.from_bytes(digest)))
