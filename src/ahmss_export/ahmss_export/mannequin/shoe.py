"""This module models the left shoe. Its flat sole runs from the heel landmark through the ball to the toe."""

import numpy as np

from ahmss_core.body.model import Body
from ahmss_core.math import rotations
from ahmss_export.mannequin.outfit import MATERIALS
from ahmss_export.mannequin.patch import QuadPatch, sheet

BALL = 0.75
# From heel to toe: the share of the length, then the half width and the height in millimetres at 1.72 m.
SECTIONS = np.array(
    [
        (0.0, 0, 40),
        (0.012, 13, 60),
        (0.05, 24, 76),
        (0.12, 33, 82),
        (0.22, 37, 78),
        (0.33, 38, 84),
        (0.42, 39, 82),
        (0.53, 42, 68),
        (0.65, 45, 55),
        (BALL, 45, 47),
        (0.84, 41, 42),
        (0.92, 33, 38),
        (0.97, 22, 32),
        (0.993, 11, 26),
        (1.0, 0, 20),
    ]
)
SOLE = 16.0  # millimetres
# Across the sole, up its edge and over the upper: shares of the half width, of SOLE, and of what is above.
HALF_OUTLINE = np.array(
    [
        (0.0, 0.0, 0.0),
        (0.9, 0.0, 0.0),
        (1.0, 0.15, 0.0),
        (1.0, 0.9, 0.0),
        (0.96, 1.0, 0.0),
        (0.95, 1.0, 0.35),
        (0.82, 1.0, 0.72),
        (0.48, 1.0, 0.95),
        (0.0, 1.0, 1.0),
    ]
)


def shoe(body: Body) -> QuadPatch:
    heel, ball = body.landmarks["left_heel"].offset[0], body.offsets["left_foot"][0]
    toe, unit = ball + body.landmarks["left_toe"].offset[0], body.radii["left_foot"] / 34.4
    along, width, height = SECTIONS.T[:, :, None]
    across, of_sole, of_upper = np.concatenate([HALF_OUTLINE, HALF_OUTLINE[-2:0:-1] * (-1, 1, 1)]).T
    x = np.interp(along, [0.0, BALL, 1.0], [heel, ball, toe])
    y = body.offsets["left_hip"][1] + across * width * unit
    z = (of_sole * SOLE + of_upper * (height - SOLE)) * unit
    # The sole bends just behind the ball, so that the ball stays on its landmark; the upper creases gently.
    on_toes = np.clip(1.0 + (along - BALL - 0.12 * of_upper) / (0.1 + 0.2 * of_upper), 0.0, 1.0)
    patch = sheet(rotations.join(x, y, z), {"left_ankle": 1.0 - on_toes, "left_foot": on_toes}, "shoe")
    in_sole = patch.points[patch.quads, 2].max(axis=1) < (SOLE + 0.1) * unit
    return patch._replace(materials=np.where(in_sole, MATERIALS.index("sole"), patch.materials))
