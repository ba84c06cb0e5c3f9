"""A hand's way between where it rests and its target: nearly straight, and around whatever is between."""

import numpy as np

from ahmss_algorithms.manipulation.arcs import GENTLE_ARCS, Faults, cheapest_arc
from ahmss_algorithms.manipulation.clearance import GAP, ArmSamples, Clearance, HandLoad, Way, with_midpoints
from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.arm_fit import arm_slots, arm_to, fit_arm
from ahmss_core.body import kinematics
from ahmss_core.body.model import Body
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import TABLE_RATE, smoothed, smoothstep
from ahmss_core.math.planar import composed, inverted
from ahmss_core.skeleton import OUTWARD, Side

LOOKS = 17
RESTING_SWIVEL = np.radians(10)
SWEEP = 0.5  # how far an empty hand's path bows away from the shoulder, from a chord toward a circle
LINGER = 1.25  # over 1, the hand comes onto its target along the arc rather than along the chord
LEAST_BEND = np.radians(28)  # of the elbow, once the hand is on its way
MOST_ACCELERATION = 17.0  # m/s²


def _shortfall(wanted: Array, gaps: Array) -> Array:
    return np.maximum(wanted - gaps, 0.0) + 10.0 * np.maximum(np.minimum(wanted, 0.005) - gaps, 0.0)


