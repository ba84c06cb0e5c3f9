"""This plug-in has one hand hold the work still, or rest beside it, while the other works on it."""

from functools import lru_cache
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from ahmss_algorithms.manipulation import drives, targets
from ahmss_algorithms.manipulation.arm_motion import plan_reach
from ahmss_algorithms.manipulation.key_postures import KeyPostureGenerator
from ahmss_algorithms.manipulation.pose_generator import HandTarget
from ahmss_algorithms.manipulation.steadying import lowered
from ahmss_algorithms.manipulation.target_settings import HandShape, Target, channels_of
from ahmss_core.contracts.algorithm import HumanAlgorithm
from ahmss_core.contracts.planning import HAND_CLAIMS, PhaseTiming, Requirement, Task, WristConstraint
from ahmss_core.contracts.track import MotionTrack
from ahmss_core.geometry import hands
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import time_grid
from ahmss_core.math.planar import composed, flat
from ahmss_core.scene.member_ref import MemberRef
from ahmss_core.scene.world import World
from ahmss_core.skeleton import Side

RESTING_ARM = KeyPostureGenerator(elbow_room=-0.01)  # the forearm may lie on the table
# The hand is tried so many metres ahead of its place and inward, in turn. None is toward the other hand.
TRIED_SHIFTS = (
    (0.0, 0.0),
    (0.04, 0.0),
    (-0.04, 0.0),
    (0.0, -0.05),
    (0.08, -0.03),
    (-0.09, -0.03),
    (0.0, -0.11),
    (0.03, -0.17),
)


class SteadySettings(Target):
    """Says about where the palm goes, with the words of a key. Its height is found."""

    bare: Literal["flat"] = "flat"
    spin: Annotated[float, Field(ge=0, le=180)] = 180.0
    turn: float = 25.0
    dip: float = 6.0
    fingers: HandShape = "flat"
    """The hand has this shape, by name or as its six channels."""

    @model_validator(mode="after")
    def _is_an_empty_hand_on_an_object(self) -> Self:
        if self.put or self.anchor != "world":
            raise ValueError("a steadying hand is empty, and goes `at` a frame or `across` a surface")
        return self


class Steady(HumanAlgorithm):
    """Lays a hand on an object or on what bears it. Where there is no place for it, the phase is left out."""

    Settings = SteadySettings

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._settings = SteadySettings.model_validate(task.settings)

    def require(self) -> Requirement:
        task, settings, side = self.task, self._settings, targets.acting_side(self.task)
        if not len(options := _resting_wrists(task.world, task.human, side, settings)):
            return Requirement(needless=True)
        times = drives.contact_times(task)
        wrists = np.repeat(options[:, None], len(times), axis=1)
        key = drives.constraint_key(task, settings.name)
        constraint = WristConstraint(key, side, times, wrists, ({},) * len(times))
        return Requirement(
            (HAND_CLAIMS[side],),
            task.seconds or 0.0,
            (constraint,),
            must_arrive=task.fade != "out",
        )

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        task, settings = self.task, self._settings
        options = _resting_wrists(task.world, task.human, targets.acting_side(task), settings)
        wrist = options[drives.chosen_option(task, timing, settings.name)]
        rows = len(time_grid(timing.start, timing.end))
        target = HandTarget(np.tile(wrist, (rows, 1)), channels_of(settings.fingers), gaze=0.0)
        return plan_reach(task, timing, target, RESTING_ARM)


@lru_cache(maxsize=4)  # each phase of an action asks, and then its plan
def _resting_wrists(world: World, human: str, side: Side, settings: SteadySettings) -> Array:
    """Return the wrist's world pose (option, 7), for each way of coming at the work that has a place."""
    thing, grip = MemberRef.parse(settings.name).object, settings.bare_grip
    task = Task(world, human, thing, side=side)
    assert grip
    held = settings.attitude(side) @ hands.wrist_on(task.body, grip, side)
    moves = [Target.model_construct(shift=(*each, 0.0)).shifted(side) @ held for each in TRIED_SHIFTS]
    tried = composed(targets.work_frames(task, settings)[:, None], np.array([flat(each) for each in moves]))
    obstacles = Obstacles.of(world).without(*world.carried())
    wrists, is_borne = lowered(
        task.body,
        side,
        channels_of(settings.fingers),
        tried.reshape(-1, 7),
        obstacles,
        world.with_carriers(thing),
    )
    is_borne = is_borne.reshape(tried.shape[:2])
    firsts = wrists.reshape(tried.shape)[np.arange(len(tried)), is_borne.argmax(axis=1)]
    return np.asarray(firsts[is_borne.any(axis=1)])
