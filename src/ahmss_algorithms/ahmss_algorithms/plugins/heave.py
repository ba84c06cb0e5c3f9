"""Lifting a load to the chest with both hands, or setting it down. The knees and back do the work."""

from dataclasses import replace
from functools import cached_property
from itertools import product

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
from ahmss_core.contracts.track import Track, hand_channel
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

# Ways between the two ends: how far the level move leads the body, and the rise; a bow ahead; a bow up.
WAYS = np.array(
    list(product((0.0, -0.5, 0.5, -1.0, 1.0), (0.0, -0.4, 0.4, -1.0), (0.0, 0.05, 0.11), (0.02, 0.05)))
)
LOOKS = 15
GAP, MOST_DEPTH = 0.012, 0.012
HANDED_OVER = 0.2  # the share of the way, next to the chest, in which carrying takes over


class HeaveSettings(FileModel):
    grip: GripName
    on: SurfaceName | None = None
    """Where to set it down. Without it, the load is lifted."""


class Heave(HumanAlgorithm):
    Settings = HeaveSettings

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._settings = HeaveSettings.model_validate(task.settings)
        self._lowers = self._settings.on is not None

    @cached_property
    def _site(self) -> TwoHandStance:
        return find_two_hand_stance(self.task, self.task.world, self._settings.grip, on=self._settings.on)

    @cached_property
    def _load(self) -> Load:
        return Load.of(self._site.world, self._site.thing, self._site.grip)

    def require(self) -> Requirement:
        seconds = float(drives.contact_times(replace(self.task, fade="in"))[0]) * self._site.slowing
        return Requirement(
            ("left hand", "right hand"), seconds, place=GroundPose(self._site.place), afoot=True
        )

    def plan(self, timing: PhaseTiming) -> Track:
        assert timing.route
        site, body, times = self._site, self.task.body, time_grid(timing.start, timing.end)
        site.refuse_unless_met(timing)
        place, shares = timing.route.root.at(times[:1]).places, np.linspace(0.0, 1.0, len(times))
        up = minimum_jerk(shares[::-1] if self._lowers else shares)  # from 0 at the site to 1 at the chest
        # The knees straighten before the back does.
        bends = site.trunk_pose * np.column_stack([*[1.0 - up**1.25] * 3, (1.0 - up) ** 1.15])
        postures, shifts = bent(body, timing.route.rest, bends, seated=False)
        postures[:, POSITION] = shifts
        joints = kinematics.forward(body, postures, fingers=False)
        chests = np.column_stack([joints.point("spine3"), joints.rotation("spine3")])

        middles = self._way(place, up, postures, chests)
        wrists = composed(middles[:, None], self._load.wrists(body))
        for number, side in enumerate(SIDES):
            fit = fit_arm(body, side, composed(inverted(chests), wrists[:, number]), FINE_SWIVELS)
            postures[:, arm_slots(side)] = smoothed(fit.angles, 0.2 * TABLE_RATE)
            postures[:, SLOT[f"{side}_fingers"]] = hands.closed_fingers(body, site.grip)
        postures += rest.breath(self.task.human, times)[:, None] * rest.BREATH
        points = np.tile((site.part @ middle_of(site.grip)).position, (len(times), 1))
        gaze = smoothstep((1.0 - up) * 2.0 - (0.0 if self._lowers else 0.8))
        weight = smoothstep((1.0 - up) / HANDED_OVER)
        channels = {"posture": postures, "strength": weight, "shift": turned(shifts, place[0, 3])}
        channels["gaze"] = np.column_stack([points, gaze])
        for number, side in enumerate(SIDES):
            in_world = placed(np.repeat(place, len(times), axis=0), wrists[:, number])
            channels |= hand_channel(side, in_world, weight)
        return Track(timing.start, timing.end, times, channels)

    def step(self, track: Track, time: float, inputs: LiveInputs) -> Proposal:
        """Sample the track, without letting the spline carry the gaze past the load."""
        proposal = track.proposal(time)
        gaze = proposal.gaze
        return proposal._replace(gaze=gaze and gaze._replace(weight=min(gaze.weight, 1.0)))

    def _way(self, place: Array, up: Array, postures: Array, chests: Array) -> Array:
        """Poses (time, 7) of the grip's middle, from the pelvis's place, on the plainest clear way."""
        site, load, body = self._site, self._load, self.task.body
        start = seen_from(place, flat(site.part @ middle_of(site.grip))[None])[0]
        end = flat(load.on_chest(body))
        end[:3] += upright_chest(body) - (0.0, 0.0, place[0, 2])
        end[3:] *= np.sign(end[3:] @ start[3:])

        def ways(shapes: Array, shares: Array) -> Array:
            level, rise, ahead, high = shapes.T[..., None]
            bow = shares * (1.0 - shares)
            progress = shares[:, None] + bow[:, None] * rotations.join(level, level, rise)
            positions = start[:3] + (end - start)[:3] * progress
            positions += rotations.join(4.0 * ahead * bow, 0.0, high * np.tanh(20.0 * bow))
            turns = rotations.slerp(start[3:], end[3:], smoothstep(shares) ** 2)
            return np.concatenate([positions, np.broadcast_to(turns, (*positions.shape[:2], 4))], axis=-1)

        rows = np.abs(up - np.linspace(0.02, 0.98, LOOKS)[:, None]).argmin(axis=1)
        tried = ways(WAYS, up[rows])
        wrists = composed(inverted(chests[rows]), composed(tried, load.wrists(body)[1]))
        strain = fit_arm(body, "right", wrists.reshape(-1, 7), FINE_SWIVELS[::3]).strain.reshape(
            len(WAYS), -1
        )
        bones = leg_bones(body, postures[rows], seated=False)[:, 1]
        beads = np.concatenate([np.linspace(bones[:, n], bones[:, n + 1], 6, axis=1) for n in (0, 1)], axis=1)
        local = rotations.rotate(rotations.conjugate(tried[:, :, None, 3:]), beads - tried[:, :, None, :3])
        radii = np.repeat([body.radii["left_thigh"], body.radii["left_shank"]], 6)
        into_legs = (radii - load.distance(local)).max(axis=(1, 2))
        costs = np.minimum(strain, 30.0 * strain / IMPOSSIBLE + 15.0).mean(axis=1) + np.abs(WAYS).sum(axis=1)
        costs += 500.0 * np.maximum(into_legs + GAP, 0.0)

        obstacles = (
            Obstacles.of(site.world).without(*site.world.with_riders(site.thing)).near(place[:, :3], 1.5)
        )
        for index in np.argsort(costs, kind="stable"):
            poses = placed(np.repeat(place, LOOKS, axis=0), tried[index])
            points = poses[:, None, :3] + rotations.rotate(poses[:, None, 3:], load.points(0.04))
            if (
                into_legs[index] < MOST_DEPTH
                and min(obstacles.distance(points, 0.05).min(), points[..., 2].min()) > 0.0
            ):
                return ways(WAYS[[index]], up)[0]
        raise ActionFailed("no_room", f"{site.thing} cannot be got past what is around it. Make more room")
