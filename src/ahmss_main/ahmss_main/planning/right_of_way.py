"""Holds a plan against the other people and the robots, and decides who waits and who makes way."""

from dataclasses import dataclass, replace
from itertools import product
from math import dist

import numpy as np

from ahmss_core.contracts.behavior import behaviors
from ahmss_core.contracts.planning import Route, Task
from ahmss_core.contracts.plans import Blocked, Favour, Negotiation, PlanningContext
from ahmss_core.errors import ActionFailed
from ahmss_core.geometry.traffic import LOOK_SECONDS, DynamicObstacle, gaps, meeting
from ahmss_core.scene import needs
from ahmss_core.scene.actions import Action
from ahmss_core.scene.support import in_words
from ahmss_main.planning.traffic import ARM_REACH, first_clash, hands_of, obstacle_along, swept
from ahmss_main.planning.wait_graph import WaitGraph


@dataclass(frozen=True)
class Courtesy:
    """Holds how people allow for each other when they plan."""

    retry_seconds: float = 0.6
    longest_wait_seconds: float = 2.4
    """For someone who is on the move, before looking again."""
    setting_off_seconds: float = 2.5
    """How long someone who is about to plan is given to get out of the way."""
    elbow_room: float = 0.25
    """Metres beyond the disc of someone who reaches."""
    sweep_room: float = 0.7
    """Metres beside a route that are asked for a part that is moved along it."""
    neighbour_distance: float = 1.3
    """Metres within which someone who sits still is kept clear of by their real shape, and not as a disc."""
    most_yields: int = 12
    """How often others are asked to step aside for one action."""


COURTESY = Courtesy()


