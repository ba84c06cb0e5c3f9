"""A frame of the world as a message."""

from math import isfinite

from ahmss_core.plan_json import dump_scene
from ahmss_core.ros_names import ROOT_FRAME
from ahmss_core.scene import Scene
from ahmss_core.world import Activity, Hold, Person, ThingState, World
from ahmss_msgs import msg
from ahmss_ros.geometry import doubles, read_pose, read_posture, write_pose


class WorldWriter:
    """Reuses the message of each object that has not changed, since messages are costly to build."""

    def __init__(self) -> None:
        self._written: dict[str, tuple[ThingState, msg.ObjectState]] = {}

    def write(self, world: World) -> msg.World:
        """The stamp, `tick` and `busy` are left to the caller."""
        for id, state in world.things.items():
            if id not in self._written or self._written[id][0] is not state:
                self._written[id] = state, _write_thing(id, state)
        message = msg.World(
            scene_id=dump_scene(world.scene).id,
            time=float(world.time),
            people=[_write_person(id, person) for id, person in world.people.items()],
            objects=[self._written[id][1] for id in world.things],
        )
        message.header.frame_id = ROOT_FRAME
        return message


def read_world(message: msg.World, scene: Scene) -> World:
    """Raises ValueError if it is not a whole frame of that scene, in finite numbers."""
    people = {person.id: _read_person(person) for person in message.people}
    things = {thing.id: _read_thing(thing) for thing in message.objects}
    if people.keys() != scene.humans.keys() or things.keys() != scene.things.keys():
        raise ValueError("the people and objects are not those of the scene")
    return World(scene, message.time, people, things)


def _write_person(id: str, person: Person) -> msg.PersonState:
    return msg.PersonState(
        id=id,
        posture=doubles(person.posture),
        support=person.support,
        holds=[
            msg.Hold(side=side, object=thing, grip=grip, part_in_wrist=write_pose(pose), carried=carried)
            for side, (thing, grip, pose, carried) in person.holds.items()
        ],
        activities=[msg.Activity(**activity._asdict()) for activity in person.activities],
    )


def _read_person(message: msg.PersonState) -> Person:
    return Person(
        read_posture(message.posture),
        message.support,
        {
            hold.side: Hold(hold.object, hold.grip, read_pose(hold.part_in_wrist), hold.carried)
            for hold in message.holds
        },
        tuple(Activity(each.algorithm, each.object, each.phase) for each in message.activities),
    )


def _write_thing(id: str, state: ThingState) -> msg.ObjectState:
    return msg.ObjectState(
        id=id,
        parent=state.parent,
        parent_part=state.parent_part,
        pose=write_pose(state.pose),
        state_names=list(state.values),
        state_values=doubles(state.values.values()),
    )


def _read_thing(message: msg.ObjectState) -> ThingState:
    pose, values = read_pose(message.pose), dict(zip(message.state_names, message.state_values, strict=True))
    if not isfinite(sum((*pose.position, *pose.rotation, *values.values()))):
        raise ValueError(f"{message.id} has a number that is not finite")
    return ThingState(pose, values, message.parent, message.parent_part)
