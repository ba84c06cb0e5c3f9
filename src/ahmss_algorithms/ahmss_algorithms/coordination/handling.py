"""Fits a hand's work to a walk that will not wait: as near to the examples as the arm and the room allow."""

from typing import NamedTuple

import numpy as np

from ahmss_algorithms.coordination.crowding import WalkSamples, crowding
from ahmss_algorithms.coordination.targets import TRAVEL, TRUNK
from ahmss_algorithms.manipulation.base_path import waypoint_indices
from ahmss_algorithms.manipulation.in_place import LAST_FADE_SECONDS, first_contact
from ahmss_algorithms.manipulation.stances import PENETRATION_COST, Gaps, ReachEvaluator
from ahmss_algorithms.postures.surroundings import Surroundings
from ahmss_algorithms.postures.viterbi import cheapest_sequence
from ahmss_core.contracts.planning import BaseConstraint, StateCurves, Task, TimeWarp, TrunkPoses
from ahmss_core.geometry.obstacles import Obstacles, Snapshots
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import interpolated, smoothed
from ahmss_motions.interpolation import cubic

TICK = 0.05  # seconds
SHIFTS = np.arange(-16, 13) * TICK  # from the predicted moment, that are tried
TAKING_HOLD, LETTING_GO = 0.24, 0.08  # seconds before the part moves, and after
HAND_SPEED = 1.5  # m/s at most; half that as it sets off and arrives
# Each costs one unit of strain: seconds off the predicted moment and hop, and radians off the trunk's target.
OFF_TIME, OFF_HOP, OFF_TRUNK = 0.5, 0.12, 0.3
LEG_GAP = 0.025  # metres between the legs and the part
SAMPLES = 3  # samples from one moment to the next, in the last check
OPTIONS_TRIED = 2
TRUNK_CHANGE_COST = 4.0  # in strain, for a change of OFF_TRUNK from one sample to the next


class HandFit(NamedTuple):
    """Holds a hand's work as fitted to one walk. The penetration, or reach error, is in metres."""

    cost: float
    penetration: float
    time_warp: TimeWarp
    change: StateCurves


