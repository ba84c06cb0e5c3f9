"""Has those who stop and look notice a robot that comes near, watch it pass, and then go on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import numpy as np

from ahmss_core.contracts.plans import Blocked, Outcome, Plan
from ahmss_core.geometry.traffic import SAME_FLOOR, DynamicObstacle, gaps, meeting
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import direction
from ahmss_core.scene.world import World
from ahmss_main.agents.agent import Agent
from ahmss_main.agents.robots import Robots
from ahmss_main.animation.pursuit import Pursuit
from ahmss_main.animation.running import NEVER
from ahmss_main.execution.action_execution import Execution
from ahmss_main.execution.reservations import ReservationTable
from ahmss_main.planning.redirecting import halted
from ahmss_main.planning.traffic import lane_of, obstacle_along, robot_obstacle
from ahmss_main.scheduling import sight
from ahmss_main.scheduling.course_changes import to_plan_again


@dataclass(frozen=True)
class Curiosity:
    """Holds when people notice a robot, and how long they watch it. Distances are between the discs."""

    sight: float = 5.0
    """Metres beyond which nobody takes notice."""
    near: float = 2.0
    """Metres within which a robot must be about to come."""
    foresight_seconds: float = 2.0
    stopping_seconds: float = 0.75
    """These are how long before it is that near the head turns, and the legs halt."""
    least_speed: float = 0.05
    """A slower robot, in m/s, stands still."""
    least_seconds: float = 2.5
    most_seconds: float = 15.0
    """Of watching, as for a robot that creeps or circles."""
    still_seconds: float = 3.0
    """For which a robot that stands still, or is out of sight, is waited for."""
    passed: float = 0.7
    """Metres from which a robot that is going away has passed."""
    way_ahead: float = 2.0
    """Metres ahead of the person, that it must have passed too."""
    linger_seconds: float = 1.0
    """For which the head still follows it after that."""
    forgetting_seconds: float = 10.0
    """For which a robot must not be seen to move, before it is worth another look."""
    going_on_seconds: float = 5.0
    """After a stop, in which no other robot makes the person stop."""
    safe_seconds: float = 8.0
    """For which the robots must keep clear of a spot, for anyone to stop there."""
    least_way: float = 0.8
    """Metres. Someone with less left to go does not stop."""
    retry_seconds: float = 0.25


CURIOSITY = Curiosity()
MOMENT = 0.25  # seconds over which a velocity is taken


@dataclass
class _Pass:
    """Holds what one person has seen of one robot, from noticing it until they have forgotten it."""

    since: float
    """When the person noticed it or, later, stopped for it."""
    seen_moving: float
    over_at: float = NEVER

    @property
    def is_over(self) -> bool:
        return self.over_at < NEVER


@dataclass
class _Onlooker:
    passes: dict[str, _Pass] = field(default_factory=dict)
    stopped_for: str = ""
    may_stop_from: float = 0.0


class Onlookers:
    """Changes only at looks and at plans, so it decides the same at any rate."""

    def __init__(self, agents: Mapping[str, Agent], robots: Robots, reservations: ReservationTable) -> None:
        self._agents, self._robots, self._reservations = agents, robots, reservations
        self._known: WeakKeyDictionary[Agent, _Onlooker] = WeakKeyDictionary()

    def concerned(self, world: World) -> list[Agent]:
        """Return those who may notice a robot now, or have yet to forget one."""
        curious = {
            id: found for id in self._agents if (found := world.scene.treated_with(id, "stop_and_look"))
        }
        near = set[str]()
        for robot in self._robots.expected(world) if curious else ():
            if _speed(robot, world.time) > CURIOSITY.least_speed:
                x, y = robot.at(np.array([world.time]))[0].tolist()
                ids = self._reservations.near((x, y, x, y), CURIOSITY.sight + robot.radius, world.time)
                near |= {id for id in ids if robot.id in curious.get(id, ())}
        return [each for id, each in self._agents.items() if id in near or each in self._known]

    def look(self, agents: Sequence[Agent], world: World) -> list[Agent]:
        """Turn some people's heads after the robots, and return those who must halt. They must be posed."""
        robots, halting = self._discs(world), []
        for agent in agents:
            known, own = self._known.setdefault(agent, _Onlooker()), agent.obstacle(world)
            watchable = world.scene.treated_with(agent.id, "stop_and_look") & robots.keys()
            known.passes = {id: each for id, each in known.passes.items() if id in watchable}
            for id in sorted(watchable):
                self._follow_pass(known, own, robots[id], world)
            watched = [id for id, each in known.passes.items() if not each.is_over]
            lingering = [
                id
                for id, each in known.passes.items()
                if world.time < each.over_at + CURIOSITY.linger_seconds
            ]
            _turn_to(agent, [robots[id] for id in watched or lingering], world)
            if known.stopped_for and not (known.stopped_for in watched and self._may_stay(agent, world)):
                known.stopped_for, known.may_stop_from = "", world.time + CURIOSITY.going_on_seconds
            has_reacted = all(world.time > known.passes[id].since for id in watched)  # the head turns first
            if (
                has_reacted
                and self._is_walking(agent, own, world.time)
                and self._stops(known, own, own, world)
            ):
                halting.append(agent)
            if not (known.passes or agent.playback.pursuits):
                del self._known[agent]
        return halting

    def hold(self, agent: Agent, executions: Sequence[Execution], now: float) -> Blocked | None:
        """Keep someone who has stopped to look from going on. They may still step out of a way."""
        known = self._known.get(agent)
        if known and known.stopped_for and not executions[0].is_favour:
            return Blocked(known.stopped_for, now + CURIOSITY.retry_seconds, patient=True)
        return None

    def hold_back(
        self, agent: Agent, executions: Sequence[Execution], outcome: Outcome, world: World
    ) -> Blocked | None:
        """Keep someone who is watching a robot from setting off, only to halt after a step."""
        known, now = self._known.get(agent), world.time
        if not (known and isinstance(outcome, Plan)) or outcome.partner or executions[0].is_favour:
            return None
        way = obstacle_along(world, agent.id, outcome.route)
        sets_off = _way_left(way, now) > CURIOSITY.least_way
        if sets_off and self._stops(
            known, agent.obstacle(world), way.later(-CURIOSITY.stopping_seconds), world
        ):
            return self.hold(agent, executions, now)
        return None

    def _follow_pass(
        self, known: _Onlooker, own: DynamicObstacle, robot: DynamicObstacle, world: World
    ) -> None:
        """Note if a person notices a robot, has seen enough of it, or has forgotten it."""
        now, point, seen = world.time, sight.top_of(world, robot.id), known.passes.get(robot.id)
        apart = gaps(own, robot, now + np.arange(0.0, CURIOSITY.foresight_seconds + MOMENT, MOMENT))
        is_seen_moving = (
            _speed(robot, now) > CURIOSITY.least_speed
            and apart[0] < CURIOSITY.sight
            and (seen or (apart.min() < CURIOSITY.near and sight.is_in_front(world, own.id, point)))
            and sight.is_in_sight(world, own.id, robot.id, point)
        )
        if seen is None:
            if is_seen_moving:
                known.passes[robot.id] = _Pass(now, now)
            return
        seen.seen_moving = now if is_seen_moving else seen.seen_moving
        lasted, lull = now - seen.since, now - seen.seen_moving
        has_passed = lasted >= CURIOSITY.least_seconds and _has_passed(own, robot, world)
        if has_passed or lull >= CURIOSITY.still_seconds or lasted >= CURIOSITY.most_seconds:
            seen.over_at = min(seen.over_at, now)
        if lull >= CURIOSITY.forgetting_seconds:
            del known.passes[robot.id]

    def _stops(self, known: _Onlooker, own: DynamicObstacle, way: DynamicObstacle, world: World) -> bool:
        """Have someone stop for a robot that they are watching if their `way` is near it, and say if so."""
        now = world.time
        if known.stopped_for or now < known.may_stop_from:
            return False
        soon = now + np.array([0.0, CURIOSITY.stopping_seconds])
        for id, robot in self._discs(world).items():
            seen = known.passes.get(id)
            if not seen or seen.is_over:
                continue
            if gaps(way, robot, soon).min() < CURIOSITY.near and self._is_safe(own, world):
                seen.since = now
                known.stopped_for = id
                return True
        return False

    def _may_stay(self, agent: Agent, world: World) -> bool:
        """Tell whether someone who has stopped is out of the robots' way, or can step out of it."""
        is_cornered = agent.cornered_until > world.time
        return not is_cornered or self._is_safe(agent.obstacle(world), world)

    def _is_safe(self, own: DynamicObstacle, world: World) -> bool:
        """Tell whether no robot is about to come over the spot where someone would stop."""
        seconds = CURIOSITY.safe_seconds
        stopped = halted(own, world.time, world.time + seconds)
        heeded = (
            each for each in self._robots.expected(world) if each.id not in world.scene.ignored_by(own.id)
        )
        return all(
            meeting(stopped, lane_of(each, world), world.time, within=seconds) is None for each in heeded
        )

    def _is_walking(self, agent: Agent, own: DynamicObstacle, now: float) -> bool:
        """Tell whether someone only walks, on a level and for their own sake, and has some way to go."""
        executions = to_plan_again(agent, now)
        if not executions or any(each.is_favour for each in executions):
            return False
        is_level = (
            np.ptp(own.floor_at(now + np.arange(0.0, CURIOSITY.foresight_seconds, MOMENT))) < SAME_FLOOR
        )
        return bool(is_level) and _way_left(own, now + CURIOSITY.foresight_seconds / 2) > CURIOSITY.least_way

    def _discs(self, world: World) -> dict[str, DynamicObstacle]:
        """Return every robot's disc, also of those that are held up."""
        discs = {each.id: each for each in self._robots.expected(world)}
        for id in (each for each in world.scene.robots if each not in discs):
            spot = np.array([world.pose(id).position[:2]])
            discs[id] = robot_obstacle(world, id, np.array([world.time]), spot)
        return discs


