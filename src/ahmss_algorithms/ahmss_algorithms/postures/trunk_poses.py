"""This module lists the ways to lean, stoop and squat that bring a shoulder nearer and keep the balance.

A trunk pose is four numbers: forward lean, side bend and twist in radians, and the depth of the squat as a
share of the leg's length. A negative squat is on tiptoe.
"""

from functools import lru_cache, reduce
from itertools import product
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.arm_fit import carrying_spheres
from ahmss_algorithms.postures.feet_apart import footprints_apart
from ahmss_core.body import kinematics
from ahmss_core.body.goals import FootGoal
from ahmss_core.body.model import Body
from ahmss_core.body.solve.legs import plant
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import interpolated
from ahmss_core.math.planar import between_segments, from_segment, turned
from ahmss_core.skeleton import INDEX, LEG, OTHER, OUTWARD, POSITION, SIDES, SLOT, SPINE, Side
from ahmss_core.spatial import Place, scale

ReachMode = Literal["standing", "passing", "following", "seated", "squared"]
"""This says how the body is placed: still, walking past, following a base path, on a seat, or square on."""

OtherHand = Literal["free", "full", "busy"]
"""The hand that does not act is empty, carries something, or has a target of its own."""

HIP_SHARE = 0.5  # of a standing lean; the spine does the rest
SEATED_SPINE_LEAN, SEATED_HIP_SHARE = np.radians(44), 0.62  # past that lean, seated hips take this share
MOST_TILT = (0.2, 0.3, 0.45, 0.55), (58.0, 48.0, 34.0, 28.0)  # squats, and the pelvis's degrees at each
# Each joint of the spine takes these shares of the side bend, the lean and the twist.
SPINE_SHARES = np.array([[0.36, 0.40, 0.22], [0.34, 0.34, 0.38], [0.30, 0.26, 0.40]])
# Leans in degrees with the squats that go with them, then (side bend, twist) toward the acting hand.
STOOPS: dict[ReachMode, list[tuple[float, float]]] = {
    "standing": [
        *[(0, 0), (0, -0.035), (3, -0.07), (8, 0), (16, 0), (22, 0.003), (28, 0.006), (36, 0.012)],
        *[(46, 0.025), (58, 0.05), (70, 0.08), (28, 0.08), (40, 0.12), (54, 0.15), (68, 0.19), (82, 0.22)],
        *[(42, 0.24), (56, 0.29), (72, 0.34), (100, 0.3), (42, 0.4), (56, 0.44), (68, 0.47), (84, 0.44)],
        *[(46, 0.51), (60, 0.51), (74, 0.51)],
    ],
    "squared": [  # to what both hands hold
        *[(0, 0), (5, 0), (10, 0), (16, 0), (3, -0.05), (10, 0.02), (16, 0.04)],
        *(
            (lean, squat)
            for lean in range(22, 107, 7)
            for squat in (0.01, 0.05, 0.1, *np.arange(0.16, 0.52, 0.05).tolist())
            if squat < lean / 110
        ),
    ],
    "following": [(0, 0), (9, 0.005), (18, 0.015), (27, 0.03)],
    "passing": [(0, 0), (9, 0.005), (18, 0.012), (27, 0.02), (36, 0.03)],
    "seated": [(lean, 0) for lean in (0, 8, 16, 25, 34, 44, 53, 62, 71, 80)],
}
TWISTS: dict[ReachMode, list[tuple[float, float]]] = {
    "standing": [(0, 0), (5, 10), (11, 18)],
    "squared": [(0, 0)],
    "following": [(0, 0), (3, 12), (6, -12), (10, 0)],
    "passing": [(0, 0), (3, 12), (6, -12), (12, 0), (16, 10)],
    "seated": [(0, 0), (4, 16), (12, 0), (12, -18), (24, 0), (24, -18), (0, 30), (12, 25), (24, -36)],
}
LEAN_EFFORT, SQUAT_EFFORT, TIPTOE_EFFORT = 2.2, 20.0, 30.0  # nobody bends at all without a reason
TO_THE_FLOOR = list(product([(86, 0.51), (100, 0.5), (112, 0.4)], [(0, 20), (0, 38), (12, 38)]))
HEAD = (0.03, 0.0, 0.035)  # its middle from its joint, as shares of stature
ON_THE_WAY = np.array(
    [0.3, 0.42, 0.53, 0.64, 0.75, 0.87]
)  # shares of a trunk pose, at which the head is also tested
HEAD_SLACK = 0.01  # metres, as the gaze nods it meanwhile
FOLLOWING_EFFORT = 2.0  # a trunk pose costs this many times as much on a base path
ARMS_HANG = 0.72  # the share of a lean by which the shoulders let the arms swing forward
HIPS_BACK, HIPS_ASIDE = 0.075, 0.06  # shares of stature, for the sine of the lean and of the side bend
EFFORT = np.array([np.radians(40), np.radians(17), np.radians(36), 0.24])  # each costs one unit of strain
EFFORT_OFFSET = 1.0  # keeps a square root smooth at no effort
HALFWAY = 0.55  # the share of a trunk pose at which the knees and the free hand are also tested
SQUAT_LEAN = 1.6  # radians of lean that each leg's length of squat needs, to keep the weight over the feet
TIPTOE_LEAN, TIPTOE_RADIANS = (
    0.55,
    10.0,
)  # the most lean on tiptoe, and what each leg's length of rise counts as
SPINE_LEAN = np.radians(75)  # at which its lowest joint is at the end of its range
FLESH_GIVES = 0.018  # metres
STRIDE_SPREAD, STRIDE_STAGGER = 0.058, 0.07  # shares of stature by which each foot moves, in a full stride
GRID_LEANS = np.radians([0.0, 20.0, 40.0, 60.0, 85.0, 115.0])
GRID_SQUATS = np.array([-0.07, 0.0, 0.015, 0.05, 0.11, 0.19, 0.29, 0.4, 0.52])
HIP_AND_KNEE_SLOTS = [
    SLOT[f"{side}_{name}"].start + axis
    for side in SIDES
    for name, axis in (("hip", 0), ("hip", 1), ("knee", 1))
]
LEG_JOINTS = np.array([[INDEX[f"{side}_{name}"] for name in LEG] for side in SIDES])


