"""A planned motion of one hand and the body behind it. Key-framing, grasping and clips all make one."""

from dataclasses import dataclass

import numpy as np

from ahmss_algorithms import rest
from ahmss_algorithms.curves import Table, interpolated, minimum_jerk, smoothstep, time_grid
from ahmss_algorithms.planar import composed, placed, seen_from, turned
from ahmss_algorithms.reaching import detours
from ahmss_algorithms.reaching.arm_fit import arm_slots, fit_arm
from ahmss_algorithms.reaching.bends import bent
from ahmss_algorithms.reaching.targets import acting_side
from ahmss_core import hands, kinematics, rotations
from ahmss_core.arrays import Array
from ahmss_core.body import Body
from ahmss_core.errors import ActionFailed
from ahmss_core.goals import Anchor, GazeGoal, HandGoal, Proposal
from ahmss_core.obstacles import Obstacles
from ahmss_core.planning import Cue, Task
from ahmss_core.scene import Grip
from ahmss_core.skeleton import OUTWARD, POSITION, POSTURE_SIZE, SLOT
from ahmss_core.spatial import Pose
from ahmss_motions.interpolation import cubic, postures_between

FINE_SWIVELS = np.radians(np.arange(0.0, 76.0, 5.0))
OPENING = np.array([0.0, 0.6, 0.35, 0.35, 0.35, 0.35])


def ready_fingers(body: Body, grip: Grip) -> Array:
    """Open just wide enough to take the grip."""
    closed = hands.closed_fingers(body, grip)
    return closed if grip.style == "press" else np.maximum(closed - OPENING, 0.0)


@dataclass(frozen=True, eq=False)
class HandCourse:
    """What an algorithm wants, with a row for each time of `time_grid(cue.start, cue.end)`."""

    wrists: Array
    fingers: Array
    anchor: Anchor = "world"
    extra: Array | None = None
    """Added to the posture."""
    gaze: Array | float = 1.0
    carries: str = ""
    """The object that is in the hand on the way."""


class ArmMotion:
    def __init__(self, task: Task, cue: Cue, course: HandCourse) -> None:
        if cue.route is None or cue.arrival is None:
            raise ActionFailed("algorithm", "a hand can only be moved by a phase of an action")
        self._task, self._route, self._arrival, self._course = task, cue.route, cue.arrival, course
        self._side = acting_side(task)
        self._times = times = time_grid(cue.start, cue.end)
        share = np.linspace(0.0, 1.0, len(times))
        nearness = {"in": share, "out": 1.0 - share, "none": np.ones_like(share)}[task.fade]
        weights = minimum_jerk(nearness)

        postures, shifts = self._postures()
        postures[:, SLOT[f"{self._side}_fingers"]] = course.fingers
        wrists, detour = course.wrists.copy(), np.zeros((len(times), 3))
        looked_at = wrists[:, :3] + rotations.rotate(wrists[:, 3:], (0.0, 0.0, -0.06 * task.body.height))
        if task.fade != "none" and course.anchor == "world":
            wrists, detour = self._on_the_way(weights, shifts)
        wrists[:, 3:] = rotations.without_flips(wrists[:, 3:])
        # The eyes get there before the hand, and leave before it.
        gaze = smoothstep(nearness * 1.8 if task.fade == "in" else nearness * 1.6 - 0.6) * course.gaze
        shifts = turned(shifts, self._route.places_at(times)[:, 3])
        self._table = Table(
            times, postures, wrists, weights, detour, shifts, looked_at, gaze * (course.anchor == "world")
        )

    def step(self, time: float) -> Proposal:
        row = self._table.at(time)
        x, y, z, qw, qx, qy, qz, weight, dx, dy, dz, sx, sy, sz, gx, gy, gz, gaze = row[
            POSTURE_SIZE:
        ].tolist()
        weight = 1.0 if weight > 1.0 - 1e-9 else max(weight, 0.0)
        hand = HandGoal(
            self._side, self._course.anchor, Pose((x, y, z), (qw, qx, qy, qz)), weight, (dx, dy, dz)
        )
        looking = GazeGoal((gx, gy, gz), gaze) if gaze > 0.0 else None
        return Proposal(row[:POSTURE_SIZE], weight, (), (hand,), looking, (sx, sy, sz))

    def _postures(self) -> tuple[Array, Array]:
        """Key postures, each with the arm on its target, and spherical cubics between them."""
        body, route, course, side = self._task.body, self._route, self._course, self._side
        last = len(self._times) - 1
        picks = np.linspace(0, last, 1 + max(round((self._times[-1] - self._times[0]) / 0.35), 1)).round()
        rows = {"in": np.array([last]), "out": np.array([0]), "none": picks.astype(int)}[self._task.fade]
        key_times, arrival = self._times[rows], self._arrival
        bends = interpolated(key_times, arrival.scene_times, arrival.bends)
        keys, shifts = bent(body, route.rest, bends, seated=route.seated)
        if course.extra is not None:
            keys += course.extra[rows]
        keys[:, POSITION] = shifts
        joints = kinematics.forward(body, keys, fingers=False)
        if course.anchor == "head":
            local = composed(
                np.column_stack([joints.point("head"), joints.rotation("head")]), course.wrists[rows]
            )
        else:
            local = seen_from(route.places_at(key_times), course.wrists[rows])
        back = rotations.conjugate(joints.rotation("spine3"))
        in_chest = composed(np.column_stack([-rotations.rotate(back, joints.point("spine3")), back]), local)
        keys[:, arm_slots(side)] = fit_arm(body, side, in_chest, FINE_SWIVELS).angles
        # The collar rises with a high hand, and comes forward with a far one.
        high, far = (
            np.maximum(in_chest[:, 2] / body.arm - 0.1, 0.0),
            np.maximum(in_chest[:, 0] / body.arm - 0.45, 0.0),
        )
        keys[:, SLOT[f"{side}_collar"]] += OUTWARD[side] * rotations.join(0.3 * high, 0.0, -0.4 * far)
        return postures_between(key_times, keys, self._times), cubic(key_times, shifts, self._times)

    def _on_the_way(self, weights: Array, shifts: Array) -> tuple[Array, Array]:
        """Goals and detours for a fade. Far from contact the goal goes along with the body."""
        task, course, times, side = self._task, self._course, self._times, self._side
        contact = times[weights.argmax()]
        places = self._route.places_at(times)
        local = seen_from(self._route.places_at(contact + (times - contact) * weights), course.wrists)
        wrists = placed(places, local)

        some = (
            slice(None, None, max(len(times) // 20, 1))
            if task.fade == "out"
            else slice(None, None, -max(len(times) // 20, 1))
        )
        joints = kinematics.forward(task.body, self._route.rest, fingers=False)
        share = weights[some]
        if course.carries:
            position = joints.point("spine3") + rest.carrying_wrist(task.body, side)
            turn = local[some, 3:]
        else:  # the proposed posture draws the hand along too, so it is ahead of the weight
            position, turn, share = (
                joints.point(f"{side}_wrist"),
                joints.rotation(f"{side}_wrist"),
                share * (2 - share),
            )
        position = position - self._route.rest[POSITION] + shifts[some] * weights[some, None]
        position += (local[some, :3] - position) * share[:, None]
        path = placed(
            places[some], np.column_stack([position, rotations.slerp(turn, local[some, 3:], share)])
        )
        obstacles = Obstacles.of(task.world).without(course.carries)
        arc = detours.best_arc(task.body, side, path, weights[some], obstacles, full=bool(course.carries))
        return wrists, arc * detours.bump(weights)[:, None]
