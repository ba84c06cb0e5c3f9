"""A planned motion of one hand and the body behind it. Key-framing, grasping and clips all make one."""

from dataclasses import dataclass

import numpy as np

from ahmss_algorithms import rest
from ahmss_algorithms.curves import Table, interpolated, minimum_jerk, smoothstep, time_grid
from ahmss_algorithms.planar import composed, placed, seen_from, turned
from ahmss_algorithms.reaching.arm_fit import FINE_SWIVELS, arm_slots, fit_arm, shoulder_in_chest
from ahmss_algorithms.reaching.bends import bent
from ahmss_algorithms.reaching.targets import acting_side
from ahmss_algorithms.reaching.travel import Travel, Way
from ahmss_algorithms.surroundings import Surroundings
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

# Before and after contact, in which the hand keeps to the world rather than to the body.
STILL_SECONDS = {"in": 0.18, "out": 0.11}
ELBOW_ROOM = 0.04
TAKE_OVER = 0.4  # the share of a fade by which the hand is wholly on its planned way
OPENING = np.array([0.0, 0.6, 0.3, 0.3, 0.3, 0.3])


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
    carries: tuple[str, Grip] | None = None
    """The object that is in the hand on the way, and its grip."""


class ArmMotion:
    def __init__(self, task: Task, cue: Cue, course: HandCourse) -> None:
        if cue.route is None or cue.arrival is None:
            raise ActionFailed("algorithm", "a hand can only be moved by a phase of an action")
        self._task, self._route, self._arrival, self._course = task, cue.route, cue.arrival, course
        self._side = acting_side(task)
        self._obstacles = Obstacles.of(task.world).without(course.carries[0] if course.carries else "")
        changes = [
            each for each in cue.route.changes if each.times[0] < cue.end and each.times[-1] > cue.start
        ]
        self._around = Surroundings(task.world, self._obstacles, changes)
        self._times = times = time_grid(cue.start, cue.end)
        share = np.linspace(0.0, 1.0, len(times))
        nearness = {"in": share, "out": 1.0 - share, "none": np.ones_like(share)}[task.fade]
        # A reach sets off more briskly than it arrives.
        weights = minimum_jerk(nearness**0.88 if task.fade == "in" else nearness)

        postures, shifts = self._postures()
        postures[:, SLOT[f"{self._side}_fingers"]] = course.fingers
        postures += rest.breath(task.human, times)[:, None] * rest.BREATH
        shifts *= weights[:, None] ** 0.5  # the back bends before the knees do
        wrists, hold = course.wrists.copy(), weights
        looked_at = wrists[:, :3] + rotations.rotate(wrists[:, 3:], (0.0, 0.0, -0.06 * task.body.height))
        if task.fade != "none" and course.anchor != "head":
            wrists, postures[:, arm_slots(self._side)] = self._travel(weights, postures, shifts)
            hold = smoothstep(nearness / TAKE_OVER)
        if course.anchor == "chest":
            places = self._route.places_at(times)
            looked_at = places[:, :3] + turned(looked_at + (0.0, 0.0, 0.19 * task.body.height), places[:, 3])
        wrists[:, 3:] = rotations.without_flips(wrists[:, 3:])
        firmness = smoothstep((nearness - 0.6) / 0.4) if course.anchor == "world" else weights
        # The eyes get there before the hand, and leave before it.
        gaze = smoothstep(nearness * 1.8 if task.fade == "in" else nearness * 1.6 - 0.6) * course.gaze
        shifts = turned(shifts, self._route.places_at(times)[:, 3])
        self._table = Table(
            times,
            postures,
            wrists,
            weights,
            hold,
            firmness,
            shifts,
            looked_at,
            gaze * (course.anchor != "head"),
        )

    def step(self, time: float) -> Proposal:
        row = self._table.at(time)
        x, y, z, w, i, j, k, strength, hold, firmness, *more = row[POSTURE_SIZE:].tolist()
        hold = 1.0 if hold > 1.0 - 1e-9 else max(hold, 0.0)
        hand = HandGoal(
            self._side, self._course.anchor, Pose((x, y, z), (w, i, j, k)), hold, min(max(firmness, 0.0), 1.0)
        )
        gaze = GazeGoal((more[3], more[4], more[5]), more[6]) if more[6] > 0.0 else None
        return Proposal(row[:POSTURE_SIZE], strength, (), (hand,), gaze, (more[0], more[1], more[2]))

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
        elif course.anchor == "chest":
            local = course.wrists[rows] + np.pad(joints.point("spine3"), ((0, 0), (0, 4)))
        else:
            local = seen_from(route.places_at(key_times), course.wrists[rows])
        back = rotations.conjugate(joints.rotation("spine3"))
        in_chest = composed(np.column_stack([-rotations.rotate(back, joints.point("spine3")), back]), local)
        places = route.places_at(key_times)[:, None, None]

        def crowding(elbows: Array) -> Array:
            arm = np.stack(
                [
                    elbows,
                    (2 * elbows + shoulder_in_chest(body, side)) / 3,
                    (elbows + in_chest[:, None, :3]) / 2,
                ],
                axis=2,
            )
            arm = joints.point("spine3")[:, None, None] + rotations.rotate(
                joints.rotation("spine3")[:, None, None], arm
            )
            gaps = self._around.gaps(key_times, places[..., :3] + turned(arm, places[..., 3]), 0.1).min(
                axis=-1
            )
            return 80.0 * np.maximum(body.radii["left_upper_arm"] + ELBOW_ROOM - gaps, 0.0)

        fit = fit_arm(body, side, in_chest, FINE_SWIVELS, crowding)
        keys[:, arm_slots(side)], self._swivel = fit.angles, float(fit.swivel[0])
        # The collar rises with a high hand, and comes forward with a far one.
        high, far = (
            np.maximum(in_chest[:, 2] / body.arm - 0.1, 0.0),
            np.maximum(in_chest[:, 0] / body.arm - 0.45, 0.0),
        )
        keys[:, SLOT[f"{side}_collar"]] += OUTWARD[side] * rotations.join(0.3 * high, 0.0, -0.4 * far)
        return postures_between(key_times, keys, self._times), cubic(key_times, shifts, self._times)

    def _travel(self, weights: Array, postures: Array, shifts: Array) -> tuple[Array, Array]:
        """Wrist poses and arm angles for a fade. Far from contact the target goes along with the body."""
        task, route, course, times, side = self._task, self._route, self._course, self._times, self._side
        still = STILL_SECONDS[task.fade]
        contact, places = times[weights.argmax()], route.places_at(times)
        targets = seen_from(
            route.places_at(contact + still * np.tanh((times - contact) / still)),
            course.wrists,
        )
        at_contact = postures.copy()
        bends = interpolated(np.array([contact]), self._arrival.scene_times, self._arrival.bends)
        at_contact[:, arm_slots(side)] = bent(task.body, route.rest, bends, seated=route.seated)[0][
            :, arm_slots(side)
        ]
        blended = route.rest + (at_contact - route.rest) * weights[:, None]
        blended[:, POSITION] = shifts * weights[:, None]

        chest = np.zeros((len(times), 7))
        if course.anchor == "chest":
            chest[:, :3] = kinematics.forward(task.body, blended, fingers=False).point("spine3")
            targets = course.wrists + chest

        origin, carried_at = None, None
        if task.fade == "in" and times[0] <= task.world.time:  # the hand may still be on its way back
            wrist = kinematics.forward(task.body, task.person.posture, fingers=False).point(f"{side}_wrist")
            origin = turned(wrist - places[0, :3], -places[0, 3])
        if course.carries:
            carried_at = np.array(hands.contact_point(task.body, course.carries[1], side))
        travel = Travel(
            task.body,
            side,
            Way(weights, places, blended, targets, route.seated, self._swivel),
            origin,
            carried_at,
        )
        wrists, angles = travel.around(self._obstacles)
        return wrists - chest if course.anchor == "chest" else placed(places, wrists), angles
