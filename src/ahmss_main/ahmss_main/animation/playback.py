"""Plays one person's planned phases, and keeps running what their holds and their support call for."""

from collections import Counter
from copy import copy
from dataclasses import replace

from ahmss_core.contracts.inputs import LiveInputs, Velocity
from ahmss_core.contracts.planning import PhaseTiming, Task
from ahmss_core.errors import ActionFailed
from ahmss_core.geometry.aiming import aim_point
from ahmss_core.math.arrays import Array
from ahmss_core.scene.affordance import Phase
from ahmss_core.scene.references import fill_in
from ahmss_core.scene.world import World
from ahmss_core.skeleton import Side
from ahmss_core.spatial import Pose
from ahmss_main.agents.execution import TimedPhase
from ahmss_main.animation import effects
from ahmss_main.animation.control import AlgorithmControl, Instance
from ahmss_main.animation.mixer import SETTLE_SECONDS, Inertia, joint_weights
from ahmss_main.animation.running import ACTING, HELD, LEGS, NEVER, Running

# After this many, a lasting phase goes without its algorithm until the next line. Or a run would never end.
MOST_FAULTS = 2


class Playback:
    """Holds the phases that are playing and those to come. It knows nothing of scripts or of other people."""

    def __init__(self, human: str, control: AlgorithmControl) -> None:
        self.human, self.control = human, control
        self.running: list[Running] = []
        """In the order of their layers."""
        self.upcoming: list[TimedPhase] = []
        self.wrists: dict[Side, Pose] = {}
        self.trackers: dict[str, tuple[Pose, float]] = {}
        """The latest pose of each live one, and the time until which that holds."""
        self.velocity: tuple[Velocity | None, float] = None, 0.0
        """The latest from a joystick, and the time until which that holds."""
        self.inertia: Inertia | None = None
        self.outgoing: tuple[Array, Array] | None = None
        """While the mix changes: the old one's posture a moment ago, and now."""
        self.faulty: set[str] = set()
        """The algorithms that have failed since the mix last changed."""
        self.faults: Counter[str] = Counter()
        """How often each algorithm has failed since a line last ran."""
        self._borrowed: set[Instance | None] = set()

    def fork(self, phases: list[TimedPhase]) -> "Playback":
        """Return a copy with more phases to come, which can be played without disturbing this one."""
        fork = copy(self)
        fork.running, fork.upcoming = [replace(each) for each in self.running], [*self.upcoming, *phases]
        fork.wrists, fork.faults = dict(self.wrists), Counter(self.faults)
        fork._borrowed = {each.instance for each in fork.upcoming}.union(
            *(each.instances for each in self.running)
        )
        return fork

    @property
    def next_event(self) -> float:
        """When the next phase starts, ends or stops."""
        times = [*(each.start for each in self.upcoming), *(each.next_event for each in self.running)]
        return min(times, default=NEVER)

    @property
    def timed(self) -> list[TimedPhase]:
        """All planned phases that are not over."""
        return [*(each.timed for each in self.running if each.timed), *self.upcoming]

    def is_settling(self, now: float) -> bool:
        return self.inertia is not None and now < self.inertia.start + SETTLE_SECONDS

    def start(self, timed: TimedPhase, world: World) -> World:
        action, phase, side = timed.job.action, timed.phase, timed.side
        self.upcoming.remove(timed)
        layer, weights = ACTING, joint_weights(phase.weights, side, timed.in_use)
        if timed.has_legs:  # it is what all else is mixed with, so it has a say over every joint
            layer, weights = LEGS, weights.clip(min=1.0)
        running = Running(action.object, phase, side, layer, weights, timed.instance, timed=timed)
        self._add(running)
        if phase.touch:
            grip = action.fill(phase.touch)
            world = effects.take_hold(world, self.human, grip, self._wrists_of(running), carried=False)
        if phase.object:
            task = Task(world, self.human, action.object, action.fill(phase.object.settings), side)
            timing = PhaseTiming(timed.start, timed.end)
            running.object_instance = self.control.start(phase.object.algorithm, task, timing)
        return world

    def end(self, running: Running, world: World, *, with_effects: bool = True) -> World:
        """Let go of what a phase touches, and bring about its effects. Its posture may last longer."""
        assert running.timed
        running.ended, wrists = True, self._wrists_of(running)
        if running.phase.touch:
            world = effects.let_go(world, self.human, wrists)
        if with_effects:
            world = effects.apply(world, self.human, running.timed.job.action, running.phase.then, wrists)
        return world

    def stop(self, running: Running) -> None:
        self.running.remove(running)
        for instance in running.instances:
            if instance not in self._borrowed:
                self.control.stop(instance)

    def unplan(self, phases: list[TimedPhase]) -> None:
        """Drop phases that have not started."""
        for timed in list(phases):
            self.upcoming.remove(timed)
            if timed.instance:
                self.control.stop(timed.instance)

    def sustain(self, world: World) -> None:
        """Keep exactly those lasting phases running that the person's holds and support call for."""
        person, things = world.people[self.human], world.scene.things
        wanted: dict[tuple[str, Side | None], Phase | None] = {}
        if not any(each.timed and each.layer == LEGS for each in self.running):
            wanted[person.support, None] = things[person.support].while_supporting
        for side, hold in person.holds.items():
            if hold.carried:
                wanted[hold.object, side] = things[hold.object].while_held
        # How a thing is best held depends on what the person sits or stands on.
        support = person.support if person.posed else ""
        for each in [each for each in self.running if not each.timed]:
            if (each.side and each.support != support) or not wanted.pop((each.object, each.side), None):
                self.stop(each)
        for (thing, hand), phase in wanted.items():
            if phase is None:
                continue
            weights = joint_weights(phase.weights, hand)
            running = Running(thing, phase, hand, HELD if hand else LEGS, weights, None, support=support)
            self._add(running)
            for slot, use in phase.uses.items():
                if self.faults[use.algorithm] < MOST_FAULTS:
                    task = Task(world, self.human, thing, fill_in(use.settings, {"self": thing}), hand)
                    setattr(running, f"{slot}_instance", self._start_lasting(slot, use.algorithm, task))

    def live_inputs(self, running: Running, world: World, time: float) -> LiveInputs:
        """Return the person's latest posture, trackers and joystick, and what the action is aimed at."""
        aim, (velocity, until) = running.timed and running.timed.job.action.aim, self.velocity
        return LiveInputs(
            world.people[self.human].posture,
            {name: pose for name, (pose, last) in self.trackers.items() if time <= last},
            velocity if time <= until else None,
            aim_point(world, aim) if aim else None,
        )

    def _add(self, running: Running) -> None:
        self.running.append(running)
        self.running.sort(key=lambda each: each.layer)

    def _start_lasting(self, slot: str, algorithm: str, task: Task) -> Instance:
        try:
            timing = PhaseTiming(task.world.time, task.world.time)
            track = self.control.host(algorithm).plan(task, timing) if slot == "human" else None
            return self.control.start(algorithm, task, timing, track)
        except ActionFailed:
            self.faults[algorithm] = MOST_FAULTS
            raise

    def _wrists_of(self, running: Running) -> dict[Side, Pose]:
        return {side: self.wrists.get(side, Pose()) for side in running.phase.sides(running.side)}
