format: 1
help: A microwave oven for a worktop. Objects rest inside. It is shut before it is turned on, and turned off before it is opened.
traits: {openable: {}, switch: {}, surface: {find: no}}
state: {open: 0, power: 0}

parts:
  door: {joint: hinge, at: [0.2, -0.26, 0], state: open, span: [0, -95]}
  light: {part: door, joint: stretch, at: [0.002, 0.18, 0.16], state: power}

shapes:
  board: {box: [0.375, 0.385, 0.02], at: [-0.0125, -0.0525, 0.01], repeat: {count: 2, by: [0, 0, 0.29]}, color: &case "#d5d9dd"}
  side: {box: [0.375, 0.015, 0.31], at: [-0.0125, -0.2525, 0.155], color: *case}
  back: {box: [0.02, 0.385, 0.27], at: [-0.19, -0.0525, 0.155], color: *case}
  works: {box: [0.4, 0.12, 0.31], at: [0, 0.2, 0.155], color: *case}
  turntable: {cylinder: [0.3, 0.002], at: [0, -0.0525, 0.02], color: "#b9d3da", solid: no}
  display: {box: [0.002, 0.085, 0.035], at: [0.201, 0.2, 0.26], color: "#1f3b36", solid: no}
  dial: {cylinder: [0.05, 0.012], at: [0.206, 0.2, 0.19], rpy: [0, 90, 0], color: &steel "#8b9299"}
  button: {box: [0.008, 0.06, 0.028], at: [0.204, 0.2, 0.115], color: "#3f9a5c"}
  panel: {part: door, box: [0.022, 0.396, 0.3], at: [-0.011, 0.199, 0.158], color: "#2a2c30"}
  window: {part: door, box: [0.002, 0.27, 0.19], at: [0.001, 0.18, 0.16], color: "#4a525b", solid: no}
  light: {part: light, box: [0.002, 0.27, 0.19], color: "#ffd98a", glows: yes, solid: no}
  bar: {part: door, cylinder: [0.016, 0.22], at: [0.045, 0.36, 0.165], color: *steel}
  post: {part: door, box: [0.045, 0.012, 0.012], at: [0.0225, 0.36, 0.065], repeat: {count: 2, by: [0, 0, 0.2]}, color: *steel}

surfaces:
  inside: &default {at: [0, -0.0525, 0.02], size: [0.34, 0.34], spot: {at: [0.03, 0]}}
  top: *default  # what is meant where no surface is named

affordances:
  wipe: null
  turn_on: {needs: [$self.open < 0.01]}
  open: {needs: [not $self.power]}
