"""This module plays a clip that ends or starts on a seat."""

import numpy as np

from ahmss_algorithms.clips.sitting import SeatCapture
from ahmss_algorithms.manipulation import targets
from ahmss_algorithms.manipulation.in_place import meet_in_place
from ahmss_algorithms.postures import rest
from ahmss_core.contracts.planning import (
    Alternatives,
    Extent,
    GroundPose,
    PhaseTiming,
    Requirement,
    RootTrajectory,
    Route,
    Support,
    Task,
)
from ahmss_core.contracts.track import MotionTrack, feet_channel, hand_channel
from ahmss_core.geometry.ground import Ground
from ahmss_core.geometry.seats import seat_for
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import smoothstep, time_grid
from ahmss_core.math.planar import turned, wrapped
from ahmss_core.skeleton import ANGLES, HEADING, OUTWARD, POSITION, SIDES, SLOT
from ahmss_motions.clip import Clip

SeatClip = Clip | SeatCapture
CLIP_STATURE = 1.72  # metres
BOW = 0.32  # how far ahead of the pelvis the head and hands go in standing up, as a share of stature
BOW_BASE, BOW_PER_DESCENT, BOW_RANGE = 0.3, 0.75, (0.5, 1.12)  # shares of the clip's bow
HAND_SLIDE = 0.3  # share of the thigh along which a bow slides the hands
SEATED_PITCH, SLIDE_PITCH = -0.14, 0.7  # radians of pelvis pitch where that starts, and that it takes
HAND_OUT, HAND_UP, HAND_APPROACH = 0.12, 0.16, 0.75  # metres off the thigh, and the exponent of their decay


class OnSeat:
    """This player warps the pelvis's path to run between the stance and the seat, while the feet stay put."""

    def __init__(self, task: Task, clip: SeatClip, seat: str, seconds: float, *, sits: bool) -> None:
        self._task, self._clip, self._seconds, self._sits = task, clip, seconds, sits
        self._seat = seat_for(task.body, task.world, *targets.look_up(task.world, seat, "surfaces"))
        self._support = Support.seated_on(seat) if sits else Support()
        self._footprints = rest.footprints_of(task.body, task.person)
        self._lap = rest.share_of_lap(task.body, self._seat, task.obstacles)

    def require(self) -> Requirement:
        place = GroundPose(self._seat.stance) if self._sits else None
        return Requirement(("legs",), self._seconds, ground_pose=place)

    def route(self, alternatives: Alternatives) -> Route:
        task, now = self._task, self._task.world.time
        times = time_grid(now, now + self._seconds)
        places = self._warped(len(times))[:, [0, 1, 2, HEADING]]
        choice, time_warps = meet_in_place(task, alternatives, places[-1], times[-1], seated=self._sits)
        at_rest = rest.seated(self._lap) if self._sits else rest.standing(task.body)
        return Route(
            root=RootTrajectory.from_places(times, places),
            rest=at_rest,
            end=float(times[-1]),
            support=self._support,
            choice=choice,
            time_warps=time_warps,
            extent=Extent(ahead=0.0 if self._sits else BOW * task.body.height),
        )

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        body, times = self._task.body, time_grid(timing.start, timing.end)
        postures = self._warped(len(times))
        pitch = postures[:, SLOT["pelvis"]][:, 1]
        along = self._lap + HAND_SLIDE * smoothstep((pitch - SEATED_PITCH) / SLIDE_PITCH)
        places = postures[:, [0, 1, 2, HEADING]]
        laps = [rest.lap_wrists(body, places, self._footprints, side, along) for side in SIDES]
        weights = self._clip.signal("lap", np.linspace(0.0, 1.0, len(times)))
        channels = {
            "posture": postures,
            "feet": feet_channel(rest.flat_feet(body, self._footprints, Ground.of(self._task.world))),
        }
        # Each hand comes onto its thigh from above and outside.
        for side, lap in zip(SIDES, laps, strict=True):
            lap[:, :3] += (
                turned((0.0, OUTWARD[side] * HAND_OUT, HAND_UP), postures[:, HEADING])
                * np.maximum(1.0 - weights, 0.0)[:, None] ** HAND_APPROACH
            )
            channels |= hand_channel(side, lap, weights)
        return MotionTrack(timing.start, timing.end, times, channels)

    def _warped(self, count: int) -> Array:
        """Return `count` postures of the clip, motion-warped to meet the standing and the seated pose."""
        body, seat = self._task.body, self._seat
        standing, seated = rest.standing(body).copy(), rest.seated(self._lap)
        standing[0], standing[1], heading = rest.place_over(body, self._footprints)
        standing[HEADING] = heading
        seated[POSITION], seated[HEADING] = seat.pelvis, heading + wrapped(seat.stance.heading - heading)
        first, last = (standing, seated) if self._sits else (seated, standing)

        shares = np.linspace(0.0, 1.0, count)
        clip = self._clip.postures(shares)
        late = smoothstep(shares)[:, None]
        # The less far the hips have to go, the less the trunk needs to bow.
        descent = BOW_PER_DESCENT * (last - first)[2] / (clip[-1, 2] - clip[0, 2] or 1.0)
        bow = np.clip(BOW_BASE + descent * CLIP_STATURE / body.height, *BOW_RANGE)
        plain = clip[0] * (1 - late) + clip[-1] * late
        clip[:, ANGLES] = (plain + bow * (clip - plain))[:, ANGLES]
        postures = clip + (first - clip[0]) * (1 - late) + (last - clip[-1]) * late
        travelled = clip[:, POSITION] - clip[0, POSITION]
        ahead, up = (travelled[:, axis] / (travelled[-1, axis] or 1.0) for axis in (0, 2))
        postures[:, POSITION] = (
            first[POSITION] + np.column_stack([ahead, ahead, up]) * (last - first)[POSITION]
        )
        postures[:, POSITION] += turned(travelled * (0.0, 1.0, 0.0) * (1 - late), heading)
        return postures
