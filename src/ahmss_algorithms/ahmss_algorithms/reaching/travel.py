"""A hand's way between where it rests and its target: nearly straight, and around whatever is between."""

from itertools import product
from typing import NamedTuple

import numpy as np

from ahmss_algorithms import rest
from ahmss_algorithms.planar import composed, from_segment, placed
from ahmss_algorithms.reaching.arm_fit import (
    arm_slots,
    arm_to,
    fit_arm,
    shoulder_in_chest,
)
from ahmss_algorithms.reaching.bends import thighs
from ahmss_core import kinematics, rotations
from ahmss_core.arrays import Array
from ahmss_core.body import Body
from ahmss_core.obstacles import Obstacles
from ahmss_core.skeleton import FINGERS, OUTWARD, POSTURE_SIZE, SLOT, Side

GAP = 0.035
LOOKS = 18
RESTING_SWIVEL = np.radians(10)
# Ways to bow the path. Metres up, back toward the body, outward, and off the palm; then the elbow's swivel.
GENTLE_ARCS = np.array([(0.02, 0.02, 0.04, 0.035, 0.0), (0.07, 0.0, 0.0, 0.0, 0.0)])  # empty hand, full hand
SMALL_ARCS = np.array(
    list(product((0.0, 0.04, 0.09), (0.0, 0.05, 0.11), (0.0, 0.04, 0.08), (0.0, 0.04), (0.0,)))
)
LARGE_ARCS = np.array(
    list(
        product(
            (-0.04, 0.06, 0.16, 0.28),
            (-0.18, -0.08, 0.04, 0.13, 0.22),
            (-0.18, -0.09, 0.0, 0.1, 0.18),
            (0.04,),
            (-0.5, 0.0, 0.5),
        )
    )
)
ARCS = np.unique(np.r_[GENTLE_ARCS, SMALL_ARCS, LARGE_ARCS], axis=0)
BATCHES = (1, 20, 60, 110, 170, 240)
NEARLY_AS_GOOD = 0.08
ARC_COST = np.array([1.0, 1.4, 1.0, 1.0, 0.15])
SWEEP = 0.5  # how far the path bows away from the shoulder, from a chord toward a circle
# Points of a carried thing about as big as a cup, from its grip and in level axes, as shares of stature.
CARRIED = np.array([(0.0, 0.0, -0.012), (0.0, 0.0, 0.04), (0.016, 0.0, -0.012), (0.016, 0.0, 0.04)])


class Way(NamedTuple):
    """A row for each time. `nearness` runs between 0 at rest and 1 at the target."""

    nearness: Array
    places: Array
    """Of the pelvis in the world."""
    postures: Array
    """From the pelvis's place, with the trunk as far bent as it will be."""
    targets: Array
    """The wrist's pose, from the pelvis's place."""
    seated: bool
    swivel: float
    """Of the elbow, at the target."""


def _swept(body: Body, shoulder: Array, home: Array, target: Array, near: Array, sweep: float) -> Array:
    """From home to the target, neither folding the arm against the body nor locking the elbow."""
    chord = home + (target - home) * near - shoulder
    length, first, last = (
        np.linalg.norm(each, axis=1, keepdims=True) for each in (chord, home - shoulder, target - shoulder)
    )
    circle = np.maximum(np.minimum(first + (last - first) * near, 0.94 * body.arm), length)
    swept = length + sweep * (circle - length)
    # A target that is still too far is not strained for.
    longest = max(0.95 * body.arm, last[near.argmax(), 0]) + (first - 0.95 * body.arm).clip(0.0) * (
        1.0 - near
    )
    return shoulder + chord / length * np.minimum(swept, longest)


