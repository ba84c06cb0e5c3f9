"""A quad patch is a piece of the figure's surface while it is being made."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import mirror_name
from ahmss_export.mannequin.outfit import MATERIALS
from ahmss_export.mannequin.rig import BONES
from ahmss_export.mesh import Indices, grid_quads

_MIRROR_BONE = [BONES.index(mirror_name(name)) for name in BONES]


class QuadPatch(NamedTuple):
    """A patch has points in the bind posture with a weight for every bone, and quads with a material each."""

    points: Array
    weights: Array
    quads: Indices
    materials: Indices

    def mirrored(self) -> "QuadPatch":
        flipped = self.points * (1.0, -1.0, 1.0)
        return QuadPatch(flipped, self.weights[:, _MIRROR_BONE], self.quads[:, [0, 3, 2, 1]], self.materials)


def bone_weights(shares: Mapping[str, ArrayLike]) -> Array:
    """Return weights (..., bone) that add up to one."""
    weights = sum(np.multiply.outer(share, np.array(BONES) == bone) for bone, share in shares.items())
    return weights / np.sum(weights, axis=-1, keepdims=True)


def sheet(rings: Array, shares: Mapping[str, ArrayLike], material: str) -> QuadPatch:
    """Return the surface through rings (ring, point, 3), each anticlockwise as seen from the next."""
    quads = grid_quads(*rings.shape[:2])
    weights = np.broadcast_to(bone_weights(shares), (*rings.shape[:2], len(BONES))).reshape(-1, len(BONES))
    return QuadPatch(rings.reshape(-1, 3), weights, quads, np.full(len(quads), MATERIALS.index(material)))


def joined(patches: Iterable[QuadPatch]) -> QuadPatch:
    points, weights, quads, materials = zip(*patches, strict=True)
    starts = np.cumsum([0, *map(len, points[:-1])])
    renumbered = tuple(own + start for own, start in zip(quads, starts, strict=True))
    return QuadPatch(*map(np.concatenate, (points, weights, renumbered, materials)))


def welded(patch: QuadPatch) -> QuadPatch:
    """Merge points that coincide, and average their weights."""
    keys = np.rint(patch.points * 1e6).astype(np.int64)
    _, first, merged = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    merged = merged.ravel()
    weights = _means(merged, patch.weights)
    return QuadPatch(patch.points[first], weights, merged[patch.quads], patch.materials)


def subdivided(patch: QuadPatch) -> QuadPatch:
    """Return a closed surface after one step of Catmull-Clark subdivision."""
    values, quads = np.hstack([patch.points, patch.weights]), patch.quads
    starts, ends = quads.ravel(), np.roll(quads, -1, axis=1).ravel()
    _, edge = np.unique(
        np.minimum(starts, ends) * len(values) + np.maximum(starts, ends), return_inverse=True
    )
    centres = values[quads].mean(axis=1)
    beside = np.repeat(centres, 4, axis=0)
    on_edges = _means(edge, (values[starts] + beside) / 2)
    valence = np.bincount(starts)[:, None]
    moved = (_means(starts, beside + values[ends]) + (valence - 2) * values) / valence

    leaving = edge.reshape(-1, 4) + len(values)
    middle = np.repeat(np.arange(len(quads)), 4).reshape(-1, 4) + len(values) + len(on_edges)
    finer = np.stack([quads, leaving, middle, np.roll(leaving, 1, axis=1)], axis=-1).reshape(-1, 4)
    values = np.concatenate([moved, on_edges, centres])
    return QuadPatch(values[:, :3], values[:, 3:], finer, np.repeat(patch.materials, 4))


def _means(groups: Indices, values: Array) -> Array:
    sums = np.stack([np.bincount(groups, column) for column in values.T], axis=-1)
    return sums / np.bincount(groups)[:, None]
