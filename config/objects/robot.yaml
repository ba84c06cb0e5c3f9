format: 1
help: A mobile base. Drive it by a `path`, or live by `cmd_vel` or a tf `frame`. Objects rest or are mounted on it.
parameters:
  size: {default: [0.5, 0.4, 0.3], names: [depth, width, height], range: [0.1, 3]}
let:
  wheel: min(0.16, 0.6 * height, 0.5 * depth)
  gap: wheel / 4

shapes:
  body: {box: [depth, width - 0.02, height - gap - 0.02], at: [0, 0, (height + gap) / 2 - 0.01], color: "#e08a2e"}
  deck: {box: [depth, width, 0.02], at: [0, 0, height - 0.01], color: "#3b4048"}
  wheel: {cylinder: [wheel, 0.03], at: [0, width / 2 - 0.015, wheel / 2], rpy: [90, 0, 0], mirror: y, color: "#23262b"}
  caster: {sphere: gap, at: [0.4 * depth, 0, gap / 2], mirror: x, color: "#23262b"}
  light: {box: [0.004, 0.6 * width, 0.1 * height], at: [depth / 2, 0, 0.7 * height], color: "#dff3ff", glows: yes, solid: no}

surfaces:
  top: {at: [0, 0, height], size: [depth, width]}
