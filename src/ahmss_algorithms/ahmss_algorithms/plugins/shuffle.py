"""This plug-in moves a seat with someone on it: up to the table before it, or back from that."""

from functools import cached_property
from typing import Literal

import numpy as np

from ahmss_algorithms.manipulation.in_place import meet_in_place
from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.seated_rest import NO_EDGES, edge_goals, seated_rest
from ahmss_algorithms.seating.places import room_for
from ahmss_algorithms.seating.pulling_up import distance_in
from ahmss_algorithms.seating.room import SeatRoom
from ahmss_algorithms.seating.shuffling import Shuffle, Station
from ahmss_core.body import kinematics
from ahmss_core.body.goals import Proposal
from ahmss_core.contracts.algorithm import HumanAlgorithm, predictable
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
from ahmss_core.skeleton import SIDES
from ahmss_core.spatial import Place

LEAST_STEP = 0.015  # metres; the feet are not drawn back for less


class ShuffleSettings(FileModel):
    """These settings name the seat, and say which way it goes."""

    seat: SurfaceName
    """The person sits on this surface."""
    moved_by: GripName | None = None
    """A seat moves only if it has this grip. Without one, only the feet are drawn back."""
    way: Literal["in", "out"]
    """The seat goes `in` to the table, or `out` from it."""


class ShuffleSeat(HumanAlgorithm):
    """Plans the strokes of feet, hips and hands. With nowhere to go, it takes no time."""

    Settings = ShuffleSettings

    @cached_property
    def _settings(self) -> ShuffleSettings:
        return ShuffleSettings.model_validate(self.task.settings)

    @cached_property
    def _room(self) -> SeatRoom:
        return room_for(self.task, self._settings.seat, self._settings.moved_by)

    @cached_property
    def _distance(self) -> float:
        return distance_in(self._room) if self._goes_in else self._room.distance_out

    @cached_property
    def _footprints(self) -> tuple[Array, Array]:
        """The feet are here at the start and at the end."""
        room, body, distance = self._room, self.task.body, self._distance
        stance = room.seat_after(distance).stance if self._goes_in else room.stance_after(distance)
        last = rest.footprints_at(body, Place(*stance[:2], self._heading))
        return rest.footprints_of(body, self.task.person), last

    @cached_property
    def _shuffle(self) -> Shuffle:
        outer, inner = [self._place(0.0), self._place(self._distance)][self._inward]
        return Shuffle(self._room, outer, inner)

    @property
    def _inward(self) -> slice:
        """This puts what is in the order of time into the order of a shuffle, and back."""
        return slice(None, None, 1 if self._goes_in else -1)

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
        first, last = (each[:, :2].mean(axis=0) for each in self._footprints)
        moves = self._distance or (not self._goes_in and (first - last) @ self._room.ahead > LEAST_STEP)
        return self._shuffle.seconds / self.task.pace if moves else 0.0

    def require(self) -> Requirement:
        return Requirement(("legs",), self._seconds)

    def route(self, alternatives: Alternatives) -> Route:
        task, last = self.task, self._station(1)
        times = time_grid(task.world.time, task.world.time + self._seconds)
        choice, time_warps = meet_in_place(task, alternatives, last.place, times[-1], "seated")
        return Route(
            root=RootTrajectory.from_places(times, self._shuffle.places(self._own_times(len(times)))),
            rest=last.rest.upright,
            end=task.world.time + self._seconds,
            support=Support.seated_on(self._settings.seat),
            choice=choice,
            time_warps=time_warps,
        )

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        times = time_grid(timing.start, timing.end)
        outer, inner = map(self._station, [0, 1][self._inward])
        if not self._goes_in and inner.rest.worktop and self.task.person.posed:
            # What stood on the table when the hands came to rest may have gone since.
            joints = kinematics.forward(self.task.body, self.task.person.posture, fingers=False)
            lying = {
                side: joints.pose(f"{side}_wrist") for side in SIDES if side not in self.task.person.holds
            }
            inner = inner._replace(rest=inner.rest._replace(wrists=inner.rest.wrists | lying))
        channels = self._shuffle.channels(
            self._own_times(len(times)), outer, inner, self._room.obstacles, Ground.of(self.task.world)
        )
        edges = (
            inner.rest.worktop.edge_places(self.task.body, inner.place) if inner.rest.worktop else NO_EDGES
        )
        return MotionTrack(timing.start, timing.end, times, channels, constants={"edges": edges})

    @predictable
    def step(self, track: MotionTrack, time: float, inputs: LiveInputs) -> Proposal:
        proposal = track.proposal(time)
        return proposal._replace(hands=(*proposal.hands, *edge_goals(track.constants["edges"])))

    def _own_times(self, count: int) -> Array:
        return np.linspace(0.0, self._shuffle.seconds, count)[self._inward]

    def _place(self, distance: float) -> Array:
        return np.r_[self._room.seat_after(distance).pelvis, self._heading]

    def _station(self, end: int) -> Station:
        """Return how the person sits at the start (0) or at the end (1)."""
        room, task, distance, footprints = self._room, self.task, end * self._distance, self._footprints[end]
        seat, world = room.seat_after(distance), room.world_after(distance)
        at_rest = seated_rest(
            task.body, world, seat, room.thing, footprints, task.obstacles.without(room.thing)
        )
        return Station(self._place(distance), footprints, at_rest)
