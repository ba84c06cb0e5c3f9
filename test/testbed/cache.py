"""Folders that are made once and kept between runs."""

import fcntl
import hashlib
import logging
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

log = logging.getLogger(__name__)


def root() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve() / "ahmss" / "testbed"


def digest(*inputs: object) -> str:
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]


@contextmanager
def locked() -> Iterator[None]:
    """Wait until no other test run is changing the cache."""
    root().mkdir(parents=True, exist_ok=True)
    with (root() / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def layer(name: str, fill: Callable[[Path], None], *inputs: object) -> Path:
    """Return the folder for these inputs, calling `fill` on an empty one unless it once succeeded."""
    # The recipe's own source is an input, so that a mended recipe never meets an old result.
    recipe = Path(fill.__code__.co_filename).read_text()
    folder = root() / f"{name}-{digest(recipe, *inputs)}"
    finished = folder / ".finished"
    if not finished.exists():
        log.info("setting up %s", folder)
        # Filled in place, not renamed when done, because venvs and scripts record their own path.
        remove(folder)
        folder.mkdir()
        fill(folder)
        finished.touch()
    return folder


def remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
