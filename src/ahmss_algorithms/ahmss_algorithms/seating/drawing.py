"""This module chooses where to stand and how to bend, to draw a seat back with one hand."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ahmss_algorithms.manipulation.targets import acting_side, grip_wrists, options_of
from ahmss_algorithms.navigation.floor_map import FloorMap
from ahmss_algorithms.navigation.path import arc_lengths
from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.arm_fit import (
    FARTHEST,
    IMPOSSIBLE,
    carrying_spheres,
    fit_arm,
    shoulder_in_chest,
)
from ahmss_algorithms.postures.leg_capsules import leg_bones
from ahmss_algorithms.postures.trunk_poses import bent
from ahmss_algorithms.seating.room import SeatRoom
from ahmss_core.body import kinematics
from ahmss_core.contracts.planning import Task
from ahmss_core.errors import ActionFailed
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import composed, from_segment, inverted, seen_from, turned
from ahmss_core.scene.model import Grip
from ahmss_core.skeleton import OTHER, POSITION
from ahmss_core.spatial import Place

# A person stands these metres to either side of the seat's middle, turned these degrees toward it.
HALF_LANES = np.array(
    [(0.0, 0), (0.2, 0), (0.34, 20), (0.5, 0), (0.5, 35), (0.52, 65), (0.5, 90), (0.62, 90)]
)
LANES = np.vstack([HALF_LANES, -HALF_LANES[1:]])
BEHIND_GRIP = np.arange(-0.4, 0.61, 0.1)  # metres along the seat's heading, at either end of the pull
# These are degrees of lean, with the squats that go with them.
STOOPS = np.array(
    [
        (0, 0),
        (10, 0),
        (20, 0.005),
        (32, 0.02),
        (46, 0.05),
        (60, 0.1),
        (74, 0.12),
        (86, 0.16),
        (62, 0.2),
        (76, 0.24),
        (42, 0.24),
        (50, 0.36),
    ]
)
SWIVELS = np.radians((10.0, 40.0))
RESERVE = 0.04  # the share of the arm's length that is left for the body's sway
ALONG_LIMB = np.linspace(0.0, 1.0, 4)[:, None]
# These are metres.
BODY_GAP, EASY_GAP = 0.025, 0.08  # between the body and things: at least, and for comfort
HAND_RADIUS = 0.035
SIDE_OF_SEAT = 0.5
STRIDE_ROOM = 0.12  # behind the seat, for the leg that steps back last
LANE_STEP = 0.05
ADVANCE = 0.06  # by which the last place may be ahead of the first; the feet stay for so little
# These costs are in units of strain, for each radian or metre.
LEAN_COST, RETREAT_COST, CROWDING_COST = 3.5, 1.5, 40.0
SQUAT_COST = 16.0  # for each leg's length, since the person has to step back in it
LEFT_HAND_COST = 0.7
SQUEEZE_METRES = 2.0  # that a side of the seat counts as further, if it has no room to walk freely
WAY_IN_COST = 2.5  # of the walk from the last place round to the front of the seat
WALK_COST = 2.0  # of the square root of the way there, so that someone who has come stays


class Drawing(NamedTuple):
    """Says how a seat is drawn out. The arrays have a row for the start of the pull, and one for its end."""

    places: Array
    trunk_poses: Array
    wrists: Array
    grip: Grip
    is_behind: bool
    """If true, the seat comes toward the legs, rather than past them."""
    cost: float

    @property
    def stance(self) -> Place:
        return Place(*self.places[0].tolist())


def plan_drawing(task: Task, room: SeatRoom, grip: str) -> Drawing:
    """Return the easiest way to draw the seat out, by a search of places, stoops and grips at both ends."""
    distance, first = room.distance_out, grip_wrists(task, grip, [{}])[:, 0]
    grips = [each.grip for each in options_of(task, grip)]
    wrists = np.array([first, first + np.r_[distance * room.ahead, np.zeros(5)]])
    behind = np.array([BEHIND_GRIP, BEHIND_GRIP - distance]) - grips[0].at[0]
    places = np.array([_in_lanes(task, room, each) for each in behind])

    floors = FloorMap(task.obstacles, task.body, task.person.posture), room.floor_after(distance)
    seats = [room.solids_after(each) + room.solids_after(each - STRIDE_ROOM) for each in (0.0, distance)]
    reach = _Reach(task, room.obstacles)
    costs, stoops = zip(*map(reach.costs, places, wrists, seats, floors), strict=True)

    # The total has the axes lane, first place, last place and option.
    retreat = behind[1] - behind[0][:, None]
    moves = RETREAT_COST * np.abs(retreat) + _way_in_cost(room, floors[1], places[1])[:, None]
    moves += (
        WALK_COST * np.sqrt(np.linalg.norm(places[0, ..., :2] - task.person.posture[:2], axis=-1))[..., None]
    )
    moves[(retreat < -ADVANCE) | ~_lanes_are_clear(task, room, reach, behind)] = np.inf
    total = costs[0][:, :, None] + costs[1][:, None] + moves[..., None]
    if total.min() >= IMPOSSIBLE:
        raise _refusal(task, room)
    lane, near, far, option = np.unravel_index(total.round(6).argmin(), total.shape)
    ends = list(enumerate((near, far)))
    return Drawing(
        np.array([places[end, lane, at] for end, at in ends]),
        np.array([reach.trunk_poses[stoops[end][lane, at, option]] for end, at in ends]),
        wrists[:, option],
        grips[option],
        bool(abs(LANES[lane, 0]) < SIDE_OF_SEAT),
        round(float(total.min()), 6) + LEFT_HAND_COST * (task.side == "left"),
    )


def _in_lanes(task: Task, room: SeatRoom, behind: Array) -> Array:
    """Return the places (lane, n, 3) that are some metres behind the seat's middle."""
    heading = room.seat.stance.heading
    spots = task.world.pose(room.thing).position[:2] + turned(rotations.join(-behind, LANES[:, :1]), heading)
    return rotations.join(spots[..., 0], spots[..., 1], heading - np.radians(LANES[:, 1:]))


