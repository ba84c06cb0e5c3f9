"""Works out what an edit of a running world means for the people in it."""

import numpy as np

from ahmss_core.errors import InputError
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.scene.world import World
from ahmss_main.agents.agent import Agent
from ahmss_main.scheduling.scheduler import Scheduler

ROOM_FOR_A_BODY = 0.5  # metres beside a route
EVERY_NTH_PLACE = 6


def refuse_if_in_use(scheduler: Scheduler, world: World, thing: str) -> None:
    """Raise InputError if someone has plans for a thing, which would be wrong once it has moved."""
    things = world.with_riders(thing)
    for agent in scheduler.agents.values():
        named = {name for each in agent.agenda.executions for name in each.action.names.values()}
        if used := sorted(things & {*named, *(each.object for each in agent.playback.running)}):
            raise InputError(f"{agent.id} is using {used[0]}. Wait until they have finished, or cancel that")


def is_now_blocked(scheduler: Scheduler, agent: Agent, world: World, thing: str) -> bool:
    """Tell whether a thing has come to stand near what is left of a person's way."""
    route = scheduler.reservations.route_of(agent.id)
    if route is None or not any(each.action.affordance.brings_to_stance for each in agent.agenda.under_way):
        return False
    places = route.root.places[route.root.times > world.time][::EVERY_NTH_PLACE]
    heights = np.linspace(0.1, world.scene.humans[agent.id].body.height, 5)
    points = np.concatenate([np.insert(places[:, :2], 2, height, axis=1) for height in heights])
    gaps = Obstacles.of(world, world.with_riders(thing)).distance(points, ROOM_FOR_A_BODY)
    return bool((gaps < ROOM_FOR_A_BODY).any())
