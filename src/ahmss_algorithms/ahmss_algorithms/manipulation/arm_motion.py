"""A planned motion of one hand and the body behind it. Key-framing, grasping and clips all make one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ahmss_algorithms.manipulation.carrying import carrying_wrist
from ahmss_algorithms.manipulation.clearance import Way, load_of
from ahmss_algorithms.manipulation.hand_path import HandPath
from ahmss_algorithms.manipulation.targets import acting_side
from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.arm_fit import FINE_SWIVELS, arm_slots, fit_arm, shoulder_in_chest
from ahmss_algorithms.postures.hanging_arms import give_way
from ahmss_algorithms.postures.surroundings import Surroundings
from ahmss_algorithms.postures.trunk_poses import bent, leg_bones
from ahmss_core.body import kinematics
from ahmss_core.body.goals import Anchor
from ahmss_core.body.model import Body
from ahmss_core.contracts.planning import PhaseTiming, Task
from ahmss_core.contracts.track import Track, hand_channel
from ahmss_core.errors import ActionFailed
from ahmss_core.geometry import hands
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import interpolated, minimum_jerk, smoothstep, time_grid
from ahmss_core.math.planar import composed, inverted, placed, seen_from, turned
from ahmss_core.scene.model import Grip
from ahmss_core.skeleton import HEADING, OTHER, OUTWARD, POSITION, SIDES, SLOT
from ahmss_motions.interpolation import cubic, postures_between

KEY_SECONDS = 0.18  # between key postures
# Before and after contact, in which the hand keeps to the world rather than to the body.
STILL_SECONDS = {"in": 0.18, "out": 0.11}
ELBOW_ROOM, HAND_ROOM = 0.04, 0.18
TAKE_OVER = 0.45  # the share of a fade by which the hand is wholly on its planned way
TAKE_OVER_AT_ONCE = 0.33  # from an action that is still fading out
OPENING = np.array([0.0, 0.6, 0.3, 0.3, 0.3, 0.3])
GUIDE_COST = 1500.0  # in strain, of each square metre by which an elbow is off its guide's

ArmGuide = Callable[[Array], tuple[Array, Array]]
"""For wrist poses (n, 7) in the chest's frame: the collar's lift and swing (n, 2), and the elbow (n, 3)."""


def ready_fingers(body: Body, grip: Grip) -> Array:
    """Open just wide enough to take the grip."""
    closed = hands.closed_fingers(body, grip)
    return closed if grip.style == "press" else np.maximum(closed - OPENING, 0.0)


class ReachStyle(NamedTuple):
    """How a fade departs from the plainest way, on each frame."""

    progress: Array
    """From 0 at rest to 1 on the target."""
    detour: Array
    """Of the wrist, along the body's heading."""
    sway: Array
    """Added to the posture."""


@dataclass(frozen=True, eq=False)
class HandTarget:
    """What an algorithm wants, with a row for each time of `time_grid(cue.start, cue.end)`."""

    wrists: Array
    fingers: Array
    anchor: Anchor = "world"
    extra: Array | None = None
    """Added to the posture."""
    gaze: Array | float = 1.0
    carries: tuple[str, Grip] | None = None
    """The object that is in the hand on the way, and its grip."""
    manner: ReachStyle | None = None
    guide: ArmGuide | None = None
    leaves: Obstacles | None = None
    """What the hand has just stood somewhere, and must now keep clear of."""


