"""The footsteps and bends with which the body goes along with a hand, as with a door."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ahmss_algorithms.locomotion.balance import WEIGHT_SHIFT, pelvis_path
from ahmss_algorithms.locomotion.body_clearance import HARMLESS, Walker
from ahmss_algorithms.locomotion.step_rows import (
    LIFT,
    as_footsteps,
)
from ahmss_algorithms.manipulation.base_path import waypoint_indices
from ahmss_algorithms.navigation.path_timing import escort_along
from ahmss_algorithms.navigation.visits import Visit
from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.surroundings import Surroundings
from ahmss_core.contracts.planning import StateCurves
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import interpolated, smoothed, time_grid
from ahmss_core.scene.world import World
from ahmss_core.skeleton import Side

LOOKS = 4  # from one station to the next
HAND_SPEED = 0.95  # at most
# Seconds by which the feet may follow the hand, or go before it. Whoever pushes lets the arm go first.
LAGS = (0.0, 0.22, -0.15, -0.3)


class BaseFollower(NamedTuple):
    """Time zero is when the hand sets off."""

    trouble: float
    steps: Array
    bends: Array
    """At each of the change's times."""
    change: StateCurves


def go_along(
    walker: Walker, visit: Visit, start: Array, world: World, obstacles: Obstacles, full: Collection[Side]
) -> BaseFollower:
    touch, stance, reacher = visit.constraint.wrist_constraints[0], visit.stance, visit.reacher
    moments, places = waypoint_indices(touch), stance.places.copy()
    wrists = touch.wrists[stance.options[touch.key], moments]
    places[:, 2] += (
        2 * np.pi * round((rest.place_over(walker.body, start).heading - places[0, 2]) / (2 * np.pi))
    )
    least = np.linalg.norm(np.diff(wrists[:, :3], axis=0), axis=1) / (HAND_SPEED * walker.pace)
    move, passes = escort_along(places, least, walker.pace)
    names = tuple(touch.states[moments[-1]])
    values = [[touch.states[each].get(name, world.value(name)) for name in names] for each in moments]
    change = StateCurves(names, passes, np.array(values))
    around = Surroundings(world, obstacles, [change])

    # Each station's bend must serve until halfway to its neighbours.
    numbers = np.arange(len(moments))
    halves = np.linspace(0, numbers[-1], LOOKS * numbers[-1] + 1)
    at, between = np.interp(halves, numbers, passes), interpolated(halves, numbers, wrists)
    between[:, 3:] /= np.linalg.norm(between[:, 3:], axis=1, keepdims=True)

    tried = []
    for lag in LAGS:
        late = move._replace(times=move.times + lag, first=move.first + lag, last=move.last + lag)
        steps, trouble = walker.steer(late, start, around, full)
        times = time_grid(min(steps[:, LIFT].min(initial=0.0) - WEIGHT_SHIFT, 0.0), passes[-1] + 0.1)
        pelvis = pelvis_path(walker.body, walker.style, start, as_footsteps(walker.body, steps), times)
        pelvises = interpolated(at, times, pelvis)
        costs, troubles = reacher.validate(at, reacher.lifted(pelvises), between, around.gaps)
        bends = smoothed(costs, LOOKS // 2)[::LOOKS].argmin(axis=1)
        trouble = max(trouble, troubles[np.arange(len(at)), bends[halves.round().astype(int)]].max())
        tried.append(BaseFollower(trouble, steps, reacher.table.poses[bends], change))
        if trouble < HARMLESS:
            break
    return min(tried, key=lambda each: each.trouble)
