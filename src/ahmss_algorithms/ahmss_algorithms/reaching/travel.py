"""A hand's way between where it rests and its target: nearly straight, and around whatever is between."""

from itertools import product
from typing import NamedTuple

import numpy as np

from ahmss_algorithms import rest
from ahmss_algorithms.curves import TABLE_RATE, smoothed, smoothstep
from ahmss_algorithms.planar import composed, from_segment, inverted, turned
from ahmss_algorithms.reaching.arm_fit import arm_slots, arm_to, fit_arm, shoulder_in_chest
from ahmss_algorithms.reaching.bends import from_legs, leg_bones
from ahmss_core import kinematics, rotations
from ahmss_core.arrays import Array
from ahmss_core.body import Body
from ahmss_core.obstacles import Obstacles
from ahmss_core.skeleton import OTHER, OUTWARD, POSTURE_SIZE, SIDES, SLOT, Side

GAP = 0.035
LOOKS = 17
RESTING_SWIVEL = np.radians(10)
SWEEP = 0.5  # how far an empty hand's path bows away from the shoulder, from a chord toward a circle
LINGER = 1.25  # over 1, the hand comes onto its target along the arc rather than along the chord
MOST_ACCELERATION = 17.0  # m/s²

# Ways to bow the path. Metres up, back toward the body, outward, and off the palm; then the elbow's swivel.
GENTLE_ARCS = np.array([(0.02, 0.02, 0.04, 0.035, 0.0), (0.06, 0.0, 0.0, 0.0, 0.0)])  # empty hand, full hand
_SMALL = product((0.0, 0.04, 0.1), (0.0, 0.05, 0.11), (0.0, 0.04, 0.08), (0.0, 0.04), [0.0])
_LARGE = product(
    (-0.04, 0.06, 0.16, 0.26),
    (-0.18, -0.08, 0.04, 0.13, 0.22),
    (-0.18, -0.09, 0.0, 0.1, 0.18),
    [0.03],
    (-0.5, 0.0, 0.5),
)
ARCS = np.unique([*GENTLE_ARCS, *_SMALL, *_LARGE], axis=0)
ARC_COST = np.array([1.0, 1.4, 1.0, 1.0, 0.15])
BATCHES = (1, 20, 60, 110, 170, 240)  # the arcs are tried this many at a time, gentlest first
NEARLY_AS_GOOD = 0.06
# Points of a carried thing about as big as a cup, from its grip and in level axes, as shares of stature.
CARRIED = np.array([(-0.012, 0.0, -0.01), (0.0, 0.0, 0.04), (0.014, 0.0, -0.01), (0.016, 0.0, 0.04)])


class Way(NamedTuple):
    """A row for each time. Poses and postures are measured from the pelvis's place."""

    times: Array
    nearness: Array
    """Between 0 at rest and 1 at the target."""
    places: Array
    """Of the pelvis in the world."""
    postures: Array
    """With the trunk as far bent as it will be, and the arm at rest."""
    targets: Array
    """The wrist's pose."""
    seated: bool
    swivel: float
    """Of the elbow, at the target."""
    other_wrist: Array | None
    """If that hand is at work too."""


class Arms(NamedTuple):
    """(arc, row, ...), from the pelvis's place."""

    angles: Array
    elbows: Array
    wrists: Array


