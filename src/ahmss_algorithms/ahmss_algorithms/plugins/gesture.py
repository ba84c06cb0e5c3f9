"""This plug-in looks, points and waves at a target, which may move meanwhile."""

from collections.abc import Mapping
from math import atan2, cos, hypot, radians, sin, tanh

import numpy as np

from ahmss_algorithms.manipulation import inspection_pose
from ahmss_algorithms.manipulation.targets import acting_side, look_up
from ahmss_algorithms.postures import rest, speech
from ahmss_algorithms.postures.arm_detour import detoured, find_detour
from ahmss_algorithms.postures.arm_fit import arm_slots, arm_to, shoulder_in_chest
from ahmss_algorithms.postures.trunk_poses import bent
from ahmss_core.body import kinematics
from ahmss_core.body.goals import GazeGoal, Proposal
from ahmss_core.contracts.algorithm import HumanAlgorithm
from ahmss_core.contracts.inputs import LiveInputs
from ahmss_core.contracts.planning import BodyPart, GroundPose, PhaseTiming, Requirement, Task
from ahmss_core.contracts.track import MotionTrack, freed_hand_channel
from ahmss_core.errors import ActionFailed
from ahmss_core.file_model import FileModel
from ahmss_core.geometry import hands
from ahmss_core.geometry.aiming import aim_point
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.geometry.traffic import GIRTH, STOREYS_APART
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import minimum_jerk, time_grid
from ahmss_core.math.planar import direction, turned
from ahmss_core.scene.references import FrameName, Spot
from ahmss_core.skeleton import HEADING, OUTWARD, SIDES, SLOT, SPINE, mirrored
from ahmss_core.spatial import Place, Vec, clamp, wrap
from ahmss_motions.clip import Clip

FADE_SECONDS = 0.75
DETOUR_SECONDS, TAKEOVER_SECONDS = 0.9, 0.15  # for an arm to rise round a table, and to be freed from the lap
TURNS_BEYOND = radians(50)  # someone who stands then steps round to face it
RISES_BEYOND = radians(120)  # someone who kneels or crouches then gets up to do so
TWIST_SHARE, MOST_TWIST = 0.4, radians(28)
TURN_LEFT_OVER, TOO_NEAR_TO_FACE = 0.3 * TURNS_BEYOND, 0.5  # radians left to trunk and head; metres
BEHIND, BEHIND_FADE = radians(160), radians(60)  # where a target is given up, and how gradually
GAZE_LEAD = 1.3  # how much faster than the body the eyes turn
ACROSS, OUT, UP = radians(25), radians(85), radians(55)  # how far an arm points, from straight ahead
EXTENSION, LEAST_EXTENSION = 0.98, 0.5  # arm lengths from shoulder to wrist, in pointing
SWIVEL, PRONATION = radians(25), radians(35)  # of a pointing arm's elbow and forearm
SHOULDER, ARMS_APART = 0.29, 0.14  # shares of stature: up from the pelvis, and out
HANGING_ARM = -0.12, 0.0, 0.1  # shares of stature above the pelvis, where room to twist is measured
FINGER_ROOM, PERSONAL_ROOM, TWIST_ROOM = 0.08, 0.45, 0.2  # metres: to things, to people, and for a full twist
SEARCH_RADIUS = 0.6  # metres within which obstacles are measured
RISING = np.linspace(0.2, 1.0, 7)  # shares of the arm's rise, at which its room is measured
STEPS_ASIDE, STEP_SLACK = (0.2, 0.4, 0.6), 0.05  # metres to step, and of clearance to lose on the way
BODY_PROBES, STANDING_ROOM = (0.1, 0.4, 0.8), 0.22  # shares of stature: heights, and the clearance at each


class GestureSettings(FileModel):
    """These settings give a gesture's target and its kind. Without `point` or `clip`, it is a look."""

    toward: Spot | str | None
    """With None, the person looks straight ahead."""
    close_to: FrameName | None = None
    """The person goes to stand before this frame, and bends toward it."""
    point: bool = False
    """If true, the hand points at the target."""
    clip: Clip | None = None
    """These key frames for the right arm are played in a loop."""
    nods: bool = False
    """If true, the head nods now and then, as a speaker's does."""


