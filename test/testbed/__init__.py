"""Real ROS 2 Jazzy for tests, on a machine that has none installed.

`prepare()` sets the bed up and builds the repository's packages on it. A `Graph` runs processes there.
"""

from testbed.bed import Bed, prepare
from testbed.errors import BedError, BedUnavailable, BuildFailed
from testbed.graph import Graph
from testbed.process import Process

__all__ = ["Bed", "BedError", "BedUnavailable", "BuildFailed", "Graph", "Process", "prepare"]
