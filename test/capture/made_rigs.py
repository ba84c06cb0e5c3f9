"""Writes a motion of our body as another program would: on its rig, in its rest pose, units and axes.

A rig is chains, one a line: `PARENT > NAME=PLACE, NAME=PLACE`. A place is one of our joints, `A~B` for
part of the way from one to another, or `floor`. A line with a side in it stands for both sides.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from ahmss_core.body import kinematics
from ahmss_core.skeleton import ALL_JOINTS, PARENT

TIPS = {"head": (0, 0, 0.17), "foot": (0.06, 0, 0), "ankle": (0.14, 0, -0.05), "wrist": (0, 0, -0.1)}
Y_UP = Rotation.from_matrix([(0, 1, 0), (0, 0, 1), (1, 0, 0)])
AXES = {"y": Y_UP, "z": Rotation.from_euler("z", -90, degrees=True)}
AXES["-y"] = Rotation.from_euler("z", 180, degrees=True) * Y_UP
RAISED = {"T": 90, "A": 45, "down": 0, "arbitrary": 0}


@dataclass(frozen=True)
class Style:
    chains: str
    metres: float = 0.01
    up: str = "y"
    rest: str = "T"
    orders: tuple[str, ...] = ("ZXY",)
    """Taken in turn, joint by joint."""
    positions: str = "root"
    """Or on every joint: `repeated` from the offsets, `alone` with zero offsets, or as a `change` of zero."""
    positions_last: bool = False
    rate: float = 30

    def but(self, **changes):
        return replace(self, **changes)


def joints_of(style):
    """Each joint's parent and place, by name."""
    found = {}
    for line in style.chains.strip().splitlines():
        for side in ("left", "right") if "{" in line else ("",):
            words = {"side": side, "Side": side.title(), "s": side[:1], "S": side[:1].upper()}
            parent, chain = (each.strip() for each in line.format(**words).split(">"))
            for name, place in (each.strip().split("=") for each in chain.split(",")):
                ends = [f"{side}_{end}" if f"{side}_{end}" in PARENT else end for end in place.split("~")]
                found[name], parent = (parent, ends), name
    return found


def _rest_turn(style, name, joint):
    """From a joint as ours hangs to how the rig has it at rest."""
    if style.rest == "arbitrary":
        return Rotation.from_rotvec(np.random.default_rng(list(name.encode())).normal(size=3))
    side, _, part = joint.partition("_")
    in_arm = side in ("left", "right") and part not in ("hip", "knee", "ankle", "foot", "collar")
    return Rotation.from_euler("x", RAISED[style.rest] * in_arm * (1 if side == "left" else -1), degrees=True)


def bvh_text(style, body, postures):
    joints, axes = joints_of(style), AXES[style.up]
    moving, standing = (kinematics.forward(body, each) for each in (postures, standing_posture(body)))
    lines, columns = ["HIERARCHY"], []

    def place(pose, ends):
        if ends == ["floor"]:
            return pose.point("pelvis") * (1, 1, 0)
        return 0.6 * pose.point(ends[0]) + 0.4 * pose.point(ends[-1])

    def turn(name):
        if (joint := joints[name][1][0]) not in ALL_JOINTS:
            return Rotation.identity(len(postures))
        own = Rotation.from_quat(np.roll(moving.rotation(joint), -1, axis=-1))
        return axes * own * (axes * _rest_turn(style, name, joint)).inv()

    def at_rest(name, vector):
        joint = joints[name][1][0]
        rest = _rest_turn(style, name, joint) if joint in ALL_JOINTS else Rotation.identity()
        return (axes * rest).apply(vector) / style.metres

    def write(name):
        parent, ends = joints[name]
        free = not parent or joints[parent][1] == ["floor"]
        here = axes.apply(place(moving, ends)) / style.metres
        if free:
            offset = np.zeros(3)
            shift = here - (axes.apply(place(moving, ["floor"])) / style.metres if parent else 0)
        else:
            offset = at_rest(parent, place(standing, ends) - place(standing, joints[parent][1]))
            shift = np.tile(offset * (style.positions != "change"), (len(postures), 1))
            offset = offset * (style.positions != "alone")
        order = style.orders[len(columns) % len(style.orders)]
        local = turn(parent).inv() * turn(name) if parent else turn(name)
        groups = [([f"{axis}rotation" for axis in order], _angles(local, order))]
        if free or style.positions != "root":
            groups.insert(int(style.positions_last), ([f"{axis}position" for axis in "XYZ"], shift))
        channels = [channel for names, _ in groups for channel in names]
        columns.append(np.hstack([values for _, values in groups]))
        lines.extend([f"{'JOINT' if parent else 'ROOT'} {name}", "{", f"OFFSET {numbers(offset)}"])
        lines.append(f"CHANNELS {len(channels)} {' '.join(channels)}")
        children = [child for child, (above, _) in joints.items() if above == name]
        for child in children:
            write(child)
        if not children:
            tip = TIPS.get(ends[0].rpartition("_")[2], (0, 0, -0.02))
            lines.extend(["End Site", "{", f"OFFSET {numbers(at_rest(name, tip))}", "}"])
        lines.append("}")

    write(next(iter(joints)))
    lines += ["MOTION", f"Frames: {len(postures)}", f"Frame Time: {1 / style.rate:.7f}"]
    return "\n".join([*lines, *map(numbers, np.hstack(columns)), ""])


def _angles(turns, order):
    """The nudge keeps a joint that is exactly at a right angle out of gimbal lock."""
    return (turns * Rotation.from_rotvec((2e-6, 3e-6, 5e-6))).as_euler(order, degrees=True)


def numbers(values):
    return " ".join(f"{value:.6f}" for value in values)


def standing_posture(body):
    posture = np.zeros(len(body.lower))
    posture[:3] = body.offsets["pelvis"]
    return posture
