"""The tick loop: algorithms propose, the mixer blends, contacts are restored, objects follow."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ahmss_core.engine import MAX_RATE, MIN_RATE, Offer
from ahmss_core.errors import ActionFailed, InputError, unknown_name
from ahmss_core.files.scenario import Scenario
from ahmss_core.goals import Change, Fault, Proposal
from ahmss_core.host import Host, LocalHost, Query
from ahmss_core.motion import MotionSource
from ahmss_core.recording import ActionRecord
from ahmss_core.solve import restore_contacts
from ahmss_core.world import Person, World
from ahmss_main import commands
from ahmss_main.actor import NEVER, Actor
from ahmss_main.control import AlgorithmControl, Instance
from ahmss_main.mixer import SETTLE_SECONDS, Inertia, Mix, blend
from ahmss_main.motions import Motions
from ahmss_main.script import Line, Script

MOMENT = 1e-3  # seconds over which velocity is taken when the mix changes


class MainEngine:
    """Runs a scenario. `connect` gives the host of an algorithm, here or on the graph.

    Phases start and end at their own exact times, between frames if need be, so the rate only
    samples the motion.
    """

    def __init__(
        self,
        scenario: Scenario,
        rate: float = 60.0,
        connect: Callable[[str], Host] = LocalHost.named,
        motions: MotionSource | None = None,
    ) -> None:
        if not MIN_RATE <= rate <= MAX_RATE:
            raise InputError(
                f"the rate must be from {MIN_RATE:g} to {MAX_RATE:g} frames a second, not {rate:g}"
            )
        self.rate = rate
        self.world = scenario.world
        self.records: list[ActionRecord] = []
        self._ticks = 0
        self._control = control = AlgorithmControl(connect, Motions(motions))
        self._actors = {id: Actor(Script(id, control, self.records), control) for id in self.world.people}
        self._failures: dict[Actor, ActionFailed] = {}
        scripts = {id: [self._bound(*line) for line in lines] for id, lines in scenario.scripts.items()}
        with control.changing():
            for actor in self._actors.values():
                self.world = actor.update(self.world)
        self._pose(list(self._actors.values()), 0.0)
        for id, lines in scripts.items():
            for line in lines:
                self._queue(self._actors[id], line)

    @property
    def busy(self) -> bool:
        now = self.world.time
        return any(
            actor.due < NEVER or (actor.inertia is not None and now < actor.inertia.start + SETTLE_SECONDS)
            for actor in self._actors.values()
        )

    def offers(self, thing: str | None = None) -> list[Offer]:
        return commands.offers(self.world.scene, thing)

    def perform(self, human: str, command: str) -> None:
        if human not in self._actors:
            raise InputError(unknown_name("human", human, self._actors))
        self._queue(self._actors[human], self._bound(command))

    def tick(self) -> World:
        self._ticks += 1
        time, actors = self._ticks / self.rate, list(self._actors.values())
        while actors and (first := min(actors, key=lambda actor: actor.due)).due <= time:
            self._change_mix(first, first.due)
        self._pose(actors, time)
        return self.world

    def _bound(self, text: str, where: str = "") -> Line:
        actions = commands.bind(self.world.scene, text, where)
        self._control.motions.check(actions, text, where)
        return Line(text, actions)

    def _queue(self, actor: Actor, line: Line) -> None:
        actor.script.queue.append(line)
        actor.due = min(actor.due, actor.script.next_event(self.world.time))

    def _change_mix(self, actor: Actor, time: float) -> None:
        """Let an actor end and start phases. The new mix takes over the old one's posture and velocity."""
        before = self._mix([actor], time - MOMENT)[0].posture
        old = self._pose([actor], time)[0].posture
        failure = self._failures.pop(actor, None)
        with self._control.changing():
            self.world = actor.update(self.world, failure)
        actor.inertia = None
        new, after = (self._mix([actor], time + ahead)[0].posture for ahead in (0.0, MOMENT))
        if failure:  # the goals went with the algorithm, so the solved posture is what must carry on
            old = before = self.world.people[actor.id].posture
        actor.inertia = Inertia(time, old - new, ((old - before) - (after - new)) / MOMENT)

    def _mix(self, actors: Sequence[Actor], time: float) -> list[Mix]:
        people = self.world.people
        answers = self._control.step(
            (each.human_instance.algorithm, Query(each.human_instance.number, time, people[actor.id].posture))
            for actor in actors
            for each in actor.running
            if each.human_instance
        )
        mixes = []
        for actor in actors:
            layers, whole = [], True
            for each in actor.running:
                if each.human_instance is None:
                    continue
                answer = answers[each.human_instance.number]
                if isinstance(answer, Proposal):
                    layers.append((each.weights, answer))
                elif isinstance(answer, Fault):
                    self._fault(actor, each.human_instance, answer)
                    whole = False
            if not (whole and layers and (layers[0][1].feet or layers[0][1].legs)):
                mixes.append(Mix(people[actor.id].posture))
                continue
            mix = blend(self.world.scene.humans[actor.id].body, layers)
            if actor.inertia:
                np.add(mix.posture, actor.inertia.at(time), out=mix.posture)
            mixes.append(mix)
        return mixes

    def _pose(self, actors: Sequence[Actor], time: float) -> list[Mix]:
        """Bring some people, and the objects that they move, to a time. Return their unsolved mixes."""
        world, mixes = self.world, self._mix(actors, time)
        people = dict(world.people)
        for actor, mix in zip(actors, mixes, strict=True):
            posture, wrists = restore_contacts(world.scene.humans[actor.id].body, *mix)
            actor.wrists |= wrists
            was = people[actor.id]
            people[actor.id] = Person(posture, was.support, was.holds, was.activities)
        world = World(world.scene, time, people, world.things)

        movers = [
            (a, each, each.object_instance) for a in actors for each in a.running if each.object_instance
        ]
        answers = self._control.step(
            (
                instance.algorithm,
                Query(instance.number, time, people[actor.id].posture, actor.wrist(each.side)),
            )
            for actor, each, instance in movers
        )
        for actor, each, instance in movers:
            answer = answers[instance.number]
            if isinstance(answer, Change):
                world = world.with_values(answer.values)
                if answer.pose:
                    world = world.with_thing(
                        each.object, replace(world.things[each.object], pose=answer.pose)
                    )
            elif isinstance(answer, Fault):
                self._fault(actor, instance, answer)
        self.world = world
        return mixes

    def _fault(self, actor: Actor, instance: Instance, fault: Fault) -> None:
        actor.faulty.add(instance.algorithm)
        if actor not in self._failures:
            self._failures[actor] = ActionFailed("algorithm", fault.reason)
            actor.due = min(actor.due, (self._ticks + 0.5) / self.rate)
