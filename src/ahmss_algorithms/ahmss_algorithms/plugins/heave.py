"""This plug-in lifts a load to the chest with both hands, or sets it down, with the knees and the back."""

from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from ahmss_algorithms.manipulation import drives
from ahmss_algorithms.manipulation.loads import Load, middle_of, upright_chest
from ahmss_algorithms.navigation.two_hand_stance import TwoHandStance, find_two_hand_stance
from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.arm_fit import FINE_SWIVELS, IMPOSSIBLE, arm_slots, fit_arm
from ahmss_algorithms.postures.trunk_poses import bent, leg_bones
from ahmss_core.body import kinematics
from ahmss_core.body.goals import Proposal
from ahmss_core.contracts.algorithm import HumanAlgorithm
from ahmss_core.contracts.inputs import LiveInputs
from ahmss_core.contracts.planning import GroundPose, PhaseTiming, Requirement, Task
from ahmss_core.contracts.track import MotionTrack, hand_channel
from ahmss_core.errors import ActionFailed
from ahmss_core.file_model import FileModel
from ahmss_core.geometry import hands
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import TABLE_RATE, minimum_jerk, smoothed, smoothstep, time_grid
from ahmss_core.math.planar import composed, flat, inverted, placed, seen_from, turned
from ahmss_core.scene.references import GripName, SurfaceName
from ahmss_core.skeleton import POSITION, SIDES, SLOT

# A path's shape is how far its level move and its rise lead the body, and metres of bow ahead and up.
PATH_SHAPES = np.array(
    list(product((0.0, -0.5, 0.5, -1.0, 1.0), (0.0, -0.4, 0.4, -1.0), (0.0, 0.05, 0.11), (0.02, 0.05)))
)
SAMPLES = 15  # times at which a path is tested


class HeaveStyle(NamedTuple):
    """Holds the numbers that shape a lift with both hands."""

    back_lag: float = 1.25
    knee_lead: float = 1.15
    """Over 1, these exponents make the knees straighten before the back does."""
    hand_over: float = 0.2
    """Carrying takes over in this share of the path, next to the chest."""
    arm_smoothing_seconds: float = 0.2
    leg_gap: float = 0.012
    leg_cost: float = 500.0
    """The load wants this many metres from the legs, and each that is missing costs this much strain."""
    most_penetration: float = 0.012
    """A path that takes the load this many metres into the legs is ruled out."""


STYLE = HeaveStyle()


class HeaveSettings(FileModel):
    """Holds the settings of a `heave` phase."""

    grip: GripName
    on: SurfaceName | None = None
    """This is where to set the load down. Without it, the load is lifted."""


