"""Holds steps as the rows of an array (step, 6), for the planners that shift, cut and stack them.

Whatever only reads steps takes the typed `Footsteps`. A footprint is the x, y and yaw of an ankle.
"""

import numpy as np

from ahmss_core.body.model import Body
from ahmss_core.contracts.planning import Footsteps
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import SIDES

FOOT, LIFT, LANDING = 0, 1, 2  # columns: 0 for the left foot or 1 for the right, then two times in seconds
FOOTPRINT, SPOT = slice(3, 6), slice(3, 5)


def as_rows(steps: Footsteps) -> Array:
    feet = [SIDES.index(side) for side in steps.sides]
    return np.column_stack([feet, steps.lift_times, steps.landing_times, steps.ankles[:, :2], steps.yaws])


def as_footsteps(body: Body, rows: Array) -> Footsteps:
    """Return rows of steps as footsteps on the floor."""
    sides = tuple(SIDES[int(foot)] for foot in rows[:, FOOT])
    ankles = np.column_stack([rows[:, SPOT], np.full(len(rows), body.offsets["pelvis"][2] - body.leg)])
    return Footsteps(sides, rows[:, LIFT], rows[:, LANDING], ankles, rows[:, FOOTPRINT][:, 2])


def delayed(rows: Array, seconds: float) -> Array:
    return rows + np.array([0.0, seconds, seconds, 0.0, 0.0, 0.0])


def footprints_after(start: Array, rows: Array) -> Array:
    """Return the left and right footprint (2, 3) once some steps have been taken from footprints `start`."""
    prints = start.copy()
    for step in rows:
        prints[int(step[FOOT])] = step[FOOTPRINT]
    return prints


def steps_of(steps: Footsteps, foot: int) -> tuple[Array, Array, Array]:
    """Return the lift times, landing times and footprints (step, 3) of the left (0) or right (1) foot."""
    own = np.array([side == SIDES[foot] for side in steps.sides], dtype=bool)
    prints = np.column_stack([steps.ankles[own, :2], steps.yaws[own]])
    return steps.lift_times[own], steps.landing_times[own], prints
