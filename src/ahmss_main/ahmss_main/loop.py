"""The tick loop: algorithms propose, the mixer blends, contacts are restored, objects follow."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import dist
from operator import attrgetter

import numpy as np

from ahmss_core.body.goals import Fault
from ahmss_core.errors import ActionFailed
from ahmss_core.geometry.traffic import DynamicObstacle, gaps
from ahmss_core.scene.world import World
from ahmss_main.agents.agent import Actor
from ahmss_main.agents.path_following import LOOK_AHEAD_SECONDS, what_blocks
from ahmss_main.agents.robots import Robots, footprint_radius
from ahmss_main.animation.animator import Animator, PosedPerson, with_poses
from ahmss_main.animation.control import AlgorithmControl, Instance
from ahmss_main.company import Company

NEIGHBOURS = 5
ARM_AND_LOAD = 1.0  # metres beyond their disc, to which someone may reach into the way of a robot


class Loop:
    """Phases start and end at their own exact times, between frames if need be. The rate only samples."""

    def __init__(self, world: World, rate: float, control: AlgorithmControl) -> None:
        self.world, self.rate, self._control = world, rate, control
        self.ticks = 0
        self.robots = Robots()
        self.company = Company(self.robots.expected)
        self._failures: dict[str, ActionFailed] = {}
        self._animator = Animator(control, self._fault)

    def tick(self, actors: Sequence[Actor]) -> None:
        self.ticks += 1
        time = self.ticks / self.rate
        self.catch_up(actors, time)
        self.pose(actors, time)

    def catch_up(self, actors: Sequence[Actor], time: float) -> None:
        """Do all that is due by then."""
        rules = self.company.right_of_way
        while True:
            first = min(actors, key=attrgetter("due"), default=None)
            if first and first.due <= min(time, rules.next_look):
                now = first.due
                if others := self._heeded_by(first, actors):
                    self.pose(others, now)
                self.change_mix(first, now)
                for actor in actors if first.changed_objects else [first]:
                    self._revalidate(actor, actors, now)
            elif (now := rules.next_look) <= time:
                self._watch_paths(actors, now)
                for actor in (each for each in actors if each.script.improvising):
                    self.pose([actor, *self._heeded_by(actor, actors)], now)
                    actor.script.watch(self.world)
                stopping = rules.look(self.world)
                for actor in (each for each in actors if each.id in stopping):
                    actor.plan_afresh()
                    self.change_mix(actor, now)
            else:
                break

    def _watch_paths(self, actors: Sequence[Actor], now: float) -> None:
        """Stop each robot whose way is blocked, and ask the people who block it to step aside."""
        rules = self.company.right_of_way
        for id, follower in self.robots.followers(self.world).items():
            if not (follower.blocked or follower.is_under_way(now)):
                continue
            robot = DynamicObstacle(id, *follower.intended(now), footprint_radius(self.world, id))
            world, soon = replace(self.world, time=now), np.linspace(now, now + LOOK_AHEAD_SECONDS, 3)
            people = {actor: rules.mover(world, actor.id) for actor in actors}
            near = {
                actor: each for actor, each in people.items() if gaps(robot, each, soon).min() < ARM_AND_LOAD
            }
            self.pose([each for each in actors if each in near or each.moves_a_part], now)
            blockers = what_blocks(self.world, id, follower, list(near.values()))
            follower.set_blocked(now, bool(blockers))
            for human in (each for each in blockers if each in self.world.people):
                rules.make_way(self.world, human, robot)

    def _heeded_by(self, actor: Actor, actors: Sequence[Actor]) -> list[Actor]:
        """Those whom a plan may look at. If they were left as on the last frame, it would depend on the rate.

        To take everyone would make a crowd cost the square of its size.
        """
        script, people = actor.script, self.world.people
        others = [each for each in actors if each is not actor] if script.busy else []
        if len(others) <= NEIGHBOURS:
            return others
        actions = [*(job.action for job in script.jobs), *script.next_actions]
        named, here = {value for each in actions for value in each.arguments.values()}, people[actor.id].place
        others.sort(key=lambda each: dist(people[each.id].posture[:2].tolist(), here[:2]))
        return others[:NEIGHBOURS] + [
            each for each in others[NEIGHBOURS:] if each.id in named or each.moves_a_part
        ]

    def bring_in(self, actors: Sequence[Actor]) -> None:
        """Give their postures to people who have only been placed."""
        for _ in range(2):  # how they hold things is planned again, once it is known where the body is
            with self._control.changing():
                for actor in actors:
                    self.world = actor.update(self.world)
            self.pose(actors, self.world.time)
            actors = [each for each in actors if self.world.people[each.id].holds]

    def change_mix(self, actor: Actor, time: float, first: Callable[[World], None] | None = None) -> None:
        """Let an actor end and start phases. The new mix takes over the old one's posture and velocity."""
        playback = actor.playback
        self._take_poses(time, {actor: self._animator.begin_transition(self.world, playback, time)})
        if failure := self._failures.get(actor.id):
            # The goals went with the algorithm, so the solved posture is what must carry on.
            playback.outgoing = (self.world.people[actor.id].posture,) * 2
        try:
            with self._control.changing():
                if first:
                    first(self.world)
                self._failures.pop(actor.id, None)
                self.world = actor.update(self.world, failure)
            self._animator.finish_transition(self.world, playback)
        finally:
            playback.outgoing = None

    def pose(self, actors: Sequence[Actor], time: float) -> None:
        """Bring some people, and the objects that they move, to a time."""
        poses = self._animator.pose(self.world, [(actor.playback, time) for actor in actors])
        self._take_poses(time, dict(zip(actors, poses, strict=True)))

    def _take_poses(self, time: float, poses: dict[Actor, PosedPerson]) -> None:
        for actor, posed in poses.items():
            actor.playback.wrists = posed.wrists
        self.world = self.robots.moved(
            with_poses(self.world, time, {a.id: each for a, each in poses.items()})
        )

    def _revalidate(self, actor: Actor, actors: Sequence[Actor], now: float) -> None:
        """Look at a plan again if things have moved since it was made. Break it off if it is no good."""
        if not actor.script.plan_is_outdated(self.world):
            return
        self.pose([actor, *self._heeded_by(actor, actors)], now)
        try:
            with self._control.changing():
                actor.script.validate(self.world, [])
        except ActionFailed as failure:
            if actor.can_plan_afresh(now):
                actor.plan_afresh()
                self.change_mix(actor, now)
            if not actor.script.is_stopping:
                self._failures[actor.id] = failure
                self.change_mix(actor, now)

    def _fault(self, human: str, instance: Instance, fault: Fault) -> None:
        script = self.company.scripts[human]
        script.playback.faulty.add(instance.algorithm)
        if human not in self._failures:
            self._failures[human] = ActionFailed("algorithm", fault.reason)
            script.wake((self.ticks + 0.5) / self.rate)