class Heave(HumanAlgorithm):
    """Moves a load between its resting place and the chest, along the cheapest of a set of paths."""

    Settings = HeaveSettings

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._settings = HeaveSettings.model_validate(task.settings)
        self._lowers = self._settings.on is not None

    @cached_property
    def _stance(self) -> TwoHandStance:
        return find_two_hand_stance(self.task, self.task.world, self._settings.grip, on=self._settings.on)

    @cached_property
    def _load(self) -> Load:
        return Load.of(self._stance.world, self._stance.thing, self._stance.grip)

    def require(self) -> Requirement:
        seconds = float(drives.contact_times(replace(self.task, fade="in"))[0]) * self._stance.slowing
        return Requirement(
            ("left hand", "right hand"),
            seconds,
            ground_pose=GroundPose(self._stance.place),
            must_be_afoot=True,
        )

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        assert timing.route
        stance, body, times = self._stance, self.task.body, time_grid(timing.start, timing.end)
        stance.refuse_unless_met(timing)
        place, shares = timing.route.root.at(times[:1]).places, np.linspace(0.0, 1.0, len(times))
        up = minimum_jerk(shares[::-1] if self._lowers else shares)  # from 0 at the stance to 1 at the chest
        trunk_poses = stance.trunk_pose * np.column_stack(
            [*[1.0 - up**STYLE.back_lag] * 3, (1.0 - up) ** STYLE.knee_lead]
        )
        postures, shifts = bent(body, timing.route.rest, trunk_poses, seated=False)
        postures[:, POSITION] = shifts
        joints = kinematics.forward(body, postures, fingers=False)
        chests = joints.pose("spine3")

        middles = self._load_path(place, up, postures, chests)
        wrists = composed(middles[:, None], self._load.wrists(body))
        for number, side in enumerate(SIDES):
            fit = fit_arm(body, side, composed(inverted(chests), wrists[:, number]), FINE_SWIVELS)
            postures[:, arm_slots(side)] = smoothed(fit.angles, STYLE.arm_smoothing_seconds * TABLE_RATE)
            postures[:, SLOT[f"{side}_fingers"]] = hands.closed_fingers(body, stance.grip)
        postures += rest.breath(self.task.human, times)[:, None] * rest.BREATH
        points = np.tile((stance.part @ middle_of(stance.grip)).position, (len(times), 1))
        gaze = smoothstep((1.0 - up) * 2.0 - (0.0 if self._lowers else 0.8))
        weight = smoothstep((1.0 - up) / STYLE.hand_over)
        channels = {"posture": postures, "strength": weight, "shift": turned(shifts, place[0, 3])}
        channels["gaze"] = np.column_stack([points, gaze])
        for number, side in enumerate(SIDES):
            in_world = placed(np.repeat(place, len(times), axis=0), wrists[:, number])
            channels |= hand_channel(side, in_world, weight)
        return MotionTrack(timing.start, timing.end, times, channels)

    def step(self, track: MotionTrack, time: float, inputs: LiveInputs) -> Proposal:
        """Sample the track, without letting the spline carry the gaze past the load."""
        proposal = track.proposal(time)
        gaze = proposal.gaze
        return proposal._replace(gaze=gaze and gaze._replace(weight=min(gaze.weight, 1.0)))

    def _load_path(self, place: Array, up: Array, postures: Array, chests: Array) -> Array:
        """Return the grip's middle (time, 7) from the pelvis's place, on the cheapest path that is clear."""
        stance, load, body = self._stance, self._load, self.task.body
        start = seen_from(place, flat(stance.part @ middle_of(stance.grip))[None])[0]
        end = flat(load.on_chest(body))
        end[:3] += upright_chest(body) - (0.0, 0.0, place[0, 2])
        end[3:] *= np.sign(end[3:] @ start[3:])

        def paths(shapes: Array, shares: Array) -> Array:
            level, rise, ahead, high = shapes.T[..., None]
            bow = shares * (1.0 - shares)
            progress = shares[:, None] + bow[:, None] * rotations.join(level, level, rise)
            positions = start[:3] + (end - start)[:3] * progress
            positions += rotations.join(4.0 * ahead * bow, 0.0, high * np.tanh(20.0 * bow))
            turns = rotations.slerp(start[3:], end[3:], smoothstep(shares) ** 2)
            return np.concatenate([positions, np.broadcast_to(turns, (*positions.shape[:2], 4))], axis=-1)

        rows = np.abs(up - np.linspace(0.02, 0.98, SAMPLES)[:, None]).argmin(axis=1)
        tried = paths(PATH_SHAPES, up[rows])
        wrists = composed(inverted(chests[rows]), composed(tried, load.wrists(body)[1]))
        strain = fit_arm(body, "right", wrists.reshape(-1, 7), FINE_SWIVELS[::3]).strain.reshape(
            len(PATH_SHAPES), -1
        )
        bones = leg_bones(body, postures[rows], seated=False)[:, 1]
        beads = np.concatenate([np.linspace(bones[:, n], bones[:, n + 1], 6, axis=1) for n in (0, 1)], axis=1)
        local = rotations.rotate(rotations.conjugate(tried[:, :, None, 3:]), beads - tried[:, :, None, :3])
        radii = np.repeat([body.radii["left_thigh"], body.radii["left_shank"]], 6)
        into_legs = (radii - load.distance(local)).max(axis=(1, 2))
        costs = np.minimum(strain, 30.0 * strain / IMPOSSIBLE + 15.0).mean(axis=1) + np.abs(PATH_SHAPES).sum(
            axis=1
        )
        costs += STYLE.leg_cost * np.maximum(into_legs + STYLE.leg_gap, 0.0)

        obstacles = (
            Obstacles.of(stance.world)
            .without(*stance.world.with_riders(stance.thing))
            .near(place[:, :3], 1.5)
        )
        for index in np.argsort(costs, kind="stable"):
            poses = placed(np.repeat(place, SAMPLES, axis=0), tried[index])
            points = poses[:, None, :3] + rotations.rotate(poses[:, None, 3:], load.points(0.04))
            if (
                into_legs[index] < STYLE.most_penetration
                and min(obstacles.distance(points, 0.05).min(), points[..., 2].min()) > 0.0
            ):
                return paths(PATH_SHAPES[[index]], up)[0]
        raise ActionFailed("no_room", f"{stance.thing} cannot be got past what is around it. Make more room")
