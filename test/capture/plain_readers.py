"""Readers of well-formed capture that share nothing with the product. They answer in the file's own axes."""

import re

import numpy as np


def turn(axis, degrees):
    """Matrices (frame, 3, 3)."""
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    a, b = {"x": (1, 2), "y": (2, 0), "z": (0, 1)}[axis.lower()]
    matrix = np.tile(np.eye(3), (*np.shape(degrees), 1, 1))
    matrix[..., a, a] = matrix[..., b, b] = cosine
    matrix[..., a, b], matrix[..., b, a] = -sine, sine
    return matrix


def bvh_positions(text):
    """By name. Position channels take the place of a joint's offset."""
    head, motion = text.split("MOTION")
    columns = iter(np.loadtxt(motion.strip().splitlines()[2:], ndmin=2).T)
    found, stack = {}, [(np.zeros((1, 3)), np.eye(3))]
    for block in re.split(r"ROOT|JOINT", head)[1:]:
        name, own = (part.strip() for part in block.split("{")[:2])
        shift, (origin, above) = np.array(own.split()[1:4], dtype=float)[None], stack[-1]
        frame = above
        for axis, kind in re.findall(r"([XYZ])(position|rotation)", own):
            if kind == "rotation":
                frame = frame @ turn(axis, next(columns))
            else:
                shift = np.where([each == axis for each in "XYZ"], next(columns)[:, None], shift)
        found[name] = origin + (above @ shift[..., None])[..., 0]
        stack.append((found[name], frame))
        del stack[len(stack) - block.count("}") + block.count("End Site") :]
    return found


def amc_positions(skeleton, motion):
    """Where each bone starts, by name. Angles are in degrees."""
    values = {}
    for name, *row in (line.split() for line in motion.splitlines() if line[:1].isalpha()):
        values.setdefault(name, []).append([float(each) for each in row])
    data, links = skeleton.split(":bonedata")[1].split(":hierarchy")
    blocks = [re.findall(r"^\s*(\w+) +(.*)", block, re.MULTILINE) for block in data.split("begin")[1:]]
    bones = {bone["name"][0]: bone for bone in ({k: v.split() for k, v in block} for block in blocks)}
    order = re.search(r"order (.*)", skeleton)[1].lower().split()
    bones["root"] = {"direction": "000", "length": "0", "axis": [*"000", "XYZ"], "dof": order}
    children = {words[0]: words[1:] for words in map(str.split, links.splitlines()) if words}
    found = {}

    def pose(name, start, above):
        bone, axes, moved = bones[name], np.eye(3), np.eye(3)
        for axis in bone["axis"][3]:
            axes = turn(axis, float(bone["axis"]["XYZ".index(axis)])) @ axes
        for (kind, axis), column in zip(bone.get("dof", ()), np.array(values.get(name, ())).T, strict=True):
            if kind == "r":
                moved = turn(axis, column) @ moved
            else:
                start = start + np.outer(column, [each == axis for each in "xyz"])
        frame, found[name] = above @ axes @ moved @ axes.T, start
        span = np.array(list(bone["direction"]), dtype=float) * float(bone["length"][0])
        for child in children.get(name, ()):
            pose(child, start + frame @ span, frame)

    pose("root", np.zeros(3), np.eye(3))
    return found
