"""Runs a scenario, and answers all that can be asked of it between ticks."""

from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from pathlib import Path
from typing import Self

from ahmss_core.body.motion import MotionSource
from ahmss_core.body.trackers import SILENCE, TRACKERS, VELOCITY_SILENCE, usable
from ahmss_core.contracts.host import Host, LocalHost
from ahmss_core.contracts.inputs import Velocity
from ahmss_core.errors import ActionFailed, InputError, unknown_name
from ahmss_core.formats.scenarios.scenario import Scenario
from ahmss_core.formats.scenarios.scene_editor import Entry, SceneEditor
from ahmss_core.geometry.wearing import with_worn_placed
from ahmss_core.runs.engine import MAX_RATE, MIN_RATE, IfBusy, Offer, Ticket
from ahmss_core.runs.recording import ActionRecord
from ahmss_core.scene.grippers import refuse_unless_gripper
from ahmss_core.scene.world import World
from ahmss_core.spatial import Pose
from ahmss_main import commanding
from ahmss_main.agents.agent import Agent
from ahmss_main.animation.control import AlgorithmControl
from ahmss_main.animation.running import NEVER
from ahmss_main.commands import binding
from ahmss_main.commands.command_queue import Feed, Line
from ahmss_main.commands.motions import Motions
from ahmss_main.commands.reading import LineReader, Script
from ahmss_main.loop import Loop
from ahmss_main.replay_log import LogWriter, logged
from ahmss_main.scheduling import editing
from ahmss_main.scheduling.jobs import Arrival, Jobs
from ahmss_main.scheduling.scheduler import Scheduler

MAX_QUEUED = 10_000
RECORDS_KEPT = 1000
TIME_IS_UP = "the scenario's duration is over"


