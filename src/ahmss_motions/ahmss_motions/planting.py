"""This module puts a motion on the floor, with feet that do not slide."""

from typing import NamedTuple

import numpy as np

from ahmss_core.body import kinematics
from ahmss_core.body.model import Body
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import SIDES
from ahmss_motions import feet, legs
from ahmss_motions.contacts import Mask, eased, find_contacts, treads, under_trunk

FOLLOW_SECONDS = (0.25, 0.25, 0.05)  # over which the pelvis takes up what the feet were moved by


class Footing(NamedTuple):
    """A footing holds planted feet, and postures whose legs have yet to be bent to them."""

    postures: Array
    courses: Array
    """The courses (frame, side, 6) are as in `feet`."""
    knee_axes: Array
    down: Mask


def footing(body: Body, postures: Array, rate: float) -> Footing:
    """Detect a motion's foot contacts, pin each stance to a footprint, and move the pelvis along."""
    joints = kinematics.forward(body, postures, fingers=False)
    contacts = find_contacts(body, joints, rate)
    free = np.stack([feet.course_of(joints, side) for side in SIDES], axis=1)
    fixed, down = free.copy(), np.zeros_like(contacts.down)
    for foot in (0, 1):
        spans = feet.stances(body, free[:, foot], contacts.down[:, foot], rate)
        fixed[:, foot] = feet.on_footprints(body, free[:, foot], spans, rate)
        for start, stop in spans:
            down[start:stop, foot] = True

    # The pelvis goes along with the planted ankles, so that the knees bend as they did.
    shift = np.outer(-contacts.floor, (0.0, 0.0, 1.0))
    if len(borne := np.flatnonzero(down.any(axis=1))):
        moved = ((feet.ankles(body, fixed) - feet.ankles(body, free)) * down[..., None]).sum(axis=1)[borne]
        moved /= down[borne].sum(axis=1, keepdims=True)
        for axis, seconds in enumerate(FOLLOW_SECONDS):
            shift[:, axis] = eased(np.interp(np.arange(len(down)), borne, moved[:, axis]), seconds, rate)
    shift[:, 2] = np.maximum(shift[:, 2], -under_trunk(joints))
    postures = postures.copy()
    postures[:, :3] += shift
    free[..., :3] += shift[:, None]
    down &= ~legs.left_behind(body, postures, free, fixed, down)
    courses = np.stack(
        [feet.with_swings(body, free[:, n], fixed[:, n], down[:, n], rate) for n in (0, 1)], axis=1
    )
    legs.keep_knees(body, postures, courses, down, rate)
    axes = [legs.knee_axes(joints, side) for side in SIDES]
    return Footing(postures, courses, np.stack(axes, axis=1), down)


def stood(body: Body, footing: Footing, rate: float) -> Array:
    """Return the postures with their legs bent to the feet."""
    postures = footing.postures.copy()
    legs.sink_to_reach(body, postures, footing.courses, footing.down, rate)
    for foot, side in enumerate(SIDES):
        legs.bend(body, postures, side, footing.courses[:, foot], footing.knee_axes[:, foot])
    return postures


def stood_within_range(body: Body, footing: Footing, rate: float) -> Array:
    """Return postures as `stood` does, but within the joints' ranges.

    What a joint cannot do, the body does some other way. Failing that, it still stays above the floor.
    """
    postures = stood(body, footing, rate)
    for _ in range(legs.RANGE_ROUNDS):
        for foot, side in enumerate(SIDES):
            legs.bend_within_range(body, postures, side, footing.courses[:, foot], footing.knee_axes[:, foot])
        bent = np.clip(postures, body.lower, body.upper)
        if not legs.ease_hips_and_knees(body, postures, footing.down, rate):
            break
    sunk = -treads(body, kinematics.forward(body, bent, fingers=False))[..., 2].min(axis=(1, 2))
    bent[:, 2] += np.maximum(sunk, 0.0)
    return bent


def planted(body: Body, postures: Array, rate: float) -> Array:
    return stood(body, footing(body, postures, rate), rate)
