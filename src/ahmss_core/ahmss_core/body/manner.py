"""Draws from a seed how one person's walk differs from the average one."""

from dataclasses import dataclass
from math import radians

from ahmss_core.math.random_streams import stream

# Each lies within what benchmarks/manners.py measures between captured walkers.
PACES = 0.85, 1.1
RANGES = {
    "stride": (0.9, 1.08),
    "arm_swing": (0.8, 1.7),
    "lean": (radians(-3), radians(4)),
    "elbow_bend": (radians(1), radians(10)),
}


@dataclass(frozen=True)
class WalkingManner:
    """Holds how a walk differs from the average, as factors and as angles in radians."""

    stride: float = 1.0
    """Scales a step's length over steps a second. More gives longer and slower steps at the same speed."""
    arm_swing: float = 1.0
    lean: float = 0.0
    """The trunk leans forward by this much."""
    elbow_bend: float = 0.0


def draw_pace(seed: int, human: str) -> float:
    return stream(seed, "manner", human, "pace").uniform(*PACES)


def draw_manner(seed: int, human: str) -> WalkingManner:
    return WalkingManner(
        **{name: stream(seed, "manner", human, name).uniform(*ends) for name, ends in RANGES.items()}
    )
