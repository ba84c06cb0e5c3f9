"""The numbers that shape a walk.

They are fitted by benchmarks/fit_gait.py to walks from mocap.cs.cmu.edu, a database created with funding
from NSF EIA-0196217. Lengths are shares of the leg's length, angles are degrees, and times are seconds.
"""

from typing import NamedTuple


class GaitStyle(NamedTuple):
    # Steps.
    walk_ratio: float = 0.451
    """A step's length over steps a second."""
    swing_share: float = 0.838
    """Of a step's time."""

    # Balance.
    pressure_roll: float = 0.156
    """The centre of pressure runs along the standing foot by this share of the swinging foot's way."""
    pelvis_lead_short: float = -0.0155
    pelvis_lead: float = 0.0274
    """The pelvis is ahead of that pressure by this share of a short stride, and of a long one."""
    sway: float = 0.0303
    """The pressure lies this far outside the foot's centre line."""

    # A foot's pitch as it leaves the floor and as it lands, in a short and an ordinary step.
    push_short: float = 24.4
    push: float = 56.3
    strike_short: float = 8.0
    strike: float = 29.1
    heel_rise_seconds: float = 0.386
    heel_rise_power: float = 4.41
    flat_after: float = 0.149

    # The swing. Shares are of its time.
    kick_share: float = 0.136
    """In which the foot goes on pitching."""
    speeding_share: float = 0.3
    slowing_share: float = 0.298
    lift_10: float = 0.039
    """The sole's height at 10% of the swing, and so on."""
    lift_27: float = 0.0593
    lift_50: float = 0.0444
    lift_72: float = 0.0417
    lift_88: float = 0.0328

    # The pelvis's height below standing.
    stance_bend: float = 0.00803
    loading_dip: float = 0.0452
    """More, as a foot takes weight, for ankles that are a leg's length apart."""
    dip_delay: float = 0.0163

    # For each leg's length by which one ankle is ahead of the other.
    pelvis_turn: float = 6.86
    trunk_twist: float = 8.55
    arm_swing: float = 15.6
    elbow_swing: float = 26.4
    arm_lead: float = 0.0279
    elbow_delay: float = 0.0312
    pelvis_list: float = 5.0
    """By which the hip of a swinging leg drops."""
    list_lead: float = -0.0941
