"""This module measures distances between whole objects, from MuJoCo's between their convex pieces."""

import heapq
from collections.abc import Collection
from dataclasses import replace
from itertools import product

import mujoco
import numpy as np
from numpy.typing import NDArray

from ahmss.quality.chunk import RunChunk
from ahmss.quality.collisions import CollisionModel
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.scene.model import FLOOR
from ahmss_core.scene.world import World

TOUCHING = 0.001  # metres; pieces that overlap by no more than this only touch
FALL_STEP = 0.002  # metres; a longer step could pass through a thin shelf
FAR = 1e6  # metres
DOWN = np.array([0.0, 0.0, -1.0])
# Toward the faces, edges and corners of a cube.
WAYS_OUT = rotations.unit(np.array([way for way in product((-1.0, 0.0, 1.0), repeat=3) if any(way)]))


class ObjectDistances:
    """This measures distances, in metres, between the objects of one world. People are left out."""

    def __init__(self, world: World) -> None:
        self._world = world
        chunk = RunChunk.of_world(replace(world, scene=replace(world.scene, humans={}), people={}))
        collider = CollisionModel(chunk)
        next(collider.posed(chunk))
        self._model, self._data = collider.model, collider.data
        self._owners = np.array([solid.owner for solid in collider.solids])
        self._floor = collider.solids.index(next(solid for solid in collider.solids if solid.kind == "floor"))
        self._pieces = np.flatnonzero([solid.kind == "thing" for solid in collider.solids])
        self.things: list[str] = list(dict.fromkeys(self._owners[self._pieces].tolist()))
        """These are the ids of the objects that have a solid shape."""

    def above_floor(self, thing: str) -> float:
        """Return the height of its lowest point, which is negative under the floor."""
        return min(self._distance(piece, self._floor, FAR) for piece in self._pieces_of([thing]))

    def overlapped_by(self, thing: str) -> list[str]:
        """Return the ids of the other objects that this one overlaps."""
        return list(
            self._depths(self._pieces_of([thing]), self._pieces_of([thing], others=True), np.zeros(3))
        )

    def top(self, thing: str) -> float:
        """Return the height of its highest point."""
        pieces = self._pieces_of([thing])  # each is symmetric about its centre
        return max(
            2 * self._data.geom_xpos[each, 2] - self._distance(each, self._floor, FAR) for each in pieces
        )

    def clearance(self, thing: str) -> float:
        """Return the distance to the floor or the nearest object that does not ride on it."""
        nearest = self.above_floor(thing)
        others = self._pieces_of(self._world.with_riders(thing), others=True)
        for piece, other in product(self._pieces_of([thing]), others):
            if nearest > 0.0:
                nearest = self._distance(piece, other, nearest)
        return nearest

    def parting_distance(self, thing: str, other: str) -> float:
        """Return the shortest move, along one of 26 directions, that takes one object out of another.

        The depth of single pieces would not do: two cups on one spot overlap only by their walls' thickness.
        """
        own, others = self._pieces_of([thing]), self._pieces_of([other])
        ways = rotations.rotate(self._world.pose(other).rotation, WAYS_OUT)
        # Best-first search. The step is the deepest piece's depth, as no shorter move can part them.
        queue = [(0.0, index) for index in range(len(ways))]
        while True:
            moved, index = heapq.heappop(queue)
            depth = self._depths(own, others, moved * ways[index]).get(other, 0.0)
            if depth <= TOUCHING:
                return moved + depth
            heapq.heappush(queue, (moved + depth, index))

    def fall(self, thing: str) -> tuple[float, str]:
        """Return how far it would drop, and what it would land on."""
        own = self._pieces_of([thing])
        others = self._pieces_of(self._world.with_riders(thing), others=True)
        height = max(self.above_floor(thing), 0.0)
        for drop in np.arange(FALL_STEP, height, FALL_STEP):
            for other, depth in self._depths(own, others, drop * DOWN).items():
                if depth > TOUCHING:
                    return max(float(drop) - depth, 0.0), other
        return height, FLOOR

    def _pieces_of(self, things: Collection[str], *, others: bool = False) -> NDArray[np.intp]:
        """Return the pieces of some objects, or those of all the `others`."""
        return self._pieces[np.isin(self._owners[self._pieces], list(things), invert=others)]

    def _distance(self, piece: int, other: int, at_most: float) -> float:
        return float(mujoco.mj_geomDistance(self._model, self._data, piece, other, at_most, None))

    def _depths(self, own: NDArray[np.intp], others: NDArray[np.intp], shift: Array) -> dict[str, float]:
        """Return the deepest overlap with each object among `others`, once the `own` pieces are shifted."""
        centres, radii = self._data.geom_xpos, self._model.geom_rbound
        unshifted = centres[own]
        centres[own] += shift
        apart = np.linalg.norm(centres[own, None] - centres[others], axis=-1)
        depths: dict[str, float] = {}
        for row, column in np.argwhere(apart < radii[own, None] + radii[others]):
            owner, depth = str(self._owners[others[column]]), -self._distance(own[row], others[column], 0.0)
            if depth > depths.get(owner, 0.0):
                depths[owner] = depth
        centres[own] = unshifted
        return depths
