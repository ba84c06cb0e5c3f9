"""This module works out where clicks put an object or a person, as the keys of a scenario's entry.

An object's type says how it is placed. Lengths are in metres.
"""

from collections.abc import Sequence
from contextlib import suppress
from math import atan2, degrees, dist, inf, pi

import numpy as np
import shapely

from ahmss_core.errors import InputError
from ahmss_core.formats.models.object_file import ObjectFile
from ahmss_core.formats.models.place_entries import LeadsUpEntry
from ahmss_core.formats.objects.model_origin import MODEL_ORIGIN, mounts_of
from ahmss_core.formats.objects.object_type import ObjectType
from ahmss_core.formats.objects.things import pose_of
from ahmss_core.formats.objects.type_parameters import calculator_for
from ahmss_core.formats.scenarios.named_surfaces import nearest_point, surfaces_of
from ahmss_core.formats.scenarios.people import KINDS_BY_KEY
from ahmss_core.geometry.levels import Level
from ahmss_core.scene.model import FLOOR, Frame
from ahmss_core.scene.world import World
from ahmss_core.spatial import Place, Pose, Vec, about_z, scale, to_roll_pitch_yaw
from ahmss_viz.rendering.storeys import FLAT, Storeys
from ahmss_viz.studio.picking import Face, Hit
from ahmss_viz.studio.sources.base import EditableSource, RawEntry
from ahmss_viz.studio.sources.placing import keys_of, place_of, spot_of
from ahmss_viz.studio.sources.walls import SNAP, point_keys, rounded, snapped, walls_at

RIM = 0.04  # an object is kept this far from the edge of what it rests on
THICKEST_BOARD = 0.06  # a click this far below a surface is on its edge
IN_THE_AIR = 1.5  # a camera or a lamp hangs this far above a click on the floor
ON_A_TOP = 0.03  # its middle is this far above a click on top of an object
NEAR_A_FLOOR = 3.0  # a flight that is put this near an upper floor leads to it
FROM_A_CORNER = 0.7  # the middle of a flight keeps this far from the corners of that floor


def new_entry(
    source: EditableSource, type_: ObjectType | None, hits: Sequence[Hit], id: str = ""
) -> RawEntry:
    """Return the keys that place an object of a type by these clicks, or a person if no type is given.

    `id` names the object if it is there already, and is placed again.
    """
    world, entry = source.layout, _entry_by_type(source, type_, hits, id)
    under = (entry.get("rests_on") or entry.get("attached_to") or "").partition(".")[0]
    if id in world.things and under in world.with_riders(id):
        raise InputError(f"{id} cannot be put on itself, or on what goes along with it")
    return entry


def _entry_by_type(
    source: EditableSource, type_: ObjectType | None, hits: Sequence[Hit], id: str
) -> RawEntry:
    world, hit = source.layout, hits[-1]
    if type_ is None and id in world.things:  # a running engine's own type is not known
        return _resting(world, hit, is_portable=bool(world.scene.things[id].while_held))
    if type_ is None:
        bearer = world.scene.things.get(hit.id) if hit.id != FLOOR else None
        keys = [key for key, kind in KINDS_BY_KEY.items() if bearer and bearer.lasting_phase(kind)]
        return {keys[0]: hit.id} if keys else {"at": spot_of(world, hit)}
    if point_keys(type_):
        return _between_points(source, type_, hits, id)
    file = type_.for_parameters_of(source.entry(id)).file
    if file.mount:
        return _mounted(world, type_.name, file, hit)
    if file.opening and (entry := _in_wall(source, file.opening.width, hit)):
        return entry
    if file.leads_up and (entry := _up_to_floor(source, type_, file.leads_up, hit, id)):
        return entry
    return _resting(world, hit, is_portable=bool(file.while_held))


def _between_points(source: EditableSource, type_: ObjectType, hits: Sequence[Hit], id: str) -> RawEntry:
    base = spot_of(source.layout, hits[0])[2:] if "base" in type_.header.parameters else []
    spots = (snapped(source, [rounded(hit.point[:2], 1)], sum(base), id)[0] for hit in hits)
    return dict(zip([*point_keys(type_), "base"], [*map(rounded, spots), *base], strict=False))


def _mounted(world: World, name: str, file: ObjectFile, hit: Hit) -> RawEntry:
    (x, y, z), is_solid = hit.point, any(each.solid for each in file.shapes.values())
    if _is_on_top(world, hit) and not is_solid:
        pose = place_of(world, hit.id)._replace(x=x, y=y).pose(z + ON_A_TOP)
        return _attached(world, file, pose, hit.id)
    if hit.face:
        return _on_face(world, file, hit.face)
    if is_solid:
        raise InputError(f"a {name} goes on a wall or another upright face")
    return {"attached_to": FLOOR, "offset": rounded((x, y, z + IN_THE_AIR), 2)}


def _on_face(world: World, file: ObjectFile, face: Face) -> RawEntry:
    assert file.mount
    T_world_mount = Pose(face.point, about_z(face.heading))
    (x, y, z), rotation = T_world_mount @ Pose(scale(file.mount.at, -1.0))
    pose = Pose((x, y, max(z, Storeys.of(world).holding(face.point[2]))), rotation)
    return _attached(world, file, pose, face.id, face.part)


