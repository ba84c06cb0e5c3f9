format: 1
help: A tall cabinet with a hinged door. Objects rest on the shelf `inside` or the `lower` one, or are mounted in it.
traits: {openable: {state: open}}
parameters:
  size: {default: [0.36, 0.7, 1.85], names: [depth, width, height], range: [0.2, 2.4]}
  hinge: {default: right, choices: {left: -1, right: 1}, help: as seen from the front}
  shelf_height: {default: 0.95, range: [0.5, 1.5]}
require:
  height > shelf_height + 0.2: a cabinet must be 0.2 m higher than its shelf_height
let:
  front: depth / 2
  pull_y: -hinge * (width - 0.06)  # from the hinge
  pull_z: min(1.05, height - 0.14)
state: {open: 0}

parts:
  door: {joint: hinge, at: [front, hinge * width / 2, 0], state: open, span: [0, hinge * 95]}
  bar: {part: door, joint: hinge, at: [0.07, pull_y, pull_z], state: open, span: [0, -hinge * 50]}  # it turns in the hand

shapes:
  plinth: {box: [depth - 0.05, width - 0.02, 0.08], at: [-0.02, 0, 0.04], color: "#33363b"}
  base: {box: &board [depth - 0.025, width - 0.04, 0.02], at: [-0.0125, 0, 0.09], color: &case "#aab2b8"}
  roof: {box: *board, at: [-0.0125, 0, height - 0.01], color: *case}
  side: {box: [depth - 0.025, 0.02, height - 0.08], at: [-0.0125, width / 2 - 0.01, height / 2 + 0.04], mirror: y, color: *case}
  back: {box: [0.02, width - 0.04, height - 0.12], at: [0.01 - front, 0, height / 2 + 0.04], color: &lining "#e3e5e2"}
  shelf: {box: &shelf [depth - 0.05, width - 0.04, 0.02], at: [-0.005, 0, shelf_height - 0.01], color: *lining}
  lower_shelf: {box: *shelf, at: [-0.005, 0, shelf_height / 2 + 0.04], color: *lining}
  panel: {part: door, box: [0.022, width, height - 0.085], at: [-0.011, -hinge * width / 2, height / 2 + 0.04], color: "#c2c9ce"}
  upper_post: {part: door, cylinder: [0.012, 0.07], at: [0.035, pull_y, pull_z + 0.1], rpy: [0, 90, 0], color: &pull "#33363b"}
  lower_post: {part: door, cylinder: [0.012, 0.07], at: [0.035, pull_y, pull_z - 0.1], rpy: [0, 90, 0], color: *pull}
  bar: {part: bar, cylinder: [0.02, 0.24], color: *pull}

surfaces:
  top: {at: [0, 0, height], size: [depth, width]}
  inside: {at: [0, 0, shelf_height], size: &room [depth - 0.05, width - 0.14], spot: &spot {at: [front - 0.12, 0]}}
  lower: {at: [0, 0, shelf_height / 2 + 0.05], size: *room, spot: *spot}
enclosure: {box: [depth - 0.02, width - 0.02, height - 0.1], at: [0, 0, height / 2 + 0.03], needs: $self.open > 0.79}
grips:
  handle:  # the bar or, once the door is ajar, its edge: from either side, or end on
    - {part: bar, at: [0, 0, 0], axis: [0, 0, 1], fingers: [-1, 0.4 * hinge, 0], palm: [0, -1, -0.3], radius: 0.014, spin: 30, pivot: 40}
    - &edge {part: door, at: [-0.011, -hinge * (width - 0.014), pull_z], axis: [0, 0, 1], fingers: [-1, 0, 0], palm: [0, -1, 0], radius: 0.018, pivot: 40}
    - {<<: *edge, fingers: [1, 0, 0], palm: [0, 1, 0]}
    - {<<: *edge, style: pinch, fingers: [0, hinge, 0], palm: [-hinge, 0, 0], radius: 0.011, spin: 30}
stances:
  - {at: [front + 0.5, 0], heading: 180}

affordances:
  open: {help: Swing the door wide open.}
  close: {help: Shut the door.}
