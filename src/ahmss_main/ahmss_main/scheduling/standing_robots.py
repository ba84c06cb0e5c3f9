"""Deals with robots that stand still.

Those who ignore one do not walk into it. Those whom a live one holds up let it by, as it may wait for them.
"""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from ahmss_core.geometry.traffic import DynamicObstacle, gaps
from ahmss_core.math.planar import direction
from ahmss_core.scene.world import World
from ahmss_core.spatial import heading_of
from ahmss_main.agents.agent import Agent
from ahmss_main.planning.redirecting import halted
from ahmss_main.scheduling.lookout import Lookout
from ahmss_main.scheduling.scheduler import Scheduler

STILL = 0.02  # metres that it may be expected to move in the next seconds
AHEAD = np.linspace(0.0, 2.0, 21)  # those seconds
NEAR = 4.5  # metres between the discs, within which it is noticed
REACTION_SECONDS = 0.5  # before a halt begins, at worst
INSIDE = 0.3  # metres by which the discs overlap, when someone is in the robot and had better walk on
LANE = np.linspace(0.0, 5.0, 21)  # metres ahead of a robot, that it is taken to want
WAITING_SECONDS = 2.0  # before each try at letting it by
BERTHS = 0.1, 0.5, 1.0  # metres that each try adds to the width of its lane


class StandingRobots:
    def __init__(self, scheduler: Scheduler, lookout: Lookout) -> None:
        self._scheduler, self._lookout = scheduler, lookout
        self._waits: WeakKeyDictionary[Agent, tuple[float, int]] = WeakKeyDictionary()  # since, and tries

    def look(self, world: World) -> list[Agent]:
        """Note who must go round a robot that they ignore, and return who has waited long for a live one."""
        now, robots = world.time, self._scheduler.robots.expected(world)
        still = {each.id: each for each in robots if np.ptp(each.at(now + AHEAD), axis=0).max() < STILL}
        live = still.keys() & world.scene.live_robots
        waiting = []
        for id, agent in self._scheduler.agents.items():
            ignored = still.keys() & world.scene.ignored_by(id)
            agent.noticed = frozenset(each for each in ignored if _notices(agent, still[each], world))
            if any(each.blocked_by in live for each in agent.agenda.executions):
                since, tries = self._waits.setdefault(agent, (now, 0))
                if now >= since + WAITING_SECONDS and tries < len(BERTHS) and agent.agenda.waits_for in live:
                    waiting.append(agent)
            else:
                self._waits.pop(agent, None)
        return waiting

    def let_by(self, agent: Agent, world: World) -> None:
        """Have someone step out of the lane ahead of the robot that they wait for. They must be posed."""
        _, tries = self._waits[agent]
        self._waits[agent] = world.time, tries + 1
        robot = next(
            each for each in self._scheduler.robots.expected(world) if each.id == agent.agenda.waits_for
        )
        spots = robot.spots[0] + LANE[:, None] * direction(
            np.array(heading_of(world.pose(robot.id).rotation))
        )
        lane = replace(robot, times=world.time + LANE, spots=spots, radius=robot.radius + BERTHS[tries])
        apart = gaps(agent.obstacle(world), lane, lane.times)
        if apart.min() < 0.0 and apart.argmin() > 0:
            self._lookout.make_way(world, agent.id, lane)


def _notices(agent: Agent, robot: DynamicObstacle, world: World) -> bool:
    """Tell whether someone is near a robot, and can still keep out of it."""
    now, own = world.time, agent.obstacle(world)
    gap = gaps(own, robot, np.array([now]))[0]
    if robot.id in agent.noticed or gap > NEAR:
        return bool(robot.id in agent.noticed and gap > -INSIDE)
    later = now + REACTION_SECONDS
    return bool(gaps(halted(own, later, later + AHEAD[-1]), robot, later + AHEAD).min() > -INSIDE / 2)
