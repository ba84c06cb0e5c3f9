"""The bed itself: real rclpy processes find each other, and leave nothing behind."""

import re
from pathlib import Path

from testbed import Bed, Graph

TALKER = """
import rclpy
from geometry_msgs.msg import TransformStamped
from tf2_msgs.msg import TFMessage

rclpy.init()
node = rclpy.create_node("talker")
publisher = node.create_publisher(TFMessage, "/tf", 1)
message = TFMessage(transforms=[TransformStamped(child_frame_id="cup")])
message.transforms[0].transform.translation.z = 0.74
node.create_timer(0.1, lambda: publisher.publish(message))
rclpy.spin(node)
"""

LISTENER = """
import rclpy
from rclpy.executors import ExternalShutdownException
from tf2_msgs.msg import TFMessage

def report(message):
    for frame in message.transforms:
        print("heard", frame.child_frame_id, frame.transform.translation.z)

rclpy.init()
node = rclpy.create_node("listener")
node.create_subscription(TFMessage, "/tf", report, 1)
try:
    rclpy.spin(node)
except (KeyboardInterrupt, ExternalShutdownException):
    pass
finally:
    print("stopped")
"""


def test_two_processes_talk_and_leave_nothing_behind(bed: Bed, tmp_path: Path) -> None:
    with Graph(bed, tmp_path) as graph:
        talker = graph.start(bed.python, "-c", TALKER, name="talker")
        listener = graph.start(bed.python, "-c", LISTENER, name="listener")
        listener.wait_for(r"^heard cup 0\.74$")
        segments = re.findall(r"/dev/shm/fastrtps_[0-9a-f]+", Path(f"/proc/{talker.pid}/maps").read_text())
        talker.kill()

    assert not listener.running
    assert "stopped" in listener.log
    assert [name for name in segments if Path(name).exists()] == []
