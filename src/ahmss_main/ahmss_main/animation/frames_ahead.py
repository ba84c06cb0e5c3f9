"""Poses a few people for several ticks as one batch, which is quicker and gives the very same frames.

The batch runs up to the next event or look, and needs every running `step` to be marked `predictable`. Any
event or edit drops it.
"""

from collections.abc import Sequence

from ahmss_core.body.solve import LEAST_BATCH
from ahmss_core.scene.world import World
from ahmss_main.animation.animator import Animator, PosedPerson
from ahmss_main.animation.control import AlgorithmControl
from ahmss_main.animation.playback import Playback

MOST_SAMPLES = LEAST_BATCH - 1  # any more would be solved as arrays, which round differently


class FramesAhead:
    """Holds everyone's poses for the next ticks. They last until an event or an edit changes the world."""

    def __init__(self, control: AlgorithmControl, rate: float) -> None:
        self._control, self._rate = control, rate
        self._animator = Animator(control, lambda *_: self._give_up())
        self._frames: list[list[PosedPerson]] = []
        self._has_failed = False

    @property
    def is_empty(self) -> bool:
        return not self._frames

    def take(self) -> list[PosedPerson]:
        """Return the next tick's poses."""
        return self._frames.pop()

    def drop(self) -> None:
        self._frames.clear()

    def make(self, world: World, playbacks: Sequence[Playback], tick: int, until: float) -> None:
        """Pose everyone from a tick on, short of a time, unless they are many or one is not predictable."""
        count = len(playbacks)
        ticks = range(tick, tick + (MOST_SAMPLES // count if count else 0))
        times = [each / self._rate for each in ticks if each / self._rate < until]
        instances = (instance for one in playbacks for each in one.running for instance in each.instances)
        if len(times) < 2 or not all(map(self._control.is_predictable, instances)):
            return
        self._has_failed = False
        poses = self._animator.pose(world, [(playback, time) for time in times for playback in playbacks])
        if not self._has_failed:
            self._frames = [poses[first : first + count] for first in reversed(range(0, len(poses), count))]

    def _give_up(self) -> None:
        """Leave a fault to be met by the tick in which it falls."""
        self._has_failed = True
