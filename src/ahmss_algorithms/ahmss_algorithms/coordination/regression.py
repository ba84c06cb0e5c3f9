"""Predicts what the body does along a path, by k-nearest-neighbour regression over the examples."""

from typing import NamedTuple

import numpy as np

from ahmss_algorithms.coordination import features, targets
from ahmss_algorithms.coordination.examples import REACH
from ahmss_algorithms.navigation.path import arc_lengths
from ahmss_core.body.model import Body
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import interpolated, smoothed, smoothstep
from ahmss_core.math.rotations import length
from ahmss_core.skeleton import Side

# The torso's nearest point jumps from one side of a passage to the other, so it counts for less.
WEIGHTS = np.array([1.0, 0.3, 1.0, *[1.0] * 6])
SOFTENING = 0.05  # metres; a neighbour that is nearer still does not outweigh all others
FADE = 0.6  # metres over which the examples take over
SMOOTHING = 2  # samples either way


class Regression(NamedTuple):
    """Predicts targets from a table of examples (row, COLUMNS), near the obstacles of one object."""

    body: Body
    table: Array
    neighbours: int
    obstacles: Obstacles

    def nearest(self, seen: Array) -> Array:
        """Return targets for rows of features: the nearest rows' mean, by inverse square distance."""
        known, done = np.hsplit(self.table, [len(features.FEATURES)])
        gaps = length((seen * WEIGHTS)[:, None] - known * WEIGHTS)
        chosen = np.argsort(gaps, axis=1, kind="stable")[:, : self.neighbours]
        weights = (np.take_along_axis(gaps, chosen, axis=1) + SOFTENING) ** -2.0
        return np.einsum("rk,rkt->rt", weights / weights.sum(axis=1, keepdims=True), done[chosen])

    def along(self, path: Array, hand: Side | None) -> Array:
        """Return targets for each point of a path (n, 2). They fade to AT_EASE far from the object."""
        along, places = features.plain_walk(path)
        seen = features.features(self.body, places, self.obstacles)
        rows = (
            targets.mirrored_targets(self.nearest(features.mirrored_features(seen)))
            if hand == "left"
            else self.nearest(seen)
        )
        bearing = smoothstep((REACH - features.distances(seen)) / FADE)
        # Far off, before and after look alike. Travel is read outward from where the body is nearest.
        nearest, travel = int(features.distances(seen).argmin()), rows[:, targets.TRAVEL].copy()
        rows = targets.AT_EASE + (rows - targets.AT_EASE) * bearing[:, None]
        rows[nearest:, targets.TRAVEL] = np.maximum.accumulate(travel[nearest:])
        rows[: nearest + 1, targets.TRAVEL] = np.minimum.accumulate(travel[nearest::-1])[::-1]
        if hand:  # its target is the grip
            rows[:, targets.ARMS[hand]] = 0.0
        return interpolated(arc_lengths(path), along, smoothed(rows, SMOOTHING))
