"""This module chooses where one hand keeps what it carries."""

import numpy as np

from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.arm_fit import carrying_spheres
from ahmss_core.body import kinematics
from ahmss_core.contracts.planning import Task
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import turned
from ahmss_core.skeleton import Side

LIFTS = np.linspace(0.0, 0.3, 31)  # metres above the usual place
FORWARD = 0.55  # as a share of the lift, so that the forearm stays level enough to keep the thing upright
CLEARANCE = 0.01  # metres
FOREARM_AND_LOAD = slice(2, None)


def carrying_wrist(task: Task, side: Side, seated_at: Array | None) -> Array:
    """Return the wrist's place, from spine3. `seated_at` is a seated pelvis's x, y, z and heading.

    Someone who sits cannot step back from a table, so they hold the thing above it.
    """
    usual = rest.carrying_wrist(task.body, side)
    if seated_at is None:
        return usual
    chest = kinematics.forward(task.body, rest.seated(), fingers=False).point("spine3")
    spheres = carrying_spheres(task.body, side)[FOREARM_AND_LOAD]
    rises = np.outer(LIFTS, (FORWARD, 0.0, 1.0))
    centres = seated_at[:3] + turned(chest + spheres[:, :3] + rises[:, None], seated_at[3])
    gaps = Obstacles.of(task.world).without(task.object).distance(centres) - spheres[:, 3]
    blocked = np.flatnonzero(gaps.min(axis=1) < CLEARANCE)
    return usual + rises[blocked[-1] + 1] if len(blocked) and blocked[-1] + 1 < len(LIFTS) else usual
