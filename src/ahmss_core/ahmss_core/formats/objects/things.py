"""Builds a scene's Thing from a worked-out object file."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import pi, radians, sin, tan

from ahmss_core.formats.colors import at_temperature
from ahmss_core.formats.models.device_entries import CameraEntry, LightEntry, ScannerEntry
from ahmss_core.formats.models.geometry_entries import AXES, ShapeEntry
from ahmss_core.formats.models.holding_entries import GripEntry, SurfaceEntry
from ahmss_core.formats.models.object_file import ObjectFile
from ahmss_core.formats.models.place_entries import OpeningEntry, PlaceEntry, PosedEntry
from ahmss_core.geometry.flush_solids import made_flush
from ahmss_core.scene.model import Belt, Enclosure, Frame, Grip, Part, Shape, Surface, Thing, Vessel
from ahmss_core.scene.optics import Light, Pinhole
from ahmss_core.scene.robots import Gripper, Scanner
from ahmss_core.spatial import (
    Place,
    Pose,
    Vec,
    about_z,
    add,
    from_roll_pitch_yaw,
    heading_of,
    rotate,
    scale,
    unit,
)

TUBE_STAVES = 16
IN_WALL = 0.1  # metres that a doorway's middle may lie outside the wall that it cuts
SILL = 0.045  # metres; a doorway that is no higher above the foot of a wall is cut down to that
SLIVER = 1e-3

Opening = tuple[Pose, OpeningEntry]


def pose_of(at: Vec, rpy_degrees: Vec) -> Pose:
    """Return the pose at a position, with a roll, pitch and yaw in degrees."""
    return Pose(at, from_roll_pitch_yaw(*map(radians, rpy_degrees)))


def place_of(entry: PlaceEntry) -> Place:
    return Place(*entry.at, radians(entry.heading))


def build_thing(id: str, type_name: str, file: ObjectFile, openings: Sequence[Opening] = ()) -> Thing:
    """Return the object that a file describes. `openings` are others' doorways, in its own frame."""
    shapes: list[Shape] = []
    for name, entry in file.shapes.items():
        pieces = list(_pieces(name, entry))
        for opening in openings if entry.takes_openings and entry.box else ():
            pieces = [left for piece in pieces for left in _cut(piece, *opening)]
        drawn = sum(piece.visible for piece in pieces)
        for number, piece in enumerate(sorted(pieces, key=lambda each: not each.visible), 1):
            shapes.append(replace(piece, name=f"{name}_{number}") if piece.visible and drawn > 1 else piece)
    for surface in reversed(file.surfaces.values()):  # of two on one solid, the first has its way
        if surface.flush:
            shapes = made_flush(shapes, _surface(surface), surface.flush)
    parts = {}
    for name, part in file.parts.items():
        factor = pi / 180 if part.joint == "hinge" else 1.0
        span = part.span[0] * factor, part.span[1] * factor
        parts[name] = Part(part.part, _pose(part), part.joint, unit(part.axis), part.state, span)
    return Thing(
        id=id,
        type=type_name,
        shapes=tuple(shapes),
        parts=parts,
        frames={name: Frame(entry.part, _pose(entry)) for name, entry in file.frames.items()},
        grips={name: tuple(_grip(each, file) for each in all) for name, all in file.grips.items()},
        surfaces={name: _surface(entry) for name, entry in file.surfaces.items()},
        stances=tuple(map(place_of, file.stances)),
        states=tuple(file.state),
        affordances=file.affordances,
        while_held=file.while_held,
        while_supporting=file.while_supporting,
        postures=file.postures,
        vessel=Vessel(**file.vessel.model_dump()) if file.vessel else None,
        enclosures=tuple(
            Enclosure(each.part, _pose(each), each.box, each.needs, name)
            for name, each in file.every_enclosure.items()
        ),
        scanner=_scanner(file.scanner) if file.scanner else None,
        camera=_pinhole(file.camera) if file.camera else None,
        lights=tuple(map(_light, file.lights.values())),
        gripper=Gripper(**file.gripper.model_dump()) if file.gripper else None,
        mass=file.mass,
        is_floor=file.floor,
    )


def skew_in_wall(wall: ObjectFile, doorway: Pose) -> float | None:
    """Return the turn by which a doorway, in a wall's frame, is out of line; None if it is elsewhere."""
    for name, entry in wall.shapes.items():
        for piece in _pieces(name, entry) if entry.takes_openings else ():
            (x, y, z), turn = piece.pose.inverse() @ doorway
            thickness, length, height = piece.size
            if (
                abs(x) < thickness / 2 + IN_WALL
                and abs(y) < length / 2
                and -height / 2 - SILL < z < height / 2 - SLIVER
            ):
                return (heading_of(turn) + pi / 2) % pi - pi / 2
    return None


def _pose(entry: PosedEntry) -> Pose:
    return pose_of(entry.at, entry.rpy)


def _surface(entry: SurfaceEntry) -> Surface:
    pose = pose_of(entry.at, entry.rpy) @ Pose(rotation=about_z(radians(entry.heading)))
    places, recline = round(entry.places), radians(entry.recline)
    belt = Belt(**entry.belt.model_dump()) if entry.belt else None
    spot, nests = place_of(entry.spot), tuple(map(place_of, entry.nests))
    return Surface(entry.part, pose, entry.size, spot, entry.outline, places, recline, belt, nests)


