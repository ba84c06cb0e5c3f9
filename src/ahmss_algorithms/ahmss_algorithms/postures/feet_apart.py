"""This module sets the feet apart, or one ahead of the other, for work that needs a wider base."""

import numpy as np
from numpy.typing import ArrayLike

from ahmss_algorithms.postures import rest
from ahmss_core.body.model import Body
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import turned
from ahmss_core.spatial import Place

TOE_OUT_GAIN = 3.0  # radians for each stature of spread, so that the knees part with the feet
TRAILING_SHARE = 0.8  # of how far a foot is behind, since its heel rises to make up the rest
LEFT_AND_RIGHT = np.array([1.0, -1.0])


def footprints_apart(body: Body, place: Place, spread: ArrayLike, stagger: ArrayLike) -> Array:
    """Return footprints (..., 2, 3) about a place, which stays the one that the pelvis is over.

    Each foot is `spread` metres further out than at ease. The left is `stagger` ahead and the right behind.
    """
    spread, stagger = (np.asarray(each)[..., None] * LEFT_AND_RIGHT for each in (spread, stagger))
    moves = turned(rotations.join(stagger, spread), place.heading)
    turns = TOE_OUT_GAIN / body.height * spread
    return rest.footprints_at(body, place) + rotations.join(moves[..., 0], moves[..., 1], turns)


def drop_over(body: Body, ankles: Array) -> Array:
    """Return how much lower than at ease the pelvis is, with ankles (..., 2, 2) at an x and y from it."""

    def drop(spots: Array) -> Array:
        ahead = np.maximum(spots[..., 0], TRAILING_SHARE * -spots[..., 0])
        squares = ahead**2 + (np.abs(spots[..., 1]) - body.offsets["left_hip"][1]) ** 2
        return body.leg - np.sqrt(np.maximum(body.leg**2 - squares.max(axis=-1), 0.0))

    at_ease = np.array([(rest.PELVIS_AHEAD, rest.STANCE_HALF_WIDTH)]) * body.height
    return np.maximum(drop(ankles) - drop(at_ease), 0.0)
