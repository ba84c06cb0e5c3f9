"""OUT: publish a guest who slides along y, and note what is predicted for that body and for ann."""

from geometry_msgs.msg import PoseArray, TransformStamped
from probe import Probe, nanoseconds, report
from rclpy.time import Time
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from ahmss_msgs.msg import World
from ahmss_ros import qos

LIMBS = {"shoulder": (0.17, 0.5), "elbow": (0.18, 0.22), "wrist": (0.18, -0.03)}
LIMBS |= {"hip": (0.09, 0.0), "knee": (0.09, -0.42), "ankle": (0.09, -0.84)}
JOINTS = {
    f"{side}_{name}": (0.0, sign * y, z)
    for side, sign in (("l", 1), ("r", -1))
    for name, (y, z) in LIMBS.items()
}
QUARTER_TURN = 0.5**0.5


def transform(parent, child, place, seconds=0.0):
    message = TransformStamped(child_frame_id=child)
    message.header.frame_id, message.header.stamp = parent, Time(seconds=seconds).to_msg()
    shift = message.transform.translation
    shift.x, shift.y, shift.z = place
    return message


def plain(message):
    return {
        "frame": message.header.frame_id,
        "seconds": nanoseconds(message.header.stamp) / 1e9,
        "centres": [[pose.position.x, pose.position.y, pose.position.z] for pose in message.poses],
    }


probe = Probe()
heard = {id: probe.listen(PoseArray, f"humans/bodies/{id}/predicted_centres") for id in ("ann", "guest")}
markers, worlds = probe.listen(MarkerArray, "prediction_markers"), probe.listen(World, "world")
moving = probe.node.create_publisher(TFMessage, "/tf", 100)
static = probe.node.create_publisher(TFMessage, "/tf_static", qos.latched())
joints = [
    transform("body_guest", f"{n}_guest", at) for n, at in (JOINTS | {"head": (0.0, 0.0, 0.64)}).items()
]
static.publish(TFMessage(transforms=joints))

seconds = 100.0
while len(heard["guest"]) < 25:
    assert seconds < 300, "the guest was not predicted"
    seconds += 0.08
    root = transform("map", "body_guest", (5.0, 1.2 * (seconds - 100), 0.91), seconds)
    root.transform.rotation.z = root.transform.rotation.w = QUARTER_TURN
    moving.publish(TFMessage(transforms=[root]))
    probe.wait(0.08)

probe.until(lambda: worlds)
probe.call(Trigger, "resume")
probe.until(lambda: worlds[-1].time > 3.5)
report(
    **{id: [plain(each) for each in messages] for id, messages in heard.items()},
    markers=sorted({marker.ns for array in markers for marker in array.markers}),
)
