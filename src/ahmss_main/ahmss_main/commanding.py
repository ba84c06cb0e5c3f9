"""Lets a live command or a timed step join what a person is doing, or interrupt it."""

from contextlib import suppress
from functools import partial
from math import inf, nextafter

from ahmss_core.contracts.plans import Plan, Refused
from ahmss_core.errors import ActionFailed
from ahmss_core.scene.world import World
from ahmss_main.agents.agent import Agent
from ahmss_main.commands.command_queue import Line
from ahmss_main.loop import Loop
from ahmss_main.scheduling.joining import Joining


def give_timed_lines(loop: Loop, time: float) -> None:
    """Give everyone the timed lines that are due at a time, before any other line can begin then."""
    loop.catch_up(nextafter(time, -inf))
    for agent in loop.scheduler.agents.values():
        queue = agent.agenda.queue
        for line in [each for each in queue.timed if each.due == time]:
            if line.step and line.step.mixes:
                _mix_in(loop, agent, line, time)
            else:
                queue.put_first(line, time)
                agent.agenda.interrupt_for(line, time)
            queue.timed = [each for each in queue.timed if each is not line]
            agent.wake(time)


def _mix_in(loop: Loop, agent: Agent, line: Line, time: float) -> None:
    """Have a timed line join the one under way, or else come next."""
    loop.pose(list(loop.scheduler.agents.values()), time)
    if agent.due <= time:  # what begins at this very time is there to be joined
        loop.change_mix(agent, time)
    agent.agenda.queue.put_first(line, time)
    with suppress(ActionFailed):
        (join_from_the_queue if loop.scheduler.jobs.real_time else join_now)(loop, agent, line)


def join_now(loop: Loop, agent: Agent, line: Line) -> None:
    """Raise ActionFailed, with the reason, if a line cannot join. The ticks wait for its plan."""

    def join(world: World) -> None:
        joining = Joining(loop.scheduler, agent, line, world)
        joining.conclude(loop.scheduler.jobs.run(joining.work, joining.request), world)

    loop.change_mix(agent, loop.world.time, join)


def join_from_the_queue(loop: Loop, agent: Agent, line: Line) -> None:
    """Plan a queued line beside the ticks, to join if it can. Raise ActionFailed if it plainly cannot."""
    joining = Joining(loop.scheduler, agent, line, loop.world)

    def conclude(outcome: Plan | Refused | None) -> None:
        if line.id not in agent.agenda.queue.ids:  # it has begun by itself, or was cancelled
            return
        with suppress(ActionFailed):  # it then stays in the queue
            if joining.is_outdated:
                join_from_the_queue(loop, agent, line)
            else:
                loop.change_mix(agent, loop.world.time, partial(joining.conclude, outcome))

    loop.scheduler.jobs.submit(joining.work, joining.request, conclude)
