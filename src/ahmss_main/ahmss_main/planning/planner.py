"""Turns a line of actions into stages: what must come first, then the line itself, timed by the legs."""

from collections.abc import Callable, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ahmss_core.contracts.planning import (
    Alternatives,
    BaseConstraint,
    BodyPart,
    GroundPose,
    PhaseTiming,
    Route,
    Task,
    TimeWarp,
)
from ahmss_core.errors import ActionFailed
from ahmss_core.runs.recording import PhaseRecord
from ahmss_core.scene import needs
from ahmss_core.scene.actions import Action
from ahmss_core.scene.references import fill_in
from ahmss_core.scene.world import World
from ahmss_main.agents.execution import Job, Stage, TimedPhase
from ahmss_main.animation.control import AlgorithmControl
from ahmss_main.freeing import way_to_free_hand
from ahmss_main.planning.drafting import ActionDraft, clash, draft, refuse_too_few_hands, ways_to_share
from ahmss_main.planning.right_of_way import Heed


@dataclass(frozen=True)
class Stager:
    """Plans for one person, from one moment."""

    control: AlgorithmControl
    world: World
    human: str
    busy: Set[BodyPart]
    """The parts of the body that running actions have."""
    heed: Heed
    validate: Callable[[World, list[TimedPhase]], None]
    """Raises ActionFailed unless the person can play the phases."""

    def discard(self, stage: Stage) -> None:
        for timed in stage.phases:
            if timed.instance:
                self.control.stop(timed.instance)

    def ways(self, jobs: Sequence[Job]) -> list[tuple[ActionDraft, ...]]:
        return ways_to_share(self.control, self.world, self.human, [job.action for job in jobs], self.busy)

    def alongside(self, jobs: Sequence[Job], way: Sequence[ActionDraft], route: Route) -> Stage:
        """For jobs that ask nothing of the legs, which are already on a route."""
        time_warps = tuple(
            TimeWarp(np.zeros(1), np.array([self.world.time + job.action.delay])) for job in jobs
        )
        return self._stage(None, replace(route, time_warps=time_warps), list(zip(jobs, way, strict=True)))

    def next_stage(self, jobs: Sequence[Job]) -> Stage | Job:
        """The jobs' own stage, a stage that gets the person into place, or a job that must come first."""
        for job in jobs:
            if not job.obliging and (reason := needs.objection(self.world, self.human, job.action)):
                raise ActionFailed("condition", reason)
        for job in jobs:
            freeing = way_to_free_hand(self.world, self.human, job.action)
            if freeing and (attempt := f"{freeing.name} {freeing.object}") not in job.tried:
                job.tried.add(attempt)
                self._refuse_clashes(jobs)
                return Job(freeing, job.record, implied=True)
        refuse_too_few_hands(self.world, self.human, [job.action for job in jobs])
        for job in jobs:
            if first := self._prerequisite(job, job.action):
                self._refuse_clashes(jobs)
                # If the line itself asks for it, it goes into that action's own record.
                wanted = first.action.name, first.action.object
                return next(
                    (each for each in jobs if (each.action.name, each.action.object) == wanted), first
                )
        for job in jobs:
            self.heed.wait_for_carriers(job, self.world.time)
        ways = self.ways(jobs)
        for job, drafted in zip(jobs, ways[0], strict=True):
            afoot = any(each.requirement.afoot for each in drafted.phases)
            if afoot and (first := self._prerequisite(job, needs.way_to_stances(self.world))):
                return first
        leader = next((index for index, each in enumerate(ways[0]) if "legs" in each.claims), None)
        for index in range(len(jobs)) if leader is None else [leader]:
            job, phases = jobs[index], ways[0][index].phases
            given = GroundPose(job.action.place) if job.action.place else None
            place = next((each.requirement.place for each in phases if each.requirement.place), given)
            if place and (job.action.place or "place" not in job.tried):
                job.tried.add("place")
                mover = (job, ways[0][index]) if job.action.place else self._mover(job)
                constraint = BaseConstraint(job.action.object, 0.0, self.world.time, place=place)
                return self._stage(mover, self._route(mover[1], ((constraint,),)), [])
        if leader is None:
            try:
                return self._from_here_or_nearer(jobs, ways)
            except ActionFailed as failure:
                return self._part_first(jobs, failure)

        led, meanwhile = ways[0][leader].split()
        # The leader's own phases come last, so that the legs can leave them out by giving no arrival.
        ways = [way[:leader] + way[leader + 1 :] + way[leader].split()[1] for way in ways]
        try:
            route = self._route(led, self._alternatives(ways))
        except ActionFailed as failure:
            return self._part_first(jobs, failure)
        others = [job for job in jobs if job is not jobs[leader]] + [jobs[leader]] * len(meanwhile)
        return self._stage((jobs[leader], led), route, list(zip(others, ways[route.choice], strict=True)))

    def _from_here_or_nearer(self, jobs: Sequence[Job], ways: list[tuple[ActionDraft, ...]]) -> Stage | Job:
        """No action has the legs. What bears the person is asked first; failing that, they move."""
        alternatives, mover = self._alternatives(ways), None
        self.heed.clear_for_arms(max(each.seconds for each in ways[0]))
        try:
            support = self.world.people[self.human].support
            phase = self.world.scene.things[support].while_supporting
            if phase is None or phase.human is None:
                raise ActionFailed("algorithm", f"{support} does not say how it supports a person")
            task = Task(self.world, self.human, support, fill_in(phase.human.settings, {"self": support}))
            route = self.control.host(phase.human.algorithm).route(task, alternatives)
        except ActionFailed as failure:
            if failure.code != "out_of_reach":
                raise
            if first := self._prerequisite(jobs[0], needs.way_to_stances(self.world)):
                return first
            mover = self._mover(jobs[0])
            route = self._route(mover[1], alternatives)
        return self._stage(mover, route, list(zip(jobs, ways[route.choice], strict=True)))

    def _part_first(self, jobs: Sequence[Job], failure: ActionFailed) -> Job:
        for job in jobs if failure.code == "no_room" else ():
            action = job.action
            if action.affordance.if_cramped and "part" not in job.tried:
                job.tried.add("part")
                part = replace(action, arguments=action.arguments | action.affordance.if_cramped)
                return Job(part, job.record, True, set(job.tried))
            if (other := action.affordance.failing_that) and other not in job.tried:
                job.tried.add(other)
                return Job(
                    Action.with_defaults(self.world.scene, action.object, other, action.hand),
                    job.record,
                    True,
                )
        raise failure

    def _prerequisite(self, job: Job, action: Action) -> Job | None:
        need = needs.unmet_need(self.world, self.human, action)
        if not need:
            return None
        if need in job.tried:
            raise ActionFailed("condition", f"{action.name} needs {need}, which could not be brought about")
        job.tried.add(need)
        return Job(
            needs.provider(self.world, self.human, need, action), job.record, True, job.tried - {"place"}
        )

    def _refuse_clashes(self, jobs: Sequence[Job]) -> None:
        """Before anyone moves. An action that cannot be drafted yet is looked at when its turn comes."""
        drafts = []
        for job in jobs:
            if len(jobs) > 1 and job.action.affordance.hand == "none":
                with suppress(ActionFailed):
                    drafts.append(draft(self.control, self.world, self.human, job.action, None))
        if trouble := clash(drafts):
            raise ActionFailed("conflict", trouble)

    def _mover(self, on_behalf_of: Job) -> tuple[Job, ActionDraft]:
        action = needs.way_to_stances(self.world)
        return Job(action, on_behalf_of.record, True, obliging=on_behalf_of.obliging), draft(
            self.control, self.world, self.human, action, None
        )

    def _alternatives(self, ways: list[tuple[ActionDraft, ...]]) -> Alternatives:
        return tuple(tuple(each.constraint(self.world.time) for each in way) for way in ways)

    def _route(self, led: ActionDraft, alternatives: Alternatives) -> Route:
        legs = next(each for each in led.phases if "legs" in each.requirement.claims)
        assert legs.phase.human
        setting_off = replace(self.world, time=self.world.time + led.action.delay + legs.start)
        task = self.heed.informed(replace(legs.task, world=setting_off))
        route = self.control.host(legs.phase.human.algorithm).route(task, alternatives)
        self.heed.clear(route)
        return route

    def _stage(
        self, leader: tuple[Job, ActionDraft] | None, route: Route, mixed: list[tuple[Job, ActionDraft]]
    ) -> Stage:
        """Plan every phase against the route. If one refuses, none is left running."""
        stage = Stage([], {}, route)
        try:
            if leader:
                self._add(stage, *leader, route, None)
            for (job, drafted), time_warp in zip(mixed, route.time_warps, strict=False):
                self._add(stage, job, drafted, route, time_warp)
            for job, end in stage.ends.items():
                self.heed.wait_for_carriers(job, end)
            self.validate(self.world, stage.phases)
        except ActionFailed:
            self.discard(stage)
            raise
        self._record(stage)
        return stage

    def _add(
        self, stage: Stage, job: Job, drafted: ActionDraft, route: Route, time_warp: TimeWarp | None
    ) -> None:
        spans: list[tuple[float, float]] = []
        late = self.world.time + job.action.delay  # the leader's own phases follow the route's end
        for each in drafted.phases:
            if time_warp:
                start, end = time_warp.scene_time(each.start), time_warp.scene_time(each.end)
            else:
                start = late + each.start
                end = route.end if "legs" in each.requirement.claims else late + each.end
                late = end - each.end
            # Rounded, so that one phase's end and the next one's start are the same moment.
            spans.append((max(round(start, 9), self.world.time), max(round(end, 9), self.world.time)))
        ends = {each.phase.name: end for each, (_, end) in zip(drafted.phases, spans, strict=True)}
        for each, (start, end) in zip(drafted.phases, spans, strict=True):
            phase = each.phase
            if end <= start and "legs" in each.requirement.claims:
                continue
            instance = None
            if phase.human:
                task, timing = (
                    replace(each.task, ignored=self.heed.ignored),
                    PhaseTiming(start, end, route, time_warp, each.start),
                )
                track = self.control.host(phase.human.algorithm).plan(task, timing)
                instance = self.control.start(phase.human.algorithm, task, timing, track)
            stop, has_legs = ends.get(phase.lasts_until or "", end), "legs" in each.requirement.claims
            in_use, options = each.requirement.in_use, time_warp.options if time_warp else {}
            wrist = next(
                (touch.wrists[options.get(touch.key, 0), -1] for touch in each.requirement.wrist_constraints),
                None,
            )
            side, improvised = each.task.side, each.requirement.improvised
            stage.phases.append(
                TimedPhase(job, phase, side, start, end, stop, has_legs, instance, in_use, wrist, improvised)
            )
        finish = time_warp.scene_time(drafted.seconds) if time_warp else late + drafted.seconds
        again = job in stage.ends
        stage.ends[job] = max(round(finish, 9), stage.ends.get(job, self.world.time))
        job.claims, job.roams = drafted.claims | (job.claims if again else set()), drafted.roams and not again
        if again or (
            job.action.affordance.phases[0].throughout
            and len(drafted.phases) < len(job.action.affordance.phases)
        ):
            job.claimed = again  # the legs alone have no need of the object
        if not job.implied and job.action.affordance.chooses_hand:
            job.record.hand = drafted.hand

    def _record(self, stage: Stage) -> None:
        for timed in sorted(stage.phases, key=lambda each: each.start):
            phase, record = timed.phase, timed.job.record
            if not record.phases:
                record.start = timed.start
            end = max(min(timed.stop, stage.ends[timed.job]), timed.start)
            algorithms = (use.algorithm if use else "" for use in (phase.human, phase.object))
            human, thing = algorithms
            if not phase.uses and record.phases and record.phases[-1].name == phase.name:
                record.phases[-1].end = end  # it has been waiting already
                continue
            record.phases.append(PhaseRecord(phase.name, timed.start, end, timed.job.implied, human, thing))
