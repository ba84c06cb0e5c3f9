"""Walks behind something on wheels, with both hands on its bar."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from math import ceil, dist

import numpy as np
import shapely

from ahmss_algorithms.locomotion.balance import pelvis_path, setting_off
from ahmss_algorithms.locomotion.footsteps import footsteps_along
from ahmss_algorithms.locomotion.itinerary import COASTING
from ahmss_algorithms.manipulation.loads import Load, middle_of
from ahmss_algorithms.navigation.among_people import BERTH, posts
from ahmss_algorithms.navigation.cart_planner import CUSHION, HOP, plan_cart_path
from ahmss_algorithms.navigation.floor_map import FloorMap, walking_margin
from ahmss_algorithms.navigation.outlines import merged
from ahmss_algorithms.navigation.path_timing import eased, seconds_for
from ahmss_algorithms.navigation.refusals import blocked, narrowest_gap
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
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import TABLE_RATE, interpolated, smoothed, smoothstep, time_grid
from ahmss_core.math.planar import composed, direction, inverted, placed, seen_from, turned
from ahmss_core.scene.references import GripName
from ahmss_core.skeleton import POSITION, SIDES, SLOT

BESIDE = 0.3  # metres from the cart to an object that it is pushed to
COMING_TO_REST = 0.55  # seconds after the last step
SWING = 0.65  # rad/s at which the cart turns, at most
GET_GOING = 0.9  # seconds either way over which speed changes
STRIDE = 0.6  # seconds either way, over which the body's sway is kept from the cart
ARMS = np.r_[*(np.r_[arm_slots(side), SLOT[f"{side}_fingers"]] for side in SIDES)]
STEADYING = 0.9  # seconds at either end, over which the cart's path comes to the person's own
PERSON_RADIUS = 0.4  # metres, of someone whom the cart is pushed to


class PushSettings(WalkSettings):
    """Adds the bar's grip, and the metres of room to keep between the pelvis and the cart."""

    grip: GripName
    room: float = 0.0