class RightOfWay:
    """Applies the rules to one planning context. Whoever has committed a route first keeps it."""

    def __init__(self, context: PlanningContext) -> None:
        self._context, self._world, self._agents = context, context.world, context.agents
        self._human = context.human
        self._now = context.world.time
        self._retry = context.world.time + COURTESY.retry_seconds
        self._waits = WaitGraph({id: agent.waits_for for id, agent in context.agents.items()})
        world = context.world
        ignores = world.scene.ignored_by(context.human) - context.agents[context.human].noticed
        # A robot that bears what is handled must keep still meanwhile, so it is come up to like furniture.
        carriers = {each for intent in context.intents for each in intent.action.carriers(world)}
        robots = [each for each in context.robots if each.id not in carriers]
        self.neighbours = tuple(id for id in self._seated_close_by() if id not in ignores)
        """The people who are taken for furniture, since their discs would leave no room between seats."""
        self.traffic = tuple(
            each for each in (*robots, *self._people()) if each.id not in (*ignores, *self.neighbours)
        )
        passing = [*(each.id for each in robots), *(world.things.keys() & ignores - carriers)]
        self._ignored = tuple(sorted({rider for id in passing for rider in world.with_riders(id)}))
        """The objects that are not to be taken for furniture: robots, and any that the person ignores."""

    def informed(self, task: Task) -> Task:
        """Return a task for the legs that says whom to keep clear of."""
        clear_of = next((each.clear_of for each in self._context.intents if each.clear_of), None)
        return replace(self.among_things(task), traffic=self.traffic, clear_of=clear_of)

    def among_things(self, task: Task) -> Task:
        """Return a task that says what is to be taken for furniture."""
        return replace(task, ignored=self._ignored, neighbours=self.neighbours)

    def check_arms(self, seconds: float) -> Blocked | None:
        """Wait if an arm would be held out while someone walks by."""
        if any(each.action.holds_out_an_arm for each in self._context.intents):
            own, now = self._agents[self._human].obstacle, self._now
            for other in (each for each in self.traffic if each.end > now):
                if (
                    gaps(own, other, np.arange(now, min(now + seconds, other.end), LOOK_SECONDS)).min()
                    < ARM_REACH
                ):
                    return Blocked(other.id, self._retry)
        return None

    def check_carriers(self, action: Action, until: float) -> Blocked | None:
        """Wait if what an action handles is on something that moves, now or before a time."""
        carriers = action.carriers(self._world)
        for robot in (each for each in self._context.robots if each.id in carriers):
            if robot.stands_until < max(until, self._retry):
                return Blocked(robot.id, max(robot.stands_until, self._retry), patient=True)
        for id, person in self._world.people.items() if carriers else ():
            held = {hold.object for hold in person.holds.values()} - {action.object}
            if id != self._human and held & carriers and self._agents[id].obstacle.end > self._now:
                return Blocked(id, self._retry, patient=True)
        return None

    def check_route(self, route: Route) -> Negotiation | Blocked:
        """Return the negotiation as it stands if the route is clear, and else whom to wait for."""
        negotiation = self._context.negotiation
        if not self.traffic:
            return negotiation
        own = obstacle_along(self._world, self._human, route)
        others = tuple(each for each in self.traffic if not self._is_fled(each))
        if route.changes:  # once a hand moves a part, there is no stopping for one who has not left
            others = tuple(replace(each, gone_by=None) for each in others)
        blocked = (
            self._check_sweeps(route, own, others)
            or self._check_bodies(own, others)
            or self._check_reaches(route, own, others)
        )
        if blocked is None:
            leaving = (each for each in others if each.gone_by is not None)
            in_way = {
                each.id
                for each in leaving
                if meeting(own, replace(each, gone_by=None), self._now) is not None
            }
            return negotiation._replace(trusted=negotiation.trusted | in_way)
        if not blocked.favours:
            return blocked
        if negotiation.yields >= COURTESY.most_yields:
            raise ActionFailed("no_route", f"{blocked.by} and others cannot make enough room. Move them on")
        return blocked._replace(negotiation=negotiation._replace(yields=negotiation.yields + 1, asked=()))

    def ask_waiting(self, human: str, route: Route) -> Blocked | None:
        """Ask for more room along a route, if it is someone who waits on foot that is in its way."""
        agent = self._agents.get(human)
        if not (agent and agent.waits_for and needs.is_afoot(self._world, human)):
            return None
        own = obstacle_along(self._world, self._human, route)
        return self._ask_for_room(agent.obstacle, replace(own, radius=own.radius + COURTESY.sweep_room))

    def _is_fled(self, other: DynamicObstacle) -> bool:
        """Tell whether the person is to step out of a live robot's way, and would be hit if they waited."""
        if not any(each.clear_of and each.clear_of.id == other.id for each in self._context.intents):
            return False
        own = self._agents[self._human].obstacle
        waiting = own.later(max(other.end - own.end, 0.0))  # or only the next moments would be looked at
        return other.id in self._world.scene.live_robots and meeting(waiting, other, self._now) is not None

    def _seated_close_by(self) -> list[str]:
        """Return those who sit still beside the person, or beside a seat that the person is to use."""
        world, own = self._world, self._agents[self._human].obstacle
        things = (world.scene.things[each.action.object] for each in self._context.intents)
        supports = [each for each in things if each.while_supporting and each.shapes]
        seats = [world.pose(each.id).position[:2] for each in supports]
        seats += [
            each.place[:2]
            for each in world.people.values()
            if any(each.support == one.id for one in supports)
        ]
        return [
            id
            for id, agent in self._agents.items()
            if id != self._human
            and agent.obstacle.end <= self._now
            and not needs.is_afoot(world, id)
            and any(
                dist(agent.obstacle.spots[-1], spot) < COURTESY.neighbour_distance
                for spot in (*seats, own.spots[0])
            )
        ]

    def _people(self) -> list[DynamicObstacle]:
        """Return the other people's discs, and those of their reaching hands."""
        found, making_way_for = [], {each.clear_of.id for each in self._context.intents if each.clear_of}
        for id, agent in self._agents.items():
            if id == self._human:
                continue
            obstacle = agent.obstacle
            is_queueing = agent.waits_for in making_way_for  # and so stays for longer than a step aside takes
            is_freed = self._waits.leads(id, self._human) and not is_queueing
            leaving = obstacle.end <= self._now and (agent.sets_off or is_freed)
            if leaving and id not in self._context.negotiation.trusted:
                obstacle = replace(obstacle, gone_by=self._now + COURTESY.setting_off_seconds)
            found += [*obstacle.discs, *hands_of(obstacle, agent.route, self._now)]
        return found

    def _check_sweeps(
        self, route: Route, own: DynamicObstacle, others: tuple[DynamicObstacle, ...]
    ) -> Blocked | None:
        """Keep out of the way of parts that others move, and move no part into anyone."""
        for other in others:
            agent = self._agents.get(other.id)
            if agent and agent.route and swept(self._world, agent.route.changes_after(self._now), own):
                return Blocked(other.id, self._retry)
            if swept(self._world, route.changes, other):
                parked = replace(other, times=np.array([self._now]), spots=other.spots[-1:])
                if self._parks(other) and swept(self._world, route.changes, parked):
                    raise _parked_in_the_way(other)
                return self._ask_for_room(other, replace(own, radius=own.radius + COURTESY.sweep_room))
        return None

    def _check_bodies(self, own: DynamicObstacle, others: tuple[DynamicObstacle, ...]) -> Blocked | None:
        if (clash := first_clash(own, others, self._now)) is None:
            return None
        other, first, negotiation = clash.other, self._context.intents[0], self._context.negotiation
        if clash.delay is None:
            if first.is_favour and not first.clear_of and other.end <= self._now:
                # Or two people could make way for each other for ever.
                raise ActionFailed("no_route", f"{other.id} stands in the way")
            return self._ask_for_room(other, own)
        if other.gone_by is not None:  # to count on that each time could be to wait for ever
            negotiation = negotiation._replace(trusted=negotiation.trusted | {other.id})
        return Blocked(other.id, self._now + clash.delay, negotiation=negotiation)

    def _check_reaches(
        self, route: Route, own: DynamicObstacle, others: tuple[DynamicObstacle, ...]
    ) -> Blocked | None:
        """Wait for whoever a reaching hand would meet. Someone who queues beside the reach stands back."""
        if any(each.is_favour or each.action.affordance.partner for each in self._context.intents):
            return None
        world, wide = self._world, replace(own, radius=own.radius + COURTESY.elbow_room)
        for hand, other in product(hands_of(own, route, self._now), others):
            meets = other.id in self._agents and meeting(hand, other, self._now) is not None
            if meets and needs.is_afoot(world, other.id):
                return self._ask_for_room(other, wide)
        reaches = [each.scene_times for each in route.time_warps if each.wrists]
        for other in others if reaches else ():
            agent = self._agents.get(other.id)
            queues = agent and agent.has_unplanned and other.end <= self._now
            near = queues and gaps(wide, other, np.concatenate(reaches)).min() < 0.0
            if near and (favours := self._make_way(other.id, wide, returning=False)) is not None:
                return Blocked(other.id, self._retry, favours=favours)
        return None

    def _ask_for_room(self, other: DynamicObstacle, way: DynamicObstacle) -> Blocked:
        """Ask someone to clear a way. Of two who block each other, one who is cornered is made way for."""
        agent, human = self._agents.get(other.id), self._human
        if other.end <= self._now and self._parks(other):
            raise _parked_in_the_way(other)
        if agent is None or other.end > self._now:
            return Blocked(
                other.id, min(max(other.end, self._retry), self._now + COURTESY.longest_wait_seconds)
            )
        if not (agent.is_busy or needs.is_afoot(self._world, other.id)):
            posture = in_words(self._world.people[other.id].support_kind)
            raise ActionFailed("no_route", f"{other.id} is {posture} in the way. Have them stand up first")
        favours = None
        if not agent.waits_for or self._waits.leads(other.id, human):
            takes_their_place = np.linalg.norm(way.spots[-1] - other.spots[-1]) < way.radius + other.radius
            is_partner = any(each.action.partner == other.id for each in self._context.intents)
            favours = self._make_way(
                other.id, way, returning=not (takes_their_place or is_partner or agent.waits_for)
            )
            if favours is None and agent.waits_for == human and agent.wanted_way:
                favours = self._make_way(human, agent.wanted_way, returning=False)
        return Blocked(other.id, self._retry, favours=favours or (), wanted_way=(human, way))

    def _parks(self, other: DynamicObstacle) -> bool:
        """Tell whether a disc is that of a robot, and ends where its path does, where it will stay."""
        thing = self._world.scene.things.get(other.id)
        drive = thing.drive if thing else None
        return bool(drive and drive.keys and np.allclose(drive.keys[-1][1:], other.spots[-1], atol=1e-4))

    def _make_way(self, human: str, way: DynamicObstacle, *, returning: bool) -> tuple[Favour, ...] | None:
        return behaviors().make_way(self._world, self._agents[human], way, returning=returning)


def without_standing(context: PlanningContext, robot: str) -> PlanningContext:
    """Return a context in which a robot counts as furniture, or the same one unless that stands still."""
    now = context.world.time
    others = tuple(each for each in context.robots if each.id != robot or each.stands_until <= now)
    return context if len(others) == len(context.robots) else replace(context, robots=others)


def _parked_in_the_way(robot: DynamicObstacle) -> ActionFailed:
    x, y = robot.spots[-1].round(2) + 0.0
    return ActionFailed(
        "no_route", f"{robot.id} stops for good at {x:g},{y:g}, in the way. End its path elsewhere"
    )
