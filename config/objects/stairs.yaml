format: 1
help: A straight flight that rises along its heading. Its top tread is level with the floor that it leads to.
parameters:
  steps: {default: 12, range: [1, 40], unit: steps}
  rise: {default: 0.175, range: [0.08, 0.22], help: the height of one step}
  going: {default: 0.28, range: [0.21, 0.5], help: the depth of one step}
  width: {default: 1.0, range: [0.7, 10]}
  rails: {default: both, choices: {none: 0, left: 1, right: 2, both: 3}}
let:
  run: steps * going
  foot: -run / 2
  pitch: atan2(rise, going)
  slant: hypot(going, rise)
  left: rails == 1 or rails == 3
  right: rails >= 2
  edge: width / 2 + 0.02
require:
  steps == steps // 1: the number of `steps` must be whole
leads_up: {edge: run / 2, parameters: {steps: (climb - 0.001) // 0.175 + 1, rise: climb / steps}}

shapes:
  tread:
    box: [going, width, 0.035]
    at: [foot + going / 2, 0, rise - 0.0175]
    repeat: &each_step {count: steps, by: [going, 0, rise]}
    color: "#b98a5a"
  riser:
    box: [going - 0.01, width - 0.01, rise - 0.035]
    at: [foot + going / 2 + 0.005, 0, rise / 2 - 0.0175]
    repeat: *each_step
    color: "#e6e1d8"
  # The rails are beside the treads, 0.9 m above the nosings, so all of the width is free.
  left_rail:
    cylinder: &rail [0.04, (steps - 1) * slant + 0.2]
    at: [-going / 2, edge, (steps + 1) * rise / 2 + 0.9]
    rpy: &along [0, 90 - pitch, 0]
    repeat: {count: left}
    color: &rail_color "#8f6740"
  right_rail:
    cylinder: *rail
    at: [-going / 2, -edge, (steps + 1) * rise / 2 + 0.9]
    rpy: *along
    repeat: {count: right}
    color: *rail_color
  left_baluster:
    box: &baluster [0.025, 0.025, 0.9 + rise]
    at: [foot + 0.02, edge, (0.9 + rise) / 2]
    repeat: {count: steps * left, by: [going, 0, rise]}
    color: &baluster_color "#d9d4ca"
  right_baluster:
    box: *baluster
    at: [foot + 0.02, -edge, (0.9 + rise) / 2]
    repeat: {count: steps * right, by: [going, 0, rise]}
    color: *baluster_color
