"""This module works out how much goes from one vessel into another, and how the first is held meanwhile."""

from functools import lru_cache
from math import atan2, radians
from typing import Annotated, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from ahmss_algorithms.manipulation import targets
from ahmss_core.contracts.planning import Task
from ahmss_core.errors import ActionFailed
from ahmss_core.file_model import FileModel
from ahmss_core.geometry import hands
from ahmss_core.geometry.hollows import Hollow, hollow_of, outer_points
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import composed, direction, flat, turned
from ahmss_core.scene.member_ref import MemberRef
from ahmss_core.scene.model import Vessel
from ahmss_core.scene.references import FrameName
from ahmss_core.scene.world import World
from ahmss_core.skeleton import OUTWARD, Side
from ahmss_core.spatial import Pose, wrap

SPOUT = "spout"  # a vessel with a frame of this name pours there, and any other over its rim


class PouringStyle(NamedTuple):
    """Holds the numbers that shape a pour. Lengths are metres, and angles are radians."""

    bearings: tuple[float, ...] = (radians(90), radians(55))
    """With no spout, it may tip toward any of these, inward from where the fingers point."""
    past_the_spout: tuple[float, ...] = (0.0, radians(25))
    """With one, it may tip so far inward of that. The forearm's roll then spares the wrist."""
    spout_within: tuple[float, float] = (radians(-20), radians(125))
    """A spout is used only if it lies between these, inward from where the fingers point."""
    least_tilt: float = radians(15)
    most_tilt: float = radians(95)
    """The tilt that brings the liquid to the lip is stretched to lie between these, so that it runs."""
    dregs: float = 0.05
    """This share of the hollow runs out with no more tilt."""
    headroom: float = 1.25
    """The hollow has its full width up to this many times the depth of its liquid."""
    ready_tilt: float = 0.08
    """It arrives and leaves with this share of the tilt at which it runs."""
    drawn_back: float = 0.04
    raised: float = 0.04
    """The lip is then so far outside the other's rim, and so much higher than it need be."""
    lip_height: float = 0.03
    gap: float = 0.015
    """The lip is at least `lip_height` above the rim, and all else keeps this far from the other vessel."""
    hand_radius: float = 0.05
    flank: float = 2.0
    """What must be cleared falls away from the rim at this slope, so that the hand's height never jumps."""
    rounding: float = 0.003
    """The highest of several clearances is a soft maximum, on this scale."""


STYLE = PouringStyle()
TILTS = np.radians(np.arange(0.0, 121.0, 5.0))
WHOLE_POUR = np.array([(0.0, 0.5, 1.0, 1.0, 0.0), (0.0, 0.0, 0.0, 1.0, 1.0)])  # `tipped`, and `poured`
GRAIN = 0.012  # metres to which points are thinned for the test of room
_AROUND = np.vstack([np.eye(3), -np.eye(3)])
_STEPS = (np.arange(24) + 0.5) / 24
_ACROSS, _UP = (each.ravel() for each in np.meshgrid(2.0 * _STEPS - 1.0, _STEPS))
_CHORDS = np.sqrt(1.0 - _ACROSS**2)  # a cylinder's section, in cells that are this deep


class Flow(FileModel):
    """Says what is poured into what."""

    source: str = Field(alias="from")
    """This vessel is poured from."""
    into: FrameName
    """This frame is in the middle of the opening. An object that is no vessel is a drain."""
    level: Annotated[float, Field(ge=0, le=1)] = 1.0
    """The pour ends when the other is this full, or the source is empty."""

    @model_validator(mode="after")
    def _has_two_ends(self) -> Self:
        if self.source == self.receiver:
            raise ValueError(f"{self.source} cannot be poured into itself")
        return self

    @property
    def receiver(self) -> str:
        return MemberRef.parse(self.into).object


class Contents(NamedTuple):
    """Holds a vessel's hollow, the `OBJECT.STATE` of its level, and the cubic metres in it."""

    vessel: Vessel
    hollow: Hollow
    state: str
    volume: float

    @classmethod
    def of(cls, world: World, id: str) -> Self:
        if not (vessel := world.scene.things[id].vessel):
            raise ActionFailed("algorithm", f"{id} is no vessel. Give it the trait `vessel`")
        hollow = hollow_of(world, id, vessel.content, world.frame(id, vessel.rim))
        state = f"{id}.{vessel.content}"
        return cls(vessel, hollow, state, hollow.volume_at(world.value(state)))


class Transfer:
    """Moves a volume out of one vessel, and into another or down a drain."""

    def __init__(self, world: World, flow: Flow) -> None:
        self.source = Contents.of(world, flow.source)
        self.receiver = other = (
            Contents.of(world, flow.receiver) if world.scene.things[flow.receiver].vessel else None
        )
        room = other.hollow.volume_at(flow.level) - other.volume if other else np.inf
        self.volume = max(min(self.source.volume, room), 0.0)

    def levels(self, share: float) -> dict[str, float]:
        """Return the levels by `OBJECT.STATE`, once a share of the volume has gone."""
        ends = ((self.source, -share * self.volume), (self.receiver, share * self.volume))
        return {each.state: each.hollow.level_for(each.volume + gain) for each, gain in ends if each}


