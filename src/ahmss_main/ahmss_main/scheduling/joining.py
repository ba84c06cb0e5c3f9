"""Lets a command join the mix of a person who is already doing something.

It can if its conditions hold, it needs nothing done first but walking over, and its body parts are free.
Someone on a route who is given something to reach stops, and sets off again by way of it.
"""

from functools import partial

from ahmss_core.contracts.behavior import behaviors
from ahmss_core.contracts.plans import Plan, Refused
from ahmss_core.errors import ActionFailed
from ahmss_core.scene import needs
from ahmss_core.scene.actions import Action
from ahmss_core.scene.world import World
from ahmss_main.agents.agenda import Agenda
from ahmss_main.agents.agent import Agent
from ahmss_main.commands.command_queue import Line
from ahmss_main.execution.action_execution import Role
from ahmss_main.planning.delaying import delayed
from ahmss_main.planning.join_trial import UnderWay, plan_joining
from ahmss_main.scheduling.scheduler import Scheduler


class Joining:
    """Holds one line's attempt to join, from the tests that are quick until its `work` has been done."""

    def __init__(self, scheduler: Scheduler, agent: Agent, line: Line, world: World) -> None:
        """Raise ActionFailed, with the reason, if it is plain that the line cannot join."""
        self._agent, self._line, agenda = agent, line, agent.agenda
        if any(each.affordance.involves_others or each.awaited for each in line.actions):
            raise ActionFailed("conflict", "it depends on what other people do")
        if len(agenda.stack) != 1 or any(each.is_stopping or each.is_favour for each in agenda.executions):
            raise ActionFailed("conflict", "the person is getting ready for another action, or stopping one")
        for action in line.actions:
            _refuse_unless_ready(world, agent.id, action)
        self._joined = {each: each.planned for each in agenda.executions}
        self.request = scheduler.snapshots.request(agent, agenda.executions_of(line, world.time), world)
        self.work = partial(plan_joining, _under_way(agenda))

    @property
    def is_outdated(self) -> bool:
        """Whether the person has gone on to something else since."""
        executions = self._agent.agenda.executions
        return executions != list(self._joined) or any(
            each.is_stopping or each.planned is not self._joined[each] for each in executions
        )

    def conclude(self, outcome: Plan | Refused | None, world: World) -> None:
        """Join as the work says, or raise ActionFailed. Nothing has changed then."""
        if isinstance(outcome, Refused):
            raise ActionFailed(*outcome)
        agent, now = self._agent, world.time
        newcomers = agent.agenda.executions_of(self._line, now)
        if outcome:
            agent.take_on(delayed(outcome, now - self.request.context.world.time, now), newcomers)
        elif agent.agenda.tied_to_route:
            agent.plan_afresh()
        agent.agenda.queue.drop([self._line.id])
        agent.agenda.join(self._line, newcomers)


def _under_way(agenda: Agenda) -> UnderWay:
    if not (tied := agenda.tied_to_route):
        return UnderWay(False, tuple(each.action for each in agenda.unplanned))
    if len(tied) == 1 and tied[0].action.affordance.brings_to_stance and tied[0].role is Role.REQUESTED:
        return UnderWay(True, (tied[0].action,))
    return UnderWay(True, (), f"the legs must go where {tied[-1].record.action} needs them")


def _refuse_unless_ready(world: World, human: str, action: Action) -> None:
    if reason := needs.objection(world, human, action):
        raise ActionFailed("condition", reason)
    if needs.is_done(world, human, action):
        raise ActionFailed("conflict", "what it asks for holds now, but may not when its turn comes")
    if needs.unmet_need(world, human, action) or behaviors().prepare(world, human, action):
        raise ActionFailed("conflict", f"{action.name} needs something else to be done first")
