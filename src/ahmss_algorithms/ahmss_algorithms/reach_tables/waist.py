"""The paper's second table says how the legs bend to move the waist while the feet stay where they are."""

from functools import lru_cache

import numpy as np

from ahmss_algorithms.postures import rest
from ahmss_algorithms.reach_tables import cache
from ahmss_algorithms.reach_tables.arm import STATURE
from ahmss_algorithms.reach_tables.grid import INCH, Lattice
from ahmss_core.body.model import Body
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import LEG, POSTURE_SIZE, SLOT, mirrored
from ahmss_core.spatial import Place

LEG_COLUMNS = np.r_[tuple(SLOT[f"left_{joint}"] for joint in LEG)]
STEPS = (8, 19, 25, 28)  # through the heel's rise, the ankle's roll and flexion, and the knee
HIGHEST_HEEL = np.radians(49)
LATTICE = Lattice((0.0, 0.0, -0.15), 0.55, 2 * INCH)
ACROSS = np.array([1.0, -1.0, 1.0])


class WaistTable:
    """A waist table maps shifts of the pelvis to the legs' angles.

    A shift is that of an upright pelvis from where it stands at ease: ahead, left and up, in metres.
    """

    def __init__(self, body: Body) -> None:
        self._scale = scale = STATURE / body.height
        ball = rest.flat_feet(body, rest.footprints_at(body, Place(0.0, 0.0, 0.0)))[0].ball
        start = np.subtract(ball, (0.0, 0.0, rest.standing(body)[2]))
        sizes = (np.array([start, *(body.offsets[f"left_{joint}"] for joint in LEG)]) * scale).round(9) + 0.0
        limits = np.array([body.lower, body.upper])[:, LEG_COLUMNS]
        key = cache.digest(sizes, limits, STEPS, HIGHEST_HEEL, LATTICE, rest.TOE_OUT)
        stored = cache.cached(key, lambda: _swept(sizes, limits))
        self._angles, self._excess = stored["angles"], stored["excess"]

    def excess(self, shifts: Array) -> Array:
        """Return how far (n, 3) each shift goes past what the legs allow, or zero if they can follow it."""
        own = shifts * self._scale
        inside = np.clip(own, LATTICE.points[0] + LATTICE.spacing, LATTICE.points[-1] - LATTICE.spacing)
        return (_blend(self._excess, inside) + own - inside) / self._scale

    def legs(self, shifts: Array) -> Array:
        """Return a posture for each shift, which is zero but for the legs."""
        left, right = np.zeros((2, len(shifts), POSTURE_SIZE))
        left[:, LEG_COLUMNS] = _blend(self._angles, shifts * self._scale)
        right[:, LEG_COLUMNS] = _blend(self._angles, shifts * self._scale * ACROSS)
        return left + mirrored(right)


waist_table = lru_cache(maxsize=16)(WaistTable)


def _blend(values: Array, shifts: Array) -> Array:
    points, weights = LATTICE.around(shifts)
    return (weights[:, None] @ values[points])[:, 0]


def _swept(sizes: Array, limits: Array) -> cache.Arrays:
    """Build the table by sweeping the left leg's joints, upward from the ball of its foot.

    The hip takes whatever angles keep the pelvis upright.
    """
    from scipy.ndimage import binary_dilation

    ball, hip, knee, ankle, foot = sizes
    spans = np.array([(0.0, HIGHEST_HEEL), limits[:, 6], limits[:, 7], limits[:, 4]])
    marks = [np.linspace(low, high, count) for (low, high), count in zip(spans, STEPS, strict=True)]
    heel, roll, flex, bend = (each.ravel() for each in np.meshgrid(*marks))
    ankles = rotations.join(roll, flex, 0.0)
    sole = rotations.multiply(rotations.about_z(rest.TOE_OUT), rotations.about_y(heel))
    shank = rotations.multiply(sole, rotations.conjugate(rotations.from_swing_twist(ankles)))
    thigh = rotations.multiply(shank, rotations.about_y(-bend))
    shifts = ball - hip - rotations.rotate(sole, foot) - rotations.rotate(shank, ankle)
    shifts -= rotations.rotate(thigh, knee)
    angles = np.hstack(
        [rotations.to_swing_twist(thigh), rotations.join(0, bend, 0), ankles, rotations.join(0, -heel, 0)]
    )
    legal = ((angles >= limits[0] - 1e-9) & (angles <= limits[1] + 1e-9)).all(axis=1)
    angles, shifts, heel = angles[legal], shifts[legal], heel[legal]

    # Each cell keeps its lowest heel, and of those the posture nearest to its middle.
    cells, shape = LATTICE.nearest(*shifts.T), (LATTICE.side,) * 3
    order = np.lexsort((np.linalg.norm(shifts - LATTICE.points[cells], axis=1), heel))
    found, first = np.unique(cells[order], return_index=True)
    rows = np.full(len(LATTICE.points), -1)
    rows[found] = order[first]

    one_leg = (rows >= 0).reshape(shape)
    # Grown by a cell, so that blending never pushes back a shift that the legs can make.
    both_legs = binary_dilation(one_leg & one_leg[:, ::-1], np.ones((3, 3, 3)))
    excess = LATTICE.points - LATTICE.points[LATTICE.nearest_among(both_legs)]
    return {"angles": angles[rows[LATTICE.nearest_among(one_leg)]], "excess": excess}
