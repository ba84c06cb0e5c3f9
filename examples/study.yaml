format: 1
humans:
  ann:
    at: [0, 0]
    script:
      - turn_on lamp
objects:
  lamp: {type: lamp.yaml, at: [2, 0], heading: 180, height: 1.7}
