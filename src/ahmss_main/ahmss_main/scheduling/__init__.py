"""Decides whose turn it is, asks for plans, and commits them. Only this package sees all people at once.

`scheduler` is the entry. People share four things:

- `execution.locks` says who has set out to use an object, so that `turn_taking` has a latecomer wait or be
  refused. Main counts an object's users against its `capacity`, and the algorithm chooses the place.
- `execution.reservations` has the committed routes. Whoever planned first keeps their route.
- `room_turns` lets the first to arrive at a cramped object go first.
- `planning.wait_graph` sees that nobody waits for someone who is waiting for them. One of the two makes way
  instead.

One person never changes another's state. Planning returns a Favour, which the scheduler pushes onto the
other's agenda.

All planning is a job (`jobs`): a pure function and its request. Offline, the tick waits for it. In real time:

1. `agents.next_plan` tells what a person will do next, and `real_time_plans` submits it ahead of its time.
   Live commands go first, and then the earliest deadline. The snapshot is taken only when a worker is nearly
   free, so that it is fresh.
2. A worker plays a copy of the playback up to the plan's start, and plans from there
   (`planning.planning_ahead`).
3. `commit_checks` has it planned again if the reservations or the objects near its route have changed
   meanwhile.
4. `planning.delaying` moves a plan that came late.

Joining a mix and validating a plan again are jobs too. A wait, a lasting phase and a stop are planned inside
the tick.

Four times a second the loop looks for what no plan could foresee, through `lookout`, `supervision`,
`onlookers`, `standing_robots` and `improvisers`. A walker then changes course (`course_changes`), or halts
and is planned again.
"""
