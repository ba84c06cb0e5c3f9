"""What trackers would have read on a moving body, for benchmarks and tests."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from ahmss_core.body import kinematics
from ahmss_core.body.model import Body
from ahmss_core.body.trackers import TRACKERS, TrackerRecording, mounts
from ahmss_core.formats.assets.tracker_file import COLUMNS, FORMAT
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import composed, flat


def worn(body: Body, postures: Array, rate: float, names: Collection[str] = TRACKERS) -> TrackerRecording:
    joints, times = kinematics.forward(body, postures, fingers=False), np.arange(len(postures)) / rate
    poses = {
        name: np.hstack([joints.point(TRACKERS[name]), joints.rotation(TRACKERS[name])]) for name in names
    }
    return {name: np.column_stack([times, composed(poses[name], flat(mounts(body)[name]))]) for name in names}


def write_tracks(path: Path, tracks: TrackerRecording) -> Path:
    rows = sorted((row[0], name, row[1:]) for name in tracks for row in tracks[name].tolist())
    lines = [f"{time:.4f},{name}," + ",".join(f"{each:.5f}" for each in pose) for time, name, pose in rows]
    path.write_text("\n".join([f"# format: {FORMAT}", ",".join(COLUMNS), *lines, ""]), encoding="utf-8")
    return path
