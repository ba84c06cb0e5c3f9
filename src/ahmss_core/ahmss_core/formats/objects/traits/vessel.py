"""The trait `vessel` lets a portable thing be filled, drunk from, poured, stirred, shaken and washed.

It adds the state `level`, and the frames `rim` and `inlet`. It pours over the rim, or from a frame `spout`.
An object that has an `inlet`, an `inflow` and a `level` but is no vessel is a drain.
"""

from math import atan2, degrees, radians, tan
from typing import Any, Self

import numpy as np
from pydantic import model_validator

from ahmss_core.file_model import FileModel, Name
from ahmss_core.formats.objects.traits import portable, washable
from ahmss_core.formats.objects.traits.subject import SELF, Knowledge, Subject, in_words
from ahmss_core.formats.yaml_text.document import Document
from ahmss_core.geometry.hollows import Hollow, hollow_of
from ahmss_core.math.arrays import Array
from ahmss_core.spatial import Vec

CONTENT, RIM = "level", "rim"
INFLOW = "inflow"
WATER = "#2f8fe0"
LIP = 0.002  # metres between the rim and the mouth's landmark
FULL = 0.86  # the share of the hollow's depth that is filled
BODY = 0.7  # the share of its widest radius at which a bottle's shoulder ends, and with that the liquid
OFF_THE_WALL, LEAST_STEP = 0.0005, 0.002  # metres: round the liquid, and between the radii of its layers
MOST_LAYERS = 6
WIDEST_NECK = 0.02  # metres, the radius of a rim that is taken to have a cap, so that it can be shaken
NARROWEST_RIM, WIDE_RIM = 0.025, 0.06  # metres, the radii that let in fingers or a spoon, and a whole hand
DEEPEST = 0.14  # metres to a floor that fingers or a spoon can get at
SPOON_SLOPE = 40.0  # degrees, at which a spoon's frame `scoop` is level
SPOON_DEPTH, OFF_THE_FLOOR, WIDEST_STIR = 0.085, 0.012, 0.042  # metres
ROUND_THE_SCOOP, ROUND_THE_HANDLE = 0.022, 0.016  # metres from the spoon's middle line to the wall
STIRRED_SHARE = 0.7  # of the radius that is free


class Options(FileModel):
    rim: Name | None = None
    """This frame of the file's own is in the middle of the rim. Then no liquid is added."""
    radius: float | None = None
    """This is the radius of that rim."""

    @model_validator(mode="after")
    def _has_both_or_neither(self) -> Self:
        if (self.rim is None) != (self.radius is None) or (
            self.radius is not None and not 0 < self.radius < 1
        ):
            raise ValueError("give both `rim` and `radius` (above 0 and under 1 m), or neither")
        return self


def knowledge(subject: Subject, options: Options) -> Knowledge:
    if "portable" not in subject.file.traits and "while_held" not in subject.written.data:
        raise subject.error("is for something that is carried. Write `traits: [portable, vessel]`")
    states = subject.file.state  # they are repeated, so as to come before those of the actions
    found: dict[str, Any] = {"state": states if CONTENT in states else {CONTENT: 0} | states}
    radius = options.radius
    if radius is None:
        entries, radius = _from_the_shape(subject)
        found |= entries
    blanks = {"rim": options.rim or RIM, "radius": f"{radius:.4f}", "lip": f"{radius + LIP:.4f}"}
    files = [subject.stock("vessel", **blanks), subject.stock("pouring")]
    whole = subject.with_entries(found)
    if blanks["rim"] in whole.thing.frames:  # or the file is refused later, with the valid names
        rim = whole.world.frame(SELF, blanks["rim"])
        hollow = hollow_of(whole.world, SELF, CONTENT, rim)
        files += _inflow(subject, rim.position, hollow)
        files += _stirring(subject, blanks["rim"], radius, hollow)
        files += _washing(subject, rim.position, radius, hollow)
    if portable.is_a_load(subject):
        files.append(subject.stock("vessel_in_two_hands"))
    elif radius <= WIDEST_NECK:
        files.append(subject.stock("shaking", **blanks))
    return Knowledge(found, files)


def _inflow(subject: Subject, rim: Vec, hollow: Hollow) -> list[Document]:
    """Return the place to pour into and the stream that shows there, unless the file has their name."""
    if any(INFLOW in each for each in (subject.file.state, subject.file.parts, subject.file.shapes)):
        return []
    x, y, z = rim
    return [subject.stock("inflow", **in_words({"x": x, "y": y, "rim": z, "floor": z + hollow.floor}))]


