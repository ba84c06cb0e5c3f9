"""This plug-in animates a person who has nothing to do: they breathe, shift their weight and glance about."""

from collections.abc import Mapping
from functools import cached_property
from math import pi, sin, sqrt, tanh
from typing import NamedTuple

import numpy as np

from ahmss_algorithms.locomotion.legs import knees
from ahmss_algorithms.manipulation import burden
from ahmss_algorithms.manipulation.in_place import changes_in_place, meet_in_place
from ahmss_algorithms.manipulation.targets import look_up
from ahmss_algorithms.postures import rest, soles, weight_shift
from ahmss_algorithms.postures.feet_apart import drop_over
from ahmss_algorithms.postures.hanging_arms import give_way, lagging_flexion
from ahmss_algorithms.postures.low_rest import SUPPORTS, LowKind, LowRest, footprints_under, low_rest
from ahmss_algorithms.postures.seated_rest import NO_EDGES, between, edge_goals, seated_rest, settling
from ahmss_algorithms.postures.surroundings import Surroundings
from ahmss_core.body import kinematics
from ahmss_core.body.goals import FootGoal, Proposal
from ahmss_core.contracts.algorithm import HumanAlgorithm, predictable
from ahmss_core.contracts.inputs import LiveInputs
from ahmss_core.contracts.planning import Alternatives, PhaseTiming, RootTrajectory, Route, Support
from ahmss_core.contracts.track import MotionTrack, feet_channel, hand_channel
from ahmss_core.file_model import FileModel
from ahmss_core.geometry.ground import Ground
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.geometry.seats import nearest_place, places_on, seat_for
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import minimum_jerk
from ahmss_core.math.planar import turned, wrapped
from ahmss_core.math.random_streams import stream
from ahmss_core.scene.references import SurfaceName
from ahmss_core.skeleton import HEADING, OTHER, OUTWARD, POSITION, POSTURE_SIZE, SIDES, Side
from ahmss_core.spatial import lerp
from ahmss_motions.clip import as_posture

GLANCE_SECONDS = 9.0
GLANCE_SWELL_SECONDS = 2.71 * GLANCE_SECONDS
GLANCE_GAIN = 2.5  # the higher, the longer a person dwells on one view
SETTLED_AFTER = 2.5  # seconds before the person starts to look about
FOOT_DOWN_SECONDS = 0.3
ARM_WAITS, ARM_CATCHES_UP = 0.2, 0.7  # seconds, for the flexion of an arm that a walk left out of the way
BURDENS, DEPTHS_UNDER_THEM = (0.04, 0.25), (1.0, 0.35)  # both legs share more of a greater load
GLANCE = as_posture({"spine2": (0, 0, 2), "spine3": (0, 0, 3), "neck": (0, 0, 11), "head": (1.5, 2, 15)})


class IdleSettings(FileModel):
    """These settings name the seat on which a person rests. Without one, they stand, crouch or kneel."""

    seat: SurfaceName | None = None
    """The person sits on this surface."""
    posture: LowKind | None = None
    """The person rests on the floor in this posture."""


class RestPose(NamedTuple):
    """A rest pose says where and how a person rests. `pelvis` is x, y, z and heading."""

    support: Support
    posture: Array
    pelvis: Array
    footprints: Array
    wrists: Mapping[Side, Array]
    """Hands that lie on something have these world poses."""
    edges: Array = NO_EDGES
    """These are the x, y, z and heading of a table's edge before each shoulder."""
    upright: Array | None = None
    """Someone who leans back sits up like this to reach."""
    knee_turn: float = 0.0
    low: LowRest | None = None


class Waiting(NamedTuple):
    """Holds how the weight moves between the legs, in the terms of `weight_shift.leftness`."""

    on_legs: Array = np.zeros((2, POSTURE_SIZE))
    """These are added to the posture on the left leg, and on the right."""
    before: float = 0.0
    first: float = 0.0
    changes: Array = np.zeros(0)


