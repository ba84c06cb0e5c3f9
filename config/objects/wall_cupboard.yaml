format: 1
help: A kitchen cupboard that hangs `base` metres above its `at`. Objects rest inside, on its bottom or its `upper` shelf.
traits: {openable: {}, surface: {find: no}}
parameters:
  size: {default: [0.32, 0.5, 0.7], names: [depth, width, height], range: [0.2, 1.2]}
  base: {default: 1.37, range: [0, 2], help: the height of its underside}
  hinge: {default: right, choices: {left: -1, right: 1}, help: as seen from the front}
let:
  front: depth / 2
  middle: base + height / 2
  pull_y: -hinge * (width - 0.05)  # from the hinge
state: {open: 0}
mount: {at: [-front, 0, middle]}

parts:
  door: {joint: hinge, at: [front, hinge * width / 2, base], state: open, span: [0, hinge * 95]}

shapes:
  board: {box: [depth - 0.02, width - 0.036, 0.018], at: [-0.01, 0, base + 0.009], repeat: {count: 3, by: [0, 0, height / 2 - 0.009]}, color: &lining "#eceeea"}
  side: {box: [depth - 0.02, 0.018, height], at: [-0.01, width / 2 - 0.009, middle], mirror: y, color: "#9db4a8"}
  back: {box: [0.012, width - 0.036, height - 0.036], at: [0.006 - front, 0, middle], color: *lining}
  panel: {part: door, box: [0.018, width - 0.006, height], at: [-0.009, -hinge * width / 2, height / 2], color: "#b3c8bd"}
  bar: {part: door, cylinder: [0.014, 0.18], at: [0.045, pull_y, 0.1], color: &steel "#70767d"}
  post: {part: door, box: [0.045, 0.01, 0.01], at: [0.0225, pull_y, 0.02], repeat: {count: 2, by: [0, 0, 0.16]}, color: *steel}

surfaces:
  inside: &default {at: [0, 0, base + 0.018], size: &room [depth - 0.05, width - 0.1], spot: &spot {at: [front - 0.08, 0]}}
  upper: {at: [0, 0, middle + 0.009], size: *room, spot: *spot}
  top: *default  # what is meant where no level is named

affordances: {wipe: null}
