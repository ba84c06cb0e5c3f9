"""OUT COMMAND: give a command, say when its person is under way, and report how it ends."""

import sys

from diagnostic_msgs.msg import DiagnosticArray
from probe import Probe, report

from ahmss_msgs.msg import World
from ahmss_msgs.srv import StartCommand

probe, command = Probe(), sys.argv[2]
worlds = probe.listen(World, "world")
assert probe.call(StartCommand, "start_command", command=command).accepted


def record():
    return next((each for each in probe.records if each["command"] == command), None)


probe.until(lambda: record() and worlds and worlds[-1].time > record()["start"])
print("under way")
probe.until(lambda: record()["status"] != "running" and worlds[-1].time > record()["end"])
person, health = worlds[-1].people[0], probe.listen(DiagnosticArray, "/diagnostics")
probe.until(lambda: health)
report(
    record=record(),
    statuses=[each["status"] for each in probe.records],
    health=health[-1].status[0].message,
    posture=list(person.posture),
    running=[each.algorithm for each in person.activities],
)
