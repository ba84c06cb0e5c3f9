"""OUT RATE COMMAND: play the room in one process, and then the command."""

import json
import sys
from dataclasses import asdict
from pathlib import Path

from plain_frames import plain

import ahmss

out, rate, command = sys.argv[1:]
engine = ahmss.start("room", rate=float(rate))
frames = [engine.world]
while engine.busy:
    frames.append(engine.tick())
engine.perform("instructor", command)
while engine.busy:
    frames.append(engine.tick())
results = {"frames": [*map(plain, frames)], "records": [*map(asdict, engine.records)]}
Path(out).write_text(json.dumps(results))