def _stirring(subject: Subject, rim: str, radius: float, hollow: Hollow) -> list[Document]:
    """Return `stir`, with the spoon as flat as lets it go round well clear of the wall and the rim."""
    if radius < NARROWEST_RIM or (-hollow.floor > DEEPEST and radius < WIDE_RIM):
        return []
    depth = min(-hollow.floor - OFF_THE_FLOOR, SPOON_DEPTH, 2 * radius)
    at_tip, at_rim = max(min(hollow.floor_radius, radius) - ROUND_THE_SCOOP, 0.0), radius - ROUND_THE_HANDLE
    size = min(STIRRED_SHARE * at_tip, WIDEST_STIR)
    slope = max(degrees(atan2(depth, at_tip + at_rim - 2 * size)), SPOON_SLOPE)
    ahead = min(at_tip - size, depth / tan(radians(slope)))
    dips = {"dip": slope - SPOON_SLOPE, "arriving": slope / 2 - SPOON_SLOPE}
    numbers = in_words({"depth": depth, "round": size, "ahead": ahead} | dips)
    has_grip = "portable" in subject.file.traits and not portable.is_a_load(subject)
    stock = subject.stock(
        "stirring", rim=rim, grip=portable.grip_name(subject) if has_grip else "", **numbers
    )
    if not has_grip:  # what takes two hands stands firm by itself
        stir = stock.data["affordances"]["stir"]
        stir["phases"] = [each for each in stir["phases"] if each.get("hand") != "spare"]
    return [stock]


def _washing(subject: Subject, rim: Vec, radius: float, hollow: Hollow) -> list[Document]:
    """Return `wash`. Fingers go to the floor of what is wide and shallow, and otherwise just inside."""
    if radius < NARROWEST_RIM or -hollow.floor > DEEPEST or "washable" in subject.file.traits:
        return []
    is_open = radius >= WIDE_RIM and -hollow.floor < radius
    spot = [rim[0], rim[1], rim[2] + hollow.floor * is_open]
    return washable.washing(subject, spot, hollow.floor_radius, CONTENT, is_hollow=is_open)


def _from_the_shape(subject: Subject) -> tuple[dict[str, Any], float]:
    """Return the rim and the liquid as entries, and the rim's radius. A closed shape has its rim on top."""
    from ahmss_core.geometry.grasping.cavity import cavity_of, ring_at  # they load scipy
    from ahmss_core.geometry.grasping.point_cloud import cloud_of

    cloud = cloud_of(portable.outer_shapes(subject))
    if cavity := cavity_of(cloud):
        liquid = _liquid(cavity.rim, cavity.heights, cavity.radii)
        return {"frames": {RIM: {"at": cavity.rim}}} | liquid, cavity.rim_radius
    rim, radius = ring_at(cloud, cloud.high[2])
    if radius < LIP:
        raise subject.error(
            "finds no rim. Put a frame in the middle of one, and write `vessel: {rim: FRAME, radius: METRES}`"
        )
    return {"frames": {RIM: {"at": rim}}}, radius


def _liquid(rim: Array, heights: Array, radii: Array) -> dict[str, Any]:
    """Return cylinders that fill a hollow. A wider one starts higher up, and all stretch to one level."""
    floor = heights[0]
    full = min(floor + FULL * (rim[2] - floor), heights[radii >= BODY * radii.max()].max())
    full = max(full, floor + LEAST_STEP)
    below = heights < full
    free = np.minimum.accumulate(radii[below][::-1])[::-1] - OFF_THE_WALL  # from each height up
    step = max(np.ptp(free) / (MOST_LAYERS - 1), LEAST_STEP)
    _, firsts = np.unique((free[-1] - free + 1e-9) // step, return_index=True)
    parts, shapes = dict[str, Any](), dict[str, Any]()
    for number, first in enumerate(sorted(firsts), 1):
        base, diameter = heights[first], 2 * free[first]
        if (tall := full - base) > OFF_THE_WALL and diameter > LEAST_STEP:
            name, span = f"liquid_{number}", ((floor - base) / tall, 1.0)
            parts[name] = {"joint": "stretch", "at": (*rim[:2], base), "state": CONTENT, "span": span}
            shapes[name] = {"part": name, "cylinder": (diameter, tall), "at": (0.0, 0.0, tall / 2)}
            shapes[name] |= {"color": WATER, "solid": False}
    return {"parts": parts, "shapes": shapes}
