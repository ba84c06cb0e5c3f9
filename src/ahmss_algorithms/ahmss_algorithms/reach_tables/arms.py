"""This module solves a person's two arms from one table, which is scaled and mirrored to fit."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ahmss_algorithms.reach_tables import refining
from ahmss_algorithms.reach_tables.arm import MIRRORED_POSE, STATURE, Arm, columns, for_side
from ahmss_algorithms.reach_tables.network import ArmNetwork
from ahmss_algorithms.reach_tables.table import TableSpec, table_for
from ahmss_core.body.model import Body
from ahmss_core.body.motion import Motion
from ahmss_core.errors import InputError, unknown_name
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import smoothstep
from ahmss_core.skeleton import OUTWARD, SIDES, Side, mirrored
from ahmss_core.spatial import NO_TURN

Method = Literal["nearest", "interpolated", "network"]
NEAR, ALIGNED = 0.005, np.radians(5.0)  # within which a target counts as reached
MOST_INSISTED, FADING = np.radians([90.0, 120.0])
STEADY_SHARE = 0.03  # of the orientations, that are blended for a moving hand
SECOND_TRIES = 6
GOOD_ENOUGH = 0.2  # of those limits, so that no second try is made


class Solution(NamedTuple):
    """A solution holds an arm's angles for each target, and how far the palm misses."""

    angles: Array
    """The angles (n, 9) go in a posture's `columns(side)`. Out of reach, they are the nearest found."""
    distance: Array
    turn: Array
    """The palm misses by `distance` metres and by `turn` radians."""

    @property
    def reached(self) -> NDArray[np.bool_]:
        return (self.distance <= NEAR) & (self.turn <= ALIGNED)


