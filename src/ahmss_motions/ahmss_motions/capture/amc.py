"""This module reads Acclaim motion (AMC), whose skeleton is in a file of its own."""

from collections import deque
from dataclasses import replace
from pathlib import Path

import numpy as np

from ahmss_core.errors import InputError, unknown_name
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_motions.capture.asf import Skeleton, read_asf, statements
from ahmss_motions.capture.take import RATES, Take, could_be_radians, euler_turns, size_objection
from ahmss_motions.capture.text import Text

USUAL_RATE = 120.0  # most files do not say


def skeleton_beside(path: Path) -> Path:
    """Return the ASF file of the same name, or the longest that starts it as `14.asf` does `14_37.amc`."""
    found = {each.stem.lower(): each for each in path.parent.glob("*.[aA][sS][fF]")}
    if fitting := [stem for stem in found if f"{path.stem.lower()}_".startswith(f"{stem}_")]:
        return found[max(fitting, key=len)]
    raise InputError("an AMC file needs its skeleton: give --skeleton FILE.asf", str(path))


def read_amc(path: Path, skeleton_path: Path | None = None, rate: float | None = None) -> Take:
    """Return the take in an AMC file. A `rate` replaces the file's own."""
    text = Text(path)
    skeleton_path = skeleton_path or skeleton_beside(path)
    skeleton = read_asf(skeleton_path)
    values, degrees, rate = _frames(text, skeleton, rate)
    angles = [
        rows[:, [each[0] == "r" for each in skeleton.bones[name].freedoms]] for name, rows in values.items()
    ]
    # The numbers overrule the header, which converters often leave as it was.
    if not could_be_radians(np.hstack(angles)):
        return _posed(skeleton, values, rate, degrees=True)
    in_radians = _posed(read_asf(skeleton_path, motion_in_radians=True), values, rate, degrees=False)
    return (
        replace(_posed(skeleton, values, rate, degrees=True), in_radians=in_radians)
        if degrees
        else in_radians
    )


def _posed(skeleton: Skeleton, values: dict[str, Array], rate: float, *, degrees: bool) -> Take:
    bones, count = list(skeleton.bones.values()), len(values["root"])
    index = {name: number for number, name in enumerate(skeleton.bones)}
    parents = [index.get(bone.parent, -1) for bone in bones]
    parents += sorted(set(index.values()) - set(parents))  # the tips
    offsets = np.array([bones[parent].span * (parent >= 0) for parent in parents])
    shifts, turns = np.tile(offsets, (count, 1, 1)), np.tile((1.0, 0.0, 0.0, 0.0), (count, len(parents), 1))
    for name, rows in values.items():
        bone = skeleton.bones[name]
        turning = {each[1]: column for column, each in enumerate(bone.freedoms) if each[0] == "r"}
        angles = rows[:, list(turning.values())]
        turn = rotations.multiply(
            bone.axes, euler_turns("".join(turning), np.radians(angles) if degrees else angles)
        )
        turns[:, index[name]] = rotations.multiply(turn, rotations.conjugate(bone.axes))
        for column, each in enumerate(bone.freedoms):
            if each[0] == "t":
                shifts[:, index[name], "xyz".index(each[1])] += rows[:, column]
    names = [bone.name for bone in bones] + [""] * (len(parents) - len(bones))
    return replace(Take.posed(names, parents, offsets, shifts, turns, rate), unit=skeleton.unit)


def _frames(text: Text, skeleton: Skeleton, given: float | None) -> tuple[dict[str, Array], bool, float]:
    """Return each bone's values (frame, freedom), whether angles are in degrees, and the frame rate."""
    degrees, rate = skeleton.degrees, given or USUAL_RATE
    frames = sum(line.strip().isdecimal() for line in text.lines)
    rows: dict[str, list[Array]] = {name: [] for name, bone in skeleton.bones.items() if bone.freedoms}
    rows.setdefault("root", [])
    count, number = 0, 0
    last_words: deque[str] = deque(maxlen=60)

    def check_whole(line: int, hint: str = "") -> None:
        for name in (name for name, each in rows.items() if len(each) < count):
            raise text.error(f"frame {number} has no line for {name}{hint}", line)

    for line, key, words in statements(text):
        if key in (":degrees", ":radians"):
            degrees = key == ":degrees"
        elif key == ":samples-per-second" and not given:
            if not RATES[0] <= (rate := float(text.numbers(words, line, 1, key)[0])) <= RATES[1]:
                raise text.error("the rate must be from {:g} to {:g}".format(*RATES), line)
        elif key.isdecimal() and len(key) < 10 and not words:
            check_whole(line, ". Is the skeleton the right one?")
            if count and int(key) != number + 1:
                raise text.error(f"frame {key} follows frame {number}", line)
            count, number = count + 1, int(key)
            if objection := size_objection(max(count, frames), len(skeleton.bones), rate):
                raise text.error(objection, line)
        elif key in rows and len(rows[key]) == count - 1:
            rows[key].append(text.numbers(words, line, len(skeleton.bones[key].freedoms), key))
            last_words += words[-1:]
        elif key in rows:
            raise text.error(f"a frame's number should come before this line for {key}", line)
        elif not key.startswith(":") and (words or key not in skeleton.bones):
            raise text.error(f"{unknown_name('bone', key[:40], rows)} Is the skeleton the right one?", line)
    if not count:
        raise text.error("not an AMC file, or cut short: it has no frame", len(text.lines) - 1)
    check_whole(len(text.lines) - 1, ": the file is cut short")
    text.refuse_cut_number(list(last_words)[:-1])
    return {name: np.array(each) for name, each in rows.items()}, degrees, rate
