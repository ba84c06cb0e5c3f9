"""What holds a drink stays upright, and meets the mouth."""

from collections.abc import Iterator

import numpy as np

from ahmss.quality.gauge import Gauge
from ahmss.quality.tracks import PhaseSpan, RigidTrack, Tracks
from ahmss_core.math import rotations
from ahmss_core.runs.recording import STOPPING
from ahmss_core.scene.model import Vessel

EMPTY = 0.01  # of a full vessel


def _vessels(tracks: Tracks) -> Iterator[tuple[str, Vessel, RigidTrack, list[PhaseSpan]]]:
    """Each one, with its rim's course and the phases of drinking from it."""
    for id, thing in tracks.scene.things.items():
        if vessel := thing.vessel:
            frame = thing.frames[vessel.rim]
            part = tracks.course(id, frame.part)
            rim = RigidTrack(
                part.point(frame.pose.position), rotations.multiply(part.rotations, frame.pose.rotation)
            )
            own = thing.affordances[vessel.drink].phases
            drinking = [
                each
                for each in tracks.stretches
                if (each.action.object, each.action.action) == (id, vessel.drink) and each.phase in own
            ]
            yield id, vessel, rim, drinking


def rim_to_mouth(tracks: Tracks) -> list[Gauge]:
    gauge = Gauge("rim_to_mouth", 2.0, "cm")
    for id, vessel, rim, drinking in _vessels(tracks):
        for action, phase, _, frames in drinking:
            if phase.name == vessel.at_mouth:
                x, y, z = rim.local(tracks.landmarks(action.human, ["mouth"])[:, 0])[frames].T
                gaps = np.hypot(np.hypot(x, y) - vessel.rim_radius, z)
                gauge.read(tracks.worst(gaps, frames, action.human, [f"{id}.{vessel.rim} from the mouth"]))
    return [gauge]


def tilt(tracks: Tracks) -> list[Gauge]:
    gauge = Gauge("filled_tilt", 15.0, "deg")
    for id, vessel, rim, drinking in _vessels(tracks):
        counted = tracks.owns(tracks.frames) & (tracks.recording.values(id, vessel.content) > EMPTY)
        for stretch in drinking:
            counted[stretch.frames] = False
            for phase in stretch.action.phases:
                if phase.name == STOPPING and phase.start >= stretch.start:
                    counted[(tracks.times >= phase.start) & (tracks.times <= phase.end)] = False
        if counted.any():
            x, y, z = rotations.rotate(rim.rotations[counted], (0.0, 0.0, 1.0)).T
            tilts = np.arctan2(np.hypot(x, y), z)
            frame = tracks.frames[counted][tilts.argmax()]
            gauge.read(tracks.reading(tilts.max(), frame, tracks.carrier(id, frame), f"{id} is tilted"))
    return [gauge]
