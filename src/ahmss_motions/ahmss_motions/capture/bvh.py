"""This module reads a BVH file. Channels are read by name, joint by joint."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ahmss_core.errors import unknown_name
from ahmss_core.math.arrays import Array
from ahmss_motions.capture.take import (
    MAX_DEPTH,
    MAX_JOINTS,
    RATES,
    Take,
    could_be_radians,
    euler_turns,
    size_objection,
)
from ahmss_motions.capture.text import MAX_SKELETON_BYTES, Text

CHANNELS = [f"{axis}{kind}" for kind in ("position", "rotation", "scale") for axis in "XYZ"]
# A name runs to the end of its line, or to a brace on it.
_STATEMENT = re.compile(
    r"[{}]|(?:root|joint|end\s*site)[^{}]*|(?:offset|channels)(?:\s+(?!(?:offset|channels|joint|end)\b)[^\s{}]+)*|\S+",
    re.IGNORECASE,
)


@dataclass
class _Joint:
    name: str
    parent: int
    line: int
    offset: Array | None = None
    columns: dict[str, int] = field(default_factory=dict)


def read_bvh(path: Path, rate: float | None = None) -> Take:
    """Return the take in a BVH file. A `rate` replaces the file's own."""
    text = Text(path)
    start = next((n for n, line in enumerate(text.lines) if line.strip().upper() == "MOTION"), None)
    joints = _hierarchy(text, len(text.lines) if start is None else start)
    if start is None:
        raise text.error("there is no MOTION section: the file is cut short", len(text.lines) - 1)
    values, rate = _motion(text, start, joints, rate)
    take = _posed(joints, values, rate, degrees=True)
    angles = [
        column for joint in joints for name, column in joint.columns.items() if name.endswith("rotation")
    ]
    if could_be_radians(values[:, angles]):
        return replace(take, in_radians=_posed(joints, values, rate, degrees=False))
    return take


def _posed(joints: list[_Joint], values: Array, rate: float, *, degrees: bool) -> Take:
    offsets = np.array([joint.offset for joint in joints])
    shifts, turns = np.tile(offsets, (len(values), 1, 1)), np.empty((len(values), len(joints), 4))
    for index, joint in enumerate(joints):
        turning = {name[0]: column for name, column in joint.columns.items() if name.endswith("rotation")}
        angles = values[:, list(turning.values())]
        turns[:, index] = euler_turns("".join(turning), np.radians(angles) if degrees else angles)
        axes = [axis for axis in range(3) if CHANNELS[axis] in joint.columns]
        if axes:
            moved = values[:, [joint.columns[CHANNELS[axis]] for axis in axes]]
            usual, given = np.median(moved, axis=0), offsets[index, axes]
            # Most exporters repeat the offset in the position channels. Some give only the change from it.
            is_change = joint.parent >= 0 and np.linalg.norm(usual) < np.linalg.norm(usual - given)
            shifts[:, index, axes] = moved + given * is_change
            if not offsets[index].any():
                offsets[index, axes] = usual
    return Take.posed([j.name for j in joints], [j.parent for j in joints], offsets, shifts, turns, rate)


def _statements(text: Text, end: int) -> Iterator[tuple[int, str, str]]:
    """Yield each statement's line, its keyword in capitals, and the rest of it."""
    size = 0
    for line, content in enumerate(text.lines[:end]):
        if (size := size + len(content) + 1) > MAX_SKELETON_BYTES:
            raise text.error(f"no MOTION section in the first {MAX_SKELETON_BYTES:,} bytes", line)
        for statement in [] if content.lstrip().startswith(("#", "//")) else _STATEMENT.findall(content):
            keyword, *rest = statement.split(maxsplit=1)
            yield line, keyword.upper(), "".join(rest).strip()


