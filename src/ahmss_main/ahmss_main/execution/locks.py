"""A person claims an object when they set out to use it, so that nobody else sets out too."""

from collections.abc import Mapping, Sequence
from math import dist
from typing import TYPE_CHECKING

from ahmss_core.errors import ActionFailed
from ahmss_core.scene.actions import Action
from ahmss_core.scene.world import World
from ahmss_main.agents.execution import Job, MustWait

if TYPE_CHECKING:
    from ahmss_main.script import Script

RETRY = 0.3  # seconds


def claim(scripts: Mapping[str, "Script"], human: str, jobs: Sequence[Job], world: World) -> None:
    """What must not be `taken` is refused to a latecomer. For anything else they wait their turn."""
    wanting = [job for job in jobs if _uses(job.action) and not job.obliging]
    for action in (job.action for job in wanting):
        for id, script in scripts.items():
            if id != human and _comes_first(script, action.object, human, world):
                if f"not {action.object}.taken" in action.fill(action.affordance.when):
                    raise ActionFailed(
                        "condition",
                        f"{id} has claimed {action.object}. Choose another, or let them finish first",
                    )
                raise MustWait(id, world.time + RETRY)
            # Someone who is held up by this very person cannot be waited for.
            free_of_us = id != human and not script.company.right_of_way.waits_for(id, human)
            if free_of_us and _counts_on_it(script, action) and not all(job.claimed for job in wanting):
                raise MustWait(id, world.time + RETRY)
    for job in wanting:
        job.claimed = True


def is_being_undone(scripts: Mapping[str, "Script"], human: str, action: Action) -> bool:
    """Whether someone else has claimed its object for something else, as to shut a door that is open."""
    return _uses(action) and any(
        job.claimed and _differs(job.action, action)
        for id, script in scripts.items()
        if id != human
        for job in script.jobs
    )


def _counts_on_it(other: "Script", action: Action) -> bool:
    """Someone who has opened a door, and is held up before going through, is not to have it shut on them."""
    held_up = other.waits_for and all(job.action.object != action.object for job in other.unstaged)
    return bool(held_up and other.last and other.last.affordance.done_when and _differs(other.last, action))


def _differs(first: Action, second: Action) -> bool:
    return first.object == second.object and first.name != second.name


def _comes_first(other: "Script", thing: str, human: str, world: World) -> bool:
    """Of two who set out at the same moment, the nearer."""
    if any(job.claimed and job.action.object == thing for job in other.jobs):
        return True
    if other.stack or not other.sets_off_at(world.time):
        return False
    theirs, own = (
        dist(world.people[id].place[:2], world.pose(thing).position[:2]) for id in (other.human, human)
    )
    return theirs < own and any(
        each.object == thing and _uses(each) and not each.delay for each in other.next_actions
    )


def will_deal_with(scripts: Mapping[str, "Script"], human: str, failure: ActionFailed) -> str:
    """Someone else who is about to move the object that is in a failed action's way, or ""."""
    for id, script in scripts.items():
        actions = [job.action for job in script.jobs] or script.next_actions
        if (
            id != human
            and script.waits_for != human
            and any(each.object == failure.in_the_way and _uses(each) for each in actions)
        ):
            return id
    return ""


def _uses(action: Action) -> bool:
    affordance = action.affordance
    handles = affordance.hand == "free" and not action.holds_out_an_arm
    return handles or any(phase.then.support == "$self" for phase in affordance.phases)