def bent(body: Body, base: Array, trunk_poses: Array, *, seated: bool) -> tuple[Array, Array]:
    """Return postures that add trunk poses (n, 4) to a base, and how each shifts the pelvis (n, 3)."""
    lean, side, twist, squat = trunk_poses.T
    tiptoe, squat = np.maximum(-squat, 0.0), np.maximum(squat, 0.0)
    tilt = SEATED_HIP_SHARE * np.maximum(lean - SEATED_SPINE_LEAN, 0.0) if seated else _tilt(trunk_poses)
    postures = np.tile(base, (len(trunk_poses), 1))
    postures[:, SLOT["pelvis"]] += rotations.join(0.0, tilt, 0.0)
    for joint, shares in zip(SPINE, SPINE_SHARES, strict=True):
        postures[:, SLOT[joint]] += shares * rotations.join(side, lean - tilt, twist)
    for each in SIDES if not seated else ():  # arms hang under gravity, and clear the knees
        spread = OUTWARD[each] * 0.45 * squat + np.where(OUTWARD[each] * side < 0, -0.7, -0.2) * side
        postures[:, SLOT[f"{each}_shoulder"]] += rotations.join(spread, -ARMS_HANG * lean, 0.0)
        postures[:, SLOT[f"{each}_elbow"]] += rotations.join(
            0.0, -0.7 * np.tanh(1.6 * lean) - 0.7 * squat, 0.0
        )
    # The hips go back against the trunk's weight, and further as the knees fold.
    back = body.height * (
        HIPS_BACK * np.sin(lean) + 0.042 * np.sqrt(np.sin(np.pi * squat) ** 2 + 0.04) - 0.0084
    )
    down = (squat - tiptoe) * body.leg + back**2 / (2 * body.leg)
    back -= 0.9 * tiptoe * body.leg
    return postures, rotations.join(-back, HIPS_ASIDE * body.height * np.sin(side), -down) * (not seated)