def _grip(entry: GripEntry, file: ObjectFile) -> Grip:
    frame = file.frames[entry.frame] if entry.frame else PosedEntry(part=entry.part)
    pose = _pose(frame)
    fingers, palm = (rotate(pose.rotation, each) for each in (entry.fingers, entry.palm))
    axis = entry.axis and rotate(pose.rotation, entry.axis)
    at = pose.apply(entry.at)
    spin, pivot = radians(entry.spin), radians(entry.pivot)
    swivel = None if entry.swivel is None else radians(entry.swivel)
    return Grip(
        frame.part,
        at,
        fingers,
        palm,
        entry.style,
        entry.radius,
        spin,
        axis,
        entry.apart,
        pivot,
        entry.fit,
        swivel,
    )


def _scanner(entry: ScannerEntry) -> Scanner:
    (first, last), beams = entry.angles, round(entry.beams)
    gaps = beams if last - first == 360 else beams - 1  # all the way round, the last would be the first again
    step = radians(last - first) / gaps
    return Scanner(
        entry.part, _pose(entry), *entry.range, radians(first), step, beams, entry.rate, entry.noise
    )


def _pinhole(entry: CameraEntry) -> Pinhole:
    width, height = map(round, entry.pixels)
    return Pinhole(
        entry.part, _pose(entry), (width, height), radians(entry.fov), entry.near, entry.far, entry.rate
    )


def _light(entry: LightEntry) -> Light:
    color = at_temperature(entry.color, entry.temperature)
    return Light(
        entry.part, _pose(entry), entry.kind, color, entry.intensity, radians(entry.angle), entry.state
    )


def _pieces(name: str, entry: ShapeEntry) -> Iterator[Shape]:
    """Yield an entry's shapes, with their copies, a mesh's boxes and a tube's staves."""
    flips = [(1, -1) if axis in entry.mirror else (1,) for axis in "xy"]
    for copy, flip_x, flip_y in product(range(round(entry.repeat.count)), *flips):
        (x, y, z), (roll, pitch, yaw) = add(entry.at, scale(entry.repeat.by, copy)), entry.rpy
        turn = (roll * flip_y, pitch * flip_x, yaw * flip_x * flip_y)
        pose = pose_of((x * flip_x, y * flip_y, z), turn)
        box = Shape(
            name,
            "box",
            entry.part,
            pose,
            (1, 1, 1),
            entry.rgba,
            entry.solid,
            entry.glows,
            entry.visible,
            walkable=entry.walkable,
        )
        if entry.mesh or entry.polyhedron:
            from ahmss_core.formats.assets.mesh_file import mesh_shapes, mirrored  # it loads trimesh

            for each in (mirrored(each, flip_x, flip_y) for each in mesh_shapes(entry)):
                yield replace(
                    each,
                    name=name,
                    part=entry.part,
                    pose=pose @ each.pose,
                    glows=entry.glows,
                    walkable=entry.walkable,
                )
        elif entry.box:
            yield replace(box, size=entry.box)
        elif entry.sphere:
            yield replace(box, kind="sphere", size=(entry.sphere,) * 3)
        elif entry.cylinder:
            yield replace(box, kind="cylinder", size=(entry.cylinder[0], *entry.cylinder))
        elif entry.tube:  # made of staves, so that every piece is convex
            diameter, height, wall = entry.tube
            widest = diameter + height * abs(sin(radians(entry.flare)))
            for stave in range(TUBE_STAVES):
                around = Pose(rotation=about_z(2 * pi * stave / TUBE_STAVES))
                placed = pose @ around @ pose_of(((diameter - wall) / 2, 0.0, 0.0), (0.0, entry.flare, 0.0))
                yield replace(box, pose=placed, size=(wall, widest * tan(pi / TUBE_STAVES), height))


def _cut(wall: Shape, doorway: Pose, opening: OpeningEntry) -> Iterator[Shape]:
    """Yield what is left of a box, thin along x, when a doorway in line with it is taken out."""
    (x, y, z), turn = wall.pose.inverse() @ doorway
    thickness, half_length, half_height = wall.size[0], wall.size[1] / 2, wall.size[2] / 2
    start, end = max(y - opening.width / 2, -half_length), min(y + opening.width / 2, half_length)
    top = z + opening.height
    in_line = abs(rotate(turn, AXES["x"])[0]) > 0.95 and abs(x) < thickness / 2 + IN_WALL
    if not in_line or end - start < SLIVER or top < SLIVER - half_height or z > half_height - SILL:
        yield wall
        return
    whole = -half_height, half_height
    left = [(-half_length, start, *whole), (end, half_length, *whole), (start, end, top, half_height)]
    if z > SILL - half_height:  # the wall goes on down to the storey below
        left.append((start, end, -half_height, z))
    for first, last, low, high in left:
        if last - first > SLIVER and high - low > SLIVER:
            centre = Pose((0.0, (first + last) / 2, (low + high) / 2))
            yield replace(wall, pose=wall.pose @ centre, size=(thickness, last - first, high - low))
