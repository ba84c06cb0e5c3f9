"""OUT FRAMES: publish a guest who slides along y, then the /tf of FRAMES, and note what is predicted."""

import sys
from pathlib import Path

from geometry_msgs.msg import PoseArray, TransformStamped
from probe import Probe, nanoseconds, report
from rclpy.serialization import deserialize_message
from rclpy.time import Time
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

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


def play(id, frames):
    """Each frame's prediction is waited for, so that a slow machine loses none."""
    heard = probe.listen(PoseArray, f"humans/bodies/{id}/predicted_centres")
    for number, frame in enumerate(frames):
        moving.publish(frame)
        if heard:
            stamp = nanoseconds(frame.transforms[0].header.stamp)
            probe.until(lambda stamp=stamp: nanoseconds(heard[-1].header.stamp) > stamp + 0.49e9)
        else:  # the topic is made with the first prediction, and takes a moment to be found
            probe.wait(0.1 * number)
    return [plain(each) for each in heard]


def guest_at(seconds):
    root = transform("map", "body_guest", (5.0, 1.2 * seconds, 0.91), 100 + seconds)
    root.transform.rotation.z = root.transform.rotation.w = QUARTER_TURN
    return TFMessage(transforms=[root])


probe = Probe()
markers = probe.listen(MarkerArray, "prediction_markers")
moving = probe.node.create_publisher(TFMessage, "/tf", 100)
static = probe.node.create_publisher(TFMessage, "/tf_static", qos.latched())
joints = [
    transform("body_guest", f"{n}_guest", at) for n, at in (JOINTS | {"head": (0.0, 0.0, 0.64)}).items()
]
static.publish(TFMessage(transforms=joints))
probe.until(lambda: moving.get_subscription_count() and static.get_subscription_count())
ours = Path(sys.argv[2]).read_text().split()
report(
    guest=play("guest", [guest_at(0.08 * n) for n in range(25)]),
    ann=play("ann", [deserialize_message(bytes.fromhex(each), TFMessage) for each in ours]),
    markers=sorted({marker.ns for array in markers for marker in array.markers}),
)
