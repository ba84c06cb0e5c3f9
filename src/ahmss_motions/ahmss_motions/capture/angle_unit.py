"""This module tells a file in radians from one in degrees of someone who hardly moves.

Both have small numbers. Read in the wrong unit, the first is a statue that glides over the floor, and the
second throws its limbs about. Degrees are kept unless the body shows otherwise.
"""

from math import radians

import numpy as np

from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import SIDES
from ahmss_motions.capture.rig import Rig
from ahmss_motions.capture.survey import between_sides, leg_length
from ahmss_motions.capture.take import Take

SLIP_SECONDS = 0.1  # over which a foot's speed is taken, so that noise does not count
LEAST_SLIP = 1e-4  # leg lengths a second
SLIP_SHARE = 0.7  # of the slip in degrees, below which radians explain the travel
MOST_LEAN, MOST_ARM_LIFT = radians(30), radians(40)  # of someone who stands with the arms down
MOST_SEATED_TILT, MOST_SEATED_SPREAD = radians(40), radians(60)  # of a thigh or a shank; between the thighs
LEAST_BEND = radians(25)  # of a knee or an elbow that is in use
MOST_KNEE_BEND = radians(165)
MOST_OVERSTRETCH = radians(10)
MOST_KNEE_SKEW = radians(50)  # between the axis of a knee and the line through the hips


def in_likely_unit(take: Take, rig: Rig) -> Take:
    """Return the take as it was read, or its reading in radians if that is the one that a person could do."""
    if (other := take.in_radians) is None:
        return take
    slip = _slip(take, rig)
    plants_feet = slip > LEAST_SLIP and _slip(other, rig) < SLIP_SHARE * slip
    lowers_arms = _rests_with_arms_down(other, rig) and not _rests_with_arms_down(take, rig)
    bends_knees = _bends_knees(other, rig) and not _bends_knees(take, rig)
    return other if plants_feet or lowers_arms or bends_knees else take


def _slip(take: Take, rig: Rig) -> float:
    """Return the usual speed of the slower foot, in leg lengths a second."""
    gap = max(round(SLIP_SECONDS * take.rate), 1)
    ankles = take.positions[:, [rig.joints[f"{side}_ankle"] for side in SIDES]]
    if len(ankles) <= gap:
        return 0.0
    moves = np.linalg.norm(ankles[gap:] - ankles[:-gap], axis=-1).min(axis=1)
    return float(np.median(moves)) * take.rate / gap / leg_length(take, rig)


def _bone(take: Take, rig: Rig, start: str, end: str) -> Array:
    return take.positions[:, rig.joints[end]] - take.positions[:, rig.joints[start]]


def _angle(first: Array, second: Array) -> Array:
    return np.asarray(
        np.arctan2(np.linalg.norm(np.cross(first, second), axis=-1), (first * second).sum(axis=-1))
    )


def _rests_with_arms_down(take: Take, rig: Rig) -> bool:
    """Tell whether both upper arms hang for most of the clip, or one all along while an elbow works.

    Only frames in which the person stands or sits count.
    """
    shoulders, hips, ankles = (
        between_sides(take.positions, rig, each) for each in ("shoulder", "hip", "ankle")
    )
    down = hips - shoulders
    arms = np.array([_bone(take, rig, f"{side}_shoulder", f"{side}_elbow") for side in SIDES])
    forearms = np.array([_bone(take, rig, f"{side}_elbow", f"{side}_wrist") for side in SIDES])
    upright = (_angle(ankles - hips, down) < MOST_LEAN) | _is_seated(take, rig, down)
    hanging = upright & (_angle(arms, down) < MOST_ARM_LIFT)
    elbow_works = np.ptp(_angle(arms, forearms), axis=1).max() > LEAST_BEND
    return bool(hanging.all(axis=0).mean() > 0.5 or (elbow_works and hanging.all(axis=1).any()))


def _is_seated(take: Take, rig: Rig, down: Array) -> Array:
    """Tell for each frame whether the thighs lie side by side, square to the trunk, and the shanks hang."""
    thighs = np.array([_bone(take, rig, f"{side}_hip", f"{side}_knee") for side in SIDES])
    shanks = np.array([_bone(take, rig, f"{side}_knee", f"{side}_ankle") for side in SIDES])
    level = np.abs(_angle(thighs, down) - np.pi / 2) < MOST_SEATED_TILT
    together = _angle(thighs[0], thighs[1]) < MOST_SEATED_SPREAD
    return np.asarray((level & (_angle(shanks, down) < MOST_SEATED_TILT)).all(axis=0) & together)


def _bends_knees(take: Take, rig: Rig) -> bool:
    """Tell whether both knees bend and stretch, and do so as hinges that fold one way."""
    across = _bone(take, rig, "right_hip", "left_hip")
    bends, skews = np.empty((2, len(SIDES), len(across)))
    for index, side in enumerate(SIDES):
        thigh = _bone(take, rig, f"{side}_hip", f"{side}_knee")
        shank = _bone(take, rig, f"{side}_knee", f"{side}_ankle")
        bends[index], skews[index] = _angle(thigh, shank), _angle(np.cross(thigh, shank), across)
    if np.ptp(bends, axis=1).min() < LEAST_BEND or bends.max() > MOST_KNEE_BEND:
        return False
    if np.median(skews[bends > LEAST_BEND]) > np.pi / 2:  # the file is left-handed
        skews = np.pi - skews
    folds_backward = (bends * np.cos(skews)).min() < -MOST_OVERSTRETCH
    return bool(not folds_backward and np.quantile(skews[bends > LEAST_BEND], 0.9) < MOST_KNEE_SKEW)