class ArmMotion:
    """Plans the arm and the trunk for a hand's course. The result is its `track`."""

    def __init__(self, task: Task, timing: PhaseTiming, course: HandTarget) -> None:
        if timing.route is None or timing.time_warp is None:
            raise ActionFailed("algorithm", "a hand can only be moved by a phase of an action")
        self._task, self._route, self._arrival, self._course = task, timing.route, timing.time_warp, course
        self._side = acting_side(task)
        self._times = times = time_grid(timing.start, timing.end)
        self._places = timing.route.root.at(times).places
        self._obstacles = Obstacles.of(task.world).without(course.carries[0] if course.carries else "")
        if course.leaves:
            self._obstacles += course.leaves
        changes = [
            each
            for each in timing.route.changes
            if each.times[0] < timing.end and each.times[-1] > timing.start
        ]
        self._around = Surroundings(task.world, self._obstacles, changes)
        share = np.linspace(0.0, 1.0, len(times))
        nearness = {"in": share, "out": 1.0 - share, "none": np.ones_like(share)}[task.fade]
        # A reach sets off more briskly than it arrives.
        strength = minimum_jerk(nearness**0.88 if task.fade == "in" else nearness)

        postures, shifts, swivel = self._postures()
        if course.manner:
            strength, postures = course.manner.progress, postures + course.manner.sway
        postures[:, SLOT[f"{self._side}_fingers"]] = course.fingers
        postures += rest.breath(task.human, times)[:, None] * rest.BREATH
        shifts *= strength[:, None] ** 0.5  # the back bends before the knees do
        stepping = 1.0 - smoothstep(
            (times - timing.route.end + 0.1) / 0.5
        )  # nobody goes on tiptoe in mid-step
        shifts[:, 2] -= np.maximum(shifts[:, 2], 0.0) * stepping
        wrists, hold, firmness = course.wrists.copy(), strength, strength
        if task.fade != "none" and course.anchor != "head":
            wrists, postures[:, arm_slots(self._side)] = self._travel(strength, postures, shifts, swivel)
            if course.manner:
                wrists[:, :3] += self._clear(wrists[:, :3], turned(course.manner.detour, self._places[:, 3]))
            hold, firmness = (
                smoothstep(nearness / (TAKE_OVER_AT_ONCE if self._resumes() else TAKE_OVER)),
                smoothstep((nearness - 0.6) / 0.4),
            )
        if not (
            timing.route.support.is_seated
            or course.anchor != "world"
            or OTHER[self._side] in timing.time_warp.wrists
        ):
            self._spare_other_arm(strength, postures, shifts)
        wrists[:, 3:] = rotations.without_flips(wrists[:, 3:])
        shifts = turned(shifts, self._places[:, 3])
        channels = {"posture": postures, "strength": strength, "shift": shifts, "gaze": self._gaze(nearness)}
        channels |= hand_channel(self._side, wrists, hold, firmness)
        self.track = Track(timing.start, timing.end, times, channels, {self._side: course.anchor})

    def _clear(self, wrists: Array, detour: Array) -> Array:
        """As much of a detour as takes the hand no nearer to things, or to the body."""
        room = np.minimum(self._obstacles.distance(wrists, 0.3), HAND_ROOM) - 0.01
        from_body = (
            np.minimum(np.linalg.norm((wrists - self._places[:, :3])[:, :2], axis=1), 2 * HAND_ROOM) - 0.01
        )
        for share in (1.0, 0.6, 0.3):
            way = wrists + share * detour
            outside = np.linalg.norm((way - self._places[:, :3])[:, :2], axis=1) >= from_body
            if outside.all() and (self._obstacles.distance(way, 0.3) >= room).all():
                return share * detour
        return 0.0 * detour

    def _resumes(self) -> bool:
        """Whether the hand sets off while it is still on its way back from something else."""
        task = self._task
        if task.fade != "in" or self._times[0] > task.world.time:
            return False
        slot = SLOT[f"{self._side}_shoulder"]
        return bool(np.abs(task.person.posture[slot] - self._route.rest[slot]).max() > 0.25)

    def _gaze(self, nearness: Array) -> Array:
        """(time, 4): a point and a weight. The eyes get there before the hand, and leave before it."""
        course, height = self._course, self._task.body.height
        point = course.wrists[:, :3] + rotations.rotate(course.wrists[:, 3:], (0.0, 0.0, -0.06 * height))
        if course.anchor == "chest":
            point = self._places[:, :3] + turned(
                point + np.array([0.0, 0.0, 0.19 * height]), self._places[:, 3]
            )
        weight = smoothstep(nearness * 1.8 if self._task.fade == "in" else nearness * 1.6 - 0.6)
        return np.column_stack([point, weight * course.gaze * (course.anchor != "head")])

    def _spare_other_arm(self, strength: Array, postures: Array, shifts: Array) -> None:
        """A bend must not take the idle hand into a table."""
        body, other = self._task.body, OTHER[self._side]
        if other in self._task.person.holds or np.abs(shifts).max() < 0.01:
            return
        mixed = self._route.rest + (postures - self._route.rest) * strength[:, None]
        mixed[:, POSITION], mixed[:, arm_slots(other)] = (
            shifts * strength[:, None],
            postures[:, arm_slots(other)],
        )
        some = np.linspace(0, len(mixed) - 1, 7).round().astype(int)
        knees = interpolated(
            self._times,
            self._times[some],
            leg_bones(body, mixed[some], seated=False)[:, SIDES.index(other), 1],
        )
        knees, mixed[:, POSITION] = (
            self._places[:, :3] + turned(each, self._places[:, 3]) for each in (knees, mixed[:, POSITION])
        )
        mixed[:, HEADING] = self._places[:, 3]
        give_way(body, self._times, mixed, knees[:, None], self._around, [other])
        postures[:, arm_slots(other)] = mixed[:, arm_slots(other)]

    def _bent_at(self, times: Array) -> tuple[Array, Array]:
        bends = interpolated(times, self._arrival.scene_times, self._arrival.bends.rows)
        return bent(self._task.body, self._route.rest, bends, seated=self._route.support.is_seated)

    def _postures(self) -> tuple[Array, Array, float]:
        """Spherical cubics through key postures with the arm on its target; shifts; the first swivel."""
        body, course, side, last = self._task.body, self._course, self._side, len(self._times) - 1
        picks = np.linspace(0, last, 1 + max(round(np.ptp(self._times) / KEY_SECONDS), 1)).round().astype(int)
        rows = {"in": picks[-1:], "out": picks[:1], "none": picks}[self._task.fade]
        keys, shifts = self._bent_at(self._times[rows])
        if course.extra is not None:
            keys += course.extra[rows]
        keys[:, POSITION] = shifts
        joints, wrists = kinematics.forward(body, keys, fingers=False), course.wrists[rows]
        chests = np.column_stack([joints.point("spine3"), joints.rotation("spine3")])
        if course.anchor == "head":
            wrists = composed(np.column_stack([joints.point("head"), joints.rotation("head")]), wrists)
        elif course.anchor == "chest":
            wrists = wrists + chests * (1, 1, 1, 0, 0, 0, 0)
        else:
            wrists = seen_from(self._places[rows], wrists)
        wrists = composed(inverted(chests), wrists)
        in_world = placed(self._places[rows], chests)[:, None, None]
        guided = course.guide(wrists) if course.guide else None

        def crowding(elbows: Array) -> Array:
            upper = (2 * elbows + shoulder_in_chest(body, side)) / 3
            arm = np.stack(
                [upper, elbows, *((elbows * n + wrists[:, None, :3] * (3 - n)) / 3 for n in (1, 2))], axis=2
            )
            gaps = self._around.gaps(
                self._times[rows], in_world[..., :3] + rotations.rotate(in_world[..., 3:], arm), 0.1
            )
            cramped = 80.0 * np.maximum(body.radii["left_upper_arm"] + ELBOW_ROOM - gaps.min(axis=-1), 0.0)
            if guided is None:
                return cramped
            return 5.0 * cramped + GUIDE_COST * ((elbows - guided[1][:, None]) ** 2).sum(axis=-1)

        fit = fit_arm(body, side, wrists, FINE_SWIVELS, crowding)
        keys[:, arm_slots(side)] = fit.angles
        # The collar rises with a high hand, and comes forward with a far one.
        far, _, high = np.maximum(wrists[:, :3] / body.arm - (0.45, 0.0, 0.1), 0.0).T
        lift, swing = guided[0].T if guided else (OUTWARD[side] * 0.3 * high, OUTWARD[side] * -0.4 * far)
        keys[:, SLOT[f"{side}_collar"]] += rotations.join(lift, 0.0, swing)
        key_times = self._times[rows]
        return (
            postures_between(key_times, keys, self._times),
            cubic(key_times, shifts, self._times),
            fit.swivel[0],
        )

    def _travel(self, strength: Array, postures: Array, shifts: Array, swivel: float) -> tuple[Array, Array]:
        """Wrist poses and arm angles for a fade. Far from contact the target goes along with the body."""
        task, route, course, times, side = self._task, self._route, self._course, self._times, self._side
        contact, still = times[[strength.argmax()]], STILL_SECONDS[task.fade]
        blended = postures.copy()
        blended[:, arm_slots(side)] = self._bent_at(contact)[0][:, arm_slots(side)]
        blended = route.rest + (blended - route.rest) * strength[:, None]
        blended[:, POSITION] = shifts * strength[:, None]
        chests = np.zeros((len(times), 7))
        if course.anchor == "chest":
            chests[:, :3] = kinematics.forward(task.body, blended, fingers=False).point("spine3")
            targets = course.wrists + chests
        else:
            targets = seen_from(
                route.root.at(contact + still * np.tanh((times - contact) / still)).places, course.wrists
            )

        origin = None
        if self._resumes():
            wrist = kinematics.forward(task.body, task.person.posture, fingers=False).point(f"{side}_wrist")
            origin = turned(wrist - self._places[0, :3], -self._places[0, 3])
        load, seated_at = None, route.root.places[-1] if route.support.is_seated else None
        if course.carries:
            load = load_of(task, *course.carries, course.wrists[0], carrying_wrist(task, side, seated_at))
        other = self._arrival.wrists.get(OTHER[side])
        if other is not None:
            other = turned(other - self._places[:, :3], -self._places[:, 3])
        elif OTHER[side] in task.person.holds and not course.carries and course.anchor == "world":
            chest = kinematics.forward(task.body, blended, fingers=False).point("spine3")
            other = chest + carrying_wrist(task, OTHER[side], seated_at)
        nearness = strength**1.7 if course.carries else strength  # a load is lifted before the back is
        way = Way(times, nearness, self._places, blended, targets, route.support.is_seated, swivel, other)
        wrists, angles = HandPath(task.body, side, way, origin, load).around(self._obstacles)
        return wrists - chests if course.anchor == "chest" else placed(self._places, wrists), angles


def plan_reach(task: Task, timing: PhaseTiming, target: HandTarget) -> Track:
    return ArmMotion(task, timing, target).track
