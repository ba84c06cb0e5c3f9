"""The body over its footsteps: the pelvis's rise and turn, the trunk's answer, and the arms' swing.

All of it is driven by what the feet do, so it fades in and out with starts, stops and turns.
"""

from typing import NamedTuple

import numpy as np

from ahmss_algorithms.locomotion.feet import FootPath, foot_path
from ahmss_algorithms.locomotion.legs import hips, knees_over, swerve
from ahmss_algorithms.locomotion.style import GaitStyle
from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.arm_fit import arm_slots
from ahmss_algorithms.postures.hanging_arms import give_way
from ahmss_algorithms.postures.surroundings import Surroundings
from ahmss_algorithms.postures.trunk_poses import bent
from ahmss_core.body.model import Body
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import TABLE_RATE, smooth_ceiling, smoothed, smoothstep
from ahmss_core.math.planar import direction, turned
from ahmss_core.skeleton import HEADING, OUTWARD, POSITION, POSTURE_SIZE, SIDES, SLOT, SPINE, Side

LONGEST_LEG = 0.9985  # share of its length; the knee never locks
BANKING = 0.5  # the share of a bend's lean that the trunk takes
LOOKS_AHEAD = 0.5  # seconds


class Rhythm(NamedTuple):
    """What the feet are doing, at each time."""

    times: Array
    speed: Array
    vigour: Array
    """From 0 when standing to 1 in a full walk."""
    left_ahead: Array
    """Of the right ankle, in leg lengths."""
    left_up: Array
    """From 1 in the left foot's mid-swing to -1 in the right's."""
    turning: Array
    """How far the heading will have turned a moment from now."""

    def early(self, curve: Array, seconds: float) -> Array:
        return np.interp(self.times + seconds, self.times, curve)


def gait_channels(postures: Array, feet: list[FootPath]) -> dict[str, Array]:
    """Return the result of `gait` as the channels of a track."""
    return {"posture": postures, "feet": np.hstack([foot.goals for foot in feet])}


def gait(
    body: Body,
    style: GaitStyle,
    start: Array,
    steps: Array,
    times: Array,
    pelvis: Array,
    surroundings: Surroundings,
    bends: Array,
    offsets: Array | float = 0.0,
) -> tuple[Array, list[FootPath]]:
    """Postures and feet at the times, for a pelvis path (time, 3). The legs are left to the solve.

    `bends` are what other actions will add to the trunk; the arms must keep clear in spite of them.
    `offsets` are added to the postures.
    """
    feet = [foot_path(body, style, foot, start, steps, times, pelvis) for foot in (0, 1)]
    facing = direction(pelvis[:, 2])
    left, right = (((foot.ankle[:, :2] - pelvis[:, :2]) * facing).sum(axis=1) / body.leg for foot in feet)
    speed = smoothed((np.gradient(pelvis[:, :2], times, axis=0) * facing).sum(axis=1), 0.5 * TABLE_RATE)
    rhythm = Rhythm(
        times=times,
        speed=speed,
        vigour=smoothstep(np.abs(speed) / 1.4),
        left_ahead=smoothed(left - right, 0.16 * TABLE_RATE),
        left_up=smoothed(np.sin(np.pi * feet[0].swing) - np.sin(np.pi * feet[1].swing), 0.15 * TABLE_RATE),
        turning=smoothed(
            np.interp(times + LOOKS_AHEAD, times, pelvis[:, 2]) - pelvis[:, 2], 0.3 * TABLE_RATE
        ),
    )
    postures = np.tile(rest.standing(body), (len(times), 1))
    postures[:, [0, 1, HEADING]] = pelvis
    postures += offsets
    _carry_trunk(style, rhythm, postures)
    for side in SIDES:
        _swing_arm(style, rhythm, side, postures)

    stance_bend = np.interp(np.abs(speed), (0.1, 0.9, 1.4), (0.0, style.stance_bend_slow, style.stance_bend))
    loading = smoothed((2 * np.maximum(np.maximum(left, right), 0.0)) ** 2, 0.14 * TABLE_RATE)
    postures[:, 2] -= body.leg * (stance_bend + style.loading_dip * rhythm.early(loading, -style.dip_delay))
    swerve(body, times, postures, feet, surroundings)
    postures[:, 2] -= smooth_ceiling(_too_high(body, postures, feet), round(0.09 * TABLE_RATE))
    added, shifts = bent(body, np.zeros(POSTURE_SIZE), bends, seated=False)
    mixed = postures + added
    mixed[:, POSITION] += turned(shifts, pelvis[:, 2])
    give_way(body, times, mixed, knees_over(body, mixed, feet), surroundings)
    for side in SIDES:
        postures[:, arm_slots(side)] = mixed[:, arm_slots(side)]
    return postures, feet


