format: 1
origin: key-framed
help: One beat of a wave of the right hand. It ends as it starts.
keys:
  - time: 0
    joints: &out {right_collar: [-7, 0, 0], right_shoulder: [-34, -34, -60], right_elbow: [0, -88, 52], right_wrist: [-8, 4, 0]}
  - time: 0.27
    joints: {right_collar: [-8, 0, 0], right_shoulder: [-37, -35, -36], right_elbow: [0, -100, 52], right_wrist: [-8, -12, 0]}
  - time: 0.54
    joints: *out
