format: 1
help: A table. Objects rest on it.
traits: {surface: {find: no}}
parameters:
  size: {default: [0.8, 1.2, 0.74], names: [depth, width, height], range: [0.15, 10]}

shapes:
  top: {box: [depth, width, 0.03], at: [0, 0, height - 0.015], color: "#b98a5a", walkable: no}
  apron: {box: [depth - 0.09, width - 0.09, 0.06], at: [0, 0, height - 0.06], color: "#8f6740", walkable: no}
  leg:
    box: [0.05, 0.05, height - 0.03]
    at: [depth / 2 - 0.06, width / 2 - 0.06, height / 2 - 0.015]
    mirror: xy
    color: "#8f6740"

surfaces:
  top: {at: [0, 0, height], size: [depth, width]}
