"""OUT SECONDS: give the nodes that can be found within so long."""

import sys

from probe import Probe, report

probe = Probe()
probe.wait(float(sys.argv[2]))
report(nodes=sorted(probe.node.get_node_names()))
