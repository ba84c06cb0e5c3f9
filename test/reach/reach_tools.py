"""A coarse table, and trackers on a person whose motion is made of sines."""

import json

import numpy as np
from scenes import write
from worn_trackers import worn, write_tracks

from ahmss.paths import stock_body
from ahmss.reach import TableSpec
from ahmss_algorithms.plugins.follow_trackers import LEAD_SECONDS
from ahmss_algorithms.postures import rest
from ahmss_motions.clip import as_posture

BODY = stock_body(1.72)
COARSE = TableSpec(inches=4)
RATE = 30
RAISED = as_posture(
    {
        "right_shoulder": (-20, -55, 10),
        "right_elbow": (0, -50, 30),
        "left_shoulder": (15, -20, -10),
        "left_elbow": (0, -60, -20),
    }
)
SWAY = as_posture(
    {
        "spine2": (3, 6, 10),
        "head": (0, 8, 20),
        "right_shoulder": (-15, -25, -20),
        "right_elbow": (0, 20, 0),
        "left_elbow": (0, 15, 10),
    }
)


def waving(seconds=3.0):
    times = np.arange(round(seconds * RATE) + 1) / RATE
    postures = rest.standing(BODY) + RAISED + np.outer(1 - np.cos(2.5 * times), SWAY) * 0.6
    postures[:, 2] -= 0.01
    return postures


def tracked_scene(folder, tracks, script="track", **more):
    write_tracks(folder / "worn.csv", tracks)
    content = {
        "format": 1,
        "trackers": {"ann": "worn.csv"},
        "humans": {"ann": {"at": [0, 0], "script": [script]}},
    }
    return write(folder / "tracked.yaml", json.dumps(content | more))


def waving_tracks(seconds=3.0, **options):
    return worn(BODY, waving(seconds), RATE, **options)


def frames_of_the_file(run, count):
    start = run.actions[0].phases[-1].start + LEAD_SECONDS
    return np.round((start + np.arange(count) / RATE) * run.rate).astype(int)
