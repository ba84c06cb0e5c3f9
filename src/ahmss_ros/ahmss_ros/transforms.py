"""Transforms as /tf messages."""

from collections.abc import Iterable

from builtin_interfaces.msg import Time
from geometry_msgs.msg import TransformStamped
from tf2_msgs.msg import TFMessage

from ahmss_core.spatial import Pose
from ahmss_ros.geometry import fill_pose


class TransformWriter:
    """Keeps each frame's message and changes only what has moved, since messages are costly to build."""

    def __init__(self) -> None:
        self._written: dict[str, tuple[Pose, TransformStamped]] = {}

    def write(self, transforms: Iterable[tuple[str, str, Pose]], stamp: Time) -> TFMessage:
        """Each is a parent frame, a child frame, and the child's pose in the parent."""
        written = {}
        for parent, child, pose in transforms:
            last, message = self._written.get(child) or (None, TransformStamped(child_frame_id=child))
            message.header.stamp, message.header.frame_id = stamp, parent
            if pose != last:
                fill_pose(message.transform.translation, message.transform.rotation, pose)
            written[child] = pose, message
        self._written = written
        return TFMessage(transforms=[message for _, message in written.values()])
