"""Joins a clip to standing still: one foot stays, the other steps, and the clip gathers speed.

The way out of a clip is the way in, backward.
"""

import numpy as np

from ahmss_algorithms.clips.sampling import at_times, gathering_speed
from ahmss_algorithms.postures import rest
from ahmss_core.body import kinematics
from ahmss_core.body.model import Body
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import TABLE_RATE, minimum_jerk, smoothstep
from ahmss_core.math.planar import direction, turned, wrapped
from ahmss_core.skeleton import ANGLES, HEADING, POSITION, SIDES
from ahmss_motions import feet, legs
from ahmss_motions.contacts import runs
from ahmss_motions.feet import PITCH, YAW
from ahmss_motions.planting import Footing

SEARCH_SECONDS = 0.7  # of the clip that may be skipped, to join it where it is most like standing
SKIP_COST = 0.12  # metres a second
WAIT, RAMP, JOIN_SECONDS = 0.25, 0.5, 0.7
ACCELERATION = 2.2
NEAR_ENOUGH = (0.035, 0.3)  # metres and radians by which a foot may be off its place, and stay
STEP_HEIGHT = 0.035


def standing_on(body: Body, footprints: Array, posture: Array | None = None) -> Footing:
    """One frame. `posture` is that of someone who stands there already."""
    if posture is None:
        posture = rest.standing(body).copy()
        posture[0], posture[1], posture[HEADING] = rest.place_over(body, footprints)
        axes = np.insert(direction((footprints[:, 2] + posture[HEADING]) / 2 + np.pi / 2), 2, 0.0, axis=1)
    else:
        axes = np.array([legs.knee_axes(kinematics.forward(body, posture), side) for side in SIDES])
    courses = [(*foot.ball, foot.yaw, 0.0, 0.0) for foot in rest.flat_feet(body, footprints)]
    return Footing(posture[None], np.array([courses]), axes[None], np.ones((1, 2), dtype=bool))