class Arms:
    """This is a person's table-based inverse kinematics for both arms.

    Targets are palm poses (n, 7) in the frame of `spine3`. `clips` take the place of `spec.prune`.
    """

    def __init__(self, body: Body, spec: TableSpec | None = None, clips: Sequence[Motion] = ()) -> None:
        spec = spec or TableSpec()
        if clips and "prune" in spec.model_fields_set:
            raise InputError("'prune' has no effect on a table from clips")
        both = [
            each[:, columns("left")] for clip in clips for each in (clip.postures, mirrored(clip.postures))
        ]
        self._arm, self._scale = Arm.of(body, spec.joints), STATURE / body.height
        self.table = table_for(self._arm, spec, b"".join(each.astype(float).tobytes() for each in both))

    @cached_property
    def network(self) -> ArmNetwork:
        return ArmNetwork(self.table)

    def look_up(self, side: Side, targets: ArrayLike, method: Method = "nearest") -> Array:
        """Return angles (n, 9) as the table has them. With `nearest`, a row is NaN where it has none."""
        return for_side(side, self._read(self._for_table(side, targets), method))

    def solve(self, side: Side, targets: ArrayLike, method: Method = "interpolated") -> Solution:
        """Return the table's angles, refined to the exact targets.

        Where that fails, nearby entries are tried.
        """
        own = self._for_table(side, targets)
        seeds = self._read(own, method)
        if (empty := np.isnan(seeds[:, 0])).any():
            seeds[empty] = self.table.interpolated(own[empty])
        angles = refining.refine(self._arm, seeds.astype(float), own, refining.EXACT)
        if len(left := np.flatnonzero(self._reach_error(angles, own, refining.EXACT) > GOOD_ENOUGH)):
            others = self.table.neighbours(own[left], SECOND_TRIES)
            best = self._best_of(angles[left], others, own[left], refining.EXACT)
            angles[left] = refining.refine(self._arm, best, own[left], refining.POSITION_FIRST)
        return self._solution(side, angles, own)

    def follow(self, side: Side, targets: ArrayLike) -> Solution:
        """Solve for a moving hand.

        The palm's turn gives way before the elbow would swing to another place.
        """
        own = self._for_table(side, targets)
        seeds = self.table.interpolated(own, round(STEADY_SHARE * len(self.table.turns.centres)))
        # A palm that is nearly backward can be reached by twisting either way, with the elbow far to either
        # side. The table blends the two, so the less its answer fits, the less of the turn is insisted on.
        seen = self._arm.palms(seeds)[:, 3:]
        apart = rotations.angle_between(seen, own[:, 3:])
        insisted = MOST_INSISTED * np.tanh(apart / MOST_INSISTED) * smoothstep((np.pi - apart) / FADING)
        aims = np.column_stack([own[:, :3], rotations.slerp(seen, own[:, 3:], insisted / (apart + 1e-9))])
        return self._solution(side, refining.refine(self._arm, seeds, aims, refining.STEADY), own)

    def touch(self, side: Side, points: ArrayLike) -> Solution:
        """Solve for positions (n, 3), with the palm turned whichever way is easy."""
        points, refinement = np.atleast_2d(points), refining.POSITION_ONLY
        own = self._for_table(side, np.column_stack([points, np.tile(NO_TURN, (len(points), 1))]))
        angles = refining.refine(self._arm, self.table.by_position(own[:, :3]), own, refinement)
        if len(left := np.flatnonzero(self._reach_error(angles, own, refinement) > GOOD_ENOUGH)):
            others = self.table.at_position(own[left, :3], SECOND_TRIES)
            angles[left] = self._best_of(angles[left], others, own[left], refinement)
        return self._solution(side, angles, own)._replace(turn=np.zeros(len(own)))

    def palms(self, side: Side, angles: Array) -> Array:
        poses = self._arm.palms(for_side(side, angles)) * (MIRRORED_POSE if side == "right" else 1.0)
        poses[..., :3] /= self._scale
        return poses

    def joints(self, side: Side, angles: Array) -> Array:
        """Return the positions (3, n, 3) of the shoulder, the elbow and the wrist."""
        return self._for_body(side, np.array(self._arm.bones(for_side(side, angles))[:3]))

    def envelope(self, side: Side) -> Array:
        """Return the grid points (n, 3) that the palm can reach."""
        return self._for_body(side, self.table.reached)

    def _for_body(self, side: Side, points: Array) -> Array:
        return points * (1.0, OUTWARD[side], 1.0) / self._scale

    def _read(self, own: Array, method: Method) -> Array:
        if method not in get_args(Method):
            raise InputError(unknown_name("method", method, get_args(Method)))
        return self.network.predicted(own) if method == "network" else getattr(self.table, method)(own)

    def _for_table(self, side: Side, targets: ArrayLike) -> Array:
        """Validate targets, and return them scaled and mirrored for the table's arm."""
        poses = np.array(targets, dtype=float, ndmin=2)
        if side not in SIDES:
            raise InputError(unknown_name("hand", side, SIDES))
        if poses.shape[1:] != (7,) or not np.isfinite(poses).all():
            raise InputError("a palm's pose is seven finite numbers: x, y, z, then qw, qx, qy, qz")
        sizes = np.sqrt(np.einsum("ni,ni->n", poses[:, 3:], poses[:, 3:]))
        if not sizes.all():
            raise InputError("a palm's quaternion cannot be zero")
        poses[:, :3] *= self._scale
        poses[:, 3:] /= sizes[:, None]
        return poses * MIRRORED_POSE if side == "right" else poses

    def _errors(self, angles: Array, own: Array) -> tuple[Array, Array]:
        palms = self._arm.palms(angles)
        distance = np.linalg.norm(palms[:, :3] - own[:, :3], axis=1) / self._scale
        return distance, rotations.angle_between(palms[:, 3:], own[:, 3:])

    def _reach_error(self, angles: Array, own: Array, refinement: refining.Refinement) -> Array:
        """Return each reach error as a multiple of its tolerance, so that at most 1 counts as reached."""
        distance, turn = self._errors(angles, own)
        return np.maximum(distance / NEAR, turn / ALIGNED * bool(refinement.turn_weight))

    def _best_of(self, first: Array, seeds: Array, own: Array, refinement: refining.Refinement) -> Array:
        """Return, for each target, the best of a first answer (n, 9) and of refined seeds (count, n, 9)."""
        targets = np.tile(own, (len(seeds) + 1, 1))
        refined = refining.refine(self._arm, seeds.reshape(-1, 9), targets[len(own) :], refinement)
        tries = np.r_[first, refined]
        best = self._reach_error(tries, targets, refinement).reshape(-1, len(own)).argmin(axis=0)
        return tries[best * len(own) + np.arange(len(own))]

    def _solution(self, side: Side, angles: Array, own: Array) -> Solution:
        return Solution(for_side(side, angles), *self._errors(angles, own))
