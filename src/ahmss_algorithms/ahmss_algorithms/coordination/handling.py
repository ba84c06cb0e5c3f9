"""Fits a hand's work to a walk that will not wait: as near to the examples as the arm and the room allow."""

from typing import NamedTuple

import numpy as np

from ahmss_algorithms.coordination.crowding import Walking, crowding
from ahmss_algorithms.coordination.targets import TRAVEL, TRUNK
from ahmss_algorithms.manipulation.base_path import waypoint_indices
from ahmss_algorithms.manipulation.in_place import AFTER_HANDOVER, first_contact
from ahmss_algorithms.manipulation.stances import PENETRATION_COST, Gaps, ReachEvaluator
from ahmss_algorithms.postures.surroundings import Surroundings
from ahmss_algorithms.postures.viterbi import cheapest_sequence
from ahmss_core.contracts.planning import BaseConstraint, StateCurves, Task, TimeWarp, TrunkBends
from ahmss_core.geometry.obstacles import Obstacles, Snapshots
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import interpolated, smoothed
from ahmss_motions.interpolation import cubic

TICK = 0.05
SHIFTS = np.arange(-16, 13) * TICK  # from the predicted moment, that are tried
TAKING_HOLD, LETTING_GO = 0.24, 0.08  # seconds before the part moves, and after
HAND_SPEED = 1.5  # m/s at most; half that as it sets off and arrives
# Each costs one unit of strain: seconds off the predicted moment and hop, and radians off the trunk's target.
OFF_TIME, OFF_HOP, OFF_TRUNK = 0.5, 0.12, 0.3
LEG_GAP = 0.025
LOOKS = 3  # from one moment to the next, in the last check
OPTIONS_TRIED = 2


class Handled(NamedTuple):
    cost: float
    trouble: float
    time_warp: TimeWarp
    change: StateCurves


