"""Takes a walk that was planned on a level floor over the ground's rises."""

from dataclasses import replace

import numpy as np

from ahmss_algorithms.locomotion.step_rows import FOOT, FOOTPRINT, SPOT, as_rows, steps_of
from ahmss_algorithms.postures import rest, soles
from ahmss_algorithms.postures.viterbi import cheapest_sequence
from ahmss_core.body.model import Body
from ahmss_core.contracts.planning import Footsteps, RootTrajectory
from ahmss_core.geometry.ground import Ground
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import TABLE_RATE, smoothed
from ahmss_core.math.planar import turned

RISE_SECONDS = 0.3  # either way, over which the pelvis follows the ground
NUDGES = np.array(
    [(ahead, out) for ahead in np.linspace(-0.15, 0.15, 13) for out in (0.0, 0.04, 0.08)]
)  # metres
MOST_NUDGE = 0.27  # as a share of the step before, and of the one after
AWKWARD_COST, UNEVEN_COST = 0.7, 20.0  # in metres of nudge; the second is for each square metre between two


def off_the_edges(body: Body, ground: Ground, rows: Array) -> Array:
    """Return rows of steps that land a little short or long where they would tread on an edge.

    The last two stay, as they are where the person is to stand.
    """
    if len(rows) <= 2 or (ground := ground.near(rows[:, SPOT], body.leg)).is_level:
        return rows
    rows, prints = rows.copy(), rows[:-2, FOOTPRINT]
    sided = NUDGES * np.column_stack([np.ones(len(prints)), 1.0 - 2.0 * rows[:-2, FOOT]])[:, None]
    tries = prints[:, None] + np.pad(turned(sided, prints[:, 2:]), ((0, 0), (0, 0), (0, 1)))
    costs = AWKWARD_COST * soles.awkwardness(body, ground, tries) + np.linalg.norm(NUDGES, axis=1)
    steps = np.linalg.norm(np.diff(rows[:-1, SPOT], axis=0), axis=1)
    most = MOST_NUDGE * np.minimum(steps, np.r_[0.0, steps[:-1]])
    costs[np.linalg.norm(NUDGES, axis=1) > most[:, None] + 1e-9] = np.inf
    # A long step is followed by another, so that no stride is much longer than it was.
    picks = cheapest_sequence(costs, UNEVEN_COST * (NUDGES[:, None, 0] - NUDGES[:, 0]) ** 2)
    rows[:-2, FOOTPRINT] = tries[np.arange(len(prints)), picks]
    return rows


def over_ground(
    body: Body, ground: Ground, start: Array, steps: Footsteps, times: Array, pelvis: Array
) -> tuple[RootTrajectory, Footsteps]:
    """Return the root along a pelvis path (time, 3), and its steps from footprints `start`, at their heights.

    The pelvis is as high as the lower foot allows, counting from the middle of each swing.
    """
    root, rows = RootTrajectory.level(times, pelvis, rest.standing(body)[2]), as_rows(steps)
    if ground.is_level:
        return root, steps
    rises = soles.ankle_rises(body, ground, np.vstack([start, rows[:, FOOTPRINT]]))
    halfway, feet = (steps.lift_times + steps.landing_times) / 2, []
    for foot in (0, 1):
        own = rows[:, FOOT] == foot
        feet.append(np.r_[rises[foot], rises[2:][own]][np.searchsorted(halfway[own], times)])
    root.positions[:, 2] += smoothed(np.minimum(*feet), RISE_SECONDS * TABLE_RATE)
    ankles = steps.ankles.copy()
    ankles[:, 2] = body.offsets["pelvis"][2] - body.leg + rises[2:]
    return root, replace(steps, ankles=ankles)


def feet_on_ground(
    body: Body, ground: Ground, start: Array, steps: Footsteps, times: Array, goals: Array
) -> Array:
    """Return the feet's goals (time, side, 6) on the ground, from those on the floor."""
    ground = ground.near(goals, body.leg)
    if ground.is_level:
        return goals
    feet = []
    for foot in (0, 1):
        lifts, landings, prints = steps_of(steps, foot)
        made = ((times[:, None] - lifts) / (landings - lifts)).clip(0.0, 1.0).sum(axis=1)
        feet.append(soles.stepping_on(body, ground, goals[:, foot], np.vstack([start[foot], prints]), made))
    return np.stack(feet, axis=1)
