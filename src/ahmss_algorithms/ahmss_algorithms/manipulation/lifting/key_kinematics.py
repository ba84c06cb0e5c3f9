"""This module works out where the bones are in many key postures at once, for the solvers.

It is several times as fast as the general kinematics and the contact solve, which it follows to within some
millimetres: the trunk bends in one plane, one arm mirrors the other, and the legs have a closed form.
A vector in a plane is a complex number. In side view that is z + ix, so that its angle is a turn about y.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ahmss_algorithms.manipulation.lifting.key_legs import Legs, solve_legs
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
from ahmss_core.body.model import Body, Point
from ahmss_core.body.solve import gaze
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
        return solve_legs(self.body, self.footprints, self._trunk[0], self._ups[0], self.keys[:, PLACE])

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