class HandFitter:
    """Fits one wrist constraint, such as that on a door's handle, to walks that pass by."""

    def __init__(self, task: Task, constraint: BaseConstraint, obstacles: Obstacles) -> None:
        self._task = task
        self._constraint = constraint
        self._wrist_constraint = constraint.wrist_constraints[0]
        self.side = self._wrist_constraint.side
        self._obstacles, self._evaluator = obstacles, ReachEvaluator(task, constraint, "passing", obstacles)
        self._moving = waypoint_indices(self._wrist_constraint)
        self._moments = np.r_[0, self._moving, len(self._wrist_constraint.times) - 1]
        worlds = [task.world.with_values(self._wrist_constraint.states[each]) for each in self._moments]
        self._as_moved = Snapshots(worlds, [constraint.object])

    def fit(self, walking: WalkSamples) -> HandFit:
        """Return the cheapest timing and trunk poses, of the handiest few options of the wrist."""
        predicted = self._predicted(walking)
        wrists = self._wrist_constraint.wrists[:, self._moments]
        pelvises = self._evaluator.lifted(interpolated(predicted, walking.times, walking.pelvis))
        strains = self._evaluator.strain(self._wrist_constraint.side, pelvises, wrists)[0].min(axis=-1)
        grips = np.linalg.norm(wrists[:, 0, :2] - pelvises[0, :2], axis=1)
        prior = self._evaluator.option_costs(self._wrist_constraint, pelvises[0], np.arange(len(wrists)))
        handy = np.argsort(np.minimum(strains, 15.0).sum(axis=1) + 100.0 * grips + prior)[:OPTIONS_TRIED]
        costs = self._costs_by_shift(walking, wrists[handy], predicted)
        fits = (
            self._checked(walking, option, self._timed(option, predicted, own))
            for option, own in zip(handy, costs, strict=True)
        )
        return min(fits, key=lambda each: each.cost)

    def _predicted(self, walking: WalkSamples) -> Array:
        """Return when the examples would take hold, pass each waypoint, and let go."""
        travel = walking.targets[:, TRAVEL]
        travel = (travel - travel[0]) / max(np.ptp(travel), 1e-9)
        shares = np.clip(np.linspace(0.0, 1.0, len(self._moving)), 0.03, 0.95)
        passes = walking.times[np.searchsorted(travel, shares).clip(max=len(travel) - 1)]
        return np.round(np.r_[passes[0] - TAKING_HOLD, passes, passes[-1] + LETTING_GO] / TICK) * TICK

    def _costs(self, walking: WalkSamples, times: Array, wrists: Array, gaps_at: Gaps) -> tuple[Array, Array]:
        """Return the cost and the penetration (time, ..., trunk pose), for wrists (time, ..., 7)."""
        shape = (len(times), *[1] * (wrists.ndim - 2), -1)
        pelvises = self._evaluator.lifted(interpolated(times, walking.times, walking.pelvis)).reshape(shape)
        costs, penetrations = self._evaluator.validate(times, pelvises, wrists, gaps_at)
        wanted = interpolated(times, walking.times, walking.targets[:, TRUNK])
        off_trunk = (((wanted[:, None] - self._evaluator.table.poses[:, :3]) / OFF_TRUNK) ** 2).sum(axis=-1)
        return costs + off_trunk.reshape(shape), penetrations

    def _costs_by_shift(self, walking: WalkSamples, wrists: Array, predicted: Array) -> Array:
        """Return the least costs (option, moment, shift), for wrists (option, moment, 7)."""
        which = np.arange(len(predicted)).repeat(len(SHIFTS))
        costs, _ = self._costs(
            walking,
            (predicted[:, None] + SHIFTS).ravel(),
            wrists.swapaxes(0, 1)[which],
            lambda _, points, up_to: self._as_moved.distance(which, points, up_to),
        )
        least = costs.min(axis=-1).T.reshape(*wrists.shape[:2], -1)
        return least + PENETRATION_COST * self._kicks(walking, predicted)

    def _kicks(self, walking: WalkSamples, predicted: Array) -> Array:
        """Return how deep (moment, shift) the legs would have come into the part, before it gets that far."""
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
        """Return the cheapest run of times for the moments (Viterbi), by their costs (moment, shift)."""
        wrists, earliest = self._wrist_constraint.wrists[option, self._moments], self._constraint.earliest
        least = np.linalg.norm(np.diff(wrists[:, :3], axis=0), axis=1) / HAND_SPEED
        least[[1, -2]] *= 2.0
        least[[0, -1]] = TAKING_HOLD, LETTING_GO
        total = np.where(
            predicted[0] + SHIFTS < earliest + 0.7 * first_contact(self._constraint), np.inf, 0.0
        )
        before = []
        for index, own in enumerate(costs):
            time, times = predicted[index], predicted[index] + SHIFTS
            if index:
                hops = times - (predicted[index - 1] + SHIFTS[:, None])
                usual = max(time - predicted[index - 1], least[index - 1])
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

    def _checked(self, walking: WalkSamples, option: int, moments: Array) -> HandFit:
        """Return the fit with its trunk poses chosen (Viterbi), validated between the moments too."""
        task, wrist_constraint, numbers = self._task, self._wrist_constraint, np.arange(len(moments))
        names = tuple(wrist_constraint.states[self._moving[-1]])
        values = [
            [wrist_constraint.states[each].get(name, task.world.value(name)) for name in names]
            for each in self._moving
        ]
        times = np.interp(np.linspace(0, numbers[-1], SAMPLES * numbers[-1] + 1), numbers, moments)
        reached = np.r_[
            0.0, cubic(moments[1:-1], numbers[1:-1] * 1.0, times[1:-1].clip(*moments[[1, -2]])), numbers[-1]
        ]
        change = StateCurves(names, times, interpolated(reached, numbers[1:-1], np.array(values)))
        around = Surroundings(task.world, self._obstacles, [change])
        wrists = interpolated(reached, numbers, wrist_constraint.wrists[option, self._moments])
        wrists[:, 3:] /= np.linalg.norm(wrists[:, 3:], axis=1, keepdims=True)
        costs, penetrations = self._costs(walking, times, wrists, around.gaps)
        table = self._evaluator.table.poses
        apart = np.linalg.norm(table[:, None, :3] - table[:, :3], axis=-1) / OFF_TRUNK
        picks = cheapest_sequence(smoothed(costs, 1), TRUNK_CHANGE_COST * apart**2)
        rows = np.arange(len(times))
        trunk_poses, bent = smoothed(table[picks], SAMPLES), walking.targets.copy()
        during = (walking.times >= times[0]) & (walking.times <= times[-1])
        bent[during, TRUNK] = interpolated(walking.times[during], times, trunk_poses[:, :3])
        crowded = crowding(task, walking._replace(targets=bent), self.side, around)
        penetration = max(float(penetrations[rows, picks].max()), crowded)
        cost = float(costs[rows, picks].mean()) + PENETRATION_COST * penetration
        return HandFit(
            cost, penetration, self._time_warp(option, moments, times, trunk_poses, wrists[0, :3]), change
        )

    def _time_warp(
        self, option: int, moments: Array, times: Array, trunk_poses: Array, first_wrist: Array
    ) -> TimeWarp:
        """Return the time warp that meets the moments, with trunk poses that fade at both ends."""
        wrist_constraint, numbers = self._wrist_constraint, np.arange(len(moments))
        contact = first_contact(self._constraint)
        leaving = self._constraint.seconds - wrist_constraint.times[-1]
        start = max(moments[0] - contact, self._constraint.earliest)
        after = np.cumsum([leaving, LAST_FADE_SECONDS])
        own = np.interp(times, moments, wrist_constraint.times[self._moments] + 1e-6 * numbers)
        return TimeWarp(
            np.r_[0.0, own, own[-1] + after],
            np.r_[start, times, times[-1] + after],
            {wrist_constraint.key: int(option)},
            TrunkPoses.from_rows(
                np.vstack([0.0 * trunk_poses[0], trunk_poses, 0.4 * trunk_poses[-1], 0.0 * trunk_poses[0]])
            ),
            {wrist_constraint.side: first_wrist},
        )