class Handler:
    def __init__(self, task: Task, constraint: BaseConstraint, obstacles: Obstacles) -> None:
        self._task, self._demand, self._touch = task, constraint, constraint.wrist_constraints[0]
        self.side = self._touch.side
        self._obstacles, self._reacher = obstacles, ReachEvaluator(task, constraint, "passing", obstacles)
        self._moving = waypoint_indices(self._touch)
        self._moments = np.r_[0, self._moving, len(self._touch.times) - 1]
        worlds = [task.world.with_values(self._touch.states[each]) for each in self._moments]
        self._as_moved = Snapshots(worlds, [constraint.object])

    def fit(self, walking: Walking) -> Handled:
        predicted = self._predicted(walking)
        wrists = self._touch.wrists[:, self._moments]
        pelvises = self._reacher.lifted(interpolated(predicted, walking.times, walking.pelvis))
        strains = self._reacher.strain(self._touch.side, pelvises, wrists)[0].min(axis=-1)
        grips = np.linalg.norm(wrists[:, 0, :2] - pelvises[0, :2], axis=1)
        handy = np.argsort(np.minimum(strains, 15.0).sum(axis=1) + 100.0 * grips)[:OPTIONS_TRIED]
        costs = self._costs_by_shift(walking, wrists[handy], predicted)
        fits = (
            self._checked(walking, option, self._timed(option, predicted, own))
            for option, own in zip(handy, costs, strict=True)
        )
        return min(fits, key=lambda each: each.cost)

    def _predicted(self, walking: Walking) -> Array:
        travel = walking.targets[:, TRAVEL]
        travel = (travel - travel[0]) / max(np.ptp(travel), 1e-9)
        shares = np.clip(np.linspace(0.0, 1.0, len(self._moving)), 0.03, 0.95)
        passes = walking.times[np.searchsorted(travel, shares).clip(max=len(travel) - 1)]
        return np.round(np.r_[passes[0] - TAKING_HOLD, passes, passes[-1] + LETTING_GO] / TICK) * TICK

    def _costs(self, walking: Walking, times: Array, wrists: Array, gaps_at: Gaps) -> tuple[Array, Array]:
        """(time, ..., bend): the cost, and the metres of trouble, for wrists (time, ..., 7)."""
        shape = (len(times), *[1] * (wrists.ndim - 2), -1)
        pelvises = self._reacher.lifted(interpolated(times, walking.times, walking.pelvis)).reshape(shape)
        costs, troubles = self._reacher.validate(times, pelvises, wrists, gaps_at)
        wanted = interpolated(times, walking.times, walking.targets[:, TRUNK])
        off_trunk = (((wanted[:, None] - self._reacher.table.poses[:, :3]) / OFF_TRUNK) ** 2).sum(axis=-1)
        return costs + off_trunk.reshape(shape), troubles

    def _costs_by_shift(self, walking: Walking, wrists: Array, predicted: Array) -> Array:
        """(option, moment, shift), for wrists (option, moment, 7)."""
        which = np.arange(len(predicted)).repeat(len(SHIFTS))
        costs, _ = self._costs(
            walking,
            (predicted[:, None] + SHIFTS).ravel(),
            wrists.swapaxes(0, 1)[which],
            lambda _, points, up_to: self._as_moved.distance(which, points, up_to),
        )
        least = costs.min(axis=-1).T.reshape(*wrists.shape[:2], -1)
        return least + PENETRATION_COST * self._kicks(walking, predicted)

    def _kicks(self, walking: Walking, predicted: Array) -> Array:
        """(moment, shift): how deep the legs would have come into the part, before it gets that far."""
        count, radii = len(walking.times), walking.leg_radii + LEG_GAP
        which, legs = np.arange(len(predicted)).repeat(count), np.tile(walking.legs, (len(predicted), 1, 1))
        depths = np.maximum(radii - self._as_moved.distance(which, legs, radii.max()), 0.0).max(axis=1)
        so_far = np.maximum.accumulate(depths.reshape(-1, count), axis=1)
        return np.array(
            [
                np.interp(time + SHIFTS, walking.times, each)
                for time, each in zip(predicted, so_far, strict=True)
            ]
        )

    def _timed(self, option: int, predicted: Array, costs: Array) -> Array:
        """The cheapest run of times for the moments, by their costs (moment, shift)."""
        wrists, earliest = self._touch.wrists[option, self._moments], self._demand.earliest
        least = np.linalg.norm(np.diff(wrists[:, :3], axis=0), axis=1) / HAND_SPEED
        least[[1, -2]] *= 2.0
        least[[0, -1]] = TAKING_HOLD, LETTING_GO
        total, before = (
            np.where(predicted[0] + SHIFTS < earliest + 0.7 * first_contact(self._demand), np.inf, 0.0),
            [],
        )
        for index, own in enumerate(costs):
            time, times = predicted[index], predicted[index] + SHIFTS
            if index:
                hops, usual = (
                    times - (predicted[index - 1] + SHIFTS[:, None]),
                    max(time - predicted[index - 1], least[index - 1]),
                )
                options = (
                    total[:, None]
                    + ((hops - usual) / OFF_HOP) ** 2
                    + 1e4 * np.maximum(least[index - 1] - hops, 0.0)
                )
                before.append(options.argmin(axis=0))
                total = options.min(axis=0)
            total = total + own + (SHIFTS / OFF_TIME) ** 2
        picks = [int(total.argmin())]
        for choices in reversed(before):
            picks.insert(0, int(choices[picks[0]]))
        return np.maximum.accumulate(predicted + SHIFTS[picks]) + 1e-3 * np.arange(len(picks))

    def _checked(self, walking: Walking, option: int, moments: Array) -> Handled:
        """Choose the bends, and measure the trouble between the moments too."""
        task, touch, numbers = self._task, self._touch, np.arange(len(moments))
        names = tuple(touch.states[self._moving[-1]])
        values = [
            [touch.states[each].get(name, task.world.value(name)) for name in names] for each in self._moving
        ]
        times = np.interp(np.linspace(0, numbers[-1], LOOKS * numbers[-1] + 1), numbers, moments)
        reached = np.r_[
            0.0, cubic(moments[1:-1], numbers[1:-1] * 1.0, times[1:-1].clip(*moments[[1, -2]])), numbers[-1]
        ]
        change = StateCurves(names, times, interpolated(reached, numbers[1:-1], np.array(values)))
        around = Surroundings(task.world, self._obstacles, [change])
        wrists = interpolated(reached, numbers, touch.wrists[option, self._moments])
        wrists[:, 3:] /= np.linalg.norm(wrists[:, 3:], axis=1, keepdims=True)
        costs, troubles = self._costs(walking, times, wrists, around.gaps)
        table = self._reacher.table.poses
        apart = np.linalg.norm(table[:, None, :3] - table[:, :3], axis=-1) / OFF_TRUNK
        picks = cheapest_sequence(smoothed(costs, 1), 4.0 * apart**2)
        rows = np.arange(len(times))
        bends, bent = smoothed(table[picks], LOOKS), walking.targets.copy()
        during = (walking.times >= times[0]) & (walking.times <= times[-1])
        bent[during, TRUNK] = interpolated(walking.times[during], times, bends[:, :3])
        crowded = crowding(task, walking._replace(targets=bent), self.side, around)
        trouble = max(float(troubles[rows, picks].max()), crowded)

        contact, leaving = first_contact(self._demand), self._demand.seconds - touch.times[-1]
        start = max(moments[0] - contact, self._demand.earliest)
        after = np.cumsum([leaving, AFTER_HANDOVER])
        own = np.interp(times, moments, touch.times[self._moments] + 1e-6 * numbers)
        time_warp = TimeWarp(
            np.r_[0.0, own, own[-1] + after],
            np.r_[start, times, times[-1] + after],
            {touch.key: int(option)},
            TrunkBends.from_rows(np.vstack([0.0 * bends[0], bends, 0.4 * bends[-1], 0.0 * bends[0]])),
            {touch.side: wrists[0, :3]},
        )
        return Handled(
            float(costs[rows, picks].mean()) + PENETRATION_COST * trouble, trouble, time_warp, change
        )
