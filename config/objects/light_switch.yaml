format: 1
help: A rocker switch, to mount by the middle of its back. A lamp follows it by `links`.
traits: [switch]
state: {power: 0}
mount: {}

parts:
  rocker: {joint: hinge, axis: y, at: [0.009, 0, 0], state: power, span: [7, -7]}
  light: {joint: stretch, at: [0.01, 0, -0.034], state: power}

shapes:
  plate: {box: [0.01, 0.086, 0.086], at: [0.005, 0, 0], color: "#b9bec4"}
  button: {part: rocker, box: [0.01, 0.045, 0.052], color: "#fbfaf6"}
  light: {part: light, box: [0.002, 0.016, 0.005], color: "#ffb347", glows: yes, solid: no}

stances:
  - {at: [0.55, 0], heading: 180}

affordances:
  turn_on: {help: Press the rocker.}
  turn_off: {help: Press the rocker.}
