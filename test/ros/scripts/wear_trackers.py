"""OUT FRAME X Y Z: hold a right palm there, fingers along y, among poses that are no good."""

import sys
from math import nan, sqrt

from geometry_msgs.msg import PoseStamped
from probe import Probe, report

from ahmss_core.spatial import Pose
from ahmss_msgs.msg import World
from ahmss_ros.geometry import write_pose

probe, frame = Probe(), sys.argv[2]
good = Pose(tuple(map(float, sys.argv[3:])), (sqrt(0.5), 0.0, 0.0, sqrt(0.5)))
sent = {
    "right_palm": (frame, good),
    "left_palm": ("elsewhere", good),
    "back": (frame, Pose((nan, 0.0, 1.0))),
}
worlds, messages = probe.listen(World, "world"), {}
for name, (frame_id, pose) in sent.items():
    message = PoseStamped(pose=write_pose(pose))
    message.header.frame_id = frame_id
    messages[probe.node.create_publisher(PoseStamped, f"trackers/ann/{name}", 1)] = message
probe.until(lambda: worlds and all(each.get_subscription_count() for each in messages))

until = worlds[-1].time + 3.0
while worlds[-1].time < until:
    for publisher, message in messages.items():
        publisher.publish(message)
    probe.wait(0.02)
report(posture=list(worlds[-1].people[0].posture), statuses=[each["status"] for each in probe.records])
