"""This module snaps the ends of walls, and takes doors and mounted objects along when a wall changes.

A wall is any object whose type is placed by two points. Lengths are in metres.
"""

from collections.abc import Sequence
from math import copysign, dist
from typing import NamedTuple

import numpy as np
import shapely

from ahmss_core.errors import InputError
from ahmss_core.formats.objects.object_type import ObjectType
from ahmss_core.formats.objects.things import place_of, skew_in_wall
from ahmss_core.formats.scenarios.draft import Draft
from ahmss_core.formats.scenarios.draft_places import TOLERANCE, is_turned, shifted_to, with_rider_moved
from ahmss_core.formats.scenarios.layout import Layout
from ahmss_core.math.arrays import Array
from ahmss_core.spatial import Pose, Vec, add, sub
from ahmss_viz.rendering.storeys import FLAT, Storeys
from ahmss_viz.studio.sources.base import EditableSource

SNAP = 0.2  # an end that is this near a corner or a line goes onto it
LEAST_MARGIN = 0.1  # between a mounted object's origin and the end of a wall that is shortened
DECIMALS = 6


def point_keys(type_: ObjectType | None) -> list[str]:
    """Return the parameters that say where it is, as the two ends of a wall do."""
    parameters = type_.header.parameters if type_ and "placement" in type_.document.data else {}
    return [key for key, each in parameters.items() if each.default is None and len(each.names) == 2]


def points_of(source: EditableSource, id: str) -> dict[str, list[float]]:
    """Return the points that place an object, by their keys. Most objects have none."""
    keys, world = point_keys(source.type_of(id)), source.layout
    if (entry := source.entry(id)) or len(keys) != 2:
        return {key: [float(each) for each in entry[key]] for key in keys if key in entry}
    # A running engine tells no entries. A wall reaches half its thickness beyond each end.
    boxes = world.scene.things[id].shapes
    half = max((abs(each.pose.position[1]) + (each.size[1] - each.size[0]) / 2 for each in boxes), default=0)
    ends = (world.pose(id).apply((0.0, y, 0.0))[:2] for y in (-half, half))
    return dict(zip(keys, map(rounded, ends), strict=True))


def walls_at(source: EditableSource, height: float, without: str = "") -> list[shapely.LineString]:
    """Return the line of each wall that stands at a height."""
    world = source.layout
    points = (points_of(source, id) for id in world.things if id != without and _is_at(source, id, height))
    return [shapely.LineString(list(each.values())) for each in points if len(each) == 2]


def _is_at(source: EditableSource, id: str, height: float) -> bool:
    return abs(source.layout.pose(id).position[2] - height) < FLAT


def snapped(source: EditableSource, ends: Sequence[Sequence[float]], height: float, own: str = "") -> Array:
    """Return some ends, all shifted alike so that one meets a corner, or else a line, if that is near.

    The lines are those of the other walls at their height, and the edges of an upper floor there.
    """
    floors = (each for each in Storeys.of(source.layout).floors[1:] if abs(each.height - height) < FLAT)
    lines = [*walls_at(source, height, own), *(each.area.boundary for each in floors)]
    for targets in (shapely.extract_unique_points(lines), lines) if lines else ():
        way = shapely.shortest_line(shapely.multipoints(ends), shapely.geometrycollections(targets))
        if way.length < SNAP:
            return np.add(ends, np.subtract(way.coords[1], way.coords[0]))
    return np.array(ends, dtype=float)


def rounded(spot: Sequence[float] | Array, decimals: int = DECIMALS) -> list[float]:
    return [round(float(each), decimals) + 0.0 for each in spot]


class _Wall(NamedTuple):
    pose: Pose
    ends: list[Vec]
    thickness: float

    @classmethod
    def of(cls, draft: Draft, id: str, type_: ObjectType) -> "_Wall":
        entry = draft.drawn("objects", id)
        file = type_.for_parameters_of(entry).file
        assert file.placement
        ends = [(float(entry[key][0]), float(entry[key][1]), 0.0) for key in point_keys(type_)]
        boxes = (each.box for each in file.shapes.values() if each.takes_openings and each.box)
        thickness = max((each[0] for each in boxes), default=0.0)
        return cls(place_of(file.placement).pose(file.placement.base), ends, thickness)

    def along(self, point: Vec) -> float:
        return self.pose.inverse().apply(point)[1]


def with_fittings_moved(old: Draft, new: Draft, layout: Layout, id: str) -> Draft:
    """Return a draft in which a wall has changed, with its doors and what is mounted on it taken along.

    Each keeps its distance from an end that stays, or else from the middle, but does not pass an end.
    """
    if len(point_keys(type_ := layout.types.get(id))) != 2 or not type_:
        return new
    world, before, after = layout.world, _Wall.of(old, id, type_), _Wall.of(new, id, type_)
    staying = (end for end, now in zip(before.ends, after.ends, strict=True) if dist(end, now) < TOLERANCE)
    slide = next((after.along(end) - before.along(end) for end in staying), 0.0)
    for other, file in layout.files.items():
        in_wall, entry = before.pose.inverse() @ world.pose(other), old.drawn("objects", other) or {}
        is_mounted = entry.get("attached_to") == id
        is_door = file.opening and skew_in_wall(layout.files[id], in_wall) is not None
        if not (is_mounted or (is_door and "at" in entry)):
            continue
        x, y, z = in_wall.position
        margin = file.opening.width / 2 if file.opening else LEAST_MARGIN
        room, spare = dist(*after.ends) / 2 - margin, max(abs(y) - dist(*before.ends) / 2 + margin, 0.0)
        if room + spare < 0.0:
            raise InputError(f"{id} would be too short for {other}. Move or delete that first")
        outward = 0.0 if is_door else copysign(1.0, x) * (after.thickness - before.thickness) / 2
        position = x + outward, min(max(y + slide, -room - spare), room + spare), z
        was, now = world.pose(other), after.pose @ Pose(position, in_wall.rotation)
        if is_mounted:
            new = _with_offset_changed(new, other, sub(position, in_wall.position))
        else:
            new = _with_door_moved(new, other, was, now)
        for rider in sorted(world.with_riders(other) - {other}):
            new = with_rider_moved(new, rider, world.pose(rider), now @ was.inverse() @ world.pose(rider))
    return new


def _with_offset_changed(draft: Draft, id: str, by: Vec) -> Draft:
    keys = "objects", id, "offset"
    x, y, z = map(float, draft.drawn(*keys) or (0, 0, 0))
    wanted = shifted_to(draft, keys, rounded(add((x, y, z), by)))
    return draft.with_value(keys, wanted) if any(rounded(by)) else draft


def _with_door_moved(draft: Draft, id: str, before: Pose, after: Pose) -> Draft:
    at, heading = (("objects", id, key) for key in ("at", "heading"))
    if is_turned(before, after) and draft.drawn(*heading) is None:
        draft = draft.with_value(heading, 0)
    draft = with_rider_moved(draft, id, before, after)
    spot = after.position if after.position[2] > TOLERANCE else after.position[:2]
    return draft.with_value(at, shifted_to(draft, at, spot))
