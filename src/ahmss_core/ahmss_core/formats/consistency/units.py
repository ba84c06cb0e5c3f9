"""Recognizes lengths that are in millimetres or centimetres, and angles that are in radians."""

import re
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from math import degrees, hypot, pi, sin, tau
from typing import Any

import numpy as np

from ahmss_core.complaints import Keys
from ahmss_core.errors import InputError
from ahmss_core.file_model import SMALL_UNITS, unit_hint, written
from ahmss_core.formats.consistency.overlaps import bounds_of
from ahmss_core.formats.models.object_file import ObjectFile
from ahmss_core.formats.models.scenario_file import ObjectEntry
from ahmss_core.formats.models.type_header import TypeHeader, TypeParameter
from ahmss_core.formats.yaml_text.document import Document
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.scene.member_ref import MemberRef
from ahmss_core.scene.model import FLOOR, Scene, Thing
from ahmss_core.scene.world import ThingState, World
from ahmss_core.spatial import Pose

# In metres. What is past these is taken to be in a smaller unit.
HIGHEST = 20.0
WIDEST = 300.0
LONGEST_WALL, WIDEST_ROOM = 1000.0, 250.0
LONGEST_LOAD, WIDEST_LOAD = 8.0, 3.0
FURTHEST_MOUNT = 3.0  # outside the box round what a thing is attached to
USUAL_SIZE, USUAL_WALL = 3.0, 20.0  # a unit that makes a length no more than this is the likely one

FINEST_SCAN = 0.02  # degrees between beams; no scanner has them closer
ROUND_ANGLES = sorted({turns * pi / parts for parts in (4, 6) for turns in range(1, 2 * parts + 1)})
MOST_LISTED = 5
HEADING_IN_COMMAND = re.compile(r"\sheading=([-+]?\d+(?:\.\d*)?)(?!\S)")

Problem = tuple[str, *tuple[str | int, ...]]
"""The words of a complaint, and then the keys of the value at fault."""


def refuse_all(errors: Sequence[InputError]) -> None:
    """Raises one error for several problems, since a file in the wrong units has many."""
    if errors:
        raise InputError("\n".join([errors[0].problem, *map(str, errors[1:MOST_LISTED])]), errors[0].where)


def refuse_radians(document: Document) -> None:
    """Raise InputError for a `heading` or `rpy` in radians. A random value is judged by its ends."""
    angles = list(_written_angles(document.data, ()))
    # A program that wrote 93.417 may also write 1.571, and mean degrees.
    precision = max((_decimals(angle) for angle, _ in angles if abs(angle) > 2 * tau), default=0)
    refuse_all(
        [
            document.error(_in_radians("rpy" if "rpy" in keys[2:] else "heading", [angle]), *keys)
            for angle, keys in angles
            if _decimals(angle) > precision and _is_round_in_radians(angle)
        ],
    )


def range_hint(given: dict[str, Any], header: TypeHeader) -> str:
    """Return what was probably meant by the first parameter that is out of its range, or else ""."""
    for name, parameter in header.parameters.items():
        with suppress(KeyError, TypeError, ValueError, OverflowError):
            numbers = [float(each) for each in (given[name] if parameter.names else [given[name]])]
            if not all(parameter.range[0] <= each <= parameter.range[1] for each in numbers):
                if parameter.unit or parameter.range[1] >= WIDEST:
                    return ""
                return unit_hint(numbers, *parameter.range, _longest_default(parameter))
    return ""


def _longest_default(parameter: TypeParameter) -> float:
    """Return 0 if there is no default in plain numbers."""
    try:
        return float(np.array(parameter.default or 0.0, dtype=float).max())
    except ValueError:
        return 0.0


def type_problems(id: str, file: ObjectFile) -> Iterator[Problem]:
    """Yields the wrong units in an object's worked-out type, with their keys in the type's file."""
    for keys, lengths, limits in _lengths(file):
        if (np.abs(lengths) > limits).any():
            yield _in_small_units(f"'{keys[-1]}' of {id}'s {keys[-2]}", lengths), *keys
    for keys, angles in _angles(file):
        if any(map(_is_round_in_radians, angles)) or _is_too_narrow(file, keys, angles):
            yield _in_radians(str(keys[-1]), angles, f" of {id}"), *keys


