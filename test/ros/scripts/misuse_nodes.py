"""OUT: stand in for the main node, and ask the idle algorithm and the space server for right and wrong."""

import json
from itertools import count

from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from probe import Probe, report

import ahmss
from ahmss_core.contracts import plan_json
from ahmss_core.contracts.host import LocalHost, Query
from ahmss_core.contracts.inputs import LiveInputs
from ahmss_core.contracts.planning import PhaseTiming, Task
from ahmss_msgs.msg import Scene
from ahmss_msgs.srv import GetWorld, Plan, PutWorld, Step
from ahmss_ros.step_messages import write_query

probe, numbers = Probe(), count(1)
world = ahmss.load("room").world
scene = plan_json.dump_scene(world.scene)
task = Task(world, "instructor", "floor", world.scene.things["floor"].while_supporting.human.settings)
timing = PhaseTiming(0.0, 0.0)
planned = plan_json.dump(plan_json.TimingAndTrack, (timing, LocalHost.named("idle").plan(task, timing)))


def transition(**which):
    return probe.call(ChangeState, "idle_algorithm/change_state", transition=Transition(**which)).success


def start(**changes):
    fields = {"method": "start", "instance": 1, "scene": Scene(**scene._asdict())}
    fields |= {"task": plan_json.dump_task(task), "argument": planned}
    response = probe.call(Plan, "idle_algorithm/plan", number=next(numbers), **fields | changes)
    return response.outcome == response.DONE, response.reason


def step(time, number=None, posture=task.person.posture):
    queries = [write_query(Query(1, time, LiveInputs(posture)))]
    (answer,) = probe.call(
        Step, "idle_algorithm/step", number=number or next(numbers), queries=queries
    ).answers
    return answer.fault or list(answer.proposal[0].posture)


def put(tick, scene_json="", spoil=lambda _: None):
    data = json.loads(plan_json.dump_world(world))
    spoil(data)
    fields = {"scene": Scene(id=scene.id, json=scene_json), "world": json.dumps(data), "records": "[]"}
    response = probe.call(PutWorld, "space_server/put_world", number=tick, tick=tick, **fields)
    return response.needs_scene, response.reason


def not_a_number(data):
    data["people"]["instructor"]["posture"][0] = float("nan")


def own_parent(data):
    data["things"]["chair"]["parent"] = "chair"


report(
    invalid_transitions=[
        transition(id=Transition.TRANSITION_ACTIVATE),
        transition(id=200),
        transition(label="x"),
    ],
    unconfigured=[start(), step(0.0)],
    activated=[transition(label="configure"), transition(label="activate")],
    bad_plans=[start(scene=Scene(id=scene.id)), start(task="{"), start(method="eval"), start(argument="[]")],
    started=start(),
    steps={"first": step(0.0, 100), "retry": step(1.0, 100), "next": step(1.0, 101)},
    bad_step=step(0.0, posture=task.person.posture[:5]),
    deactivated=[transition(label="deactivate"), step(0.0)],
    reactivated=[transition(label="activate"), step(0.0)],
    world_at_first=probe.call(GetWorld, "get_world").available,
    puts=[put(1), put(2, scene.json), put(3, spoil=not_a_number), put(4, spoil=own_parent)],
    tick_served=probe.call(GetWorld, "get_world").world.tick,
)
