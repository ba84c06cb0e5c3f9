"""This module poses a whole body at a load, and measures the strain, the balance and the clearance.

A key posture is the few numbers that are named below. The body is square to the load, so the left arm mirrors
the right. All is in a frame on the floor under the load's resting place, with x the person's heading.
"""

from functools import lru_cache
from math import ceil, dist, radians
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.arm_fit import (
    EASY,
    FARTHEST,
    FREE,
    MARGIN,
    RANGE,
    TIGHT,
    arm_slots,
    arm_to,
    shoulder_in_chest,
)
from ahmss_algorithms.postures.feet_apart import drop_over, footprints_apart
from ahmss_core.body import kinematics
from ahmss_core.body.model import Body, Capsule
from ahmss_core.body.solve import gaze
from ahmss_core.body.solve.legs import plant
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import between_segments, capped, composed, inverted
from ahmss_core.skeleton import INDEX, LEG, POSTURE_SIZE, SIDES, SLOT, SPINE, sided
from ahmss_core.spatial import ORIGIN, Place

# Lengths are metres and angles are radians. In turn they are: the pelvis from where it is upright, and its
# tilt; the spine's flexion, the collars' forward swing and the elbows' swivel; the load's place, and the
# hands' pitch on it; the x at which the person stands, and the spread and the stagger of the feet; and the
# left arm's free angles, for hands that are not on the load.
AHEAD, DOWN, TILT, FLEXION, COLLAR, SWIVEL, LOAD_X, LOAD_Z, PITCH, PLACE, SPREAD, STAGGER = range(12)
TRUNK, LOAD, FEET, ARM = np.r_[AHEAD:SWIVEL], np.r_[LOAD_X:PLACE], np.r_[PLACE:12], np.r_[12:19]
KEY_SIZE = 19
UNITS = np.r_[0.08, 0.1, 0.25, 0.25, 0.2, 0.4, 0.08, 0.08, 0.2, 0.08, 0.05, 0.06, np.full(len(ARM), 0.35)]

SPINE_SHARES = np.array([0.38, 0.34, 0.28])
MIRROR = np.tile([-1.0, 1.0, -1.0], 3)  # takes the left arm's angles to the right's
LEG_SLOTS = np.r_[tuple(SLOT[name] for side in SIDES for name in sided(side, LEG))]
FINGERTIPS = (0.012, 0.108), (-0.016, 0.092), (0.04, 0.06)  # across and down the hand, as shares of stature
HAND = 0.095, 0.014  # its length and half thickness, likewise
EYES_UP = 0.37  # from the pelvis, as a share of stature
TOUCHING_PAIRS = [
    *((part, "thigh") for part in ("waist", "chest")),
    *((f"~{arm}", part) for arm in ("upper_arm", "forearm", "hand") for part in ("thigh", "shank")),
    *((part, arm) for arm in ("forearm", "hand") for part in ("pelvis", "waist", "chest")),
    ("waist", "upper_arm"),
]


class LiftStyle(NamedTuple):
    """Holds the numbers that decide how a person handles a load. A `_unit` costs one unit of strain."""

    lean_unit: float = radians(42)
    most_lean: float = radians(65)
    stoop_unit: float = radians(15)
    flexion_unit: float = radians(24)
    """A load is lifted with the hips and the knees, and a fairly straight back."""
    squat_units: tuple[float, float] = 0.07, 0.25
    """Nobody bends their knees with an upright back: these are for no lean, and for the most."""
    tiptoe_unit: float = 0.025
    squat_with_lean: float = 0.1
    """These are shares of the leg's length. The knees give by the last for each radian of lean."""
    heel_unit: float = radians(30)
    collar_unit: float = radians(14)
    back_lever_unit: float = 0.17
    shoulder_lever_unit: float = 0.15
    """The load is this share of stature ahead of the pelvis, and of the shoulders."""
    raised_unit: float = 0.07
    """The hands bear it this share of stature above the chest."""
    lunge_unit: float = 0.04
    """The pelvis is this share of stature ahead of the middle of the feet."""
    tight_strain: float = 1.3
    """An arm's joint has this many units at the very end of its range."""

    load_share: float = 0.12
    """A load is taken to weigh this share of the body, since object files give no mass."""
    balance_unit: float = 0.018
    support: tuple[float, float, float] = (-0.01, 0.035, 0.085)
    """The centre of mass is at least, best and at most this share of stature ahead of the ankles."""

    body_gap: float = 0.02
    hand_gap: float = 0.006
    limb_gap: float = 0.002
    """These metres are kept from things and the load, round a hand, and between limbs."""
    belly_give: float = 0.014
    arm_give: float = 0.005
    """A limb may press this far into the waist, and an arm into the load."""
    leg_margin: float = radians(3)
    metres_per_radian: float = 0.25
    """This converts a joint's excess to a violation."""


