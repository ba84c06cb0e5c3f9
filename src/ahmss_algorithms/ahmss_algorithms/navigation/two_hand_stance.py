"""Finds where a person squares up to a two-handed grip, and their trunk pose there."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import atan2, dist, pi
from typing import NamedTuple

import numpy as np

from ahmss_algorithms.manipulation.loads import Load, middle_of
from ahmss_algorithms.manipulation.stances import ReachEvaluator
from ahmss_algorithms.manipulation.targets import grips_named, look_up
from ahmss_algorithms.navigation.destinations import LEAST_ROOM
from ahmss_algorithms.navigation.floor_map import FloorMap
from ahmss_algorithms.navigation.path import arc_lengths
from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.arm_fit import IMPOSSIBLE
from ahmss_core.contracts.planning import BaseConstraint, PhaseTiming, Task, WristConstraint
from ahmss_core.errors import ActionFailed
from ahmss_core.geometry import hands
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import direction, flat, turned
from ahmss_core.scene.member_ref import MemberRef
from ahmss_core.scene.model import FLOOR, Grip
from ahmss_core.scene.world import ThingState, World
from ahmss_core.skeleton import SIDES, Side
from ahmss_core.spatial import Place, Pose, about_z, rotate, wrap

DISTANCES = np.arange(0.17, 0.5, 0.02)  # from the pelvis to the middle of the grip, as shares of stature
GAP = 0.015  # metres kept from things
BACK_CARE = 6.0  # in strain, for each square radian of lean: heavy work is done with the knees
THERE = 0.06  # metres and radians
SPOT_SPACING, FROM_EDGE = 0.1, 0.02  # metres
NEEDED = np.array([(0.0, 0.07, -0.02), (GAP, 0.07, 0.03)])  # around a load that is set down, as for the hands
MOST_TRIED = 40
LEAN_SLOWING = 0.4  # the share by which times grow, for each radian of lean
SQUAT_SLOWING = 1.1  # and for each unit of squat


class TwoHandStance(NamedTuple):
    """Says where to stand, and in what trunk pose, to have both hands on a grip."""

    world: World
    """In this world the thing is where the hands have it."""
    thing: str
    grip: Grip
    place: Place
    trunk_pose: Array

    @property
    def part(self) -> Pose:
        """This is the world pose of the part that has the grip."""
        return self.world.pose(self.thing, self.grip.part)

    @property
    def slowing(self) -> float:
        """Times are stretched by this factor, since a deeper trunk pose takes longer to get into."""
        return float(1.0 + LEAN_SLOWING * self.trunk_pose[0] + SQUAT_SLOWING * abs(self.trunk_pose[3]))

    def refuse_unless_met(self, timing: PhaseTiming) -> None:
        """Raise unless the route has the person at this place as the phase starts and ends."""
        assert timing.route
        places = timing.route.root.at(np.array([timing.start, timing.end])).places
        if np.linalg.norm(places[:, :2] - self.place[:2], axis=1).max() > 3 * THERE:
            reason = (
                f"{self.thing} takes both hands, and the person must stand still. Put it on a line of its own"
            )
            raise ActionFailed("conflict", reason)


def find_two_hand_stance(
    task: Task,
    world: World,
    name: str,
    *,
    on: str | None = None,
    spins: Sequence[float] = (0.0,),
    room: float = 0.0,
) -> TwoHandStance:
    """Return a near stance for a grip as it is in a world, or with the carried thing `on` a surface.

    The hands must serve at each of the `spins`. `room` is kept between the pelvis and the thing.
    """
    thing, grips = MemberRef.parse(name).object, grips_named(world, name)
    if not grips[0].apart:
        raise ActionFailed("algorithm", f"{name} is for one hand. Give it `apart`, the distance between two")
    options = _spots(task, thing, on) if on else [(world, grip) for grip in grips]
    here = np.array(rest.place_over(task.body, rest.footprints_of(task.body, task.person)))

    def behind(option: tuple[World, Grip]) -> float:
        spot, heading = _facing(option[0], thing, option[1])
        return dist(spot - 0.5 * direction(heading), here[:2]) + 0.2 * abs(wrap(heading - here[2]))

    # On the floor the spots are laid out from the person, so one of them needs no step at all.
    underfoot, found = bool(on and on.startswith(f"{FLOOR}.")), []
    for each, grip in sorted(options, key=behind)[:MOST_TRIED]:
        if stance := _squared_up(task, each, thing, grip, spins, room, here):
            if dist(stance.place[:2], here[:2]) < (GAP if underfoot else THERE):
                return stance
            found.append(stance)
        if len(found) == (len(DISTANCES) if underfoot else len(grips) + 2):
            break
    if len(found) == 1:
        return found[0]
    floor = FloorMap(task.obstacles, task.body, here)
    lengths = [
        arc_lengths(floor.route(here, spot))[-1] if floor.reaches(spot) else np.inf
        for spot in (np.array(each.place[:2]) for each in found)
    ]
    if found:  # if there is no way to any, the walk says why
        return found[int(np.argmin(lengths))]
    where = f"on {on.partition('.')[0]}" if on else "where it is"
    reason = f"there is no place to stand from which both hands can hold {thing} {where}. Make room around it"
    raise ActionFailed("no_room" if on else "out_of_reach", reason)


def wrists_on(task: Task, part: Pose, grip: Grip, side: Side, spins: Sequence[float] | Array) -> Array:
    """Return one wrist's world poses (spin, 7) on a grip."""
    return np.array([flat(part @ hands.wrist_on(task.body, grip, side, spin)) for spin in spins])


