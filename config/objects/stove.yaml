format: 1
help: An electric cooker. Objects rest on a hob, by default the `front_right`, or in the `oven`. The hobs glow while it is on.
traits: {openable: {}, switch: {}, surface: {find: no}}
state: {open: 0, power: 0}

parts:
  door: {joint: hinge, axis: y, at: [0.28, 0, 0.3], state: open, span: [0, 85]}
  heat: {joint: stretch, at: [0, 0, 0.9], state: power}

shapes:
  plinth: {box: [0.5, 0.6, 0.1], at: [-0.05, 0, 0.05], color: "#55595e"}
  base: {box: [0.58, 0.6, 0.19], at: [-0.01, 0, 0.195], color: &case "#d5d9dd"}
  side: {box: [0.555, 0.04, 0.48], at: [-0.0225, 0.28, 0.53], mirror: y, color: *case}
  back: {box: [0.04, 0.52, 0.48], at: [-0.28, 0, 0.53], color: "#3c4046"}
  rack: {box: [0.48, 0.52, 0.008], at: [-0.01, 0, 0.496], color: &steel "#8b9299"}
  fascia: {box: [0.58, 0.6, 0.118], at: [-0.01, 0, 0.829], color: *case}
  glass: {box: [0.6, 0.6, 0.012], at: [0, 0, 0.894], color: &black "#1d1f23"}
  hob: {tube: [0.21, 0.001, 0.005], at: [0.14, 0.145, 0.9], mirror: xy, color: *steel, solid: no}
  ring: {part: heat, tube: [0.23, 0.002, 0.03], at: [0.14, 0.145, 0], mirror: xy, color: &hot "#ff4a1f", glows: yes, solid: no}
  core: {part: heat, tube: [0.12, 0.002, 0.03], at: [0.14, 0.145, 0], mirror: xy, color: *hot, glows: yes, solid: no}
  knob: {cylinder: [0.036, 0.016], at: [0.288, 0.14, 0.835], rpy: [0, 90, 0], mirror: y, repeat: {count: 2, by: [0, 0.09, 0]}, color: *black}
  button: {box: [0.012, 0.05, 0.028], at: [0.286, 0, 0.835], color: "#c8443a"}
  panel: {part: door, box: [0.024, 0.59, 0.465], at: [-0.012, 0, 0.2325], color: "#2a2c30"}
  window: {part: door, box: [0.002, 0.42, 0.24], at: [0.001, 0, 0.2], color: "#4a525b", solid: no}
  bar: {part: door, cylinder: [0.02, 0.5], at: [0.055, 0, 0.41], rpy: [90, 0, 0], color: *steel}
  post: {part: door, box: [0.055, 0.014, 0.014], at: [0.0275, 0.22, 0.41], mirror: y, color: *steel}

surfaces:
  front_right: &default {at: [0.14, 0.145, 0.9], size: &hob [0.28, 0.28]}
  front_left: {at: [0.14, -0.145, 0.9], size: *hob}
  back_right: {at: [-0.14, 0.145, 0.9], size: *hob}
  back_left: {at: [-0.14, -0.145, 0.9], size: *hob}
  oven: {at: [0, 0, 0.5], size: [0.46, 0.44], spot: {at: [0.12, 0]}}
  top: *default  # what is meant where no hob is named

affordances:
  open: {help: Let the oven's door down.}
  close: {help: Shut the oven.}
