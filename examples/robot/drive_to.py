"""Drive the robot of robot.launch.py to a goal, by /odom, /scan and a map.

See docs/how-to/robot-among-people.md.
"""

import argparse
from math import atan2, radians
from pathlib import Path

import numpy as np
import rclpy
from geometry_msgs.msg import Twist, Vector3
from nav_msgs.msg import Odometry
from pilot import Grid, Pilot, Place
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import LaserScan

from ahmss_ros.network import confined

LATEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)


class Driver(Node):
    """This node answers each scan with a velocity."""

    def __init__(self, pilot: Pilot) -> None:
        super().__init__("drive_to")
        self._pilot = pilot
        self._odometry: Place | None = None
        self._commands = self.create_publisher(Twist, "cmd_vel", 1)
        self.create_subscription(Odometry, "odom", self._take_odometry, LATEST)
        self.create_subscription(LaserScan, "scan", self._take_scan, LATEST)

    def _take_odometry(self, message: Odometry) -> None:
        at, turn = message.pose.pose.position, message.pose.pose.orientation
        self._odometry = Place(at.x, at.y, 2 * atan2(turn.z, turn.w))

    def _take_scan(self, scan: LaserScan) -> None:
        if self._odometry is None:
            return
        ranges = np.array(scan.ranges)
        angles = scan.angle_min + scan.angle_increment * np.arange(len(ranges))
        hit = np.isfinite(ranges)
        hits = ranges[hit, None] * np.column_stack([np.cos(angles[hit]), np.sin(angles[hit])])
        speed, turning = self._pilot.steer(self._odometry, hits)  # the lidar is over the robot's middle
        self._commands.publish(Twist(linear=Vector3(x=speed), angular=Vector3(z=turning)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("map", type=Path, help="a file from `ahmss map`")
    parser.add_argument("--start", type=float, nargs=3, required=True, metavar=("X", "Y", "DEGREES"))
    parser.add_argument("--goal", type=float, nargs=2, required=True, metavar=("X", "Y"))
    given = parser.parse_args()
    x, y, degrees = given.start
    pilot = Pilot(Grid(given.map), Place(x, y, radians(degrees)), tuple(given.goal))
    with confined():  # to this machine, as the graph is
        rclpy.init()
    driver = Driver(pilot)
    try:
        while not pilot.has_arrived:
            rclpy.spin_once(driver)
    except (KeyboardInterrupt, ExternalShutdownException):
        raise SystemExit("stopped on the way") from None
    print(f"arrived at {pilot.place.x:.2f}, {pilot.place.y:.2f}")


if __name__ == "__main__":
    main()
