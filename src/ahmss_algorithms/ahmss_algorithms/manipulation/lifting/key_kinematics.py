"""This module works out where the bones are in many key postures at once, for the solvers.

It is several times as fast as the general kinematics and the contact solve, which it follows to within some
millimetres: the trunk bends in one plane, one arm mirrors the other, and the legs have a closed form.
A vector in a plane is a complex number. In side view that is z + ix, so that its angle is a turn about y.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ahmss_algorithms.manipulation.lifting.keys import (
    AHEAD,
    ARM,
    COLLAR,
    FLEXION,
    LOAD_X,
    LOAD_Z,
    PLACE,
    SPINE_SHARES,
    SWIVEL,
    TILT,
    footing,
)
from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.arm_fit import FARTHEST, FREE, arm_to, shoulder_in_chest
from ahmss_algorithms.postures.feet_apart import LEFT_AND_RIGHT
from ahmss_core.body.model import Body, Point
from ahmss_core.body.solve import gaze, legs
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import capped
from ahmss_core.skeleton import LEG, SIDES, SLOT, SPINE

UP_THE_TRUNK = ("pelvis", *SPINE, "neck", "head")
CHEST = UP_THE_TRUNK.index("spine3")
DOWN_THE_ARM = ("shoulder", "elbow", "wrist")
BONES = (*UP_THE_TRUNK, *(f"{side}_{name}" for name in (*LEG, *DOWN_THE_ARM) for side in SIDES))
EYES_UP = 0.37  # from the pelvis, as a share of stature
STRAIGHTEST = 0.98  # of an arm's length; it covers the tolerance on a reach
OUTWARD = LEFT_AND_RIGHT[:, None]


class Legs(NamedTuple):
    """Holds both legs in some key postures. The last axes are (side, key), and angles are radians."""

    bones: Array
    """These (joint, 3, 3, side, key) are each bone's origin, x axis and z axis."""
    angles: Array
    """These (6, side, key) are the hip's two swings, the ankle's roll and twist, the knee and the toes."""
    short: Array
    """Each leg is this many metres too short, though its heel is as high as it may go."""


