"""The rule by which a command joins the mix of a person who is already doing something."""

from copy import deepcopy
from dataclasses import replace

from ahmss_core.errors import ActionFailed
from ahmss_core.scene import needs
from ahmss_core.scene.world import World
from ahmss_main.agents.agent import Actor
from ahmss_main.agents.execution import Job
from ahmss_main.commands.command_queue import Line
from ahmss_main.freeing import way_to_free_hand
from ahmss_main.planning.planner import Stager


def join(actor: Actor, line: Line, world: World) -> None:
    """Raises ActionFailed, with the reason, if it cannot. Nothing has changed then."""
    script = actor.script
    jobs = script.jobs_of(line, world.time)
    stager = script.stager(world, jobs)
    if any(job.action.affordance.involves_others or job.action.awaited for job in jobs):
        raise ActionFailed("conflict", "it depends on what other people do")
    if len(script.stack) != 1 or any(job.outcome != "done" or job.obliging for job in script.jobs):
        raise ActionFailed("conflict", "the person is getting ready for another action, or stopping one")
    for job in jobs:
        if reason := needs.objection(world, actor.id, job.action):
            raise ActionFailed("condition", reason)
        if needs.is_done(world, actor.id, job.action):
            raise ActionFailed("conflict", "what it asks for holds now, but may not when its turn comes")
        if needs.unmet_need(world, actor.id, job.action) or way_to_free_hand(world, actor.id, job.action):
            raise ActionFailed("conflict", f"{job.action.name} needs something else to be done first")
    way = stager.ways(jobs)[0]

    tied = [job for job in script.ends if not job.roams]
    if not tied:
        _rehearse(stager, [*script.unstaged, *jobs])
        script.join(jobs)
    elif all(each.roams for each in way) and script.route:
        stage = stager.alongside(jobs, way, script.route)
        script.join(jobs, stage)
        actor.expect(stage)
    elif len(tied) == 1 and tied[0].action.affordance.brings_to_stance and not tied[0].implied:
        _rehearse(replace(stager, busy=stager.busy - {"legs"}), [*tied, *jobs])
        script.join(jobs)
        actor.plan_afresh()
    else:
        raise ActionFailed("conflict", f"the legs must go where {tied[-1].record.action} needs them")


def _rehearse(stager: Stager, jobs: list[Job]) -> None:
    """So that a newcomer that cannot be done does not take what is running down with it."""
    stager = replace(stager, validate=lambda world, phases: None)  # it will be, from where it really starts
    planned = stager.next_stage([Job(job.action, deepcopy(job.record)) for job in jobs])
    if isinstance(planned, Job):
        raise ActionFailed("conflict", f"it needs {planned.action.name} to be done first")
    stager.discard(planned)
