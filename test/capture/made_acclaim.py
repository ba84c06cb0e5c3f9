"""Writes ASF and AMC text: a small person, or any tree of bones."""

import numpy as np
from made_rigs import numbers

HINGE, BALL = ("rx",), ("rx", "ry", "rz")


def person():
    """Each bone's parent, span in inches, axis angles, their order, and freedoms."""
    spans = {"back": ("root", (0, 20, 0), BALL), "head": ("back", (0, 9, 0), BALL)}
    for side, out in (("l", 1), ("r", -1)):
        spans |= {
            f"{side}hipjoint": ("root", (3.5 * out, 0, 0), ()),
            f"{side}femur": (f"{side}hipjoint", (0, -16.6, 0), BALL),
            f"{side}tibia": (f"{side}femur", (0, -16.6, 0), HINGE),
            f"{side}foot": (f"{side}tibia", (0, -2, 5), HINGE),
            f"{side}clavicle": ("back", (7 * out, 0, 0), ()),
            f"{side}humerus": (f"{side}clavicle", (11 * out, 0, 0), BALL),
            f"{side}radius": (f"{side}humerus", (10 * out, 0, 0), ("ry",)),
            f"{side}hand": (f"{side}radius", (4 * out, 0, 0), ()),
        }
    return {name: (parent, span, (0, 0, 0), "XYZ", dof) for name, (parent, span, dof) in spans.items()}


def asf_text(bones):
    lines = [":version 1.10", ":units", " length 1", " angle deg", ":root", " order TX TY TZ RX RY RZ"]
    lines += [" axis XYZ", " position 0 0 0", " orientation 0 0 0", ":bonedata"]
    for name, (_, span, angles, order, freedoms) in bones.items():
        length = np.linalg.norm(span)
        lines += [" begin", f"  name {name}", f"  direction {numbers(np.divide(span, length))}"]
        lines += [f"  length {length:.6f}", f"  axis {numbers(angles)} {order}"]
        lines += [f"  dof {' '.join(freedoms)}", "  limits (-180 180)"] * bool(freedoms) + [" end"]
    lines += [":hierarchy", " begin"]
    for parent in dict.fromkeys(bone[0] for bone in bones.values()):
        lines.append(f"  {parent} " + " ".join(name for name, bone in bones.items() if bone[0] == parent))
    return "\n".join([*lines, " end", ""])


def amc_text(bones, frames, angles=lambda count: np.full(count, 5.0)):
    lines = ["# made up", ":FULLY-SPECIFIED", ":DEGREES"]
    for frame in range(frames):
        lines += [str(frame + 1), f"root 0 36 {frame / 100} {numbers(angles(3))}"]
        lines += [f"{name} {numbers(angles(len(bone[4])))}" for name, bone in bones.items() if bone[4]]
    return "\n".join([*lines, ""])