def _facing(world: World, thing: str, grip: Grip) -> tuple[Array, float]:
    """Return the grip's spot, and the heading of someone who is square to it."""
    part = world.pose(thing, grip.part)
    x, y, _ = rotate(part.rotation, hands.leftward(grip))
    return np.array(part.apply(grip.at)[:2]), atan2(-x, y)


def _squared_up(
    task: Task, world: World, thing: str, grip: Grip, spins: Sequence[float], room: float, here: Array
) -> TwoHandStance | None:
    """Return the stance of least strain among the distances and trunk poses that keep clear, if any do."""
    body, (middle, heading), part = task.body, _facing(world, thing, grip), world.pose(thing, grip.part)
    spots = middle - body.height * DISTANCES[:, None] * direction(heading)
    wrists = {side: wrists_on(task, part, grip, side, spins) for side in SIDES}
    others, own = Obstacles.of(world).without(thing), Obstacles.of(world, [thing])
    wrist_constraints = tuple(
        WristConstraint(thing, side, np.zeros(1), wrists[side][None], ({},)) for side in SIDES
    )
    evaluator = ReachEvaluator(
        task, BaseConstraint(thing, 0.0, 0.0, wrist_constraints=wrist_constraints), "squared", others + own
    )
    pelvises = evaluator.lifted(np.insert(spots, 2, heading, axis=1))

    column = np.insert(np.repeat(spots[:, None], 12, axis=1), 2, np.linspace(0.05, body.height, 12), axis=2)
    roomy = others.distance(column).min(axis=1) > LEAST_ROOM * body.height + GAP
    roomy &= own.distance(column, 1.0).min(axis=1) > room
    if world.scene.things[thing].while_held:
        spheres = Load.of(world, thing, grip).spheres(body)
        carried = np.insert(spots, 2, 0.0, axis=1)[:, None] + turned(spheres[:, :3], heading)
        roomy &= (others.distance(carried) - spheres[:, 3]).min(axis=1) > GAP
    if not roomy.any():
        return None
    spots, pelvises = spots[roomy], pelvises[roomy]
    strain, elbows = evaluator.strain("right", pelvises[:, None], wrists["right"])
    costs = strain.max(axis=1) + evaluator.table.effort + BACK_CARE * evaluator.table.poses[:, 0] ** 2
    row, pose = np.nonzero(costs < IMPOSSIBLE)
    clear = evaluator.body_gap(pelvises[row], pose, evaluator.obstacles) > GAP
    for side, mirror in zip(SIDES, ((1, -1, 1), (1, 1, 1)), strict=True):
        gaps = evaluator.arm_gap(
            side, pelvises[row], pose, elbows[row, 0, pose] * mirror, wrists[side][0], others
        )
        clear &= gaps > -0.01  # a forearm may lie against a knee
    if not clear.any():
        return None
    # Someone who has walked there stays with that choice.
    near = np.linalg.norm(spots[row] - here[:2], axis=1) < 0.01 * body.height
    best = np.where(clear, costs[row, pose] - 0.5 * near, np.inf).argmin()
    x, y = spots[row[best]].tolist()
    return TwoHandStance(world, thing, grip, Place(x, y, heading), evaluator.table.poses[pose[best]])


def _spots(task: Task, thing: str, on: str) -> Iterator[tuple[World, Grip]]:
    """Yield a world and the grip for each spot of a surface where the carried thing and the hands fit."""
    world, load = task.world, Load.carried_by(task.world, task.human)
    if load is None:
        raise ActionFailed("condition", f"the person is not carrying {thing} in both hands")
    bearer, name = look_up(world, on, "surfaces")
    surface, obstacles = world.scene.things[bearer].surfaces[name], task.obstacles
    top = world.pose(bearer, surface.part) @ surface.pose
    needed = load._replace(low=load.low - NEEDED[0], high=load.high + NEEDED[1]).points(0.05)
    for middle in _around_person(task, load) if bearer == FLOOR else _along_edges(top, surface.size, load):
        if obstacles.distance(middle.position + rotations.rotate(middle.rotation, needed), 0.05).min() > 0.0:
            state = ThingState(middle @ middle_of(load.grip).inverse(), world.things[thing].values)
            yield world.with_thing(thing, state), load.grip


def _along_edges(top: Pose, size: tuple[float, float], load: Load) -> Iterator[Pose]:
    """Yield poses for the middle of a load that is set down just inside each edge of a surface."""
    for quarter in range(4):
        depth, width = size[:: -1 if quarter % 2 else 1]
        spare = (width - (load.high - load.low)[1]) / 2
        if spare < 0.0 or depth < 0.7 * (load.high - load.low)[0]:
            continue
        steps = int(spare / SPOT_SPACING)
        inward = min(FROM_EDGE - depth / 2 - load.low[0], -(load.low + load.high)[0] / 2)
        for aside in np.arange(-steps, steps + 1) * SPOT_SPACING:
            yield top @ Pose(rotation=about_z(quarter * pi / 2)) @ Pose((inward, aside, -load.low[2]))


def _around_person(task: Task, load: Load) -> Iterator[Pose]:
    """Yield poses for the middle of a load that is set down on the floor, in eight directions."""
    x, y, heading = rest.place_over(task.body, rest.footprints_of(task.body, task.person))
    for turn, ahead in product(np.arange(8) * pi / 4, task.body.height * DISTANCES):
        yield Place(x, y, heading + turn).pose() @ Pose((ahead, 0.0, -load.low[2]))