def _attached(world: World, file: ObjectFile, pose: Pose, to: str, part: str = "") -> RawEntry:
    """Return the keys that mount an object, at a pose in the world, on a part of another."""
    if origin := file.frames.get(MODEL_ORIGIN):
        pose = pose @ pose_of(origin.at, origin.rpy)
    mount = mounts_of(world.scene.things[to]).get(part or MODEL_ORIGIN, Frame("", Pose()))
    offset, turn = (world.pose(to, mount.part) @ mount.pose).inverse() @ pose
    roll, pitch, yaw = rounded([degrees(each) for each in to_roll_pitch_yaw(turn)], 2)
    entry = {"attached_to": f"{to}.{part}" if part else to, "offset": rounded(offset, 3)}
    return entry | ({"rpy": [roll, pitch, yaw % 360]} if roll or pitch or yaw else {})


def _in_wall(source: EditableSource, width: float, hit: Hit) -> RawEntry | None:
    """Return the place of a doorway in the wall that was clicked, or None if no wall was."""
    for point in [hit.point, *([hit.face.point] if hit.face else [])]:
        height, spot = Storeys.of(source.layout).holding(point[2]), shapely.Point(point[:2])
        reach = inf if point is hit.point and point_keys(source.type_of(hit.id)) else SNAP
        if (wall := min(walls_at(source, height), key=spot.distance, default=None)) and (
            wall.distance(spot) < reach
        ):
            return _entry_at(_square_to(wall, spot, width / 2, -pi / 2), height)
    return None


def _up_to_floor(
    source: EditableSource, type_: ObjectType, leads_up: LeadsUpEntry, hit: Hit, id: str
) -> RawEntry | None:
    """Return the place and size of a flight up to the nearest edge of a floor, or None if none is near."""
    floors, spot = Storeys.of(source.layout).floors, shapely.Point(hit.point[:2])
    edges = [
        (edge, floor)
        for floor in floors[1:]
        if floor.is_under(hit.point, FLAT) or floor.height > hit.point[2]
        if floor.area.distance(spot) < NEAR_A_FLOOR and floor.objects != {id}
        for edge in _edges_of(floor)
    ]
    if not edges:
        return None
    edge, upper = min(edges, key=lambda each: each[0].distance(spot))
    head = _square_to(edge, spot, FROM_A_CORNER, pi / 2)
    beside = head.pose(upper.height - 2 * FLAT).apply((-SNAP, 0.0, 0.0))
    base = max((each.height for each in floors if each.is_under(beside)), default=0.0)
    sizes = _sizes_for_climb(type_, leads_up, source.entry(id), upper.height - base)
    with suppress(InputError):  # it cannot be made so high or so low
        fitted = type_.for_parameters_of(source.entry(id) | sizes).file.leads_up or leads_up
        x, y, _ = head.pose().apply((-fitted.edge, 0.0, 0.0))
        return _entry_at(Place(x, y, head.heading), base) | sizes
    return None


def _sizes_for_climb(type_: ObjectType, leads_up: LeadsUpEntry, entry: RawEntry, climb: float) -> RawEntry:
    calculate = calculator_for(type_.written, type_.header, entry, type_.written.where)
    calculate.names["climb"] = climb
    sizes: RawEntry = {}
    for key, sums in leads_up.parameters.items():
        try:
            if isinstance(sums, list):
                sizes[key] = rounded([calculate(str(each)) for each in sums])
            else:
                sizes[key] = calculate.names[key] = round(calculate(str(sums)), 6)
        except ValueError as error:
            raise type_.written.error(f"in `leads_up` of {type_.name}: {error}", "leads_up") from None
    return sizes


def _edges_of(floor: Level) -> list[shapely.LineString]:
    """Return the straight edges of a floor, each with the floor on its left."""
    rings = shapely.get_rings(shapely.geometry.polygon.orient(floor.area.simplify(FLAT / 5)))
    points = map(shapely.get_coordinates, rings)
    return [shapely.LineString(pair) for each in points for pair in np.stack([each[:-1], each[1:]], axis=1)]


def _square_to(line: shapely.LineString, spot: shapely.Point, margin: float, turn: float) -> Place:
    """Return the place on a line nearest to a spot, clear of its ends, and turned from its direction."""
    margin = min(margin, line.length / 2)
    point = line.interpolate(min(max(round(line.project(spot), 2), margin), line.length - margin))
    east, north = np.subtract(line.coords[1], line.coords[0])
    return Place(point.x, point.y, atan2(north, east) + turn)


def _entry_at(place: Place, height: float) -> RawEntry:
    keys = keys_of(place, 3)
    return keys | {"at": keys["at"] + rounded([height], 3) * (height > 0.0)}


def _resting(world: World, hit: Hit, *, is_portable: bool) -> RawEntry:
    """Return the place on the surface that was clicked, or on the floor."""
    if surfaces := surfaces_of(world, hit.id):
        surface = min(surfaces, key=lambda each: _miss(nearest_point(world, each, hit.point), hit.point))
        return {"rests_on": surface, "at": rounded(nearest_point(world, surface, hit.point, RIM)[:2], 2)}
    if is_portable and _is_on_top(world, hit):
        raise InputError(f"nothing rests on {hit.id} until it has the trait `surface`")
    return {"at": spot_of(world, hit)}


def _is_on_top(world: World, hit: Hit) -> bool:
    """Tell whether a click is on an object, and not on an upright face of it."""
    return hit.id in world.things and hit.id != FLOOR and not (hit.face and hit.face.id == hit.id)


def _miss(on_surface: Vec, click: Vec) -> tuple[bool, float]:
    """Rank a surface for a click. One that is above the click comes last, as a shelf's next level does."""
    return on_surface[2] > click[2] + THICKEST_BOARD, dist(on_surface, click)
