"""Plays a plan ahead, as it will be mixed and solved, and refuses it unless it really can be done."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from math import ceil, floor

import numpy as np

from ahmss_core.body.goals import Fault
from ahmss_core.errors import ActionFailed
from ahmss_core.geometry.collisions import Collision, CollisionChecker
from ahmss_core.math.arrays import Array
from ahmss_core.scene.world import World
from ahmss_main.agents.execution import TimedPhase
from ahmss_main.animation import effects
from ahmss_main.animation.animator import Animator, PosedPerson, with_poses
from ahmss_main.animation.control import Instance
from ahmss_main.animation.mixer import SETTLE_SECONDS
from ahmss_main.animation.playback import Playback

FINE_RATE = 60  # Hz, at which a close call is looked at
COARSE_STEP = 6  # fine frames from one look to the next elsewhere
BATCH_SECONDS = 6.0
STATE_TOLERANCE = 0.02  # of a state's range
REACH = 3.0  # metres from the pelvis to an object's origin, beyond which a change to it does not matter


@dataclass(frozen=True, eq=False)
class Validation:
    """Records what a plan was found to be good for, so as to tell when it must be looked at again."""

    world: World
    moved: set[str]
    """The objects that the plan itself changes."""
    spots: Array
    """Where the pelvis goes (n, 2)."""

    def is_outdated(self, world: World, ignored: Collection[str]) -> bool:
        """Tell whether someone else has changed an object near the way since."""
        known = self.world.things
        places = [
            each.pose(id).position[:2]
            for id, state in world.things.items()
            if state is not known.get(id) and id not in self.moved and id not in ignored
            for each in (world, self.world)
            if id in each.things
        ]
        return (
            bool(places) and np.linalg.norm(self.spots[:, None] - places, axis=-1).min(initial=REACH) < REACH
        )


def validate(
    playback: Playback, phases: list[TimedPhase], world: World, checker: CollisionChecker
) -> Validation:
    """Raise ActionFailed unless a person can play out what they have begun, and some more phases.

    The playback and the world stay as they are. What is improvised cannot be played ahead, and passes.
    """
    fork = playback.fork(phases)
    moving = [each for each in fork.timed if each.phase.uses]
    if any(each.improvised for each in moving):
        return Validation(world, set(), np.zeros((0, 2)))
    preview = _Preview(fork, checker)
    try:
        with suppress(_AlgorithmFault):  # the real run will meet it too, and knows how to carry on
            preview.play(world, max(each.stop for each in moving) + SETTLE_SECONDS)
    finally:
        for each in list(fork.running):
            fork.stop(each)
    return Validation(
        world, checker.moved, np.array([world.people[playback.human].place[:2], *preview.spots])
    )


class _AlgorithmFault(Exception):
    """An algorithm could not step."""


def _give_up(human: str, instance: Instance, fault: Fault) -> None:
    raise _AlgorithmFault


class _Preview:
    """Runs a forked playback through its events, and samples the motion between them."""

    def __init__(self, playback: Playback, checker: CollisionChecker) -> None:
        self._playback, self._checker = playback, checker
        self._animator = Animator(playback.control, _give_up)
        self.spots: list[tuple[float, float]] = []

    def play(self, world: World, end: float) -> None:
        playback = self._playback
        while world.time < end:
            if playback.outgoing or playback.next_event <= world.time:
                world = self._change_mix(world)
            until = min(playback.next_event, end)
            if not any(each.timed and each.phase.uses for each in playback.running):
                world = self._check(world, min(until, world.time + SETTLE_SECONDS))
                world = World(world.scene, until, world.people, world.things)
            while world.time < until:
                world = self._check(world, min(until, world.time + BATCH_SECONDS))

    def _change_mix(self, world: World) -> World:
        playback, now = self._playback, world.time
        if not playback.outgoing:
            posed = self._animator.begin_transition(world, playback, now)
            world, playback.wrists = self._frame(world, now, posed), posed.wrists
        while playback.next_event <= now:
            for each in list(playback.running):
                if each.timed and not each.ended and each.timed.end <= now:
                    world = self._hand_off(each.timed, playback.end(each, world))
                if each.timed and each.timed.stop <= now:
                    playback.stop(each)
            for timed in [each for each in playback.upcoming if each.start <= now]:
                world = playback.start(timed, world)
        playback.sustain(world)
        self._animator.finish_transition(world, playback)
        return world

    def _hand_off(self, timed: TimedPhase, world: World) -> World:
        """What a partner takes is theirs to keep clear from then on."""
        action = timed.job.action
        if not (action.affordance.partner and action.affordance.partner.during == timed.phase.name):
            return world
        self._checker.ignore(action.object)
        return effects.let_go(world, self._playback.human, timed.phase.sides(timed.side))

    def _check(self, world: World, until: float) -> World:
        """Look through a span in which the mix stays the same. Return its last frame."""
        inside = range(floor(world.time * FINE_RATE) + 1, ceil(until * FINE_RATE))
        times = [world.time, *(tick / FINE_RATE for tick in inside if tick % COARSE_STEP == 0), until]
        frames = self._frames(world, times)
        collision, close_calls = self._checker.check(frames)
        if close_calls:
            fine = np.array(inside) / FINE_RATE
            nearest = np.take(times, np.abs(fine[:, None] - times).argmin(axis=1))
            if closer := np.setdiff1d(fine[np.isin(nearest, list(close_calls))], times).tolist():
                collision, _ = self._checker.check(self._frames(world, closer), sparse=False)
        if collision:
            raise self._refusal(collision)
        self.spots += [frame.people[self._playback.human].place[:2] for frame in frames[::5]]
        return frames[-1]

    def _refusal(self, collision: Collision) -> ActionFailed:
        """Name the action too, since it may be one that had to come first."""
        moving = [each.timed for each in self._playback.running if each.timed and each.phase.uses]
        purpose = f" to {max(moving, key=lambda each: each.start).job.action.name}" if moving else ""
        reason = f"there is no room{purpose}: it would take {collision}. {collision.way_out}"
        return ActionFailed("no_room", reason, in_the_way=collision.obstacle)

    def _frames(self, world: World, times: list[float]) -> list[World]:
        poses = self._animator.pose(world, [(self._playback, time) for time in times])
        return [self._frame(world, time, posed) for time, posed in zip(times, poses, strict=True)]

    def _frame(self, world: World, time: float, posed: PosedPerson) -> World:
        frame = with_poses(world, time, {self._playback.human: posed})
        for link in world.scene.links:
            for wanted in (change.values.get(link.state) for _, change in posed.changes):
                if wanted is not None and abs(wanted - frame.value(link.state)) > STATE_TOLERANCE:
                    raise ActionFailed(
                        "condition",
                        f"{link.state} follows {link.source}, which is {frame.value(link.source):.2g}, and "
                        f"cannot be changed by itself. Change {link.source}, or leave out the link",
                    )
        return frame
