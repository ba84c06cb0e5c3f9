"""Motion with known answers."""

import numpy as np

from ahmss.paths import stock_body
from ahmss_core.skeleton import HEADING, POSITION, POSTURE_SIZE
from ahmss_prediction.masses import Masses
from ahmss_prediction.track import Track

BODY = stock_body(1.72)
MASSES = Masses.of(BODY)


def standing(times):
    postures = np.zeros((len(times), POSTURE_SIZE))
    postures[:, POSITION] = BODY.offsets["pelvis"]
    return postures


def track_of(times, postures):
    return Track(times, Track.of_postures(BODY, postures, 1.0).points)


def circling(speed, radius, seconds=2.0, times=None):
    """A rigid body that faces along its way, turning left."""
    times = np.arange(0, seconds, 1 / 60) if times is None else times
    postures, angles = standing(times), speed / radius * times
    postures[:, 0], postures[:, 1], postures[:, HEADING] = (
        radius * np.sin(angles),
        -radius * np.cos(angles),
        angles,
    )
    return track_of(times, postures)
