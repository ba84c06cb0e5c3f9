"""Run the shipped room, read the result, and save it in the working folder."""

import numpy as np

import ahmss

run = ahmss.run("room", rate=30)
for action in run.actions:
    print(f"{action.start:5.1f} s  {action.action}: {', '.join(phase.name for phase in action.phases)}")

pelvis = run.joints("instructor").point("pelvis")
print(f"The instructor went {np.linalg.norm(np.diff(pelvis[:, :2], axis=0), axis=1).sum():.1f} m")
print("Wrote", *run.save("room.bvh"))
