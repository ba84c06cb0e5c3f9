format: 1
help: A ramp that rises along its heading.
parameters:
  size: {default: [3, 1.2, 0.25], names: [length, width, height], range: [0.045, 100]}
let:
  pitch: atan2(height, length)
require:
  pitch <= 25: a slope is walked on up to 25 degrees. Make it longer, or use stairs
  width >= 0.7: a slope must be at least 0.7 m wide
leads_up: {edge: length / 2, parameters: {size: [12 * climb, width, climb]}}

shapes:
  deck:
    box: ["hypot(length, height)", width, 0.008]
    at: [0.004 * sin(pitch), 0, height / 2 - 0.004 * cos(pitch)]
    rpy: [0, -pitch, 0]
    visible: no
  # These stand for the wedge under the deck, so that a lidar does not see through it.
  lower_fill: {box: [0.75 * length, width, 0.24 * height], at: [length / 8, 0, 0.12 * height], visible: no, walkable: no}
  middle_fill: {box: [0.5 * length, width, 0.49 * height], at: [length / 4, 0, 0.245 * height], visible: no, walkable: no}
  upper_fill: {box: [0.25 * length, width, 0.74 * height], at: [0.375 * length, 0, 0.37 * height], visible: no, walkable: no}
  wedge:
    polyhedron:
      vertices: [[-0.5, -0.5, 0], [-0.5, 0.5, 0], [0.5, -0.5, 0], [0.5, 0.5, 0], [0.5, -0.5, 1], [0.5, 0.5, 1]]
      triangles: [[0, 1, 3], [0, 3, 2], [0, 4, 5], [0, 5, 1], [2, 3, 5], [2, 5, 4], [0, 2, 4], [1, 5, 3]]
    scale: [length, width, height]
    solid: no
    color: "#b5b2aa"
