"""Makes frames from trackers. A frame needs only those before it, so files and live poses go the same way."""

import numpy as np

from ahmss_algorithms.postures import rest
from ahmss_algorithms.reach_tables.arm import columns
from ahmss_algorithms.reach_tables.arms import Arms
from ahmss_algorithms.tracking.posing import postures_for
from ahmss_algorithms.tracking.signals import BACK, Signals, chased
from ahmss_algorithms.tracking.stepping import STEP_FRAMES, Stepper
from ahmss_algorithms.tracking.travelling import FeetTarget
from ahmss_core.body import kinematics
from ahmss_core.body.model import Body
from ahmss_core.body.trackers import TRACKERS, mounts
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import TABLE_RATE, smoothstep
from ahmss_core.math.planar import composed, flat, inverted, wrapped
from ahmss_core.scene.world import Person
from ahmss_core.skeleton import HEADING, POSITION, SIDES, SPINE
from ahmss_core.spatial import Place

SMOOTHING = np.hanning(9)[1:-1] / np.hanning(9).sum()
LAG_FRAMES = len(SMOOTHING) // 2
RELAXING_FRAMES = round(2.2 * TABLE_RATE)
STOPPING_SECONDS = 0.25
# By side: the collar and the elbow's bend, the shoulder, and the hand. In radians and seconds.
ARM_ANGLES = np.array([columns(side)[[[0, 1, 5], [2, 3, 4], [6, 7, 8]]] for side in SIDES])
ARM_FASTEST, ARM_HARDEST = np.array([[[20.0], [17.0], [24.0]], [[400.0], [320.0], [600.0]]])
TOO_LOW, LOW_FADE = 0.5, 0.08  # the chest's height, as a share of stature, below which nobody steps


def unmounted(body: Body, seen: Array) -> Array:
    """Return the poses (..., tracker, 7) of the joints that wear the trackers."""
    return composed(seen, inverted(np.array([flat(mounts(body)[name]) for name in TRACKERS])))


def weight_over(body: Body, chest: Array, near: float) -> Array:
    """Return the x and y under the middle of the trunk, and its heading unwrapped to be near another."""
    middle = chest[:3] - rotations.rotate(chest[3:], (0.0, 0.0, 0.6 * sum(body.offsets[j][2] for j in SPINE)))
    return np.array([*middle[:2], near + wrapped(2 * np.arctan2(chest[6], chest[3]) - near)])


class Follower:
    """Makes a body's frames one after another: it filters the trackers, steps, poses and smooths."""

    def __init__(self, body: Body, person: Person, arms: Arms, *, steps: bool) -> None:
        self._body, self._arms, self._steps = body, arms, steps
        self._stepper = Stepper(body, rest.footprints_of(body, person))
        start = person.posture if person.posed else self._standing(person.place)
        self._signals = Signals(self._tracked_joints(start))
        over = weight_over(body, self._signals.poses[BACK], person.place.heading)
        self._base, self._heading = FeetTarget(body.height, np.array(self.stance[:2]), over[:2]), over[2]
        self._recent, self._home, self._relaxed = np.zeros((0, len(start))), np.zeros(0), 0
        self._held_back, self._arm_speeds = np.zeros(2), np.zeros(ARM_ANGLES.shape)
        self._arm_aims = self._arm_angles = start[ARM_ANGLES]

    @property
    def stance(self) -> Place:
        return self._stepper.stance

    def follow(self, seen: Array) -> Array:
        """Return rows of posture and feet, for tracker poses (frame, tracker, 7), NaN where lost."""
        return self._frames(unmounted(self._body, seen), may_step=self._steps)

    def relax(self, count: int) -> Array:
        """Return the next frames of the way back to standing over the feet, which takes RELAXING_FRAMES."""
        if not self._relaxed:
            x, y = self._base.spot + STOPPING_SECONDS * self._base.velocity
            self._signals.shift(-self._held_back)
            self._base.forget(self._held_back)
            self._home = self._tracked_joints(self._standing(Place(x, y, self.stance.heading)))
            self._home[BACK + 1 :] = np.nan
            self._signals.lose_back()
        self._relaxed += count
        may_step = self._steps and self._relaxed + STEP_FRAMES < RELAXING_FRAMES
        return self._frames(np.tile(self._home, (count, 1, 1)), may_step=may_step)

    def _frames(self, joints: Array, *, may_step: bool) -> Array:
        """Return a row for each frame of the tracked joints' poses (frame, tracker, 7)."""
        frames = [self._advance(seen, may_step=may_step) for seen in joints]
        poses, headings, trust, feet = map(np.array, zip(*frames, strict=True))
        postures = postures_for(self._body, self._arms, poses, headings, trust, feet)
        for posture in postures:
            posture[ARM_ANGLES] = self._within_strength(posture[ARM_ANGLES])
        return np.column_stack([self._smoothed(postures), feet.reshape(len(feet), -1)])

    def _advance(self, seen: Array, *, may_step: bool) -> tuple[Array, float, Array, Array]:
        """Filter and step for one frame. Return the joints' poses, the heading, the trust and the feet."""
        self._signals.advance(seen)
        poses, base = self._signals.poses.copy(), self._base
        over = weight_over(self._body, poses[BACK], self._heading)
        willing = may_step * float(smoothstep((poses[BACK, 2] / self._body.height - TOO_LOW) / LOW_FADE))
        self._heading, self._held_back = over[2], base.advance(over[:2], willing)
        poses[:, :2] -= self._held_back
        # On the move, the feet go by the trunk itself.
        play = (over[:2] - self._held_back - base.spot) * smoothstep(np.hypot(*base.velocity) / 0.5)
        spot = np.r_[base.spot + play, over[2]]
        feet = self._stepper.advance(spot, base.velocity, may_step=willing > 0.5)
        return poses, over[2], self._signals.trust.copy(), feet

    def _smoothed(self, postures: Array) -> Array:
        """Return the postures through a Hann window, which delays them by LAG_FRAMES."""
        before = self._recent if len(self._recent) else np.repeat(postures[:1], 2 * LAG_FRAMES, axis=0)
        run = np.vstack([before, postures])
        self._recent = run[-2 * LAG_FRAMES :]
        return np.lib.stride_tricks.sliding_window_view(run, len(SMOOTHING), axis=0) @ SMOOTHING

    def _within_strength(self, aims: Array) -> Array:
        """Return the arms' angles, which chase their aims with limited speed and acceleration.

        Near the edge of its reach, a small move of a palm can ask a wild one of the arm.
        """
        pace, gap = (aims - self._arm_aims) * TABLE_RATE, self._arm_aims - self._arm_angles
        self._arm_speeds = chased(self._arm_speeds, pace, gap, ARM_FASTEST, ARM_HARDEST)
        self._arm_aims, self._arm_angles = aims, self._arm_angles + self._arm_speeds / TABLE_RATE
        return self._arm_angles

    def _standing(self, place: Place) -> Array:
        posture = rest.standing(self._body).copy()
        posture[POSITION], posture[HEADING] = (place.x, place.y, posture[2]), place.heading
        return posture

    def _tracked_joints(self, posture: Array) -> Array:
        joints = kinematics.forward(self._body, posture, fingers=False)
        return np.array([np.r_[joints.point(name), joints.rotation(name)] for name in TRACKERS.values()])
