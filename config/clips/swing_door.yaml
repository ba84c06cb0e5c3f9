format: 1
origin: key-framed
help: >
  The upper body while the right hand works a latch and swings a door. `work` presses the latch, `travel`
  marks when the leaf moves, and `gaze` keeps the eyes on the handle.
keys:
  - time: 0
    signals: {work: 0, gaze: 1}
  - time: 0.25
    joints: {spine2: [1, 1, 1], spine3: [1, 1, 2], right_collar: [3, 0, 3]}
    signals: {work: 1, travel: 0}
  - time: 0.8
    joints: {spine1: [0, 2, 1], spine2: [0, 1, 3], spine3: [0, 1, 3], right_collar: [-2, 0, 6], left_shoulder: [2, 5, 0]}
    signals: {gaze: 0}
  - time: 1.5
    joints: {spine1: [0, 1, 0], spine2: [0, 0, 1], right_collar: [-2, 0, 2], left_shoulder: [1, 2, 0]}
    signals: {work: 1}
  - time: 1.9
    signals: {travel: 1}
  - time: 2.0
    signals: {work: 0}