STYLE = LiftStyle()


class Probes(NamedTuple):
    """Holds spheres that fill a body's capsules and its open hands, each on a joint."""

    joints: NDArray[np.intp]
    offsets: Array
    radii: Array
    is_hand: NDArray[np.bool_]
    is_arm: NDArray[np.bool_]

    @property
    def crown(self) -> int:
        """This is the index of the sphere at the top of the head."""
        return int(np.flatnonzero(self.joints == INDEX["head"])[-1])


class Measures(NamedTuple):
    """Holds a row for each posture. A violation is in metres, and negative where there is none."""

    strain: Array
    """The squares of these terms add up to the cost."""
    violations: Array
    """These are of joint ranges, of balance, and of the body by itself."""
    spheres: Array
    """These are the centres of the probes."""


@lru_cache(maxsize=256)
def probes_of(body: Body) -> Probes:
    rows = []
    for name, joint, start, end, radius in body.capsules:
        if not name[-1].isdigit():
            count = min(ceil(dist(start, end) / max(1.5 * radius, 0.05)) + 1, 6)
            rows += [(joint, each, radius) for each in np.linspace(start, end, count)]
    for side in SIDES:
        tips = (np.array([across, 0.0, -down]) * body.height for across, down in FINGERTIPS)
        rows += [(f"{side}_wrist", each, body.radii["left_index1"]) for each in tips]
    joints, offsets, radii = zip(*rows, strict=True)
    is_hand, is_arm = (
        np.array([joint.endswith(ends) for joint in joints]) for ends in ("wrist", ("shoulder", "elbow"))
    )
    return Probes(
        np.array([INDEX[each] for each in joints]), np.array(offsets), np.array(radii), is_hand, is_arm
    )


def upright_key(body: Body) -> Array:
    """Return the key posture of standing at ease."""
    key = np.zeros(KEY_SIZE)
    key[ARM] = rest.standing(body)[arm_slots("left")][FREE]
    return key


def load_poses(keys: Array) -> Array:
    """Return the poses (..., 7) of the middle of the load's grip, turned as the hands are."""
    positions = rotations.join(keys[..., LOAD_X], 0.0, keys[..., LOAD_Z])
    return np.concatenate([positions, rotations.about_y(-keys[..., PITCH])], axis=-1)


def posed(body: Body, keys: Array, *, legs: bool = True) -> Array:
    """Return the postures for keys (n, KEY_SIZE). Without `legs`, those are left to the contact solve."""
    postures = np.tile(rest.standing(body), (len(keys), 1))
    prints = footprints_apart(body, Place(0.0, 0.0, 0.0), keys[:, SPREAD], keys[:, STAGGER])
    postures[:, 0], postures[:, SLOT["pelvis"].start + 1] = keys[:, AHEAD], keys[:, TILT]
    postures[:, 2] -= keys[:, DOWN] + drop_over(body, prints[..., :2] - postures[:, None, :2])
    for joint, share in zip(SPINE, SPINE_SHARES, strict=True):
        postures[:, SLOT[joint].start + 1] += share * keys[:, FLEXION]
    postures[:, SLOT["left_collar"].start + 2] = -keys[:, COLLAR]
    postures[:, SLOT["right_collar"].start + 2] = keys[:, COLLAR]
    angles = np.zeros((len(keys), 9))
    angles[:, FREE] = keys[:, ARM]
    _set_arms(postures, angles)
    if legs:  # many rows have the same legs, which are solved once
        mixed = keys[:, [AHEAD, DOWN, TILT, SPREAD, STAGGER]] @ np.sqrt([2, 3, 5, 7, 11])
        _, first, same = np.unique(mixed, True, True)
        rows = postures[first].tolist()
        for row, footprints in zip(rows, prints[first], strict=True):
            plant(body, row, rest.flat_feet(body, footprints))
        postures[:, np.r_[2, LEG_SLOTS]] = np.array(rows)[:, np.r_[2, LEG_SLOTS]][same]
    postures[:, 0] += keys[:, PLACE]
    return postures


