"""Plans an action with the part that another person plays in it, as when something is handed over."""

from collections.abc import Sequence
from dataclasses import replace
from math import atan2
from typing import TYPE_CHECKING

import numpy as np

from ahmss_core.errors import ActionFailed
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math.planar import direction
from ahmss_core.scene import needs
from ahmss_core.scene.actions import Action
from ahmss_core.scene.world import World
from ahmss_core.spatial import Pose, wrap
from ahmss_main.agents.execution import Job, MustWait, Stage, TimedPhase
from ahmss_main.animation import effects
from ahmss_main.freeing import way_to_free_hand

if TYPE_CHECKING:
    from ahmss_main.script import Script

RETRY = 0.3  # seconds
TURNS_BEYOND = 0.6  # radians
TURNS = np.radians([0, *(sign * each for each in range(20, 181, 20) for sign in (1, -1))])
# Metres ahead of the taker, up, and around: for the hands, and then for the giver to stand.
BETWEEN = np.array(
    [(0.3, 1.05, 0.12), (0.5, 1.05, 0.2), (0.7, 1.05, 0.2), (0.95, 1.05, 0.28), (0.95, 0.5, 0.28)]
)
BOTH_HOLD = 0.06  # seconds
ROUNDS = 3


def stage_together(script: "Script", job: Job, jobs: Sequence[Job], world: World) -> Stage | Job:
    """`job` is the one of `jobs` that has a partner."""
    partner = job.action.affordance.partner
    assert partner
    who, now = job.action.partner, world.time
    if who == script.human or who not in world.people:
        raise ActionFailed("condition", f"{job.action.name} needs another person than {who}")
    if needs.unmet_need(world, script.human, job.action):
        return script.stager(world, jobs).next_stage(jobs)
    other = script.company.scripts[who]
    setting_off = other.sets_off_at(now) or (other.waits_for and other.waits_for != script.human)
    if setting_off or not other.may_oblige or any(each.obliging for each in other.jobs):
        raise MustWait(who, now + RETRY, patient=True)
    bearing = _bearing_to_turn_to(world, who, script.human) if needs.is_afoot(world, who) else None
    if bearing is not None and job.turns_asked < ROUNDS:
        job.turns_asked += 1
        other.oblige(
            now,
            Job.unasked(
                who,
                needs.way_to_place(world, other.company.right_of_way.mover(world, who).spots[-1], bearing),
            ),
        )
        raise MustWait(who, now + RETRY / 3, patient=True)
    if changing := _way_to_free_like_hand(world, script.human, job, who):
        other.oblige(now, Job.unasked(who, changing))
        raise MustWait(who, now + RETRY, patient=True)

    stage = script.stager(world, jobs).next_stage(jobs)
    if isinstance(stage, Stage) and job in stage.ends:
        try:
            offered = next(
                each for each in stage.phases if each.job is job and each.phase.name == partner.during
            )
            job.partner, theirs = _reaching_for(
                other, job, offered, _as_offered(world, script.human, offered)
            )
        except ActionFailed:
            script.stager(world, jobs).discard(stage)
            raise
        job.partner.partner = job
        other.take_on(now, job.partner, theirs)
    return stage


def _bearing_to_turn_to(world: World, taker: str, giver: str) -> float | None:
    """As nearly toward the giver as leaves room for both. None if the way that they face will do."""
    (x, y, heading), there = world.people[taker].place, world.people[giver].place
    toward = atan2(there.y - y, there.x - x)
    bearings = np.r_[heading, toward + TURNS]
    spots = (x, y) + BETWEEN[:, :1] * direction(bearings)[:, None]
    points = np.concatenate([spots, np.broadcast_to(BETWEEN[:, 1:2], (*spots.shape[:2], 1))], axis=-1)
    roomy = (Obstacles.of(world).distance(points) - BETWEEN[:, 2]).min(axis=1) > 0.0
    best = float(bearings[1 + roomy[1:].argmax()])
    return None if abs(wrap(best - heading)) < TURNS_BEYOND and (roomy[0] or not roomy.any()) else best


def _way_to_free_like_hand(world: World, giver: str, job: Job, taker: str) -> Action | None:
    """A left hand and a right one would want the same side of the thing."""
    side, partner = world.people[giver].hand_carrying(job.action.object), job.action.affordance.partner
    if not (partner and side) or list(world.people[taker].holds) != [side]:
        return None
    job.changes_asked += 1
    taking = Action.with_defaults(world.scene, job.action.object, partner.does, side)
    if job.changes_asked <= ROUNDS and (changing := way_to_free_hand(world, taker, taking)):
        return changing
    held = world.people[taker].holds[side].object
    raise ActionFailed(
        "conflict", f"{taker} needs the {side} hand for it, which holds {held}. Have them put that down"
    )


def _as_offered(world: World, giver: str, offered: TimedPhase) -> World:
    """With the thing where it will be held out, and free to be taken."""
    if not (offered.side and offered.wrist is not None and offered.side in world.people[giver].holds):
        raise ActionFailed("algorithm", f"the phase '{offered.phase.name}' holds nothing out")
    hold, (x, y, z, w, i, j, k) = world.people[giver].holds[offered.side], offered.wrist.tolist()
    pose = Pose((x, y, z), (w, i, j, k)) @ hold.T_wrist_part
    world = effects.let_go(world, giver, [offered.side])
    return world.with_thing(hold.object, replace(world.things[hold.object], pose=pose))


def _reaching_for(other: "Script", giving: Job, offered: TimedPhase, world: World) -> tuple[Job, Stage]:
    """Delayed, so that the hand has closed just before the giver's opens."""
    thing, partner = giving.action.object, giving.action.affordance.partner
    assert partner
    # Face to face, like hands come from opposite sides.
    action = Action.with_defaults(world.scene, thing, partner.does, offered.side)
    for _ in range(ROUNDS):
        job = Job.unasked(other.human, action)
        stager = other.stager(world, [job])
        try:
            stage = stager.next_stage([job])
        except MustWait:
            raise
        except ActionFailed as failure:
            raise ActionFailed(failure.code, f"{other.human} cannot take {thing}: {failure.reason}") from None
        if isinstance(stage, Job):
            first = f"{stage.action.name} {stage.action.object}"
            raise ActionFailed("conflict", f"{other.human} cannot take {thing}. Have them {first} first")
        early = (
            offered.end
            - BOTH_HOLD
            - max((each.end for each in stage.phases if each.phase.then.take), default=0.0)
        )
        if abs(early) < BOTH_HOLD / 2:
            return job, stage
        stager.discard(stage)
        action = replace(action, delay=max(action.delay + early, 0.0))
    raise ActionFailed(
        "out_of_reach", f"{other.human} cannot get a hand to {thing} in time. Give them more room"
    )
