"""Carries out one person's committed plans: starts and ends their phases, and breaks them off."""

from collections.abc import Collection
from dataclasses import replace
from weakref import WeakKeyDictionary

from ahmss_core.contracts.plans import AgentStatus, Plan, PlannedPhase, Validity
from ahmss_core.errors import ActionFailed
from ahmss_core.geometry.collisions import Forecast
from ahmss_core.geometry.landing import brought_down
from ahmss_core.geometry.traffic import DynamicObstacle
from ahmss_core.runs.recording import YIELDING, PhaseRecord
from ahmss_core.scene import needs
from ahmss_core.scene.actions import Action
from ahmss_core.scene.grippers import Exchange
from ahmss_core.scene.world import Activity, World
from ahmss_core.spatial import Pose
from ahmss_main.agents.agenda import CANCELLED, POLL_SECONDS, Agenda
from ahmss_main.animation import effects
from ahmss_main.animation.control import AlgorithmControl
from ahmss_main.animation.playback import Playback
from ahmss_main.animation.running import LEGS, NEVER, Running
from ahmss_main.execution.action_execution import PLAYING, ActionState, Execution, Role
from ahmss_main.execution.locks import ObjectLocks
from ahmss_main.execution.reservations import ReservationTable
from ahmss_main.planning.prerequisites import APPROACHES
from ahmss_main.planning.traffic import ARM_REACH, CARRYING_REACH

HOLDING_ON_SECONDS = 0.1  # between two looks at a gripper that a hand waits for
TOO_LATE = 0.7  # seconds before a hand moves something, when the legs are already set to go along


