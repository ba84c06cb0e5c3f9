"""Sets feet that were posed on a level floor onto the ground, such as a rug or a sill.

A foot is rigid: it tips over an edge as far as the ankle allows, and comes down until it touches. Goals are
rows of the ball's x, y and z, and the yaw, pitch and toe pitch of `FootGoal`.
"""

import numpy as np

from ahmss_core.body.model import Body
from ahmss_core.geometry.ground import Ground
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import smooth_ceiling, smoothstep
from ahmss_core.math.planar import direction

PITCH = 4
SOLE, TOES = np.linspace(-1.0, 0.0, 7), np.array([0.5, 1.0])  # shares of their lengths, from the ball
TREAD = 0.02  # metres from the sole's centre line, within which an edge bears it
ARCH = np.array([0.0, 0.003, 0.006, 0.006, 0.006, 0.003])  # metres that the sole gives, from heel to ball
MOST_TILT = np.radians(9)
CLEARING = 0.3  # the share of a swing in which the foot rises over an edge, and in which it comes down
LEAVING, HOP_ROWS = 0.12, 4  # that share for an edge that is close, and the rows either way that this takes
ROOM_TO_SWING = np.array([[0.05], [-0.04]])  # metres ahead of a footprint and behind it
FLUSH, HEEL_ON_EDGE = 0.004, 0.35  # metres of an edge that is not felt; how awkward one under the heel is


def resting_on(body: Body, ground: Ground, footprints: Array) -> Array:
    """Return the goals (n, 6) of feet that stand on footprints (n, 3)."""
    balls = footprints[:, :2] + body.offsets["left_foot"][0] * direction(footprints[:, 2])
    goals = np.zeros((len(footprints), 6))
    goals[:, :2], goals[:, 2], goals[:, 3] = balls, body.ball_height, footprints[:, 2]
    if not ground.is_level:
        under = _ground_under(body, ground, footprints)
        goals[:, PITCH] = _tilts(body, under)
        goals[:, 2] += (under - _sole_heights(body, goals)).max(axis=1)
    return goals


def ankle_rises(body: Body, ground: Ground, footprints: Array) -> Array:
    """Return how far above its height on the floor the ankle is, over each footprint (n, 3)."""
    goals = resting_on(body, ground, footprints)
    return goals[:, 2] - body.ball_height + body.offsets["left_foot"][0] * np.sin(goals[:, PITCH])


def standing_height(body: Body, ground: Ground, footprints: Array) -> float:
    """Return how far the ground raises someone who stands on two footprints. The higher knee bends."""
    return float(ankle_rises(body, ground, footprints).min())


def stepping_on(body: Body, ground: Ground, goals: Array, footprints: Array, made: Array) -> Array:
    """Return one foot's goals (time, 6) on the ground, from those on the floor.

    It steps from each of its `footprints` to the next, and has `made` so many steps at each time.
    """
    under = _ground_under(body, ground, footprints)
    under, prints = np.vstack([under, under[-1]]), np.vstack([footprints, footprints[-1]])
    step, share = made.astype(int), made % 1.0
    lifted, tilts = goals.copy(), _tilts(body, under)
    # The heel's own rise takes the place of a tilt.
    tilt = tilts[step] + np.diff(tilts)[step] * smoothstep(share)
    lifted[:, PITCH] += tilt * (1.0 - smoothstep(np.abs(goals[:, PITCH]) / (4 * MOST_TILT)))
    clear, sole = _sole_heights(body, goals).min(axis=1), _sole_heights(body, lifted)
    source, target = ((under[each] - sole).max(axis=1) + clear for each in (step, step + 1))
    between = _ground_under(body, ground, np.linspace(prints[:-1], prints[1:], 12)).max(axis=(0, 2))
    ridge = np.maximum(between[step], np.maximum(source, target))
    rising, falling = smoothstep(share / CLEARING), smoothstep((share - 1.0) / CLEARING + 1.0)
    lifted[:, 2] += source + (ridge - source) * rising + (target - ridge) * falling
    # An edge that is close to either footprint calls for more.
    flat = lifted[:, [0, 1, 3]]
    flat[:, :2] -= body.offsets["left_foot"][0] * direction(flat[:, 2])
    short = (_ground_under(body, ground, flat, TREAD / 2) - _sole_heights(body, lifted)).max(axis=1)
    airborne = smoothstep(np.minimum(share, 1.0 - share) / LEAVING)
    lifted[:, 2] += airborne * smooth_ceiling(np.maximum(short, 0.0) * (share > 0.0), HOP_ROWS)
    return lifted


def awkwardness(body: Body, ground: Ground, footprints: Array) -> Array:
    """Return 1 for each footprint (..., 3) with an edge under its front or just ahead, and else less."""
    ends = footprints[..., None, :] + np.pad(
        ROOM_TO_SWING * direction(footprints[..., 2:]), [(0, 0)] * footprints.ndim + [(0, 1)]
    )
    under = _ground_under(body, ground, np.concatenate([footprints[..., None, :], ends], axis=-2), 0.0)
    wide = _ground_under(body, ground, footprints, 2 * TREAD)
    under = np.concatenate([under, wide[..., None, :]], axis=-2)
    front, whole = (np.ptp(each, axis=(-2, -1)) > FLUSH for each in (under[..., len(SOLE) // 2 :], under))
    return np.where(front, 1.0, HEEL_ON_EDGE * whole)


def _lengths(body: Body) -> tuple[float, float]:
    """Return the metres from the heel to the ball, and from there to the tips of the toes."""
    heel, toe = (body.landmarks[f"left_{name}"].offset[0] for name in ("heel", "toe"))
    return body.offsets["left_foot"][0] - heel, toe


def _ground_under(body: Body, ground: Ground, footprints: Array, within: float = TREAD) -> Array:
    """Return the ground's heights (..., point) along the soles, from heel to toe."""
    sole, toes = _lengths(body)
    ahead = body.offsets["left_foot"][0] + np.r_[sole * SOLE, toes * TOES]
    return ground.heights(footprints[..., None, :2] + ahead[:, None] * direction(footprints[..., 2:]), within)


def _sole_heights(body: Body, goals: Array) -> Array:
    """Return the heights (time, point) of the same points of a posed foot."""
    (sole, toes), pitch, toe_pitch = _lengths(body), goals[:, PITCH, None], goals[:, PITCH + 1, None]
    behind = -sole * SOLE[:-1] * np.sin(pitch) - body.ball_height * np.cos(pitch)
    ahead = -toes * np.r_[0.0, TOES] * np.sin(toe_pitch) - body.ball_height * np.cos(toe_pitch)
    return goals[:, 2:3] + np.hstack([behind + ARCH, ahead])


def _tilts(body: Body, under: Array) -> Array:
    """Return the pitch of each standing foot. It is level if its middle is borne, as on a sill."""
    heel, ball, middle = under[:, 0], under[:, len(SOLE) - 1 :].max(axis=1), under[:, len(SOLE) // 2]
    tilts = np.clip((heel - ball) / _lengths(body)[0], -MOST_TILT, MOST_TILT)
    return np.where(middle < np.maximum(heel, ball), tilts, 0.0)
