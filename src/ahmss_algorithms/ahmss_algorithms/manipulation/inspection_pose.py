"""This module chooses where to stand, and in which trunk pose, to look closely at something."""

from itertools import product

import numpy as np

from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.trunk_tables import trunk_pose_table
from ahmss_core.contracts.planning import Task
from ahmss_core.errors import ActionFailed
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import direction, turned
from ahmss_core.spatial import Place, Pose, heading_of

AWAY, ASIDE = (0.34, 0.4, 0.48, 0.58, 0.7), (0, 20, -20, 40, -40)  # shares of stature, and degrees
STANDING_ROOM = 0.16  # a share of stature
EYES_AWAY = 0.33  # metres
HEAD = 1  # among a trunk pose table's probes
# In units of strain, of each square metre by which the eyes are too far off, or above what they look at.
FAR_COST, ABOVE_COST = 60.0, 25.0
BODY_GAP = 0.05  # metres


def place_before(task: Task, target: Pose) -> Place:
    """Return the nearest place with room and a clear view, on the side that the target's x points to."""
    height = task.body.height
    away, aside = np.array(list(product(AWAY, ASIDE))).T
    bearings = heading_of(target.rotation) + np.radians(aside)
    spots = target.position[:2] + away[:, None] * height * direction(bearings)
    feet = np.pad(spots, ((0, 0), (0, 1)))
    columns = feet[:, None] + np.outer(np.linspace(0.05, 1.0, 12), (0, 0, height))
    sights = np.linspace(columns[:, -2], target.position, 40, axis=1)[:, :-2]
    free = task.obstacles.distance(columns).min(axis=1) > STANDING_ROOM * height
    free &= task.obstacles.without(task.object).distance(sights, 0.1).min(axis=1) > 0.0
    if not free.any():
        raise ActionFailed("no_room", f"{task.object} cannot be seen from close by. Clear the room before it")
    best = int(free.argmax())
    return Place(float(spots[best, 0]), float(spots[best, 1]), float(bearings[best] + np.pi))


def trunk_pose_toward(task: Task, pelvis: Array, target: Pose) -> Array:
    """Return the trunk pose that brings the eyes near and level with the least effort, clear of things."""
    holds = task.person.holds
    table = trunk_pose_table(
        task.body, "left" if "right" in holds else "right", "standing", "full" if holds else "free"
    )
    probes = np.r_[pelvis[:2], rest.standing(task.body)[2]] + turned(table.probes, pelvis[3])
    sight = probes[:, HEAD] - target.position
    cost = table.effort + FAR_COST * (np.linalg.norm(sight, axis=1) - EYES_AWAY) ** 2
    cost += ABOVE_COST * np.maximum(sight[:, 2], 0.0) ** 2
    usable = (task.obstacles.distance(probes, 0.3) - table.radii).min(axis=1) > BODY_GAP
    usable &= ~table.poses[:, 1:3].any(axis=1) & (table.poses[:, 3] >= 0.0)
    return np.array(table.poses[np.where(usable, cost, np.inf).argmin()])