def effort_terms(trunk_poses: Array, mode: ReachMode) -> Array:
    """Return terms (pose, 5) whose squares add up to each pose's effort, plus EFFORT_OFFSET."""
    lean, _, _, squat = trunk_poses.T
    factor = FOLLOWING_EFFORT if mode == "following" else 1.0
    onset = factor * LEAN_EFFORT * np.abs(lean) + np.maximum(SQUAT_EFFORT * squat, -TIPTOE_EFFORT * squat)
    return np.column_stack([np.sqrt(factor) * trunk_poses / EFFORT, np.sqrt(onset + EFFORT_OFFSET)])


def imbalance(trunk_poses: Array) -> Array:
    """Return the radians (pose, 3) of too little lean for a squat, and too much for tiptoe or the spine."""
    lean, _, _, squat = trunk_poses.T
    on_tiptoe = np.minimum(lean - TIPTOE_LEAN, -TIPTOE_RADIANS * squat - 0.1)
    return np.column_stack(
        [SQUAT_LEAN * squat - lean - 0.1, on_tiptoe, lean - _tilt(trunk_poses) - SPINE_LEAN]
    )


def _tilt(trunk_poses: Array) -> Array:
    """Return the pelvis's part of each lean. Hips that a squat has folded leave more of it to the spine."""
    lean, _, _, squat = trunk_poses.T
    return np.minimum(HIP_SHARE * lean, np.radians(np.interp(squat, *MOST_TILT)))


def _thighs_in_trunk(body: Body, joints: kinematics.Joints, bones: Array) -> Array:
    """Return by how many metres the thighs press into the waist or the chest, beyond what flesh gives."""
    hips, knees = bones[:, :, 0], bones[:, :, 1]
    depths = [
        part.radius
        + body.radii["left_thigh"]
        - between_segments(
            0.9 * hips + 0.1 * knees,
            0.1 * hips + 0.9 * knees,
            *(joints.point(part.joint, end)[:, None] for end in (part.start, part.end)),
        )
        for part in body.capsules
        if part.name in ("waist", "chest")
    ]
    return np.asarray(np.max(depths, axis=(0, 2)) - FLESH_GIVES)


class TrunkPoseTable(NamedTuple):
    """Holds a body in some trunk poses, measured from the unbent pelvis with x along the heading."""

    poses: Array
    effort: Array
    """This is what each trunk pose costs, in units of strain."""
    chests: Array
    """These (pose, 7) are the position and rotation of spine3."""
    probes: Array
    """These (pose, probe, 3) are the centres of spheres that stand for all but the acting arm."""
    radii: Array
    bones: Array
    """These are the legs' joints, as `leg_bones` gives them."""
    legs_past_range: Array
    """This is positive where a hip or a knee would have to go past its range, in radians."""
    thighs_in_trunk: Array
    """This is positive where the belly is in the way of the pose, in metres."""


def _on_legs(body: Body, postures: Array, *, seated: bool, stride: float = 0.0) -> Array:
    """Return postures with their legs set, from ones whose position is a shift from the unbent pelvis."""
    postures = postures.copy()
    if seated:
        tilt = (postures - rest.seated())[:, SLOT["pelvis"]][:, 1]
        for side in SIDES:
            postures[:, SLOT[f"{side}_hip"]] = rotations.join(0.1 * OUTWARD[side], -1.35 - tilt, 0.0)
            postures[:, SLOT[f"{side}_knee"]] = (0.0, 1.5, 0.0)
        return postures
    feet, height = _feet(body, stride), rest.standing(body)[2]
    postures[:, 2] += height
    rows = postures.tolist()
    for angles in rows:
        plant(body, angles, feet)
        angles[2] -= height
    return np.array(rows)


