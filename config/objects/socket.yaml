format: 1
help: A wall socket, to mount by the middle of its back, 0.3 m up or 1.1 m over a counter.
mount: {}

shapes:
  plate: {box: [0.01, 0.1, 0.1], at: [0.005, 0, 0], color: "#fbfbf7"}
  rim: {box: [0.004, 0.11, 0.11], at: [0.003, 0, 0], color: "#8d9096", solid: no}
  well: {cylinder: [0.056, 0.001], at: [0.0102, 0, 0], rpy: [0, 90, 0], color: "#d2d3d0", solid: no}
  hole: {cylinder: [0.009, 0.001], at: [0.0106, 0.0095, 0], rpy: [0, 90, 0], mirror: y, color: "#17181b", solid: no}

frames:
  outlet: {at: [0.034, 0, -0.018]}  # where a plug's origin goes
stances:
  - {at: [0.6, 0], heading: 180}
