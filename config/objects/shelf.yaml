format: 1
help: A shelving unit. Objects rest on its `lower`, `middle` or `upper` level; by default the middle, at the waist.
traits: {surface: {find: no}}
parameters:
  size: {default: [0.45, 1.2, 1.95], names: [depth, width, height], range: [0.25, 3]}
  levels: {default: [0.3, 0.77, 1.4], names: [lower, middle, upper], range: [0.1, 3]}
require:
  lower < middle < upper < height: a shelf's levels must rise, and be below its height

shapes:
  post: {box: [0.035, 0.035, height], at: [depth / 2 - 0.0175, width / 2 - 0.0175, height / 2], mirror: xy, color: &steel "#35608f"}
  side: {box: [depth - 0.07, 0.02, height - 0.1], at: [0, width / 2 - 0.0175, height / 2 + 0.03], mirror: y, color: "#9fb2c6"}
  lower: {box: &board [depth - 0.01, width - 0.01, 0.03], at: [0, 0, lower - 0.015], color: &wood "#c9a877"}
  middle: {box: *board, at: [0, 0, middle - 0.015], color: *wood}
  upper: {box: *board, at: [0, 0, upper - 0.015], color: *wood}
  roof: {box: *board, at: [0, 0, height - 0.016], color: *wood}
  brace:
    box: [0.004, "hypot(width - 0.07, height - lower - 0.1)", 0.025]
    at: [0.002 - depth / 2, 0, (height + lower) / 2 - 0.02]
    rpy: ["atan2(height - lower - 0.1, width - 0.07)", 0, 0]
    mirror: y
    color: *steel

surfaces:
  lower: {at: [0, 0, lower], size: &room [depth, width - 0.2]}
  middle: &default {at: [0, 0, middle], size: *room}
  upper: {at: [0, 0, upper], size: *room}
  top: *default  # what is meant where no level is named
stances:
  - {at: [depth / 2 + 0.4, 0], heading: 180}