def _lanes_are_clear(task: Task, room: SeatRoom, reach: "_Reach", behind: Array) -> NDArray[np.bool_]:
    """Tell (lane, first place, last place) whether nothing stands between the two places."""
    along = np.arange(behind.min(), behind.max() + LANE_STEP, LANE_STEP)
    hits = np.cumsum(reach.gaps(_in_lanes(task, room, along), room.obstacles, slice(1))[..., 0] < 0.0, axis=1)
    first, last = (hits[:, np.round((each - along[0]) / LANE_STEP).astype(int)] for each in behind)
    return np.asarray(first[:, :, None] == last[:, None])


def _way_in_cost(room: SeatRoom, floor: FloorMap, places: Array) -> Array:
    """Return the cost of walking from places (lane, n, 3) to the front of the drawn seat, by its sides."""
    middle = np.array(room.world_after(room.distance_out).pose(room.thing).position[:2])
    front, ways = np.array(room.stance_after(room.distance_out)[:2]), []
    for aside in (SIDE_OF_SEAT, -SIDE_OF_SEAT):
        spot = middle + turned((0.0, aside), room.seat.stance.heading)
        onward = arc_lengths(floor.route(spot, front))[-1] if floor.reaches(spot) else SQUEEZE_METRES
        onward += SQUEEZE_METRES * (room.obstacles.distance(np.r_[spot, room.seat.pelvis[2]]) < floor.margin)
        round_the_back = np.maximum(SIDE_OF_SEAT - LANES[:, :1] * np.sign(aside), 0.0)
        ways.append(np.linalg.norm(places[..., :2] - spot, axis=-1) / 2 + round_the_back + onward)
    return WAY_IN_COST * np.min(ways, axis=0)


def _refusal(task: Task, room: SeatRoom) -> ActionFailed:
    behind = task.world.pose(room.thing).position[:2] - SIDE_OF_SEAT * room.ahead
    culprit, _ = room.obstacles.nearest(np.array([*behind, room.seat.pelvis[2]]))
    return ActionFailed(
        "no_room",
        f"{room.thing} must be drawn back {-room.distance_out:.2f} m, and {culprit} leaves nowhere to "
        f"reach it from. Place {room.thing} that much further back",
        in_the_way=culprit,
    )


