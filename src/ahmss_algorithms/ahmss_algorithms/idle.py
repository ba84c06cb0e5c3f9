"""Standing or sitting with nothing to do: breathing, shifting weight, and glancing about."""

from math import pi, sin, tanh

import numpy as np

from ahmss_algorithms import rest
from ahmss_algorithms.hanging_arms import give_way
from ahmss_algorithms.reaching.staying import meet_in_place
from ahmss_algorithms.reaching.targets import look_up
from ahmss_algorithms.surroundings import Surroundings
from ahmss_algorithms.walking.legs import knees
from ahmss_core import kinematics
from ahmss_core.algorithm import HumanAlgorithm
from ahmss_core.arrays import Array
from ahmss_core.files.model import FileModel
from ahmss_core.goals import FootGoal, HandGoal, Proposal
from ahmss_core.obstacles import Obstacles
from ahmss_core.planar import turned, wrapped
from ahmss_core.planning import Alternatives, Cue, Route, Task
from ahmss_core.references import SurfaceName
from ahmss_core.seats import seat_for
from ahmss_core.skeleton import HEADING, POSITION, SIDES
from ahmss_core.spatial import Pose, lerp
from ahmss_motions.clip import as_posture

SHIFT_SECONDS = 13.0
GLANCE_SECONDS = 9.0
SETTLED_AFTER = 2.5  # seconds before the person starts to shift and look about
FOOT_DOWN_SECONDS = 0.3
ROOM_TO_SWAY = 0.05, 0.15  # metres from the hands to things, for the least sway and the most
SHIFT = as_posture(
    {
        "pelvis": (3.6, 0, 0),
        "spine1": (-2.6, 0, 0),
        "spine2": (-2.2, 0, 2),
        "spine3": (-0.8, 0, 1),
        "neck": (1.8, 0, -2),
        "left_shoulder": (3.5, 2, 0),
        "right_shoulder": (3.0, -1, 0),
        "right_elbow": (0, -4, 0),
    }
)
# On either leg the arms hang a little wider, or the hip would push into a hand.
ON_ONE_LEG = as_posture({"left_shoulder": (2.5, 0, 0), "right_shoulder": (-2.5, 0, 0)})
GLANCE = as_posture({"spine2": (0, 0, 2), "spine3": (0, 0, 3), "neck": (0, 0, 11), "head": (1.5, 2, 15)})


class Settings(FileModel):
    seat: SurfaceName | None = None


class Idle(HumanAlgorithm):
    Settings = Settings

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        body, person = task.body, task.person
        self._seat = Settings.model_validate(task.settings).seat
        self._footprints = rest.footprints_of(body, person)
        self._lap = rest.MID_THIGH
        if self._seat:
            seat = seat_for(body, task.world, *look_up(task.world, self._seat, "surfaces"))
            if not person.posed:
                self._footprints = rest.footprints_at(body, seat.stance)
            heading = person.place.heading + wrapped(seat.stance.heading - person.place.heading)
            self._lap = rest.share_of_lap(body, seat, task.obstacles)
            self._rest, self._pelvis = rest.seated(self._lap), np.array([*seat.pelvis, heading])
        else:
            x, y, facing = rest.place_over(body, self._footprints)
            self._rest = rest.standing(body)
            self._pelvis = np.array([x, y, self._rest[2], facing])

    def route(self, alternatives: Alternatives) -> Route:
        now, seated = self.task.world.time, bool(self._seat)
        choice, arrivals = meet_in_place(self.task, alternatives, self._pelvis, now, seated=seated)
        return Route(np.array([now]), self._pelvis[None], self._rest, now, seated, choice, arrivals)

    def plan(self, cue: Cue) -> None:
        body, person = self.task.body, self.task.person
        posture = self._rest.copy()
        posture[POSITION], posture[HEADING] = self._pelvis[:3], self._pelvis[3]
        freedom = 0.0
        if not self._seat:
            ankles = np.insert(self._footprints[:, :2], 2, body.offsets["pelvis"][2] - body.leg, axis=1)
            knee = knees(body, posture[None], ankles[None], self._footprints[None, :, 2])
            world = self.task.world
            obstacles = Obstacles.of(world)
            give_way(body, np.zeros(1), posture[None], knee, Surroundings(world, obstacles))
            joints = kinematics.forward(body, posture, fingers=False)
            arms = np.array(
                [joints.point(f"{side}_wrist", (0, 0, down)) for side in SIDES for down in (0.2, 0, -0.12)]
            )
            freedom = float(
                np.interp(obstacles.distance(arms, ROOM_TO_SWAY[1]).min(), ROOM_TO_SWAY, (0.15, 1.0))
            )
        shift = SHIFT * freedom
        shift[POSITION] = turned(np.array([0.003, 0.017, 0.0]) * body.height * freedom, self._pelvis[3])
        sag = ON_ONE_LEG * freedom
        sag[2] = -0.003 * body.height * (not self._seat)
        self._modes = np.array([posture, rest.BREATH, shift, sag, GLANCE])
        self._start, self._offset = cue.start, rest.own_time(self.task.human)
        self._feet = rest.flat_feet(body, self._footprints)
        self._lifted = self._feet_now() if person.posed else self._feet
        laps = [
            rest.lap_wrists(body, self._pelvis[None], self._footprints, side, self._lap)[0].tolist()
            for side in SIDES
        ]
        self._hands = tuple(
            HandGoal(side, "world", Pose((x, y, z), (qw, qx, qy, qz)))
            for side, (x, y, z, qw, qx, qy, qz) in zip(SIDES, laps, strict=True)
            if self._seat
        )

    def step(self, time: float, posture: Array) -> Proposal:
        since, turn = max(time - self._start, 0.0), 2 * pi * (time + self._offset)
        ease = tanh((since / SETTLED_AFTER) ** 3)
        # Two periods that never line up, squashed so that the person dwells on one leg or one view.
        shift = ease * tanh(1.6 * sin(turn / SHIFT_SECONDS) + 0.5 * sin(turn / (0.377 * SHIFT_SECONDS)))
        glance = ease * tanh(2.5 * (sin(turn / GLANCE_SECONDS) * sin(turn / (2.71 * GLANCE_SECONDS))) ** 3)
        feet = self._feet
        if since < FOOT_DOWN_SECONDS:
            down = sin(pi / 2 * since / FOOT_DOWN_SECONDS) ** 2
            feet = tuple(
                FootGoal(
                    lerp(was.ball, foot.ball, down),
                    foot.yaw,
                    was.pitch * (1 - down),
                    was.toe_pitch * (1 - down),
                )
                for was, foot in zip(self._lifted, feet, strict=True)
            )
        amounts = (1.0, float(rest.breath(self.task.human, time)), shift, shift * shift, glance)
        return Proposal(np.dot(amounts, self._modes), 1.0, feet, self._hands)

    def _feet_now(self) -> tuple[FootGoal, ...]:
        """A walk that was cut short may have left one in the air."""
        joints = kinematics.forward(self.task.body, self.task.person.posture, fingers=False)
        feet = []
        for side, flat in zip(SIDES, self._feet, strict=True):
            drops = (
                joints.point(f"{side}_{j}")[2] - joints.point(f"{side}_{j}", (1, 0, 0))[2]
                for j in ("ankle", "foot")
            )
            pitch, toe_pitch = (float(np.arcsin(np.clip(drop, -1.0, 1.0))) for drop in drops)
            feet.append(
                FootGoal((*flat.ball[:2], float(joints.point(f"{side}_foot")[2])), flat.yaw, pitch, toe_pitch)
            )
        return tuple(feet)