class Gesture(HumanAlgorithm):
    """This algorithm layers a gesture over whatever has the legs, and aims it anew on each tick."""

    Settings = GestureSettings

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._settings = GestureSettings.model_validate(task.settings)
        toward = self._settings.toward
        point = aim_point(task.world, toward) if toward else speech.ahead_of(task.body, task.person.posture)
        if point is None or toward == task.human:
            raise ActionFailed("condition", f"{task.human} cannot turn to {toward}. Name another")
        self._near = None
        if self._settings.close_to:
            self._near = task.world.frame(*look_up(task.world, self._settings.close_to, "frames"))
        self._point = self._near.position if self._near else point

    def require(self) -> Requirement:
        """Claim the head or a hand, and ask for a step if the person must turn or needs room for the arm."""
        task, place = self.task, None
        claims: tuple[BodyPart, ...] = ("head",)
        if self._settings.point or self._settings.clip:
            claims = ("left hand",) if acting_side(task) == "left" else ("right hand",)
        if self._near:
            place = inspection_pose.place_before(task, self._near)
        elif task.person.is_standing:
            x, y, heading = rest.place_over(task.body, rest.footprints_of(task.body, task.person))
            turn = wrap(atan2(self._point[1] - y, self._point[0] - x) - heading)
            if abs(turn) > TURNS_BEYOND and hypot(self._point[0] - x, self._point[1] - y) > TOO_NEAR_TO_FACE:
                place = Place(x, y, heading + turn - np.copysign(TURN_LEFT_OVER, turn))
            if self._settings.point or self._settings.clip:
                place = self._with_room_for_arm(place or Place(x, y, heading)) or place
        ground = GroundPose(place) if place else None
        must_be_afoot = bool(self._near) or (task.person.is_down and self._is_behind)
        return Requirement(
            claims, max(task.seconds or 0.0, 1e-3), ground_pose=ground, must_be_afoot=must_be_afoot
        )

    @property
    def _is_behind(self) -> bool:
        x, y, heading = self.task.person.place
        return abs(wrap(atan2(self._point[1] - y, self._point[0] - x) - heading)) > RISES_BEYOND

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        assert timing.route
        task, clip, times = self.task, self._settings.clip, time_grid(timing.start, timing.end)
        postures = timing.route.rest + rest.breath(task.human, times)[:, None] * rest.BREATH
        if clip:
            arm = arm_slots(acting_side(task))  # the clip is given for an arm that hangs
            postures[:, arm] += rest.standing(task.body)[arm] - timing.route.rest[arm]
            played = clip.postures((times - timing.start) * task.pace / clip.seconds % 1.0)
            postures += mirrored(played) if task.side == "left" else played
        if task.side:
            postures[:, SLOT[f"{task.side}_fingers"]] = hands.SHAPES[
                "point" if self._settings.point else "open"
            ]
        pelvis = timing.route.root.at(times[[len(times) // 2]]).places[0]
        bend = inspection_pose.trunk_pose_toward(task, pelvis, self._near) if self._near else np.zeros(4)
        stooped, shift = bent(task.body, timing.route.rest, bend[None], timing.route.support.kind)
        postures += stooped - timing.route.rest
        half = (timing.end - timing.start) / 2
        fade = min(FADE_SECONDS * (1.0 + bend[0] + bend[3]) / task.pace, half)
        near_end = np.minimum(times - timing.start, timing.end - times) / fade
        shifts = turned(shift, pelvis[3]) * minimum_jerk(near_end)[:, None] ** 0.5
        strength = minimum_jerk(near_end)
        gaze = np.column_stack([np.tile(self._point, (len(times), 1)), minimum_jerk(GAZE_LEAD * near_end)])
        channels = {"posture": postures, "strength": strength, "shift": shifts, "gaze": gaze}
        if self._settings.nods:
            channels["nod"] = speech.nods(task, times - timing.start)
        room = {
            "reach": np.array(self._room_to_point(pelvis)),
            "twist": np.array(self._room_to_twist(pelvis)),
        }
        if task.side and timing.route.support.is_seated:
            lap, raised = task.person.posture, postures[len(times) // 2].copy()
            raised[:3], raised[HEADING] = lap[:3], lap[HEADING]
            self._turn_to(raised, lap, self._point, room)
            detour = find_detour(task.body, lap, raised, task.side, task.obstacles)
            if detour is not None and task.person.is_seated:
                # The layer takes over at once, and leads the arm from the lap by itself.
                room |= {"lap": lap, "detour": detour}
                channels["rise"] = minimum_jerk(near_end * fade / min(DETOUR_SECONDS / task.pace, half))
                channels["strength"] = minimum_jerk(near_end * fade / min(TAKEOVER_SECONDS, half))
            channels |= freed_hand_channel(task.side, channels["strength"])  # a seat holds it on the lap
        return MotionTrack(timing.start, timing.end, times, channels, dict.fromkeys(SIDES, "posture"), room)

    def step(self, track: MotionTrack, time: float, inputs: LiveInputs) -> Proposal:
        """Turn the trunk, the eyes and a pointing arm to where the target now is."""
        proposal, posture, point = track.proposal(time), inputs.posture, inputs.target or self._point
        point = point if self._settings.toward else speech.ahead_of(self.task.body, posture)
        own, gaze = proposal.posture, min(proposal.gaze.weight, 1.0) if proposal.gaze else 0.0
        ahead = self._turn_to(own, posture, point, track.constants)
        if "detour" in track.constants:
            lap, detour, rise = track.constants["lap"], track.constants["detour"], track.sample("rise", time)
            own = detoured(lap, own, acting_side(self.task), detour, rise)[0]
        if self._settings.nods:
            point = speech.nodded(point, posture, track.sample("nod", time))
        return proposal._replace(posture=own, gaze=GazeGoal(point, gaze * ahead))

    def _turn_to(self, own: Array, posture: Array, point: Vec, room: Mapping[str, Array]) -> float:
        """Twist and aim `own` for a person placed as `posture` is. Return 1, or less for a point behind."""
        x, y, z = (point - posture[:3]).tolist()
        bearing = wrap(atan2(y, x) - posture[HEADING])
        # What gets behind the back is given up, so that nothing flips as it changes sides.
        ahead = float(minimum_jerk((BEHIND - abs(bearing)) / BEHIND_FADE))
        twist = float(room["twist"]) * tanh(TWIST_SHARE * bearing / MOST_TWIST) * ahead
        for joint in SPINE:
            own[SLOT[joint].stop - 1] += twist / len(SPINE)
        if self._settings.point:
            self._aim(own, (bearing - twist) * ahead, hypot(x, y), z, float(room["reach"]))
        return ahead

    def _raised(self, place: Place) -> Array:
        """Return what the gesture adds to a standing posture. A pointing arm is as bent as it may be."""
        standing = rest.standing(self.task.body)
        if clip := self._settings.clip:
            played = clip.postures(np.linspace(0.0, 1.0, 5))
            return mirrored(played) if self.task.side == "left" else played
        pointing, (x, y, z) = standing.copy(), np.subtract(self._point, (*place[:2], standing[2])).tolist()
        reach = LEAST_EXTENSION * self.task.body.arm
        self._aim(pointing, wrap(atan2(y, x) - place.heading), hypot(x, y), z, reach)
        return (pointing - standing)[None]

    def _with_room_for_arm(self, place: Place) -> Place | None:
        """Return a nearby place with room to raise the arm, or None if no step is needed or none helps."""
        task, height, side = self.task, self.task.body.height, acting_side(self.task)
        rising = RISING[:, None, None] * self._raised(place)
        joints = kinematics.forward(
            task.body, rest.standing(task.body) + rising.reshape(-1, rising.shape[-1]), fingers=False
        )
        arm = np.vstack(
            [
                joints.point(f"{side}_elbow"),
                joints.point(f"{side}_wrist", (0.0, 0.0, -rest.HAND_LENGTH * height)),
            ]
        )
        arm = turned(arm, place.heading)
        shifts = np.vstack(
            [np.zeros(2), *(far * direction(np.arange(12) * np.pi / 6) for far in STEPS_ASIDE)]
        )
        others = self._others
        people = Obstacles.posts(
            [*others], np.reshape([*others.values()], (-1, 2)), np.full(len(others), GIRTH * height), height
        )
        spots, obstacles = np.pad(place[:2] + shifts, ((0, 0), (0, 1))), task.obstacles + people
        free = obstacles.distance(spots[:, None] + arm, SEARCH_RADIUS).min(axis=1) > FINGER_ROOM
        if free[0]:
            return None
        columns = np.linspace(spots[0], spots, 5, axis=1)[:, :, None] + np.outer(BODY_PROBES, (0, 0, height))
        room = obstacles.distance(columns, SEARCH_RADIUS).min(axis=2)
        free &= (room[:, -1] > STANDING_ROOM * height) & (room.min(axis=1) > room[0, 0] - STEP_SLACK)
        if not free.any() and (
            inside := task.obstacles.within(spots[0] + arm, task.body.radii["left_forearm"])
        ):
            raise ActionFailed(
                "no_room", f"{inside} leaves no room to raise the arm. Walk somewhere more open"
            )
        return next((Place(x, y, place.heading) for x, y, _ in spots[free].tolist()), None)

    @property
    def _others(self) -> dict[str, Array]:
        """Return the x and y of each other person on the same storey."""
        task = self.task
        others = ((id, each.posture) for id, each in task.world.people.items() if id != task.human)
        return {id: at[:2] for id, at in others if abs(at[2] - task.person.posture[2]) < STOREYS_APART}

    def _room_to_twist(self, pelvis: Array) -> float:
        """Return the radians by which the trunk may twist, given that the hanging arms go round with it."""
        height = self.task.body.height
        arms = np.array(
            [(0.0, out * ARMS_APART * height, up * height) for out in (1, -1) for up in HANGING_ARM]
        )
        room = float(self.task.obstacles.distance(pelvis[:3] + turned(arms, pelvis[3]), SEARCH_RADIUS).min())
        return MOST_TWIST * clamp((room - FINGER_ROOM) / TWIST_ROOM, 0.0, 1.0)

    def _room_to_point(self, pelvis: Array) -> float:
        """Return the metres from shoulder to wrist.

        The arm stays bent if anyone or anything is in its reach.
        """
        task, body = self.task, self.task.body
        shoulder = pelvis[:3] + np.array([0.0, 0.0, SHOULDER * body.height])
        reaches = np.linspace(LEAST_EXTENSION, EXTENSION, 8) * body.arm
        fingers = shoulder + (reaches[:, None] + rest.HAND_LENGTH * body.height) * rotations.unit(
            self._point - shoulder
        )
        free = task.obstacles.distance(fingers, SEARCH_RADIUS) > FINGER_ROOM
        for other in self._others.values():
            free &= np.linalg.norm(fingers[:, :2] - other, axis=1) > PERSONAL_ROOM
        return float(reaches[np.logical_and.accumulate(free)].max(initial=reaches[0]))

    def _aim(self, posture: Array, bearing: float, away: float, above_pelvis: float, reach: float) -> None:
        """Set the arm in `posture` to point at a target, by two-bone inverse kinematics.

        `bearing` is in radians from the chest's heading, and the other arguments are in metres.
        """
        body, side = self.task.body, acting_side(self.task)
        shoulder, out = shoulder_in_chest(body, side), OUTWARD[side]
        x, y = away * cos(bearing), away * sin(bearing) - shoulder[1]
        yaw = out * clamp(out * atan2(y, x), -ACROSS, OUT)
        pitch = clamp(atan2(above_pelvis - SHOULDER * body.height, hypot(x, y)), -UP, UP)
        wrist = shoulder + reach * np.array([cos(pitch) * cos(yaw), cos(pitch) * sin(yaw), sin(pitch)])
        turn, bend, _ = arm_to(body, side, wrist, np.array(SWIVEL))
        posture[arm_slots(side)] = 0.0
        posture[SLOT[f"{side}_shoulder"]] = rotations.to_swing_twist(turn)
        posture[SLOT[f"{side}_elbow"]] = 0.0, -float(bend), -out * PRONATION
