"""This package imports BVH and ASF/AMC files onto our body.

`bvh`, `asf` and `amc` read a `take`. `rig` finds our joints in it, and `survey`, `neutral` and `angle_unit`
work out what the file does not say. `retarget` poses our body, and `ahmss_motions.planting` plants its feet.

- An AMC file's skeleton is the ASF beside it with the same name, or with the longest name that starts it.
  Its rate is `:SAMPLES-PER-SECOND`, or else 120.
- A BVH joint's position channels replace its offset, but below the root those that stay near zero are added
  to it. Scale channels, and an ASF's `l` freedom and joint limits, are ignored.
- Up to 10 frames from which the body jumps, such as an added T-pose, are dropped at either end.
- A clip starts above the origin, and a Y-up file's +Z becomes our x. Left-handed axes are mirrored back.
- A file that is cut short is refused, unless an AMC ends just after a frame or the cut is in the last number.

The parsers are our own, since pybvh 0.9.0 refuses joints with six channels and accepts NaN, bvh 0.3 accepts
cut files and NaN, and bvhio 1.5.4 hangs on a cut file.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ahmss_core.body.model import USUAL_STATURE, Body
from ahmss_core.body.motion import Motion
from ahmss_core.errors import InputError, unknown_name
from ahmss_core.skeleton import JOINTS
from ahmss_motions.capture import survey
from ahmss_motions.capture.amc import read_amc
from ahmss_motions.capture.angle_unit import in_likely_unit
from ahmss_motions.capture.bvh import read_bvh
from ahmss_motions.capture.neutral import find_neutral, is_mirrored
from ahmss_motions.capture.options import ImportOptions, read_mapping
from ahmss_motions.capture.retarget import retarget
from ahmss_motions.capture.rig import find_rig
from ahmss_motions.capture.take import Take
from ahmss_motions.planting import planted

__all__ = ["ImportOptions", "Imported", "import_capture", "read_take"]


class Imported(NamedTuple):
    """This is an imported motion, with an account of how its file was read."""

    motion: Motion
    report: dict[str, str]
    """The report says in words what was worked out."""
    joints: dict[str, str]
    """This gives the file's name for each of our joints that it has."""
    frames: slice
    """These are the frames of the file that were kept."""


def read_take(path: Path, skeleton: Path | None = None, rate: float | None = None) -> Take:
    suffix = path.suffix.lower()
    if suffix == ".asf":
        raise InputError("an ASF file is only a skeleton. Import its .amc, with --skeleton", str(path))
    if suffix not in (".bvh", ".amc"):
        raise InputError(unknown_name("extension", path.suffix, (".bvh", ".amc")), str(path))
    return read_bvh(path, rate) if suffix == ".bvh" else read_amc(path, skeleton, rate)


def import_capture(path: Path, body_of: Callable[[float], Body], options: ImportOptions) -> Imported:
    """Return a capture file retargeted to our body, with its feet planted, or raise InputError.

    `body_of` gives our body at a stature.
    """
    take = read_take(path, options.skeleton, options.rate)
    try:
        return _on_our_body(take, body_of, options)
    except InputError as error:
        raise InputError(error.problem, error.where or str(path)) from None


def _on_our_body(take: Take, body_of: Callable[[float], Body], options: ImportOptions) -> Imported:
    rig = find_rig(take, read_mapping(options.mapping, take) if options.mapping else {})
    as_read, take = take, in_likely_unit(take, rig)
    angles = {} if take is as_read else {"angles": "radians, although the file does not say so"}
    leg = survey.leg_length(take, rig)
    height = leg / body_of(USUAL_STATURE).leg * USUAL_STATURE
    stature, units = survey.find_stature(height, take.unit, options.metres)
    body, rest = body_of(round(stature, 2)), options.rest and options.rest.lower()
    before, after = survey.added_frames(take, rig)
    kept = slice(before, len(take.positions) - after)

    up = options.up.lower() if options.up else survey.find_up(cut(take, kept), rig)
    take = survey.upright(take, up, body.leg / leg)
    report = {"units": units, "stature": f"{body.height:.2f} m", "up": up + " (given)" * bool(options.up)}
    if is_mirrored(take, rig):
        take, report["axes"] = survey.unmirrored(take), "left-handed"
    first, take = (take.positions[0], take.rotations[0]), cut(take, kept)
    neutral = find_neutral(take, rig, first, before > 0, rest)
    report |= angles | {"rest": neutral.report, "rate": f"{take.rate:g} frames a second"}
    if before or after:
        report["left out"] = f"added frames: {before} at the start and {after} at the end"
    if (travel := survey.lost_travel(take, rig)) is not None:
        take = replace(take, positions=take.positions + travel[:, None])
        report["travel"] = "the clip walks on the spot, and was given the travel that its steps make"

    postures = retarget(take, rig, neutral)
    postures[:, :2] -= postures[0, :2]
    postures = planted(body, np.repeat(postures, 2 if len(postures) == 1 else 1, axis=0), take.rate)
    joints = {name: take.names[rig.joints[name]] or "End Site" for name in JOINTS if name in rig.joints}
    return Imported(Motion(take.rate, postures, body.height, body.offsets), report, joints, kept)


def cut(take: Take, frames: slice) -> Take:
    return replace(take, positions=take.positions[frames], rotations=take.rotations[frames])