@lru_cache(maxsize=256)
def _feet(body: Body, stride: float) -> tuple[FootGoal, ...]:
    return rest.flat_feet(body, footprints_in_stride(body, Place(0.0, 0.0, 0.0), stride))


def footprints_in_stride(body: Body, place: Place, stride: float) -> Array:
    """Return footprints (2, 3) that are at ease for a stride of 0, and have the left foot ahead for 1."""
    return footprints_apart(
        body, place, STRIDE_SPREAD * body.height * abs(stride), STRIDE_STAGGER * body.height * stride
    )


def stride_of(body: Body, footprints: Array) -> float:
    """Return the stride that some footprints (2, 3) come nearest to."""
    ahead, _ = turned(footprints[0, :2] - footprints[1, :2], -footprints[:, 2].mean())
    return float(np.clip(ahead / (2 * STRIDE_STAGGER * body.height), -1.0, 1.0))


def stock_poses(side: Side, mode: ReachMode) -> Array:
    """Return a mode's trunk poses (n, 4) for an acting hand. They are first guesses at any other."""
    kinds = [*product(STOOPS[mode], TWISTS[mode]), *TO_THE_FLOOR * (mode == "standing")]
    rows = np.array([(lean, side_bend, twist, squat) for (lean, squat), (side_bend, twist) in kinds], float)
    rows[:, :3] = np.radians(rows[:, :3]) * (1.0, -OUTWARD[side], -OUTWARD[side])
    return rows


class _Bending(NamedTuple):
    """Holds points of a standing body that depend on little but its lean and squat, for some poses."""

    legs: Array
    """These are the hip, knee, ankle and ball (pose, side, 4, 3), as the contact solve has them."""
    early_legs: Array
    early_hands: Array
    """These are the legs and the middles of the hanging hands, HALFWAY into the pose."""
    early_heads: Array
    """These are the head's places ON_THE_WAY. To end below a shelf, it must get past it."""
    past_range: Array
    """The hips and the knees are this many radians past the ends of their ranges at worst."""


@lru_cache(maxsize=256)
def _bending_grid(body: Body, stride: float) -> _Bending:
    """Return the points for each of GRID_LEANS with each of GRID_SQUATS."""
    poses = np.array([(lean, 0.0, 0.0, squat) for lean, squat in product(GRID_LEANS, GRID_SQUATS)])
    postures, shifts = bent(body, rest.standing(body), np.r_[poses, HALFWAY * poses], seated=False)
    postures[:, POSITION] = shifts
    postures = _on_legs(body, postures, seated=False, stride=stride)
    joints, slots = kinematics.forward(body, postures, fingers=False), HIP_AND_KNEE_SLOTS
    folded = np.abs(postures) > 0.5  # a straight knee is at the end of its range, and at ease
    past_range = np.where(folded, np.maximum(body.lower - postures, postures - body.upper), -0.5)[
        : len(poses), slots
    ].max(axis=1)
    legs, early_legs = np.split(joints.positions[:, LEG_JOINTS], 2)
    hands = np.stack([_hanging_hand(body, joints, side) for side in SIDES], axis=1)
    return _Bending(
        legs, early_legs, hands[len(poses) :], _heads_on_the_way(body, poses).swapaxes(0, 1), past_range
    )


