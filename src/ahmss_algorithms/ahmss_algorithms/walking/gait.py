"""The body over its footsteps: the pelvis's rise and turn, the trunk's answer, and the arms' swing.

All of it is driven by what the feet do, so it fades in and out with starts, stops and turns.
"""

import numpy as np

from ahmss_algorithms import rest
from ahmss_algorithms.curves import TABLE_RATE, smooth_ceiling, smoothed, smoothstep
from ahmss_algorithms.hanging_arms import give_way
from ahmss_algorithms.planar import direction
from ahmss_algorithms.surroundings import Surroundings
from ahmss_algorithms.walking.feet import FootPath, foot_path
from ahmss_algorithms.walking.legs import hips, knees_over, swerve
from ahmss_algorithms.walking.style import GaitStyle
from ahmss_core import rotations
from ahmss_core.arrays import Array
from ahmss_core.body import Body
from ahmss_core.skeleton import OUTWARD, SIDES, SLOT, SPINE

LONGEST_LEG = 0.9985  # share of its length; the knee never locks
LOOKS_AHEAD = 0.5  # seconds


def gait(
    body: Body,
    style: GaitStyle,
    start: Array,
    steps: Array,
    times: Array,
    pelvis: Array,
    surroundings: Surroundings,
) -> tuple[Array, list[FootPath]]:
    """Postures and feet at the times, for a pelvis path (time, 3). The legs are left to the solve."""
    feet = [foot_path(body, style, foot, start, steps, times, pelvis) for foot in (0, 1)]
    rate = (len(times) - 1) / (times[-1] - times[0])
    facing = direction(pelvis[:, 2])
    speed = smoothed((np.gradient(pelvis[:, :2], axis=0) * facing).sum(axis=1) * rate, 0.5 * TABLE_RATE)
    vigour = smoothstep(np.abs(speed) / 1.4)
    stride = ((feet[0].ankle - feet[1].ankle)[:, :2] * facing).sum(axis=1) / body.leg
    left_ahead = smoothed(stride, 0.16 * TABLE_RATE)
    lifts = [np.sin(np.pi * foot.swing) for foot in feet]
    left_up = np.interp(times + style.list_lead, times, smoothed(lifts[0] - lifts[1], 0.15 * TABLE_RATE))
    turning = np.interp(times + LOOKS_AHEAD, times, pelvis[:, 2]) - pelvis[:, 2]
    turning = smoothed(turning, 0.3 * TABLE_RATE)

    postures = np.tile(rest.standing(body), (len(times), 1))
    postures[:, :2] = pelvis[:, :2]
    turn, listing = (
        -np.radians(style.pelvis_turn) * left_ahead,
        -np.radians(style.pelvis_list) * left_up * (0.4 + 0.6 * vigour),
    )
    lean = 0.028 * speed + 0.03 * np.gradient(speed) * rate
    postures[:, SLOT["pelvis"]] += rotations.join(listing, 0.7 * lean, pelvis[:, 2] + turn)
    # The chest turns against the pelvis, and leads it into a bend. The head stays level and looks further.
    twist = np.radians(style.trunk_twist) * left_ahead + 0.16 * turning
    for joint, upright, share in zip(SPINE, (0.6, 0.4, 0.2), (0.24, 0.38, 0.38), strict=True):
        postures[:, SLOT[joint]] += rotations.join(-upright * listing, 0.15 * lean, share * twist)
    look = 0.75 * np.tanh(0.85 * turning / 0.75) - 0.9 * (turn + twist)
    for joint, share in (("neck", 0.45), ("head", 0.55)):
        postures[:, SLOT[joint]] += share * rotations.join(0.2 * listing, 0.05 * vigour - lean, look)
    for side in SIDES:
        forward = (
            -OUTWARD[side] * np.interp(times + style.arm_lead, times, left_ahead) * (0.55 + 0.45 * vigour)
        )
        trailing = np.interp(
            times - style.elbow_delay, times, forward
        )  # the forearm swings after the upper arm
        shoulder = rotations.join(
            OUTWARD[side] * (1.5 * vigour - 1.5 * forward), 3 * vigour - style.arm_swing * forward, 0.0
        )
        elbow = -7.0 * vigour - style.elbow_swing * trailing * (0.62 + 0.45 * trailing)
        postures[:, SLOT[f"{side}_shoulder"]] += np.radians(shoulder)
        postures[:, SLOT[f"{side}_elbow"]] += np.radians(rotations.join(0.0, elbow, 0.0))
        postures[:, SLOT[f"{side}_wrist"]] += np.radians(
            rotations.join(0.0, 9.0 * (forward - trailing) - 3 * trailing, 0.0)
        )
        postures[:, SLOT[f"{side}_collar"]] += np.radians(
            rotations.join(0.0, 0.0, -OUTWARD[side] * 2.5 * forward)
        )

    loading = np.interp(times - style.dip_delay, times, smoothed(stride**2, 0.14 * TABLE_RATE))
    postures[:, 2] -= body.leg * (style.stance_bend * vigour + style.loading_dip * loading)
    swerve(body, times, postures, feet, surroundings)
    postures[:, 2] -= smooth_ceiling(_too_high(body, postures, feet), round(0.09 * TABLE_RATE))
    give_way(body, times, postures, knees_over(body, postures, feet), surroundings)
    return postures, feet


def _too_high(body: Body, postures: Array, feet: list[FootPath]) -> Array:
    """By how much the pelvis is above where both legs can reach their feet."""
    legs = hips(body, postures) - np.stack([foot.ankle for foot in feet], axis=1)
    spread = (legs[..., :2] ** 2).sum(axis=-1)
    tallest = np.sqrt(np.maximum((LONGEST_LEG * body.leg) ** 2 - spread, 0.2 * body.leg**2))
    return np.maximum((legs[..., 2] - tallest).max(axis=1), 0.0)