class Travel:
    def __init__(
        self, body: Body, side: Side, way: Way, origin: Array | None, carried_at: Array | None
    ) -> None:
        """`origin` is the resting wrist's position, from the pelvis's place, if not that of the postures.

        `carried_at` is the point of the wrist's frame where the hand carries something, if it does.
        """
        self._body, self._side, self._way, self._carried_at = body, side, way, carried_at
        joints = kinematics.forward(body, way.postures, fingers=False)
        self._chests = np.column_stack([joints.point("spine3"), joints.rotation("spine3")])
        self._inward = np.column_stack(
            [-rotations.rotate(back := rotations.conjugate(self._chests[:, 3:]), self._chests[:, :3]), back]
        )
        home = (
            joints.point(f"{side}_wrist")
            if carried_at is None
            else self._chests[:, :3] + rest.carrying_wrist(body, side)
        )
        if carried_at is None:  # a little wide of the thigh, which may be on the move
            home = home + (0.0, 0.035 * OUTWARD[side], 0.08 if way.seated else 0.01)
        if origin is not None:
            home = home + origin - home[0]
        self._straight = _swept(
            body,
            joints.point(f"{side}_shoulder"),
            home,
            way.targets[:, :3],
            way.nearness[:, None],
            SWEEP * (carried_at is None),
        )

        contact = int(way.nearness.argmax())
        fit = fit_arm(
            body, side, composed(self._inward[[contact]], way.targets[[contact]]), np.array([way.swivel])
        )
        self._swivels = RESTING_SWIVEL + (fit.swivel[0] - RESTING_SWIVEL) * way.nearness
        resting = way.postures[:, arm_slots(side)]
        self._angles = resting + (fit.angles[0] - resting) * way.nearness[:, None]
        target = way.targets[contact]
        toward = (target[:3] - home[contact]) * (1.0, 1.0, 0.0) + rotations.rotate(
            target[3:], (0.0, 0.0, -0.3)
        ) * (1, 1, 0)
        off_palm = rotations.rotate(target[3:], (0.0, OUTWARD[side], 0.0))
        self._axes = np.array(
            [(0.0, 0.0, 1.0), -toward / np.linalg.norm(toward), (0.0, OUTWARD[side], 0.0), off_palm]
        )
        # The fit may have stopped at a joint's limit; the hand must end on its target all the same.
        _, _, hand = self._arms(np.zeros((1, 5)), np.array([contact]))
        self._residual = rotations.to_rotation_vector(
            rotations.multiply(rotations.conjugate(hand[0, 0, 3:]), target[3:])
        )

    def around(self, obstacles: Obstacles) -> tuple[Array, Array]:
        """Wrist poses from the pelvis's place, and the arm's angles, on the gentlest arc that keeps clear."""
        way, gentle = self._way, GENTLE_ARCS[int(self._carried_at is not None)]
        rows = np.linspace(0, len(way.nearness) - 1, LOOKS).round().astype(int)
        hand, radii = self._hand_points(rows)
        self._hips, self._knees = thighs(
            self._body, self._side, way.postures[rows], seated=way.seated
        ).swapaxes(0, 1)[:, :, None]
        obstacles = obstacles.near(placed(way.places[rows], way.targets[rows])[:, :3], 1.0)
        ends = self._gaps(gentle[None], rows, hand, radii, obstacles)[
            0, [way.nearness[rows].argmin(), way.nearness[rows].argmax()]
        ]
        # Near either end the arm may be as close to things as it is at that end.
        near = way.nearness[rows, None]
        wanted = np.minimum(np.minimum(ends[0] + 0.12 * near, ends[1] + 0.06 * (1.0 - near)), GAP)
        best = np.inf, gentle
        departures = np.linalg.norm((ARCS - gentle) * ARC_COST, axis=1)
        for batch in np.split(np.argsort(departures, kind="stable"), BATCHES):
            if best[0] < departures[batch[0]] + NEARLY_AS_GOOD:
                break
            gaps = self._gaps(ARCS[batch], rows, hand, radii, obstacles)
            short = np.maximum(wanted - gaps, 0.0) + 5.0 * np.maximum(np.minimum(wanted, 0.005) - gaps, 0.0)
            costs = 6.0 * short.max(axis=(1, 2)) + departures[batch]
            best = min(best, (costs.min(), ARCS[batch[costs.argmin()]]), key=lambda each: each[0])
        everything = np.arange(len(way.nearness))
        angles, _, wrists = (each[0] for each in self._arms(best[1][None], everything))
        wrists[:, 3:] = rotations.multiply(
            wrists[:, 3:], rotations.from_rotation_vector(self._residual * way.nearness[:, None])
        )
        return wrists, angles

    def _arms(self, arcs: Array, rows: Array) -> tuple[Array, Array, Array]:
        """(arc, row, ...): the nine angles, the elbow in the chest's frame, and the wrist's pose."""
        near = self._way.nearness[rows]
        bow = (4.0 * near * (1.0 - near))[:, None]
        positions = self._straight[rows] + (arcs[:, None, :4] @ self._axes) * bow
        in_chest = self._inward[rows, :3] + rotations.rotate(self._inward[rows, 3:], positions)
        upper, bend, elbow = arm_to(
            self._body, self._side, in_chest, self._swivels[rows] + arcs[:, 4:] * bow[:, 0]
        )
        angles = np.broadcast_to(self._angles[rows], (*bend.shape, 9)).copy()
        angles[..., :3], angles[..., 4] = rotations.to_swing_twist(upper), -bend
        if self._carried_at is None:  # an empty hand turns with its joints; a full one keeps its load level
            joints = rotations.from_swing_twist(angles[..., 3:].reshape(*bend.shape, 2, 3))
            turn = rotations.multiply(
                rotations.multiply(self._chests[rows, 3:], upper),
                rotations.multiply(joints[..., 0, :], joints[..., 1, :]),
            )
        else:
            x, y, _ = rotations.split(rotations.rotate(self._way.targets[rows, 3:], (0.0, 0.0, -1.0)))
            swing = rotations.about_z(
                (-OUTWARD[self._side] * rest.CARRYING_TURN - np.arctan2(y, x)) * (1.0 - near)
            )
            turn = np.broadcast_to(rotations.multiply(swing, self._way.targets[rows, 3:]), (*bend.shape, 4))
        return angles, elbow, np.concatenate([positions, turn], axis=-1)

    def _hand_points(self, rows: Array) -> tuple[Array, Array]:
        """(row, point, 3) in the wrist's frame, and their radii."""
        body, side, slot = self._body, self._side, SLOT[f"{self._side}_fingers"]
        postures = np.zeros((len(rows), POSTURE_SIZE))
        postures[:, slot] = self._way.postures[rows, slot]
        joints = kinematics.forward(body, postures)
        points = [
            joints.point(f"{side}_{name}") for name in ("wrist", "index1", "pinky1", "index2", "pinky2")
        ]
        points += [
            joints.point(*body.landmarks[f"{side}_{finger}_tip"]) for finger in FINGERS if finger != "ring"
        ]
        hand = np.stack(points, axis=1) - joints.point(f"{side}_wrist")[:, None]
        radii = [0.7 * body.radii["left_forearm"], *[body.radii["left_index1"]] * (len(points) - 1)]
        if self._carried_at is not None:
            target = self._way.targets[self._way.nearness.argmax(), 3:]
            x, y, _ = rotations.rotate(target, (0.0, 0.0, -1.0))
            level = rotations.multiply(rotations.conjugate(target), rotations.about_z(np.arctan2(y, x)))
            load = self._carried_at + rotations.rotate(level, CARRIED * body.height)
            hand, radii = (
                np.concatenate([hand, np.broadcast_to(load, (len(rows), *load.shape))], axis=1),
                radii + [0.015] * len(load),
            )
        return hand, np.array(radii)

    def _gaps(self, arcs: Array, rows: Array, hand: Array, radii: Array, obstacles: Obstacles) -> Array:
        """(arc, row, point): between the arm and things, or the person's own trunk and thigh."""
        body, side, chests = self._body, self._side, self._chests[rows]
        _, elbow, wrists = self._arms(arcs, rows)
        shoulder, elbow = (
            chests[:, :3] + rotations.rotate(chests[:, 3:], each)
            for each in (shoulder_in_chest(body, side), elbow)
        )
        arm = [
            (shoulder + elbow) / 2,
            elbow,
            (2 * elbow + wrists[..., :3]) / 3,
            (elbow + 2 * wrists[..., :3]) / 3,
        ]
        points = np.concatenate(
            [np.stack(arm, axis=2), wrists[..., None, :3] + rotations.rotate(wrists[..., None, 3:], hand)],
            axis=2,
        )
        radii = np.r_[[body.radii["left_upper_arm"]] * 2, [body.radii["left_forearm"]] * 2, radii]
        places = self._way.places[rows, None]
        world = places[..., :3] + rotations.rotate(rotations.about_z(places[..., 3]), points)
        gaps = obstacles.distance(world.swapaxes(0, 1), GAP + 0.05).swapaxes(0, 1)
        # A walker's thigh may be anywhere in its swing.
        swing = 0.08 * min(float(np.ptp(self._way.places[:, :2], axis=0).max()), 0.7)
        thigh = from_segment(points, self._hips, self._knees) - body.radii["left_thigh"] - swing
        pelvis = self._way.postures[rows, None, :3]
        flank = 0.55 * (self._hips - pelvis)
        trunk = from_segment(points, pelvis + flank, chests[:, None, :3] + flank) - body.radii["waist"]
        trunk[..., 0] = np.inf  # the upper arm lies against the chest
        return np.minimum(gaps, np.minimum(thigh, trunk) + 0.4 * GAP) - radii
