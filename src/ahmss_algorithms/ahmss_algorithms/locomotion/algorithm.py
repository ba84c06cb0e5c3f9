"""Joins the last steps of every walk: pose generator, repair and track."""

from functools import cached_property

from ahmss_algorithms.locomotion.gait import ProceduralGait
from ahmss_algorithms.locomotion.generator import GaitGenerator, GaitRequest
from ahmss_algorithms.locomotion.repair import repair
from ahmss_algorithms.locomotion.style import GaitStyle, style_of
from ahmss_algorithms.postures.surroundings import Surroundings
from ahmss_core.contracts.algorithm import HumanAlgorithm
from ahmss_core.contracts.track import MotionTrack
from ahmss_core.geometry.ground import Ground


class GaitAlgorithm(HumanAlgorithm):
    """Is the base of the algorithms that plan footsteps and have a generator pose the body over them."""

    pose_generator: GaitGenerator = ProceduralGait()
    """A subclass sets this to pose its walks in another way, such as by a learned model."""

    @cached_property
    def style(self) -> GaitStyle:
        return style_of(self.task.manner)

    @cached_property
    def ground(self) -> Ground:
        return Ground.of(self.task.world)

    def gait_track(
        self, request: GaitRequest, surroundings: Surroundings, start: float, end: float
    ) -> MotionTrack:
        """Return the track of a walk that has been posed and then repaired, between two scene times."""
        postures, foot_goals = repair(request, self.pose_generator.generate(request), surroundings)
        channels = {"posture": postures, "feet": foot_goals.reshape(len(postures), -1)}
        return MotionTrack(start, end, request.root.times, channels)
