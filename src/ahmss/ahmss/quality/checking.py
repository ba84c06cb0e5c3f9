"""This module runs a scenario through the quality check."""

from ahmss.api import Source, load, start
from ahmss.quality import Checker, Report
from ahmss_core.runs.recording import Recording


def check(subject: Source | Recording) -> Report:
    """Measure the motion of a scenario or a recording, and compare each metric with its threshold.

    A scenario is run at 60 frames/s and measured as it plays, so memory does not grow with its length.
    """
    if isinstance(subject, Recording):
        checker = Checker(subject.rate)
        checker.add_actions(subject.actions)
        for world in subject.frames:
            checker.add_frame(world)
        return checker.report()

    scenario = load(subject)
    scenario.refuse_if_endless()
    engine = start(scenario, records_kept=0)  # each tick drops the records that were over before it
    checker = Checker(engine.rate)
    while True:
        checker.add_actions(engine.records)
        checker.add_frame(engine.world)
        if not engine.busy:
            return checker.report()
        engine.tick()
