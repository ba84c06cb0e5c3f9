"""This plug-in draws a seat back with one hand, until there is room to stand before it."""

from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np
import shapely

from ahmss_algorithms.locomotion.algorithm import GaitAlgorithm
from ahmss_algorithms.locomotion.balance import pelvis_path, setting_off
from ahmss_algorithms.locomotion.footsteps import footsteps_along
from ahmss_algorithms.locomotion.generator import GaitRequest
from ahmss_algorithms.locomotion.style import moving_pace
from ahmss_algorithms.locomotion.terrain import over_ground
from ahmss_algorithms.manipulation.arm_motion import plan_reach
from ahmss_algorithms.manipulation.grip_options import ready_fingers
from ahmss_algorithms.manipulation.pose_generator import HandTarget
from ahmss_algorithms.manipulation.targets import acting_side
from ahmss_algorithms.navigation.path_timing import eased
from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.arm_fit import arm_slots
from ahmss_algorithms.postures.seated_rest import arm_clear_of
from ahmss_algorithms.postures.surroundings import Surroundings
from ahmss_algorithms.postures.trunk_poses import bent
from ahmss_algorithms.seating.drawing import STRIDE_ROOM, Drawing, plan_drawing
from ahmss_algorithms.seating.places import room_for
from ahmss_algorithms.seating.room import SeatRoom
from ahmss_core.contracts.planning import (
    Alternatives,
    BodyPart,
    Extent,
    Footsteps,
    GroundPose,
    PhaseTiming,
    Requirement,
    RootTrajectory,
    Route,
    TimeWarp,
    TrunkPoses,
)
from ahmss_core.contracts.track import MotionTrack, hand_channel
from ahmss_core.errors import ActionFailed
from ahmss_core.file_model import FileModel
from ahmss_core.geometry import hands
from ahmss_core.geometry.seats import with_seat_moved
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import TABLE_RATE, minimum_jerk, smooth_ceiling, smoothed, smoothstep, time_grid
from ahmss_core.math.planar import turned, wrapped
from ahmss_core.scene.references import GripName, SurfaceName
from ahmss_core.skeleton import POSITION, SLOT

LEAST_SECONDS, SECONDS_PER_METRE = 0.55, 1.0  # of the pull
LEAST_RETREAT = 0.07  # metres; the feet stay for less
BACKING_SPEED, GET_GOING = 0.8, 0.3  # m/s, and seconds either way over which that changes
COMING_TO_REST = 0.2  # seconds after the last step
ELBOW_SECONDS = 0.2  # either way, over which the arm's angles are smoothed
WAITING_SECONDS = 0.2  # either way, over which the seat slows for a foot
CLOSING = 0.14  # the share of a reach in which the fingers close or open
OFF_THE_GRIP, LIFTING = 0.06, 0.3  # metres by which the hand lifts off, and in what share of a reach
STOOP_SLOWING = 0.4  # the share by which each radian of lean lengthens a reach


class DrawSeatSettings(FileModel):
    """These settings name the seat, and the grip by which it is drawn."""

    seat: SurfaceName
    """This seat is drawn back."""
    moved_by: GripName
    """The hand draws it by this grip."""


_drawing_in = lru_cache(maxsize=4)(plan_drawing)  # for all the phases of a plan


