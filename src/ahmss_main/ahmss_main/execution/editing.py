"""What an edit of a running world means for the people in it."""

from collections.abc import Iterable

import numpy as np

from ahmss_core.errors import InputError
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.scene.world import World
from ahmss_main.agents.agent import Actor

ROOM_FOR_A_BODY = 0.5  # metres beside a route


def refuse_if_in_use(actors: Iterable[Actor], world: World, thing: str) -> None:
    """Plans that were made for where it was would be wrong."""
    things = world.with_riders(thing)
    for actor in actors:
        named = {name for job in actor.script.jobs for name in job.action.names.values()}
        if used := sorted(things & {*named, *(each.object for each in actor.playback.running)}):
            raise InputError(f"{actor.id} is using {used[0]}. Wait until they have finished, or cancel that")


def now_blocked(actor: Actor, world: World, thing: str) -> bool:
    """Whether a thing has come to stand near what is left of the way that the person is making."""
    route = actor.script.route
    if route is None or not any(job.action.affordance.brings_to_stance for job in actor.script.ends):
        return False
    places = route.root.places[route.root.times > world.time][::6]
    heights = np.linspace(0.1, world.scene.humans[actor.id].body.height, 5)
    points = np.concatenate([np.insert(places[:, :2], 2, height, axis=1) for height in heights])
    gaps = Obstacles.of(world, world.with_riders(thing)).distance(points, ROOM_FOR_A_BODY)
    return bool((gaps < ROOM_FOR_A_BODY).any())