class KeyBody:
    """Poses a body in some key postures. Given the left wrist's poses (n, 7), it solves the arms for them."""

    def __init__(self, body: Body, keys: Array, wrists: Array | None = None) -> None:
        self.body, self.keys, self._wrists = body, keys, wrists
        self.footprints, self._height = footing(body, keys)
        bends = np.array([rest.standing(body)[SLOT[joint]][1] for joint in UP_THE_TRUNK])[:, None]
        bends = bends + np.vstack([keys[:, TILT], SPINE_SHARES[:, None] * keys[:, FLEXION], self._nods()])
        self._pitches = bends.cumsum(axis=0)
        self._ups = np.exp(1j * self._pitches)
        links = np.array([body.offsets[joint][2] for joint in UP_THE_TRUNK[1:]])[:, None] * self._ups[:-1]
        self._trunk = np.vstack([self._height + 1j * (keys[:, PLACE] + keys[:, AHEAD]), links]).cumsum(axis=0)

        chest = self._trunk[CHEST]
        self.chest = rotations.join(chest.imag, 0.0, chest.real)
        turn = rotations.about_y(self._pitches[CHEST])
        self._collar = rotations.multiply(turn, rotations.about_z(-keys[:, COLLAR]))
        self._collar_axes = rotations.to_matrix(self._collar)
        self.shoulder = self.chest + rotations.to_matrix(turn) @ body.offsets["left_collar"]
        self.shoulder += self._collar_axes @ body.offsets["left_shoulder"]
        self.arm, self.out_of_reach = keys[:, ARM], np.zeros(len(keys))
        if wrists is not None:
            self.arm, self.out_of_reach = self._arm_to(wrists)

    def points(self, weights: Array) -> Array:
        """Return the points (n, point, 3) that some `point_weights` stand for."""
        trunk = np.zeros((len(UP_THE_TRUNK), 3, 3, len(self.keys)))
        for number, vector in enumerate((self._trunk, 1j * self._ups, self._ups)):
            trunk[:, number, 0], trunk[:, number, 2] = vector.imag, vector.real
        arms = self._left_arm[:, :, :, None].repeat(2, axis=3)
        arms[:, :, 1, 1] *= -1.0
        limbs = np.concatenate([self.legs.bones, arms]).transpose(0, 3, 1, 2, 4)
        vectors = np.vstack([each.reshape(-1, 3, len(self.keys)) for each in (trunk, limbs)])
        points = weights[:, :-1] @ vectors.swapaxes(0, 1)
        points[1] += weights[:, -1:]
        return np.asarray(points.T)  # each coordinate stays together in memory, where numpy is fastest

    @cached_property
    def legs(self) -> Legs:
        """These follow `legs.plant`: the knees part in a squat, and the heels rise where they must."""
        body, (x, y, yaws), (ahead, _, up) = self.body, self.footprints.T, self.body.offsets["left_foot"]
        hips = self.keys[:, AHEAD] + 1j * OUTWARD * body.offsets["left_hip"][1]
        facing, below = np.exp(1j * yaws), self._height - body.ball_height
        squat = (legs.SQUAT_GAIN * (legs.SQUAT_HEIGHT - below / body.leg)).clip(0.0, 1.0)
        splay = legs.MOST_SPLAY * np.tanh(legs.SPLAY_GAIN * yaws - legs.SQUAT_SPLAY * OUTWARD * squat**2)
        planes, balls = np.exp(1j * (yaws - splay)), x + 1j * y + ahead * facing
        heels, short = _heel_rises(body, (hips - balls) / planes, below)

        foot = complex(-up, -ahead) * (pitched := np.exp(1j * heels))  # from the ball to the ankle
        line = (hips - balls - foot.imag * facing) / planes
        across = below - foot.real - 1j * line.imag  # the knee's plane rolls about x to this angle
        upright = np.abs(across)
        rolled, line = across / upright, upright + 1j * line.real
        length = np.abs(line)
        shank = line / length * np.exp(1j * _angle_opposite(body.thigh, body.shank, length))
        thigh = line - body.shank * shank
        thigh /= np.abs(thigh)

        # A bone's x and z axes lie in a plane, which has a heading and is rolled about that.
        bones, flat = np.zeros((len(LEG), 3, 3, *yaws.shape)), np.ones_like(pitched)
        slopes = np.array([thigh, shank, pitched, flat])[:, None] * np.array([1j, 1.0])[:, None, None]
        rolls = np.array([rolled, rolled, flat, flat])[:, None]
        level = (slopes.imag - 1j * slopes.real * rolls.imag) * np.array([planes, planes, facing, facing])[
            :, None
        ]
        bones[:, 1:, 0], bones[:, 1:, 1], bones[:, 1:, 2] = level.real, level.imag, slopes.real * rolls.real
        bones[0, 0, 0], bones[0, 0, 1], bones[0, 0, 2] = self._trunk[0].imag, hips.imag, self._height
        bones[1, 0] = bones[0, 0] - body.thigh * bones[0, 2]
        bones[2, 0] = bones[1, 0] - body.shank * bones[1, 2]
        bones[3, 0] = bones[2, 0] + ahead * bones[2, 1] + up * bones[2, 2]

        x, y, z = bones[0, 2]
        in_pelvis = (z + 1j * x) / self._ups[0]
        gain = np.arccos(in_pelvis.real.clip(-1.0, 1.0)) / np.maximum(np.hypot(in_pelvis.imag, y), 1e-9)
        ankle = (splay - 1j * np.angle(rolled)) / np.sqrt(shank * pitched)
        angles = [-y * gain, in_pelvis.imag * gain, ankle.imag, ankle.real, np.angle(shank / thigh), -heels]
        return Legs(bones, np.array(angles), short)

    @cached_property
    def _left_arm(self) -> Array:
        """These (joint, 3, 3, key) are each bone's origin, x axis and z axis."""
        angles = np.zeros((len(self.keys), 9))
        angles[:, FREE] = self.arm
        axes = rotations.to_matrix(rotations.from_swing_twist(angles.reshape(-1, 3, 3).swapaxes(0, 1)))
        bones, parent = np.empty((len(DOWN_THE_ARM), 3, 3, len(self.keys))), self._collar_axes
        for bone, own in zip(bones, axes, strict=True):
            parent = parent @ own
            bone[1:] = parent.T[::2]
        bones[0, 0] = self.shoulder.T
        bones[1, 0] = bones[0, 0] - self.body.upper_arm * bones[0, 2]
        bones[2, 0] = bones[1, 0] - self.body.forearm * bones[1, 2]
        if self._wrists is not None:  # or else falling short would seem to keep the forearm clear of the load
            bones[1:, 0] += self._wrists[:, :3].T - bones[2, 0]
        return bones

    def _arm_to(self, wrists: Array) -> tuple[Array, Array]:
        """Return the arm's free angles for some wrists, and how many metres each is out of reach."""
        body, longest = self.body, FARTHEST * self.body.arm
        lines = np.einsum("nij,ni->nj", self._collar_axes, wrists[:, :3] - self.shoulder)
        # An arm that falls short stays a little bent, where its angles still change gently.
        targets = shoulder_in_chest(body, "left") + capped(lines, STRAIGHTEST * body.arm)
        upper, bend, _ = arm_to(body, "left", targets, self.keys[:, SWIVEL])
        from_hand = rotations.multiply(rotations.conjugate(wrists[:, 3:]), self._collar)
        forearm = rotations.multiply(from_hand, rotations.multiply(upper, rotations.about_y(-bend)))
        x, y, twist = rotations.swing_twist_of(*np.array([upper, forearm]).T)
        angles = np.array([x[:, 0], y[:, 0], twist[:, 0], -bend, -twist[:, 1], -x[:, 1], -y[:, 1]])
        return angles.T, rotations.length(lines) - longest

    def _nods(self) -> Array:
        """Return how far the neck and the head (2, n) bow to the load, about as the gaze will have them."""
        keys, lean = self.keys, self.keys[:, TILT] + self.keys[:, FLEXION]
        eyes = EYES_UP * self.body.height * np.exp(1j * lean)
        ahead = keys[:, LOAD_X] - keys[:, PLACE] - keys[:, AHEAD] - eyes.imag
        below = np.arctan2(self._height + eyes.real - keys[:, LOAD_Z], ahead) - lean
        nod = gaze.MOST_NOD * np.tanh(gaze.NOD_SHARE * below / gaze.MOST_NOD) * np.tanh(4.0 * lean)
        return np.array([[gaze.NECK_SHARE], [1.0 - gaze.NECK_SHARE]]) * nod


