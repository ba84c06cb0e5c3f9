"""This module lets a page that was open find its way back to the studio, even after a restart.

While the studio is down, another account may take its port. So the page sends no secret until the server
has signed a random challenge with its token. To let the page know the new token, each start gives its pages
a random key, and leaves that in a private file. The next start on the port derives its token from the key
and a public salt. The key is in no address, so an old address still opens nothing.
"""

import hmac
import os
from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from socket import gethostname

from platformdirs import user_cache_path

SECRET_BYTES = 32


class Secrets:
    """These are the token of one start of a server, and the key that its pages rejoin the next one with."""

    def __init__(self, port: int | None = None) -> None:
        """Without a `port`, nothing is taken from an earlier start, or left for a later one."""
        self.key, self._salt = token_hex(SECRET_BYTES), token_hex(SECRET_BYTES)
        earlier = _exchanged(key_file(port), self.key) if port else None
        self.token = _signed(earlier or token_hex(SECRET_BYTES), f"token {self._salt}")

    def answer(self, challenge: str) -> dict[str, str]:
        """Return what proves to a page that this is its studio. It tells anyone else nothing."""
        return {"salt": self._salt, "proof": _signed(self.token, f"proof {challenge}")}


def key_file(port: int) -> Path:
    return user_cache_path("ahmss") / f"studio-{gethostname()}-{port}.key"


def _signed(key: str, text: str) -> str:
    return hmac.new(key.encode(), text.encode(errors="replace"), "sha256").hexdigest()


def _exchanged(path: Path, key: str) -> str | None:
    """Leave a key in a private file, and return the one that was there, if nobody else could have known it.

    Where that cannot be done, the studio still starts, and old pages say that they cannot rejoin it.
    """
    earlier = None
    with suppress(OSError), path.open(encoding="ascii", errors="replace") as file:
        status = os.fstat(file.fileno())
        if status.st_uid == os.getuid() and not status.st_mode & 0o077:
            earlier = file.read()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        with os.fdopen(
            os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="ascii"
        ) as file:
            file.write(key)
    except OSError:
        return None  # a key that cannot be replaced must not serve twice
    return earlier if earlier and len(earlier) == len(key) else None