def _carry_trunk(style: GaitStyle, rhythm: Rhythm, postures: Array) -> None:
    """The chest turns against the pelvis, and leads it into a bend. The head stays level and looks on."""
    turn = -np.radians(style.pelvis_turn) * rhythm.left_ahead
    twist = np.radians(style.trunk_twist) * rhythm.left_ahead + 0.16 * rhythm.turning
    hips_tip, chest_tips = (
        -np.radians(degrees) * rhythm.early(rhythm.left_up, lead) * (0.45 + 0.55 * rhythm.vigour)
        for degrees, lead in ((style.pelvis_list, style.list_lead), (style.chest_list, style.chest_lead))
    )
    bank = -BANKING * rhythm.speed * rhythm.early(rhythm.turning, -LOOKS_AHEAD / 2) / LOOKS_AHEAD / 9.81
    hurry = np.gradient(rhythm.speed, rhythm.times)
    lean = 0.026 * rhythm.speed + (0.035 * hurry + 0.035 * np.sqrt(hurry**2 + 0.04) - 0.007)
    lean += np.radians(style.lean) * rhythm.vigour
    postures[:, SLOT["pelvis"]] += rotations.join(hips_tip + bank, 0.7 * lean, turn)
    for joint, upright, share in zip(SPINE, (0.5, 0.33, 0.17), (0.24, 0.38, 0.38), strict=True):
        postures[:, SLOT[joint]] += rotations.join(
            upright * (chest_tips - hips_tip), 0.15 * lean, share * twist
        )
    look = 0.75 * np.tanh(0.85 * rhythm.turning / 0.75) - 0.9 * (turn + twist)
    for joint, share in (("neck", 0.45), ("head", 0.55)):
        postures[:, SLOT[joint]] += share * rotations.join(
            -0.8 * (chest_tips + bank), 0.05 * rhythm.vigour - lean, look
        )


def _swing_arm(style: GaitStyle, rhythm: Rhythm, side: Side, postures: Array) -> None:
    out, vigour = OUTWARD[side], rhythm.vigour
    forward = -out * rhythm.early(rhythm.left_ahead, style.arm_lead) * (0.55 + 0.45 * vigour)
    # Arms help a turn round.
    forward -= out * 0.3 * np.tanh(rhythm.turning - rhythm.early(rhythm.turning, -0.5))
    trailing = rhythm.early(forward, -style.elbow_delay)  # the forearm swings after the upper arm
    bend = (7.0 + style.elbow_bend) * vigour
    degrees: dict[str, tuple[Array | float, ...]] = {
        "collar": (0.0, 0.0, -out * 2.5 * forward),
        "shoulder": (out * 1.5 * (vigour - forward), 3 * vigour - style.arm_swing * forward, 0.0),
        "elbow": (0.0, -bend - style.elbow_swing * trailing * (0.62 + 0.45 * trailing), 0.0),
        "wrist": (0.0, 9.0 * (forward - trailing) - 3 * trailing, 0.0),
    }
    for joint, angles in degrees.items():
        postures[:, SLOT[f"{side}_{joint}"]] += np.radians(rotations.join(*angles))


def _too_high(body: Body, postures: Array, feet: list[FootPath]) -> Array:
    """By how much the pelvis is above where both legs can reach their feet."""
    legs = hips(body, postures) - np.stack([foot.ankle for foot in feet], axis=1)
    spread = (legs[..., :2] ** 2).sum(axis=-1)
    tallest = np.sqrt(np.maximum((LONGEST_LEG * body.leg) ** 2 - spread, 0.2 * body.leg**2))
    return np.maximum((legs[..., 2] - tallest).max(axis=1), 0.0)
