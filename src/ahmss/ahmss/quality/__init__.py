"""Judges a recording from its frames and its geometry. It shares no code with the algorithms."""

import numpy as np

from ahmss.quality import feet, grips, jumps, penetration, posture, seats, vessels
from ahmss.quality.report import Figure, Report
from ahmss.quality.tracks import Tracks
from ahmss_core.recording import Recording

__all__ = ["Figure", "Report", "judge"]

MEASURES = (
    feet.sole_slide,
    feet.slowest_foot,
    feet.hover,
    grips.hand_to_grip,
    jumps.at_grasp_and_release,
    jumps.untouched,
    vessels.rim_to_mouth,
    penetration.depths,
    seats.pelvis_to_seat,
    vessels.tilt,
    posture.joint_range,
    posture.accelerations,
)


def judge(recording: Recording) -> Report:
    tracks = Tracks(recording)
    # A posture that is not a number is out of range, and nothing else can be measured on it.
    finite = all(np.isfinite(postures).all() for postures in tracks.postures.values())
    measures = MEASURES if finite else (posture.joint_range,)
    figures = [gauge.figure(tracks.times) for measure in measures for gauge in measure(tracks)]
    return Report(figures, [action for action in recording.actions if action.status == "failed"])
