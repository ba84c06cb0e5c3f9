"""This module opens an address that holds a secret in the user's browser."""

import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from tempfile import NamedTemporaryFile

REDIRECT = """\
<!DOCTYPE html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0;url={url}">
<title>AHMSS studio</title>
<a href="{url}">Go on to the studio</a>
"""


@contextmanager
def opened_in_browser(url: str) -> Iterator[None]:
    """Open an address by way of a private file, since every account can read a command line.

    The file lasts as long as the block.
    """
    # A browser that is a snap, as Ubuntu's are, sees neither /tmp nor hidden files.
    folder = Path.home() if (Path.home() / "snap").is_dir() else None
    with NamedTemporaryFile(
        "w", encoding="utf-8", prefix="ahmss-studio-", suffix=".html", dir=folder
    ) as file:
        file.write(REDIRECT.format(url=escape(url)))
        file.flush()
        webbrowser.open(Path(file.name).as_uri())
        yield
