"""A take is a capture file as it was read: any skeleton, in the file's own units and axes."""

from dataclasses import dataclass
from math import tau
from typing import Self

import numpy as np
from scipy.spatial.transform import Rotation

from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array

MAX_JOINTS = 1000
MAX_DEPTH = 100
MAX_FRAMES = 200_000
MAX_JOINT_FRAMES = 10_000_000
MAX_SECONDS = 3600.0
RATES = (1.0, 1000.0)
WINDING_SHARE = 0.1  # of the channels that are in use


@dataclass(frozen=True, eq=False)
class Take:
    """A take holds a skeleton and its motion. Parents come first, and a chain's tip is a nameless joint."""

    names: list[str]
    parents: list[int]
    rest: Array
    """These are the positions (joint, 3) when every rotation is zero."""
    positions: Array
    rotations: Array
    """Positions (frame, joint, 3) and rotations (frame, joint, 4) are in the world."""
    rate: float
    unit: float | None = None
    """This is the file's unit in metres, if the file says."""
    in_radians: "Take | None" = None
    """This is the same file with its angles read as radians, if they are small enough for that."""

    @classmethod
    def posed(
        cls, names: list[str], parents: list[int], offsets: Array, shifts: Array, turns: Array, rate: float
    ) -> Self:
        """Return a take by forward kinematics.

        `shifts` and `turns` are each joint's in its parent on every frame, and are overwritten.
        """
        rest = offsets.copy()
        for joint, parent in enumerate(parents):
            if parent >= 0:
                rest[joint] += rest[parent]
                shifts[:, joint] = shifts[:, parent] + rotations.rotate(turns[:, parent], shifts[:, joint])
                turns[:, joint] = rotations.multiply(turns[:, parent], turns[:, joint])
        return cls(names, parents, rest, shifts, turns, rate)

    def lineage(self, joint: int) -> list[int]:
        """Return the joints from the root down to this one."""
        return [*self.lineage(self.parents[joint]), joint] if joint >= 0 else []

    def below(self, joint: int) -> list[int]:
        found = {joint}
        for each in range(joint + 1, len(self.parents)):
            if self.parents[each] in found:
                found.add(each)
        return sorted(found - {joint})

    def fork(self, first: int, second: int) -> int:
        """Return the last joint that two joints' lineages share, or -1."""
        return max(set(self.lineage(first)) & set(self.lineage(second)), default=-1)

    def distance(self, first: int, second: int) -> float:
        some = self.positions[:: len(self.positions) // 50 + 1]
        return float(np.median(np.linalg.norm(some[:, first] - some[:, second], axis=-1)))


def size_objection(frames: int, joints: int, rate: float) -> str:
    """Return why a take is past our limits, or "" if it is not."""
    if frames > MAX_FRAMES or frames / rate > MAX_SECONDS + 1:
        return f"a clip may have at most {MAX_FRAMES:,} frames and {MAX_SECONDS:g} seconds. Split it"
    if frames * joints > MAX_JOINT_FRAMES:
        return f"frames times joints may be at most {MAX_JOINT_FRAMES:,}. Split the clip"
    return ""


def could_be_radians(angles: Array) -> bool:
    """Tell whether angles (frame, channel) stay within one turn in radians. A few channels may wind on."""
    peaks = np.abs(angles).max(axis=0, initial=0.0)
    return bool(np.count_nonzero(peaks > tau + 1e-3) < WINDING_SHARE * np.count_nonzero(peaks))


def euler_turns(axes: str, radians: Array) -> Array:
    """Return quaternions (frame, 4) for Euler angles (frame, axis).

    Only upper-case axes move with the joint.
    """
    if not axes:
        return np.tile((1.0, 0.0, 0.0, 0.0), (len(radians), 1))
    return np.roll(Rotation.from_euler(axes, radians).as_quat(), 1, axis=-1)
