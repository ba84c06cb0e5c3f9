"""Turns what is playing into postures and objects' poses: the algorithms propose, and the mixer blends."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ahmss_core.body.goals import Change, Fault, Proposal
from ahmss_core.body.solve import restore_contacts
from ahmss_core.contracts.host import Query
from ahmss_core.contracts.inputs import LiveInputs
from ahmss_core.math.arrays import Array
from ahmss_core.scene.world import Person, World
from ahmss_core.skeleton import Side
from ahmss_core.spatial import Pose
from ahmss_main.animation.control import AlgorithmControl, Instance
from ahmss_main.animation.mixer import SETTLE_SECONDS, Inertia, Mix, blend
from ahmss_main.animation.playback import Playback
from ahmss_main.animation.running import LEGS

NO_WRIST = Pose()
MOMENT = 1e-3  # seconds over which velocity is taken when the mix changes

Sample = tuple[Playback, float]
"""Asks for a person at a scene time."""


class PosedPerson(NamedTuple):
    """Holds one person at one time, and what their algorithms do to objects then."""

    person: Person
    mixed: Array
    """The posture before its contacts were restored."""
    wrists: dict[Side, Pose]
    changes: list[tuple[str, Change]]

    def change_objects(self, world: World) -> World:
        for thing, change in self.changes:
            world = world.with_values(change.values)
            if change.pose:
                world = world.with_world_pose(thing, change.pose)
        return world


class Animator:
    """Poses any people at any times, with one request to each algorithm. It changes no world."""

    def __init__(self, control: AlgorithmControl, on_fault: Callable[[str, Instance, Fault], None]) -> None:
        """`on_fault` is told the person and the instance, when an algorithm cannot step."""
        self._control, self._on_fault = control, on_fault

    def pose(self, world: World, samples: Sequence[Sample]) -> list[PosedPerson]:
        poses = []
        for (playback, _), mix in zip(samples, self._mix(world, samples), strict=True):
            posture, wrists = restore_contacts(world.scene.humans[playback.human].body, *mix)
            was = world.people[playback.human]
            person = Person(posture, was.support, was.holds, was.activities)
            poses.append(PosedPerson(person, mix.posture, playback.wrists | wrists, []))
        self._add_changes(samples, poses)
        return poses

    def begin_transition(self, world: World, playback: Playback, time: float) -> PosedPerson:
        """Pose a person whose mix is about to change, and note how the old mix was moving."""
        before = self._mix(world, [(playback, time - MOMENT)])[0].posture
        (posed,) = self.pose(world, [(playback, time)])
        playback.outgoing = before, posed.mixed
        return posed

    def finish_transition(self, world: World, playback: Playback) -> None:
        """Let the new mix take over the old one's posture and velocity, by inertialization."""
        assert playback.outgoing
        (before, old), time = playback.outgoing, world.time
        playback.inertia = playback.outgoing = None
        new, after = (mix.posture for mix in self._mix(world, [(playback, time), (playback, time + MOMENT)]))
        playback.inertia = Inertia(time, old - new, ((old - before) - (after - new)) / MOMENT)

    def _mix(self, world: World, samples: Sequence[Sample]) -> list[Mix]:
        people = world.people
        queries = [
            (
                instance.motion.algorithm,
                Query(instance.number, each.own_time(time), playback.live_inputs(each, world, time)),
            )
            for playback, time in samples
            for each in playback.running
            if (instance := each.human_instance)
        ]
        answers, mixes = iter(self._control.step(queries)), []
        for playback, time in samples:
            layers, whole = [], True
            for each in playback.running:
                if each.human_instance is None:
                    continue
                answer = next(answers)
                if isinstance(answer, Proposal) and each.layer == LEGS and not (answer.feet or answer.legs):
                    answer = Fault(
                        f"{each.human_instance.algorithm} has the legs, but gives no `feet` or `legs`"
                    )
                if isinstance(answer, Proposal):
                    layers.append((each.weights, each.faded(answer, time)))
                elif isinstance(answer, Fault):
                    self._on_fault(playback.human, each.human_instance, answer)
                    whole = False
            if not (whole and layers and (layers[0][1].feet or layers[0][1].legs)):
                mixes.append(Mix(people[playback.human].posture))
                continue
            mix = blend(world.scene.humans[playback.human].body, layers)
            if playback.inertia and time < playback.inertia.start + SETTLE_SECONDS:
                np.add(mix.posture, playback.inertia.at(time), out=mix.posture)
            mixes.append(mix)
        return mixes

    def _add_changes(self, samples: Sequence[Sample], poses: Sequence[PosedPerson]) -> None:
        """Ask the object algorithms what follows from the solved hands."""
        asked = [
            (playback.human, time, posed, each, each.object_instance)
            for (playback, time), posed in zip(samples, poses, strict=True)
            for each in playback.running
            if each.object_instance
        ]
        if not asked:
            return
        answers = self._control.step(
            [
                (
                    instance.motion.algorithm,
                    Query(instance.number, time, LiveInputs(posed.person.posture), _wrist(posed, each.side)),
                )
                for _, time, posed, each, instance in asked
            ]
        )
        for (human, _, posed, each, instance), answer in zip(asked, answers, strict=True):
            if isinstance(answer, Change):
                posed.changes.append((each.object, answer))
            elif isinstance(answer, Fault):
                self._on_fault(human, instance, answer)


def with_poses(world: World, time: float, poses: Mapping[str, PosedPerson]) -> World:
    """Return the world at a time, with some people posed, and with the objects that they move."""
    people = world.people | {id: posed.person for id, posed in poses.items()}
    world = World(world.scene, time, people, world.things)
    for posed in poses.values():
        world = posed.change_objects(world)
    return world.linked()


def _wrist(posed: PosedPerson, side: Side | None) -> Pose:
    return posed.wrists.get(side, NO_WRIST) if side else NO_WRIST