class _Reach:
    """Scores places from which one hand is to be on a grip, with spheres for the body in each stoop."""

    def __init__(self, task: Task, obstacles: Obstacles) -> None:
        self._body, self._side, self._obstacles = body, side, _ = task.body, acting_side(task), obstacles
        self.trunk_poses = rotations.join(np.radians(STOOPS[:, 0]), 0.0, 0.0, STOOPS[:, 1])
        postures, shifts = bent(body, rest.standing(body), self.trunk_poses, seated=False)
        postures[:, POSITION] = shifts
        up, radii = np.array([0.0, 0.0, rest.standing(body)[2]]), body.radii
        self._bones = bones = leg_bones(body, postures, seated=False) + up
        postures[:, POSITION] += up
        joints = kinematics.forward(body, postures, fingers=False)
        self._chests = joints.pose("spine3")
        spheres = [
            (joints.point(name), radii[part]) for name, part in (("spine3", "chest"), ("head", "head"))
        ]
        for hip, knee, ankle in bones.transpose(1, 2, 0, 3):
            spheres += [
                (hip, radii["left_thigh"] + BODY_GAP),
                (ankle * (1, 1.2, 0.5) + (0.1 * body.height, 0, 0), BODY_GAP),
            ]
            spheres += [(hip + (knee - hip) * share, radii["left_thigh"]) for share in ALONG_LIMB[1:]]
            spheres += [(knee + (ankle - knee) * share, radii["left_shank"]) for share in ALONG_LIMB[1:]]
        other = OTHER[side]
        shoulder, elbow = (joints.point(f"{other}_{name}") for name in ("shoulder", "elbow"))
        spheres += [(shoulder + (elbow - shoulder) * share, radii["left_upper_arm"]) for share in ALONG_LIMB]
        if other in task.person.holds:
            spheres += [(self._chests[:, :3] + each[:3], each[3]) for each in carrying_spheres(body, other)]
        else:
            spheres += [
                (joints.point(f"{other}_wrist", (0, 0, down)), HAND_RADIUS) for down in (0.0, -0.07, -0.14)
            ]
        hanging = joints.point(f"{side}_wrist", (0.0, 0.0, -0.05))[0]  # where the hand comes from and goes to
        spheres += [(np.tile(hanging, (len(STOOPS), 1)), HAND_RADIUS)]
        self._centres = np.stack([centre for centre, _ in spheres], axis=1)
        self._radii = np.array([radius for _, radius in spheres])

    def gaps(self, places: Array, obstacles: Obstacles, stoops: slice = slice(None)) -> Array:
        """Return the body's clearance (..., stoop) at places (..., 3)."""
        centres = turned(self._centres[stoops], places[..., None, None, 2])
        centres[..., :2] += places[..., None, None, :2]
        return np.asarray(
            (obstacles.distance(centres, EASY_GAP + self._radii.max()) - self._radii).min(axis=-1)
        )

    def costs(self, places: Array, wrists: Array, seat: Obstacles, floor: FloorMap) -> tuple[Array, Array]:
        """Return the least cost (..., option) at places (..., 3), and the index of the stoop that has it."""
        body, flat, obstacles = self._body, places.reshape(-1, 3), self._obstacles + seat
        gaps = np.repeat(self.gaps(flat, obstacles, slice(1)), len(STOOPS), axis=1)
        roomy = gaps[:, 0] > BODY_GAP
        roomy[roomy] = floor.reaches(flat[roomy, :2])
        gaps[roomy] = np.minimum(gaps[roomy], self.gaps(flat[roomy], obstacles))
        place, stoop = np.nonzero((gaps > BODY_GAP) & roomy[:, None])

        pelvises = np.insert(flat, 2, 0.0, axis=1)
        local = seen_from(pelvises[:, None], wrists)
        shoulders = composed(self._chests, np.r_[shoulder_in_chest(body, self._side), 1, 0, 0, 0])[:, :3]
        spans = rotations.length(local[place, :, :3] - shoulders[stoop, None])
        pair, option = np.nonzero(spans < (FARTHEST - RESERVE) * body.arm)
        place, stoop = place[pair], stoop[pair]
        costs = np.full((len(flat), len(wrists), len(STOOPS)), np.inf)
        if len(pair):
            chests, ends = self._chests[stoop], local[place, option]
            fit = fit_arm(body, self._side, composed(inverted(chests), ends), SWIVELS)
            able = np.flatnonzero(fit.strain < IMPOSSIBLE)
            place, stoop, option, chests = place[able], stoop[able], option[able], chests[able]
            elbows = chests[:, :3] + rotations.rotate(chests[:, 3:], fit.elbow[able])
            arm = self._arm_gaps(pelvises[place], stoop, shoulders[stoop], elbows, ends[able, :3])
            crowding = np.maximum(EASY_GAP - np.minimum(gaps[place, stoop], arm + BODY_GAP), 0.0)
            costs[place, option, stoop] = np.where(
                arm > 0.0,
                fit.strain[able]
                + self.trunk_poses[stoop] @ (LEAN_COST, 0.0, 0.0, SQUAT_COST)
                + CROWDING_COST * crowding,
                np.inf,
            )
        costs = costs.reshape(*places.shape[:-1], *costs.shape[1:])
        return costs.min(axis=-1), costs.argmin(axis=-1)

    def _arm_gaps(
        self, pelvises: Array, stoops: NDArray[np.intp], shoulders: Array, elbows: Array, wrists: Array
    ) -> Array:
        """Return the clearance of arms, which are measured from their places, from things and legs."""
        limbs = (
            start[:, None] + (end - start)[:, None] * ALONG_LIMB
            for start, end in ((shoulders, elbows), (elbows, wrists))
        )
        points, radii = np.concatenate(list(limbs), axis=1), self._body.radii
        gaps = self._obstacles.distance(pelvises[:, None, :3] + turned(points, pelvises[:, None, 3]), 0.15)
        bones = self._bones[stoops, None]
        to_legs = from_segment(points[:, :, None, None], bones[..., :2, :], bones[..., 1:, :])
        gaps = np.minimum(gaps, to_legs.min(axis=(2, 3), initial=1.0) - radii["left_thigh"])
        return np.asarray(gaps.min(axis=1) - radii["left_upper_arm"])