def put_hands_on(body: Body, postures: Array, wrists: Array, swivels: Array) -> Array:
    """Set both arms in place for the left wrist's poses (n, 7). Return how far each is out of reach."""
    collars = kinematics.forward(body, postures, fingers=False).pose("left_collar")
    local = composed(inverted(collars), wrists)
    local[:, :3] += body.offsets["left_collar"]
    # An arm that falls short stays a little bent, where its angles still change gently.
    shoulder, longest = shoulder_in_chest(body, "left"), FARTHEST * body.arm
    upper, bend, _ = arm_to(body, "left", shoulder + capped(local[:, :3] - shoulder, longest), swivels)
    forearm = rotations.multiply(upper, rotations.about_y(-bend))
    x, y, twist = rotations.split(
        rotations.to_swing_twist(rotations.multiply(rotations.conjugate(local[:, 3:]), forearm))
    )
    angles = np.column_stack(
        [rotations.to_swing_twist(upper), rotations.join(0.0, -bend, -twist, -x, -y, 0.0)]
    )
    _set_arms(postures, angles)
    return rotations.length(local[:, :3] - shoulder) - longest


def measure(body: Body, keys: Array, postures: Array, *, laden: bool) -> Measures:
    """Measure the postures of some keys. Someone who is `laden` bears the load's weight."""
    joints, height = kinematics.forward(body, _looking(body, keys, postures), fingers=False), body.height
    lean, squat = keys[:, TILT] + keys[:, FLEXION], keys[:, DOWN] / body.leg

    arm, slots = postures[:, arm_slots("left")][:, FREE], arm_slots("left")[FREE]
    past_end = np.maximum(body.lower[slots] - arm, arm - body.upper[slots])
    tight = np.maximum(past_end + TIGHT[FREE], 0.0) / np.maximum(TIGHT[FREE], 1.0e-2) * STYLE.tight_strain
    legs = postures[:, LEG_SLOTS]
    past_leg_end = np.maximum(body.lower[LEG_SLOTS] - legs, legs - body.upper[LEG_SLOTS])

    bearers, centres, shares = _masses(body)
    weight = STYLE.load_share * laden
    centre = (_points(joints, bearers, centres)[..., 0] @ shares + weight * keys[:, LOAD_X]) / (1.0 + weight)
    over_feet = centre - keys[:, PLACE] + rest.PELVIS_AHEAD * height
    least, best, most = np.array(STYLE.support) * height
    leeway = np.abs(keys[:, STAGGER])

    strain = [
        lean / STYLE.lean_unit,
        np.maximum(lean - STYLE.most_lean, 0.0) / STYLE.stoop_unit,
        keys[:, FLEXION] / STYLE.flexion_unit,
        (squat - STYLE.squat_with_lean * lean) / np.interp(lean, (0.0, STYLE.most_lean), STYLE.squat_units),
        np.minimum(squat, 0.0) / STYLE.tiptoe_unit,
        postures[:, [SLOT[f"{side}_foot"].start + 1 for side in SIDES]] / STYLE.heel_unit / np.sqrt(2),
        keys[:, COLLAR] / STYLE.collar_unit,
        (over_feet - best) / (STYLE.balance_unit * height + leeway),
        (arm - EASY[FREE]) / RANGE[FREE],
        tight,
        np.maximum(keys[:, AHEAD], 0.0) / (STYLE.lunge_unit * height),
        laden
        * np.maximum(keys[:, LOAD_Z] - joints.point("spine3")[:, 2], 0.0)
        / (STYLE.raised_unit * height),
        laden * (keys[:, LOAD_X] - postures[:, 0]) / (STYLE.back_lever_unit * height),
        laden
        * (keys[:, LOAD_X] - joints.point("left_shoulder")[:, 0])
        / (STYLE.shoulder_lever_unit * height),
    ]
    bearers, ends, apart = _pairs(body)
    violations = [
        STYLE.metres_per_radian * (past_end + MARGIN[FREE] / 2),
        STYLE.metres_per_radian * (past_leg_end[:, _limited_leg_angles()] + STYLE.leg_margin),
        np.maximum(least - over_feet, over_feet - most) - leeway,
        apart + STYLE.limb_gap - _apart(joints, bearers, ends),
    ]
    probes = probes_of(body)
    spheres = _points(joints, probes.joints, probes.offsets)
    return Measures(np.column_stack(strain), np.column_stack(violations), spheres)