def offset_problems(
    id: str, entry: ObjectEntry, things: dict[str, Thing], files: dict[str, ObjectFile]
) -> Iterator[Problem]:
    """Yields a problem if an object is attached further off, or higher up, than anything can be."""
    parent, name = MemberRef.parse(entry.attached_to or "")
    if not (parent and entry.offset):
        return
    keys, subject = ("objects", id, "offset"), f"'offset' of {id}"
    if parent == FLOOR:
        if not -FURTHEST_MOUNT < entry.offset[2] < HIGHEST:
            yield _in_small_units(subject, entry.offset, f"puts it {entry.offset[2]:g} m up"), *keys
        return
    if worn := things[id].worn:
        if (away := hypot(*entry.offset)) > FURTHEST_MOUNT:
            yield _in_small_units(subject, entry.offset, f"puts it {away:.0f} m from {worn.human}"), *keys
        return
    alone = World(Scene(things, {}), 0.0, {}, {parent: ThingState(Pose(), files[parent].state)})
    low, high = bounds_of(Obstacles.of(alone, [parent]).solids)
    mount = alone.frame(parent, name) if name in things[parent].frames else Pose()
    if name in things[parent].parts:
        mount = alone.pose(parent, name)
    point = np.array(mount.apply(entry.offset))
    away = float(np.linalg.norm(point - point.clip(np.minimum(low, 0.0), np.maximum(high, 0.0))))
    if away > FURTHEST_MOUNT:
        yield _in_small_units(subject, entry.offset, f"puts it {away:.0f} m from {parent}"), *keys


def wall_problems(files: dict[str, ObjectFile], new: Container[str]) -> Iterator[Problem]:
    """Yield the walls that are too long for metres.

    A corridor may be long, so shorter walls are doubted only where they go two ways.
    """
    lengths = {
        id: (max(shape.box[:2]) - min(shape.box[:2]), file.placement.heading if file.placement else 0.0)
        for id, file in files.items()
        for shape in file.shapes.values()
        if shape.takes_openings and shape.box and max(shape.box) > WIDEST_ROOM
    }
    across = any(abs(sin(np.radians(a[1] - b[1]))) > 0.5 for a, b in combinations(lengths.values(), 2))
    for id, (length, _) in lengths.items():
        if id in new and (across or length > LONGEST_WALL - 1e-6):
            problem = _in_small_units(f"the length of {id}", [length], usual=USUAL_WALL)
            yield f"{problem}. A wall that really is so long can be made of several", "objects", id


def _in_small_units(
    subject: str, lengths: Sequence[float], effect: str = "", usual: float = USUAL_SIZE
) -> str:
    likely = (name for name, count in SMALL_UNITS.items() if max(map(abs, lengths)) / count <= usual)
    unit = next(likely, "millimetres")
    meant = written([each / SMALL_UNITS[unit] for each in lengths])
    fact = f"{subject} is {written(lengths)}" + f", which {effect}" * bool(effect)
    return f"{fact}. That is probably in {unit}, but lengths are metres: write {meant}"


def _in_radians(key: str, angles: Sequence[float], owner: str = "") -> str:
    digits = 0 if any(map(_is_round_in_radians, angles)) else 1
    meant = [round(degrees(_as_round_angle(each) or each), digits) + 0.0 for each in angles]
    return (
        f"{written(angles)} for '{key}'{owner} is probably in radians, but angles are degrees: "
        f"write {written(meant)}"
    )


def _decimals(number: float) -> int:
    return len(f"{number:.6f}".rstrip("0").partition(".")[2])


def _as_round_angle(angle: float) -> float:
    """Return the multiple of pi / 4 or pi / 6 that the angle is, cut to two or more decimals, or else 0."""
    if not 0.5 < abs(angle) < 6.3 or (decimals := _decimals(angle)) < 2:
        return 0.0
    nearest = min(ROUND_ANGLES, key=lambda each: abs(each - abs(angle)))
    # It may have been rounded either way, or cut off.
    is_cut = -0.5 <= (nearest - abs(angle)) * 10**decimals < 1.0
    return float(np.sign(angle)) * nearest if is_cut else 0.0


