"""The qualities of service of our topics. All are reliable."""

from rclpy.qos import DurabilityPolicy, QoSProfile

STREAM = QoSProfile(depth=100)


def latched(depth: int = 1) -> QoSProfile:
    """A late joiner gets the last `depth` messages."""
    return QoSProfile(depth=depth, durability=DurabilityPolicy.TRANSIENT_LOCAL)
