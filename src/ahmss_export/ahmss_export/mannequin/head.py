"""This module models the head, with its face, ears and hair."""

import numpy as np

from ahmss_core.body import kinematics
from ahmss_core.body.model import Body
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.spatial import Vec
from ahmss_export.mannequin.patch import QuadPatch, joined, sheet
from ahmss_export.mannequin.rig import bind_posture
from ahmss_export.mannequin.skull import CHIN, CROWN, DOME, Skull
from ahmss_export.mesh import normalized

# Degrees round from the front, and the height at which hair starts there.
SHORT_HAIR = [(0, 126), (28, 127), (44, 121), (56, 100), (70, 80), (77, 52), (84, 54), (88, 76), (102, 74),
              (116, 36), (140, 8), (180, 0)]  # fmt: skip
TIED_HAIR = [(0, 130), (14, 124), (36, 108), (56, 88), (74, 66), (86, 68), (102, 68), (114, 30), (140, 6),
             (180, 0)]  # fmt: skip


def head(body: Body) -> QuadPatch:
    skull = Skull(body)
    left = joined([*_eye(skull), *_ear(skull)])
    whole = joined([_skin(skull), *_lips(skull), *_hair(skull), left, left.mirrored()])
    joint = kinematics.forward(body, bind_posture(body)).point("head")
    return whole._replace(points=whole.points * skull.metres + joint)


def _piece(rings: Array, material: str) -> QuadPatch:
    return sheet(rings, {"head": 1.0}, material)


def _skin(skull: Skull) -> QuadPatch:
    even = np.linspace(-1.0, 1.0, 40, endpoint=False)
    around = np.pi * (0.3 * even + 0.7 * even * np.abs(even))  # closer together on the face
    nose = skull.nose[2] + np.array([-15, -10, -4, 1, 8, 16])
    heights = [CHIN, -45, -43, -39, -33, -25, -16, -8, 0, 9, *nose, 58, 66, 75, DOME, 98, 112, 126, 140, 158]
    rings = skull.around(around, np.sort([*heights, CROWN - 4])[:, None])
    rings[[0, -1]] = rings[[0, -1]].mean(axis=1, keepdims=True)
    return _piece(rings, "skin")


def _mark(skull: Skull, y: Array, z: Array, height: float, material: str) -> QuadPatch:
    """Return a low cushion on the face, from an outline that runs anticlockwise as seen from the front."""
    opposite = -np.arange(len(y)) % len(y)
    # It closes on its own middle line, so that a curved outline stays whole.
    spine = (z + z[opposite]) / 2
    inward = np.array([0.0, 0.08, 0.5, 1.0])[:, None]
    rings = skull.on_face(y, z + (spine - z) * inward)
    rings[..., 0] += np.array([-0.6, 0.75, 0.95, 1.0])[:, None] * height
    return _piece(rings, material)


def _oval(count: int = 16) -> tuple[Array, Array]:
    around = np.linspace(0.0, 2 * np.pi, count, endpoint=False)
    return np.cos(around), np.sin(around)


def _eye(skull: Skull) -> list[QuadPatch]:
    (_, y, z), (across, up) = skull.eye, _oval()
    almond = up * (0.72 + 0.28 * np.abs(up))
    lash, brow = (1.5, 2.0) if skull.female else (1.0, 2.9)
    lid = z + 6.6 * (1 - across**2) + 0.6 * across
    arch = z + 20.0 - 3.4 * across**2 - 0.9 * across
    return [
        _mark(skull, y + 12.6 * across, z + np.where(up > 0, 6.6, 5.0) * almond + 0.6 * across, 0.9, "eye"),
        _mark(skull, y - 0.6 + 6.8 * across, z + 0.7 + 6.0 * up, 1.5, "iris"),
        _mark(skull, y + 13.6 * across, lid + lash * up, 1.9, "iris"),
        _mark(skull, y + 1.5 + 18.0 * across, arch + brow * up * (1 - 0.3 * across), 1.8, "hair"),
    ]


def _lips(skull: Skull) -> list[QuadPatch]:
    across, up = _oval(24)
    line = skull.mouth[2] + 4.0 * across**2
    full, y = (1.25, 21.5 * across) if skull.female else (0.9, 23.0 * across)
    bow = 1.0 - 0.3 * np.exp(-((across / 0.18) ** 2))
    swell = up * np.abs(up) ** 0.6 * full
    return [
        _mark(skull, y, line + np.maximum(4.6 * swell * bow, 0.0), 1.8, "lips"),
        _mark(skull, y, line + np.minimum(5.6 * swell, 0.0), 2.0, "lips"),
    ]


def _ear(skull: Skull) -> list[QuadPatch]:
    up, ahead = _oval(14)
    # From the skull out to the rim, and down into the hollow.
    size, out = np.array([(0.7, -12.0), (1.0, -1.5), (0.95, 2.0), (0.72, 2.0), (0.5, -1.0), (0.0, -2.5)]).T
    x, z = size[:, None] * ahead * (13.0 + 2.5 * up), size[:, None] * up * (23.0 if skull.female else 26.0)
    return [_piece(skull.ear + rotations.join(x - 0.18 * z, out[:, None] - 0.36 * x + 0.1 * z, z), "skin")]


def _hair(skull: Skull) -> list[QuadPatch]:
    degrees = np.arange(-180.0, 180.0, 6.0)
    edge = np.interp(np.abs(degrees), *np.transpose(TIED_HAIR if skull.female else SHORT_HAIR))
    edge = (2 * edge + np.roll(edge, 1) + np.roll(edge, -1)) / 4
    rise = np.array([0.0, 0.01, 0.07, 0.18, 0.32, 0.47, 0.62, 0.75, 0.86, 0.94, 0.985, 1.0])[:, None]
    scalp = skull.around(np.radians(degrees), edge + (CROWN - edge) * rise)
    thickness = np.interp(scalp[..., 2], [0, 70, 125, CROWN], [3.0, 6.0, 10.0, 6.2])
    if not skull.female:
        thickness += 7.0 * _near(scalp, (72, 14, 140), 42)  # a quiff
    thickness *= np.interp(rise, [0.0, 0.01, 0.07, 0.18], [-0.3, 0.35, 0.75, 1.0])
    cap = _piece(scalp + normalized(scalp - (0.0, 0.0, 70.0)) * thickness[..., None], "hair")
    return [cap, _ball((-94, 0, 92), (32, 40, 38))] if skull.female else [cap]


def _near(points: Array, centre: Vec, reach: float) -> Array:
    return np.exp(-np.sum((points - centre) ** 2, axis=-1) / reach**2)


def _ball(centre: Vec, radii: Vec) -> QuadPatch:
    (x, y), latitudes = _oval(), np.linspace(-np.pi / 2, np.pi / 2, 9)[:, None]
    unit = rotations.join(x * np.cos(latitudes), y * np.cos(latitudes), np.sin(latitudes))
    return _piece(unit * radii + centre, "hair")