class Push(Walk):
    """Plans a path for person and cart together, and walks it with a lean and both hands on the bar."""

    Settings = PushSettings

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
        return Requirement(("legs", "left hand", "right hand"), ground_pose=place, must_be_afoot=True)

    def route(self, alternatives: Alternatives) -> Route:
        task, body, now = self.task, self.task.body, self.task.world.time
        if any(each.seconds for each in alternatives[0]):
            raise ActionFailed(
                "conflict", f"{self._stance.thing} takes the whole body. Put it on a line of its own"
            )
        start = rest.footprints_of(body, task.person)
        here = np.array(rest.place_over(body, start))
        places, (_, front, half) = self._path(here), self._outline(here)
        hops = np.maximum(
            seconds_for(places, self._settings.speed * task.pace, task.pace),
            np.abs(np.diff(places[:, 2])) / SWING,
        )
        move = eased(places, hops, GET_GOING)
        step_rows = footsteps_along(body, self.style, move, start, task.pace, np.zeros((len(move.times), 2)))
        steps = setting_off(body, step_rows, now)
        end = float(steps.landing_times[-1]) + COMING_TO_REST
        times = time_grid(now, end + COASTING)
        route = self._walking_route(times, pelvis_path(body, self.style, start, steps, times), steps, end)
        time_warps = tuple(TimeWarp.starting_at(now) for _ in alternatives[0])
        return replace(route, time_warps=time_warps, extent=Extent(front, half))

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        """Return the walk's track, leaning as the two-hand stance does, with the hands on the bar."""
        assert timing.route
        body, stance, route, times = self.task.body, self._stance, timing.route, timing.route.root.times
        lean, shift = bent(body, route.rest, stance.trunk_pose[None], seated=False)
        added = np.tile(lean[0] - route.rest, (len(times), 1))
        added[:, POSITION], added[:, ARMS] = turned(shift[0], route.root.headings), 0.0
        # The walk's own arms would give way to the cart, where it stood.
        task = replace(self.task, ignored=(*self.task.ignored, *stance.world.with_riders(stance.thing)))
        walk = self._track(task, timing, added)

        lean[:, POSITION] = shift
        return self._with_hands_on_bar(walk, timing, route.root, lean)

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
        _, low, high = Load.of(stance.world, stance.thing, stance.grip)
        bar = dist((stance.part @ middle_of(stance.grip)).position[:2], here[:2])
        return bar + float(low[0]), bar + float(high[0]), float(max(-low[1], high[1]))

    def _floors(self, here: Array, half_width: float, berth: float) -> Iterator[FloorMap]:
        """Yield the floor with those who stand about on it, and then without, for main to move them."""
        task, to = self.task, str(self._settings.to)
        things = task.obstacles.without(*task.world.with_riders(self._stance.thing)) + self.ground.coverings
        people, others = posts(task, np.inf), posts(task, np.inf, berth).without(to)
        things += people.selected(people.owners == to)
        for obstacles in (things + others, things) if len(others.owners) else (things,):
            yield FloorMap(obstacles, task.body, here).for_half_width(half_width)

    def _refusal(self, here: Array, ends: Array, width: float) -> ActionFailed:
        """Return why the cart, which needs a way of some width, gets to none of some spots."""
        cart, to = self._stance.thing, self._settings.to
        task = replace(self.task, ignored=(*self.task.ignored, *self.task.world.with_riders(cart)))
        name = to if isinstance(to, str) else "{:g},{:g}".format(*to or ())

        def find(floor: FloorMap) -> Array | None:
            return next(iter(ends[floor.reaches(ends)]), None)

        if (spot := find(floor := FloorMap(task.obstacles, task.body, here))) is None:
            return blocked(task, name, find)
        if gap := narrowest_gap(task, floor.route(here, spot), width):
            return gap.refusal(cart, name)
        return ActionFailed("no_route", f"there is no way to {name} with room for {cart} to turn. Clear one")

    def _path(self, here: Array) -> Array:
        """Return the person's places, until the cart's middle is on a spot or its front by an object."""
        task, stance, to = self.task, self._stance, self._settings.to
        world, own = task.world, task.world.with_riders(stance.thing)
        if to is None or to in own:
            raise ActionFailed("condition", f"name a place to push {stance.thing} to, other than itself")
        margin, (back, front, half) = walking_margin(task.body), self._outline(here)
        count = ceil(2 * (front - back) / half)
        along = back + (front - back) * (np.arange(count) + 0.5) / count
        radius = float(np.hypot(half, (front - back) / count / 2))
        discs = np.array([(0.0, 0.0, margin), (back / 2, 0.0, margin), *((x, 0.0, radius) for x in along)])

        if isinstance(to, str):
            theirs = Obstacles.of(world, [to]) if to in world.things else None
            goal = (
                merged(theirs.outlines(-np.inf, np.inf))
                if theirs
                else shapely.Point(world.people[to].place[:2]).buffer(PERSON_RADIUS)
            )
            probe, within = front, BESIDE + radius / 2
        else:
            goal = shapely.Point(to)
            probe = dist(world.pose(stance.thing).position[:2], here[:2])
            within = 0.6 * HOP

        def remaining(places: Array) -> Array:
            spots = places[:, :2] + probe * direction(places[:, 2])
            return np.maximum(shapely.distance(goal, shapely.points(spots)) - within, 0.0)

        # Main holds one disc round person and cart against other people, who are given a berth for that.
        berth = max(float(np.hypot(front / 2 + CUSHION, half)) - radius, 0.0) + BERTH
        ends = shapely.get_coordinates(goal.buffer(within, quad_segs=2).segmentize(HOP))
        for floor in self._floors(here, max(half, margin), berth):
            way = plan_cart_path(floor, here, discs, remaining) if floor.reaches(ends).any() else None
            if way is not None:
                break
        else:
            raise self._refusal(here, ends, 2 * (max(radius, margin) + CUSHION / 2))
        if not isinstance(to, str):  # the last few centimetres are spread over the end of the way
            miss = to - (way[-1, :2] + probe * direction(way[-1, 2]))
            exact = way + np.r_[miss, 0.0] * smoothstep(np.linspace(0.0, 1.0, len(way)))[:, None]
            spots = exact[:, None, :2] + turned(discs[:, :2], exact[:, None, 2])
            way = exact if (floor.clearance(spots[1:]) > discs[:, 2]).all() else way
        return interpolated(np.arange(0, len(way) - 0.99, 0.25), np.arange(len(way)), way)
