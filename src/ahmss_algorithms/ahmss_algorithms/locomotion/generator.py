"""Defines the seam where a pose generator plugs into walking, between footsteps and repair."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from ahmss_algorithms.locomotion.style import GaitStyle
from ahmss_algorithms.postures import rest
from ahmss_core.body.model import Body
from ahmss_core.contracts.planning import Footsteps, RootTrajectory
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import HEADING


@dataclass(frozen=True, eq=False, kw_only=True)
class GaitRequest:
    """Holds what has been chosen before a walk is posed. Arrays have a row for each of the root's times."""

    body: Body
    style: GaitStyle
    root: RootTrajectory
    start: Array
    """The left and right ankle stand at these x, y and yaw (2, 3) before the first step."""
    footsteps: Footsteps
    trunk_poses: Array
    """Other actions will add this lean, side bend, twist and squat (time, 4), so a generator must not."""
    offsets: Array | float = 0.0
    """The walk itself asks for these changes to the postures, such as a lean into a cart."""

    def base_postures(self) -> Array:
        """Return new postures of standing at each place of the root, with the offsets added."""
        postures = np.tile(rest.standing(self.body), (len(self.root.times), 1))
        postures[:, [0, 1, 2, HEADING]] = self.root.places
        postures += self.offsets
        return postures


class GaitPoses(NamedTuple):
    """Holds a posed walk, with a row for each of the root's times."""

    postures: Array
    """The shape is (time, POSTURE_SIZE). The legs' angles are left to the contact solve."""
    foot_goals: Array
    """The shape is (time, side, 6): the ball's x, y and z, and the yaw, pitch and toe pitch of `FootGoal`.

    A generator poses the feet as on a level floor at zero. Repair sets them on the ground.
    """


class GaitGenerator(Protocol):
    """Poses a body over given footsteps. It need not know of obstacles, since repair comes after it."""

    def generate(self, request: GaitRequest) -> GaitPoses:
        """Return poses that depend on the request alone. The feet must keep to its footsteps."""
