"""Finds tracker files whose rows are each valid, but whose clock or axes are not ours."""

from math import radians

import numpy as np

from ahmss_core.body.trackers import SILENCE, TrackerRecording
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array

SHORTEST_STEP, LONGEST_STEP = 1e-4, 1.0  # seconds from pose to pose
# A clock that is a little coarse repeats a stamp for poses that are nearly the same.
SAME_PLACE, SAME_TURN = 0.05, radians(10)  # metres and radians
MOST_CLASHING = 0.1  # of a tracker's rows
WORN_HEIGHTS = (0.5, 2.3)  # metres, for the highest tracker of someone who is on their feet
LOWEST_CRAWL = 0.2  # metres
UPRIGHT = 0.85  # the cosine between the trunk and the axis that is up
LEAST_NECK = 0.15  # metres from the back to a head whose position is given
GLITCHES = 0.05  # the share of poses at either extreme that is not trusted


def check_times(name: str, rows: Array) -> None:
    """Raise ValueError unless the times of a tracker's rows, which may repeat, can be seconds."""
    times, first, stamp = np.unique(rows[:, 0], return_index=True, return_inverse=True)
    kept, step = rows[first[stamp]], float(np.median(np.diff(times))) if len(times) > 1 else np.inf
    clashing = (rows != kept).any(axis=1)
    if step <= SILENCE:
        moved = np.linalg.norm(rows[:, 1:4] - kept[:, 1:4], axis=1) > SAME_PLACE
        clashing = moved | (rotations.angle_between(rows[:, 4:], kept[:, 4:]) > SAME_TURN)
    if clashing.mean() > MOST_CLASHING:
        raise ValueError(
            f"{name} has different poses with one time stamp, such as {rows[clashing][0, 0]:.15g}. "
            "Give each its own time, in seconds with their fractions, and keep one take to a file"
        )
    if len(times) > 1 and not SHORTEST_STEP <= step < LONGEST_STEP:
        raise ValueError(
            f"the poses of {name} are {step:g} s apart, and a tracker is lost after {SILENCE:g} s. "
            "Give times in seconds, not in milliseconds, frames or days"
        )


def check_axes(tracks: TrackerRecording) -> None:
    """Raise ValueError unless z can be the height above the floor."""
    palms = sorted(tracks.keys() - {"back", "head"}, key=lambda name: np.median(tracks[name][:, 3]))
    name = "back" if "back" in tracks else palms[-1] if palms else "head"
    (least_y, least_z), (y, z), (most_y, most_z) = np.quantile(
        tracks[name][:, 2:4], (GLITCHES, 0.5, 1 - GLITCHES), axis=0
    )
    low, high = WORN_HEIGHTS
    if low <= least_y and most_y <= high and (not low <= z <= high or _trunk_stands_along_y(tracks)):
        raise ValueError(
            f"it seems to be Y-up: {name} is at y = {y:.2f} and z = {z:.2f}. "
            "Export it with z up, for the rotations as well as the positions"
        )
    if name != "head" and (most_z < LOWEST_CRAWL or least_z > high):  # only a head's rotation counts
        problem = f"{name} stays near z = {z:.2f}, where the body cannot follow it"
        raise ValueError(f"{problem}. Give metres, with z up and the floor at z = 0")


def _trunk_stands_along_y(tracks: TrackerRecording) -> bool:
    if (back := tracks.get("back")) is None:
        return False
    ups = [rotations.rotate(back[:, 4:], np.array([0.0, 0.0, 1.0]))]
    if (head := tracks.get("head")) is not None:
        neck = np.column_stack([np.interp(back[:, 0], head[:, 0], head[:, axis]) for axis in (1, 2, 3)])
        neck -= back[:, 1:4]
        ups.append(neck / np.maximum(np.linalg.norm(neck, axis=1, keepdims=True), LEAST_NECK))
    # Someone who bends over toward +y for a while also stands up.
    return any(np.median(up[:, 1]) > UPRIGHT > np.quantile(up[:, 2], 1 - GLITCHES) for up in ups)
