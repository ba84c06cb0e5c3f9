format: 1
help: A belt that carries objects along its heading while its power is on. They queue at its end.
traits: {switch: {}, surface: {find: no}}
parameters:
  length: {default: 3, range: [0.8, 20]}
  width: {default: 0.5, range: [0.2, 1.2]}
  height: {default: 0.75, range: [0.4, 1.2]}
  speed: {default: 0.25, range: [0.01, 2], unit: m/s}
  gap: {default: 0.02, range: [0, 1], help: between the objects that queue}
let:
  end: length / 2
  side: width / 2 + 0.015
  switch: end - 0.35
state: {power: 1}

parts:
  lamp: {joint: stretch, at: [switch - 0.045, -side - 0.046, height - 0.06], state: power}

shapes:
  belt: {box: [length - 0.08, width, 0.08], at: [0, 0, height - 0.04], color: &rubber "#2f5d4a", walkable: no}
  drum: {cylinder: [0.08, width], at: [end - 0.04, 0, height - 0.04], rpy: [90, 0, 0], mirror: x, color: *rubber, walkable: no}
  rail: {box: [length, 0.03, 0.1], at: [0, side, height - 0.052], mirror: y, color: &steel "#b9bec4", walkable: no}
  stop: {box: [0.012, width + 0.06, 0.05], at: [end + 0.006, 0, height - 0.02], color: "#e8b820", walkable: no}  # low, to leave room for fingers
  leg: {box: [0.04, 0.04, height - 0.1], at: [end - 0.25, side - 0.01, height / 2 - 0.05], mirror: xy, color: &frame "#4a5058"}
  brace: {box: [0.03, width, 0.03], at: [end - 0.25, 0, 0.2], mirror: x, color: *frame, walkable: no}
  motor: {cylinder: [0.13, width * 0.6], at: [0.42 - end, 0, height - 0.17], rpy: [90, 0, 0], color: "#2f6fae", walkable: no}
  controls: {box: [0.16, 0.03, 0.08], at: [switch, -side - 0.03, height - 0.06], color: "#e8b820", walkable: no}
  button: {cylinder: [0.035, 0.012], at: [switch + 0.03, -side - 0.05, height - 0.06], rpy: [90, 0, 0], color: "#c8443a"}
  light: {part: lamp, sphere: 0.028, color: "#55e070", glows: yes, solid: no}

surfaces:
  top: {at: [0, 0, height], size: [length, width], belt: {state: power, speed: speed, gap: gap}}

affordances: {wipe: null}
