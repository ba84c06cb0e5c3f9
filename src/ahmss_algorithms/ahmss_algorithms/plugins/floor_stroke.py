"""This plug-in works a long tool over the floor with both hands, as in sweeping, mopping or raking."""

from dataclasses import replace
from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import Field

from ahmss_algorithms.manipulation import drives, targets
from ahmss_algorithms.manipulation.arm_motion import plan_reach
from ahmss_algorithms.manipulation.grip_options import ready_fingers
from ahmss_algorithms.manipulation.pose_generator import HandTarget
from ahmss_algorithms.navigation.long_tool_stance import ToolHold, easiest_hold, place_to_work
from ahmss_algorithms.plugins.both_hands import CLOSING, merged
from ahmss_algorithms.plugins.stroke import Period, Variation, closed_curve, rhythm
from ahmss_core.contracts.algorithm import HumanAlgorithm
from ahmss_core.contracts.planning import GroundPose, PhaseTiming, Requirement, Task, TimeWarp, TrunkPoses
from ahmss_core.contracts.track import MotionTrack
from ahmss_core.errors import ActionFailed
from ahmss_core.file_model import FileModel
from ahmss_core.geometry import hands
from ahmss_core.geometry.ground import Ground
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import smoothstep, time_grid
from ahmss_core.math.planar import composed, placed
from ahmss_core.scene.references import FrameName, GripName
from ahmss_core.skeleton import OTHER, SIDES
from ahmss_core.spatial import Vec

HOVER = 0.04  # metres above the floor, from which the first stroke comes down
UPPER_HAND = 0.7  # the share of stature up the shaft at which the other hand likes to be
HANDS_APART = 0.22, 0.32  # the least and the most metres by which it likes to be above the holding hand
SOFT_LANDING = 0.01  # metres over which a loop that goes below the floor is rounded off onto it


class FloorStrokeSettings(FileModel):
    """Holds the settings of a `floor_stroke` phase. Every phase of an action gives the same."""

    put: FrameName
    """This frame of the tool goes on the floor. Its z runs up the shaft, and its y along the strokes."""
    grip: GripName
    """The other hand takes this, further up the shaft. It takes the alternative that suits the person."""
    spot: tuple[float, float] | None = None
    """This is the x and y of the strokes' middle. By default it is before the person."""
    loop: Annotated[tuple[Vec, ...], Field(min_length=2, max_length=64)]
    """The head goes round these points, which are metres ahead, inward and up. It stays above the floor."""
    period: Period
    """One stroke takes about this many seconds."""
    variation: Variation = 0.15
    """Strokes differ from each other by up to this share."""


class FloorStroke(HumanAlgorithm):
    """Takes a tool's head round a loop, with both hands on its shaft and the trunk turning after it."""

    Settings = FloorStrokeSettings

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._settings = settings = FloorStrokeSettings.model_validate(task.settings)
        grips = targets.grips_named(task.world, settings.grip)
        liked = np.clip(UPPER_HAND * task.body.height, *np.add(targets.carried(task)[1].at[2], HANDS_APART))
        self._upper = min(grips, key=lambda each: abs(each.at[2] - liked))
        self._loop = np.array(settings.loop)

    @cached_property
    def _hold(self) -> ToolHold:
        head = targets.look_up(self.task.world, self._settings.put, "frames")[1]
        return easiest_hold(self.task, head, self._upper, _above_floor(self._loop))

    def require(self) -> Requirement:
        task = self.task
        seconds = float(drives.contact_times(replace(task, fade="in"))[0])
        place = place_to_work(self._hold, self._loop, self._settings.spot) if task.fade == "in" else None
        return Requirement(
            ("left hand", "right hand"), seconds, (), place and GroundPose(place), must_be_afoot=True
        )

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        assert timing.route
        task, times = self.task, time_grid(timing.start, timing.end)
        first, last = timing.route.root.at(times[[0, -1]]).ground_places
        if not np.allclose(first, last, atol=HOVER):
            raise ActionFailed(
                "conflict", f"{task.object} is worked standing still. Put it on a line of its own"
            )
        moves = self._moves(times - timing.start)
        heads = placed(np.insert(last, 2, 0.0), self._hold.heads(moves))
        heads[:, 2] += Ground.of(task.world).heights(heads).max()
        wrists = {side: composed(heads, each) for side, each in self._hold.T_head_wrists.items()}
        trunk_poses, tracks = TrunkPoses.from_rows(self._hold.trunk_poses(moves)), []
        for side in SIDES:
            warp = TimeWarp(
                times - timing.start, times, {}, trunk_poses, {OTHER[side]: wrists[OTHER[side]][0, :3]}
            )
            target = HandTarget(wrists[side], self._upper_fingers(len(times)), looks_at=heads[:, :3])
            if side == task.side:
                hold, grip = targets.carried(task)
                fingers = hands.closed_fingers(task.body, grip, side)
                target = replace(target, fingers=fingers, carries=(hold.object, grip))
            target = replace(target, other_wrists=wrists[OTHER[side]])
            tracks.append(plan_reach(replace(task, side=side), replace(timing, time_warp=warp), target))
        return merged(*tracks)

    def _moves(self, times: Array) -> Array:
        """Return the head's moves (time, 3) from the strokes' middle. It hovers there in a fade."""
        hovering, settings = np.array([0.0, 0.0, HOVER]), self._settings
        if self.task.fade != "none":
            return np.tile(hovering, (len(times), 1))
        cycles, sizes = rhythm(self.task, settings.period, settings.variation, times)
        return _above_floor(hovering + (closed_curve(self._loop, cycles) - hovering) * sizes[:, None])

    def _upper_fingers(self, count: int) -> Array:
        """Return the upper hand's fingers (time, 6), which close as it arrives and open as it leaves."""
        body, shares = self.task.body, np.linspace(0.0, 1.0, count)[:, None]
        away = {"in": 1.0 - shares, "out": shares, "none": 0.0 * shares}[self.task.fade]
        ready, closed = ready_fingers(body, self._upper), hands.closed_fingers(body, self._upper)
        return closed + (ready - closed) * smoothstep(away / CLOSING)


def _above_floor(moves: Array) -> Array:
    """Return moves whose height is kept above zero by a softplus."""
    return np.column_stack([moves[:, :2], SOFT_LANDING * np.logaddexp(0.0, moves[:, 2] / SOFT_LANDING)])
