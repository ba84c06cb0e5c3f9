"""Carries out one person's script: starts and ends the phases of their actions when they are due."""

from collections.abc import Collection
from dataclasses import replace

from ahmss_core.errors import ActionFailed
from ahmss_core.runs.recording import STOPPING, PhaseRecord
from ahmss_core.scene import needs
from ahmss_core.scene.world import Activity, World
from ahmss_main.agents.execution import Job, Stage
from ahmss_main.animation import effects
from ahmss_main.animation.control import AlgorithmControl
from ahmss_main.animation.running import LEAVING_SECONDS, LEGS, NEVER
from ahmss_main.script import CANCELLED, Script, cut_phases

TOO_LATE = 0.7  # seconds before a hand moves something, when the legs are already set to go along


class Actor:
    """Feeds one person's playback from their script, and breaks off what is cancelled or has failed."""

    def __init__(self, script: Script, control: AlgorithmControl) -> None:
        self.id, self.script, self._control = script.human, script, control
        self.playback = script.playback
        script.wake = self._wake
        self.changed_objects = False
        """Whether the last update finished moving an object, which may be in the way of others' plans."""
        self.due = NEVER
        """When the next phase starts or ends."""
        self._cancelled: set[int] = set()  # commands that are to be broken off as soon as they can be
        self._replanning = False

    @property
    def moves_a_part(self) -> bool:
        return any(each.timed and each.object_instance for each in self.playback.running)

    def cancel(self, ids: Collection[int], now: float) -> None:
        self.script.drop_queued(ids, "cancelled", CANCELLED, now)
        self._cancelled |= set(ids)

    def plan_afresh(self) -> None:
        """Stop the legs, and plan what has need of them again from there."""
        self._replanning = True

    def can_plan_afresh(self, now: float) -> bool:
        """Tell whether all that is under way would be broken off at once by `plan_afresh`."""
        jobs = list(self.script.ends)
        return not (any(job.roams for job in jobs) or self._is_committed(jobs, now))

    def _wake(self, time: float) -> None:
        self.due = min(self.due, time)

    def expect(self, stage: Stage) -> None:
        self.playback.upcoming += stage.phases

    def drop_everything(self, reason: str, now: float) -> None:
        self.script.drop_all(reason, now)
        self.playback.unplan(self.playback.upcoming)
        for each in list(self.playback.running):
            self.playback.stop(each)

    def update(self, world: World, failure: ActionFailed | None = None) -> World:
        """End and start whatever is due at the world's time."""
        self.changed_objects = False
        if self.script.busy and self.playback.faults:
            self.playback.faults.clear()
            for each in [each for each in self.playback.running if not each.timed]:
                self.playback.stop(each)  # to be started afresh, in case its algorithm has recovered
        while self.script.inbox:
            self.expect(self.script.inbox.pop())
        self.playback.faults.update(self.playback.faulty)
        self.playback.faulty.clear()
        while True:  # each failure drops a line or gives up on an algorithm, so this ends
            try:
                if failure:
                    world = self._abandon(world, failure)
                self._interrupt(world.time)
                while self._next_event(world.time) <= world.time:
                    world = self._end_due(world)
                    self.script.close_due(world.time)
                    self._interrupt(world.time)
                    if stage := self.script.advance(world):
                        self.expect(stage)
                    world = self._start_due(world)
                self.playback.sustain(world)
                break
            except ActionFailed as error:
                failure = error
        self.due = self._next_event(world.time)
        activities = tuple(
            Activity(instance.algorithm, each.object, each.phase.name)
            for each in self.playback.running
            for instance in each.instances
        )
        return world.with_person(self.id, replace(world.people[self.id], activities=activities))

    def _next_event(self, now: float) -> float:
        return min(self.script.next_event(now), self.playback.next_event)

    def _interrupt(self, now: float) -> None:
        """Break off what was cancelled or must be planned afresh, once none of it is committed."""
        script = self.script
        if not (self._cancelled or self._replanning):
            return
        dropped = [job for job in script.jobs if job.record.command_id in self._cancelled]
        tied = [job for job in script.ends if not job.roams]
        halting = self._replanning or any("legs" in job.claims for job in dropped if job in tied)
        jobs = list(dict.fromkeys([*dropped, *(tied if halting else ())]))
        rested = None if self._is_committed(jobs, now) else self._break_off(jobs, now)
        if rested is None:
            return
        self.playback.unplan([timed for timed in self.playback.upcoming if timed.job in jobs])
        for job in jobs:
            job.outcome, job.committed = "cancelled" if job in dropped else "again", True
            job.partner = None
            script.ends[job] = rested
            cut_phases(job.record, now)
            if job.record.phases and rested > now and not job.implied:
                job.record.phases.append(PhaseRecord(STOPPING, now, rested, implied=True))
        for job in script.jobs:
            job.tried.discard("place")
        self._cancelled, self._replanning = set(), False
        script.close_due(now)

    def _is_committed(self, jobs: list[Job], now: float) -> bool:
        upcoming = self.playback.upcoming
        about_to_touch = {each.job for each in upcoming if each.phase.touch and each.start < now + TOO_LATE}
        return any(job.committed or job in about_to_touch for job in jobs)

    def _break_off(self, jobs: list[Job], now: float) -> float | None:
        """When the body will be free of them. None if the legs must see their part through first."""
        rested = now
        for each in self.playback.running:
            if not (each.timed and each.timed.job in jobs) or each.ended:
                continue
            if each.layer == LEGS and each.human_instance:
                halt = self._control.halt(each.human_instance, now)
                if halt is None:
                    each.timed.job.committed = True
                    return None
                self.script.route = halt.route
                each.timed.stop = rested = max(float(halt.route.end), now)
            else:
                leaving = LEAVING_SECONDS * bool(each.human_instance)
                each.broken_off, each.timed.stop, rested = now, now + leaving, max(rested, now + leaving)
            if each.object_instance:
                self._control.stop(each.object_instance)
            each.ended, each.object_instance = True, None
        return rested

    def _end_due(self, world: World) -> World:
        playback = self.playback
        for each in list(playback.running):
            timed = each.timed
            if timed and not each.ended and timed.end <= world.time:
                giving = timed.job.partner if timed.job.obliging and each.phase.then.take else None
                offered = giving is None or (
                    giving.partner is timed.job and giving.record.status == "running"
                )
                world = playback.end(each, world, with_effects=offered)
                self.changed_objects |= bool(each.phase.object or each.phase.then.leave_on)
                if giving and offered:
                    giving.partner = None
            if timed and timed.stop <= world.time:
                playback.stop(each)
                first, *others = timed.job.action.affordance.phases
                if first.throughout and others and each.phase is others[-1]:
                    timed.job.committed = timed.job.claimed = False  # only the legs are left
        return world

    def _start_due(self, world: World) -> World:
        for timed in [timed for timed in self.playback.upcoming if timed.start <= world.time]:
            action, phase = timed.job.action, timed.phase
            # Someone else may have got there first, while this person was on the way.
            begins = phase is action.affordance.phases[0] and not timed.job.obliging
            if begins and (reason := needs.objection(world, self.id, action)):
                raise ActionFailed("condition", reason)
            # To stop halfway would leave a door swinging or a tap running, or would save no time.
            timed.job.committed |= bool(phase.touch or phase.lasts_until) or phase.fade == "out"
            world = self.playback.start(timed, world)
        return world

    def _abandon(self, world: World, failure: ActionFailed) -> World:
        """Drop the line. What is carried stays held, and earlier actions' last phases still fade out."""
        self.script.fail(failure, world.time)
        self.playback.unplan(self.playback.upcoming)
        for each in list(self.playback.running):
            failed = each.timed and each.timed.job.record.status in ("failed", "skipped")
            if failure.code == "algorithm" or (failed and (each.phase.fade != "out" or each.phase.touch)):
                self.playback.stop(each)
                if each.phase.touch:
                    world = effects.let_go(world, self.id, each.phase.sides(each.side))
        return world
