format: 1
help: An open waste bin with a liner. Objects are put or dropped inside, on what it already holds.
traits: {surface: {find: no}}
parameters:
  size: {default: [0.3, 0.36, 0.55], names: [depth, width, height], range: [0.2, 1.2]}
let:
  heap: max(height - 0.16, 0.01)  # near enough to the rim for a hand to reach

shapes:
  face: {box: [0.006, width - 0.01, height - 0.01], at: [depth / 2 - 0.008, 0, height / 2 - 0.005], mirror: x, color: &steel "#aab2b8"}
  side: {box: [depth - 0.01, 0.006, height - 0.01], at: [0, width / 2 - 0.008, height / 2 - 0.005], mirror: y, color: *steel}
  foot: {box: [depth, width, "min(heap, 0.04)"], at: [0, 0, "min(heap, 0.04) / 2"], color: &liner "#2a2c30", walkable: no}
  face_liner: {box: [0.014, width, 0.05], at: [depth / 2 - 0.007, 0, height - 0.025], mirror: x, color: *liner}
  side_liner: {box: [depth, 0.014, 0.05], at: [0, width / 2 - 0.007, height - 0.025], mirror: y, color: *liner}
  contents: {box: [depth - 0.022, width - 0.022, heap], at: [0, 0, heap / 2], color: "#45484e", walkable: no}

surfaces:
  inside: &default {at: [0, 0, heap], size: [depth - 0.03, width - 0.03]}
  top: *default  # what is meant where no surface is named
stances:
  - {at: [depth / 2 + 0.35, 0], heading: 180}

affordances: {wipe: null}