def between_stands(body: Body, clip: Footing, start: Footing) -> Footing:
    """The clip, moved to set off from a stand, and ending in another."""
    most = min(round(SEARCH_SECONDS * TABLE_RATE), len(clip.down) // 4)
    clip, anchor = _from_best_frame(clip, most)
    return to_a_stand(body, _joined(body, _moved(clip, start, anchor), start, anchor, NEAR_ENOUGH), most)


def to_a_stand(body: Body, clip: Footing, most: int) -> Footing:
    """The clip, less `most` frames at most, and then a stand. Its first frame stays as it is."""
    back, anchor = _from_best_frame(_reversed(clip), most)
    stand = standing_on(body, _last_footprints(body, back, anchor))
    return _reversed(_joined(body, back, stand, anchor, (1e-6, 1e-6)))


def _reversed(clip: Footing) -> Footing:
    return Footing(*(each[::-1] for each in clip))


def _stance_left(down: Array) -> Array:
    """(frame, side): the frames for which each foot stays down."""
    left = np.zeros(down.shape, dtype=int)
    for foot in (0, 1):
        for start, stop in runs(down[:, foot]):
            left[start:stop, foot] = np.arange(stop - start, 0, -1)
    return left


def _from_best_frame(clip: Footing, most: int) -> tuple[Footing, int]:
    """Also the foot that bears the weight there."""
    courses, pelvis = clip.courses[: most + 1], clip.postures[: most + 1, None]
    staying = _stance_left(clip.down)[: most + 1] / TABLE_RATE
    ahead = ((courses[..., :2] - pelvis[..., :2]) * direction(pelvis[..., HEADING])).sum(axis=-1) - 0.09
    cost = (
        np.abs(ahead)
        + 0.3 * np.abs(ahead).sum(axis=1, keepdims=True)
        + 0.3 * np.abs(wrapped(courses[..., PITCH]))
    )
    cost += 2.0 * (staying == 0) - np.minimum(staying, 0.2) - 0.01 * np.minimum(staying, 2.0)
    cost += SKIP_COST * np.arange(most + 1)[:, None] / TABLE_RATE
    first, anchor = divmod(int(cost.argmin()), 2)
    return Footing(*(each[first:] for each in clip)), anchor


def _moved(clip: Footing, start: Footing, anchor: int) -> Footing:
    """Turned to face as the person does, with the bearing foot on its footprint."""
    heading = clip.postures[: round(0.5 * TABLE_RATE), HEADING].mean()
    ahead, aside = turned(clip.postures[: round(2 * TABLE_RATE), :2][-1] - clip.postures[0, :2], -heading)
    if ahead > 1.0 and abs(aside) < 0.15 * ahead:  # hips wag, so a straight walk is aimed by its path
        heading += np.arctan2(aside, ahead)
    turn = start.postures[0, HEADING] - heading
    postures, courses = clip.postures.copy(), clip.courses.copy()
    origin, target = clip.courses[0, anchor, :2], start.courses[0, anchor, :2]
    for rows in (postures, courses):
        rows[..., :2] = turned(rows[..., :2] - origin, turn) + target
    postures[:, HEADING] += turn
    courses[..., YAW] += turn
    return Footing(postures, courses, turned(clip.knee_axes, turn), clip.down)


def _last_footprints(body: Body, back: Footing, anchor: int) -> Array:
    """Where the feet are, if that is a way to stand. If not, the free one comes beside the other."""
    now, heading = back.courses[0], back.postures[0, HEADING]
    yaws = heading + wrapped(now[:, YAW] - heading)
    prints = np.column_stack([now[:, :2] - body.offsets["left_foot"][0] * direction(yaws), yaws])
    ahead, apart = np.abs(turned(prints[0, :2] - prints[1, :2], -heading) - (0.0, 0.23))
    if not (back.down[0].all() and ahead < 0.12 and apart < 0.1 and abs(yaws[0] - yaws[1] - 0.25) < 0.55):
        facing = yaws[anchor] - np.clip(yaws[anchor] - heading, -0.3, 0.3)
        prints[1 - anchor] = rest.footprint_beside(body, prints[anchor], 1 - anchor, facing)
    return prints


def _joined(body: Body, clip: Footing, stand: Footing, anchor: int, slack: tuple[float, float]) -> Footing:
    speed = np.linalg.norm(np.diff(clip.postures[:10, POSITION], axis=0), axis=1).mean() * TABLE_RATE
    apart = np.abs(clip.postures[0] - stand.postures[0])
    seconds = JOIN_SECONDS + 1.5 * apart[2] + 0.15 * max(apart[ANGLES].max() - 1.0, 0.0)
    ramp, wait = max(RAMP, speed / ACCELERATION), WAIT + seconds - JOIN_SECONDS
    own = gathering_speed(ramp, wait, (len(clip.down) - 1) / TABLE_RATE)
    postures, courses, axes = (at_times(each, own) for each in clip[:3])
    down = clip.down[np.round(own * TABLE_RATE).astype(int)]
    times = np.arange(len(own)) / TABLE_RATE
    left = 1.0 - minimum_jerk(times / min(seconds, times[-1]))
    for foot in (0, 1):
        course, there = courses[:, foot], stand.courses[0, foot]
        course[:, YAW:] += 2 * np.pi * np.round((there[YAW:] - course[0, YAW:]) / (2 * np.pi))
        off = there - course[0]
        near = np.hypot(*off[:2]) < slack[0] and abs(off[YAW]) < slack[1]
        if down[0, foot] and (foot == anchor or near):
            # It keeps its own footprint until the clip lifts it.
            lift, land = next(iter(runs(~down[:, foot])), (len(own), len(own) + 1))
            kept = 1.0 - smoothstep((np.arange(len(own)) - lift) / min(land - lift, 0.3 * TABLE_RATE))
            course += off * np.column_stack([kept, kept, left, kept, left, left])
            axes[:, foot] = turned(axes[:, foot], 0.5 * off[YAW] * kept)
        else:
            share = np.clip((times / min(seconds, times[-1]) - 0.22) / 0.68, 0.0, 1.0)
            course += (there - course) * (1.0 - minimum_jerk(share))[:, None]
            course[:, 2] += STEP_HEIGHT * np.sin(np.pi * smoothstep(share)) ** 0.9 * (share < 1.0)
            down[:, foot] = (share == 0.0) | (down[:, foot] & (share == 1.0))
        course[:, 2] -= np.minimum(feet.sole_heights(body, course), 0.0)
    postures += (stand.postures - postures) * left[:, None]
    return Footing(postures, courses, axes + (stand.knee_axes - axes) * left[:, None, None], down)
