"""Decides who waits and who steps aside, so that people neither touch nor deadlock."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import dist
from typing import TYPE_CHECKING

import numpy as np

from ahmss_core.contracts.planning import Route, Task
from ahmss_core.errors import ActionFailed
from ahmss_core.geometry.traffic import LOOK_SECONDS, DynamicObstacle, gaps, meeting
from ahmss_core.scene import needs
from ahmss_core.scene.world import World
from ahmss_main.agents.execution import Job, MustWait
from ahmss_main.planning.traffic import first_clash, hands_of, mover_of, near_pairs, swept

if TYPE_CHECKING:
    from ahmss_main.script import Script

RETRY = 0.6  # seconds
SETTING_OFF = 2.5  # seconds that someone who is about to plan is given to get out of the way
LOOK_EVERY, STEP_ASIDE_WITHIN, STOP_WITHIN = 0.25, 4.0, 2.2
TOO_NEAR = -0.05  # metres; plans keep more room than this, so only a surprise is acted on
ARM = 0.4  # metres beyond the disc, for an arm that is held out
CARRYING = 0.1  # for one that holds something
ELBOW_ROOM = 0.25  # and for one that reaches
MOST_ASKS = 12
FASTEST = 2.5  # m/s
WITHIN_SIGHT = 20.0  # metres
STILL = 0.002  # metres that a robot may creep under a hand
SWEEP = 0.7  # metres beside a route, that are asked for a part that is moved on it


class Heed:
    """What one plan for some jobs must take notice of."""

    def __init__(self, rules: "RightOfWay", world: World, human: str, jobs: Sequence[Job]) -> None:
        self._rules, self._world, self._human, self._jobs = rules, world, human, jobs
        # A robot that bears what is handled must keep still meanwhile, so it is come up to like furniture.
        carriers = {
            each for job in jobs for each in job.action.carriers(world) if world.scene.things[each].drive
        }
        standing = {rider for each in carriers for rider in world.with_riders(each)}
        self._others = tuple(each for each in rules.around(world, human, jobs) if each.id not in carriers)
        self.ignored = tuple(each for each in rules.ignored(world, human) if each not in standing)

    def informed(self, task: Task) -> Task:
        clear_of = next((job.clear_of for job in self._jobs if job.clear_of), None)
        return replace(task, traffic=self._others, clear_of=clear_of, ignored=self.ignored)

    def clear_for_arms(self, seconds: float) -> None:
        """Raises MustWait if an arm would be held out while someone walks by."""
        if any(job.action.holds_out_an_arm for job in self._jobs):
            own, now = self._rules.mover(self._world, self._human), self._world.time
            for other in (each for each in self._others if each.end > now):
                if gaps(own, other, np.arange(now, min(now + seconds, other.end), LOOK_SECONDS)).min() < ARM:
                    raise MustWait(other.id, now + RETRY)

    def wait_for_carriers(self, job: Job, until: float) -> None:
        """Raise MustWait if what a job handles is on something that moves, now or before a time."""
        world, now = self._world, self._world.time
        carriers = job.action.carriers(world)
        for robot in (each for each in self._rules.robots(world) if each.id in carriers):
            away = np.linalg.norm(robot.spots - robot.spots[0], axis=1) > STILL
            if away.any() and (leaves := robot.times[away.argmax() - 1]) < max(until, now + RETRY):
                raise MustWait(robot.id, max(leaves, now + RETRY), patient=True)
        for id, person in world.people.items():
            held = {hold.object for hold in person.holds.values()} - {job.action.object}
            if id != self._human and held & carriers and self._rules.mover(world, id).end > now:
                raise MustWait(id, now + RETRY, patient=True)

    def clear(self, route: Route) -> None:
        job, favours = self._jobs[0], self._rules.favours
        try:
            self._rules.clear(self._world, self._human, self._jobs, route, self._others)
        except MustWait as wait:
            if self._rules.favours > favours:
                job.asked, job.turns_asked = job.asked + 1, 0
            if job.asked > MOST_ASKS:
                raise ActionFailed(
                    "no_route", f"{wait.whom} and others cannot make enough room. Move them on"
                ) from None
            raise


class RightOfWay:
    def __init__(
        self, scripts: Mapping[str, "Script"], robots: Callable[[World], Sequence[DynamicObstacle]]
    ) -> None:
        self.scripts, self.robots = scripts, robots
        self._looks = 0
        self._movers: dict[
            Hashable, DynamicObstacle
        ] = {}  # since the last look, so that each plan need not make all
        self.favours = 0
        """How often someone has been asked to step aside."""

    @property
    def next_look(self) -> float:
        return (self._looks + 1) * LOOK_EVERY

    def mover(self, world: World, human: str) -> DynamicObstacle:
        script = self.scripts[human]
        route, person = script.route, world.people[human]
        walking = (
            route and route.end > world.time and len(route.root.times) > 1 and not route.support.is_seated
        )
        key = route if walking else (route, person, world.time)
        if key not in self._movers:
            self._movers[key] = mover_of(world, human, route)
        mover = self._movers[key]
        if mover.end > world.time:
            return mover
        reaching = any(job.action.holds_out_an_arm for job in script.ends)
        wider = ARM if reaching else CARRYING * bool(person.holds)
        return replace(mover, radius=mover.radius + wider) if wider else mover

    def around(self, world: World, human: str, jobs: Sequence[Job]) -> tuple[DynamicObstacle, ...]:
        """Those whom a person's plan for some jobs must heed."""
        found = list(self.robots(world))
        for id, script in self.scripts.items():
            if id == human:
                continue
            mover = self.mover(world, id)
            leaving = mover.end <= world.time and (
                script.sets_off_at(world.time) or self.waits_for(id, human)
            )
            if leaving and not any(id in job.trusted for job in jobs):
                mover = replace(mover, gone_by=world.time + SETTING_OFF)
            found += [mover, *hands_of(id, script.route, world.time)]
        return tuple(each for each in found if each.id not in world.scene.humans[human].ignores)

    def ignored(self, world: World, human: str) -> tuple[str, ...]:
        """Objects that are not to be taken for furniture: robots, and any that the person is to ignore."""
        ids = [each.id for each in self.robots(world)]
        ids += [id for id in world.scene.humans[human].ignores if id in world.things]
        return tuple(sorted({rider for id in ids for rider in world.with_riders(id)}))

    def on_the_move(self, world: World, human: str) -> set[str]:
        """Return the objects that will not stay where they are, or that a person is to ignore."""
        others = (person for id, person in world.people.items() if id != human)
        ids = {hold.object for person in others for hold in person.holds.values()}
        ids |= {each.id for each in self.robots(world) if each.end > world.time}
        ids |= {id for id in world.scene.humans[human].ignores if id in world.things}
        return {rider for id in ids for rider in world.with_riders(id)}

    def keeping_still(self, world: World, human: str) -> list[str]:
        """Return the other people near a person who are doing nothing, and are not about to."""
        here, passed_over = world.people[human].place[:2], (human, *world.scene.humans[human].ignores)
        return [
            id
            for id, script in self.scripts.items()
            if id not in passed_over
            and dist(world.people[id].place[:2], here) < WITHIN_SIGHT
            and not any(each.phase.human for each in script.playback.timed)
            and not (script.sets_off_at(world.time) or script.waits_for or script.inbox)
        ]

    def clear(
        self, world: World, human: str, jobs: Sequence[Job], route: Route, others: Sequence[DynamicObstacle]
    ) -> None:
        """Raises MustWait unless the route keeps clear of the others."""
        if not others:
            return
        own, now = mover_of(world, human, route), world.time
        if route.changes:  # once a hand moves a part, there is no stopping for one who has not left
            others = [replace(each, gone_by=None) for each in others]
        for other in others:
            script = self.scripts.get(other.id)
            if script and script.route and swept(world, script.route.changes_after(now), own):
                raise MustWait(other.id, now + RETRY)
            if swept(world, route.changes, other):
                raise self._ask_for_room(world, human, other, replace(own, radius=own.radius + SWEEP))
        if clash := first_clash(own, others, now):
            going_back = jobs[0].obliging and not jobs[0].clear_of
            if clash.delay is None and going_back and clash.other.end <= now:
                # Or two people could make way for each other for ever.
                raise ActionFailed("no_route", f"{clash.other.id} stands in the way")
            if clash.delay is None:
                raise self._ask_for_room(world, human, clash.other, own)
            if clash.other.gone_by is not None:  # to count on that each time could be to wait for ever
                for job in jobs:
                    job.trusted.add(clash.other.id)
            raise MustWait(clash.other.id, now + clash.delay)
        if not any(job.obliging or job.action.affordance.partner for job in jobs):
            self._clear_for_reaches(world, own, route, others)
        for other in others:
            if other.gone_by is not None and meeting(own, replace(other, gone_by=None), now) is not None:
                for job in jobs:  # if they do not go, they are not trusted again
                    job.trusted.add(other.id)

    def _clear_for_reaches(
        self, world: World, own: DynamicObstacle, route: Route, others: Sequence[DynamicObstacle]
    ) -> None:
        """A reach waits for whoever its hand would meet. Someone who queues beside it stands back."""
        afoot = [each for each in others if each.id in self.scripts and needs.is_afoot(world, each.id)]
        for hand, other in product(hands_of(own.id, route, world.time), afoot):
            if meeting(hand, other, world.time) is not None:
                raise self._ask_for_room(world, own.id, other, replace(own, radius=own.radius + ELBOW_ROOM))
        reaches = [each.scene_times for each in route.time_warps if each.wrists]
        for other in others if reaches else ():
            script = self.scripts.get(other.id)
            if not (script and script.unstaged and other.end <= world.time):
                continue
            wide = replace(own, radius=own.radius + ELBOW_ROOM)
            near = gaps(wide, other, np.concatenate(reaches)).min() < 0.0
            if near and self._step_aside(world, other.id, wide, returning=False):
                raise MustWait(other.id, world.time + RETRY)

    def look(self, world: World) -> list[str]:
        """For meetings that no plan foresaw. Those who stand step aside. Returns those who must stop."""
        world, stopping = replace(world, time=self.next_look), []
        self._looks += 1
        self._movers.clear()
        for own, other in self._near_pairs(world):
            late = replace(
                own,
                times=np.r_[own.times, own.end + STEP_ASIDE_WITHIN],
                spots=own.spots[np.r_[: len(own.times), -1]],
            )
            when = meeting(late, other, world.time, TOO_NEAR, STEP_ASIDE_WITHIN)
            if when is None:
                continue
            if own.end <= world.time:
                if other.end > world.time:
                    self.make_way(world, own.id, other)
            elif when < min(world.time + STOP_WITHIN, own.end) and _heads_for(own, other, when):
                stopping.append(own.id)
        return list(dict.fromkeys(stopping))

    def make_way(self, world: World, human: str, other: DynamicObstacle) -> None:
        """Have someone step out of another's way and come back, if they are free to."""
        if other.id not in world.scene.humans[human].ignores:
            self._step_aside(world, human, other, returning=not self.scripts[human].waits_for)

    def _near_pairs(self, world: World) -> Iterator[tuple[DynamicObstacle, DynamicObstacle]]:
        robots = self.robots(world)
        if len(self.scripts) + len(robots) < 2 or not self.scripts:
            return
        movers = [*(self.mover(world, id) for id in self.scripts), *robots]
        times = world.time + np.arange(0.0, STEP_ASIDE_WITHIN + 0.2, 0.4)
        for first, second in near_pairs(movers, times, 0.35 * FASTEST):
            if first >= len(self.scripts):
                break
            own, other = movers[first], movers[second]
            heeded = other.id not in world.scene.humans[own.id].ignores
            if heeded and max(own.end, other.end) > world.time:
                yield own, other

    def _ask_for_room(
        self, world: World, human: str, other: DynamicObstacle, wanted: DynamicObstacle
    ) -> ActionFailed:
        script, now = self.scripts.get(other.id), world.time
        if script is None or other.end > now:
            return MustWait(other.id, min(max(other.end, now + RETRY), now + 4 * RETRY))
        if not (script.busy or needs.is_afoot(world, other.id)):
            return ActionFailed("no_route", f"{other.id} is sitting in the way. Have them stand up first")
        if not script.waits_for or self.waits_for(other.id, human):
            taken = np.linalg.norm(wanted.spots[-1] - other.spots[-1]) < wanted.radius + other.radius
            sought = any(job.action.partner == other.id for job in self.scripts[human].unstaged)
            returning = not (taken or sought or script.waits_for)
            if (
                not self._step_aside(world, other.id, wanted, returning=returning)
                and script.waits_for == human
                and script.wanted
            ):
                self._step_aside(world, human, script.wanted, returning=False)
        self.scripts[human].wanted = wanted
        return MustWait(other.id, now + RETRY)

    def waits_for(self, first: str, last: str) -> bool:
        """Directly, or through others."""
        for _ in self.scripts:
            if first not in self.scripts:
                break
            if (first := self.scripts[first].waits_for) == last:
                return True
        return False

    def _step_aside(self, world: World, human: str, wanted: DynamicObstacle, *, returning: bool) -> bool:
        script, person = self.scripts[human], world.people[human]
        if script.cornered_until > world.time or not needs.is_afoot(world, human):
            return False
        if script.may_oblige and not any(job.clear_of for job in script.jobs):
            aside = Job.unasked(human, needs.way_to_stances(world))
            aside.clear_of, self.favours = wanted, self.favours + 1
            back = needs.way_to_place(world, self.mover(world, human).spots[-1], person.place.heading)
            moving_on = any(each.affordance.brings_to_stance for each in script.next_actions)
            has_place = not (moving_on or any(job.obliging for job in script.jobs))
            script.oblige(world.time, aside, *[Job.unasked(human, back)] * (returning and has_place))
        return True


def _heads_for(own: DynamicObstacle, other: DynamicObstacle, when: float) -> bool:
    """To stop would not help someone who is being run into from behind."""
    before, at = own.at(np.array([when - 0.5, when]))
    return bool((at - before) @ (other.at(np.array([when]))[0] - before) > 0.0)