class Agent:
    """Joins a person's agenda to their playback. It knows nothing of other people, and never plans."""

    def __init__(
        self,
        id: str,
        agenda: Agenda,
        control: AlgorithmControl,
        locks: ObjectLocks,
        reservations: ReservationTable,
    ) -> None:
        self.id, self.agenda, self.playback = id, agenda, Playback(id)
        self._control, self._locks, self._reservations = control, locks, reservations
        self.due = NEVER
        """When the scheduler must next update the person."""
        self.validity: Validity | None = None
        """What the latest plan was validated against."""
        self.wanted_way: DynamicObstacle | None = None
        self.cornered_until = 0.0
        self.noticed = frozenset[str]()
        """The robots that the person ignores, but that stand still close by."""
        self.squeezes_past = ""
        """The robot that the latest plan takes for furniture, for as long as that stands still."""
        self.changed_objects = False
        """Whether the last update finished moving an object, which may spoil the plans of others."""
        self._owners: WeakKeyDictionary[PlannedPhase, Execution] = WeakKeyDictionary()
        self._cancelled: set[int] = set()  # commands that are to be broken off as soon as they can be
        self._replanning = False
        self._begun: list[Execution] = []  # those whose first phase has started, and that have not ended

    @property
    def moves_a_part(self) -> bool:
        return any(each.planned and each.object_instance for each in self.playback.running)

    @property
    def improvising(self) -> list[Execution]:
        """The actions that could not be validated beforehand, and have gone well so far."""
        phases = (each.planned for each in self.playback.running if each.planned and each.planned.improvised)
        return [self._owners[each] for each in phases if not self._owners[each].mishap]

    @property
    def aims(self) -> set[str]:
        """The people and objects that a gesture is following."""
        playing = (each for each in self.playback.moving if self._owners[each].state is ActionState.RUNNING)
        return {aim for each in playing if isinstance(aim := each.action.aim, str)}

    def forecast(self, world: World) -> Forecast | None:
        """Return how the body will move where it is. Those who travel are kept clear of as discs instead."""
        phases = [each for each in self.playback.planned if each.motion]
        if any(each.has_legs or each.improvised for each in phases):
            return None
        if phases and self.validity:
            return self.validity.forecast
        may_leave = self.agenda.waits_for or self.agenda.sets_off_at(world.time)
        return None if may_leave and needs.is_afoot(world, self.id) else Forecast.of([world], self.id)

    def moves_until(self, now: float) -> float:
        """Return when the planned motion is over, or a moment from now if one is about to be planned."""
        soon = now + POLL_SECONDS * self.agenda.sets_off_at(now)
        return max([soon, *(each.stop for each in self.playback.planned if each.motion)])

    def obstacle(self, world: World) -> DynamicObstacle:
        """Return the person's disc. It is wider while they stand and hold out an arm, or hold something."""
        obstacle = self._reservations.obstacle_of(world, self.id)
        if obstacle.end > world.time:
            return obstacle
        reaching = any(each.action.holds_out_an_arm for each in self.agenda.under_way)
        wider = ARM_REACH if reaching else CARRYING_REACH * bool(world.people[self.id].holds)
        return replace(obstacle, radius=obstacle.radius + wider) if wider else obstacle

    def status(self, world: World) -> AgentStatus:
        agenda, executions = self.agenda, self.agenda.executions
        return AgentStatus(
            id=self.id,
            route=self._reservations.route_of(self.id),
            obstacle=self.obstacle(world),
            busy_parts=frozenset().union(*(each.planned.claims for each in agenda.under_way if each.planned)),
            is_busy=agenda.is_busy,
            has_unplanned=bool(agenda.unplanned),
            sets_off=agenda.sets_off_at(world.time),
            moves_on=any(each.affordance.brings_to_stance for each in agenda.next_actions),
            forecast=self.forecast(world),
            waits_for=agenda.waits_for,
            wanted_way=self.wanted_way,
            may_yield=agenda.may_yield,
            is_doing_favour=any(each.is_favour for each in executions),
            is_stepping_aside=any(each.clear_of for each in executions),
            is_cornered=self.cornered_until > world.time,
            noticed=self.noticed,
        )

    def ignored(self, world: World) -> set[str]:
        """Return the robots and people that the person takes no notice of for now."""
        return world.scene.ignored_by(self.id) - self.noticed

    def owner_of(self, phase: PlannedPhase) -> Execution:
        return self._owners[phase]

    def next_event(self, now: float) -> float:
        return min(self.agenda.next_event(now), self.playback.next_event)

    def wake(self, time: float) -> None:
        self.due = min(self.due, time)

    def take_on(self, plan: Plan, executions: list[Execution]) -> None:
        """Set a plan going. `executions` are those of its intents."""
        owners = []
        for planned in plan.actions:
            owner = executions[planned.intent]
            if planned.is_approach:
                owner = Execution(
                    planned.action, owner.record, Role.FAVOUR if owner.is_favour else Role.IMPLIED
                )
            owner.run(planned)
            if plan.validity:
                owner.counts_on = _robots_under(executions[planned.intent].action, plan.validity.world)
            owners.append(owner)
            if owner.role is Role.REQUESTED and owner.action.affordance.chooses_hand:
                owner.record.hand = planned.hand
            if not planned.needs_object:
                self._locks.release(owner)
        if plan.remedy:
            intent, remedy = plan.remedy
            executions[intent].tried |= {remedy}
        self.agenda.under_way += owners
        self.validity, self.squeezes_past = plan.validity or self.validity, plan.squeezes_past
        self._owners.update({each: owners[each.owner] for each in plan.phases})
        for each in sorted(plan.phases, key=lambda each: each.start):
            _record(each, self._owners[each])
        self.playback.expect(plan.phases, self._control)

    def end_due(self, world: World) -> World:
        """End and stop the phases whose time has come, and bring about their effects."""
        for running in list(self.playback.running):
            if running.planned is None:
                continue
            owner, phase = self._owners[running.planned], running.phase
            if not running.ended and running.planned.end <= world.time:
                if self._waits_for_gripper(running, world):
                    continue
                # A partner takes nothing that is no longer held out.
                takes = phase.then.take and not world.people[self.id].hand_carrying(owner.action.object)
                giving = owner.partner if owner.is_favour and takes else None
                offered = giving is None or (giving.partner is owner and giving.record.status == "running")
                world = self.playback.end(running, world, with_effects=offered)
                self.changed_objects |= bool(phase.object or phase.then.leave_on)
                if giving and offered:
                    giving.partner = None
            if running.stop <= world.time:
                self.playback.stop(running, self._control)
                first, *others = owner.action.affordance.phases
                if first.throughout and others and phase is others[-1]:  # only the legs are left
                    owner.allow_interruption()
                    self._locks.release(owner)
        return world

    def start_due(self, world: World) -> World:
        for planned in self.playback.due_to_start(world.time):
            owner, phase = self._owners[planned], planned.phase
            # Someone else may have got there first, while this person was on the way.
            begins = phase is owner.action.affordance.phases[0] and not owner.is_favour
            if begins and (reason := needs.objection(world, self.id, owner.action)):
                raise ActionFailed("condition", reason)
            if begins:
                self._begun.append(owner)
            if phase.commits_action:
                owner.forbid_interruption()
            world = self.playback.start(planned, world, self._control)
        return world

    def tidy_up(self, world: World) -> World:
        """Bring about the `if_broken_off` of each action that has just been cancelled, stopped or failed."""
        for each in [each for each in self._begun if each.state not in PLAYING]:
            self._begun.remove(each)
            if each.is_stopping or each.record.status not in ("running", "done"):
                world = effects.as_broken_off(world, each.action)
        return world

    def as_if_stopped(self, world: World) -> World:
        """Return the world as the person would leave it if they vanished: with nothing left in the air."""
        for each in self.playback.running:
            if each.planned and each.phase.then.lands and not each.ended:
                world = brought_down(world, each.planned.action.object)
        for execution in self._begun:
            world = effects.as_broken_off(world, execution.action)
        return world

    def with_activities(self, world: World) -> World:
        """Return the world with the person's running algorithms listed in it, and any robot given way to."""
        activities = tuple(
            Activity(instance.motion.algorithm, each.object, (each.wait or each.phase).name)
            for each in self.playback.running
            for instance in each.instances
        )
        if (other := self.agenda.yields_to) in world.things and world.scene.things[other].drive:
            activities += (Activity("", other, YIELDING),)
        return world.with_person(self.id, replace(world.people[self.id], activities=activities))

    def cancel(self, ids: Collection[int], now: float) -> None:
        self.agenda.drop_queued(ids, "cancelled", CANCELLED, now)
        self._cancelled |= set(ids)

    def plan_afresh(self) -> None:
        """Stop the legs, and have what needs them planned again from there."""
        self._replanning = True

    def can_plan_afresh(self, now: float) -> bool:
        """Tell whether `plan_afresh` would stop the legs at once."""
        tied = self.agenda.tied_to_route
        return bool(tied) and not self._is_too_late(tied, now)

    def interrupt(self, now: float) -> None:
        """Break off what was cancelled or interrupted, or must be planned afresh, once all of it can be."""
        agenda, interrupted = self.agenda, self.agenda.interrupted
        if not (self._cancelled or self._replanning or interrupted):
            return
        ids = self._cancelled | {each.record.command_id for each in interrupted}
        cancelled = [each for each in agenda.executions if each.record.command_id in ids]
        tied = agenda.tied_to_route
        has_legs = any(each.planned and "legs" in each.planned.claims for each in cancelled if each in tied)
        affected = list(dict.fromkeys([*cancelled, *(tied if self._replanning or has_legs else ())]))
        if self._is_too_late(affected, now) or (at_rest := self._break_off(affected, now)) is None:
            return
        dropped = [each for each in self.playback.upcoming if self._owners[each] in affected]
        self.playback.drop(dropped, self._control)
        self._take_back_resting_hands(dropped, affected, now)
        for each in affected:
            each.break_off(now, at_rest, cancelled=each in cancelled)
        agenda.under_way += [each for each in affected if each not in agenda.under_way]
        self.forget_approaches()
        self._cancelled, self._replanning = set(), False
        agenda.end_due(now)

    def leave_route(self, now: float) -> None:
        """Drop all that is tied to the route, with no stop, for a plan that takes over at this moment."""
        tied, playback = self.agenda.tied_to_route, self.playback
        playback.drop([each for each in playback.upcoming if self._owners[each] in tied], self._control)
        for running in [each for each in playback.running if each.layer == LEGS]:
            playback.stop(running, self._control)
        for each in tied:
            each.break_off(now, now, cancelled=False)
        self.forget_approaches()
        self.agenda.end_due(now)

    def forget_approaches(self) -> None:
        """Have each action that needs an exact place go there again, since the person may be elsewhere."""
        for each in self.agenda.executions:
            each.tried -= set(APPROACHES)

    def abandon(self, world: World, failure: ActionFailed) -> World:
        """Fail the line. What is carried stays held, and earlier actions still fade out or fall."""
        self.agenda.fail(failure, world.time)
        self.playback.drop(list(self.playback.upcoming), self._control)
        for each in list(self.playback.running):
            failed = each.planned and self._owners[each.planned].record.status in ("failed", "skipped")
            plays_on = each.phase.then.lands or (each.phase.fade == "out" and not each.phase.touch)
            if failure.code == "algorithm" or (failed and not plays_on):
                self.playback.stop(each, self._control)
                if each.planned and each.planned.has_legs:
                    self._reservations.release(self.id)
                if each.planned and each.phase.posture:
                    world = effects.apply(world, self.id, each.planned.action, each.phase.then, {})
                if each.phase.touch:
                    world = world.without_holds(self.id, each.phase.sides(each.side))
        return world

    def drop_everything(self, reason: str, now: float) -> None:
        self.agenda.drop_all(reason, now)
        self.playback.drop(list(self.playback.upcoming), self._control)
        for each in list(self.playback.running):
            self.playback.stop(each, self._control)

    def _waits_for_gripper(self, running: Running, world: World) -> bool:
        """Prolong a phase that is due to end if a gripper has yet to do its part, and say if so."""
        assert running.planned
        owner, now = self._owners[running.planned], running.planned.end
        exchange = Exchange.ending(world, running.planned.action, running.phase)
        if exchange is None or exchange.may_end(world):
            return False
        wait = running.wait = running.wait or PhaseRecord(exchange.wait, now, now, implied=True)
        owner.prolong(wait, HOLDING_ON_SECONDS)
        self._owners.update(dict.fromkeys(self.playback.prolong(running, HOLDING_ON_SECONDS), owner))
        if self.validity:
            times, postures = self.validity.forecast
            later = Forecast(times + HOLDING_ON_SECONDS * (times > wait.start), postures)
            self.validity = replace(self.validity, forecast=later)
        if failure := exchange.overdue(world, now - wait.start):
            owner.failure = failure
            owner.allow_interruption()
            self.plan_afresh()
        return True

    def _is_too_late(self, executions: list[Execution], now: float) -> bool:
        soon = (each for each in self.playback.upcoming if each.phase.touch and each.start < now + TOO_LATE)
        about_to_touch = {self._owners[each] for each in soon}
        return any(
            each.state is ActionState.UNINTERRUPTIBLE or each.is_stopping or each in about_to_touch
            for each in executions
        )

    def _break_off(self, executions: list[Execution], now: float) -> float | None:
        """Return when the body will be free of them, or None if the legs must first finish."""
        at_rest = now
        for each in self.playback.running:
            if each.planned is None or each.ended or self._owners[each.planned] not in executions:
                continue
            if each.layer != LEGS or each.human_instance is None:
                each.fade_out(now)
            elif route := each.halt(now, self._control):
                self._reservations.reserve(self.id, route)
            else:
                self._owners[each.planned].forbid_interruption()
                return None
            self.playback.abort(each, self._control)
            at_rest = max(at_rest, each.stop)
        return at_rest

    def _take_back_resting_hands(
        self, dropped: list[PlannedPhase], affected: list[Execution], now: float
    ) -> None:
        """Bring forward the way back of a hand that rests on the work, which a fade would drag through it."""
        for held in self.playback.running:
            if not (held.planned and held.ended and held.broken_off > now and held.phase.lasts_until):
                continue
            if (owner := self._owners[held.planned]) not in affected:
                continue
            own = (each for each in dropped if self._owners[each] is owner and each.side == held.side)
            if way_back := next((each for each in own if each.phase.fade == "out"), None):
                held.stop, early = now, way_back.moved_to(now)
                self._owners[early] = owner
                self.playback.expect([early], self._control)
            else:
                held.fade_out(now)


def _robots_under(action: Action, world: World) -> dict[str, Pose]:
    things = world.scene.things
    return {id: world.pose(id) for id in action.carriers(world) if things[id].drive or things[id].gripper}


def _record(planned: PlannedPhase, owner: Execution) -> None:
    """Add a phase to the record that the user sees."""
    phase, record = planned.phase, owner.record
    if not record.phases:
        record.start = planned.start
    end = max(min(planned.stop, owner.end), planned.start)
    goes_on = not phase.uses or (planned.motion and planned.motion.task.under_way)
    if goes_on and record.phases and record.phases[-1].name == phase.name:
        record.phases[-1].end = end  # it has been waiting or walking already
        return
    human, thing = (use.algorithm if use else "" for use in (phase.human, phase.object))
    record.phases.append(
        PhaseRecord(phase.name, planned.start, end, owner.role is not Role.REQUESTED, human, thing)
    )
