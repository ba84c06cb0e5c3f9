"""Keeps watch on plans once they are committed: those that the world has outdated, and those improvised."""

from ahmss_core.geometry.collisions import CollisionChecker
from ahmss_core.scene.world import World
from ahmss_main.agents.agent import Agent
from ahmss_main.planning.validation import checker_for, on_the_move, validate
from ahmss_main.scheduling.scheduler import Scheduler


def is_outdated(scheduler: Scheduler, agent: Agent, world: World) -> bool:
    """Tell whether objects have moved that matter to the plan under way."""
    if agent.validity is None or agent.agenda.is_stopping:
        return False
    carriers = {thing for each in agent.agenda.under_way for thing in each.action.carriers(world)}
    ignored = on_the_move(world, agent.id, scheduler.robots.expected(world)) - carriers
    return agent.validity.is_outdated(world, ignored)


def revalidate(scheduler: Scheduler, agent: Agent, world: World) -> None:
    """Raise ActionFailed unless what is left of a person's plans can still be played out."""
    if any(each.phase.uses for each in agent.playback.planned):
        agent.validity = validate(agent.playback, (), world, _checker(scheduler, agent, world))


def watch_improvisation(scheduler: Scheduler, agent: Agent, world: World) -> None:
    """Note on what is being improvised if it has gone through something."""
    assert agent.validity
    start = world.with_person(agent.id, agent.validity.world.people[agent.id])
    if collision := _checker(scheduler, agent, start).check([world], sparse=False).collision:
        for each in agent.improvising:
            each.mishap = f"at {collision.time:.1f} s it took {collision}. {collision.way_out}"


def _checker(scheduler: Scheduler, agent: Agent, world: World) -> CollisionChecker:
    still = [id for id, each in scheduler.agents.items() if each.keeps_still(world.time)]
    return checker_for(world, agent.id, agent.playback.planned, scheduler.robots.expected(world), still)
