"""This module holds a solved stance at a load, and what follows from it: footprints, motions and times."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ahmss_algorithms.manipulation.lifting.chains import KeyMotion
from ahmss_algorithms.manipulation.lifting.keys import (
    DOWN,
    FLEXION,
    LOAD_Z,
    PLACE,
    SPREAD,
    STAGGER,
    TILT,
    load_poses,
    posed,
)
from ahmss_algorithms.manipulation.lifting.motions import solve_lift, solve_reach
from ahmss_algorithms.manipulation.lifting.site import Site
from ahmss_algorithms.manipulation.lifting.solver import fits, solve_stances
from ahmss_algorithms.manipulation.loads import Load
from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.feet_apart import footprints_apart
from ahmss_core.body import kinematics
from ahmss_core.contracts.planning import GroundPose
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import minimum_jerk
from ahmss_core.math.planar import turned
from ahmss_core.spatial import Place

ON_THE_SPOT = 0.012  # metres from a footprint
NEAR_MISS = 0.015  # metres of excess with which a motion is worth validating, if there is no better
STEP_COST = 2.0  # in strain
LEAN_SLOWING, SQUAT_SLOWING = 0.4, 1.1  # shares by which times grow, for a radian of lean and a leg of squat
MOST_ACCELERATIONS = 8.0, 12.0  # m/s², of the head and of a wrist
TIMES = np.linspace(0.0, 1.0, 31)  # shares of a motion's time, at which those are measured


class LoadStance(NamedTuple):
    """Holds a site, the index of the grip that is used there, and the key posture with the hands on it."""

    site: Site
    grip: int
    key: tuple[float, ...]
    lowers: bool
    """If true, the person comes with the load. Otherwise they leave with it."""
    strain: float = 0.0
    """This is the cost of the posture."""

    @property
    def load(self) -> Load:
        return self.site.loads[self.grip]

    @property
    def lift(self) -> KeyMotion:
        return solve_lift(self.site, self.grip, self.key)

    @property
    def reach(self) -> KeyMotion:
        return solve_reach(self.site, self.grip, self.key)

    @property
    def steps(self) -> bool:
        """Tell whether the load is carried from a step further back, where it is clear of things."""
        return self.site.needs_step(self.grip, self.key[PLACE])

    @property
    def excess(self) -> float:
        """The lift or else the reach is this many metres past what is allowed on the way, if above zero."""
        return self.lift.excess if self.lift.excess > NEAR_MISS else max(self.lift.excess, self.reach.excess)

    def progress(self, count: int) -> Array:
        """Return shares of the lift at evenly spaced times, from 0 at the resting place to 1 at the chest."""
        return minimum_jerk(np.linspace(float(self.lowers), float(not self.lowers), count))

    def footprints(self, *, carrying: bool) -> Array:
        """Return the footprints (2, 3) of the person at the load's resting place, or upright with it."""
        stagger = 0.0 if carrying and self.steps else self.key[STAGGER]
        place = self.site.behind(self.key[STAGGER] - stagger - self.key[PLACE])
        return footprints_apart(self.site.body, place, self.key[SPREAD], stagger)

    @property
    def ground_pose(self) -> GroundPose:
        """This is where the person stands to begin."""
        footprints = self.footprints(carrying=self.lowers)
        left, right = (Place(*each) for each in footprints.tolist())
        return GroundPose(rest.place_over(self.site.body, footprints), footprints=(left, right))

    def is_taken(self, footprints: Array) -> bool:
        """Tell whether someone on some footprints is ready to begin."""
        return bool(np.abs(self.footprints(carrying=self.lowers) - footprints)[:, :2].max() < ON_THE_SPOT)

    def on_footprints(self, footprints: Array, grip: int) -> "LoadStance":
        """Return the stance as it is, or solved again for other feet or another grip."""
        if grip == self.grip and (self.steps or self.is_taken(footprints)):
            return self
        body, frame = self.site.body, self.site.place
        x, _ = turned(np.subtract(rest.place_over(body, footprints)[:2], frame[:2]), -frame.heading).tolist()
        ahead, aside = turned((footprints[0] - footprints[1])[:2] / 2, -frame.heading).tolist()
        solved = solve_stances(self.site, (grip,), (x, aside - rest.STANCE_HALF_WIDTH * body.height, ahead))
        return self._replace(grip=grip, key=tuple(solved.keys[grip].tolist()))

    @property
    def slowing(self) -> float:
        """Times are stretched by this factor, since a deeper posture takes longer to get into."""
        lean, squat = self.key[TILT] + self.key[FLEXION], self.key[DOWN] / self.site.body.leg
        return 1.0 + LEAN_SLOWING * abs(lean) + SQUAT_SLOWING * abs(squat)

    def least_seconds(self, motion: KeyMotion) -> float:
        """Return the time in which one of its motions can be made without haste."""
        keys = motion.at(minimum_jerk(TIMES))
        joints = kinematics.forward(self.site.body, posed(self.site.body, keys), fingers=False)
        paths = np.array([joints.point("head"), joints.point("left_wrist") + load_poses(keys)[:, :3]])
        peaks = rotations.length(np.diff(paths, 2, axis=1)).max(axis=1) / TIMES[1] ** 2
        return float(np.sqrt((peaks / MOST_ACCELERATIONS).max()))


def stances_at(
    site: Site, costs: Array, like: LoadStance | None = None, *, lowers: bool
) -> Iterator[LoadStance]:
    """Yield a stance for each grip of a site that has one, the cheapest first. `costs` are added.

    If it is to be `like` one at another site, there is just that, or none.
    """
    if like:
        key = np.array(like.key)
        key[LOAD_Z] += site.bottom - like.site.bottom  # as on a rug
        yield from [like._replace(site=site, key=tuple(key.tolist()))] * fits(site, like.grip, key)
        return
    solved = solve_stances(site, tuple(np.flatnonzero(np.isfinite(costs)).tolist()))
    totals = costs + solved.costs
    totals += STEP_COST * np.array([site.needs_step(*each) for each in enumerate(solved.keys[:, PLACE])])
    for grip in np.argsort(totals, kind="stable")[: np.isfinite(totals).sum()].tolist():
        yield LoadStance(site, grip, tuple(solved.keys[grip].tolist()), lowers, solved.costs[grip])
