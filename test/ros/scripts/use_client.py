"""OUT: use a paused graph as a program would, through the client, and report what it answered."""

from dataclasses import asdict

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Point
from probe import PATIENCE, Probe, as_plain, report
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from ahmss_core.errors import InputError
from ahmss_msgs.msg import ObjectList
from ahmss_msgs.srv import FindNearest, StartCommand
from ahmss_ros import qos
from ahmss_ros.client import Client

probe, graph, got = Probe("lab/people"), Client("lab/people", timeout=PATIENCE), {}


def ended(goal):
    failure, reason, records = goal.wait()
    return {"failure": failure, "reason": reason, "records": [*map(asdict, records)], "status": goal.status}


def refusal(call, *arguments):
    try:
        call(*arguments)
    except InputError as error:
        return str(error)
    return ""


def latest(kind, topic, quality=None):
    """What a listener that comes now is given."""
    heard = probe.listen(kind, topic, quality or qos.latched())
    probe.until(lambda: heard)
    return as_plain(heard[-1])


got["bad"] = ended(graph.perform("walk to=nan,0"))
got["hindrances"] = {each.action: each.hindrance for each in graph.offers("cup")}

walk = graph.perform("walk to=6,0")
got["stepped"] = [graph.step(10), graph.world().time]
drink = graph.perform("drink cup")
got["refused"] = ended(graph.perform("sit chair", if_busy="refuse"))
queued = probe.call(StartCommand, "start_command", command="walk to=0,0")
got["queued"] = [queued.accepted, queued.queued, queued.reason]
graph.resume()
got["walk"], got["drink"] = ended(walk), ended(drink)
got["feedback"] = [(each.phase, each.progress) for each in drink.feedback]

graph.pause()
graph.cancel()
graph.step(40)
far = graph.perform("walk to=60,0")
waiting = graph.perform("wait seconds=1", if_busy="queue")
graph.step(20)
far.cancel()
graph.resume()
got["cancelled"], got["after_cancel"] = ended(far), ended(waiting)
got["failed"] = ended(graph.perform("drink cup"))

graph.pause()
graph.add_object("desk", {"type": "table", "at": (0, 3)})
graph.add_object("mug", "type: cup, rests_on: desk")
graph.add_human("bob", "at: [-3, 0], height: 1.6")
graph.move("desk", "at: [1, 4]")
graph.remove("chair")
got["edit_refusals"] = [
    refusal(graph.add_object, "box", "type: /etc/box.yaml, at: [0, 9]"),
    refusal(graph.add_object, "box", "type: table, at: [.nan, 9]"),
    refusal(graph.add_object, "box", "type: !!python/object/apply:os.getcwd []"),
    refusal(graph.move, "cup", "at: [3, 3]"),
    refusal(graph.remove, "desk"),
    refusal(graph.step, 10**9),
]
got["objects"] = {each.id: as_plain(each) for each in graph.objects()}
nearest = [
    probe.call(FindNearest, "find_nearest", point=Point(x=x, y=21.0, z=1.0)) for x in (6.3, float("nan"))
]
got["nearest"] = [(each.success, each.object, each.distance) for each in nearest]

got["late"] = {
    "objects": [each["id"] for each in latest(ObjectList, "objects")["objects"]],
    "urdf": latest(String, "humans/bodies/bob/urdf")["data"][:300],
    "tf": {each["child_frame_id"]: each for each in latest(TFMessage, "/tf", qos.STREAM)["transforms"]},
    "markers": sorted({each["ns"] for each in latest(MarkerArray, "markers", qos.STREAM)["markers"]}),
}
got["health"] = latest(DiagnosticArray, "/diagnostics", qos.STREAM)["status"][0] | {"level": None}

cut_off = graph.perform("walk to=0,-3", "bob")
graph.reset()
world = graph.world()
got["reset"] = [ended(cut_off), world.time, sorted(world.things), sorted(world.people)]
graph.close()
report(**got)