class Idle(HumanAlgorithm):
    """This algorithm holds a rest pose. It adds breathing, glances, and shifts of weight."""

    Settings = IdleSettings

    def _rest_pose(self) -> RestPose:
        task, body, person = self.task, self.task.body, self.task.person
        settings, footprints = IdleSettings.model_validate(task.settings), rest.footprints_of(body, person)
        name, kind = settings.seat, settings.posture
        if kind:
            footprints = footprints if person.posed else footprints_under(kind, body, person.place)
            low = low_rest(kind, body, footprints, self._ground)
            return RestPose(SUPPORTS[kind], low.at_origin, low.pelvis, footprints, {}, low=low)
        if not name:
            standing, (x, y, facing) = rest.standing(body), rest.place_over(body, footprints)
            rise = soles.standing_height(body, self._ground, footprints)
            rise -= float(drop_over(body, turned(footprints[:, :2] - (x, y), -facing)))
            return RestPose(Support(), standing, np.array([x, y, standing[2] + rise, facing]), footprints, {})
        thing, surface = look_up(task.world, name, "surfaces")
        place = nearest_place(task.world, places_on(task.world, thing, surface), person.place)
        seat = seat_for(body, task.world, *place)
        if not person.posed:
            footprints = rest.footprints_at(body, seat.stance)
        heading = person.place.heading + wrapped(seat.stance.heading - person.place.heading)
        at_rest = seated_rest(body, task.world, seat, thing, footprints, task.obstacles)
        pelvis = np.array([*seat.pelvis, heading])
        return RestPose(
            Support.seated_on(name),
            at_rest.posture,
            pelvis,
            footprints,
            at_rest.wrists,
            at_rest.worktop.edge_places(body, pelvis) if at_rest.worktop else NO_EDGES,
            at_rest.upright,
            at_rest.knee_turn,
        )

    def route(self, alternatives: Alternatives) -> Route:
        now, (support, posture, pelvis, *_, upright, _, _) = self.task.world.time, self._rest_pose()
        posture = posture if upright is None else upright
        choice, time_warps = meet_in_place(self.task, alternatives, pelvis, now, support.kind)
        root = RootTrajectory.from_places(now, pelvis)
        changes = changes_in_place(self.task.world, alternatives[choice], time_warps)
        return Route(
            root=root,
            rest=posture,
            end=now,
            support=support,
            choice=choice,
            time_warps=time_warps,
            changes=changes,
        )

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        """Return a track in which only the hands settle. Its constants are the modes that `step` mixes."""
        body, person = self.task.body, self.task.person
        support, at_rest, pelvis, footprints, wrists, edges, _, knee_turn, low = self._rest_pose()
        posture = at_rest.copy()
        posture[POSITION], posture[HEADING] = pelvis[:3], pelvis[3]
        waiting, lag = Waiting(), np.zeros_like(posture)
        if support.is_standing:
            posture += burden.counterweight(self._burdens)
            ankles = np.insert(footprints[:, :2], 2, body.offsets["pelvis"][2] - body.leg, axis=1)
            knee = knees(body, posture[None], ankles[None], footprints[None, :, 2])
            world = self.task.world
            obstacles = Obstacles.of(world)
            give_way(body, np.zeros(1), posture[None], knee, Surroundings(world, obstacles), stands_from=0.0)
            for side in SIDES:
                if person.posed and side not in person.holds:
                    lag += lagging_flexion(body, person.posture, posture, side, obstacles)
            waiting = self._waiting(posture, footprints, obstacles)
        feet = low.feet if low else rest.flat_feet(body, footprints, self._ground)
        channels = {"posture": posture[None]} | (low.channels if low else {"feet": feet_channel(feet)})
        if knee_turn:
            channels["knee_turn"] = np.array([[knee_turn]])
        times, shares = settling(timing.start) if wrists and person.posed else (np.zeros(0), None)
        for side, wrist in wrists.items():
            now = kinematics.forward(body, person.posture, fingers=False).pose(f"{side}_wrist")
            channels |= hand_channel(side, wrist if shares is None else between(now, wrist, shares))
        left, right = waiting.on_legs
        modes = np.array([posture, rest.BREATH, (left - right) / 2, (left + right) / 2, GLANCE, lag])
        # The sway goes out as a shift, so that a reach can take the pelvis to where it was planned from.
        modes = np.column_stack([modes, modes[:, POSITION]])
        modes[0, POSTURE_SIZE:] = modes[1:, POSITION] = 0.0
        constants = {
            "modes": modes,
            "weight": np.r_[waiting.before, waiting.first, waiting.changes],
            "edges": edges,
            "first_feet": feet_channel(self._feet_now(feet) if person.posed and not low else feet)[0],
        }
        return MotionTrack(timing.start, timing.end, times, channels, constants=constants)

    def _waiting(self, posture: Array, footprints: Array, obstacles: Obstacles) -> Waiting:
        """Return how someone who stands rests on their legs, given what they carry and the room they have."""
        task, body, person = self.task, self.task.body, self.task.person
        seed = task.world.scene.humans[task.human].seed
        random, of_this_wait = stream(seed, "wait"), stream(seed, f"wait at {task.world.time:.1f}")
        favourite: Side = SIDES[random.integers(len(SIDES))]
        burdens = self._burdens
        depth = random.uniform(*weight_shift.STYLE.depths) * task.manner.sag
        depth *= float(np.interp(sum(burdens.values()), BURDENS, DEPTHS_UNDER_THEM))
        room = weight_shift.room_to_sway(body, posture, obstacles)
        heights = body.offsets["pelvis"][2] - body.leg + soles.ankle_rises(body, self._ground, footprints)
        ankles = np.column_stack([footprints[:, :2], heights])
        on_legs = np.array(
            [weight_shift.onto_leg(body, posture, ankles, side, depth * room[side]) for side in SIDES]
        )
        changes = weight_shift.changes_of_leg(of_this_wait, task.manner.patience)
        before, side = 0.0, favourite
        if person.posed:
            side = weight_shift.leg_in_use(body, person.posture, footprints) or favourite
            aside = weight_shift.leftward_of_rest(body, person.posture, footprints)
            before = aside / max(float(np.hypot(*on_legs[SIDES.index(side), :2])), abs(aside), 1e-6)
        if abs(burdens["left"] - burdens["right"]) > burden.STYLE.hangs_from:
            side, changes = min(SIDES, key=burdens.__getitem__), changes[:0]
        elif room[side] < room[OTHER[side]] / 2:
            side = OTHER[side]
        return Waiting(on_legs, before, OUTWARD[side], changes)

    @cached_property
    def _burdens(self) -> dict[Side, float]:
        return burden.carried_by_each_hand(self.task.world, self.task.human)

    @cached_property
    def _ground(self) -> Ground:
        return Ground.of(self.task.world)

    @cached_property
    def _time_offset(self) -> float:
        return rest.own_time(self.task.human)

    @cached_property
    def _glance_slowing(self) -> float:
        return sqrt(self.task.manner.patience)

    @predictable
    def step(self, track: MotionTrack, time: float, inputs: LiveInputs) -> Proposal:
        since, turn = max(time - track.start, 0.0), 2 * pi * (time + self._time_offset)
        before, first, *changes = track.constants["weight"].tolist()
        leftness = weight_shift.leftness(since, before, first, changes)
        ease = tanh((since / SETTLED_AFTER) ** 3)
        # Two periods that never line up, squashed so that the person dwells on one view.
        looking = turn / self._glance_slowing
        wave = sin(looking / GLANCE_SECONDS) * sin(looking / GLANCE_SWELL_SECONDS)
        glance = ease * tanh(GLANCE_GAIN * wave**3)
        still = track.proposal(time)
        feet = still.feet
        if since < FOOT_DOWN_SECONDS:
            down = sin(pi / 2 * since / FOOT_DOWN_SECONDS) ** 2
            feet = tuple(
                FootGoal(
                    lerp((x, y, z), foot.ball, down),
                    foot.yaw,
                    pitch + (foot.pitch - pitch) * down,
                    toes * (1 - down),
                    foot.knee_turn,
                )
                for (x, y, z, _, pitch, toes), foot in zip(
                    track.constants["first_feet"].tolist(), feet, strict=True
                )
            )
        caught_up = (since - ARM_WAITS) / ARM_CATCHES_UP
        lagging = 1.0 - float(minimum_jerk(caught_up)) if 0.0 < caught_up < 1.0 else float(caught_up <= 0.0)
        amounts = (1.0, sin(turn / rest.BREATH_SECONDS), leftness, leftness * leftness, glance, lagging)
        edges = track.constants["edges"]
        hands = (*still.hands, *edge_goals(edges)) if len(edges) else still.hands
        mixed = np.array(amounts).dot(track.constants["modes"])
        x, y, z = mixed[POSTURE_SIZE:].tolist()
        return Proposal(mixed[:POSTURE_SIZE], 1.0, feet, hands, None, (x, y, z), still.legs)

    def _feet_now(self, flat_feet: tuple[FootGoal, ...]) -> tuple[FootGoal, ...]:
        """Return the feet as they are now, because a walk that was cut short may have left one in the air."""
        joints = kinematics.forward(self.task.body, self.task.person.posture, fingers=False)
        feet = []
        for side, flat in zip(SIDES, flat_feet, strict=True):
            drops = (
                joints.point(f"{side}_{j}")[2] - joints.point(f"{side}_{j}", (1, 0, 0))[2]
                for j in ("ankle", "foot")
            )
            pitch, toe_pitch = (float(np.arcsin(np.clip(drop, -1.0, 1.0))) for drop in drops)
            feet.append(
                FootGoal((*flat.ball[:2], float(joints.point(f"{side}_foot")[2])), flat.yaw, pitch, toe_pitch)
            )
        return tuple(feet)
