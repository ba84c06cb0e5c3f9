"""This module keeps the figures of one robot and one person.

The zones are Hall's, with the distances that HuNavSim and SEAN use. As in HuNavSim, they are measured from
the person's centre to the robot's edge. Walls between the two are not allowed for.
"""

from dataclasses import replace
from math import inf

import numpy as np

from ahmss.encounters.chunk import Chunk, Robot, Track
from ahmss.encounters.delays import MOVING, Slowing, Waiting
from ahmss.encounters.pieces import TOUCHING, Gap, Gauge, box_gaps
from ahmss.encounters.report import Least, Pair
from ahmss_core.geometry.traffic import STOREYS_APART
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import direction, turned
from ahmss_core.runs.recording import YIELDING

INTIMATE, PERSONAL, SOCIAL = 0.45, 1.2, 3.6  # metres, at which Hall's zones end
PERSON_RADIUS = 0.2  # metres, for the time to collision
HORIZON = 10.0  # seconds, beyond which two are not on a collision course
NEAR_MISS_SECONDS = 5.0  # within which two would come to the intimate distance, for slowing to be a delay
PELVIS_HEIGHT = 0.9  # metres above the floor, roughly, which is enough to tell storeys apart
TRAVELLING = "walk", "run"  # the algorithms


class PairFigures:
    def __init__(self, robot: str, person: str) -> None:
        self._pair, self._person, self._robot = Pair(robot, person), Slowing(), Slowing()
        self._waiting = Waiting()

    def result(self, collisions: int) -> Pair:
        return replace(
            self._pair,
            collisions=collisions,
            person_waited=self._waiting.seconds,
            person_slowed=self._person.lost,
            robot_slowed=self._robot.lost,
        )

    def add_shapes(self, chunk: Chunk, robot: Robot, gauge: Gauge, known: list[Gap]) -> list[Gap]:
        """Measure between the real shapes, and return the contacts, with those that are `known` already."""
        pair, pelvis = self._pair, chunk.people[self._pair.person]
        least = pair.least_gap.value if pair.least_gap else inf
        reach = chunk.world.scene.humans[pair.person].body.height
        spots = np.tile(np.column_stack([pelvis.places[:, :2], pelvis.heights]), 2)
        apart, gaps = box_gaps(robot.pieces.bounds[:, 0], spots).min(), list(known)
        if apart - reach <= least or chunk.held[pair.person]:
            gaps += gauge.gaps(robot.pieces, chunk.body(pair.person), least)
        if gaps:
            metres, frame = min((each.metres * (each.metres > TOUCHING), each.frame) for each in gaps)
            pair.least_gap = _lesser(pair.least_gap, abs(metres), chunk.times[frame])
        return [each for each in gaps if each.metres <= TOUCHING]

    def add_plan_view(self, chunk: Chunk, robot: Robot) -> None:
        """Measure on the floor, in the frames in which both are on one storey."""
        pair, times, own, other = self._pair, chunk.times, robot.track, chunk.people[self._pair.person]
        away = np.where(np.abs(other.heights - PELVIS_HEIGHT - own.heights) < STOREYS_APART, 0.0, inf)
        offsets, relative = other.places[:, :2] - own.places[:, :2], other.velocities - own.velocities
        spots, velocities = (turned(each, -own.places[:, 2]) for each in (offsets, relative[:, :2]))
        centres, distances = np.linalg.norm(offsets, axis=1) + away, robot.outline.distances(spots) + away
        left = robot.outline.times_to_reach(spots, velocities, PERSON_RADIUS) + away
        left[left > HORIZON] = inf
        pair.least_centre_distance = _lesser(
            pair.least_centre_distance, centres.min(), times[centres.argmin()]
        )
        pair.least_time_to_collision = _lesser(pair.least_time_to_collision, left.min(), times[left.argmin()])
        pair.intimate_seconds += float(chunk.seconds @ (distances < INTIMATE))
        pair.personal_seconds += float(chunk.seconds @ (distances < PERSONAL))
        threatens = robot.outline.times_to_reach(spots, velocities, INTIMATE) + away < NEAR_MISS_SECONDS
        self._add_delays(chunk, robot, threatens, distances < SOCIAL)

    def _add_delays(self, chunk: Chunk, robot: Robot, threatens: Array, is_near: Array) -> None:
        times, seconds, own, other = chunk.times, chunk.seconds, robot.track, chunk.people[self._pair.person]
        doing = [frame.people[self._pair.person].activities for frame in chunk.frames]
        yields = np.array([any(each[1:] == (robot.id, YIELDING) for each in all) for all in doing])
        travels = np.array([any(each.algorithm in TRAVELLING for each in all) for all in doing]) & ~yields
        stands = other.rim_speeds(PERSON_RADIUS) <= MOVING
        self._waiting.add(
            robot.outline.radius + INTIMATE,
            seconds,
            travels,
            stands,
            yields,
            other.places[:, :2],
            own.places[:, :2],
        )
        offsets = other.places[:, :2] - own.places[:, :2]
        self._person.add(
            times, seconds * ~stands, other.speeds, travels, threatens, is_near & _faces(other, -offsets)
        )
        speeds, always = own.rim_speeds(robot.outline.radius), np.ones_like(travels)
        self._robot.add(times, seconds, speeds, always, threatens, is_near & _faces(own, offsets))


def _faces(track: Track, offsets: Array) -> Array:
    return np.asarray((direction(track.places[:, 2]) * offsets).sum(axis=1) > 0.0)


def _lesser(least: Least | None, value: float, time: float) -> Least | None:
    return Least(float(value), float(time)) if value < (least.value if least else inf) else least
