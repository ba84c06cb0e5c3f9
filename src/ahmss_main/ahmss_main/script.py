"""One person's queue of lines, and the record of each action in them."""

from collections.abc import Callable, Collection, Iterable, Sequence
from copy import deepcopy
from dataclasses import replace

from ahmss_core.contracts.planning import Route
from ahmss_core.errors import ActionFailed, InputError
from ahmss_core.geometry.collisions import CollisionChecker
from ahmss_core.geometry.traffic import DynamicObstacle
from ahmss_core.runs.recording import ActionRecord, Status
from ahmss_core.scene.actions import Action
from ahmss_core.scene.world import World
from ahmss_main import turns
from ahmss_main.agents.execution import Job, Stage, TimedPhase
from ahmss_main.animation.control import AlgorithmControl
from ahmss_main.animation.playback import Playback
from ahmss_main.commands import binding
from ahmss_main.commands.command_queue import Line, Queue
from ahmss_main.company import Company
from ahmss_main.planning.planner import Stager
from ahmss_main.planning.right_of_way import Heed
from ahmss_main.planning.validation import Validation, validate

CANCELLED = "it was cancelled"
INSTANT = 0.01  # seconds; a loop that comes round faster than this is made to pause


class Script:
    """Lines are pulled one at a time, each planned from the world as it is when its turn comes."""

    def __init__(
        self, human: str, control: AlgorithmControl, records: list[ActionRecord], company: Company
    ) -> None:
        self.human, self._control, self._records, self.company = human, control, records, company
        company.scripts[human] = self
        self.queue = Queue()
        self.playback = Playback(human, control)
        self._validation: Validation | None = None
        self.stack: list[list[Job]] = []
        """The running line at the bottom, with any that joined it. What it needs first is above."""
        self.ends: dict[Job, float] = {}
        """Of the jobs that are under way."""
        self.route: Route | None = None
        self.inbox: list[Stage] = []
        """What others have planned for the person."""
        self.wake: Callable[[float], None] = lambda time: None
        self.wanted: DynamicObstacle | None = None
        """The way that the person last asked someone to clear."""
        self.cornered_until = 0.0
        self.last: Action | None = None
        """Of those that were asked for, the last that was done."""
        self._began: dict[int, float] = {}  # by the number of a command of the script

    @property
    def busy(self) -> bool:
        return bool(self.stack or self.queue or self.ends)

    @property
    def jobs(self) -> list[Job]:
        return list(dict.fromkeys([*self.ends, *(job for jobs in self.stack for job in jobs)]))

    @property
    def unstaged(self) -> list[Job]:
        return [job for jobs in self.stack[-1:] for job in jobs if job not in self.ends]

    @property
    def next_actions(self) -> list[Action]:
        return self.queue.first.actions if self.queue.first else []

    @property
    def waits_for(self) -> str:
        return next((job.waits_for for job in self.unstaged if job.waits_for), "")

    @property
    def may_oblige(self) -> bool:
        """Whether the legs are free. No route allows for an arm that is held out."""
        return all(
            job.roams and job.outcome == "done" and not job.action.holds_out_an_arm for job in self.ends
        )

    @property
    def is_stopping(self) -> bool:
        """Tell whether all that is under way has been broken off."""
        return all(job.outcome != "done" for job in self.ends)

    @property
    def at_a_standstill(self) -> bool:
        return not self.ends and (all(job.awaits for job in self.unstaged) if self.stack else not self.queue)

    def sets_off_at(self, now: float) -> bool:
        """Whether something new is to be planned at this very moment."""
        if any(end > now for end in self.ends.values()):
            return False
        due = [
            job.action for job in self.unstaged if job.not_before <= now and not (job.waits_for or job.awaits)
        ]
        actions = due if self.unstaged else self.next_actions
        return any(phase.human for each in actions for phase in each.affordance.phases)

    def next_event(self, now: float) -> float:
        due = (
            max(now, min((job.not_before for job in self.unstaged), default=now))
            if self._may_plan
            else float("inf")
        )
        return min([due, *self.ends.values()])

    def stager(self, world: World, jobs: Sequence[Job]) -> Stager:
        busy = {part for job in self.ends for part in job.claims}
        heed = Heed(self.company.right_of_way, world, self.human, jobs)
        return Stager(self._control, world, self.human, busy, heed, self.validate)

    def validate(self, world: World, phases: list[TimedPhase]) -> None:
        """Raise ActionFailed unless what is under way can be played out, together with more phases."""
        timed = [*self.playback.timed, *phases]
        if not any(each.phase.uses for each in phases or timed):
            return
        self._validation = validate(self.playback, phases, world, self._checker(world, timed))

    @property
    def improvising(self) -> list[Job]:
        """Return the jobs that could not be validated beforehand, and have gone well so far."""
        phases = (each.timed for each in self.playback.running if each.timed)
        return [each.job for each in phases if each.improvised and not each.job.mishap]

    def watch(self, world: World) -> None:
        """Note on what is being improvised if it has gone through something."""
        assert self._validation
        start = world.with_person(self.human, self._validation.world.people[self.human])
        if collision := self._checker(start, []).check([world], sparse=False).collision:
            for job in self.improvising:
                job.mishap = f"at {collision.time:.1f} s it took {collision}. {collision.way_out}"

    def _checker(self, world: World, phases: list[TimedPhase]) -> CollisionChecker:
        rules, partners = self.company.right_of_way, {each.job.action.partner for each in phases}
        bystanders = [id for id in rules.keeping_still(world, self.human) if id not in partners]
        return CollisionChecker(world, self.human, rules.on_the_move(world, self.human), bystanders)

    def plan_is_outdated(self, world: World) -> bool:
        """Tell whether objects have moved that matter to the plan under way."""
        if not (self._validation and self.ends) or self.is_stopping:
            return False
        carriers = {each for job in self.ends for each in job.action.carriers(world)}
        ignored = self.company.right_of_way.on_the_move(world, self.human) - carriers
        return self._validation.is_outdated(world, ignored)

    def oblige(self, now: float, *jobs: Job) -> None:
        """Do these for someone else's sake, one after the other, before going on."""
        self.stack += [[job] for job in reversed(jobs)]
        self.wake(now)

    def take_on(self, now: float, job: Job, stage: Stage) -> None:
        self.ends, self.route = self.ends | stage.ends, stage.route
        self.inbox.append(stage)
        self.oblige(now, job)

    def close_due(self, now: float) -> None:
        for job, end in list(self.ends.items()):
            if end <= now:
                del self.ends[job]
                self.finish(job, now)

    def advance(self, world: World) -> Stage | None:
        """The next stage, once nothing that is under way stands in its way."""
        now = world.time
        while self._may_plan:
            if not self.stack:
                self._begin(self.queue.pop(), world)
            due = [job for job in self.unstaged if job.not_before <= now]
            if not due:
                break
            for job in (job for job in due if job.mistake):
                raise ActionFailed("condition", job.mistake)
            if done := [job for job in due if turns.is_over(self, job, world)]:
                for job in done:
                    self.finish(job, now, for_good=True)
            elif due := [job for job in due if not turns.put_off(self, job, world)]:
                planned = turns.plan(self, due, world)
                if isinstance(planned, Stage):
                    self.ends, self.route = self.ends | planned.ends, planned.route
                    return planned
                if planned:
                    self.stack.append([planned])
        return None

    def finish(self, job: Job, now: float, *, for_good: bool = False) -> None:
        outcome, job.outcome, job.committed = job.outcome, "done", False
        if job.partner and not job.obliging and outcome == "done":
            raise ActionFailed("condition", f"{job.partner.record.human} did not take {job.action.object}")
        if job.mishap and outcome == "done":
            raise ActionFailed("no_room", job.mishap)
        if outcome == "done" and job.action.affordance.follows and not for_good:
            outcome, job.not_before = "again", now + turns.POLL
        if outcome != "again":
            self.stack = [rest for jobs in self.stack if (rest := [each for each in jobs if each is not job])]
            if not job.implied:
                self.last = job.action if outcome == "done" else None
                self._close([job], outcome, now, CANCELLED if outcome == "cancelled" else "")

    def join(self, jobs: list[Job], stage: Stage | None = None) -> None:
        self.stack[0] += jobs
        self._records += [job.record for job in jobs]
        self.ends |= stage.ends if stage else {}

    def drop_queued(self, ids: Collection[int], status: Status, reason: str, now: float) -> None:
        for line in self.queue.drop(ids):
            self._close(self._opened(line, now), status, now, reason)

    def fail(self, failure: ActionFailed, now: float) -> None:
        """Fail the running line, and skip those queued after it: all, or as many as `on_fail` says."""
        if not self.stack:
            return
        attempts = [job.attempt for job in self.stack[0]]
        for job in self.stack[0]:
            job.record.code = failure.code
        for job in [*self.stack[0], *(job for job in self.jobs if job.obliging)]:
            self._close([job], "skipped" if job.attempt else "failed", now, failure.reason)
        self.stack, self.ends = [], {}
        if attempt := next(filter(None, attempts), None):
            attempt.failed = True
            if self.queue.first and attempt in self.queue.first.attempts:
                self.queue.pop()
        else:
            self.drop_queued(self.queue.ids, "skipped", "an earlier action failed", now)

    def wind_up(self, reason: str, now: float) -> set[int]:
        """Close every record now. Returns the commands that the body has yet to break off."""
        closed = {id(job.record): deepcopy(job.record) for job in self.jobs}
        self._close((job for job in self.jobs if job.record.status == "running"), "cancelled", now, reason)
        for job in self.jobs:
            job.record = closed[id(job.record)]
        for line in self.queue.drop(self.queue.ids):
            if not (line.step and line.step.looped):
                self._close(self._opened(line, now), "cancelled", now, reason)
        return {job.record.command_id for job in self.jobs if not job.obliging}

    def drop_all(self, reason: str, now: float) -> None:
        self._close(self.stack[0] if self.stack else [], "cancelled", now, reason)
        self.stack, self.ends = [], {}
        self.drop_queued(self.queue.ids, "cancelled", reason, now)

    def jobs_of(self, line: Line, now: float) -> list[Job]:
        return [
            Job(
                each,
                ActionRecord(
                    self.human,
                    line.text,
                    each.name,
                    each.aim if isinstance(each.aim, str) else each.object,
                    start=now,
                    command_id=line.id,
                    label=line.step.label if line.step else "",
                ),
                not_before=now,
                stuck_since=now,
                scripted=line.step is not None,
                attempt=line.attempts[-1] if line.attempts else None,
            )
            for each in line.actions
        ]

    @property
    def _may_plan(self) -> bool:
        if self.stack:
            return bool(self.unstaged) and all(job.roams and job.outcome == "done" for job in self.ends)
        return bool(self.queue) and not self.ends

    def _begin(self, line: Line, world: World) -> None:
        """The delay that all its actions share holds back the whole line, with what must come first."""
        start = world.time
        if line.step:
            start += turns.POLL * (start - self._began.get(line.step.number, -1.0) < INSTANT)
            self._began[line.step.number] = start
        try:
            actions = line.actions if line.scene is world.scene else binding.bind(world.scene, line.text)
        except InputError as error:  # the world has been edited since
            self.stack.append(self._opened(line, start))
            self.stack[-1][0].mistake = error.problem
            return
        shared = min(action.delay for action in actions)
        actions = [replace(action, delay=action.delay - shared) for action in actions]
        self.stack.append(self._opened(line._replace(actions=actions), start + shared))

    def _opened(self, line: Line, now: float) -> list[Job]:
        jobs = self.jobs_of(line, now)
        self._records += [job.record for job in jobs]
        if line.step:
            self.company.rounds[self.human, line.step.number].begin([job.record for job in jobs])
        return jobs

    @staticmethod
    def _close(jobs: Iterable[Job], status: Status, now: float, reason: str) -> None:
        for record in (job.record for job in jobs):
            record.status, record.reason, record.start, record.end = (
                status,
                reason,
                min(record.start, now),
                now,
            )
            if status != "done":
                cut_phases(record, now)


def cut_phases(record: ActionRecord, now: float) -> None:
    record.phases = [phase for phase in record.phases if phase.start < now]
    for phase in record.phases:
        phase.end = min(phase.end, now)
