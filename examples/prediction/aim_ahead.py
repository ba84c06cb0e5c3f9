"""Throw at a moving person's predicted centre of mass, and count the hits beside Taylor's.

Arguments: [MODEL [FILE...]]. Without them, the default model aims at a synthesized walker.
"""

import sys

import numpy as np

from ahmss import prediction
from ahmss.default_model import default_model, wanderer
from ahmss_prediction.state import usable_frames

FLIGHT, BETWEEN_THROWS = 0.5, 0.2  # seconds
RADIUS = 0.15  # metres: a ball that arrives so near the centre of mass hits the trunk

model = prediction.load_model(sys.argv[1]) if sys.argv[1:] else default_model(print)
people = [prediction.track_of_file(file) for file in sys.argv[2:]] or [wanderer(seed=100)]

throws, hits = 0, {"model": 0, "taylor1": 0, "taylor2": 0}
for person in people:
    frames = usable_frames(person, FLIGHT)
    frames = frames[np.unique(person.times[frames] // BETWEEN_THROWS, return_index=True)[1]]
    aims = prediction.guesses(model, person, frames, FLIGHT)
    on_arrival = model.masses.centres(person.at(person.times[frames] + FLIGHT))
    throws += len(frames)
    for name in hits:
        hits[name] += int((np.linalg.norm(aims[name][:, 0] - on_arrival[:, 0], axis=1) < RADIUS).sum())

for name, count in hits.items():
    print(f"{name}: {count} hits of {throws}")
