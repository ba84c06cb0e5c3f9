"""Plans a line anew from the middle of its walk, so that the person changes course without a stop."""

from dataclasses import replace

import numpy as np

from ahmss_core.contracts.algorithm import HumanAlgorithm, loadable
from ahmss_core.contracts.planning import WalkUnderWay
from ahmss_core.contracts.plans import Blocked, PhaseMotion, Plan, PlanningContext, Refused
from ahmss_core.errors import ActionFailed
from ahmss_core.geometry.traffic import DynamicObstacle, meeting
from ahmss_main.animation.route_delay import delayed_route
from ahmss_main.commands.motions import Motions
from ahmss_main.planning.planner import plan
from ahmss_main.planning.planning_ahead import played_until
from ahmss_main.planning.request import Hosts, PlanRequest

# Someone who is halted at the first m/s comes to rest about where they would have been after the seconds.
STOPPING_SECONDS = (2.0, 2.4, 5.0), (0.6, 0.8, 1.1)
MOMENT = 0.1  # seconds over which their speed is taken
# Discs are generous. Where to stop is no help, a robot's is made smaller by each of these metres in turn.
CLOSER_SHAVES = 0.15, 0.3
MUST_STOP = Refused("no_route", "the legs cannot go on without a stop")


def can_redirect(motion: PhaseMotion) -> bool:
    algorithm = loadable(motion.algorithm)
    return bool(algorithm and issubclass(algorithm, HumanAlgorithm) and algorithm.redirects)


def walk_of(motion: PhaseMotion) -> WalkUnderWay:
    """Return the route and the track of a walk that is playing, by the scene's clock."""
    route, track, delay = motion.timing.route, motion.track, motion.delay
    assert route and track
    track = replace(track, start=track.start + delay, end=track.end + delay, times=track.times + delay)
    return WalkUnderWay(delayed_route(route, delay), track)


def halted(own: DynamicObstacle, now: float, until: float) -> DynamicObstacle:
    """Return about how a walker's disc would go if they were halted now, and stood there until a time."""
    speed = np.linalg.norm(np.diff(own.at(now + np.array([0.0, MOMENT])), axis=0)) / MOMENT
    times = now + np.array([0.0, np.interp(speed, *STOPPING_SECONDS)])
    return replace(own, times=np.append(times, until), spots=own.at(times[[0, 1, 1]]))


def plan_on_from(start: float, request: PlanRequest, motions: Motions, hosts: Hosts) -> Plan | Refused:
    """Return a plan whose legs take over from the context's walk at a scene time that lies ahead."""
    try:
        request = played_until(request, start)
    except ActionFailed as failure:
        return Refused.of(failure)
    context, outcome = request.context, plan(request, motions, hosts)
    for metres in CLOSER_SHAVES:
        if not (isinstance(outcome, Blocked) and _would_run_over(context, outcome.by)):
            break
        robots = tuple(
            replace(each, radius=each.radius - metres * (each.id == outcome.by)) for each in context.robots
        )
        outcome = plan(replace(request, context=replace(context, robots=robots)), motions, hosts)
    if not isinstance(outcome, Plan) or outcome.partner:
        return MUST_STOP
    legs = next((each.motion for each in outcome.phases if each.has_legs and each.start == start), None)
    return outcome if legs and legs.task.under_way and can_redirect(legs) else MUST_STOP


def _would_run_over(context: PlanningContext, id: str) -> bool:
    """Tell whether an id is that of a live robot, and that would hit the person if they stopped."""
    world, own = context.world, context.agents[context.human].obstacle
    robot = next((each for each in context.robots if each.id == id and each.end > world.time), None)
    if robot is None or id not in world.scene.live_robots:
        return False
    return meeting(halted(own, world.time, robot.end), robot, world.time, -CLOSER_SHAVES[0]) is not None
