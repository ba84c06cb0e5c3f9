"""This module finds what a click points at, by ray casting."""

from math import atan2, inf
from typing import NamedTuple

import numpy as np
import shapely

from ahmss_core.body import kinematics
from ahmss_core.math.arrays import Array
from ahmss_core.scene.model import FLOOR
from ahmss_core.scene.world import World
from ahmss_core.spatial import Vec
from ahmss_export.mesh import Indices, normalized
from ahmss_export.scenery import is_scenery
from ahmss_viz.browser.pieces import is_above, pieces_in
from ahmss_viz.rendering.scene_mesh import placement
from ahmss_viz.rendering.storeys import FLAT, Storeys

FURTHEST = 200.0  # metres
NEAR_A_JOINT = 0.14
MOST_TILT = 0.26  # the upward part of an upright face's unit normal


class Face(NamedTuple):
    """This is a point of an upright face of an object's part, and the way that it faces in radians."""

    id: str
    part: str
    point: Vec
    heading: float


class Hit(NamedTuple):
    """A hit is the id of what was clicked, and the point in the world."""

    id: str
    point: Vec
    face: Face | None = None
    """This is the face that was hit if that is upright, or else the last glass that the ray went through."""


def pick(world: World, origin: Array, direction: Array, up_to: float = inf) -> Hit | None:
    """Return the nearest object, person or floor along a ray of unit direction, or None.

    The ray passes through all that is above the storey at the height `up_to`.
    """
    storeys = Storeys.of(world)
    distances = [(-origin[2] / direction[2] if origin[2] * direction[2] < 0 else np.inf, FLOOR)]
    faces: dict[float, Face] = {}
    for id, thing in world.scene.things.items():
        pieces, own = pieces_in(world, thing, storeys), storeys.of_thing(world, id)
        for piece in (each for each in pieces if not is_above(each, own, up_to)):
            matrix, offset = placement(world, thing, piece.part)
            vertices = piece.vertices @ matrix.T + offset
            for distance, normal in _crossings(vertices - origin, piece.triangles, direction):
                distances += [] if piece.clear else [(distance, id)]
                if abs(normal[2]) < MOST_TILT:
                    x, y, z = (origin + distance * direction).tolist()
                    faces[distance] = Face(id, piece.part, (x, y, z), atan2(normal[1], normal[0]))
    for id, person in world.people.items():
        if storeys.of_person(world, id) > up_to:
            continue
        joints = kinematics.forward(world.scene.humans[id].body, person.posture, fingers=False).positions
        along = (joints - origin) @ direction
        near = np.linalg.norm(joints - origin - along[:, None] * direction, axis=1) < NEAR_A_JOINT
        distances.append((along[near & (along > 0)].min(initial=np.inf), id))
    distance, id = min(distances)
    face = faces.get(max((each for each in faces if each <= distance), default=inf))
    if distance >= FURTHEST:
        return Hit(face.id, face.point, face) if face else None
    x, y, z = (origin + distance * direction).tolist()
    hit = world.scene.things.get(id)
    is_on_floor = z < FLAT or any(
        each.is_under((x, y, z)) and z < each.height + FLAT for each in storeys.floors
    )
    is_flooring = (
        hit
        and is_on_floor
        and (is_scenery(hit) or (z > FLAT and storeys.is_structure(hit)))
        and not hit.while_held
    )
    return Hit(FLOOR if is_flooring else id, (x, y, z), face)


def far_wall(world: World, hit: Hit) -> Hit | None:
    """Return the wall whose glass a click went through, if it then hit the floor outside all the walls.

    Glass lets a click into a room, but whoever clicks a far wall does not mean the ground behind it.
    """
    if hit.id != FLOOR or not hit.face:
        return None
    storeys, corners = Storeys.of(world), list[Array]()
    for thing in world.scene.things.values():
        for piece in (each for each in pieces_in(world, thing, storeys) if each.clear):
            matrix, offset = placement(world, thing, piece.part)
            corners += list((piece.vertices @ matrix.T + offset)[:, :2])
    is_inside = corners and shapely.LineString(corners).convex_hull.covers(shapely.Point(hit.point[:2]))
    return None if is_inside else Hit(hit.face.id, hit.face.point, hit.face)


def _crossings(vertices: Array, triangles: Indices, direction: Array) -> list[tuple[float, Array]]:
    """Return the distance along a ray from the origin to each front face of a mesh, and its unit normal.

    The ray is in a triangle if it passes all three edges on the same side.
    """
    corners = vertices[triangles]
    sides = np.cross(corners, np.roll(corners, -1, axis=1))
    normals = sides.sum(axis=1)
    inside = (sides @ direction <= 0).all(axis=1) & (normals @ direction < -1e-12)
    distances = (normals[inside] * corners[inside, 0]).sum(axis=1) / (normals[inside] @ direction)
    units = normalized(normals[inside])
    return list(zip(distances[distances > 0].tolist(), units[distances > 0], strict=True))
