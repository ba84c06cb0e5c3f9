"""This module reads an Acclaim skeleton (ASF). Its joints lie at the starts of the bones that they turn."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import pi, tau
from pathlib import Path

import numpy as np

from ahmss_core.errors import unknown_name
from ahmss_core.math.arrays import Array
from ahmss_motions.capture.take import MAX_DEPTH, MAX_JOINTS, euler_turns
from ahmss_motions.capture.text import LARGEST, MAX_SKELETON_BYTES, Text

FREEDOMS = ("tx", "ty", "tz", "rx", "ry", "rz", "l")
INCH = 0.0254
ROUNDING = 0.01  # radians
Statement = tuple[int, str, list[str]]
"""A statement is a line's number, its first word in lower case, and the other words."""


@dataclass
class Bone:
    """A bone is one entry of an ASF file, with the line on which it starts."""

    name: str
    line: int
    span: Array = field(default_factory=lambda: np.zeros(3))
    axes: Array = field(default_factory=lambda: np.array([1.0, 0.0, 0.0, 0.0]))
    """The bone's degrees of freedom are given in this frame."""
    freedoms: tuple[str, ...] = ()
    parent: str = ""


@dataclass(frozen=True)
class Skeleton:
    """A skeleton holds an ASF file's bones, its unit in metres, and whether it declares degrees."""

    bones: dict[str, Bone]
    """The bones go by name in lower case, with parents first."""
    unit: float
    degrees: bool


def statements(text: Text) -> Iterator[Statement]:
    split = (line.partition("#")[0].replace("(", " ").replace(")", " ").split() for line in text.lines)
    return ((line, words[0].lower(), words[1:]) for line, words in enumerate(split) if words)


def read_asf(path: Path, *, motion_in_radians: bool = False) -> Skeleton:
    text = Text(path, MAX_SKELETON_BYTES)
    sections: dict[str, list[Statement]] = {}
    section: list[Statement] = []
    for statement in statements(text):
        if statement[1].startswith(":"):
            section = sections.setdefault(statement[1], [])
        else:
            section.append(statement)
    for name in (":root", ":bonedata", ":hierarchy"):
        if not sections.get(name):
            raise text.error(f"not an ASF file, or cut short: it has no {name}", len(text.lines) - 1)
    units = {key: (line, words) for line, key, words in sections.get(":units", [])}
    line, words = units.get("length", (0, ["1"]))
    if (scale := float(text.numbers(words, line, 1, "length")[0])) < 1 / LARGEST:
        raise text.error("the unit of length must be above zero", line)
    degrees = not "".join(units.get("angle", (0, []))[1]).lower().startswith("rad")
    largest = _largest_axis_angle(text, sections[":bonedata"])
    looks_like_radians = motion_in_radians and largest >= pi / 2 - ROUNDING
    axes_in_degrees = largest > tau + ROUNDING or (degrees and not looks_like_radians)
    bones = {"root": _root(text, sections[":root"], axes_in_degrees)}
    block: list[Statement] = []
    for statement in sections[":bonedata"]:
        block.append(statement)
        if statement[1] == "end":
            bone, block = _bone(text, block, axes_in_degrees), []
            if bone.name.lower() in bones or len(bones) >= MAX_JOINTS:
                raise text.error(f"a skeleton has at most {MAX_JOINTS} bones, each named once", bone.line)
            bones[bone.name.lower()] = bone
    if block:
        raise text.error("this bone has no end", block[0][0])
    return Skeleton(_linked(text, bones, sections[":hierarchy"]), INCH / scale, degrees)


def _largest_axis_angle(text: Text, bone_data: list[Statement]) -> float:
    axes = [text.numbers(words[:3], line, 3, "an axis") for line, key, words in bone_data if key == "axis"]
    return float(np.abs(axes).max(initial=0.0))


def _root(text: Text, block: list[Statement], degrees: bool) -> Bone:
    given = {key: (line, words) for line, key, words in block}
    if "order" not in given:
        raise text.error("the root has no order, such as: order TX TY TZ RX RY RZ", block[0][0])
    line, angles = given.get("orientation", (0, ["0"] * 3))
    axes = _axes(text, line, angles + given.get("axis", (0, ["xyz"]))[1], degrees)
    return Bone("root", block[0][0], axes=axes, freedoms=_freedoms(text, *given["order"]))


def _bone(text: Text, block: list[Statement], degrees: bool) -> Bone:
    given, first = {key: (line, words) for line, key, words in block}, block[0][0]
    if sum(key == "name" for _, key, _ in block) > 1:
        raise text.error("this bone has no end", first)
    for key in ("name", "direction", "length", "axis"):
        if not given.get(key, (0, []))[1]:
            raise text.error(f"this bone has no {key}", first)
    direction, length = (
        text.numbers(given[key][1], given[key][0], count, key)
        for key, count in (("direction", 3), ("length", 1))
    )
    axes, freedoms = _axes(text, *given["axis"], degrees), _freedoms(text, *given.get("dof", (0, [])))
    return Bone(given["name"][1][0], first, direction * length, axes, freedoms)


def _axes(text: Text, line: int, words: list[str], degrees: bool) -> Array:
    order = words[-1].lower()
    if sorted(order) != ["x", "y", "z"]:
        raise text.error("an axis ends with an order such as XYZ", line)
    angles = text.numbers(words[:-1], line, 3, "an axis")[["xyz".index(axis) for axis in order]]
    return euler_turns(order, (np.radians(angles) if degrees else angles)[None])[0]


def _freedoms(text: Text, line: int, words: list[str]) -> tuple[str, ...]:
    names = tuple(word.lower() for word in words)
    for name in names:
        if name not in FREEDOMS:
            raise text.error(unknown_name("freedom", name[:40], FREEDOMS), line)
        if names.count(name) > 1:
            raise text.error(f"{name} is given twice", line)
    return names


def _linked(text: Text, bones: dict[str, Bone], hierarchy: list[Statement]) -> dict[str, Bone]:
    for line, parent, children in hierarchy:
        for name in [] if parent in ("begin", "end") else [parent, *map(str.lower, children)]:
            if name not in bones:
                raise text.error(unknown_name("bone", name[:40], bones), line)
            if name != parent:
                if bones[name].parent or name == "root":
                    raise text.error(f"{name} cannot have {parent} as a further parent", line)
                bones[name].parent = parent
    ordered = level = {"root": bones["root"]}
    for _ in range(MAX_DEPTH - 1):
        level = {name: bone for name, bone in bones.items() if bone.parent in level}
        ordered = ordered | level
    for name in sorted(bones.keys() - ordered.keys()):
        problem = f"the hierarchy does not join {name} to the root in {MAX_DEPTH} steps. Is it cut short?"
        raise text.error(problem, bones[name].line)
    return ordered