class Travel:
    def __init__(self, body: Body, side: Side, way: Way, origin: Array | None, load: Array | None) -> None:
        """`origin` is where the wrist starts, if not at rest. `load` is where the hand carries something."""
        self._body, self._side, self._way, self._load = body, side, way, load
        self._contact = contact = int(way.nearness.argmax())
        joints = kinematics.forward(body, way.postures, fingers=False)
        self._chests = np.column_stack([joints.point("spine3"), joints.rotation("spine3")])
        if load is None:  # a little wide of the thigh, which may be on the move
            home = joints.point(f"{side}_wrist", (0.0, 0.035 * OUTWARD[side], 0.01))
            home[:, 2] += 0.07 * way.seated
        else:
            home = self._chests[:, :3] + rest.carrying_wrist(body, side)
        if origin is not None:
            home += origin - home[0]
        self._straight = self._swept(joints.point(f"{side}_shoulder"), home)

        target, resting = way.targets[contact], way.postures[:, arm_slots(side)]
        fit = fit_arm(body, side, composed(inverted(self._chests[[contact]]), target), np.array([way.swivel]))
        self._swivels = RESTING_SWIVEL + (way.swivel - RESTING_SWIVEL) * way.nearness
        self._angles = resting + (fit.angles[0] - resting) * way.nearness[:, None]
        back = (home[contact] - target[:3] + rotations.rotate(target[3:], (0.0, 0.0, 0.3))) * (1.0, 1.0, 0.0)
        off_palm = rotations.rotate(target[3:], (0.0, OUTWARD[side], 0.0))
        self._axes = np.array([(0, 0, 1), back / np.linalg.norm(back), (0, OUTWARD[side], 0), off_palm])

        self._rows = np.linspace(0, len(way.times) - 1, LOOKS).round().astype(int)
        self._hand, self._hand_radii = self._hand_points()
        self._bones = leg_bones(body, way.postures[self._rows], seated=way.seated)

    def around(self, obstacles: Obstacles) -> tuple[Array, Array]:
        """Wrist poses from the pelvis's place, and the arm's angles, on the gentlest arc that keeps clear."""
        way = self._way
        arms = self._arms(
            self._best_arc(obstacles.near(way.places[:, :3], 1.3))[None], np.arange(len(way.times))
        )
        wrists = arms.wrists[0]
        # Whatever the joints make of it, the hand must end on its target.
        miss = rotations.multiply(
            rotations.conjugate(wrists[self._contact, 3:]), way.targets[self._contact, 3:]
        )
        mend = rotations.from_rotation_vector(rotations.to_rotation_vector(miss) * way.nearness[:, None])
        wrists[:, 3:] = rotations.multiply(wrists[:, 3:], mend)
        return wrists, arms.angles[0]

    def _best_arc(self, obstacles: Obstacles) -> Array:
        gentle, near = (
            GENTLE_ARCS[int(self._load is not None)],
            _with_midpoints(self._way.nearness[self._rows], 0),
        )
        plain = self._gaps(self._arms(gentle[None], self._rows), obstacles)[0]
        # Near either end the arm may be as close to things as it is at that end.
        leaving, arriving = (
            plain[near.argmin()] + 0.12 * near[:, None],
            plain[near.argmax()] + 0.06 * (1 - near[:, None]),
        )
        wanted = np.minimum(np.minimum(leaving, arriving), GAP)
        departures = np.linalg.norm((ARCS - gentle) * ARC_COST, axis=1)
        best = np.inf, gentle
        for batch in np.split(np.argsort(departures, kind="stable"), BATCHES):
            if best[0] < departures[batch[0]] + NEARLY_AS_GOOD:
                break
            arms = self._arms(ARCS[batch], self._rows)
            gaps = self._gaps(arms, obstacles)
            short = np.maximum(wanted - gaps, 0.0) + 6.0 * np.maximum(np.minimum(wanted, 0.005) - gaps, 0.0)
            times = self._way.times[self._rows]
            jolts = np.gradient(np.gradient(arms.wrists[..., :3], times, axis=1), times, axis=1)
            hasty = np.maximum(np.linalg.norm(jolts, axis=-1).max(axis=1) - MOST_ACCELERATION, 0.0)
            shoulder, (low, high) = arms.angles[..., :3], self._body.ranges[f"{self._side}_shoulder"]
            beyond = np.abs(shoulder - shoulder.clip(np.add(low, 0.1), np.add(high, -0.1))).max(axis=(1, 2))
            heights = arms.wrists[..., 2]
            flourish = heights.max(axis=1) - heights[:, [0, -1]].max(axis=1)
            costs = (
                6.0 * short.max(axis=(1, 2))
                + departures[batch]
                + 0.05 * hasty
                + 2.0 * beyond
                + 1.5 * flourish
            )
            best = min(best, (costs.min(), ARCS[batch[costs.argmin()]]), key=lambda each: each[0])
        return best[1]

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

    def _arms(self, arcs: Array, rows: Array) -> Arms:
        near, chests, targets = self._way.nearness[rows], self._chests[rows], self._way.targets[rows]
        bow = 4.0 * near * (1.0 - near)
        positions = self._straight[rows] + (arcs[:, None, :4] @ self._axes) * bow[:, None]
        in_chest = rotations.rotate(rotations.conjugate(chests[:, 3:]), positions - chests[:, :3])
        upper, bend, elbows = arm_to(
            self._body, self._side, in_chest, self._swivels[rows] + arcs[:, 4:] * bow
        )
        angles = np.broadcast_to(self._angles[rows], (*bend.shape, 9)).copy()
        angles[..., :3], angles[..., 4] = rotations.to_swing_twist(upper), -bend
        if self._load is None:  # an empty hand turns with its joints
            turn = rotations.multiply(chests[:, 3:], upper)
            for joint in (angles[..., 3:6], angles[..., 6:]):
                turn = rotations.multiply(turn, rotations.from_swing_twist(joint))
        else:  # a full one keeps its load level
            x, y, _ = rotations.split(rotations.rotate(targets[:, 3:], (0.0, 0.0, -1.0)))
            swing = (-OUTWARD[self._side] * rest.CARRYING_TURN - np.arctan2(y, x)) * (1.0 - near)
            turn = np.broadcast_to(
                rotations.multiply(rotations.about_z(swing), targets[:, 3:]), (*bend.shape, 4)
            )
        elbows = chests[:, :3] + rotations.rotate(chests[:, 3:], elbows)
        return Arms(angles, elbows, np.concatenate([positions, turn], axis=-1))

    def _hand_points(self) -> tuple[Array, Array]:
        """(look, point, 3) in the wrist's frame, and their radii."""
        body, side, slot = self._body, self._side, SLOT[f"{self._side}_fingers"]
        postures = np.zeros((LOOKS, POSTURE_SIZE))
        postures[:, slot] = self._way.postures[self._rows, slot]
        joints = kinematics.forward(body, postures)
        points = [
            joints.point(f"{side}_{name}") for name in ("wrist", "index1", "pinky1", "index2", "pinky2")
        ]
        points += [(n * points[0] + (3 - n) * knuckle) / 3 for knuckle in points[1:3] for n in (1, 2)]
        points += [
            joints.point(*body.landmarks[f"{side}_{name}_tip"])
            for name in ("thumb", "index", "middle", "pinky")
        ]
        hand = np.stack(points, axis=1) - points[0][:, None]
        finger, palm = body.radii["left_index1"], body.radii["left_palm"]
        radii = [1.5 * palm, *[finger] * 4, *[palm] * 4, *[finger] * 4]
        if self._load is not None:
            target = self._way.targets[self._contact, 3:]
            x, y, _ = rotations.rotate(target, (0.0, 0.0, -1.0))
            load = self._load + rotations.rotate(
                rotations.conjugate(target), turned(CARRIED * body.height, np.arctan2(y, x))
            )
            hand = np.concatenate([hand, np.broadcast_to(load, (LOOKS, *load.shape))], axis=1)
            radii += [0.013] * len(load)
        return hand, np.array(radii)

    def _gaps(self, arms: Arms, obstacles: Obstacles) -> Array:
        """(arc, look or halfway between two, point): from the arm to things, and to the person's own body."""
        body, chests, places = self._body, self._chests[self._rows], self._way.places[self._rows, None]
        elbows, wrists, turns = arms.elbows, arms.wrists[..., :3], arms.wrists[..., 3:]
        shoulders = chests[:, :3] + rotations.rotate(chests[:, 3:], shoulder_in_chest(body, self._side))
        arm = np.stack(
            [(shoulders + elbows) / 2, elbows, (2 * elbows + wrists) / 3, (elbows + 2 * wrists) / 3], axis=2
        )
        points = np.concatenate(
            [arm, wrists[:, :, None] + rotations.rotate(turns[:, :, None], self._hand)], axis=2
        )
        radii = np.r_[[body.radii["left_upper_arm"]] * 2, [body.radii["left_forearm"]] * 2, self._hand_radii]
        world = _with_midpoints(places[..., :3] + turned(points, places[..., 3]), 1)
        gaps = obstacles.distance(world.swapaxes(0, 1), GAP + 0.05).swapaxes(0, 1)
        gaps = np.minimum(gaps, world[..., 2]) - radii

        hips, pelvis = self._bones[:, SIDES.index(self._side), :1], self._way.postures[self._rows, None, :3]
        swing = 0.08 * min(
            float(np.ptp(places[:, 0, :2], axis=0).max()), 0.7
        )  # a walker's thigh is on the move
        thigh = from_legs(body, self._side, points, self._bones) - swing
        flank = 0.55 * (hips - pelvis)
        trunk = from_segment(points, pelvis + flank, chests[:, None, :3] + flank) - body.radii["waist"]
        trunk[..., 0] += 0.02  # the upper arm may lie against the chest
        own = np.minimum(thigh, trunk) + 0.4 * GAP - radii
        if self._way.other_wrist is not None:
            wrist = self._way.other_wrist[self._rows]
            in_chest = rotations.rotate(rotations.conjugate(chests[:, 3:]), wrist - chests[:, :3])
            elbow = chests[:, :3] + rotations.rotate(
                chests[:, 3:], arm_to(body, OTHER[self._side], in_chest, RESTING_SWIVEL)[2]
            )
            own = np.minimum(
                own, from_segment(points, elbow[:, None], (1.4 * wrist - 0.4 * elbow)[:, None]) - 0.04 - radii
            )
        if self._load is not None:  # a wrist at the end of its range would let the load dip
            rise = ((wrists - elbows) * rotations.rotate(turns, (1.0, 0.0, 0.0))).sum(axis=-1) / body.forearm
            least = np.sin(body.ranges["left_wrist"][0][1])
            own = np.concatenate(
                [own[..., :-1], np.minimum(own[..., -1:], 0.2 * (rise[..., None] - least) + GAP / 2)], axis=-1
            )
        return np.minimum(gaps, _with_midpoints(own, 1))


def _with_midpoints(values: Array, axis: int) -> Array:
    """A fingertip could otherwise pass through a table top between two looks."""
    values = np.moveaxis(values, axis, 0)
    doubled = np.repeat(values, 2, axis=0)
    return np.moveaxis((doubled[:-1] + doubled[1:]) / 2, 0, axis)
