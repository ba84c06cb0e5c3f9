"""Plays a plan ahead, as it will be mixed and solved, and refuses it unless it really can be done."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil, floor

import numpy as np

from ahmss_core.body.goals import Fault
from ahmss_core.contracts.host import LocalHost
from ahmss_core.contracts.plans import PlannedPhase, Validity
from ahmss_core.errors import ActionFailed
from ahmss_core.geometry.collisions import Collision, CollisionChecker, Forecast
from ahmss_core.geometry.traffic import DynamicObstacle
from ahmss_core.scene.world import World
from ahmss_main.animation.animator import Animator, PosedPerson, with_poses
from ahmss_main.animation.control import AlgorithmControl, Instance
from ahmss_main.animation.mixer import SETTLE_SECONDS
from ahmss_main.animation.playback import Playback
from ahmss_main.planning.blemishes import BlemishMeter

FINE_RATE = 60  # Hz, at which a close call is looked at
COARSE_STEP = 6  # fine frames from one look to the next elsewhere
BATCH_SECONDS = 6.0
STATE_TOLERANCE = 0.02  # of a state's range


class Collided(ActionFailed):
    """A plan would take something through something else, first at some scene `time`."""

    def __init__(self, reason: str, collision: Collision) -> None:
        super().__init__("no_room", reason, in_the_way=collision.obstacle)
        self.time = collision.time


def on_the_move(world: World, human: str, robots: Sequence[DynamicObstacle]) -> set[str]:
    """Return the objects that will not stay where they are, or that a person is to ignore."""
    others = (person for id, person in world.people.items() if id != human)
    ids = {hold.object for person in others for hold in person.holds.values()}
    ids |= {each.id for each in robots if each.end > world.time}
    ids |= world.things.keys() & set(world.scene.humans[human].ignores)
    return {rider for id in ids for rider in world.with_riders(id)}


def checker_for(
    world: World,
    human: str,
    phases: Sequence[PlannedPhase],
    robots: Sequence[DynamicObstacle],
    forecasts: Mapping[str, Forecast | None],
) -> CollisionChecker:
    """Return a checker for all whose place is known while a person plays some phases."""
    exempt = {human, *world.scene.humans[human].ignores, *(each.action.partner for each in phases)}
    bystanders = {id: each for id, each in forecasts.items() if each and id not in exempt}
    return CollisionChecker(world, human, on_the_move(world, human, robots), bystanders)


def validate(
    playback: Playback, phases: Sequence[PlannedPhase], world: World, checker: CollisionChecker
) -> Validity:
    """Raise ActionFailed unless a person can play out what they have begun, and some more phases.

    It plays a copy, in hosts of its own in this process. What is improvised passes unplayed.
    """
    moving = [each for each in (*playback.planned, *phases) if each.phase.uses]
    if any(each.improvised for each in moving):
        return Validity(world, frozenset(), Forecast.of([world], playback.human))
    control, frames = AlgorithmControl(LocalHost.named), [world]
    reaches = any(each.wrist is not None for each in phases)  # nothing else has another way to be done
    meter = BlemishMeter(world, playback.human, [each.action for each in moving]) if reaches else None
    try:
        copy = playback.copy_onto(control)
        copy.expect(phases, control)
        frames += _Preview(copy, control, checker, meter).play(
            world, max(each.stop for each in moving) + SETTLE_SECONDS
        )
    except ActionFailed as failure:
        if failure.code != "algorithm":  # the real run will meet a fault too, and knows how to carry on
            raise
    excess = meter.excess if meter else 0.0
    return Validity(world, frozenset(checker.moved), Forecast.of(frames, playback.human), excess)


def refusal(collision: Collision, playback: Playback) -> ActionFailed:
    """Word a collision. The action is named too, since it may be one that had to come first."""
    latest = max(playback.moving, key=lambda each: each.start, default=None)
    purpose = f" to {latest.action.name}" if latest else ""
    reason = f"there is no room{purpose}: it would take {collision}. {collision.way_out}"
    return Collided(reason, collision)


def _give_up(human: str, instance: Instance, fault: Fault) -> None:
    raise ActionFailed("algorithm", fault.reason)


class _Preview:
    """Runs a playback through its events, and samples the motion between them."""

    def __init__(
        self,
        playback: Playback,
        control: AlgorithmControl,
        checker: CollisionChecker,
        meter: BlemishMeter | None,
    ) -> None:
        self._playback, self._control, self._checker, self._meter = playback, control, checker, meter
        self._animator = Animator(control, _give_up)
        self._played: list[World] = []

    def play(self, world: World, end: float) -> list[World]:
        """Play until a time, and return the frames that were looked at first."""
        playback = self._playback
        while world.time < end:
            if playback.outgoing or playback.next_event <= world.time:
                world = self._change_mix(world)
            until = min(playback.next_event, end)
            if not playback.moving:  # once the body has settled, it only waits
                world = replace(self._check(world, min(until, world.time + SETTLE_SECONDS)), time=until)
            while world.time < until:
                world = self._check(world, min(until, world.time + BATCH_SECONDS))
        return self._played

    def _change_mix(self, world: World) -> World:
        playback, control, now = self._playback, self._control, world.time
        if not playback.outgoing:
            posed = self._animator.begin_transition(world, playback, now)
            world, playback.wrists = self._frame(world, now, posed), posed.wrists
        while playback.next_event <= now:
            for each in list(playback.running):
                if each.planned and not each.ended and each.planned.end <= now:
                    world = self._hand_off(each.planned, playback.end(each, world))
                if each.stop <= now:
                    playback.stop(each, control)
            for planned in playback.due_to_start(now):
                world = playback.start(planned, world, control)
        playback.sustain(world, control)
        self._animator.finish_transition(world, playback)
        return world

    def _hand_off(self, ended: PlannedPhase, world: World) -> World:
        """Let go of what a partner has taken by the end of a phase. It is theirs to keep clear."""
        partner = ended.action.affordance.partner
        if not (partner and partner.during == ended.phase.name):
            return world
        self._checker.ignore(ended.action.object)
        return world.without_holds(self._playback.human, ended.phase.sides(ended.side))

    def _check(self, world: World, until: float) -> World:
        """Look through a span in which the mix stays the same. Return its last frame."""
        inside = range(floor(world.time * FINE_RATE) + 1, ceil(until * FINE_RATE))
        times = [world.time, *(tick / FINE_RATE for tick in inside if tick % COARSE_STEP == 0), until]
        frames = self._frames(world, times)
        collision, close_calls = self._checker.check(frames)
        if self._meter and not collision:
            close_calls |= self._meter.observe(frames)
        if close_calls:
            fine = np.array(inside) / FINE_RATE
            nearest = np.take(times, np.abs(fine[:, None] - times).argmin(axis=1))
            if closer := np.setdiff1d(fine[np.isin(nearest, list(close_calls))], times).tolist():
                between = self._frames(world, closer)
                collision, _ = self._checker.check(between, sparse=False)
                if self._meter:
                    self._meter.observe(between)
        if collision:
            raise refusal(collision, self._playback)
        self._played += frames
        return frames[-1]

    def _frames(self, world: World, times: list[float]) -> list[World]:
        playback, pose = self._playback, self._animator.pose
        poses = pose(world, [(playback, time) for time in times])
        if any(each.action.aim for each in playback.moving):  # it aims from where the body is by then
            worlds = [world.with_person(playback.human, each.person) for each in poses]
            poses = [pose(each, [(playback, time)])[0] for each, time in zip(worlds, times, strict=True)]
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