class Pouring:
    """Poses a carried vessel with its lip over an opening, as low as clears that and what it stands on.

    Its ways are the directions in which it may tip. In each, all is measured from the lip, with x ahead.
    """

    def __init__(self, task: Task, flow: Flow) -> None:
        world, self.transfer = task.world, Transfer(task.world, flow)
        vessel = self.transfer.source.vessel
        rim = world.frame(flow.source, vessel.rim)
        hold, grip = targets.carried(task)
        wrist = flat(rim.inverse() @ world.pose(flow.source, grip.part) @ hold.T_wrist_part.inverse())
        palm = wrist[:3] + rotations.rotate(
            wrist[3:], np.array(task.body.offsets["left_middle1"]) * (0, 0, 1)
        )
        hand = (np.array([wrist[:3], palm])[:, None] + STYLE.hand_radius * _AROUND).reshape(-1, 3)
        points = np.vstack([outer_points(world, flow.source, rim), hand])

        lips, bearings = _ways(world, flow.source, vessel, wrist, targets.acting_side(task))
        self._points = turned(points - lips[:, None], -bearings[:, None])
        from_lips = np.hstack([turned(-lips, -bearings), rotations.about_z(-bearings)])
        self._wrists = composed(from_lips, wrist)
        self._volumes = _volumes_below(self.transfer.source.hollow, lips[0])

        self.opening = world.frame(*targets.look_up(world, flow.into, "frames")).position
        self._radius = self._base = 0.0
        if other := self.transfer.receiver:
            self._radius = other.vessel.rim_radius
            self._base = outer_points(world, flow.receiver, Pose(self.opening))[:, 2].min()
        self.options = self._with_room(Obstacles.of(world).without(flow.source), flow)
        """Each is a way to tip, and a heading in the world to tip toward."""

    def _with_room(self, things: Obstacles, flow: Flow) -> list[tuple[int, float]]:
        """Return the options that keep the vessel and the hand out of things, or raise ActionFailed."""
        hits = {}
        for way in range(len(self._wrists)):
            points = self.poses(way, *WHOLE_POUR)[1].reshape(-1, 3)
            points = np.unique(np.round(points / GRAIN), axis=0) * GRAIN
            for heading in hands.spins(np.pi):
                hits[way, heading] = things.within(self.opening + turned(points, heading), 0.0)
        if all(hits.values()):
            reason = f"{hits[0, 0.0]} leaves no room to tip {flow.source} over {flow.receiver}"
            raise ActionFailed("no_room", f"{reason}. Stand {flow.receiver} somewhere more open")
        return [option for option, hit in hits.items() if not hit]

    def poses(self, way: int, tipped: Array, poured: Array) -> tuple[Array, Array]:
        """Return the wrist (n, 7) and the points of the vessel and hand (n, point, 3), from the opening.

        `tipped` goes from 0, where it is ready, to 1 where it runs. `poured` is the share that has gone.
        """
        left = self.transfer.source.volume - poured * self.transfer.volume
        brimming = np.interp(-left, -self._volumes, TILTS)
        running = np.interp(brimming, (0.0, STYLE.most_tilt), (STYLE.least_tilt, STYLE.most_tilt))
        turns = rotations.about_y(running * (STYLE.ready_tilt + (1.0 - STYLE.ready_tilt) * tipped))
        lips = np.outer(tipped - 1.0, (self._radius + STYLE.drawn_back, 0.0, 0.0))
        points = lips[:, None] + rotations.rotate(turns[:, None], self._points[way])
        outside = np.maximum(rotations.length(points[..., :2]) - self._radius - STYLE.gap, 0.0)
        rises = np.maximum(-STYLE.flank * outside, self._base) + STYLE.gap - points[..., 2]
        rises = np.column_stack([rises, np.full(len(rises), STYLE.lip_height)])
        lips[:, 2] = STYLE.rounding * np.logaddexp.reduce(rises / STYLE.rounding, axis=1)
        lips[:, 2] += STYLE.raised * (1.0 - tipped)
        points[..., 2] += lips[:, 2:]
        return composed(np.hstack([lips, turns]), self._wrists[way]), points


@lru_cache(maxsize=4)  # each phase of the action asks, and then its plan
def pouring_for(world: World, human: str, side: Side, flow: Flow) -> Pouring:
    return Pouring(Task(world, human, flow.source, side=side), flow)


def _ways(world: World, id: str, vessel: Vessel, wrist: Array, side: Side) -> tuple[Array, Array]:
    """Return where the liquid may leave (way, 3), and the bearing to tip toward. All is seen from the rim."""
    x, y, _ = rotations.rotate(wrist[3:], (0.0, 0.0, -1.0))
    fingers, inward = atan2(y, x), -OUTWARD[side]
    if SPOUT in world.scene.things[id].frames:
        x, y, z = (world.frame(id, vessel.rim).inverse() @ world.frame(id, SPOUT)).position
        if STYLE.spout_within[0] < inward * wrap(atan2(y, x) - fingers) < STYLE.spout_within[1]:
            bearings = atan2(y, x) + inward * np.array(STYLE.past_the_spout)
            return np.tile((x, y, z), (len(bearings), 1)), bearings
    bearings = fingers + inward * np.array(STYLE.bearings)
    return np.column_stack([vessel.rim_radius * direction(bearings), np.zeros(len(bearings))]), bearings


def _volumes_below(hollow: Hollow, lip: Array) -> Array:
    """Return how much stays below the lip at each of the TILTS, taking the hollow for a cylinder."""
    depth = min(STYLE.headroom * (hollow.full - hollow.floor), -hollow.floor)
    ahead, up = hollow.radius * _ACROSS - np.hypot(*lip[:2]), hollow.floor + depth * _UP - lip[2]
    is_below = np.outer(np.cos(TILTS), up) < np.outer(np.sin(TILTS), ahead)
    shares = np.maximum(is_below @ _CHORDS / _CHORDS.sum() - STYLE.dregs, 0.0)
    shares[np.argmax(shares == 0.0) + 1 :] = -1.0  # so that an empty one has the first tilt that drains it
    return np.asarray(shares * hollow.volumes[-1] * depth / (hollow.full - hollow.floor))
