"""This module turns drags and typed places into the keys of a scenario's entry."""

from collections.abc import Sequence
from math import degrees, radians, remainder, tau

from ahmss_core.errors import InputError
from ahmss_core.formats.scenarios.layout import PLACING_KEYS
from ahmss_core.formats.scenarios.named_surfaces import (
    TOUCHING,
    is_over,
    nearest_point,
    support_of,
    surfaces_of,
    usual_heading,
)
from ahmss_core.formats.scenarios.own_floors import base_of, on_own_floor
from ahmss_core.formats.scenarios.scene_editor import PERSON_KEYS
from ahmss_core.geometry.levels import floor_under
from ahmss_core.scene.model import FLOOR
from ahmss_core.scene.world import Person, World
from ahmss_core.spatial import Place, Pose, heading_of
from ahmss_viz.rendering.storeys import FLAT, Storeys
from ahmss_viz.studio.picking import Hit
from ahmss_viz.studio.sources.base import EditableSource, RawEntry
from ahmss_viz.studio.sources.walls import points_of, rounded, snapped

LEAST_DRAG, LEAST_TURN = 0.005, 0.5  # metres and degrees; a drag goes by whole centimetres and degrees


def place_of(world: World, id: str) -> Place:
    return world.people[id].place if id in world.people else place_of_pose(world.pose(id))


def keys_of(place: Place, decimals: int = 6) -> RawEntry:
    """Return the `at` and `heading` of an entry for a place, in metres and degrees."""
    heading = round(degrees(place.heading) % 360, decimals) % 360
    return {"at": rounded(place[:2], decimals), "heading": heading}


def is_mounted(source: EditableSource, id: str) -> bool:
    if entry := source.entry(id):
        return "attached_to" in entry
    world = source.layout
    if id not in world.things or id in world.carried():
        return False
    if id in world.scene.worn:
        return True
    height = world.pose(id).position[2] - floor_under(world, id).height
    return world.things[id].parent != "" and not support_of(world, id) and height > TOUCHING


def spot_of(world: World, hit: Hit) -> list[float]:
    """Return the x and y of a click, with the height of its floor or storey unless that is the ground."""
    storeys, z = Storeys.of(world), hit.point[2]
    floors = (each.height for each in storeys.floors if abs(each.height - z) < FLAT and hit.id == FLOOR)
    height = next(floors, storeys.holding(z))
    return [*rounded(hit.point[:2], 2), *[round(height, 3)] * (height > 0.0)]


def dragged(source: EditableSource, id: str, place: Place) -> RawEntry:
    """Return the changes that a drag to a place asks for. What the drag left alone is not among them."""
    world = source.layout
    if is_mounted(source, id):
        bearer = worn.human if (worn := world.scene.worn.get(id)) else world.things[id].parent
        raise InputError(f"{id} is mounted on {bearer}. Press Place again, or change its offset")
    old = place_of(world, id)
    at = [
        was if abs(now - was) < LEAST_DRAG else round(now, 2)
        for was, now in zip(old[:2], place[:2], strict=True)
    ]
    turned = abs(remainder(degrees(place.heading - old.heading), 360)) >= LEAST_TURN
    heading = round(degrees(place.heading)) % 360
    if points := points_of(source, id):
        shift = Place(at[0], at[1], radians(heading) if turned else old.heading).pose() @ old.pose().inverse()
        ends = {
            key: rounded(shift.apply((x, y, 0.0))[:2], 3 if turned else 6) for key, (x, y) in points.items()
        }
        return with_ends_at(source, id, ends) if ends != points else {}
    changes: RawEntry = {"heading": source.shifted_to(id, "heading", heading)} if turned else {}
    if at != list(old[:2]):
        changes["at"] = source.shifted_to(id, "at", on_own_floor(world, id, [round(each, 6) for each in at]))
    return with_support(source, id, changes, at)


