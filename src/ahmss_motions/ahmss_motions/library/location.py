"""This module finds where a library is: in a file, or on a server. No message here repeats a password."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from ahmss_core.errors import InputError

VARIABLE = "AHMSS_LIBRARY"
SERVERS = ("mysql", "mariadb", "mysql+pymysql", "mariadb+pymysql")
URL_FORM = (
    "a library's URL is mysql://USER:PASSWORD@HOST:PORT/DATABASE, mariadb://... or sqlite:///FILE. "
    "Write an @ in a password as %40"
)


class LibraryError(InputError):
    """The library itself cannot be used, whatever is asked of it."""


class Location(NamedTuple):
    """A location is a library's path or URL, with the text that messages show for it."""

    target: Path | URL
    shown: str
    default: bool = False


def default_path() -> Path:
    return user_data_path("ahmss", appauthor=False) / "motions.db"


def locate(given: str | Path | None) -> Location:
    """Return the location that was given, or else AHMSS_LIBRARY, or else the user's own file."""
    if given is None and not os.environ.get(VARIABLE):
        return Location(default_path(), str(default_path()), default=True)
    text = os.environ[VARIABLE] if given is None else str(given)
    # A URL with a slip in it must not be echoed as a path.
    if re.search(r"://|:.*@", text) and not os.path.exists(text):  # noqa: PTH110 (it never raises)
        url = _url(text)
        if url.drivername != "sqlite":
            shown = url.set(query={}).render_as_string(hide_password=True)
            return Location(url.set(drivername="mysql+pymysql"), shown)
        text = url.database or ""
    if not text.strip() or "\0" in text:
        raise LibraryError("a library's location is a path or a URL, and this one is neither")
    return Location(Path(os.path.expanduser(text)).absolute(), text)  # noqa: PTH111 (nor does this)


def _url(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise LibraryError(URL_FORM) from None
    if url.drivername == "sqlite" and not (url.host or url.query):
        return url
    if url.drivername not in SERVERS or not url.database or text.count("@") > 1:
        raise LibraryError(URL_FORM)
    return url
