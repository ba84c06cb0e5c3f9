"""The motion library from Python: `ahmss motions` is a thin layer over these."""

from pathlib import Path

from ahmss_motions.library import Library


def open_library(location: str | Path | None = None) -> Library:
    """At a path or URL, or else at AHMSS_LIBRARY, or else the user's own. It is opened on first use."""
    return Library(location)
