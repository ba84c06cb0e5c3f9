"""The walls, doors and furniture of a generated room, as seen from above."""

from dataclasses import dataclass, field
from math import atan2, cos, dist, pi, sin
from typing import Any

from shapely import Polygon

from ahmss_core.skeleton import Side
from ahmss_core.spatial import Place

Point2 = tuple[float, float]
WALL_THICKNESS = 0.1


def moved(place: Place, ahead: float, left: float = 0.0, turn: float = 0.0) -> Place:
    c, s = cos(place.heading), sin(place.heading)
    return Place(place.x + ahead * c - left * s, place.y + ahead * s + left * c, place.heading + turn)


def patch(place: Place, ahead: Point2, left: Point2) -> Polygon:
    """The rectangle that spans two ranges in a place's own frame."""
    corners = ((0, 0), (1, 0), (1, 1), (0, 1))
    return Polygon([moved(place, ahead[i], left[j])[:2] for i, j in corners])


@dataclass(frozen=True)
class Wall:
    start: Point2
    end: Point2
    height: float = 2.5

    @property
    def length(self) -> float:
        return dist(self.start, self.end)

    def place(self, along: float) -> Place:
        """On the wall, facing its left. That is inward for an outline that runs anticlockwise."""
        direction = atan2(self.end[1] - self.start[1], self.end[0] - self.start[0])
        return moved(Place(*self.start, direction), along, turn=pi / 2)

    @property
    def footprint(self) -> Polygon:
        half = WALL_THICKNESS / 2
        return patch(self.place(0.0), (-half, half), (half, -self.length - half))


@dataclass(frozen=True)
class Furniture:
    type: str
    place: Place
    depth: float
    width: float
    parameters: dict[str, Any] = field(default_factory=dict)

    @property
    def footprint(self) -> Polygon:
        return patch(self.place, (-self.depth / 2, self.depth / 2), (-self.width / 2, self.width / 2))

    @property
    def front(self) -> Place:
        """The middle of the front edge, facing away."""
        return moved(self.place, self.depth / 2)


@dataclass(frozen=True)
class Door:
    place: Place
    """The middle of the doorway, facing the way that the leaf swings."""
    width: float
    hinge: Side

    def patch(self, ahead: Point2, past_hinge: float, past_latch: float) -> Polygon:
        """Floor across the doorway, reaching past each of its sides."""
        sign, half = (1 if self.hinge == "left" else -1), self.width / 2
        return patch(self.place, ahead, (sign * (half + past_hinge), -sign * (half + past_latch)))

    @property
    def open_leaf(self) -> Polygon:
        """With its handles."""
        return self.patch((0.0, self.width + 0.06), 0.07, 0.11 - self.width)
