"""Whether a job's turn has come, given the other people, and what happens while it has not."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ahmss_core.errors import ActionFailed
from ahmss_core.runs.recording import YIELDING, PhaseRecord
from ahmss_core.scene import needs
from ahmss_core.scene.world import World
from ahmss_main import partners
from ahmss_main.agents.execution import Job, MustWait, Stage
from ahmss_main.execution import locks

if TYPE_CHECKING:
    from ahmss_main.script import Script

POLL = 0.2  # seconds
PATIENCE = 60.0  # with someone who stands in the way
CORNERED_SECONDS = 3.0
CALLS_AFTER = 8.0


def is_over(script: "Script", job: Job, world: World) -> bool:
    if leader := _leader(job):
        caught_up = script.company.has_caught_up(world, script.human, leader)
        return caught_up and script.company.scripts[leader].at_a_standstill
    return needs.is_done(world, script.human, job.action) and not locks.is_being_undone(
        script.company.scripts, script.human, job.action
    )


def put_off(script: "Script", job: Job, world: World) -> bool:
    """If it waits for a step, a condition or a leader, have it looked at again shortly."""
    company, leader = script.company, _leader(job)
    job.awaits = company.holds_back(world, script.human, job)
    job.awaits |= bool(leader) and company.has_caught_up(world, script.human, leader)
    if job.awaits:
        _wait(job, job.action.affordance.phases[0].name, world.time, world.time + POLL)
    elif _is_called(script, job, world.time):
        job.awaits, job.waits_for = True, ""
        _wait(job, YIELDING, world.time, world.time + POLL)
    return job.awaits


def _is_called(script: "Script", job: Job, now: float) -> bool:
    """Someone who is always on the go pauses between lines for a person who has long needed their part."""
    if (
        job.implied
        or job.action.affordance.partner
        or any(each.name != YIELDING for each in job.record.phases)
    ):
        return False
    return any(
        each.action.partner == each.waits_for == script.human
        and now - max((phase.start for phase in each.record.phases), default=now) > CALLS_AFTER
        for other in script.company.scripts.values()
        for each in other.unstaged
    )


def plan(script: "Script", jobs: Sequence[Job], world: World) -> Stage | Job | None:
    """None if they must wait for someone, or were only a favour that cannot be done."""
    now, tried, scripts = world.time, [set(job.tried) for job in jobs], script.company.scripts
    try:
        locks.claim(scripts, script.human, jobs, world)
        shared = next((job for job in jobs if job.action.affordance.partner), None)
        planned = (
            partners.stage_together(script, shared, jobs, world)
            if shared
            else script.stager(world, jobs).next_stage(jobs)
        )
    except ActionFailed as failure:
        wait = failure if isinstance(failure, MustWait) else None
        if other := locks.will_deal_with(scripts, script.human, failure):
            wait = MustWait(other, now + 3 * POLL, patient=True)
        if wait and not _has_lost_patience(script, jobs[0], wait, world):
            for job, before in zip(jobs, tried, strict=True):
                job.tried, job.waits_for = before, wait.whom
                _wait(job, YIELDING, now, wait.until)
            return None
        if jobs[0].obliging:
            script.cornered_until = now + CORNERED_SECONDS
            script.finish(jobs[0], now, for_good=True)
            return None
        if wait:
            raise ActionFailed(
                "no_route", f"{wait.whom} has been in the way for {PATIENCE:g} s. Move them on"
            ) from None
        raise
    for job in jobs:
        job.waits_for = ""
    return planned


def _has_lost_patience(script: "Script", job: Job, wait: MustWait, world: World) -> bool:
    other = script.company.scripts.get(wait.whom)
    if job.clear_of and other and not other.ends:
        return True  # to wait for someone else to make room would only pass the problem on
    at_work = other.ends and (wait.patient or not other.may_oblige) if other else wait.patient
    if wait.whom != job.waits_for or at_work:
        job.stuck_since = world.time
    return world.time - job.stuck_since > PATIENCE


def _leader(job: Job) -> str:
    name = job.action.affordance.follows
    return str(job.action.arguments[name]) if name else ""


def _wait(job: Job, name: str, now: float, until: float) -> None:
    job.not_before, phases = (until := float(until)), job.record.phases
    if not (phases and phases[-1].name == name and not phases[-1].human_algorithm):
        phases.append(PhaseRecord(name, now, now, implied=name == YIELDING))
    phases[-1].end = until
