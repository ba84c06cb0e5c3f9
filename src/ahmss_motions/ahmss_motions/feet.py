"""This module removes footskate: it makes one foot's course hold still wherever it is on the floor.

A course is (frame, 6): the `foot` joint's position, then the sole's yaw, roll and pitch in that order.
"""

import numpy as np

from ahmss_core.body.kinematics import Joints
from ahmss_core.body.model import Body
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import smoothstep
from ahmss_core.math.planar import direction, wrapped
from ahmss_core.skeleton import Side
from ahmss_motions.contacts import Mask, eased, runs

YAW, ROLL, PITCH = 3, 4, 5
LOOSE_PITCH, LOOSE_YAW = np.radians(4), np.radians(9)  # less than this is the wobble of a flat foot
PIVOT_HEEL = np.radians(3.5)
MOST_DRIFT = 0.09  # metres; a foot that creeps further takes a step instead
STEP_SECONDS = 0.24
FADE_SECONDS = 0.3  # over which a swinging foot gets back onto its own course
PEEL_SECONDS, CLEARANCE = 0.07, 0.013


def course_of(joints: Joints, side: Side) -> Array:
    turn = joints.rotation(f"{side}_ankle")
    ahead, across, up = (rotations.rotate(turn, axis) for axis in np.eye(3))
    yaw, pitch = np.arctan2(-across[:, 0], across[:, 1]), np.arctan2(-ahead[:, 2], up[:, 2])
    roll = np.arcsin(np.clip(across[:, 2], -1.0, 1.0))
    return np.column_stack([joints.point(f"{side}_foot"), np.unwrap(yaw), roll, np.unwrap(pitch)])


def sole_turns(course: Array) -> Array:
    rolled = rotations.from_rotation_vector(course[..., ROLL, None] * np.array([1.0, 0.0, 0.0]))
    tilt = rotations.multiply(rolled, rotations.about_y(course[..., PITCH]))
    return rotations.multiply(rotations.about_z(course[..., YAW]), tilt)


def ankles(body: Body, course: Array) -> Array:
    return course[..., :3] - rotations.rotate(sole_turns(course), body.offsets["left_foot"])


def heel_from_ball(body: Body) -> Array:
    return np.subtract(body.landmarks["left_heel"].offset, body.offsets["left_foot"])


def rocked(body: Body, course: Array, angles: Array) -> Array:
    """Return a course with the toes further down: about the heel until it is flat, then about the ball."""
    result = course.copy()
    result[:, PITCH] += np.minimum(angles, np.maximum(-wrapped(course[:, PITCH]), 0.0))
    before, after = (rotations.rotate(sole_turns(each), heel_from_ball(body)) for each in (course, result))
    result[:, :3] += before - after
    result[:, PITCH] = course[:, PITCH] + angles
    return result


def sole_heights(body: Body, course: Array) -> Array:
    """Return the height of the heel or the ball, whichever is lower."""
    heel = rotations.rotate(sole_turns(course), heel_from_ball(body))[..., 2]
    return course[..., 2] + np.minimum(heel, -body.ball_height)


def stances(body: Body, course: Array, down: Mask, rate: float) -> list[tuple[int, int]]:
    """Return the stretches of frames for which the foot keeps one footprint."""
    found, waiting, half = [], runs(down), max(round(STEP_SECONDS * rate / 2), 1)
    while waiting:
        start, stop = waiting.pop()
        drift = (course[start:stop] - _on_footprint(body, course[start:stop], rate))[:, :2]
        if np.ptp(drift, axis=0).max() < MOST_DRIFT or stop - start < 4 * half:
            found.append((start, stop))
            continue
        along = drift[:, np.ptp(drift, axis=0).argmax()]
        parting = np.abs(np.cumsum(along - along.mean()))
        middle = start + int(np.clip(parting.argmax(), 2 * half, stop - start - 2 * half))
        waiting += [(start, middle - half), (middle + half, stop)]
    return sorted(found)


def _beyond(values: Array, slack: float) -> Array:
    """Return zero within the slack, and the values themselves from three times that."""
    return values * smoothstep((np.abs(values) - slack) / (2 * slack))


def _on_footprint(body: Body, course: Array, rate: float) -> Array:
    """Return one stance, pinned. The foot rocks on its heel or ball, and turns about whichever is down."""
    usual = np.median(course[:, YAW])
    yaw = usual + _beyond(eased(course[:, YAW], 0.04, rate) - usual, LOOSE_YAW)
    tilt = wrapped(course[:, PITCH])
    pitch = _beyond(tilt, LOOSE_PITCH / 2)
    turning = np.abs(np.diff(yaw, prepend=yaw[0])) * rate
    pitch += (
        PIVOT_HEEL
        * np.clip(eased(np.minimum(turning / 0.1, 1.5), 0.05, rate), 0.0, 1.0)
        * np.tanh(pitch / 0.02 + 2.0)
    )
    heel = heel_from_ball(body)
    swung = np.diff(direction(yaw), axis=0, prepend=direction(yaw[:1])) * (pitch < 0.0)[:, None]
    rocked = rotations.rotate(rotations.about_y(np.minimum(pitch, 0.0)), -heel) + heel
    places = np.cumsum(swung, axis=0) * -heel[0] + direction(yaw) * rocked[:, :1]
    places += np.mean(course[:, :2] - places, axis=0)
    pitch += course[:, PITCH] - tilt
    return np.column_stack([places, body.ball_height + rocked[:, 2], yaw, np.zeros(len(yaw)), pitch])


def on_footprints(body: Body, course: Array, spans: list[tuple[int, int]], rate: float) -> Array:
    """Return the course with each stance on its footprint. The swings are still as they were."""
    result = course.copy()
    for start, stop in spans:
        result[start:stop] = _on_footprint(body, course[start:stop], rate)
    return result


def with_swings(body: Body, free: Array, fixed: Array, down: Mask, rate: float) -> Array:
    """Join the stances of `fixed` by the swings of `free`, which peel off the floor and keep clear of it."""
    result = np.where(down[:, None], fixed, free)
    for start, stop in runs(~down):
        frames, clear = np.arange(start, stop), np.ones(stop - start)
        ends = [end for end in (start - 1, stop) if 0 <= end < len(down)]
        gap = (stop - start + 1) / rate if len(ends) == 2 else np.inf
        for end in ends:
            away = np.abs(frames - end)[:, None] / rate
            result[frames] += (fixed[end] - free[end]) * (1 - smoothstep(away / min(FADE_SECONDS, gap)))
        for end in ends:
            away = np.abs(frames - end) / rate / min(PEEL_SECONDS, gap / 2)
            pivot = heel_from_ball(body) * (wrapped(fixed[end, PITCH]) < 0.0)
            held, going = (
                each[..., :3] + rotations.rotate(sole_turns(each), pivot)
                for each in (fixed[end], result[frames])
            )
            result[frames, :2] += (held - going)[:, :2] * (1 - smoothstep(away))[:, None]
            clear = np.minimum(clear, np.sin(np.minimum(away, 1.0) * np.pi / 2))
        result[frames, 2] += np.maximum(CLEARANCE * clear - sole_heights(body, result[frames]), 0.0)
    return result
