"""The live inputs of a human algorithm, which cannot be known when its phase is planned."""

from collections.abc import Mapping
from typing import NamedTuple

from ahmss_core.math.arrays import Array
from ahmss_core.spatial import Pose, Vec


class Velocity(NamedTuple):
    """Holds a joystick's command in the person's own frame, in m/s and rad/s."""

    forward: float
    leftward: float
    turning: float


class LiveInputs(NamedTuple):
    """Holds what is known of a person at one step."""

    posture: Array
    """The person's latest posture."""
    trackers: Mapping[str, Pose] = {}
    """The latest pose of each live tracker, by name."""
    velocity: Velocity | None = None
    target: Vec | None = None
    """The point that the action is aimed at, where it now is."""
