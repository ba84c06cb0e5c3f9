"""Walks behind something on wheels, with both hands on its bar."""

from dataclasses import replace
from functools import cached_property
from math import dist

import numpy as np

from ahmss_algorithms.locomotion.balance import pelvis_path, setting_off
from ahmss_algorithms.locomotion.body_clearance import HARMLESS
from ahmss_algorithms.locomotion.footsteps import footsteps_along
from ahmss_algorithms.locomotion.itinerary import COASTING
from ahmss_algorithms.manipulation.loads import Load, middle_of
from ahmss_algorithms.navigation.cart_ways import CartWays
from ahmss_algorithms.navigation.path_timing import eased, seconds_for
from ahmss_algorithms.navigation.two_hand_stance import TwoHandStance, find_two_hand_stance, wrists_on
from ahmss_algorithms.plugins.walk import Walk, WalkSettings
from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.arm_fit import FINE_SWIVELS, arm_slots, fit_arm
from ahmss_algorithms.postures.trunk_poses import bent
from ahmss_core.body import kinematics
from ahmss_core.contracts.planning import (
    Alternatives,
    Extent,
    GroundPose,
    Halt,
    PhaseTiming,
    Requirement,
    RootTrajectory,
    Route,
    Task,
    TimeWarp,
)
from ahmss_core.contracts.track import MotionTrack, hand_channel
from ahmss_core.errors import ActionFailed
from ahmss_core.geometry import hands
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import TABLE_RATE, smoothed, smoothstep, time_grid
from ahmss_core.math.planar import composed, inverted, placed, seen_from, turned
from ahmss_core.scene.references import GripName
from ahmss_core.skeleton import POSITION, POSTURE_SIZE, SIDES, SLOT

COMING_TO_REST = 0.55  # seconds after the last step
SWING = 0.65  # rad/s at which the cart turns, at most
GET_GOING = 0.9  # seconds either way over which speed changes
STRIDE = 0.6  # seconds either way, over which the body's sway is kept from the cart
ARMS = np.r_[*(np.r_[arm_slots(side), SLOT[f"{side}_fingers"]] for side in SIDES)]
STEADYING = 0.9  # seconds at either end, over which the cart's path comes to the person's own
SLOWINGS = 1.0, 0.6  # of the speed, in the order tried
PULLING_LEAN, PULLING_SHIFT = 0.1, (-0.02, 0.0, -0.01)  # radians back; and the pelvis's, in statures
GLANCE = {"spine3": 0.15, "neck": 0.6, "head": 0.55}  # radians of twist, to look over the shoulder
GLANCE_EVERY = 3.4  # seconds
EVERY = 6  # rows of the table from one sample to the next


class PushSettings(WalkSettings):
    """Adds the bar's grip, and the metres of room to keep between the pelvis and the cart."""

    grip: GripName
    """Both hands hold this grip."""
    room: float = 0.0
    """This many metres are kept between the pelvis and the cart."""
    pulls: bool = False
    """If true, the person walks backward and draws the cart after them."""


