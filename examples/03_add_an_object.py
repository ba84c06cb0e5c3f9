"""Use an object type of your own. All that is known about a lamp is in lamp.yaml."""

from pathlib import Path

import ahmss

scenario = ahmss.load(Path(__file__).with_name("study.yaml"))
for offer in ahmss.actions(scenario, "lamp"):
    print(offer.usage)

run = ahmss.run(scenario, rate=30)
lit = run.values("lamp", "lit") > 0.5
print(f"The lamp lights at {run.times[lit][0]:.1f} s")
