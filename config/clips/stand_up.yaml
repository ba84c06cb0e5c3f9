format: 1
origin: key-framed
help: Standing up. The trunk swings forward first, and the hips rise once the weight is over the feet.
keys:
  - time: 0
    pelvis: [0, 0, 0.53]
    joints: {pelvis: [0, -8, 0], spine1: [0, 5, 0], spine2: [0, 4, 0], spine3: [0, 3, 0],
             left_shoulder: [4, -8, 0], right_shoulder: [-4, -8, 0], left_elbow: [0, -45, -50], right_elbow: [0, -45, 50]}
    signals: {lap: 1}
  - time: 0.45
    pelvis: [0.008, 0, 0.53]
    joints: {pelvis: [0, 17, 0], spine1: [0, 9, 0], spine2: [0, 7, 0], spine3: [0, 4, 0], neck: [0, -7, 0], head: [0, -8, 0],
             left_shoulder: [10, -22, 0], right_shoulder: [-10, -22, 0], left_elbow: [0, -60, -50], right_elbow: [0, -60, 50]}
  - time: 0.72
    pelvis: [0.1, 0, 0.59]
    joints: {pelvis: [0, 27, 0], spine1: [0, 10, 0], spine2: [0, 8, 0], spine3: [0, 4, 0], neck: [0, -11, 0], head: [0, -12, 0],
             left_shoulder: [10, -32, 0], right_shoulder: [-10, -32, 0], left_elbow: [0, -55, -50], right_elbow: [0, -55, 50]}
    signals: {lap: 1}
  - time: 1.12
    pelvis: [0.3, 0, 0.81]
    joints: {pelvis: [0, 17, 0], spine1: [0, 5, 0], spine2: [0, 4, 0], spine3: [0, 2, 0], neck: [0, -6, 0], head: [0, -7, 0],
             left_shoulder: [5, -22, 0], right_shoulder: [-5, -22, 0], left_elbow: [0, -22, -20], right_elbow: [0, -22, 20]}
    signals: {lap: 0.15}
  - time: 1.55
    pelvis: [0.39, 0, 0.91]
    signals: {lap: 0}
