"""OUT: let a paused graph play its scripts, and give the main node's figures. It adds little load."""

from diagnostic_msgs.msg import DiagnosticArray
from probe import Probe, report
from std_srvs.srv import Trigger

from ahmss_msgs.srv import GetWorld

probe = Probe()
health = probe.listen(DiagnosticArray, "/diagnostics")
probe.call(Trigger, "resume")
while probe.call(GetWorld, "get_world").world.busy:
    probe.wait(1.0)
probe.call(Trigger, "pause")
probe.until(lambda: health and health[-1].status[0].message == "paused")
report(**{each.key: float(each.value) for each in health[-1].status[0].values})
