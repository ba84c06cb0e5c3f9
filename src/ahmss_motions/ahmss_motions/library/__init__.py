"""This is the annotated motion library, after Grünvogel et al., *AMOBAs*.

docs/reference/motion-library.md is its manual.
"""

from ahmss_motions.library.annotations import Annotation, Link
from ahmss_motions.library.clips import ORIGINS, Entry
from ahmss_motions.library.location import LibraryError
from ahmss_motions.library.search import Match
from ahmss_motions.library.store import Library

__all__ = ["ORIGINS", "Annotation", "Entry", "Library", "LibraryError", "Link", "Match"]