def _is_round_in_radians(angle: float) -> bool:
    return bool(_as_round_angle(angle))


def _is_too_narrow(file: ObjectFile, keys: Keys, ends: Sequence[float]) -> bool:
    """Tell whether a scan or a hinge's swing, between ends with decimals, makes sense only in radians."""
    if max(map(abs, ends)) > tau or not any(map(_decimals, ends)):
        return False
    if keys[-1] == "angles" and file.scanner:
        return ends[1] - ends[0] < min(tau + 0.1, FINEST_SCAN * file.scanner.beams)
    return keys[-1] == "span" and not (file.urdf or file.sdf) and abs(ends[1] - ends[0]) < pi


def _written_angles(data: Any, keys: Keys) -> Iterator[tuple[float, Keys]]:
    if isinstance(data, dict | list):
        for key, each in data.items() if isinstance(data, dict) else enumerate(data):
            if keys or key in ("objects", "humans"):
                yield from _written_angles(each, (*keys, key))
    elif keys[2:3] == ("script",) and isinstance(data, str):
        yield from ((float(each), keys) for each in HEADING_IN_COMMAND.findall(data))
    elif "heading" in keys[2:] or "rpy" in keys[2:]:
        with suppress(TypeError, ValueError, OverflowError):  # the file's model has words for these
            yield float(data), keys


def _entries(file: ObjectFile) -> Iterator[tuple[Keys, Any]]:
    """Yields every part of a type that has a place, a size or an angle."""
    for section in ("shapes", "parts", "frames", "surfaces", "enclosures", "lights"):
        yield from (((section, name), entry) for name, entry in getattr(file, section).items())
    yield from ((("surfaces", name, "spot"), entry.spot) for name, entry in file.surfaces.items())
    yield from ((("surfaces", name), nest) for name, entry in file.surfaces.items() for nest in entry.nests)
    yield from ((("grips", name), grip) for name, grips in file.grips.items() for grip in grips)
    yield from ((("stances",), stance) for stance in file.stances)
    for section in ("enclosure", "scanner", "camera", "opening"):
        if entry := getattr(file, section):
            yield (section,), entry


def _lengths(file: ObjectFile) -> Iterator[tuple[Keys, Sequence[float], tuple[float, ...]]]:
    """Yields the keys of each value that holds lengths, the lengths, and the most that each may be."""
    wide = np.inf if file.placement else WIDEST
    limits: dict[str, tuple[float, ...]] = {
        "at": (wide, wide, HIGHEST),
        "box": (wide, wide, HIGHEST),
        "size": (wide, wide),
        "cylinder": (HIGHEST, HIGHEST),
        "tube": (HIGHEST, HIGHEST, HIGHEST),
        **dict.fromkeys(("sphere", "width", "height"), (HIGHEST,)),
        "radius": (1.0,),
    }
    for keys, entry in _entries(file):
        for key, value in vars(entry).items():
            if value and (key in limits or (key == "span" and entry.joint == "slider")):
                lengths = value if isinstance(value, tuple) else (value,)
                most = limits.get(key, (HIGHEST, HIGHEST))[: len(lengths)]
                if key == "cylinder" and any(entry.rpy[:2]):  # a pipe that lies may be long
                    most = HIGHEST, wide
                if file.while_held and keys[0] == "shapes":
                    most = tuple(LONGEST_LOAD if each == max(lengths) else WIDEST_LOAD for each in lengths)
                yield (*keys, key), lengths, most


def _angles(file: ObjectFile) -> Iterator[tuple[Keys, Sequence[float]]]:
    for keys, entry in _entries(file):
        for key, value in vars(entry).items():
            if key in ("rpy", "heading", "spin", "angles") or (key == "span" and entry.joint == "hinge"):
                yield (*keys, key), value if isinstance(value, tuple) else (value,)
