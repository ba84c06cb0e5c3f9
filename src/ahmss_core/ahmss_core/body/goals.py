"""What an algorithm hands back on each tick."""

from typing import Literal, NamedTuple

from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import Side
from ahmss_core.spatial import ORIGIN, Pose, Vec

# `chest` is upright, at spine3, and turns with the chest. `head` is the head joint's frame.
# `posture` is the wrist's own as the blend has it, so it frees a hand from the goals before.
Anchor = Literal["world", "chest", "head", "posture"]


class FootGoal(NamedTuple):
    """A foot in the world. `ball` is the `foot` joint; a positive pitch points the toes down."""

    ball: Vec
    yaw: float
    pitch: float = 0.0
    toe_pitch: float = 0.0


class LegGoal(NamedTuple):
    """A leg in the world, for feet that may point any way. The toes keep the posture's angles."""

    ankle: Pose
    knee_axis: Vec
    """To the left, for a knee that points forward."""


class HandGoal(NamedTuple):
    """Draws a wrist by `weight` from where it would be to `pose`."""

    side: Side
    anchor: Anchor
    pose: Pose
    weight: float = 1.0
    firmness: float = 1.0
    """How far the trunk and elbow may leave the blended posture to meet it. Less on the way than there."""


class GazeGoal(NamedTuple):
    point: Vec
    weight: float = 1.0


class Proposal(NamedTuple):
    """One human algorithm's posture, and the contacts that must survive the blend."""

    posture: Array
    strength: float = 1.0
    """Scales the weights of the object file, from 0 to 1, as the phase fades in or out."""
    feet: tuple[FootGoal, ...] = ()
    """Left and right, from the algorithm that has the legs."""
    hands: tuple[HandGoal, ...] = ()
    gaze: GazeGoal | None = None
    shift: Vec = ORIGIN
    """Moves the pelvis from where the legs put it, as a stoop or squat does."""
    legs: tuple[LegGoal, ...] = ()
    """In place of `feet`."""


class Change(NamedTuple):
    """What one object algorithm does to the world."""

    values: dict[str, float]
    """New state values, by `OBJECT.STATE`."""
    pose: Pose | None = None
    """A new world pose for the task's object."""


class Fault(NamedTuple):
    """Stands in for the answer of an instance that could not step."""

    reason: str
