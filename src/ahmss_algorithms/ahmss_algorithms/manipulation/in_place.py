"""Meeting demands without a step, for the algorithms that keep the legs where they are."""

import numpy as np

from ahmss_algorithms.manipulation.base_path import is_long
from ahmss_algorithms.manipulation.stances import ReachEvaluator, Stance
from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.arm_fit import arm_slots
from ahmss_algorithms.postures.trunk_poses import ReachMode
from ahmss_core.body import kinematics
from ahmss_core.contracts.planning import Alternatives, BaseConstraint, Task, TimeWarp, TrunkBends
from ahmss_core.errors import ActionFailed
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import Side

LEFT_HAND_COST = 0.35  # of each later way to share out the hands
SHOULDER_HIGH = 1.25
MOST_LEAN = 0.65  # radians; for more, a standing person sees whether a step would help
AFTER_HANDOVER = 0.5  # seconds of an action's own time that its last fade still takes
RAISED, EDGE_ROOM = 0.15, 0.1  # metres
MOST_STRAIN = {False: 4.5, True: 12.0}  # beyond it a person would rather move; less so when seated


def first_contact(constraint: BaseConstraint) -> float:
    return min((float(touch.times[0]) for touch in constraint.wrist_constraints), default=0.0)


def _slowing(constraint: BaseConstraint, stance: Stance) -> float:
    """The further the body bends or the hand rises, the longer it takes to get there and back."""
    lean, _, _, squat = stance.trunk_poses[0].tolist()
    return (
        1.0
        + 0.4 * lean
        + 1.1 * abs(squat)
        + 1.1 * max(float(constraint.wrist_constraints[0].wrists[0, 0, 2]) - SHOULDER_HIGH, 0.0)
    )


def lead_seconds(constraint: BaseConstraint, stance: Stance) -> float:
    return first_contact(constraint) * _slowing(constraint, stance)


def time_warp_for(constraint: BaseConstraint, stance: Stance, contact: float) -> TimeWarp:
    """The hand gets there at a scene time, or as soon after as the demand lets it."""
    lead = lead_seconds(constraint, stance)
    first, last = (
        first_contact(constraint),
        max(float(touch.times[-1]) for touch in constraint.wrist_constraints),
    )
    # Someone who is bent low gets further up again before going on to the next thing.
    lean, _, _, squat = stance.trunk_poses[0].tolist()
    longer, leaving = min(1.2 * abs(squat) + 0.15 * lean, 0.5), max(constraint.seconds - last, 0.0)
    action_hops = np.array([0.0, first, last - first, leaving, AFTER_HANDOVER])
    rates = np.array(
        [
            1.0,
            lead / (first or 1.0),
            1.0,
            *_slowing(constraint, stance) * np.array([1 + longer, 1 - 1.2 * longer]),
        ]
    )
    scene_times = max(contact - lead, constraint.earliest) + np.cumsum(action_hops * rates)
    bends = TrunkBends.from_rows(np.outer((0.0, 1.0, 1.0, 0.4, 0.0), stance.trunk_poses[0]))
    wrists = {
        touch.side: touch.wrists[stance.options[touch.key], 0, :3] for touch in constraint.wrist_constraints
    }
    return TimeWarp(np.cumsum(action_hops), scene_times, stance.options, bends, wrists)


def _must_come_down(task: Task, side: Side, obstacles: Obstacles) -> bool:
    """Whether a hand is on its way back past an edge, which a blend with its next reach would cut."""
    hanging = task.person.posture.copy()
    hanging[arm_slots(side)] = rest.standing(task.body)[arm_slots(side)]
    joints = kinematics.forward(task.body, np.array([task.person.posture, hanging]), fingers=False)
    now, down = joints.point(f"{side}_wrist", (0.0, 0.0, -0.05 * task.body.height))
    raised = side not in task.person.holds and now[2] - down[2] > RAISED
    return bool(raised and obstacles.distance(np.linspace(now, down, 5), 0.3).min() < EDGE_ROOM)


def meet_in_place(
    task: Task, alternatives: Alternatives, pelvis: Array, ready: float, *, seated: bool
) -> tuple[int, tuple[TimeWarp, ...]]:
    """Choose an alternative, for a pelvis (x, y, z, heading) that is in its place from time `ready`."""
    obstacles, found, missed = None, [], ""
    for choice, constraints in enumerate(alternatives):
        cost, time_warps, free = LEFT_HAND_COST * choice, [], ready
        for constraint in constraints:
            if not constraint.wrist_constraints:
                time_warps.append(TimeWarp(np.zeros(1), np.array([constraint.earliest])))
                continue
            obstacles = obstacles or Obstacles.of(task.world)
            manner: ReachMode = "seated" if seated else "standing"
            long = is_long(constraint.wrist_constraints[0])
            stances = (
                [] if long else ReachEvaluator(task, constraint, manner, obstacles).stances(pelvis[None])
            )
            awkward = stances and not seated and stances[0].trunk_poses[0, 0] > MOST_LEAN
            if (
                not stances
                or awkward
                or stances[0].cost > MOST_STRAIN[seated] * len(constraint.wrist_constraints)
            ):
                missed = constraint.object
                break
            cost += stances[0].cost
            if not seated and any(
                _must_come_down(task, touch.side, obstacles) for touch in constraint.wrist_constraints
            ):
                free = max(free, task.world.time + AFTER_HANDOVER + lead_seconds(constraint, stances[0]))
            time_warps.append(time_warp_for(constraint, stances[0], free))
            free = time_warps[-1].scene_time(constraint.seconds) + 0.4
        else:
            found.append((cost, choice, tuple(time_warps)))
    if not found:
        raise ActionFailed(
            "out_of_reach", f"{missed} cannot be reached from there. Put it on a line of its own"
        )
    return min(found, key=lambda each: each[0])[1:]
