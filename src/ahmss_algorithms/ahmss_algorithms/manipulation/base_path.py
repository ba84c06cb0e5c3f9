"""Where the body goes while a hand takes a long way, as with a door: a shortest path through stations."""

from collections.abc import Callable

import numpy as np

from ahmss_algorithms.manipulation.stance_candidates import around
from ahmss_algorithms.manipulation.stances import ARM_GAP, Indices, ReachEvaluator, Stance
from ahmss_algorithms.postures.arm_fit import IMPOSSIBLE
from ahmss_core.contracts.planning import WristConstraint
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import turned
from ahmss_core.scene.member_ref import MemberRef
from ahmss_core.scene.world import World
from ahmss_core.spatial import heading_of

LONG_WAY = (0.2, 0.2, 0.36)  # metres along x, y and z. A step is no help to a hand that goes up or down
GRID = ((0.06, 0.13, 0.19, 0.25), (-0.08, 0.0, 0.08, 0.16, 0.24), (-85, -68, -50, -30, -10, 10, 30, 50))
LEAST_GAP, EASY_GAP = 0.03, 0.13
# What a move between stations costs, per square of metres forward, back and sideways, and of radians.
FORWARD, BACKWARD, SIDEWAYS, TURNING = 14.0, 22.0, 70.0, 12.0
GRAIN = 0.04  # a track is rehearsed exactly before it is taken
LONGEST_MOVE = 0.42
OFFERED, APART = 4, 0.18
ASIDE_COST = 20.0  # of each square metre by which someone who opens an enclosure is off to one side


def is_long(touch: WristConstraint) -> bool:
    return bool(np.linalg.norm(np.ptp(touch.wrists[0, :, :3], axis=0) / LONG_WAY) > 1.0)


def waypoint_indices(touch: WristConstraint) -> Indices:
    """The touch's moments from the last before the hand sets off to the first after it has arrived."""
    hops = np.linalg.norm(np.diff(touch.wrists[0, :, :3], axis=0), axis=1)
    moves = np.flatnonzero(hops > 0.6 * hops.max())
    return np.r_[moves[0], moves + 1]


def base_paths(
    reacher: ReachEvaluator, world: World, approach: Callable[[Array], Array], options: list[int]
) -> list[Stance]:
    """A few tracks for some options of the first touch. `approach` gives the cost of starting at places."""
    touch = reacher.constraint.wrist_constraints[0]
    moments = waypoint_indices(touch)
    moving = sorted({MemberRef.parse(reference).object for state in touch.states for reference in state})
    still = reacher.obstacles.without(*moving)
    wrists = touch.wrists[options][:, moments]
    places = around(wrists, touch.side, GRID, reacher.body.height)  # (option, station, place, 3)
    pelvises = reacher.lifted(places)
    bends, costs, elbows = reacher.easiest(pelvises, wrists[:, :, None], GRAIN)

    for station, moment in enumerate(moments):
        obstacles = still + Obstacles.of(world.with_values(touch.states[moment]), moving)
        option, place = np.nonzero(costs[:, station] < IMPOSSIBLE)
        at, bend = pelvises[option, station, place], bends[option, station, place]
        gap = reacher.body_gap(at, bend, obstacles, EASY_GAP)
        elbow = elbows[option, station, place]
        arm = reacher.arm_gap(touch.side, at, bend, elbow, wrists[option, station], obstacles)
        if station in (0, len(moments) - 1):
            gap = np.minimum(gap, reacher.elbow_room(at, obstacles) + LEAST_GAP)
        cramped = 3.0 * (np.maximum(EASY_GAP - gap, 0.0) / (EASY_GAP - LEAST_GAP)) ** 2
        costs[option, station, place] += cramped + IMPOSSIBLE * ((gap < LEAST_GAP) | (arm < ARM_GAP))

    ajar = np.array([max(touch.states[each].values(), default=0.0) for each in moments])
    costs += ASIDE_COST * ajar[:, None] * _from_opening(world, reacher.constraint.object, places) ** 2
    able = costs[:, 0] < IMPOSSIBLE
    costs[:, 0][able] += approach(places[:, 0][able])
    found = []
    for number, name in enumerate(options):
        for cost, picks in _cheapest_tracks(places[number], costs[number]):
            each = np.arange(len(moments)), picks
            track = places[number][each]
            track[:, 2] = np.unwrap(track[:, 2])
            found.append(Stance(cost, track, reacher.table.poses[bends[number][each]], {touch.key: name}))
    return found


def _from_opening(world: World, thing: str, places: Array) -> Array:
    """How far places are to one side of an enclosure's middle. Whoever opens one wants to get at it next."""
    if world.scene.things[thing].enclosure is None:
        return np.zeros(places.shape[:-1])
    position, rotation = world.pose(thing)
    return turned(places[..., :2] - position[:2], -heading_of(rotation))[..., 1]


def _moves(here: Array, there: Array) -> Array:
    """The cost (here, there) of going from each place to each."""
    x, y, turn = (there[:, axis] - here[:, axis, None] for axis in range(3))
    turn -= 2 * np.pi * np.rint(turn / (2 * np.pi))
    # The sum of two directions points halfway between them.
    c, s = (part(there[:, 2]) + part(here[:, 2:]) for part in (np.cos, np.sin))
    ahead, square = (c * x + s * y) / np.sqrt(c * c + s * s + 1e-30), x * x + y * y
    moves = (np.where(ahead > 0, FORWARD, BACKWARD) - SIDEWAYS) * ahead**2 + SIDEWAYS * square
    return moves + TURNING * turn**2 + IMPOSSIBLE * (square > LONGEST_MOVE**2)


def _cheapest_tracks(places: Array, costs: Array) -> list[tuple[float, list[int]]]:
    """To each of the best few last places that lie apart."""
    usable = [np.flatnonzero(row < IMPOSSIBLE) for row in costs]
    if not all(map(len, usable)):
        return []
    so_far, choices = costs[0, usable[0]], []
    for station in range(1, len(costs)):
        totals = _moves(places[station - 1, usable[station - 1]], places[station, usable[station]])
        totals += so_far[:, None]
        choices.append(totals.argmin(axis=0))
        so_far = totals.min(axis=0) + costs[station, usable[station]]
    tracks: list[tuple[float, list[int]]] = []
    ends = places[-1, usable[-1], :2]
    while len(tracks) < OFFERED and so_far.min() < IMPOSSIBLE:
        picks = [so_far.argmin()]
        for choice in reversed(choices):
            picks.insert(0, choice[picks[0]])
        tracks.append(
            (2.0 * so_far.min() / len(costs), [row[n] for row, n in zip(usable, picks, strict=True)])
        )
        so_far = np.where(np.linalg.norm(ends - ends[picks[-1]], axis=1) < APART, IMPOSSIBLE, so_far)
    return tracks