class Push(Walk):
    """Plans a path for person and cart together, and walks it with a lean and both hands on the bar."""

    Settings = PushSettings
    redirects = False

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._settings = PushSettings.model_validate(task.settings)

    @cached_property
    def _stance(self) -> TwoHandStance:
        return find_two_hand_stance(self.task, self.task.world, self._settings.grip, room=self._settings.room)

    def require(self) -> Requirement:
        if self.task.world.things[self._stance.thing].parent:
            raise ActionFailed("condition", f"{self._stance.thing} does not stand on the floor")
        place = GroundPose(self._stance.place)
        return Requirement(
            ("legs", "left hand", "right hand"), ground_pose=place, must_be_afoot=True, can_take_care=True
        )

    def route(self, alternatives: Alternatives) -> Route:
        task, body, now = self.task, self.task.body, self.task.world.time
        if any(each.seconds for each in alternatives[0]):
            raise ActionFailed(
                "conflict", f"{self._stance.thing} takes the whole body. Put it on a line of its own"
            )
        verb = "pull" if self._settings.pulls else "push"
        cart, to = self._stance.thing, self._on_own_level(f"{self._stance.thing} cannot be {verb}ed")
        if to is None or to in task.world.with_riders(cart):
            raise ActionFailed("condition", f"name a place to {verb} {cart} to, other than itself")
        here = np.array(rest.place_over(body, rest.footprints_of(body, task.person)))
        _, front, half = outline = self._outline(here)
        ways, tried = CartWays(task, cart, here, outline, to, pulls=self._settings.pulls), []
        slowings = SLOWINGS[-1:] if task.takes_care else SLOWINGS  # long strides would kick the cart
        for route in (self._along(path, slowing) for path in ways.paths() for slowing in slowings):
            steady = smoothed(route.root.ground_places, STRIDE * TABLE_RATE)
            tried.append((ways.cut_corners(steady[::EVERY]), route))
            if tried[-1][0] < HARMLESS:
                break
        if not tried:
            raise ways.refusal()
        time_warps = tuple(TimeWarp.starting_at(now) for _ in alternatives[0])
        return replace(
            min(tried, key=lambda each: each[0])[1], time_warps=time_warps, extent=Extent(front, half)
        )

    def _along(self, places: Array, slowing: float) -> Route:
        """Return the route through some places, at a share of the usual speed. Haste cuts corners."""
        task, body, now = self.task, self.task.body, self.task.world.time
        start = rest.footprints_of(body, task.person)
        hops = np.maximum(
            seconds_for(places, self._settings.speed * task.pace, task.pace),
            np.abs(np.diff(places[:, 2])) / SWING,
        )
        move = eased(places, hops / slowing, GET_GOING)
        step_rows = footsteps_along(body, self.style, move, start, task.pace, np.zeros((len(move.times), 2)))
        steps = setting_off(body, step_rows, now)
        end = float(steps.landing_times[-1]) + COMING_TO_REST
        times = time_grid(now, end + COASTING)
        return self._walking_route(times, pelvis_path(body, self.style, start, steps, times), steps, end)

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        """Return the walk's track, leaning as the two-hand stance does, with the hands on the bar."""
        assert timing.route
        body, stance, route, times = self.task.body, self._stance, timing.route, timing.route.root.times
        lean, shift = bent(body, route.rest, stance.trunk_pose[None])
        added = np.tile(lean[0] - route.rest, (len(times), 1))
        added[:, POSITION], added[:, ARMS] = turned(shift[0], route.root.headings), 0.0
        if self._settings.pulls:
            added += self._leaning_back(timing, route.root)
        # The walk's own arms would give way to the cart, where it stood.
        task = replace(self.task, ignored=(*self.task.ignored, *stance.world.with_riders(stance.thing)))
        walk = self._track(task, timing, added)

        lean[:, POSITION] = shift
        return self._with_hands_on_bar(walk, timing, route.root, lean)

    def _leaning_back(self, timing: PhaseTiming, root: RootTrajectory) -> Array:
        """Return what is added to the postures of someone who pulls, and now and then looks behind them."""
        since = root.times - timing.start
        pulling = smoothstep(np.minimum(since, timing.end - root.times) / STEADYING)
        glancing = pulling * smoothstep(0.5 - np.cos(2 * np.pi * since / GLANCE_EVERY))
        added = np.zeros((len(since), POSTURE_SIZE))
        added[:, POSITION] = turned(np.outer(pulling, PULLING_SHIFT) * self.task.body.height, root.headings)
        added[:, SLOT["pelvis"]] = np.outer(pulling, (0.0, -PULLING_LEAN, 0.0))
        for joint, twist in GLANCE.items():
            added[:, SLOT[joint]] = np.outer(glancing, (0.0, 0.0, twist))
        return added

    def _with_hands_on_bar(
        self, walk: MotionTrack, timing: PhaseTiming, root: RootTrajectory, lean: Array
    ) -> MotionTrack:
        """Return a walk whose arms hold the bar from the posture `lean`, and keep the sway from the cart."""
        body, stance, times, places = self.task.body, self._stance, root.times, root.places
        steady = smoothed(places, STRIDE * TABLE_RATE)
        for place, nearness in ((places[0], times - timing.start), (places[-1], timing.end - times)):
            steady += (place - steady) * (1.0 - smoothstep(nearness / STEADYING))[:, None]
        joints = kinematics.forward(body, lean, fingers=False)
        chest = joints.pose("spine3")
        postures = walk.channels["posture"].copy()
        channels = {**walk.channels, "posture": postures}
        for side in SIDES:
            wrist = seen_from(places[:1], wrists_on(self.task, stance.part, stance.grip, side, [0.0]))
            postures[:, arm_slots(side)] = fit_arm(
                body, side, composed(inverted(chest), wrist), FINE_SWIVELS
            ).angles[0]
            postures[:, SLOT[f"{side}_fingers"]] = hands.closed_fingers(body, stance.grip)
            course = placed(steady, np.repeat(wrist, len(times), axis=0))
            course[:, 3:] = rotations.without_flips(course[:, 3:])
            channels |= hand_channel(side, course)
        return replace(walk, channels=channels)

    def halt(self, track: MotionTrack, time: float, timing: PhaseTiming) -> Halt | None:
        return None

    def _outline(self, here: Array) -> tuple[float, float, float]:
        """Return how far ahead of the person the cart's back and front are, and half its width."""
        stance = self._stance
        load = Load.of(stance.world, stance.thing, stance.grip)
        bar = dist((stance.part @ middle_of(stance.grip)).position[:2], here[:2])
        return bar + float(load.low[0]), bar + float(load.high[0]), float(max(-load.low[1], load.high[1]))
