"""Each foot through its footsteps: heel strike, roll, push-off and swing."""

from typing import NamedTuple

import numpy as np

from ahmss_algorithms.curves import interpolated, smoothstep
from ahmss_algorithms.planar import direction
from ahmss_algorithms.walking.footsteps import SOLE_GAP
from ahmss_core import rotations
from ahmss_core.arrays import Array
from ahmss_core.body import Body

# A foot's pitch in degrees, by how far it is behind the pelvis as it leaves and ahead as it lands, as
# shares of the leg's length.
PUSH_OFF = ((-0.1, 0.1, 0.3, 0.55, 0.75), (3.0, 12.0, 29.0, 49.0, 60.0))
STRIKE = ((-0.35, -0.1, 0.06, 0.2, 0.42, 0.6), (16.0, 4.0, 0.0, -9.0, -23.0, -29.0))
HEEL_RISE_SECONDS, HEEL_RISE_POWER = 0.34, 2.7
FLAT_AFTER = 0.14  # seconds from landing
KICK_SHARE = 0.2  # of the swing, in which the foot goes on pitching
# The sole's height through a full stride's swing, as a share of the leg's length, and through a shuffle's.
SWING_SHARES = np.linspace(0.0, 1.0, 201)
STRIDE_LIFT = np.polyval(
    np.polyfit((0, 0.1, 0.27, 0.5, 0.72, 0.88, 1), (0, 0.052, 0.085, 0.056, 0.034, 0.022, 0), 6), SWING_SHARES
)
SHUFFLE_LIFT = 0.036 * np.sin(np.pi * SWING_SHARES)
_SPEED = (
    np.sin(np.pi / 2 * np.minimum(np.minimum(SWING_SHARES / 0.36, (1.0 - SWING_SHARES) / 0.4), 1.0)) ** 1.5
)
PROGRESS = np.r_[0.0, np.cumsum(_SPEED[1:] + _SPEED[:-1])] / (2 * _SPEED.sum())


class FootPath(NamedTuple):
    goals: Array
    """(time, 6): as in FootGoal."""
    ankle: Array
    swing: Array
    """The share of its swing that the foot has made; zero while it is down."""


def foot_path(body: Body, foot: int, start: Array, steps: Array, times: Array, pelvis: Array) -> FootPath:
    mine = steps[:, 0] == foot
    # A last step that never comes lets the final stance be handled like the others.
    own = np.vstack(
        [steps[mine], [foot, times[-1] + 10, times[-1] + 11, *np.vstack([start[foot], steps[mine, 3:]])[-1]]]
    )
    lift, landing, to = own[:, 1], own[:, 2], own[:, 3:]
    source = np.vstack([start[foot], to[:-1]])

    def ahead_of_pelvis(prints: Array, at: Array) -> Array:
        return ((prints[:, :2] - interpolated(at, times, pelvis[:, :2])) * direction(prints[:, 2])).sum(
            axis=1
        ) / body.leg

    push = np.radians(np.interp(-ahead_of_pelvis(source, lift), *PUSH_OFF))
    strike = np.radians(np.interp(ahead_of_pelvis(to, landing), *STRIKE))
    landed, struck = np.r_[times[0] - FLAT_AFTER, landing[:-1]], np.r_[0.0, strike[:-1]]
    rise = np.minimum(HEEL_RISE_SECONDS, lift - landed - FLAT_AFTER)
    fullness = smoothstep(((to - source)[:, :2] * direction(to[:, 2])).sum(axis=1) / (1.5 * body.leg))
    bulge = _bulges(body, foot, start, steps, source)

    index = np.searchsorted(landing, times)
    seconds = (landing - lift)[index]
    u = np.clip((times - lift[index]) / seconds, 0.0, 1.0)
    settling = struck[index] * (1.0 - smoothstep((times - landed[index]) / FLAT_AFTER))
    rising = push[index] * np.clip(1.0 + (times - lift[index]) / rise[index], 0.0, 1.0) ** HEEL_RISE_POWER
    kick = (
        (push * HEEL_RISE_POWER / rise)[index]
        * KICK_SHARE
        * seconds
        / 2
        * (1 - (1 - np.minimum(u / KICK_SHARE, 1)) ** 2)
    )
    pitch = settling + rising + kick
    pitch += (strike[index] - pitch) * smoothstep((u - KICK_SHARE) / (1.0 - KICK_SHARE))

    # The foot turns about its ball, except while the heel is lowest.
    on_heel = np.where(u > 0, (strike[index] < 0) * smoothstep((u - 0.5) / 0.45), settling < 0)
    flat = source[index] + (to - source)[index] * np.interp(u, SWING_SHARES, PROGRESS)[:, None]
    flat[:, 2] = source[index, 2] + (to - source)[index, 2] * smoothstep(u)
    heights = [np.interp(u, SWING_SHARES, curve) for curve in (SHUFFLE_LIFT, STRIDE_LIFT)]
    height = body.leg * (heights[0] + (heights[1] - heights[0]) * fullness[index])
    ball_x, _, ball_z = body.offsets["left_foot"]
    sole, rise_of_ball = ball_x - body.landmarks["left_heel"].offset[0], body.ball_height
    c, s = np.cos(pitch), np.sin(pitch)
    forward = ball_x + on_heel * (sole * (c - 1.0) + rise_of_ball * s)
    z = height + rise_of_ball + on_heel * (rise_of_ball * (c - 1.0) - sole * s)
    xy = (
        flat[:, :2]
        + direction(flat[:, 2]) * forward[:, None]
        + bulge[index] * (np.sin(np.pi * u) ** 2)[:, None]
    )

    # The toes straighten only as fast as their tips clear the floor.
    room = 0.62 * np.maximum(z - rise_of_ball, 0.0) / body.landmarks["left_toe"].offset[0]
    toe_pitch = np.where(pitch > 0, pitch * np.tanh(room / np.maximum(pitch, 1e-6)), pitch)
    ball = np.column_stack([xy, z])
    back = direction(flat[:, 2]) * (ball_x * c + ball_z * s)[:, None]
    ankle = ball - rotations.join(back[:, 0], back[:, 1], ball_z * c - ball_x * s)
    return FootPath(np.column_stack([ball, flat[:, 2], pitch, toe_pitch]), ankle, u)


def _bulges(body: Body, foot: int, start: Array, steps: Array, sources: Array) -> Array:
    """How far out each swing bows, at its middle, to get round the standing foot."""
    bulges, other = [], start[1 - foot]
    shares, sole = np.linspace(0.2, 0.8, 7), np.linspace(-0.02, 0.1, 4) * body.height
    for step in steps:
        if step[0] != foot:
            other = step[3:]
            continue
        source = sources[len(bulges)]
        prints = source + (step[3:] - source) * np.interp(shares, SWING_SHARES, PROGRESS)[:, None]
        outward = direction((prints[3, 2] + other[2]) / 2 + np.pi / 2 - foot * np.pi)
        swinging = prints[:, None, :2] + direction(prints[:, 2])[:, None] * sole[:, None]
        offsets = swinging[:, :, None] - (other[:2] + direction(other[2]) * sole[:, None])
        aside, past = offsets @ outward, offsets @ (outward[1], -outward[0])
        gap = SOLE_GAP * body.height
        need = np.where(np.abs(past) < gap, np.sqrt(np.maximum(gap**2 - past**2, 0.0)) - aside, 0.0)
        bulges.append(
            outward * np.clip((need.max(axis=(1, 2)) / np.sin(np.pi * shares) ** 2).max(), 0.0, 0.1)
        )
    return np.array([*bulges, (0.0, 0.0)])
