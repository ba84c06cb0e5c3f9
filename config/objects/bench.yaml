format: 1
help: A workbench for standing work. Objects rest on its `top`, or on its `lower` shelf.
traits: {surface: {find: no}}
parameters:
  size: {default: [0.75, 1.8, 0.9], names: [depth, width, height], range: [0.5, 6]}
let:
  leg_x: depth / 2 - 0.06
  leg_y: width / 2 - 0.07
  shelf: depth / 2 - 0.06  # its depth, which leaves room for shins at the front

shapes:
  top: {box: [depth, width, 0.04], at: [0, 0, height - 0.02], color: "#d2ab72"}
  leg: {box: [0.05, 0.05, height - 0.06], at: [leg_x, leg_y, height / 2 - 0.01], mirror: xy, color: &steel "#35608f"}
  foot: {cylinder: [0.06, 0.02], at: [leg_x, leg_y, 0.01], mirror: xy, color: "#222428", walkable: no}
  rail: {box: [0.025, 2 * leg_y, 0.06], at: [leg_x, 0, height - 0.07], mirror: x, color: *steel}
  end_rail: {box: &end [2 * leg_x, 0.03, 0.06], at: [0, leg_y, height - 0.07], mirror: y, color: *steel}
  stretcher: {box: *end, at: [0, leg_y, 0.2], mirror: y, color: *steel}
  shelf: {box: [shelf, 2 * leg_y, 0.02], at: [-shelf / 2, 0, 0.24], color: "#9fb2c6"}

surfaces:
  top: {at: [0, 0, height], size: [depth, width]}
  lower: {at: [-shelf / 2, 0, 0.25], size: [shelf, 2 * leg_y - 0.05]}
stances:
  - {at: [depth / 2 + 0.3, 0], heading: 180}
