"""Motions to write as capture, and ways to compare what comes back."""

import json
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from known_rigs import PLAIN
from made_rigs import bvh_text, standing_posture
from retarget import direction_errors

import ahmss
from ahmss.paths import stock_body
from ahmss_core.body import kinematics
from ahmss_core.body.motion import Motion
from ahmss_core.skeleton import JOINTS, SLOT
from ahmss_motions.capture import ImportOptions, import_capture

RATE = 30
BODY = stock_body(1.72)
body_of = cache(stock_body)


@cache
def _walk():
    with TemporaryDirectory() as folder:
        person = {"at": [0, 0], "script": ["walk to=5,0"]}
        (path := Path(folder, "walk.yaml")).write_text(json.dumps({"format": 1, "humans": {"ann": person}}))
        return ahmss.run(path, rate=RATE).postures("ann")


def walk():
    """Two seconds at full speed, along x."""
    return _walk()[RATE : 3 * RATE].copy()


def held(frames=RATE, height=None, **degrees):
    """One pose. A joint with no side stands for both, mirrored."""
    posture = standing_posture(BODY)
    posture[2] = height or posture[2]
    for joint, angles in ({"elbow": (0, -15, 0)} | degrees).items():
        if joint in SLOT:
            posture[SLOT[joint]] = np.radians(angles)
        else:
            posture[SLOT[f"left_{joint}"]] = np.radians(angles)
            posture[SLOT[f"right_{joint}"]] = np.radians(angles) * (-1, 1, -1)
    return np.tile(posture, (frames, 1))


def jump():
    """Stand, fly for half a second, stand."""
    postures, times = held(45), np.linspace(0, 0.5, 16)
    postures[15:31, 2] += 9.81 / 2 * times * (0.5 - times)
    return postures


def as_motion(postures, body=BODY):
    return Motion(RATE, postures, body.height, body.offsets)


def load(path, **options):
    return import_capture(path, body_of, ImportOptions(**options))


def saved(folder, text, name="take.bvh"):
    (folder / name).write_bytes(text.encode())
    return folder / name


def through(folder, postures, style=PLAIN, body=BODY, **options):
    return load(saved(folder, bvh_text(style, body, postures)), **options)


def joints_in(imported):
    return kinematics.forward(body_of(imported.motion.stature), imported.motion.postures)


def worst_limb(imported, postures, body=BODY):
    """The largest of the limbs' mean errors of direction, in degrees."""
    source = kinematics.forward(body, postures)
    return max(direction_errors(imported.motion, {name: source.point(name) for name in JOINTS}).values())


def refused(path, **options):
    """The line that is named, or None, and the problem."""
    with pytest.raises(ahmss.InputError) as raised:
        load(path, **options)
    line = raised.value.where.rpartition(":")[2]
    assert raised.value.where.startswith(str(path.parent))
    return int(line) if line.isdigit() else None, raised.value.problem
