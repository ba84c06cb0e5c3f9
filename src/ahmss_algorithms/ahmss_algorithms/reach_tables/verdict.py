"""Whether a person can get a hand to something without a step, in any of the ways that they can bend."""

from typing import Literal, NamedTuple

import numpy as np

from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.trunk_poses import bent, trunk_pose_table
from ahmss_algorithms.reach_tables.arm import columns, for_side
from ahmss_algorithms.reach_tables.arms import NEAR, Arms
from ahmss_algorithms.reach_tables.pruning import AT_EASE
from ahmss_core.body.goals import GazeGoal
from ahmss_core.body.model import Body
from ahmss_core.body.solve import restore_contacts
from ahmss_core.body.solve.gaze import look
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import composed, inverted, placed, turned
from ahmss_core.skeleton import HEADING, POSITION, Side
from ahmss_core.spatial import Place

Hindrance = Literal["", "too_far", "hand_turn", "blocked"]
GRAZE = 0.01  # metres that a body may press into something
ALONG_ARM = np.linspace(0.0, 1.0, 6)[:, None, None]


class ReachAttempt(NamedTuple):
    hindrance: Hindrance
    obstacle: str
    distance: float
    turn: float
    """The metres and radians by which the hand misses."""
    effort: float
    bend: Array
    posture: Array


class Stand:
    """A person in one place. `pelvis` is x, y, z and heading, before any bend."""

    def __init__(self, body: Body, pelvis: Array, side: Side, arms: Arms, *, seated: bool) -> None:
        self._body, self._pelvis, self._side, self._arms, self._seated = body, pelvis, side, arms, seated
        self._bends = trunk_pose_table(body, side, "seated" if seated else "standing", "busy")
        self._chests = placed(np.tile(pelvis, (len(self._bends.chests), 1)), self._bends.chests)

    def shoulder(self) -> Array:
        return self._in_world(self._arms.joints(self._side, np.zeros((1, 9)))[0], 0)[0]

    def upright(self) -> Array:
        return self._posture(np.zeros(4))

    def envelope(self, obstacles: Obstacles | None = None) -> Array:
        """Points that the palm gets to: upright, or in each bend that some obstacles leave room for."""
        bends = np.flatnonzero(self._body_gaps(obstacles) > -GRAZE) if obstacles else np.array([], dtype=int)
        return self._in_world(self._arms.envelope(self._side), np.r_[0, bends][:, None]).reshape(-1, 3)

    def attempt(self, targets: Array, obstacles: Obstacles) -> ReachAttempt:
        """`targets` are palm poses (option, 7) or points (option, 3), in the world."""
        arms, side, points = self._arms, self._side, targets.shape[1] == 3
        poses = np.hstack([targets, np.tile((1.0, 0, 0, 0), (len(targets), 1))]) if points else targets
        local = composed(inverted(self._chests)[:, None], poses).reshape(-1, 7)
        bends = np.repeat(np.arange(len(self._chests)), len(targets))
        solution = arms.touch(side, local[:, :3]) if points else arms.solve(side, local)

        shoulder, elbow, wrist = self._in_world(arms.joints(side, solution.angles), bends)
        arm = np.r_[shoulder + ALONG_ARM * (elbow - shoulder), elbow + ALONG_ARM[:-1] * (wrist - elbow)]
        arm_gaps = obstacles.distance(arm, 0.1).min(axis=0) - self._body.radii["left_forearm"]
        roomy = self._body_gaps(obstacles)[bends] > -GRAZE
        clear = roomy & (arm_gaps > -GRAZE)
        efforts = self._bends.effort[bends] + 0.3 * AT_EASE.cost(for_side(side, solution.angles))
        hindrance: Hindrance
        if (solution.reached & clear).any():
            best, hindrance = int(np.where(solution.reached & clear, efforts, np.inf).argmin()), ""
        else:
            best = int((solution.distance + 0.02 * solution.turn + 1e-4 * efforts + 1e6 * ~clear).argmin())
            hindrance = "too_far" if solution.distance[best] > NEAR else "hand_turn"
        obstacle = ""
        if hindrance and (solution.reached.any() or not clear.any()):
            easiest = int((efforts + 1e6 * ~solution.reached).argmin())
            inside = arm[:, easiest] if roomy[easiest] else self._probes()[bends[easiest]]
            hindrance, obstacle = "blocked", obstacles.nearest(inside)[0]
        misses = float(solution.distance[best]), float(solution.turn[best]), float(efforts[best])
        bend = self._bends.poses[bends[best]]
        posture = self._posture(bend)
        posture[columns(side)] = solution.angles[best]
        look(self._body, posture, [GazeGoal(tuple(targets[0, :3].tolist()))])
        return ReachAttempt(hindrance, obstacle, *misses, bend, posture)

    def _in_world(self, points: Array, bends: Array | int) -> Array:
        return self._chests[bends, :3] + rotations.rotate(self._chests[bends, 3:], points)

    def _probes(self) -> Array:
        return self._pelvis[:3] + turned(self._bends.probes, self._pelvis[3])

    def _body_gaps(self, obstacles: Obstacles) -> Array:
        """For each bend. What the body touches already, as it does its seat, is no hindrance."""
        gaps = obstacles.distance(self._probes(), 0.3) - self._bends.radii
        return (gaps - np.minimum(gaps[0], 0.0)).min(axis=1)

    def _posture(self, bend: Array) -> Array:
        body, (x, y, _, heading) = self._body, self._pelvis.tolist()
        base = rest.seated() if self._seated else rest.standing(body)
        (posture,), (shift,) = bent(body, base, bend[None], seated=self._seated)
        posture[POSITION], posture[HEADING] = self._pelvis[:3] + turned(shift, heading), heading
        feet = rest.flat_feet(body, rest.footprints_at(body, Place(x, y, heading)))
        return restore_contacts(body, posture, () if self._seated else feet, ())[0]
