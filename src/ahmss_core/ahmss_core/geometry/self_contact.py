"""Measures how deep a body's capsules go into each other."""

from functools import lru_cache

import numpy as np

from ahmss_core.body.model import Body
from ahmss_core.geometry.obstacles import HIGH, LOW
from ahmss_core.geometry.penetration import MAX_DEPTH, Capsules, Indices
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import between_segments
from ahmss_core.skeleton import PARENT, POSTURE_SIZE


def self_penetration(body: Body, capsules: Capsules) -> Array:
    """Return the greatest depth, in metres, by which one part of the body is in another in each frame."""
    (first, second, built_in), bounds = _pairs(body), capsules.bounds
    low, high = (np.ascontiguousarray(bounds[..., ends].T) for ends in (LOW, HIGH))
    pairs, frames = np.nonzero(((high[:, first] > low[:, second]) & (high[:, second] > low[:, first])).all(0))
    deepest = np.zeros(len(bounds))
    np.maximum.at(deepest, frames, _depths(capsules, frames, first[pairs], second[pairs]) - built_in[pairs])
    return deepest


def _depths(capsules: Capsules, frames: Indices | int, first: Indices, second: Indices) -> Array:
    starts, ends, radii = capsules
    apart = between_segments(
        starts[frames, first], ends[frames, first], starts[frames, second], ends[frames, second]
    )
    return radii[first] + radii[second] - apart


@lru_cache(maxsize=256)
def _pairs(body: Body) -> tuple[Indices, Indices, Array]:
    """Return the pairs of capsules that could be too deep in each other, and how they overlap by design.

    Capsules overlap in the zero posture, to make one smooth body. Those that share a joint always may.
    """
    joints = [capsule.joint for capsule in body.capsules]
    first, second = np.array(
        [
            (one, other)
            for one, joint in enumerate(joints)
            for other in range(one)
            if joints[other] not in (joint, PARENT.get(joint)) and PARENT.get(joints[other]) != joint
        ]
    ).T
    capsules = Capsules.of(body, np.zeros((1, POSTURE_SIZE)))
    built_in = np.maximum(_depths(capsules, 0, first, second), 0.0)
    thick = capsules.radii[first] + capsules.radii[second] - built_in > MAX_DEPTH
    return first[thick], second[thick], built_in[thick]