def upright_on_feet(body: Body, keys: Array) -> Array:
    """Return the postures of standing upright on the feet of some keys, with the legs left to the solve."""
    upright = np.tile(upright_key(body), (len(keys), 1))
    upright[:, FEET] = keys[:, FEET]
    return posed(body, upright, legs=False)


def _looking(body: Body, keys: Array, postures: Array) -> Array:
    """Return postures with the head bowed to the load, about as the gaze will have it."""
    lean, postures = keys[:, TILT] + keys[:, FLEXION], postures.copy()
    x, z = postures[:, [0, 2]].T + EYES_UP * body.height * np.array([np.sin(lean), np.cos(lean)])
    below = np.arctan2(z - keys[:, LOAD_Z], keys[:, LOAD_X] - x) - lean
    nod = gaze.MOST_NOD * np.tanh(gaze.NOD_SHARE * below / gaze.MOST_NOD) * np.tanh(4.0 * lean)
    for joint, share in (("neck", gaze.NECK_SHARE), ("head", 1.0 - gaze.NECK_SHARE)):
        postures[:, SLOT[joint].start + 1] += share * nod
    return postures


def _set_arms(postures: Array, left: Array) -> None:
    postures[:, arm_slots("left")], postures[:, arm_slots("right")] = left, left * MIRROR


def _points(joints: kinematics.Joints, bearers: NDArray[np.intp], offsets: Array) -> Array:
    return joints.positions[:, bearers] + rotations.rotate(joints.rotations[:, bearers], offsets)


def _limited_leg_angles() -> list[int]:
    """Return the indices in LEG_SLOTS of the hips' swings, and of the ankles' roll and twist."""
    return [first + each for first in (0, 3 * len(LEG)) for each in (0, 1, 6, 8)]


@lru_cache(maxsize=256)
def _masses(body: Body) -> tuple[NDArray[np.intp], Array, Array]:
    parts = body.segments.values()
    shares = np.array([each.mass for each in parts]) / body.mass
    return np.array([INDEX[each.joint] for each in parts]), np.array([each.centre for each in parts]), shares


@lru_cache(maxsize=256)
def _pairs(body: Body) -> tuple[NDArray[np.intp], Array, Array]:
    """Return the joints and offsets of the four ends of each pair of capsules, and how near they may be."""
    capsules = {each.name: each for each in body.capsules}
    for side in SIDES:  # one capsule stands for the whole open hand
        end, radius = (0.0, 0.0, -HAND[0] * body.height), HAND[1] * body.height
        capsules[f"{side}_hand"] = Capsule(f"{side}_hand", f"{side}_wrist", ORIGIN, end, radius)
    pairs = [
        (capsules[first.replace("~", f"{side}_")], capsules[f"{side}_{second}"])
        for side in SIDES
        for first, second in TOUCHING_PAIRS
    ]
    bearers = np.array([INDEX[each.joint] for pair in pairs for each in pair]).repeat(2)
    ends = np.array([end for pair in pairs for each in pair for end in (each.start, each.end)])
    # In a stout body some overlap in the zero posture already, to make one smooth shape.
    at_zero = _apart(kinematics.forward(body, np.zeros((1, POSTURE_SIZE)), fingers=False), bearers, ends)[0]
    touching = np.minimum([first.radius + second.radius for first, second in pairs], at_zero)
    return (
        bearers,
        ends,
        touching - STYLE.belly_give * np.array([first.name == "waist" for first, _ in pairs]),
    )


def _apart(joints: kinematics.Joints, bearers: NDArray[np.intp], ends: Array) -> Array:
    """Return the distances (n, pair) between the axes of pairs of capsules."""
    points = _points(joints, bearers, ends)
    return between_segments(*np.moveaxis(points.reshape(len(points), -1, 4, 3), 2, 0))
