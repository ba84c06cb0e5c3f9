"""This package judges a run from its frames and geometry, with no code of the algorithms.

`checking` plays a scenario into a `Checker`, which cuts it into chunks (`chunk`). Each measure, such as those
in `feet` or `grips`, turns a chunk into metrics (`metric`), and these become the figures of a `Report`.
`trials` checks an object type by writing scenarios for it.

It reads only postures, object poses, holds, the times of phases and the object files. It shares none of the
planner's geometry but the height of the ground, so that one mistake cannot both make a fault and hide it.
"""

from ahmss.quality.checker import Checker
from ahmss.quality.report import Figure, Report

__all__ = ["Checker", "Figure", "Report"]