def with_ends_at(source: EditableSource, id: str, ends: dict[str, list[float]]) -> RawEntry:
    """Return the changes that take some ends of a wall to these spots, or to a corner or a line nearby."""
    points, spots = (
        points_of(source, id),
        snapped(source, list(ends.values()), base_of(source.layout, id), id),
    )
    wanted = dict(zip(ends, map(rounded, spots), strict=True))
    return {key: source.shifted_to(id, key, spot) for key, spot in wanted.items() if spot != points[key]}


def in_place_of_old(source: EditableSource, id: str, place: RawEntry) -> RawEntry:
    """Return the changes that give an entry a new place. It keeps its heading or aim where it can."""
    world, entry = source.layout, source.entry(id)
    if points_of(source, id):
        return dict.fromkeys(entry.keys() & {"base"}) | place
    if id in world.people:
        stays_on_floor = "at" in place and world.people[id].support == FLOOR
        return place if stays_on_floor else dict.fromkeys(PERSON_KEYS) | place
    changes = dict.fromkeys(PLACING_KEYS) | place
    if "attached_to" not in place and "heading" not in place:
        del changes["heading"]
    elif "attached_to" in place and "looks_at" in entry:
        del changes["looks_at"]
        changes["rpy"] = None
    return changes


def with_support(source: EditableSource, id: str, changes: RawEntry, at: Sequence[float] | None) -> RawEntry:
    """Return changes of `at` or `heading`, with the change of support that they call for.

    `at` is None where the position is random. What rested or can be carried stays on its surface while it is
    over that, and else lands on what is there.
    """
    world = source.layout
    if id in world.people:
        return _with_support_of_person(world.people[id], id, changes, source.entry(id))
    if not (at and changes.get("at") and (support_of(world, id) or world.scene.things[id].while_held)):
        return changes
    if "rests_on" in changes:
        return changes
    if (surface := _landing(world, id, at)) == support_of(world, id):
        return changes
    changes = changes | {"rests_on": surface}
    if isinstance(changes["at"], list):  # a height is given only for what is on a floor
        changes["at"] = changes["at"][:2] + (
            [] if surface else on_own_floor(world, id, at, on_floor=True)[2:]
        )
    place = place_of(world, id)
    would_turn = abs(remainder(place.heading - usual_heading(world, surface), tau)) > 1e-6
    if would_turn and "heading" not in source.entry(id) | changes:
        changes["heading"] = keys_of(place)["heading"]
    return changes


def _with_support_of_person(person: Person, id: str, changes: RawEntry, entry: RawEntry) -> RawEntry:
    """Return the changes, with those that take someone off a seat or a bed, or into its other posture."""
    if person.support == FLOOR or not changes.keys() & {"at", "heading", "posture"}:
        return changes
    off = {f"{person.support_kind}_on": None} | ({"posture": None} if "posture" in entry else {})
    if "at" in changes:
        return off | changes
    if "heading" in changes:
        verb = "sits" if person.is_seated else "lies"
        raise InputError(f"{id} {verb} on {person.support}. Turn that instead, or move {id} off it")
    return (
        off
        | {key: each for key, each in changes.items() if key != "posture"}
        | {f"{changes['posture']}_on": person.support}
    )


def _landing(world: World, id: str, at: Sequence[float]) -> str | None:
    """Return the surface that a thing comes to when it is moved to a spot. None is the floor."""
    own, start, surface = world.with_riders(id), world.pose(id).position, support_of(world, id)
    tops = [each for each in world.things if each not in own and each in surfaces_of(world, each)]
    storeys = Storeys.of(world)
    furniture = (each for each in tops if not storeys.is_structure(world.scene.things[each]))
    own_storey = (each for each in furniture if storeys.of_thing(world, each) == storeys.of_thing(world, id))
    below = [each for each in own_storey if is_over(world, each, at)]
    stays = surface is None or is_over(world, surface, at)
    if stays:  # It only climbs onto what stands beside it, and which it was not under.
        beside = [each for each in below if abs(world.pose(each).position[2] - start[2]) < TOUCHING]
        below = [each for each in beside if not is_over(world, each, start)]
    return max(below, key=lambda each: nearest_point(world, each, at)[2], default=surface if stays else None)


def place_of_pose(pose: Pose) -> Place:
    return Place(*pose.position[:2], heading_of(pose.rotation))
