"""Publishes the main node's health on /diagnostics."""

from time import monotonic

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node
from rclpy.qos import QoSProfile

from ahmss_main.pacing import Latencies

PERIOD = 1.0  # seconds by the wall, so that it goes on while a simulation is paused


class Diagnostics:
    def __init__(self, node: Node) -> None:
        self._node, self._next, self._missed = node, 0.0, 0
        self._topic = node.create_publisher(DiagnosticArray, "/diagnostics", QoSProfile(depth=10))

    @property
    def due(self) -> bool:
        return monotonic() >= self._next

    def report(
        self, ticks: Latencies, missed: int, skipped: int, missing: list[str], *, paused: bool
    ) -> None:
        """The figures count from the node's start. The level is for the last period."""
        level, message = DiagnosticStatus.OK, "paused" if paused else "running"
        if missing:
            level, message = DiagnosticStatus.ERROR, f"not on the graph: {', '.join(missing)}"
        elif missed > self._missed:
            level, message = DiagnosticStatus.WARN, f"missed {missed - self._missed} ticks"
        values = {
            "ticks": ticks.count,
            "missed_ticks": missed,
            "skipped_frames": skipped,
            "mean_tick_ms": round(1000 * ticks.mean, 3),
            "longest_tick_ms": round(1000 * ticks.longest, 3),
        }
        status = DiagnosticStatus(
            level=level,
            name=self._node.get_fully_qualified_name(),
            message=message,
            hardware_id="ahmss",
            values=[KeyValue(key=key, value=str(value)) for key, value in values.items()],
        )
        array = DiagnosticArray(status=[status])
        array.header.stamp = self._node.get_clock().now().to_msg()
        self._topic.publish(array)
        self._next, self._missed = monotonic() + PERIOD, missed
