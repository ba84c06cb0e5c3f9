"""A seated pelvis against its place on the seat."""

from math import dist

from ahmss.quality.gauge import Gauge
from ahmss.quality.tracks import Tracks
from ahmss_core.geometry.seats import seat_for
from ahmss_core.scene.model import FLOOR
from ahmss_core.skeleton import POSITION
from ahmss_core.spatial import wrap


def pelvis_to_seat(tracks: Tracks) -> list[Gauge]:
    distance, angle = Gauge("seat_distance", 2.0, "cm"), Gauge("seat_angle", 2.0, "deg")
    for human, body in tracks.bodies.items():
        # A seat stays the support until the phase that leaves it ends.
        rising = {
            int(frame)
            for action, phase, _, frames in tracks.stretches
            if action.human == human and phase.then.support
            for frame in frames
        }
        for frame in tracks.own:
            world = tracks.recording.frames[frame]
            person = world.people[human]
            surfaces = tracks.scene.things[person.support].surfaces
            if surfaces and person.support != FLOOR and frame not in rising:
                pelvis = person.posture[POSITION]
                seats = (seat_for(body, world, person.support, surface) for surface in surfaces)
                gap, seat = min((dist(pelvis, seat.pelvis), seat) for seat in seats)
                detail = f"pelvis on {person.support}"
                turn = abs(wrap(person.place.heading - seat.stance.heading))
                distance.read(tracks.reading(gap, frame, human, detail))
                angle.read(tracks.reading(turn, frame, human, detail))
    return [distance, angle]
