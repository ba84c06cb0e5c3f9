"""This plug-in holds a thing out, clear of the legs or over something, and opens the hands on it."""

from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from ahmss_algorithms.manipulation import targets
from ahmss_algorithms.manipulation.drop_spots import Receiver, receiver_in
from ahmss_algorithms.manipulation.load_release import LoadRelease
from ahmss_algorithms.manipulation.loads import Load
from ahmss_algorithms.manipulation.placement import Bounds
from ahmss_algorithms.plugins.keyframe import Keyframe
from ahmss_algorithms.postures.hand_spheres import hand_spheres
from ahmss_core.body import kinematics
from ahmss_core.contracts.algorithm import HumanAlgorithm
from ahmss_core.contracts.planning import PhaseTiming, Requirement
from ahmss_core.contracts.track import MotionTrack
from ahmss_core.file_model import FileModel
from ahmss_core.geometry import hands
from ahmss_core.geometry.landing import GRAVITY, things_below
from ahmss_core.geometry.obstacles import HIGH
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import smoothstep
from ahmss_core.math.planar import flat, turned
from ahmss_core.skeleton import OUTWARD, SLOT
from ahmss_core.spatial import Pose

# These are shares of stature: where the wrist is from the chest, and the thing's near side from the midline.
AHEAD, BELOW, ASIDE, PAST_THE_LEGS = 0.18, 0.085, 0.19, 0.17
NEAR_A_TOP, ABOVE_TOPS = 0.2, 0.07  # metres; beside a table, the thing is held out higher than that
OUTWARD_TURN = 20.0  # degrees by which the fingers point away from the body
BACKING_OFF = 0.06, 0.1, 0.14  # metres that the open hand may go from the thing
BACKED_OFF = 0.45  # the share of the phase by which it has
ROOM = 0.015  # metres between it and the falling thing that are enough, though a walker sways
OPEN_SECONDS = 0.6  # are assumed for that phase, since the others must find the same keys
LOOKS = np.linspace(0.0, 0.3, 11)  # seconds into the fall
OPENING, EYES_FOLLOW = 0.24, 0.55  # seconds
EYES_DOWN = 0.3  # the share of stature by which the gaze follows it


class ReleaseSettings(FileModel):
    """Holds the settings of a `release` phase. The other phases of its action are given the same."""

    over: Receiver = ()
    """One of these optional object parameters may name what it is held over."""
    slips: Annotated[float, Field(gt=0, le=0.5)] = 0.1
    """The hands have this many seconds to get out of its way, before the thing falls."""


class Release(HumanAlgorithm):
    """Holds the thing out in a fade in, opens the hands with no fade, and brings them back in a fade out."""

    Settings = ReleaseSettings

    def require(self) -> Requirement:
        return self._motion.require()

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        track = self._motion.plan(timing)
        if isinstance(self._motion, LoadRelease) or self.task.fade == "in":
            return track
        postures = track.channels["posture"].copy()
        fingers = postures[:, SLOT[f"{self.task.side}_fingers"]]
        seconds = (
            track.times - timing.start if self.task.fade == "none" else np.full(len(postures), EYES_FOLLOW)
        )
        fingers += (hands.SHAPES["open"] - fingers) * smoothstep(seconds / OPENING)[:, None]
        gaze = track.channels["gaze"].copy()
        gaze[:, 2] -= EYES_DOWN * self.task.body.height * smoothstep(seconds / EYES_FOLLOW)
        return replace(track, channels={**track.channels, "posture": postures, "gaze": gaze})

    @cached_property
    def _motion(self) -> LoadRelease | Keyframe:
        task = self.task
        receiver = receiver_in(task.world, ReleaseSettings.model_validate(task.settings).over)
        if load := Load.carried_by(task.world, task.human, task.side):
            return LoadRelease(task, load, receiver)
        held, opened = self._keys(receiver)
        keys = {"in": [held], "none": [held, opened | {"when": BACKED_OFF}, opened], "out": [opened]}[
            task.fade
        ]
        return Keyframe(replace(task, settings={"keys": keys, "let_go": task.fade == "out"}))

    def _keys(self, receiver: str) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the keys of one hand that holds the thing out, and of that hand once it has opened."""
        task, side = self.task, targets.acting_side(self.task)
        (hold, grip), wrist, height = targets.carried(task), targets.upright_wrist(task), task.body.height
        # A key's frame is at the thing's origin, with x along the fingers.
        frame = task.world.pose(hold.object, grip.part) @ hold.T_wrist_part.inverse() @ wrist.inverse()
        low, high = Bounds.of(task.world, hold.object, frame)
        inward = np.array([1.0, -OUTWARD[side], 1.0])
        if receiver:
            key: dict[str, Any] = {"over": receiver, "spin": 180}
            shift = -np.r_[(low + high)[:2] / 2, low[2]] * inward
        else:
            key = {"at": "chest", "turn": -OUTWARD_TURN}
            shift = np.array([AHEAD, -ASIDE, -BELOW]) * height - wrist.position * inward
            nearest = max(low[1] * inward[1], high[1] * inward[1])
            shift[1] = min(shift[1], -PAST_THE_LEGS * height - nearest)
            shift[2] = max(shift[2], self._top_under(shift * inward) + ABOVE_TOPS - low[2])
        away = inward * self._way_off(wrist)
        key["put"] = hold.object
        return key | {"shift": shift.tolist()}, key | {"shift": (shift + away).tolist()}

    def _top_under(self, held: Array) -> float:
        """Return the height of the highest top near a point. Both are measured from the chest."""
        task = self.task
        chest = kinematics.forward(task.body, task.person.posture, fingers=False).point("spine3")
        point = chest + turned(held, task.person.place.heading)
        near = things_below(task.world, task.object).near(point, NEAR_A_TOP)
        tops = near.solids[:, HIGH][:, 2] - chest[2]
        return float(tops[tops < 0.0].max(initial=-np.inf))

    def _way_off(self, wrist: Pose) -> Array:
        """Return the least move of the open hand that takes it out of the way of the falling thing."""
        task, side = self.task, targets.acting_side(self.task)
        slips = ReleaseSettings.model_validate(task.settings).slips
        spheres = hand_spheres(task.body, side, tuple(hands.SHAPES["open"].tolist()))
        centres = wrist.position + rotations.rotate(wrist.rotation, spheres[:, :3])
        ways = np.array([each for each in product((-1.0, 0.0, 1.0), repeat=3) if any(each) and each[2] >= 0])
        ways /= np.linalg.norm(ways, axis=1, keepdims=True)
        ways = ways[np.argsort(ways @ rotations.rotate(wrist.rotation, hands.opening(side)), kind="stable")]
        moves = np.concatenate([each * ways for each in BACKING_OFF])
        # As the thing sees it, the hand also goes up as fast as the thing falls.
        shares = smoothstep((slips + LOOKS) / (BACKED_OFF * OPEN_SECONDS))
        paths = moves[:, None] * shares[:, None] + np.outer(GRAVITY * LOOKS**2 / 2, (0.0, 0.0, 1.0))
        gaps = targets.left_behind(task, flat(wrist)).distance(paths[:, :, None] + centres, 0.05)
        return np.asarray(moves[(spheres[:, 3] - gaps).max(axis=(1, 2)).clip(min=-ROOM).argmin()])
