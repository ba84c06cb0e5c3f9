"""Finds where a person, or what they move, goes through something in a run of frames."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ahmss_core.arrays import Array
from ahmss_core.obstacles import CENTRE, HALVES, HIGH, Obstacles, solids_in
from ahmss_core.penetration import MAX_DEPTH, Capsules, Overlaps, capsule_overlaps, solid_overlaps
from ahmss_core.scene import FLOOR
from ahmss_core.world import World

DEEPER = 0.005  # metres by which an overlap that was there from the start may grow
BULGE = 0.008  # metres by which a smooth motion may go deeper between two frames than on either
ALONG_BYSTANDER = np.linspace(0.0, 1.0, 7)[:, None, None]


class Collision(NamedTuple):
    """Says that `part` of `mover` is `depth` metres into `obstacle`. An object's `part` is ""."""

    time: float
    mover: str
    part: str
    obstacle: str
    depth: float

    def __str__(self) -> str:
        what = f"{self.mover}'s {self.part}" if self.part else self.mover
        where = f"the {FLOOR}" if self.obstacle == FLOOR else self.obstacle
        return f"{what} {self.depth * 100:.1f} cm into {where}"

    @property
    def pair(self) -> tuple[str, str, str]:
        return self.mover, self.part, self.obstacle

    @property
    def way_out(self) -> str:
        """Say what the user can change."""
        if self.obstacle == FLOOR:
            return "Choose a motion that keeps above it"
        return f"Move {self.obstacle}, or do this where there is more room"


class Findings(NamedTuple):
    """Holds the deepest collision of the first pair that collides, and the frames that need a closer look."""

    collision: Collision | None
    close_calls: list[int]


class CollisionChecker:
    """Holds one person's motion against the floor, the objects and some people who keep still.

    Two that overlap in the starting world may go on doing so, or nobody could get out of a tight spot.
    """

    def __init__(
        self, start: World, human: str, ignored: Collection[str] = (), bystanders: Collection[str] = ()
    ) -> None:
        self._start, self._human = start, human
        self._things = [id for id in start.things if id not in ignored]
        self._surroundings = sum((_spheres_along(start, id) for id in bystanders), Obstacles.ground())
        self.moved: set[str] = set()
        """The objects that have moved or changed in any frame so far."""

    def ignore(self, thing: str) -> None:
        riders = self._start.with_riders(thing)
        self._things = [id for id in self._things if id not in riders]

    def check(self, frames: Sequence[World], *, sparse: bool = True) -> Findings:
        """Look at frames in the order of time. If they are `sparse`, also say where to look between them."""
        for id, state in frames[-1].things.items():
            if id not in self.moved and state is not self._start.things[id]:
                self.moved |= self._start.with_riders(id)
        found = list(self._overlaps(frames, sparse=sparse))
        if deep := [each for _, each in found if each.depth > MAX_DEPTH]:
            at_start = sorted(
                (each.depth, each.pair) for _, each in self._overlaps([self._start], sparse=False)
            )
            allowed = {pair: depth + DEEPER for depth, pair in at_start}
            deep = [each for each in deep if each.depth > allowed.get(each.pair, 0.0)]
        if not deep:
            return Findings(None, sorted({frame for frame, _ in found}))
        first = min(deep, key=lambda each: each.time)
        same = (each for each in deep if (each.mover, each.obstacle) == (first.mover, first.obstacle))
        return Findings(max(same, key=lambda each: each.depth), [])

    def _overlaps(self, frames: Sequence[World], *, sparse: bool) -> Iterator[tuple[int, Collision]]:
        """Yield each overlap that is too deep, or might be so just before or after its frame."""
        start, human, body = self._start, self._human, self._start.scene.humans[self._human].body
        capsules = Capsules.of(body, np.array([frame.people[human].posture for frame in frames]))
        moving = [id for id in self._things if id in self.moved]
        each = [solids_in(frames, start.scene.things[id]) for id in moving]
        movers = np.concatenate(
            [np.zeros((len(frames), 0, self._surroundings.solids.shape[1])), *each], axis=1
        )
        owners = np.repeat(np.array(moving, dtype=str), np.array([one.shape[1] for one in each], dtype=int))
        corners = np.concatenate([capsules.bounds, movers[..., : HIGH.stop]], axis=1)
        still = Obstacles.of(start, [id for id in self._things if id not in self.moved]) + self._surroundings
        still = still.near(corners, 0.3)
        solids = np.concatenate(
            [movers, np.broadcast_to(still.solids, (len(frames), *still.solids.shape))], 1
        )
        names = np.r_[owners, still.owners].tolist()
        # What is held, worked or stood on is touched on purpose, and is met with little relative speed.
        touched = np.r_[np.ones(len(owners), dtype=bool), still.owners == FLOOR]

        def near_misses(overlaps: Overlaps, thickness: Array) -> Iterator[tuple[int, int, int, float]]:
            thick = thickness[overlaps.shapes] + solids[0, overlaps.solids, HALVES].min(axis=-1) > MAX_DEPTH
            kept = thick & (~touched[overlaps.solids] | (overlaps.depths > MAX_DEPTH - BULGE))
            return zip(*(column[kept].tolist() for column in overlaps), strict=True)

        margins = sparse * np.maximum(_margins(capsules.starts), _margins(capsules.ends))
        overlaps = capsule_overlaps(capsules, solids, MAX_DEPTH - margins)
        for frame, capsule, solid, depth in near_misses(overlaps, capsules.radii):
            yield (
                frame,
                Collision(
                    frames[frame].time, human, _body_part(body.capsules[capsule].name), names[solid], depth
                ),
            )

        margins = sparse * _margins(movers[..., CENTRE])
        for id in moving:
            own = np.flatnonzero(owners == id)
            others = np.flatnonzero(np.array(names) != id)
            overlaps = solid_overlaps(movers[:, own], solids[:, others], MAX_DEPTH - margins[:, own])
            overlaps = overlaps._replace(solids=others[overlaps.solids])
            for frame, _, solid, depth in near_misses(overlaps, np.full(len(own), np.inf)):
                yield frame, Collision(frames[frame].time, id, "", names[solid], depth)


def _margins(points: Array) -> Array:
    """Return how far each point (frame, point, 3) may stray before it is nearer to another frame."""
    steps = np.linalg.norm(np.diff(points, axis=0, prepend=points[:1], append=points[-1:]), axis=-1)
    return np.maximum(steps[:-1], steps[1:]) / 2 + BULGE


def _spheres_along(world: World, human: str) -> Obstacles:
    """Return spheres that fill a person's capsules."""
    starts, ends, radii = Capsules.of(world.scene.humans[human].body, world.people[human].posture[None])
    centres = starts + (ends - starts) * ALONG_BYSTANDER
    return Obstacles.spheres(human, centres.reshape(-1, 3), np.tile(radii, len(ALONG_BYSTANDER)))


def _body_part(capsule: str) -> str:
    side, _, name = capsule.partition("_")
    if name.startswith("palm") or name[-1:].isdigit():
        return f"{side} hand"
    return capsule.replace("_", " ")
