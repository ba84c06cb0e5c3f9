"""Gives a project a command as the studio does, but all at once."""

from math import inf

from ahmss_viz.studio.sources.base import Playhead


def act(project, human, command, *, at=inf, playing=False, mix=False):
    """By default it is given at the end of the run. Return when it begins."""
    for _ in project.work_out(human, command, Playhead(at, playing), mix=mix):
        pass
    return min(each.start for each in project.run.last_command(human))
