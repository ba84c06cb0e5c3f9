"""This package judges a run from its frames and geometry, with no code of the algorithms.

`checking` plays a scenario into a `Checker`, which cuts it into chunks (`chunk`). Each measure, such as those
in `feet` or `grips`, turns a chunk into metrics (`metric`), and these become the figures of a `Report`.
`trials` checks an object type by writing scenarios for it.
"""

from ahmss.quality.checker import Checker
from ahmss.quality.report import Figure, Report

__all__ = ["Checker", "Figure", "Report"]