def _bending(body: Body, trunk_poses: Array, strides: Array, joints: kinematics.Joints) -> _Bending:
    """Return the points in some trunk poses by linear interpolation, moved aside as their joints are."""
    by_lean, by_squat = (
        interpolated(values, knots, np.eye(len(knots)))
        for values, knots in ((trunk_poses[:, 0], GRID_LEANS), (trunk_poses[:, 3], GRID_SQUATS))
    )
    weights = (by_lean[:, :, None] * by_squat[:, None]).reshape(len(trunk_poses), -1)
    grid = _bending_grid(body, 0.0)
    if strides.any():  # they all have one sign
        grid = _Bending(
            *map(np.concatenate, zip(grid, _bending_grid(body, float(np.sign(strides.sum()))), strict=True))
        )
        weights = np.hstack([weights * (1.0 - np.abs(strides[:, None])), weights * np.abs(strides[:, None])])
    found = _Bending(*(np.tensordot(weights, each, 1) for each in grid))
    found.legs[:, :, 0] = joints.positions[:, LEG_JOINTS[:, 0]]
    found.legs[:, :, 1, 1] += joints.positions[:, :1, 1] / 2  # the knees go half as far as the hips
    found.early_hands[..., 1] += HALFWAY * joints.point("spine3")[:, 1:2]
    found.early_heads[..., 1] += ON_THE_WAY * joints.point("head")[:, 1:2]
    return found


def _hanging_hand(body: Body, joints: kinematics.Joints, side: Side) -> Array:
    return joints.point(f"{side}_wrist", (0.0, 0.0, -0.045 * body.height))


def _joints(body: Body, trunk_poses: Array, *, seated: bool) -> kinematics.Joints:
    """Return the joints in some trunk poses, from the unbent pelvis. A standing body's legs are not set."""
    postures, shifts = bent(
        body, rest.seated() if seated else rest.standing(body), trunk_poses, seated=seated
    )
    postures[:, POSITION] = shifts
    return kinematics.forward(
        body, _on_legs(body, postures, seated=True) if seated else postures, fingers=False
    )


def _heads_on_the_way(body: Body, trunk_poses: Array) -> Array:
    """Return the head's places (share, pose, 3) on the way into some trunk poses."""
    postures, shifts = bent(body, rest.standing(body), trunk_poses, seated=False)
    on_the_way = rest.standing(body) + (postures - rest.standing(body)) * ON_THE_WAY[:, None, None]
    on_the_way[..., POSITION] = shifts * ON_THE_WAY[:, None, None] ** 1.5
    joints = kinematics.forward(body, on_the_way.reshape(-1, postures.shape[1]), fingers=False)
    return joints.point("head", scale(HEAD, body.height)).reshape(len(ON_THE_WAY), -1, 3)


