"""This plug-in moves a seat with someone on it: up to the table before it, or back from that."""

from functools import cached_property
from typing import Literal

import numpy as np

from ahmss_algorithms.manipulation.in_place import meet_in_place
from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.seated_rest import NO_EDGES, edge_goals, place_of, seated_rest
from ahmss_algorithms.seating.room import SeatRoom
from ahmss_algorithms.seating.shuffling import Shuffle, Station
from ahmss_core.body.goals import Proposal
from ahmss_core.contracts.algorithm import HumanAlgorithm
from ahmss_core.contracts.inputs import LiveInputs
from ahmss_core.contracts.planning import (
    Alternatives,
    PhaseTiming,
    Requirement,
    RootTrajectory,
    Route,
    Support,
)
from ahmss_core.contracts.track import MotionTrack
from ahmss_core.file_model import FileModel
from ahmss_core.geometry.ground import Ground
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import time_grid
from ahmss_core.math.planar import wrapped
from ahmss_core.scene.references import GripName, SurfaceName
from ahmss_core.spatial import Place

LEAST_STEP = 0.015  # metres; the feet are not drawn back for less


class ShuffleSettings(FileModel):
    """These settings name the seat, and say which way it goes."""

    seat: SurfaceName
    moved_by: GripName | None = None
    """A seat moves only if it has this grip. Without one, only the feet are drawn back."""
    way: Literal["in", "out"]


class ShuffleSeat(HumanAlgorithm):
    """Plans the strokes of feet, hips and hands. With nowhere to go, it takes no time."""

    Settings = ShuffleSettings

    @cached_property
    def _settings(self) -> ShuffleSettings:
        return ShuffleSettings.model_validate(self.task.settings)

    @cached_property
    def _room(self) -> SeatRoom:
        return SeatRoom(self.task, self._settings.seat, self._settings.moved_by)

    @cached_property
    def _ends(self) -> tuple[Station, Station]:
        """These say how the person sits at the start and at the end."""
        room, body = self._room, self.task.body
        distance = room.distance_in if self._goes_in else room.distance_out
        stance = room.seat_after(distance).stance if self._goes_in else room.stance_after(distance)
        footprints = rest.footprints_at(body, Place(*stance[:2], self._heading))
        return self._station(0.0, rest.footprints_of(body, self.task.person)), self._station(
            distance, footprints
        )

    @cached_property
    def _shuffle(self) -> Shuffle:
        return Shuffle(self.task.body, *self._ends[:: 1 if self._goes_in else -1])

    @property
    def _goes_in(self) -> bool:
        return self._settings.way == "in"

    @property
    def _heading(self) -> float:
        """This is the seat's heading, in the same turn as the person's."""
        own = self.task.person.place.heading
        return own + float(wrapped(self._room.seat.stance.heading - own))

    @cached_property
    def _seconds(self) -> float:
        room = self._room
        moves = room.distance_in if self._goes_in else room.distance_out or self._draws_feet_back()
        return self._shuffle.seconds / self.task.pace if moves else 0.0

    def require(self) -> Requirement:
        return Requirement(("legs",), self._seconds)

    def route(self, alternatives: Alternatives) -> Route:
        task, last = self.task, self._ends[1]
        times = time_grid(task.world.time, task.world.time + self._seconds)
        choice, time_warps = meet_in_place(task, alternatives, last.place, times[-1], seated=True)
        return Route(
            root=RootTrajectory.from_places(times, self._shuffle.places(self._own_times(len(times)))),
            rest=last.rest.posture,
            end=task.world.time + self._seconds,
            support=Support.seated_on(self._settings.seat),
            choice=choice,
            time_warps=time_warps,
        )

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        times = time_grid(timing.start, timing.end)
        channels = self._shuffle.channels(
            self._own_times(len(times)), self._room.obstacles, Ground.of(self.task.world)
        )
        inner = self._ends[int(self._goes_in)]
        edges = (
            inner.rest.worktop.edge_places(self.task.body, inner.place) if inner.rest.worktop else NO_EDGES
        )
        return MotionTrack(timing.start, timing.end, times, channels, constants={"edges": edges})

    def step(self, track: MotionTrack, time: float, inputs: LiveInputs) -> Proposal:
        proposal = track.proposal(time)
        return proposal._replace(hands=(*proposal.hands, *edge_goals(track.constants["edges"])))

    def _own_times(self, count: int) -> Array:
        return np.linspace(0.0, self._shuffle.seconds, count)[:: 1 if self._goes_in else -1]

    def _draws_feet_back(self) -> bool:
        first, last = (each.footprints[:, :2].mean(axis=0) for each in self._ends)
        return bool((first - last) @ self._room.ahead > LEAST_STEP)

    def _station(self, distance: float, footprints: Array) -> Station:
        room = self._room
        seat, world = room.seat_after(distance), room.world_after(distance)
        at_rest = seated_rest(
            self.task.body, world, seat, room.thing, footprints, self.task.obstacles.without(room.thing)
        )
        return Station(np.r_[place_of(seat)[:3], self._heading], footprints, at_rest)
