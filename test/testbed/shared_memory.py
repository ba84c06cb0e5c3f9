"""Removing what killed Fast DDS participants leave in /dev/shm."""

import fcntl
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

FOLDER = Path("/dev/shm")
# A segment or port; its lock and mutex files have the same name with an affix.
BLOCK = re.compile(r"fastrtps_(?:port\d+|[0-9a-f]+)")
# A participant that is just starting needs a moment between making a block and using it.
SETTLE_SECONDS = 0.3


@contextmanager
def tidy_shared_memory() -> Iterator[None]:
    """Afterwards, remove the blocks that appeared meanwhile and that no process is using.

    Names do not tell whose a block is, and domains share ports, so use is the only safe criterion.
    """
    earlier = _blocks()
    try:
        yield
    finally:
        if unused := _unused(_blocks() - earlier):
            time.sleep(SETTLE_SECONDS)
            for block in _unused(unused):
                for name in (block, f"{block}_el", f"{block}_sl", f"sem.{block}_mutex"):
                    with suppress(FileNotFoundError, PermissionError):
                        (FOLDER / name).unlink()


def _blocks() -> set[str]:
    return {block for file in FOLDER.iterdir() for block in BLOCK.findall(file.name)}


def _unused(blocks: set[str]) -> set[str]:
    mapped = set()
    for maps in Path("/proc").glob("[0-9]*/maps"):
        with suppress(OSError):
            mapped.update(BLOCK.findall(maps.read_text(errors="replace")))
    # Locks also reveal the owners that /proc hides: other users, and other containers.
    return {block for block in blocks - mapped if not any(map(_is_held, FOLDER.glob(f"{block}_[es]l")))}


def _is_held(lock: Path) -> bool:
    try:
        with lock.open() as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except FileNotFoundError:
        return False
    except OSError:
        return True
    return False
