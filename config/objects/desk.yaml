format: 1
help: A writing desk that is sat at from its front. Objects rest on top, or `inside` the drawer at its right.
traits: {openable: {}, surface: {find: no}}
parameters:
  size: {default: [0.65, 1.4, 0.74], names: [depth, width, height], range: [0.45, 3]}
require:
  width >= 1: a desk must be 1 m wide, for the knees to go beside its drawer
let:
  front: depth / 2 - 0.02  # of the drawer
  aside: width / 2 - 0.2  # the drawer's middle
  tray: height - 0.15  # its floor
state: {open: 0}

parts:
  drawer: {joint: slider, axis: x, at: [front, aside, tray], state: open, span: [0, 0.6 * depth - 0.06]}

shapes:
  top: {box: [depth, width, 0.028], at: [0, 0, height - 0.014], color: "#c9a877", walkable: no}
  end: {box: &end [depth - 0.04, 0.02, height - 0.028], at: [-0.02, width / 2 - 0.02, height / 2 - 0.014], mirror: y, color: &case "#e9e7e1"}
  divider: {box: *end, at: [-0.02, aside - 0.18, height / 2 - 0.014], color: *case}
  back: {box: [0.016, width - 0.06, 0.3], at: [0.008 - depth / 2, 0, height - 0.178], color: *case}
  shelf: {box: [depth - 0.04, 0.34, 0.018], at: [-0.02, aside, 0.06], repeat: {count: 3, by: [0, 0, tray / 2 - 0.045]}, color: *case}
  face: {part: drawer, box: [0.018, 0.376, 0.135], at: [-0.009, 0, 0.05], color: "#f6f5f1"}
  bottom: {part: drawer, box: [depth - 0.1, 0.33, 0.01], at: [0.032 - depth / 2, 0, -0.005], color: "#c9a877"}
  rail: {part: drawer, box: [depth - 0.1, 0.008, 0.06], at: [0.032 - depth / 2, 0.161, 0.03], mirror: y, color: *case}
  bar: {part: drawer, cylinder: [0.014, 0.18], at: [0.045, 0, 0.06], rpy: [90, 0, 0], color: &steel "#70767d"}
  post: {part: drawer, cylinder: [0.01, 0.045], at: [0.0225, 0.08, 0.06], rpy: [0, 90, 0], mirror: y, color: *steel}

surfaces:
  top: {at: [0, 0, height], size: [depth, width], spot: {at: [depth / 2 - 0.22, -0.18]}}
  inside: {part: drawer, at: [-0.3 * depth + 0.03, 0, 0], size: [0.6 * depth - 0.16, 0.24]}