def _hierarchy(text: Text, end: int) -> list[_Joint]:
    statements = _statements(text, end)
    line, keyword, _ = next(statements, (0, "", ""))
    if keyword != "HIERARCHY":
        raise text.error("not a BVH file: it should start with HIERARCHY", line)
    joints: list[_Joint] = []
    inside: list[int] = []
    columns = 0
    for line, keyword, rest in statements:
        is_root = keyword == "ROOT" or (keyword == "JOINT" and not joints)
        if keyword in ("JOINT", "END", "ENDSITE") if inside else is_root:
            if len(joints) >= MAX_JOINTS or len(inside) >= MAX_DEPTH:
                raise text.error(f"a skeleton may have at most {MAX_JOINTS} joints, {MAX_DEPTH} deep", line)
            name = "" if keyword.startswith("END") else rest or f"joint {len(joints)}"
            joints.append(_Joint(name, inside[-1] if inside else -1, line))
            inside.append(len(joints) - 1)
            if next(statements, (line, "", ""))[1] != "{":
                raise text.error(f"a {{ should follow {name or 'End Site'}", line)
        elif inside and keyword == "OFFSET":
            joints[inside[-1]].offset = text.numbers(rest.split(), line, 3, "OFFSET")
        elif inside and keyword == "CHANNELS" and not joints[inside[-1]].columns:
            names = _channels(text, rest.split(), line)
            joints[inside[-1]].columns = {name: columns + index for index, name in enumerate(names)}
            columns += len(names)
        elif inside and keyword == "}":
            joint = joints[inside.pop()]
            if joint.offset is None:
                raise text.error(f"{joint.name or 'End Site'} has no OFFSET", joint.line)
        else:
            expected = "OFFSET, CHANNELS, JOINT, End Site or }" if inside else "ROOT or MOTION"
            raise text.error(f"{keyword[:40]!r} is out of place. Here should come {expected}", line)
    if inside or not joints:
        problem = (
            f"the {{ of {joints[inside[-1]].name or 'End Site'} is never closed" if inside else "no ROOT"
        )
        raise text.error(problem + ": the file is cut short" * (end == len(text.lines)), end - 1)
    return joints


def _channels(text: Text, words: list[str], line: int) -> list[str]:
    names = [word.capitalize() for word in words[1:]]
    for name in names:
        if name not in CHANNELS:
            raise text.error(unknown_name("channel", name[:40], CHANNELS), line)
    if words[:1] != [str(len(set(names)))] or len(set(names)) != len(names):
        raise text.error(
            f"CHANNELS should give a count and as many different names; it has {len(names)}", line
        )
    return names


def _motion(text: Text, start: int, joints: list[_Joint], rate: float | None) -> tuple[Array, float]:
    """Return the values (frame, channel) and the frame rate."""
    lines = [line for line in range(start + 1, len(text.lines)) if text.lines[line].strip()]
    header = []
    for index, label in enumerate(("Frames", "Frame Time")):
        line = lines[index] if index < len(lines) else len(text.lines) - 1
        key, _, value = text.lines[line].partition(":")
        if key.lower().split() != label.lower().split():
            raise text.error(f"here should come '{label}: NUMBER'. Is the file cut short?", line)
        header.append(float(text.numbers(value.split(), line, 1, label)[0]))
    (count, period), rows = header, lines[2:]
    if rate is None:
        if not 1 / RATES[1] <= period <= 1 / RATES[0]:
            problem = f"Frame Time is in seconds, from {1 / RATES[1]:g} to {1 / RATES[0]:g}, not {period:g}"
            raise text.error(f"{problem}. Mend it, or give --rate", lines[1])
        # 0.0083333 and 0.00833 both mean 120.
        rate = round(1 / period) if abs(round(1 / period) * period - 1.0) < 5e-4 else 1 / period
    if objection := size_objection(max(int(count), len(rows)), len(joints), rate):
        raise text.error(objection, lines[0])
    width = sum(len(joint.columns) for joint in joints)
    values = np.array([text.numbers(text.lines[row].split(), row, width, "a frame") for row in rows])
    if count != len(rows) or not rows:
        cut = f", and ends on line {len(text.lines)}. Is it cut short?" if count > len(rows) else ""
        raise text.error(f"it says Frames: {count:g}, but the file has {len(rows)}{cut}", lines[0])
    text.refuse_cut_number([text.lines[row].split()[-1] for row in rows[-30:-1]])
    return values, float(rate)
