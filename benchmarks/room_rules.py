"""When a generated room counts as solvable. The rules are geometry alone; none asks the planner."""

from dataclasses import dataclass, field
from math import pi

from floor_plans import Plan
from room_pieces import WALL_THICKNESS, Door, Furniture, Wall, moved, patch
from shapely import Point, get_parts, union_all
from shapely.geometry.base import BaseGeometry

from ahmss_core.spatial import Place

PASSAGE = 0.7  # metres across, on some way between every two stops
STANDING_ROOM = 0.8  # the side of the free square before each thing that is used
START_CLEARANCE = 0.4  # from the person's middle to any wall
# Free floor at a door. Where the leaf swings, it takes in the sweep and room to back away from it.
PAST_LEAF, PAST_HINGE, PAST_LATCH = 0.5, 0.12, 0.3
PUSH_DEPTH = 1.0
GAP = 0.01  # between any two footprints


@dataclass(frozen=True)
class Layout:
    plan: Plan
    door: Door
    pushed: bool
    pieces: dict[str, Furniture | Wall] = field(default_factory=dict)
    edges: tuple[Place, ...] = ()
    """Where the person uses each thing, in the script's order: a point of its edge, facing away."""

    def beside_door(self, *, inside: bool) -> Place:
        if inside == self.pushed:
            return moved(self.door.place, self.door.width + 0.1, -0.2 if self.door.hinge == "left" else 0.2)
        return moved(self.door.place, -PUSH_DEPTH / 2, turn=pi)

    @property
    def stops(self) -> list[Place]:
        return [self.beside_door(inside=True), *(moved(edge, STANDING_ROOM / 2 + GAP) for edge in self.edges)]


def is_solvable(layout: Layout) -> bool:
    """Of the room and what stands in it so far."""
    door, face = layout.door, WALL_THICKNESS / 2 + GAP
    walls = union_all([wall.footprint for wall in layout.plan.walls])
    footprints = [piece.footprint for piece in layout.pieces.values()]
    for index, footprint in enumerate(footprints):
        crowded = any(footprint.distance(other) < GAP for other in (walls, *footprints[:index]))
        if crowded or not layout.plan.room.contains(footprint):
            return False
    solid = union_all([walls, *footprints])
    at_door = [
        door.patch((face, door.width + PAST_LEAF), PAST_HINGE, PAST_LATCH),
        door.patch((-PUSH_DEPTH, -face), 0.05, 0.05),
    ]
    if any(solid.intersects(floor) for floor in at_door):
        return False
    solid = solid.union(door.open_leaf)
    half = STANDING_ROOM / 2
    if any(solid.intersects(patch(edge, (GAP, GAP + STANDING_ROOM), (-half, half))) for edge in layout.edges):
        return False
    return _joined(layout.plan.room, solid, layout.stops)


def can_start(layout: Layout, start: Place) -> bool:
    """The door is still shut, so it is part of its wall."""
    walls = union_all([wall.footprint for wall in layout.plan.walls])
    outside = layout.plan.outside.buffer(1.0).difference(layout.plan.room)
    clear = (
        layout.plan.outside.contains(Point(start[:2])) and walls.distance(Point(start[:2])) >= START_CLEARANCE
    )
    return clear and _joined(outside, walls, [start, layout.beside_door(inside=False)])


def _joined(floor: BaseGeometry, solid: BaseGeometry, stops: list[Place]) -> bool:
    """Whether a disc as wide as a passage can go from each stop to the others."""
    regions = get_parts(floor.difference(solid.buffer(PASSAGE / 2)))
    return any(all(region.contains(Point(stop[:2])) for stop in stops) for region in regions)
