"""Says how sharply a body may move, as a rule and in kinds of motion that have limits of their own.

A run's limit is the peak that nine captured clips in ten keep within (benchmarks/capture_run_limits.py).

There is no capture of a fall. In 25 filmed falls of old people, the pelvis landed at 2.14 ± 0.63 m/s and the
hand at 2.87 ± 1.60 m/s (Choi, Wakeling and Robinovitch, J. Biomech. 48, 2015, by its abstract). The limits of
the trunk and the wrist are dead stops from the mean plus one standard deviation, within one STEP. That of the
foot is a run's.
"""

from typing import NamedTuple

from ahmss_core.skeleton import SIDES

STEP = 1 / 30  # seconds, over which differences are taken
FOOT_JOINTS = [f"{side}_{joint}" for side in SIDES for joint in ("ankle", "foot")]
ACCELERATING = {"trunk": ["pelvis", "head"], "wrist": ["left_wrist", "right_wrist"], "foot": FOOT_JOINTS}
"""Each part whose acceleration is limited has these joints."""


class MotionLimits(NamedTuple):
    """Holds the limits of one kind of motion."""

    accelerations: dict[str, float]
    """Each part of ACCELERATING has its limit, in m/s²."""
    flight: float | None = None
    """Both feet may be off the ground for this many seconds at a time."""
    joint_speed: float | None = None
    """A knee or an elbow may bend or straighten by this many degrees a second."""
    least_speed: float = 0.0
    """The limits hold only around moments at which the pelvis goes this many m/s over the ground."""


USUAL_LIMITS = MotionLimits({"trunk": 15.0, "wrist": 30.0, "foot": 70.0})
OWN_LIMITS = {
    "run": MotionLimits({"trunk": 36.0, "wrist": 97.0, "foot": 125.0}, 0.2, 890.0, least_speed=1.7),
    "fall": MotionLimits({"trunk": 83.0, "wrist": 134.0, "foot": 125.0}),
}
"""A phase names one of these as its `limits`."""
