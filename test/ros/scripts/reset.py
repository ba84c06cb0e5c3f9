"""OUT: put the scene back to its start."""

from probe import Probe, report
from std_srvs.srv import Trigger

report(success=Probe().call(Trigger, "reset").success)
