"""Measures how far a walk, with the upper body that the examples give it, penetrates things."""

from typing import NamedTuple

import numpy as np

from ahmss_algorithms.coordination.targets import as_offsets
from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.arm_fit import carrying_spheres
from ahmss_algorithms.postures.surroundings import Surroundings
from ahmss_core.body import kinematics
from ahmss_core.contracts.planning import Task
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import turned
from ahmss_core.skeleton import HEADING, SIDES, Side

ROOM = 0.01  # metres to keep from things
TRUNK = ("chest", "waist", "pelvis", "head")


class WalkSamples(NamedTuple):
    """Holds samples of a walk: the pelvis's place, the legs' spheres and the targets at each time."""

    times: Array
    pelvis: Array
    legs: Array
    """These are the spheres' centres (time, sphere, 3)."""
    leg_radii: Array
    targets: Array


def crowding(task: Task, walking: WalkSamples, working: Side | None, around: Surroundings) -> float:
    """Return the deepest penetration of the gap around things, in metres.

    A `working` arm is left out. So is an empty forearm, which the walk draws in.
    """
    body, idle = task.body, [side for side in SIDES if side != working]
    postures = rest.standing(body) + as_offsets(body, walking.targets)
    postures[:, [0, 1, HEADING]] = walking.pelvis
    joints = kinematics.forward(body, postures, fingers=False)
    spheres = [
        (joints.point(each.joint, end), each.radius)
        for each in body.capsules
        if each.name in (*TRUNK, *(f"{side}_upper_arm" for side in idle))
        for end in (each.start, each.end)[: None if each.name in TRUNK else 1]
    ]
    for side in (side for side in idle if side in task.person.holds):
        spheres += [
            (joints.point("spine3") + turned(each[:3], walking.pelvis[:, 2]), each[3])
            for each in carrying_spheres(body, side)
        ]
    centres, radii = zip(*spheres, strict=True)
    gaps = around.gaps(walking.times, np.hstack([np.stack(centres, axis=1), walking.legs]), 0.2)
    return float((np.r_[radii, walking.leg_radii] + ROOM - gaps).max(initial=0.0))