class HandPath:
    def __init__(self, body: Body, side: Side, way: Way, origin: Array | None, load: HandLoad | None) -> None:
        """`origin` is where the wrist starts, if not at rest."""
        self._body, self._side, self._way, self._load = body, side, way, load
        self._contact = contact = int(way.nearness.argmax())
        joints = kinematics.forward(body, way.postures, fingers=False)
        self._chests = np.column_stack([joints.point("spine3"), joints.rotation("spine3")])
        if load is None:  # a little wide of the thigh, which may be on the move
            home = joints.point(f"{side}_wrist", (0.0, 0.045 * OUTWARD[side], 0.012))
            home[:, 2] += 0.07 * way.seated
        else:
            home = self._chests[:, :3] + load.home
        if origin is not None:
            home += origin - home[0]
        self._straight = self._swept(joints.point(f"{side}_shoulder"), home)

        target, resting = way.targets[contact], way.postures[:, arm_slots(side)]
        fit = fit_arm(body, side, composed(inverted(self._chests[[contact]]), target), np.array([way.swivel]))
        self._swivels = RESTING_SWIVEL + (way.swivel - RESTING_SWIVEL) * way.nearness
        self._angles = resting + (fit.angles[0] - resting) * way.nearness[:, None]
        self._wrist_turns = rotations.from_swing_twist(self._angles[:, 6:])
        self._bows = 4.0 * way.nearness * (1.0 - way.nearness)
        back = (home[contact] - target[:3] + rotations.rotate(target[3:], (0.0, 0.0, 0.3))) * (1.0, 1.0, 0.0)
        off_palm = rotations.rotate(target[3:], (0.0, OUTWARD[side], 0.0))
        self._axes = np.array([(0, 0, 1), back / np.linalg.norm(back), (0, OUTWARD[side], 0), off_palm])

        self._rows = np.linspace(0, len(way.times) - 1, LOOKS).round().astype(int)
        times = way.times[self._rows]
        slopes = np.asarray(np.gradient(np.eye(LOOKS), times, axis=0))
        self._accelerations = slopes @ slopes
        self._clearance = Clearance(body, side, way, self._chests, self._rows, load)

    def around(self, obstacles: Obstacles) -> tuple[Array, Array]:
        """Wrist poses from the pelvis's place, and the arm's angles, on the gentlest arc that keeps clear."""
        way = self._way
        arms = self._arms(
            self._best_arc(obstacles.near(way.places[:, :3], 1.3))[None], np.arange(len(way.times))
        )
        wrists = arms.wrists[:, 0]
        # Whatever the joints make of it, the hand must end on its target.
        miss = rotations.multiply(
            rotations.conjugate(wrists[self._contact, 3:]), way.targets[self._contact, 3:]
        )
        mend = rotations.from_rotation_vector(rotations.to_rotation_vector(miss) * way.nearness[:, None])
        wrists[:, 3:] = rotations.multiply(wrists[:, 3:], mend)
        return wrists, arms.angles[:, 0]

    def _best_arc(self, obstacles: Obstacles) -> Array:
        gentle = GENTLE_ARCS[int(self._load is not None)]
        near = with_midpoints(self._way.nearness[self._rows])[:, None, None]
        arms = self._arms(gentle[None], self._rows)
        plain = self._clearance.gaps(arms, obstacles)
        # Near either end the arm may be as close to things as it is at that end.
        leaving, arriving = plain[near.argmin()] + 0.12 * near, plain[near.argmax()] + 0.06 * (1 - near)
        wanted = np.minimum(np.minimum(leaving, arriving), GAP)

        def look(arcs: Array, looks: slice) -> Faults:
            rows = self._rows[looks]
            arms = self._arms(arcs, rows)
            gaps = self._clearance.gaps(arms, obstacles, looks)
            return Faults(_shortfall(wanted[2 * looks.start :][: len(gaps)], gaps), self._unease(arms, rows))

        faults = Faults(_shortfall(wanted, plain), self._unease(arms, self._rows))
        return cheapest_arc(gentle, faults, self._showiness, look)

    def _showiness(self, arcs: Array) -> Array:
        """The cost of haste, and of a needless rise."""
        positions = self._positions(arcs, self._rows)
        jolts = rotations.length(np.tensordot(self._accelerations, positions, 1))
        flourish = positions[..., 2].max(axis=0) - np.maximum(positions[0, :, 2], positions[-1, :, 2])
        return 0.05 * np.maximum(jolts.max(axis=0) - MOST_ACCELERATION, 0.0) + 1.5 * flourish

    def _unease(self, arms: ArmSamples, rows: Array) -> Array:
        """For each arc, the cost of a shoulder or elbow at the end of its range."""
        shoulder, (low, high) = arms.angles[..., :3], self._body.ranges[f"{self._side}_shoulder"]
        beyond = np.maximum(low - shoulder, shoulder - high).max(axis=0).max(axis=1) + 0.1
        straight = np.maximum(arms.angles[..., 4] + LEAST_BEND, 0.0) * self._way.nearness[rows, None]
        return 2.0 * (np.maximum(beyond, 0.0) + straight.max(axis=0))

    def _swept(self, shoulder: Array, home: Array) -> Array:
        """From home to the target, neither folding the arm against the body nor locking the elbow."""
        arm, target = self._body.arm, self._way.targets[:, :3]
        near = 1.0 - np.maximum(1.0 - self._way.nearness[:, None], 0.0) ** LINGER
        chord = home + (target - home) * near - shoulder
        # From far below the shoulder to far above it, the hand swings out and round.
        upward = np.clip((target[self._contact, 2] - shoulder[self._contact, 2]) / arm + 0.1, 0.0, 0.8)
        chord += arm * upward * 4.0 * near * (1.0 - near) * (0.3, 0.3 * OUTWARD[self._side], 0.0)
        length, first, last = (
            np.linalg.norm(each, axis=1, keepdims=True)
            for each in (chord, home - shoulder, target - shoulder)
        )
        circle = np.maximum(np.minimum(first + (last - first) * near, 0.94 * arm), length)
        swept = length + SWEEP * (self._load is None) * (circle - length)
        longest = max(0.95 * arm, last[self._contact, 0]) + np.maximum(first - 0.95 * arm, 0.0) * (1.0 - near)
        path = shoulder + chord / length * np.minimum(swept, longest)
        # Those bounds leave corners, which are rounded off away from the ends.
        inner = smoothstep(np.minimum(near, 1.0 - near) / 0.15)
        return path + (smoothed(path, 0.1 * TABLE_RATE) - path) * inner

    def _positions(self, arcs: Array, rows: Array) -> Array:
        return self._straight[rows, None] + (arcs[:, :4] @ self._axes) * self._bows[rows, None, None]

    def _arms(self, arcs: Array, rows: Array) -> ArmSamples:
        near, chests, targets = (
            each[rows, None] for each in (self._way.nearness, self._chests, self._way.targets)
        )
        positions = self._positions(arcs, rows)
        in_chest = rotations.rotate(rotations.conjugate(chests[..., 3:]), positions - chests[..., :3])
        upper, bend, elbows = arm_to(
            self._body, self._side, in_chest, self._swivels[rows, None] + arcs[:, 4] * self._bows[rows, None]
        )
        angles = np.broadcast_to(self._angles[rows, None], (*bend.shape, 9)).copy()
        angles[..., :3], angles[..., 4] = rotations.to_swing_twist(upper), -bend
        if self._load is None:  # an empty hand turns with its joints
            turn = rotations.multiply(
                rotations.multiply(chests[..., 3:], upper), rotations.from_swing_twist(angles[..., 3:6])
            )
            turn = rotations.multiply(turn, self._wrist_turns[rows, None])
        else:  # a full one keeps its load level
            x, y, _ = rotations.split(rotations.rotate(targets[..., 3:], (0.0, 0.0, -1.0)))
            swing = (-OUTWARD[self._side] * rest.CARRYING_TURN - np.arctan2(y, x)) * (1.0 - near)
            turn = np.broadcast_to(
                rotations.multiply(rotations.about_z(swing), targets[..., 3:]), (*bend.shape, 4)
            )
        elbows = chests[..., :3] + rotations.rotate(chests[..., 3:], elbows)
        return ArmSamples(angles, elbows, np.concatenate([positions, turn], axis=-1))
