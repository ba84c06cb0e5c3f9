"""The numbers that shape a walk.

They are fitted by benchmarks/fit_gait.py to walks from mocap.cs.cmu.edu, a database created with funding
from NSF EIA-0196217. Lengths are shares of the leg's length, angles are degrees, and times are seconds.
"""

from typing import NamedTuple


class GaitStyle(NamedTuple):
    # Steps.
    walk_ratio: float = 0.451
    """A step's length over steps a second."""
    swing_share: float = 0.834
    """Of a step's time."""

    # Balance.
    pressure_roll: float = 0.179
    """The centre of pressure runs along the standing foot by this share of the swinging foot's way."""
    pelvis_lead_short: float = -0.0103
    pelvis_lead: float = 0.0299
    """The pelvis is ahead of that pressure by this share of a short stride, and of a long one."""
    sway: float = 0.0286
    """The pressure lies this far outside the foot's centre line."""

    # A foot's pitch as it leaves the floor and as it lands, in a short and an ordinary step.
    push_short: float = 33.0
    push: float = 59.6
    strike_short: float = 11.0
    strike: float = 27.8
    heel_leaves_at: float = 0.151
    """The heel starts to rise once the ankle is this far behind the pelvis."""
    heel_rise_seconds: float = 0.173
    heel_rise_power: float = 3.94
    flat_after: float = 0.15

    # The swing. Shares are of its time.
    kick_share: float = 0.1
    """In which the foot goes on pitching."""
    speeding_share: float = 0.265
    slowing_share: float = 0.324
    lift_10: float = 0.0467
    """The sole's height at 10% of the swing, and so on."""
    lift_27: float = 0.0617
    lift_50: float = 0.0427
    lift_72: float = 0.0311
    lift_88: float = 0.035

    # The pelvis's height below standing.
    stance_bend: float = 0.0154
    loading_dip: float = 0.0389
    """More, as a foot takes weight, by the square of twice the way that it is ahead."""
    dip_delay: float = 0.0517

    # For each leg's length by which one ankle is ahead of the other.
    pelvis_turn: float = 6.81
    trunk_twist: float = 8.37
    arm_swing: float = 15.7
    elbow_swing: float = 26.5
    arm_lead: float = 0.0252
    elbow_delay: float = 0.0307
    pelvis_list: float = 5.0
    """By which the hip of a swinging leg drops."""
    list_lead: float = -0.0896
    chest_list: float = 2.14
    """By which the shoulders tip the same way."""
    chest_lead: float = -0.2