class DrawSeat(GaitAlgorithm):
    """Plans the reach in a phase that fades in, the release in one that fades out, and else the pull.

    Where no room is wanted, or none is to be had, they take no time.
    """

    Settings = DrawSeatSettings

    @cached_property
    def _settings(self) -> DrawSeatSettings:
        return DrawSeatSettings.model_validate(self.task.settings)

    @property
    def _room(self) -> SeatRoom:
        return room_for(self.task, self._settings.seat, self._settings.moved_by)

    @property
    def _drawing(self) -> Drawing:
        return _drawing_in(self._room, acting_side(self.task), self._settings.moved_by)

    def require(self) -> Requirement:
        if not self._room.distance_out:
            return Requirement(("legs",), must_be_afoot=True)  # such a phase is left out if it takes no time
        task, drawing = self.task, self._drawing
        hand: BodyPart = "left hand" if task.side == "left" else "right hand"
        lean = float(drawing.trunk_poses[int(task.fade == "out"), 0])
        seconds = (task.seconds or 0.0) * (1.0 + STOOP_SLOWING * lean)
        claims: tuple[BodyPart, ...] = (hand, "legs") if task.fade == "none" else (hand,)
        return Requirement(
            claims,
            seconds,
            ground_pose=GroundPose(drawing.stance),
            must_be_afoot=True,
            cost=drawing.cost,
            can_take_care=True,
        )

    def route(self, alternatives: Alternatives) -> Route:
        task, body, now, room = self.task, self.task.body, self.task.world.time, self._room
        if any(each.seconds for each in alternatives[0]):
            raise ActionFailed("conflict", f"{room.thing} takes the whole body. Put it on a line of its own")
        start, steps = rest.footprints_of(body, task.person), Footsteps()
        here = np.array(rest.place_over(body, start))
        last = self._drawing.places[1] if room.distance_out else here
        end = (
            now
            + bool(room.distance_out) * (LEAST_SECONDS - SECONDS_PER_METRE * room.distance_out) / task.pace
        )
        if (retreat := np.linalg.norm((last - here)[:2])) > LEAST_RETREAT:
            there = np.r_[last[:2], here[2] + wrapped(last[2] - here[2])]
            move = eased(
                np.array([here, there]), np.array([retreat / BACKING_SPEED / moving_pace(task)]), GET_GOING
            )
            rows = footsteps_along(body, self.style, move, start, task.pace, np.zeros((len(move.times), 2)))
            steps = setting_off(body, rows, now)
            end = max(end, float(steps.landing_times[-1]) + COMING_TO_REST)
        times, standing = time_grid(now, end), rest.standing(body)
        root, steps = over_ground(
            body, self.ground, start, steps, times, pelvis_path(body, self.style, start, steps, times)
        )
        time_warps = tuple(TimeWarp.starting_at(now) for _ in alternatives[0])
        return Route(
            root=root,
            rest=standing,
            end=end,
            footsteps=steps,
            time_warps=time_warps,
            extent=self._extent(last),
        )

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        return self._pull(timing) if self.task.fade == "none" else self._fade(timing)

    def _extent(self, place: Array) -> Extent:
        """Return how far the drawn seat reaches from a place, so that others keep clear of it."""
        outlines = self._room.solids_after(self._room.distance_out).outlines(-np.inf, np.inf)
        ahead, aside = turned(shapely.get_coordinates(outlines) - place[:2], -place[2]).T
        return Extent(max(ahead.max(), 0.0), np.abs(aside).max()) if self._room.distance_out else Extent()

    def _fade(self, timing: PhaseTiming) -> MotionTrack:
        """Return the hand's way onto the grip, or off it where the seat has got to."""
        body, room, drawing, end = self.task.body, self._room, self._drawing, int(self.task.fade == "out")
        away = np.linspace(1 - end, end, len(time_grid(timing.start, timing.end)))[:, None]
        ready, closed = ready_fingers(body, drawing.grip), hands.closed_fingers(body, drawing.grip)
        wrist, off = drawing.wrists[end], np.r_[OFF_THE_GRIP * drawing.way_off, np.zeros(4)]
        wrists = wrist + off * smoothstep((away - CLOSING * (1 - end)) / LIFTING)
        target = HandTarget(wrists, closed + (ready - closed) * smoothstep(away / CLOSING), gaze=1.0 - end)
        time_warp = TimeWarp(
            np.zeros(1), np.array([timing.start]), {}, TrunkPoses.from_rows(drawing.trunk_poses[[end]])
        )
        world = with_seat_moved(
            self.task.world, room.thing, room.seat.stance.heading, end * room.distance_out
        )
        task = replace(self.task, world=world)
        return plan_reach(task, replace(timing, time_warp=time_warp), target)

    def _pull(self, timing: PhaseTiming) -> MotionTrack:
        """Return the steps back, if there are any, with the hand on the grip."""
        assert timing.route
        task, body, root = self.task, self.task.body, timing.route.root
        room, drawing = self._room, self._drawing
        side, shares = acting_side(task), self._progress(root, room)[:, None]
        trunk_poses = drawing.trunk_poses[0] + np.diff(drawing.trunk_poses, axis=0) * shares
        offsets, shifts = bent(body, np.zeros_like(timing.route.rest), trunk_poses)
        offsets[:, POSITION] = turned(shifts, root.headings)
        request = GaitRequest(
            body=body,
            style=self.style,
            root=root,
            start=rest.footprints_of(body, task.person),
            footsteps=timing.route.footsteps,
            trunk_poses=np.zeros_like(trunk_poses),
            offsets=offsets,
        )
        around = Surroundings(task.world, task.obstacles.without(room.thing))
        walk = self.gait_track(request, around, timing.start, timing.end)

        if drawing.is_behind:
            shares = self._behind_the_feet(shares, walk.channels["feet"].reshape(len(shares), 2, -1))
        wrists = drawing.wrists[0] + np.pad(room.shifts(shares[:, 0] * room.distance_out), ((0, 0), (0, 4)))
        postures = walk.channels["posture"].copy()
        angles = arm_clear_of(body, side, postures, wrists, room.obstacles).angles
        postures[:, arm_slots(side)] = smoothed(angles, ELBOW_SECONDS * TABLE_RATE)
        postures[:, SLOT[f"{side}_fingers"]] = hands.closed_fingers(body, drawing.grip)
        return replace(walk, channels={**walk.channels, "posture": postures, **hand_channel(side, wrists)})

    def _behind_the_feet(self, shares: Array, feet: Array) -> Array:
        """Return the seat's shares of its way, held back until the foot that leaves last has made room."""
        distance = -self._room.distance_out
        backed = ((feet[0, :, :2] - feet[..., :2]) @ self._room.ahead).min(axis=1, keepdims=True)
        most = 1.0 + (backed - backed[-1] + STRIDE_ROOM) / distance
        early = smooth_ceiling(np.maximum(shares - most, 0.0), round(WAITING_SECONDS * TABLE_RATE))
        return shares - early * smoothstep(4 * np.minimum(shares, 1.0 - shares))

    @staticmethod
    def _progress(root: RootTrajectory, room: SeatRoom) -> Array:
        """Return the share of its way that the seat has gone: with the body, and by the arm for the rest."""
        even = minimum_jerk(np.linspace(0.0, 1.0, len(root.times)))
        backed = np.maximum.accumulate(
            (root.positions[:, :2] - root.positions[0, :2]) @ room.ahead / room.distance_out
        )
        return even + (backed - backed[-1] * even) * smoothstep(4 * np.minimum(even, 1.0 - even))
