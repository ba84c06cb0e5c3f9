"""This module retargets a take to our joints. Limbs follow the take's bones, and the trunk its rotations."""

import numpy as np

from ahmss_core.body import kinematics
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import smoothstep
from ahmss_core.skeleton import JOINTS, PARENT, SIDES, SPINE, Side
from ahmss_motions.capture.hands import finger_channels, palm_rotations
from ahmss_motions.capture.neutral import Neutral
from ahmss_motions.capture.rig import LIMBS, Rig
from ahmss_motions.capture.survey import between_sides
from ahmss_motions.capture.take import Take
from ahmss_motions.contacts import speeds

Y, Z = (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
FOLDS = {"leg": 1.0, "arm": -1.0}  # the sign of a bend about y
# Over these bends, the plane of a limb's bones takes over from the joint's own axis.
PLANE_SHOWS, OVERSTRETCH = np.radians([4.0, 22.0]), np.radians(16)
FLAT_SECONDS, FLAT_SPEED, FLAT_HEIGHT = 0.08, 0.2, 0.012
MOST_FOOT_BIAS = np.cos(np.radians(30))


def retarget(take: Take, rig: Rig, neutral: Neutral) -> Array:
    """Return postures for a take that is in metres with z up. The feet are not yet planted."""

    def turned(joint: int) -> Array:
        return rotations.multiply(take.rotations[:, joint], neutral.axes[joint])

    def along(chain: list[int], share: float) -> Array:
        index = min(int(position := share * (len(chain) - 1)), len(chain) - 2)
        return rotations.slerp(turned(chain[index]), turned(chain[index + 1]), position - index)

    joints = rig.joints
    head = joints.get("head", joints["spine3"])
    world = {name: along([joints["pelvis"], *rig.spine], n / 3) for n, name in enumerate(("pelvis", *SPINE))}
    world |= {"neck": along([joints["spine3"], *rig.neck, head], 0.5), "head": turned(head)}
    fingers = []
    for side in SIDES:
        world[f"{side}_collar"] = turned(joints.get(f"{side}_collar", joints["spine3"]))
        for limb, roles in LIMBS.items():
            world[f"{side}_{roles[0]}"], world[f"{side}_{roles[1]}"] = _limb(take, rig, neutral, side, limb)
        forearm = world[f"{side}_elbow"]
        world[f"{side}_wrist"] = palm = palm_rotations(take, rig, neutral, side, forearm)
        # The forearm takes all of the hand's twist.
        twist = rotations.to_swing_twist(rotations.multiply(rotations.conjugate(forearm), palm))[:, 2]
        world[f"{side}_elbow"] = rotations.multiply(forearm, rotations.about_z(twist))
        world[f"{side}_ankle"] = world[f"{side}_foot"] = _foot(take, rig, neutral, side)
        fingers.append(finger_channels(take, rig, side, palm))
    local = [
        rotations.multiply(rotations.conjugate(world[PARENT[name]]), world[name])
        if name in PARENT
        else world[name]
        for name in JOINTS
    ]
    hips = between_sides(take.positions, rig, "hip")
    return kinematics.postures_from(hips, np.stack(local, axis=1), np.hstack(fingers))


def _usual_axes(rig: Rig, neutral: Neutral, joint: int, start: str, end: str) -> Array:
    """Return our axes in a joint's frame, for a bone that has swung from hanging to its neutral pose."""
    if neutral.pose is None:
        return neutral.axes[joint]
    line = neutral.pose[rig.joints[start]] - neutral.pose[rig.joints[end]]
    return rotations.multiply(neutral.axes[joint], rotations.between(Z, line))


def _limb(take: Take, rig: Rig, neutral: Neutral, side: Side, limb: str) -> tuple[Array, Array]:
    """Return the world rotations of a limb's two bones. Ours meet in a pure hinge."""
    names = [f"{side}_{role}" for role in LIMBS[limb]]
    root, middle, end = (take.positions[:, rig.joints[name]] for name in names)
    upper, lower = rotations.unit(root - middle), rotations.unit(middle - end)
    plane, straight = FOLDS[limb] * np.cross(upper, lower), (upper * lower).sum(axis=1)
    sine = np.linalg.norm(plane, axis=1)

    joint = take.parents[rig.joints[names[1]]]
    carrier = take.rotations[:, joint]
    seen = rotations.rotate(rotations.conjugate(carrier), plane * sine[:, None] ** 2).mean(axis=0)
    usual = rotations.rotate(_usual_axes(rig, neutral, joint, *names[:2]), Y)
    turn = rotations.from_axes(z=upper, y=rotations.rotate(carrier, seen + 0.01 * usual))

    x, y, _ = rotations.split(rotations.rotate(rotations.conjugate(turn), plane))
    off = np.arctan2(-x, y)
    bend = np.arctan2(sine, straight) - OVERSTRETCH * (1 - np.cos(off)) / 2
    turn = rotations.multiply(
        turn, rotations.about_z(off * smoothstep((bend - PLANE_SHOWS[0]) / np.ptp(PLANE_SHOWS)))
    )
    x, _, z = rotations.split(rotations.rotate(rotations.conjugate(turn), lower))
    fold = rotations.about_y(FOLDS[limb] * np.maximum(FOLDS[limb] * np.arctan2(x, z), 0.0))
    # What a hinge cannot follow is shared between the bones.
    ours = upper + rotations.rotate(rotations.multiply(turn, fold), Z)
    turn = rotations.multiply(rotations.between(ours, upper + lower), turn)
    return turn, rotations.multiply(turn, fold)


def _foot(take: Take, rig: Rig, neutral: Neutral, side: Side) -> Array:
    """Return a foot's world rotations. One that rests at its lowest is flat, whatever the rig calls flat."""
    ankle = rig.joints[f"{side}_ankle"]
    points = take.positions[:, [ankle, rig.joints.get(f"{side}_foot", ankle)]]
    back = rotations.conjugate(take.rotations[:, ankle])
    x, y, z = rotations.rotate(neutral.axes[ankle], np.eye(3))
    if neutral.pose is not None:  # splayed legs tilt the soles
        shank = rotations.rotate(_usual_axes(rig, neutral, ankle, f"{side}_knee", f"{side}_ankle"), Z)
        z = rotations.unit(shank - x * (shank @ x))
    still = speeds(points, take.rate).max(axis=1) < FLAT_SPEED
    lowest = np.percentile(points[:, 0, 2], 5)
    flat = still & (
        points[:, 0, 2] < np.percentile(points[still, 0, 2] if still.any() else lowest, 30) + FLAT_HEIGHT
    )
    flat &= points[:, 0, 2] < lowest + 3 * FLAT_HEIGHT
    if flat.sum() >= FLAT_SECONDS * take.rate:
        level = rotations.unit(np.median(rotations.rotate(back[flat], Z), axis=0))
        z = level if level @ z > MOST_FOOT_BIAS else z
    toes = np.cross(z, rotations.rotate(back, points[:, 1] - points[:, 0]).mean(axis=0))
    y = toes if rotations.unit(toes) @ y > 0.7 else y
    return rotations.multiply(take.rotations[:, ankle], rotations.from_axes(z=z, y=y))
