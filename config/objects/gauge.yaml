format: 1
help: A dial, to mount by the middle of its back. Its needle shows the state `reading`.
parameters:
  diameter: {default: 0.16, range: [0.08, 0.5]}
let:
  ring: 0.38 * diameter  # of the marks
state: {reading: 0}
mount: {}

parts:
  needle: {joint: hinge, axis: x, at: [0.043, 0, 0], state: reading, span: [135, -135]}

shapes:
  case: {cylinder: [diameter, 0.038], at: [0.019, 0, 0], rpy: [0, 90, 0], color: "#8d939a"}
  face: {cylinder: [0.9 * diameter, 0.002], at: [0.039, 0, 0], rpy: [0, 90, 0], color: "#fbfaf5"}
  stem: {cylinder: [0.02, 0.04], at: [0.019, 0, -diameter / 2 - 0.015], color: "#b8963e"}
  mark0: {box: &mark [0.001, diameter / 45, diameter / 10], at: [0.0405, 0, ring], color: &ink "#22252a"}
  mark1: {box: *mark, at: [0.0405, ring * sin(45), ring * cos(45)], rpy: [-45, 0, 0], mirror: y, color: *ink}
  mark2: {box: *mark, at: [0.0405, ring, 0], rpy: [-90, 0, 0], mirror: y, color: *ink}
  mark3: {box: *mark, at: [0.0405, ring * sin(135), ring * cos(135)], rpy: [-135, 0, 0], mirror: y, color: *ink}
  needle: {part: needle, box: [0.002, diameter / 36, 1.25 * ring], at: [0, 0, 0.35 * ring], color: "#c8443a"}
  hub: {part: needle, cylinder: [diameter / 10, 0.005], rpy: [0, 90, 0], color: *ink}

frames:
  dial: {at: [0.04, 0, 0]}
stances:
  - {at: [0.62, 0], heading: 180}

affordances:
  read:
    help: Go up to it, and look closely.
    parameters:
      seconds: {default: 3, range: [2, 3600]}
    phases:
      - name: read
        seconds: $seconds
        human: {algorithm: gesture, with: {toward: $self, close_to: $self.dial}}
        weights: {spine: 9, pelvis: 3, left_arm: 1, right_arm: 1}
