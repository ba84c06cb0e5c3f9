"""This plug-in lets a thing fall from the hand: a parabola, one small bounce, and rest on what is below."""

from collections.abc import Iterator
from itertools import product
from typing import Annotated

import numpy as np
from pydantic import Field

from ahmss_algorithms.manipulation.drop_spots import Receiver, receiver_in
from ahmss_algorithms.manipulation.targets import acting_side
from ahmss_core.body import kinematics
from ahmss_core.body.goals import Change
from ahmss_core.contracts.algorithm import ObjectAlgorithm, predictable
from ahmss_core.contracts.planning import PhaseTiming
from ahmss_core.errors import ActionFailed
from ahmss_core.file_model import FileModel
from ahmss_core.geometry.falling import GLANCES, Flight, contents_of, level_heading, turned_between
from ahmss_core.geometry.landing import Underside, things_below
from ahmss_core.geometry.obstacles import Obstacles, solids_in
from ahmss_core.geometry.penetration import Capsules, capsule_overlaps, solid_overlaps
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import smoothstep
from ahmss_core.spatial import Place, Pose

PAST_THE_HAND = 0.15  # seconds into its fall, until which a thing keeps level with a walker
SWAYING = 0.1  # seconds for which it still goes partly with the hand
CARRIED_ON = 1.0, 0.5, 0.0  # shares of that velocity, for where it would take the thing into something
GRAZE, OFF_THE_LEGS = 0.005, 0.01  # metres
LOOKS = 16  # along a fall, for what it would go through
LEGS = ("thigh", "shank", "foot", "toes")


class FreeFallSettings(FileModel):
    """These settings say how a thing leaves the hands, and where it must end."""

    slips: Annotated[float, Field(gt=0, le=0.5)] = 0.1
    """The hands take this many seconds to open, before it falls."""
    over: Receiver = ()
    """One of these optional object parameters may name what it must land in or on."""


class FreeFall(ObjectAlgorithm):
    """This algorithm drops its object. It lands the right way up, and any vessel of it is emptied."""

    Settings = FreeFallSettings

    def plan(self, timing: PhaseTiming) -> None:
        task, world = self.task, self.task.world
        self._settings, self._start = FreeFallSettings.model_validate(task.settings), timing.start
        velocity = np.zeros(2)
        if timing.route:
            seconds = self._settings.slips + PAST_THE_HAND
            before, after = timing.route.root.at(timing.start + np.array([0.0, seconds])).positions
            velocity = (after - before)[:2] / seconds
        self._flight = self._first_clear(velocity)
        if self._flight.impact + self._flight.bouncing > timing.end - timing.start:
            raise ActionFailed("no_room", f"{task.object} would fall too far. Drop it over something nearer")
        wrist = kinematics.forward(task.body, task.person.posture, fingers=False).pose(
            f"{acting_side(task)}_wrist"
        )
        self._T_wrist_object = Pose(tuple(wrist[:3]), tuple(wrist[3:])).inverse() @ world.pose(task.object)
        self._is_carried_on = bool(np.hypot(*velocity) > 0.0)
        self._contents = contents_of(world, task.object)

    @predictable
    def step(self, time: float, wrist: Pose) -> Change:
        flight, time = self._flight, max(time - self._start, 0.0)
        pose = flight.at(time)
        if time < SWAYING and self._is_carried_on:  # a walker's hand sways, and the thing with it at first
            held, share = wrist @ self._T_wrist_object, float(smoothstep(time / SWAYING))
            x, y, z = (held.position + share * np.subtract(pose.position, held.position)).tolist()
            pose = Pose((x, y, z), turned_between(held.rotation, pose.rotation, share))
        left = flight.unspilt(time)
        return Change({state: value * left for state, value in self._contents.items()}, pose)

    def _first_clear(self, velocity: Array) -> Flight:
        """Return the most natural flight that goes through nothing, and ends steadily where it should."""
        world, thing = self.task.world, self.task.object
        obstacles, receiver = things_below(world, thing), receiver_in(world, self._settings.over)
        for flight, bearer in self._flights(obstacles, velocity):
            is_received = not receiver or bearer in world.with_riders(receiver)
            if is_received and self._is_clear(flight, obstacles, stands=not velocity.any()):
                return flight
        where = f"in or on {receiver}" if receiver else "here, clear of the legs"
        raise ActionFailed(
            "no_room", f"{thing} would not come to rest {where}. Drop it where there is more room"
        )

    def _flights(self, obstacles: Obstacles, velocity: Array) -> Iterator[tuple[Flight, str]]:
        """Yield flights that end steadily, each with what then bears the thing."""
        start, underside = (
            self.task.world.pose(self.task.object),
            Underside.of(self.task.world, self.task.object),
        )
        heading, top = level_heading(start.rotation), start.position[2] - underside.depth + GRAZE
        for glance, share in product(GLANCES, CARRIED_ON if velocity.any() else CARRIED_ON[:1]):
            flight = Flight(start, start, share * velocity, self._settings.slips)
            for _ in range(3):  # how far it goes depends on how deep it falls
                x, y = (start.position[:2] + flight.carried_on(np.inf) + glance).tolist()
                place = Place(x, y, heading)
                landing = underside.landing(obstacles, place, top)
                flight = flight._replace(rest=place.pose(landing.height + underside.depth))
            if landing.is_steady:
                found = underside.bearer(obstacles, landing)
                yield flight, found[0] if found else ""

    def _is_clear(self, flight: Flight, obstacles: Obstacles, *, stands: bool) -> bool:
        """Tell whether a flight misses all objects, and the legs of someone who stays where they are."""
        task, world = self.task, self.task.world
        times = flight.slips + flight.falling * np.linspace(0.0, 1.0, LOOKS) ** 0.5
        poses = [*map(flight.at, times.tolist()), flight.rest]
        solids = solids_in(
            [world.with_world_pose(task.object, each) for each in poses], world.scene.things[task.object]
        )
        others = obstacles.near(np.array([each.position for each in poses]), 1.0).solids
        if len(solid_overlaps(solids, np.broadcast_to(others, (len(poses), *others.shape)), GRAZE).frames):
            return False
        is_leg = [each.name.endswith(LEGS) for each in task.body.capsules]
        starts, ends, radii = Capsules.of(task.body, np.tile(task.person.posture, (LOOKS // 2, 1)))
        legs = Capsules(starts[:, is_leg], ends[:, is_leg], radii[is_leg])
        lower = solids[np.linspace(2, LOOKS, LOOKS // 2).astype(int)]
        return not (stands and len(capsule_overlaps(legs, lower, -OFF_THE_LEGS).frames))
