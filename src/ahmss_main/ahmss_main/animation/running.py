"""A phase under way, and how it gives the body back when it is broken off."""

from dataclasses import dataclass
from math import exp

from ahmss_core.body.goals import Proposal
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import minimum_jerk
from ahmss_core.scene.affordance import Phase
from ahmss_core.skeleton import Side
from ahmss_main.agents.execution import TimedPhase
from ahmss_main.animation.control import Instance

NEVER = float("inf")
# The order of layers: the legs at the bottom, then what is held, then actions as they began.
LEGS, HELD, ACTING = range(3)
LEAVING_SECONDS = 1.0
SLOWING_SECONDS = 0.2


@dataclass(eq=False)
class Running:
    object: str
    phase: Phase
    side: Side | None
    layer: int
    weights: Array
    human_instance: Instance | None
    object_instance: Instance | None = None
    timed: TimedPhase | None = None
    """None for one that lasts as long as something is held or rested on."""
    ended: bool = False
    broken_off: float = NEVER
    support: str = ""
    """For one that lasts: what bore the person when it was planned."""

    @property
    def instances(self) -> list[Instance]:
        return [each for each in (self.human_instance, self.object_instance) if each]

    @property
    def next_event(self) -> float:
        return NEVER if self.timed is None else self.timed.stop if self.ended else self.timed.end

    def own_time(self, time: float) -> float:
        """It slows to a stop once it has been broken off."""
        if time <= self.broken_off:
            return time
        return self.broken_off + SLOWING_SECONDS * (1.0 - exp((self.broken_off - time) / SLOWING_SECONDS))

    def faded(self, proposal: Proposal, time: float) -> Proposal:
        if time <= self.broken_off:
            return proposal
        left = 1.0 - float(minimum_jerk((time - self.broken_off) / LEAVING_SECONDS))
        return proposal._replace(
            strength=proposal.strength * left,
            hands=tuple(each._replace(weight=each.weight * left) for each in proposal.hands),
            gaze=proposal.gaze and proposal.gaze._replace(weight=proposal.gaze.weight * left),
        )
