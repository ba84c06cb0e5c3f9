"""Judges a run from its frames and its geometry. It shares no code with the algorithms."""

from ahmss.quality.checker import Checker
from ahmss.quality.report import Figure, Report

__all__ = ["Checker", "Figure", "Report"]
