"""Runs a scenario through the quality check."""

from ahmss.api import Source, run
from ahmss.quality import Report, judge
from ahmss_core.recording import Recording


def check(subject: Source | Recording) -> Report:
    """Measure a recording against the limits of good motion. A scenario is first run at 60 frames/s."""
    return judge(subject if isinstance(subject, Recording) else run(subject))
