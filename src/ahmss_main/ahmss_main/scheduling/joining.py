"""Lets a command join the mix of a person who is already doing something."""

from dataclasses import replace

from ahmss_core.contracts.behavior import behaviors
from ahmss_core.contracts.plans import Blocked, Intent, Plan, Prerequisite
from ahmss_core.errors import ActionFailed
from ahmss_core.scene import needs
from ahmss_core.scene.actions import Action
from ahmss_core.scene.world import World
from ahmss_main.agents.agent import Agent
from ahmss_main.commands.command_queue import Line
from ahmss_main.execution.action_execution import Execution, Role
from ahmss_main.planning.planner import LinePlanner, PlanRequest
from ahmss_main.scheduling.scheduler import Scheduler


def join(scheduler: Scheduler, agent: Agent, line: Line, world: World) -> None:
    """Raise ActionFailed, with the reason, if it cannot join. Nothing has changed then."""
    agenda = agent.agenda
    if any(each.affordance.involves_others or each.awaited for each in line.actions):
        raise ActionFailed("conflict", "it depends on what other people do")
    if len(agenda.stack) != 1 or any(each.is_stopping or each.is_favour for each in agenda.executions):
        raise ActionFailed("conflict", "the person is getting ready for another action, or stopping one")
    for action in line.actions:
        _refuse_unless_ready(world, agent.id, action)
    newcomers = agenda.executions_of(line, world.time)
    request = scheduler.request(agent, newcomers, world)
    planner = LinePlanner(request, scheduler.motions, scheduler.control.host)
    assignment, route = planner.hand_assignments()[0], scheduler.reservations.route_of(agent.id)

    tied = agenda.tied_to_route
    if not tied:
        _try_out(scheduler, request, [*agenda.unplanned, *newcomers])
    elif route and all(each.roams for each in assignment):
        agent.take_on(_as_plan(planner.plan_alongside(route, assignment)), newcomers)
    elif len(tied) == 1 and tied[0].action.affordance.brings_to_stance and tied[0].role is Role.REQUESTED:
        _try_out(scheduler, request, [*tied, *newcomers])
        agent.plan_afresh()
    else:
        raise ActionFailed("conflict", f"the legs must go where {tied[-1].record.action} needs them")
    agenda.join(newcomers)


def _refuse_unless_ready(world: World, human: str, action: Action) -> None:
    if reason := needs.objection(world, human, action):
        raise ActionFailed("condition", reason)
    if needs.is_done(world, human, action):
        raise ActionFailed("conflict", "what it asks for holds now, but may not when its turn comes")
    if needs.unmet_need(world, human, action) or behaviors().prepare(world, human, action):
        raise ActionFailed("conflict", f"{action.name} needs something else to be done first")


def _try_out(scheduler: Scheduler, request: PlanRequest, executions: list[Execution]) -> None:
    """Plan some actions as if the legs were free, so that a newcomer does not take the others down with it.

    The plan is thrown away, and so is not validated. The real one is made when the legs have stopped.
    """
    context = request.context
    own = context.agents[context.human]
    agents = {**context.agents, own.id: replace(own, busy_parts=own.busy_parts - {"legs"})}
    context = replace(context, intents=tuple(Intent(each.action) for each in executions), agents=agents)
    _as_plan(LinePlanner(PlanRequest(context, {}), scheduler.motions, scheduler.control.host).plan())


def _as_plan(outcome: Plan | Prerequisite | Blocked) -> Plan:
    if isinstance(outcome, Prerequisite):
        raise ActionFailed("conflict", f"it needs {outcome.action.name} to be done first")
    if isinstance(outcome, Blocked):
        raise ActionFailed("conflict", f"{outcome.by} comes first")
    return outcome