def _has_passed(own: DynamicObstacle, robot: DynamicObstacle, world: World) -> bool:
    """Tell whether a robot is going away, both from a person and from the floor ahead of them."""
    heading = np.array(world.people[own.id].place.heading)
    ahead = replace(own, spots=own.spots + CURIOSITY.way_ahead * direction(heading))
    apart = (gaps(each, robot, world.time + np.array([0.0, MOMENT])) for each in (own, ahead))
    return all(later > now > CURIOSITY.passed for now, later in apart)


def _turn_to(agent: Agent, robots: Sequence[DynamicObstacle], world: World) -> None:
    """Have a person follow the first of some robots with the head, and turn back from any others."""
    now, before, pursuits = world.time, agent.playback.pursuits, dict[str, Pursuit | None]()
    for id, pursuit in before.items():
        pursuits[id] = pursuit.released(now)
    for robot in robots[:1]:
        point = sight.top_of(world, robot.id)
        pursuit = before.get(robot.id) or Pursuit.of(point, now)
        pursuits[robot.id] = pursuit.aimed(
            now, point, _velocity(robot, now), *sight.freedom_to_turn(world, agent)
        )
    agent.playback.pursuits = {id: each for id, each in pursuits.items() if each}


def _velocity(disc: DynamicObstacle, now: float) -> Array:
    here, there = disc.at(now + np.array([0.0, MOMENT]))
    return np.asarray((there - here) / MOMENT)


def _speed(disc: DynamicObstacle, now: float) -> float:
    return float(np.linalg.norm(_velocity(disc, now)))


def _way_left(disc: DynamicObstacle, since: float) -> float:
    """Return the metres that a disc has yet to go at a time."""
    return float(np.linalg.norm(np.diff(disc.spots[disc.times >= since], axis=0), axis=1).sum())
