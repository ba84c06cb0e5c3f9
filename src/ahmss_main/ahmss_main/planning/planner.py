"""Plans one line of actions, by a pure function of its request.

Inside it, an algorithm or a rule that refuses raises ActionFailed.
"""

from dataclasses import replace

import numpy as np

from ahmss_core.contracts.behavior import PlanAlone, behaviors
from ahmss_core.contracts.host import LocalHost
from ahmss_core.contracts.plans import Blocked, Outcome, Plan, PlanningContext, Refused
from ahmss_core.errors import ActionFailed
from ahmss_core.geometry.traffic import DynamicObstacle, gaps
from ahmss_core.math.threads import on_one_thread
from ahmss_main.commands.motions import Motions
from ahmss_main.planning.overlap import OverlapPlanner
from ahmss_main.planning.request import Hosts, PlanRequest
from ahmss_main.planning.riding import before_work_at_a_belt
from ahmss_main.planning.right_of_way import without_standing
from ahmss_main.planning.traffic import obstacle_along

SQUEEZE = 0.15  # metres between two discs, below which one is squeezed past the other
BESIDE = 0.5  # metres between two discs, below which there may be no room to swerve
WORTH_A_SQUEEZE = 2.0  # seconds that it must save
TURNING_SECONDS = 3.75  # before a robot sets off along its path, in which it may turn on the spot


@on_one_thread()
def plan(request: PlanRequest, motions: Motions, hosts: Hosts = LocalHost.named) -> Outcome:
    """Plan a line for one person, or for two together where a behaviour says how."""

    def plan_alone(context: PlanningContext) -> Outcome:
        try:
            own = replace(request, context=context)
            return before_work_at_a_belt(own, motions, hosts) or OverlapPlanner(own, motions, hosts).plan()
        except ActionFailed as failure:
            return Refused.of(failure)

    if outcome := behaviors().plan_together(request.context, plan_alone):
        return outcome
    if any(each.action.partner for each in request.context.intents):
        return Refused("algorithm", "no installed behaviour plans for a partner. Install AHMSS again")
    outcome = plan_alone(request.context)
    return _squeezed_past(request.context, outcome, plan_alone) or outcome


def _squeezed_past(context: PlanningContext, outcome: Outcome, plan_alone: PlanAlone) -> Plan | None:
    """Return a plan that takes a robot for furniture, if it stands still and its disc leaves no way."""
    if (robot := _standing_in_the_way(context, outcome)) is None:
        return None
    closer = plan_alone(without_standing(context, robot.id))
    if not isinstance(closer, Plan):
        return None
    own = obstacle_along(context.world, context.human, closer.route)
    apart = gaps(own, robot, own.times)
    if apart[own.times > robot.stands_until - TURNING_SECONDS].min(initial=0.0) < 0.0:
        return None  # it stirs too soon
    if isinstance(outcome, Plan):
        is_better = closer.route.end < outcome.route.end - WORTH_A_SQUEEZE
    else:
        is_better = apart.min() <= SQUEEZE  # a short detour would have been taken already
    return replace(closer, squeezes_past=robot.id) if is_better else None


def _standing_in_the_way(context: PlanningContext, outcome: Outcome) -> DynamicObstacle | None:
    """Return a robot that will stand for a while, and that the person would have to wait for."""
    now, own = context.world.time, context.agents[context.human].obstacle
    for robot in (each for each in context.robots if each.stands_until > now + TURNING_SECONDS):
        stays_for_good = robot.stands_until == np.inf and robot.id not in context.world.scene.live_robots
        if isinstance(outcome, Blocked) and outcome.by == robot.id and not stays_for_good:
            return robot
        # A walk that begins right beside it, as after a hand-over, has the wait in it.
        outlasts = isinstance(outcome, Plan) and outcome.route.end > robot.stands_until
        if outlasts and gaps(own, robot, np.array([now]))[0] < BESIDE:
            return robot
    return None
