"""This measure counts the collisions of users' robots, however shallow, and also between frames."""

from ahmss.encounters.monitor import Monitor
from ahmss.quality.chunk import RunChunk
from ahmss.quality.metric import Metric, Reading


class Collisions:
    """This keeps an encounter monitor from chunk to chunk. Its figure is placed at the first collision."""

    def __init__(self) -> None:
        self._monitor = Monitor()

    def __call__(self, chunk: RunChunk) -> list[Metric]:
        live = chunk.scene.live_robots
        if not live:
            return []
        for frame in chunk.own:
            self._monitor.add(chunk.recording.frames[frame])
        contacts = (each for run in self._monitor.report().runs for each in run.contacts)
        found = [each for each in contacts if each.kind != "handling" and live & {each.robot, each.other}]
        metric = _Count("robot_collisions", 0.0, "", measured=True)
        if found:
            first = found[0]
            human = first.other if first.kind == "person" else None
            detail = f"{first.robot_part} against {first.parts[0]}"
            metric.observe(
                Reading(len(found), round(first.start * chunk.recording.rate), first.start, human, detail)
            )
        return [metric]


class _Count(Metric):
    """A later count replaces an earlier one, since a touch may have turned out to be handling."""

    def merge(self, later: Metric) -> None:
        self.worst = later.worst
