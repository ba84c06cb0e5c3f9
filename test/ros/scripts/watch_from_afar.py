"""OUT RUNS: wait until the room has been played so many times."""

import sys

from probe import Probe, report
from visualization_msgs.msg import MarkerArray

from ahmss_ros import qos

ACTIONS_A_RUN = 9

probe = Probe()
markers, wanted = (
    probe.listen(MarkerArray, "markers", qos.latched(), raw=True),
    ACTIONS_A_RUN * int(sys.argv[2]),
)
for count in range(1, wanted + 1):
    probe.until(lambda count=count: sum(each["status"] != "running" for each in probe.records) >= count)
probe.until(lambda: markers)
report(records=probe.records, nodes=sorted(probe.node.get_node_names()))