class MainEngine:
    """Implements Engine in this process. `connect` gives the host of an algorithm, here or on the graph.

    Beyond `records_kept`, the oldest records that are over are dropped. None keeps them all.
    Plans are made in `workers` processes, as `Jobs` says, each within any `plan_timeout` seconds.
    `log` names a new file for all that a Replay needs.
    """

    def __init__(
        self,
        scenario: Scenario,
        rate: float = 60.0,
        connect: Callable[[str], Host] = LocalHost.named,
        motions: MotionSource | None = None,
        records_kept: int | None = None,
        *,
        workers: int | None = None,
        plan_timeout: float | None = None,
        log: str | Path | None = None,
    ) -> None:
        if not MIN_RATE <= rate <= MAX_RATE:
            raise InputError(
                f"the rate must be from {MIN_RATE:g} to {MAX_RATE:g} frames a second, not {rate:g}"
            )
        self.rate, self._scenario = rate, scenario
        self.records: list[ActionRecord] = []
        self._records_kept = records_kept
        self._shown: tuple[World, World] = (
            scenario.world,
            scenario.world,
        )  # the loop's, and as it is given out
        self._control, library = AlgorithmControl(connect), Motions(motions, scenario.tracks)
        self._lines = LineReader(scenario, library)
        scripts = self._lines.scripts()
        self._jobs = Jobs(library, self._control.host, workers, plan_timeout)
        self.log = LogWriter(log, scenario, rate, workers, owner=self) if log else None
        self._begin(scripts)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def world(self) -> World:
        """Return the world as it is now. Worn things follow only here, so that no plan is put out by them."""
        world, shown = self._loop.world, self._shown  # read once, since another thread may ask too
        if world is not shown[0]:
            shown = self._shown = world, with_worn_placed(world)
        return shown[1]

    @property
    def ticks(self) -> int:
        return self._loop.ticks

    @property
    def busy(self) -> bool:
        if self._ends_at is not None or self._over:
            return not self._over
        now = self.world.time
        return (
            self._scheduler.robots.busy(self.world)
            or self._scheduler.belts.busy(now)
            or self._scheduler.grippers.busy(now)
            or any(
                agent.due < NEVER
                or agent.agenda.awaiting_plan
                or agent.agenda.queue.timed
                or agent.playback.is_settling(now)
                for agent in self._scheduler.agents.values()
            )
        )

    def tick(self) -> World:
        if arrivals := self._jobs.finished:
            self._take_plans(arrivals)
        if self.log:
            self.log.ticks += 1
        return self._advance()

    def set_real_time(self, on: bool) -> None:
        """Have ticks go on while plans are made, so that only someone whose plan is late waits."""
        self._switch_real_time(on)
        if not on:
            self._take_plans(self._jobs.wait_for_all())
            self._jobs.release_workers(for_good=False)

    def close(self) -> None:
        """End the workers and the log. Otherwise they last until garbage collection or the program's end."""
        if self.log:
            self.log.close()
        self._switch_real_time(False)
        self._jobs.release_workers(for_good=True)

    @logged
    def reset(self) -> None:
        """Go back to time zero, as the scenario has it. Records and their ids go on."""
        scripts = self._lines.scripts()
        with self._control.changing():
            for agent in self._scheduler.agents.values():
                agent.drop_everything("the scenario was reset", self.world.time)
        self._jobs.cancel_for(None)
        self._begin(scripts)

    def offers(self, thing: str | None = None, human: str | None = None) -> list[Offer]:
        """Return what objects afford. With no `human`, an action is hindered only if it is for everyone."""
        world, people = self.world, [self._agent(human).id] if human else list(self._scheduler.agents)
        return [each.as_in(world, people) for each in binding.offers(world.scene, thing)]

    @logged
    def perform(self, human: str, command: str, *, if_busy: IfBusy = "queue") -> Ticket:
        agent, line = self._agent(human), self._lines.command(self.world.scene, command)
        self._over = False
        agenda, now = agent.agenda, self.world.time
        if len(agenda.queue) >= MAX_QUEUED:
            raise ActionFailed("conflict", f"{human} has {MAX_QUEUED:,} commands waiting already")
        if if_busy != "queue" and agent.due <= now:
            self._loop.change_mix(agent, now)  # what was to start on the next tick is there to be joined
        reason = f"{human} has other commands first" if agenda.is_busy else ""
        if reason and if_busy != "queue":
            try:
                if if_busy == "refuse" or not self._jobs.real_time:
                    commanding.join_now(self._loop, agent, line)
                    return Ticket(line.id)
                commanding.join_from_the_queue(self._loop, agent, line)
                reason = ""
            except ActionFailed as failure:
                if if_busy == "refuse":
                    raise
                reason = failure.reason
        self._queue(agent, [line])
        self._scheduler.real_time_plans.note(agent, self._loop.world)
        self._submit_plans()
        return Ticket(line.id, reason)

    @logged
    def cancel(self, human: str, command_id: int | None = None) -> list[int]:
        agent = self._agent(human)
        pending = agent.agenda.queue.ids | {
            each.record.command_id for each in agent.agenda.executions if not each.is_favour
        }
        found = {id for id in pending if command_id in (None, id)}
        if found:
            self._loop.change_mix(agent, self.world.time, lambda world: agent.cancel(found, world.time))
        return sorted(found)

    @logged
    def put_tracker(self, human: str, tracker: str, pose: Pose) -> None:
        """Give the latest pose of a live tracker, in the scenario's coordinates."""
        agent = self._agent(human)
        if tracker not in TRACKERS:
            raise InputError(unknown_name("tracker", tracker, TRACKERS))
        try:
            agent.playback.trackers[tracker] = usable(pose), self.world.time + max(SILENCE, 1.5 / self.rate)
        except ValueError as error:
            raise InputError(str(error)) from None

    @logged
    def put_velocity(self, human: str, forward: float, leftward: float, turning: float) -> None:
        """Give the latest velocity for someone who is doing `steer`, in m/s and rad/s."""
        self._agent(human).playback.velocity = self._timed_velocity(forward, leftward, turning)

    @logged
    def drive(self, id: str, forward: float, leftward: float, turning: float) -> None:
        """Give the latest velocity for an object that has `cmd_vel`, in m/s and rad/s."""
        self._scheduler.robots.command(self.world, id, *self._timed_velocity(forward, leftward, turning))

    @logged
    def put_pose(self, id: str, pose: Pose) -> None:
        """Give the latest pose of an object that has a `frame`, in the scenario's coordinates."""
        self._scheduler.robots.put(self.world, id, pose)

    @logged
    def grip(self, id: str, closed: bool) -> None:
        """Have a gripper close or open. What it holds falls if it opens with no hand on that."""
        refuse_unless_gripper(self.world, id)
        self._loop.run_grippers(self.world.time, {id: bool(closed)})

    @logged
    def add_object(self, id: str, entry: Entry) -> None:
        self._take(self._editor.at(self.world).add_object(id, entry))
        self._make_way_for(id)

    @logged
    def add_human(self, id: str, entry: Entry) -> None:
        editor, steps = self._editor.at(self.world).add_human(id, entry)
        script = self._lines.script(editor.world.scene, id, steps)
        for hold in editor.world.people[id].holds.values():
            editing.refuse_if_in_use(self._scheduler, self.world, hold.object)
        self._take(editor)
        self._bring_in({id: script})
        self._loop.revalidate(self._scheduler.agents.values(), self.world.time, newcomer=id)

    @logged
    def move(self, id: str, entry: Entry) -> None:
        editor = self._editor.at(editing.with_work_ended(self._scheduler, self.world, id)).move(id, entry)
        self._release(id, f"{id} was moved")
        self._take(editor)
        if id in self._scheduler.agents:
            self._bring_in({id: Script()})
            self._loop.revalidate(self._scheduler.agents.values(), self.world.time, newcomer=id)
        else:
            self._make_way_for(id)

    @logged
    def remove(self, id: str) -> None:
        editor = self._editor.at(editing.with_work_ended(self._scheduler, self.world, id)).remove(id)
        self._release(id, f"{id} was removed")
        self._take(editor)
        if id in self._scheduler.agents:
            self._scheduler.remove(id)
        self._loop.run_belts(self.world.time)

    def _timed_velocity(self, forward: float, leftward: float, turning: float) -> tuple[Velocity, float]:
        """Return a velocity, and the time up to which it holds unless another comes."""
        if not all(abs(each) < 100.0 for each in (forward, leftward, turning)):
            raise InputError("a velocity is three numbers below 100, in m/s and rad/s")
        until = self.world.time + max(VELOCITY_SILENCE, 1.5 / self.rate)
        return Velocity(float(forward), float(leftward), float(turning)), until

    def _advance(self) -> World:
        if self._records_kept is not None and (excess := len(self.records) - self._records_kept) > 0:
            self.records[:excess] = [each for each in self.records[:excess] if each.status == "running"]
        time = (self.ticks + 1) / self.rate
        while self._due_times and self._due_times[0] <= min(time, self._ends_at or time):
            commanding.give_timed_lines(self._loop, heappop(self._due_times))
        if self._ends_at is not None and time >= self._ends_at:
            self._wind_up(self._ends_at)
        self._loop.tick()
        return self.world

    @logged
    def _take_plans(self, arrivals: list[Arrival]) -> None:
        for each in arrivals:
            self._jobs.deliver(each)

    @logged
    def _switch_real_time(self, on: bool) -> None:
        self._jobs.set_real_time(on)
        for agent in self._scheduler.agents.values():
            if agent.agenda.awaiting_plan:
                agent.wake(self.world.time)
            self._scheduler.real_time_plans.note(agent, self._loop.world)
        self._submit_plans()

    def _submit_plans(self) -> None:
        """In real time, begin the lines that are due, so that no tick passes before they are planned."""
        if self._jobs.real_time:
            self._loop.catch_up(self.world.time)
            self._scheduler.real_time_plans.submit(self._loop.world)

    def _begin(self, scripts: dict[str, Script]) -> None:
        self._editor = self._scenario.editor
        self._scheduler = Scheduler(self._control, self._jobs, self.records)
        self._loop = Loop(self._scenario.world, self.rate, self._scheduler)
        self._ends_at, self._over = self._scenario.duration, False
        self._due_times: list[float] = []  # of the timed lines, as a heap
        self._bring_in(scripts)

    def _bring_in(self, scripts: dict[str, Script]) -> None:
        self._loop.bring_in([self._scheduler.add(id) for id in scripts])
        self._loop.run_grippers(self.world.time)
        self._loop.run_belts(self.world.time)
        for id, (steps, entries) in scripts.items():
            self._scheduler.progress.enrol(id, steps)
            self._queue(self._scheduler.agents[id], entries)

    def _wind_up(self, time: float) -> None:
        """End the records at a time. If the engine is ticked further, everyone comes to a stop."""
        self._loop.catch_up(time)
        for agent in self._scheduler.agents.values():
            if ids := agent.agenda.wind_up(TIME_IS_UP, time):
                agent.cancel(ids, time)
                agent.wake(time + 1 / self.rate)
        self._ends_at, self._over = None, True

    def _agent(self, human: str) -> Agent:
        if human not in self._scheduler.agents:
            raise InputError(unknown_name("human", human, self._scheduler.agents))
        return self._scheduler.agents[human]

    def _queue(self, agent: Agent, entries: Sequence[Line | Feed]) -> None:
        self._over &= not entries
        for each in entries:
            if isinstance(each, Line) and each.step and each.step.at is not None:
                due = self.world.time + each.step.at
                agent.agenda.queue.timed.append(each._replace(due=due))
                heappush(self._due_times, due)
            else:
                agent.agenda.queue.extend([each])
        agent.wake(agent.agenda.next_event(self.world.time))

    def _release(self, id: str, reason: str) -> None:
        if id in self._scheduler.agents:
            with self._control.changing():
                self._scheduler.agents[id].drop_everything(reason, self.world.time)
        else:
            editing.refuse_if_in_use(self._scheduler, self.world, id)

    def _take(self, editor: SceneEditor) -> None:
        self._editor, self._loop.world = editor, editor.world
        self._scheduler.belts.rides = {}  # or a thing that was moved would go back onto its ride

    def _make_way_for(self, thing: str) -> None:
        self._loop.run_grippers(self.world.time)
        self._loop.run_belts(self.world.time)
        for agent in self._scheduler.agents.values():
            if editing.is_now_blocked(self._scheduler, agent, self.world, thing):
                self._loop.change_course(agent, self.world.time, or_stop=True)
        self._loop.revalidate(self._scheduler.agents.values(), self.world.time)
