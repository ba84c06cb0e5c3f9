format: 1
help: A larder fridge. Objects rest on its `lower`, `middle` or `upper` shelf; by default the middle, at the waist.
traits: {openable: {}, surface: {find: no}}
parameters:
  size: {default: [0.62, 0.6, 1.75], names: [depth, width, height], range: [0.45, 2.2]}
  hinge: {default: right, choices: {left: -1, right: 1}, help: as seen from the front}
require:
  height >= 0.8: a fridge must be at least 0.8 m high
let:
  front: depth / 2
  gap: 0.21 * height  # between shelves
  lowest: 0.34 * height
  pull_y: -hinge * (width - 0.06)  # from the hinge
  pull_z: min(1.08, height - 0.22)
state: {open: 0}

parts:
  door: {joint: hinge, at: [front, hinge * width / 2, 0], state: open, span: [0, hinge * 95]}

shapes:
  plinth: {box: [depth - 0.1, width - 0.02, 0.07], at: [-0.04, 0, 0.035], color: "#33363b"}
  board: {box: [depth - 0.05, width - 0.07, 0.04], at: [-0.025, 0, 0.09], repeat: {count: 2, by: [0, 0, height - 0.11]}, color: &case "#e9edf0"}
  side: {box: [depth - 0.05, 0.035, height - 0.07], at: [-0.025, width / 2 - 0.0175, height / 2 + 0.035], mirror: y, color: *case}
  back: {box: [0.06, width - 0.07, height - 0.15], at: [0.03 - front, 0, height / 2 + 0.035], color: "#fbfdff"}
  shelf: {box: [depth - 0.13, width - 0.07, 0.01], at: [-0.005, 0, lowest - 0.005], repeat: {count: 3, by: [0, 0, gap]}, color: "#bfe3f0"}
  crisper: {box: [depth - 0.15, width - 0.09, lowest / 2 - 0.08], at: [-0.01, 0, lowest / 4 + 0.08], repeat: {count: 2, by: [0, 0, lowest / 2 - 0.065]}, color: "#d3e6e4"}
  lamp: {box: [0.1, 0.2, 0.012], at: [0.05, 0, height - 0.046], color: "#fff8dc", glows: yes, solid: no}
  panel: {part: door, box: [0.045, width, height - 0.075], at: [-0.0225, -hinge * width / 2, height / 2 + 0.0375], color: "#f4f6f7"}
  display: {part: door, box: [0.002, 0.12, 0.04], at: [0.001, -hinge * width / 2, height - 0.2], color: "#27445c", solid: no}
  bar: {part: door, cylinder: [0.02, 0.36], at: [0.06, pull_y, pull_z], color: &steel "#9aa1a8"}
  post: {part: door, box: [0.06, 0.014, 0.014], at: [0.03, pull_y, pull_z - 0.16], repeat: {count: 2, by: [0, 0, 0.32]}, color: *steel}

surfaces:
  lower: {at: [0, 0, lowest], size: &room [depth - 0.14, width - 0.16], spot: &spot {at: [front - 0.14, 0]}}
  middle: &default {at: [0, 0, lowest + gap], size: *room, spot: *spot}
  upper: {at: [0, 0, lowest + 2 * gap], size: *room, spot: *spot}
  top: *default  # what is meant where no level is named

affordances: {wipe: null}
