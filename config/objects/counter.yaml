format: 1
help: A kitchen worktop over a drawer and two doors. Objects rest on top, `in_drawer`, or on the `shelf` behind the doors.
traits: {openable: {}, surface: {find: no}}
parameters:
  size: {default: [0.6, 0.9, 0.9], names: [depth, width, height], range: [0.4, 5]}
require:
  height >= 0.7: a counter must be at least 0.7 m high
let:
  front: depth / 2 - 0.02  # of the doors, which the worktop overhangs
  unit: min(width, 1.0)  # what opens; a longer counter has a plain panel at each side
  flank: max((width - unit) / 2, 0.01)
  tray: height - 0.17  # the drawer's floor
  tall: tray - 0.13  # each door
  pull_z: tray - 0.14
state: {drawer_open: 0, left_open: 0, right_open: 0}

parts:
  drawer: {joint: slider, axis: x, at: [front, 0, tray], state: drawer_open, span: [0, 0.6 * depth - 0.04]}
  left_door: {joint: hinge, at: [front, -unit / 2, 0], state: left_open, span: [0, -90]}
  right_door: {joint: hinge, at: [front, unit / 2, 0], state: right_open, span: [0, 90]}

shapes:
  worktop: {box: [depth, width, 0.035], at: [0, 0, height - 0.0175], color: "#d9bf94"}
  plinth: {box: [depth - 0.1, width, 0.1], at: [-0.05, 0, 0.05], color: "#55595e"}
  side: {box: [depth - 0.04, flank + 0.008, height - 0.135], at: [-0.02, width / 2 - flank / 2 - 0.004, height / 2 + 0.0325], mirror: y, color: &case "#9db4a8"}
  back: {box: [0.016, unit - 0.03, height - 0.135], at: [0.008 - depth / 2, 0, height / 2 + 0.0325], color: *case}
  base: {box: &board [depth - 0.06, unit - 0.03, 0.018], at: [-0.015, 0, 0.109], color: &lining "#eceeea"}
  shelf: {box: *board, at: [-0.015, 0, tray / 2 + 0.031], color: *lining}
  flank: {box: [0.018, flank, height - 0.145], at: [front - 0.009, width / 2 - flank / 2, height / 2 + 0.0325], mirror: y, repeat: {count: width > 1.02}, color: &paint "#b3c8bd"}
  face: {part: drawer, box: [0.018, unit - 0.008, 0.146], at: [-0.009, 0, 0.056], color: *paint}
  bottom: {part: drawer, box: [depth - 0.1, unit - 0.05, 0.01], at: [0.032 - depth / 2, 0, -0.005], color: *lining}
  rail: {part: drawer, box: [depth - 0.1, 0.01, 0.07], at: [0.032 - depth / 2, unit / 2 - 0.03, 0.035], mirror: y, color: *lining}
  bar: {part: drawer, cylinder: [0.014, 0.24], at: [0.045, 0, 0.06], rpy: [90, 0, 0], color: &steel "#70767d"}
  post: {part: drawer, cylinder: [0.01, 0.045], at: [0.0225, 0.105, 0.06], rpy: [0, 90, 0], mirror: y, color: *steel}
  left_panel: {part: left_door, box: &panel [0.018, unit / 2 - 0.008, tall], at: [-0.009, unit / 4, 0.105 + tall / 2], color: *paint}
  left_bar: {part: left_door, cylinder: &bar [0.014, 0.18], at: [0.045, unit / 2 - 0.06, pull_z], color: *steel}
  left_post: {part: left_door, box: &post [0.045, 0.01, 0.01], at: [0.0225, unit / 2 - 0.06, pull_z - 0.08], repeat: &ends {count: 2, by: [0, 0, 0.16]}, color: *steel}
  right_panel: {part: right_door, box: *panel, at: [-0.009, -unit / 4, 0.105 + tall / 2], color: *paint}
  right_bar: {part: right_door, cylinder: *bar, at: [0.045, 0.06 - unit / 2, pull_z], color: *steel}
  right_post: {part: right_door, box: *post, at: [0.0225, 0.06 - unit / 2, pull_z - 0.08], repeat: *ends, color: *steel}

surfaces:
  top: {at: [0, 0, height], size: [depth, width], spot: {at: [depth / 2 - 0.18, 0]}}
  in_drawer: {part: drawer, at: [-0.3 * depth + 0.02, 0, 0], size: [0.6 * depth - 0.14, unit - 0.16]}
  shelf: {at: [0, 0, tray / 2 + 0.04], size: [depth - 0.1, unit - 0.14], spot: {at: [front - 0.12, unit / 5]}}