def leg_bones(body: Body, postures: Array, *, seated: bool) -> Array:
    """Return hip, knee and ankle (posture, side, 3, 3), for postures placed from the unbent pelvis."""
    still = np.ptp(postures[:, 2]) < 0.03  # the legs hardly move
    some = _on_legs(body, postures[[len(postures) // 2]] if still else postures, seated=seated)
    return _bones(kinematics.forward(body, some, fingers=False)).repeat(len(postures) if still else 1, axis=0)


def _bones(joints: kinematics.Joints) -> Array:
    return joints.positions[:, LEG_JOINTS[:, :3]]


class Limb(NamedTuple):
    """Is a capsule whose ends (row, 3) move from row to row."""

    start: Array
    end: Array
    radius: float


def leg_limbs(body: Body, side: Side, bones: Array) -> list[Limb]:
    """Return the capsules of legs (row, side, 3, 3) that an arm may come near."""
    radii = body.radii["left_thigh"], body.radii["left_shank"]
    squatting = (bones[:, 0, 1, 0] - bones[:, 0, 0, 0]).max(initial=0.0) > 0.6 * body.thigh
    within_reach = list(product((0, 1), (0, 1))) if squatting else [(SIDES.index(side), 0)]
    return [Limb(bones[:, leg, bone], bones[:, leg, bone + 1], radii[bone]) for leg, bone in within_reach]


def from_limbs(points: Array, limbs: list[Limb], rows: slice = slice(None)) -> Array:
    """Return the distances of points (row, ..., 3) from the nearest limb, as it is in some rows."""
    at = (rows, *[None] * (points.ndim - 2))
    return reduce(
        np.minimum, (from_segment(points, start[at], end[at]) - radius for start, end, radius in limbs)
    )


@lru_cache(maxsize=1024)
def trunk_pose_table(body: Body, side: Side, mode: ReachMode, other_hand: OtherHand) -> TrunkPoseTable:
    """Return the table of a mode's stock poses."""
    return posed_trunks(body, side, mode, other_hand, stock_poses(side, mode))


def posed_trunks(
    body: Body,
    side: Side,
    mode: ReachMode,
    other_hand: OtherHand,
    trunk_poses: Array,
    strides: ArrayLike = 0.0,
) -> TrunkPoseTable:
    """Return a table of any trunk poses for one acting hand, with the body's collision spheres in each."""
    joints = _joints(body, trunk_poses, seated=mode == "seated")
    bones, past_range = _bones(joints), np.full(len(trunk_poses), -1.0)
    radius, other, height = body.radii, OTHER[side], body.height
    spheres = [
        (joints.point("spine3", (0.0, 0.0, 0.02 * height)), radius["chest"]),
        (joints.point("head", scale(HEAD, height)), radius["head"] + 0.02),
        *((joints.point(f"{each}_shoulder"), radius["left_upper_arm"] + 0.01) for each in SIDES),
    ]
    if mode != "seated":
        legs, on_the_way, early_hands, early_heads, past_range = _bending(
            body, trunk_poses, np.broadcast_to(strides, len(trunk_poses)), joints
        )
        if mode in ("standing", "squared"):
            spheres += [(head, radius["head"] + HEAD_SLACK) for head in early_heads.swapaxes(0, 1)]
            # The shoulders follow the head down, as they lie beside it in the end.
            beside = [joints.point(f"{each}_shoulder") - spheres[1][0] for each in SIDES]
            spheres += [
                (head + each, radius["left_upper_arm"])
                for head in early_heads.swapaxes(0, 1)[2::2]
                for each in beside
            ]
        bones, thigh, shank = legs[:, :, :3], radius["left_thigh"], radius["left_shank"]
        for leg in range(len(SIDES)):
            hip, knee, ankle, ball = legs[:, leg].swapaxes(0, 1)
            _, early_knee, early_ankle, _ = on_the_way[:, leg].swapaxes(0, 1)
            spheres += [
                (hip, thigh + 0.025),
                *((hip + (knee - hip) * down, thigh) for down in (0.25, 0.5, 0.75, 1.0)),
                (early_knee, shank),
                (early_knee + (early_ankle - early_knee) * 0.25, shank),
                (knee + (ankle - knee) * 0.4, shank),
                (ankle, 0.035 * height),
                (ball + np.array([0.02 * height, 0.0, 0.01]), 0.02 * height),
            ]
        if other_hand == "free" and mode == "standing":  # a walker's arm gives way by itself
            spheres += [(joints.point(f"{other}_elbow"), 0.025 * height)]
            # On its way down and up again, the free hand must not pass through a table.
            low, middle = _hanging_hand(body, joints, other), early_hands[:, SIDES.index(other)]
            upright = _bending_grid(body, 0.0).early_hands[
                np.flatnonzero(GRID_SQUATS == 0.0)[0], SIDES.index(other)
            ]
            hands = (low, (low + middle) / 2, middle, (middle + upright) / 2)
            spheres += [(hand, 0.034 * height) for hand in hands]
    if other_hand == "full":
        w, _, _, z = joints.rotation("spine3").T
        facing = 2.0 * np.arctan2(z, w)  # what is carried goes round with the chest
        spheres += [
            (joints.point("spine3") + turned(each[:3], facing), each[3])
            for each in carrying_spheres(body, other)
        ]
    return TrunkPoseTable(
        poses=trunk_poses,
        effort=(effort_terms(trunk_poses, mode) ** 2).sum(axis=1) - EFFORT_OFFSET,
        chests=joints.pose("spine3"),
        probes=np.stack([centre for centre, _ in spheres], axis=1),
        bones=bones,
        legs_past_range=past_range,
        thighs_in_trunk=_thighs_in_trunk(body, joints, bones),
        radii=np.array([size for _, size in spheres]),
    )