def point_weights(points: Sequence[Point]) -> Array:
    """Return a row for each point: its weights on each bone's origin, x axis and z axis, and then its y.

    Only the trunk's points may lie off their bone's x-z plane.
    """
    weights = np.zeros((len(points), 3 * len(BONES) + 1))
    for row, (joint, (x, y, z)) in zip(weights, points, strict=True):
        first = 3 * BONES.index(joint)
        row[first : first + 3], row[-1] = (1.0, x, z), y
    return weights


def _heel_rises(body: Body, hips: Array, heights: Array) -> tuple[Array, Array]:
    """Return the feet's pitches and `Legs.short`, for hips at an x + iy and a height from the toes."""
    line = np.hypot(heights, hips.imag) + 1j * hips.real
    length, slope, (ankle, knee) = np.abs(line), np.angle(line), _from_the_ball(body)
    # The foot is one side of a triangle: with a straight leg, or with the shank at the ankle's limit.
    to_reach = slope - _angle_opposite(legs.STRAIGHT * body.leg, abs(ankle), length) - np.angle(ankle)
    to_bend = slope + _angle_opposite(body.thigh, abs(knee), length) - np.angle(knee)
    most = legs.HIGHEST_HEEL * ((legs.TIPTOE_AHEAD + hips.real / body.leg) / legs.TIPTOE_FADE).clip(0.0, 1.0)
    return np.maximum(np.minimum(to_reach, most), to_bend).clip(min=0.0), (to_reach - most) * abs(ankle)


@lru_cache(maxsize=256)
def _from_the_ball(body: Body) -> tuple[complex, complex]:
    """Return the ankle and the knee in side view, over a flat foot with the shank as far ahead as it goes."""
    ahead, _, up = body.offsets["left_foot"]
    ankle = complex(-up, -ahead)
    return ankle, ankle + body.shank * np.exp(-1j * body.ranges["left_ankle"][0][1])


def _angle_opposite(side: float, second: float, thirds: Array) -> Array:
    """Return a triangle's angle that is opposite one side, by the law of cosines."""
    cosines = (second**2 - side**2 + thirds**2) / (2.0 * second * thirds)
    return np.asarray(np.arccos(cosines.clip(-1.0, 1.0)))
