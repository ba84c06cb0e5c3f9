"""The cage is the coarse left half of the figure, which is mirrored and then smoothed."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ahmss_core.body.model import Body
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_export.mannequin import rig
from ahmss_export.mannequin.outfit import MATERIALS
from ahmss_export.mannequin.patch import QuadPatch, bone_weights, joined, subdivided, welded

Loop = list[int]


class Cage:
    """A cage collects skinned points and quads. Loops on a limb start outside and go round by the front."""

    def __init__(self, body: Body) -> None:
        self._T_bind_bone = rig.bone_matrices(body, rig.bind_posture(body))
        self._points: list[Array] = []
        self._weights: list[Array] = []
        self._quads: list[Sequence[int]] = []
        self._materials: list[int] = []

    def add(self, frame: str, points: ArrayLike, shares: Mapping[str, ArrayLike]) -> Loop:
        """Add points given in a bone's frame. A bone's share is one number, or one for each point."""
        matrix = self._T_bind_bone[rig.BONES.index(frame)]
        placed = np.asarray(points) @ matrix[:3, :3].T + matrix[:3, 3]
        self._points.extend(placed)
        self._weights.extend(np.broadcast_to(bone_weights(shares), (len(placed), len(rig.BONES))))
        return list(range(len(self._points) - len(placed), len(self._points)))

    def strip(self, first: Loop, second: Loop, material: str) -> None:
        for (a, b), (d, c) in zip(pairwise(first), pairwise(second), strict=True):
            self._quads.append((a, b, c, d))
            self._materials.append(MATERIALS.index(material))

    def tube(self, first: Loop, second: Loop, material: str) -> Loop:
        """Join two closed loops, and return the second."""
        self.strip([*first, first[0]], [*second, second[0]], material)
        return second

    def cap(self, loop: Loop, material: str) -> None:
        half = len(loop) // 2
        self.strip(loop[:half], loop[: half - 1 : -1], material)

    def surface(self) -> QuadPatch:
        used, quads = np.unique(np.ravel(self._quads), return_inverse=True)
        points, weights = np.array(self._points)[used], np.array(self._weights)[used]
        half = QuadPatch(points, weights, quads.reshape(-1, 4), np.array(self._materials))
        return subdivided(welded(joined([half, half.mirrored()])))


def limb_ring(z: float, front: float, back: float, outer: float, inner: float) -> Array:
    """Return ten points round a limb, set wide so that smoothing brings them to these radii."""
    around = np.arange(10) * np.pi / 5
    x, y = 1.05 * np.sin(around), 1.05 * np.cos(around)
    return rotations.join(x * np.where(x > 0, front, back), y * np.where(y > 0, outer, inner), z)
