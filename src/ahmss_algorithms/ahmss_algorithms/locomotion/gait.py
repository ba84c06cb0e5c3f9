"""Is the procedural pose generator: the pelvis's rise and turn, the trunk's answer, and the arms' swing.

All of it is driven by what the feet do, so it fades in and out with starts, stops and turns.
"""

from typing import NamedTuple

import numpy as np

from ahmss_algorithms.locomotion.feet import FootPath, foot_path
from ahmss_algorithms.locomotion.generator import GaitPoses, GaitRequest
from ahmss_algorithms.locomotion.style import GaitStyle
from ahmss_core.body.model import Body
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import TABLE_RATE, smoothed, smoothstep
from ahmss_core.math.planar import direction
from ahmss_core.skeleton import OUTWARD, SIDES, SLOT, SPINE, Side

BANKING = 0.5  # the share of a curve's lean that the trunk takes
LOOKS_AHEAD = 0.5  # seconds
FULL_SPEED = 1.4  # m/s at which the walk has all its vigour


class Rhythm(NamedTuple):
    """Holds the signals that drive the body, with an entry for each time."""

    times: Array
    speed: Array
    vigour: Array
    """It goes from 0 when standing to 1 in a full walk."""
    left_ahead: Array
    """The left ankle is this many leg lengths ahead of the right."""
    left_up: Array
    """It goes from 1 in the left foot's mid-swing to -1 in the right's."""
    loading: Array
    """This is the square of twice the way that the leading ankle is ahead of the pelvis, in leg lengths."""
    turning: Array
    """The heading will have turned by these radians after LOOKS_AHEAD."""

    def early(self, curve: Array, seconds: float) -> Array:
        """Return a curve as it will be some seconds later."""
        return np.interp(self.times + seconds, self.times, curve)


class ProceduralGait:
    """Generates poses by rule, from what the feet do and the fitted numbers of a `GaitStyle`."""

    def generate(self, request: GaitRequest) -> GaitPoses:
        body = request.body
        style = request.style
        times = request.root.times
        pelvis = request.root.ground_places
        feet = [
            foot_path(body, style, foot, request.start, request.footsteps, times, pelvis) for foot in (0, 1)
        ]
        rhythm, postures = _rhythm(body, times, pelvis, feet), request.base_postures()
        _carry_trunk(style, rhythm, postures)
        for side in SIDES:
            _swing_arm(style, rhythm, side, postures)
        postures[:, 2] -= body.leg * _pelvis_drop(style, rhythm)
        return GaitPoses(postures, np.stack([foot.goals for foot in feet], axis=1))


def _rhythm(body: Body, times: Array, pelvis: Array, feet: list[FootPath]) -> Rhythm:
    facing = direction(pelvis[:, 2])
    left, right = (((foot.ankle[:, :2] - pelvis[:, :2]) * facing).sum(axis=1) / body.leg for foot in feet)
    speed = smoothed((np.gradient(pelvis[:, :2], times, axis=0) * facing).sum(axis=1), 0.5 * TABLE_RATE)
    turning = np.interp(times + LOOKS_AHEAD, times, pelvis[:, 2]) - pelvis[:, 2]
    return Rhythm(
        times=times,
        speed=speed,
        vigour=smoothstep(np.abs(speed) / FULL_SPEED),
        left_ahead=smoothed(left - right, 0.16 * TABLE_RATE),
        left_up=smoothed(np.sin(np.pi * feet[0].swing) - np.sin(np.pi * feet[1].swing), 0.15 * TABLE_RATE),
        loading=smoothed((2 * np.maximum(np.maximum(left, right), 0.0)) ** 2, 0.14 * TABLE_RATE),
        turning=smoothed(turning, 0.3 * TABLE_RATE),
    )


def _pelvis_drop(style: GaitStyle, rhythm: Rhythm) -> Array:
    """Return how far the pelvis is below its standing height at each time, in leg lengths."""
    drops = (0.0, style.stance_bend_slow, style.stance_bend)
    stance_bend = np.interp(np.abs(rhythm.speed), (0.1, 0.9, FULL_SPEED), drops)
    return stance_bend + style.loading_dip * rhythm.early(rhythm.loading, -style.dip_delay)


def _carry_trunk(style: GaitStyle, rhythm: Rhythm, postures: Array) -> None:
    """Turn the chest against the pelvis and into a curve, in place. The head stays level and looks on."""
    turn = -np.radians(style.pelvis_turn) * rhythm.left_ahead
    twist = np.radians(style.trunk_twist) * rhythm.left_ahead + style.turn_twist * rhythm.turning
    hips_tip, chest_tips = (
        -np.radians(degrees) * rhythm.early(rhythm.left_up, lead) * (0.45 + 0.55 * rhythm.vigour)
        for degrees, lead in ((style.pelvis_list, style.list_lead), (style.chest_list, style.chest_lead))
    )
    bank = -BANKING * rhythm.speed * rhythm.early(rhythm.turning, -LOOKS_AHEAD / 2) / LOOKS_AHEAD / 9.81
    hurry = np.gradient(rhythm.speed, rhythm.times)
    lean = style.speed_lean * rhythm.speed + (0.035 * hurry + 0.035 * np.sqrt(hurry**2 + 0.04) - 0.007)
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
    """Swing one arm, in place, with the opposite leg."""
    out, vigour = OUTWARD[side], rhythm.vigour
    forward = -out * rhythm.early(rhythm.left_ahead, style.arm_lead) * (0.55 + 0.45 * vigour)
    # Arms help a turn round.
    forward -= out * 0.3 * np.tanh(rhythm.turning - rhythm.early(rhythm.turning, -0.5))
    trailing = rhythm.early(forward, -style.elbow_delay)  # the forearm swings after the upper arm
    bend = (style.walking_elbow_bend + style.elbow_bend) * vigour
    degrees: dict[str, tuple[Array | float, ...]] = {
        "collar": (0.0, 0.0, -out * style.collar_swing * forward),
        "shoulder": (out * 1.5 * (vigour - forward), 3 * vigour - style.arm_swing * forward, 0.0),
        "elbow": (0.0, -bend - style.elbow_swing * trailing * (0.62 + 0.45 * trailing), 0.0),
        "wrist": (0.0, style.wrist_swing * (forward - trailing) - 3 * trailing, 0.0),
    }
    for joint, angles in degrees.items():
        postures[:, SLOT[f"{side}_{joint}"]] += np.radians(rotations.join(*angles))
